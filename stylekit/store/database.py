"""A collection's SQLite file: its connection, its transactions and its errors."""

import json
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from stylekit.errors import StylekitError
from stylekit.store.disk import not_saved, read_only
from stylekit.store.layout import DATABASE, damaged_error

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_READ_ONLY = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)
_FULL = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_OLDEST_SQLITE = (3, 25)  # for window functions

_open: "weakref.WeakSet[Database]" = weakref.WeakSet()
_open_lock = threading.RLock()


class Database:
    """A connection that threads can share, and whose errors are messages for the user.

    It keeps a rollback journal, not a write-ahead log, so that reading it writes nothing and
    it needs no shared memory, which network drives lack.
    """

    def __init__(self, folder: Path, file_name: str = DATABASE) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise StylekitError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and Latent Look needs 3.25 or "
                "later. Use a Python from python.org or conda-forge, which bring their own."
            )
        self.folder, self.path = folder, folder / file_name
        self._inode: int | None = 0
        self._stands_for = folder
        self._lock = threading.RLock()
        with self._guarded():
            self._connection = sqlite3.connect(
                self.path, timeout=60, isolation_level=None, check_same_thread=False
            )
            self._connection.execute("PRAGMA foreign_keys = ON")
            self._connection.execute("PRAGMA secure_delete = ON")  # what is purged is overwritten
        self._inode = self.path.stat().st_ino
        with _open_lock:
            _open.add(self)

    @property
    def version(self) -> int:
        """The store's format, or 0 for an empty file."""
        return self.value("PRAGMA user_version")

    def is_cut_off(self) -> bool:
        """Return whether the file is empty or ends mid-page. SQLite itself notices lost pages."""
        with self.read_transaction():
            pages = self.value("PRAGMA page_count")
            logged = self.value("PRAGMA journal_mode") == "wal"  # then pages may be in the log
            whole = logged or self.path.stat().st_size >= pages * self.value("PRAGMA page_size")
            return not (self.version and whole)

    def freeze(self, stands_for: Path) -> None:
        """Refuse changes to a temporary copy, as the folder that it was made from would."""
        self.rows("PRAGMA query_only = ON")
        self._stands_for = stands_for

    def is_on_disk(self) -> bool:
        """Return whether the file at its path is still the one that was opened."""
        return self.path.exists() and self.path.stat().st_ino == self._inode

    def close(self) -> None:
        """Close the connection. Any later use raises an error with a message."""
        with self._lock:
            self._connection.close()
            self._inode = None  # the system may now give it to a new file at the same path

    def rows(self, query: str, *values: Any) -> list[Any]:
        """Run a statement, and return all its rows."""
        try:  # as `_guarded` does, whose own cost would be most of a small query's
            with self._lock:
                return self._connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def value(self, query: str, *values: Any) -> Any:
        """Return the first column of a query's first row, or None."""
        rows = self.rows(query, *values)
        return rows[0][0] if rows else None

    def run_many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        """Run a statement once for each row of values."""
        with self._guarded():
            self._connection.executemany(statement, rows)

    def transaction(self) -> AbstractContextManager[None]:
        """Begin a transaction that writes all or nothing. One inside another is part of it."""
        return self._begun("BEGIN IMMEDIATE")

    def read_transaction(self) -> AbstractContextManager[None]:
        """Begin a transaction for reads that must agree. Writers wait for its end."""
        return self._begun("BEGIN")

    def setting(self, key: str) -> Any:
        """Return a setting's value, or None if it was never set."""
        return json.loads(self.value("SELECT value FROM settings WHERE key = ?", key) or "null")

    def set_setting(self, key: str, value: object) -> None:
        """Store a setting's value as JSON."""
        self.rows("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, json.dumps(value))

    @contextmanager
    def _begun(self, begin: str) -> Iterator[None]:
        """Run a block in a transaction that `begin` opens, or in the one that is open."""
        with self._guarded():
            if self._connection.in_transaction:
                yield
                return
            with self._connection:
                self._connection.execute(begin)
                yield

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """Hold the connection's lock, and turn SQLite's errors into messages."""
        with self._lock:
            try:
                yield
            except sqlite3.DatabaseError as error:
                raise self._explained(error) from error

    def _explained(self, error: sqlite3.DatabaseError) -> StylekitError:
        """Return the error to show to the user for one of SQLite's."""
        detail = getattr(error, "sqlite_errorcode", 0)
        code = detail & 0xFF
        if detail == sqlite3.SQLITE_READONLY_DBMOVED or self._inode is None:
            return StylekitError(
                "The collection has been closed, removed or repaired. Open it again."
            )
        if code in _DAMAGED or "no such table" in str(error):  # as when it is emptied while open
            return damaged_error(self.folder)
        if code in _READ_ONLY:
            return read_only(self._stands_for)
        if code in _FULL:
            return not_saved(self.folder, error)
        if code == sqlite3.SQLITE_BUSY:
            return StylekitError(
                f"{self.path} is in use by another program, perhaps an older Latent Look. Close "
                "that and try again."
            )
        return StylekitError(f"Could not use {self.path}: {error}.")


def close_all(path: Path) -> None:
    """Close this program's connections to a database, which Windows needs before a move."""
    with _open_lock:
        databases = [database for database in _open if database.path == path]
    for database in databases:
        database.close()
