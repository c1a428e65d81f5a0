"""A cache in memory that holds a bounded number of bytes."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class SizedCache(Generic[Value]):
    """Values that threads share. When it is full, the least recently used go first."""

    def __init__(self, most_bytes: int) -> None:
        self._free, self._lock = most_bytes, threading.Lock()
        self._entries: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()

    def get(self, key: Hashable) -> Value | None:
        """Return the value under a key, if it is still held."""
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: Value, size: int) -> None:
        """Hold a value of `size` bytes, unless the key has one."""
        with self._lock:
            if key not in self._entries:
                self._entries[key] = value, size
                self._free -= size
            while self._free < 0:
                _, (_, freed) = self._entries.popitem(last=False)
                self._free += freed
