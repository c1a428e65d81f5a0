"""A collection's SQLite file: its tables, its format version and its transactions."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from stylekit.errors import StylekitError

FORMAT_VERSION = 1
FILE_NAME = "collection.sqlite"

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS files (
    path BLOB PRIMARY KEY, size INTEGER NOT NULL, modified INTEGER NOT NULL,
    digest TEXT, problem TEXT
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS files_by_digest ON files (digest);
CREATE TABLE IF NOT EXISTS photos (
    digest TEXT PRIMARY KEY, size INTEGER NOT NULL, taken TEXT
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS photos_by_size ON photos (size);
CREATE TABLE IF NOT EXISTS analyses (
    digest TEXT NOT NULL, nets TEXT NOT NULL, is_outfit INTEGER NOT NULL, fingerprint INTEGER,
    probabilities BLOB, look BLOB, wearer TEXT, swatches TEXT, mask BLOB,
    PRIMARY KEY (nets, digest)
);
CREATE TABLE IF NOT EXISTS thumbnails (
    digest TEXT PRIMARY KEY, checksum INTEGER NOT NULL, jpeg BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS style_names (style INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS marks (
    mark TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (mark, digest)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Database:
    """Safe to share between threads. Its errors come out as messages for the user."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock = threading.RLock()
        with self._guarded():
            self._connection = sqlite3.connect(
                self.path, timeout=60, isolation_level=None, check_same_thread=False
            )
            version = self._connection.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise StylekitError(
                    f"The collection in {folder} was saved by a newer Latent Look (format "
                    f"{version}; this one reads up to {FORMAT_VERSION}). Upgrade to open it."
                )
            if version == 0:
                self._connection.execute("PRAGMA journal_mode = WAL")
                self._connection.executescript(_SCHEMA)
        self._inode: int | None = self.path.stat().st_ino

    def is_on_disk(self) -> bool:
        return self.path.exists() and self.path.stat().st_ino == self._inode

    def close(self) -> None:
        with self._lock:
            self._connection.close()
            self._inode = None  # the system may now give it to a new file at the same path

    def rows(self, query: str, *values: Any) -> list[Any]:
        with self._guarded():
            return self._connection.execute(query, values).fetchall()

    def value(self, query: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        found = self.rows(query, *values)
        return found[0][0] if found else None

    def run_many(self, statement: str, rows: Sequence[Sequence[Any]]) -> None:
        with self._guarded():
            self._connection.executemany(statement, rows)

    @contextmanager
    def transaction(self, durable: bool = True) -> Iterator[None]:
        """All or nothing. If not `durable`, a power cut may undo it, but it is much quicker."""
        with self._guarded():
            self._connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield

    def setting(self, key: str) -> str | None:
        return self.value("SELECT value FROM settings WHERE key = ?", key)

    def set_setting(self, key: str, value: str) -> None:
        self.rows("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, value)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.DatabaseError as error:
                raise StylekitError(
                    f"Could not use {self.path}: {error}. If the disk is full, free some space "
                    "and try again; what was saved before is kept."
                ) from error
