"""Which file holds which photo, and what has changed in the folder since the last scan."""

import itertools
import uuid
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stylekit.photos.finding import Found
from stylekit.store.database import Database

TRY_AGAIN = -1  # stands for the modification time of a file whose problem may pass

_CHUNK = 2000


class FileRecord(NamedTuple):
    """A file has a digest or a problem, never both."""

    path: str
    digest: str | None
    problem: str | None


def _stored(path: str) -> bytes:
    return path.encode("utf-8", "surrogatepass")  # which lets any name through and back


def _loaded(path: bytes) -> str:
    return path.decode("utf-8", "surrogatepass")


class Files:
    def __init__(self, database: Database) -> None:
        self._database = database

    def __len__(self) -> int:
        return self._database.value("SELECT count(*) FROM files")

    def __iter__(self) -> Iterator[FileRecord]:
        last = b""
        query = "SELECT path, digest, problem FROM files WHERE path > ? ORDER BY path LIMIT ?"
        while rows := self._database.rows(query, last, _CHUNK):
            yield from (FileRecord(_loaded(path), *rest) for path, *rest in rows)
            last = rows[-1][0]

    def put(self, file: Found, digest: str | None) -> None:
        row = _stored(file.path), file.size, file.modified, digest, file.problem
        self._database.rows("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", *row)

    def paths_of(self, digest: str) -> list[str]:
        rows = self._database.rows("SELECT path FROM files WHERE digest = ? ORDER BY path", digest)
        return [_loaded(path) for (path,) in rows]

    def dated(self) -> list[tuple[str, str, str | None]]:
        """(path, digest, the day it was taken) for every readable file."""
        query = "SELECT path, digest, taken FROM files JOIN photos USING (digest)"
        return [(_loaded(path), digest, day) for path, digest, day in self._database.rows(query)]

    def skipped(self, nets: str) -> list[tuple[str, str | None]]:
        """(path, problem) of each file that gave no outfit. It has no problem if it was read."""
        rows = self._database.rows(
            "SELECT path, problem FROM files LEFT JOIN analyses "
            "ON nets = ? AND analyses.digest = files.digest "
            "WHERE problem NOT NULL OR NOT is_outfit ORDER BY path",
            nets,
        )
        return [(_loaded(path), problem) for path, problem in rows]


class Scan:
    """A listing of the folder, in a temporary table so that memory does not grow with it."""

    def __init__(self, database: Database, found: Iterable[Found], nets: str) -> None:
        self._database = database
        database.rows("DROP TABLE IF EXISTS temp.scan")
        database.rows(
            "CREATE TEMP TABLE scan "
            "(path BLOB PRIMARY KEY, size, modified, problem, turn, settled DEFAULT 0)"
        )
        rows = ((_stored(file.path), *file[1:], zlib.crc32(_stored(file.path))) for file in found)
        while chunk := list(itertools.islice(rows, _CHUNK)):
            with database.transaction(durable=False):
                database.run_many("INSERT INTO scan VALUES (?, ?, ?, ?, ?, 0)", chunk)
        database.rows(
            "UPDATE scan SET settled = 1 WHERE problem IS NULL AND EXISTS ("
            " SELECT 1 FROM files WHERE (path, size, modified) = "
            " (scan.path, scan.size, scan.modified) AND (problem NOT NULL OR EXISTS ("
            "  SELECT 1 FROM analyses WHERE nets = ? AND digest = files.digest)))",
            nets,
        )
        database.rows("CREATE INDEX temp.scan_order ON scan (settled, turn, path)")
        self.total: int = database.value("SELECT count(*) FROM scan WHERE problem IS NULL")
        self.changed: int = database.value("SELECT count(*) FROM scan WHERE NOT settled")

    def share_of_known_files(self) -> float:
        """How much of what the collection holds is here, going by path and size."""
        return self._database.value(
            "SELECT coalesce(avg(scan.size IS files.size), 1) FROM files "
            "LEFT JOIN scan USING (path) WHERE digest NOT NULL"
        )

    def changed_files(self) -> Iterator[Found]:
        """In shuffled order, so that the first few thousand stand for the whole folder."""
        last = -1, b""
        while rows := self._database.rows(
            "SELECT turn, path, size, modified, problem FROM scan "
            "WHERE settled = 0 AND (turn, path) > (?, ?) ORDER BY turn, path LIMIT ?",
            *(*last, _CHUNK),
        ):
            yield from (Found(_loaded(path), *rest) for _, path, *rest in rows)
            last = rows[-1][:2]

    def forget_missing_files(self) -> None:
        """Their analyses stay, so they return at no cost. So do files of unreadable folders."""
        with self._database.transaction():
            self._database.rows(
                "WITH blocked AS MATERIALIZED (SELECT path FROM scan WHERE problem NOT NULL) "
                "DELETE FROM files WHERE path NOT IN (SELECT path FROM scan) AND NOT EXISTS ("
                " SELECT 1 FROM blocked "
                " WHERE substr(files.path, 1, length(blocked.path)) = blocked.path)"
            )
            self._database.set_setting("scan", uuid.uuid4().hex)  # tells readers to look again
