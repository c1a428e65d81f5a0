"""Which file holds which picture."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from stylekit.photos.finding import Found
from stylekit.store.database import Database

TRY_AGAIN = -1  # stands for the modification time of a file whose problem may pass

_CHUNK = 2000


class FileRecord(NamedTuple):
    """A file has a picture's digest or a problem, never both."""

    path: str
    digest: str | None
    problem: str | None


def stored_path(path: str) -> bytes:
    return path.encode("utf-8", "surrogatepass")  # which lets any name through and back


def loaded_path(path: bytes) -> str:
    return path.decode("utf-8", "surrogatepass")


def parent_of(path: bytes) -> bytes:
    """With its slash. The record of a folder's own problem is in that folder."""
    return path[: path.rfind(b"/") + 1]


class Files:
    def __init__(self, database: Database) -> None:
        self._database = database

    def __len__(self) -> int:
        return self._database.value("SELECT count(*) FROM files")

    def __iter__(self) -> Iterator[FileRecord]:
        last = b""
        query = "SELECT path, picture, problem FROM files WHERE path > ? ORDER BY path LIMIT ?"
        while rows := self._database.rows(query, last, _CHUNK):
            yield from (FileRecord(loaded_path(path), *rest) for path, *rest in rows)
            last = rows[-1][0]

    def put(
        self, file: Found, digest: str | None, taken: date | None = None, scan: int = 0
    ) -> None:
        path, day = stored_path(file.path), taken.isoformat() if taken else None
        self._database.rows(
            "INSERT INTO files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (path) DO "
            "UPDATE SET (size, modified, scan, picture, taken, problem) = (?3, ?4, ?5, ?6, ?7, ?8)",
            *(path, parent_of(path), file.size, file.modified, scan, digest, day, file.problem),
        )

    def picture_at(self, path: str) -> str | None:
        return self._database.value("SELECT picture FROM files WHERE path = ?", stored_path(path))

    def paths_of(self, digest: str) -> list[str]:
        rows = self._database.rows("SELECT path FROM files WHERE picture = ? ORDER BY path", digest)
        return [loaded_path(path) for (path,) in rows]

    def dated(self) -> list[tuple[str, str, str | None]]:
        """(path, digest, the day it was taken) for every readable file."""
        query = "SELECT path, picture, taken FROM files WHERE +picture NOT NULL"
        return [
            (loaded_path(path), digest, day) for path, digest, day in self._database.rows(query)
        ]

    def skipped(self, nets: str) -> list[tuple[str, str | None]]:
        """(path, problem) of each file that gave no outfit. It has no problem if it was read."""
        rows = self._database.rows(
            "SELECT path, problem FROM files WHERE problem NOT NULL UNION ALL SELECT path, NULL "
            "FROM analyses CROSS JOIN files USING (picture) WHERE nets = ? AND outfits = 0",
            nets,
        )
        return [(loaded_path(path), problem) for path, problem in sorted(rows)]
