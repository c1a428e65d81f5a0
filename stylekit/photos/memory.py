"""One bound on the memory of all the threads that decode photos."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

# With the nets loaded, this keeps the program under 2.5 GB.
DECODING_BYTES = 1_100_000_000


class Budget:
    def __init__(self, total: int) -> None:
        self._total = self._free = total
        self._turn, self._changed = threading.Lock(), threading.Condition()

    @contextmanager
    def holding(self, wanted: int) -> Iterator[None]:
        """Waits until that much is free. Small requests do not overtake a large one."""
        wanted = min(wanted, self._total)
        with self._turn, self._changed:
            self._changed.wait_for(lambda: self._free >= wanted)
            self._free -= wanted
        try:
            yield
        finally:
            with self._changed:
                self._free += wanted
                self._changed.notify_all()


DECODING = Budget(DECODING_BYTES)
