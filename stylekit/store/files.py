"""Which file holds which picture. A picture outlasts the renaming and tagging of its files.

Paths are relative UTF-8 bytes, with surrogates for names that are not UTF-8. A date is stored with
its source, as "2023-06-14 original". A camera's date is followed by its time of day, or by "-" if
it has none, and a scan adds that where it is lacking.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from pathlib import PurePath
from typing import NamedTuple

from stylekit.core.dates import (
    CAMERA_SOURCES,
    PhotoDate,
    date_in_path,
    numbered_folders,
    plausible_day,
)
from stylekit.core.reading import Fingerprint, Reading
from stylekit.photos.cloud import IN_CLOUD
from stylekit.photos.walk import FoundFile
from stylekit.store.database import Database

TRY_AGAIN = -1  # stands for the modification time of a file whose problem may pass

_CHUNK = 2000
_NO_TIME = "-"  # after a date whose file was found to have no time of day


class FileRecord(NamedTuple):
    """A stored file. It has a picture's digest or a problem, never both."""

    path: str
    digest: str | None
    problem: str | None
    taken: PhotoDate | None


def stored_path(path: str) -> bytes:
    """Encode a path for the database."""
    return path.encode("utf-8", "surrogatepass")  # which lets any name through and back


def loaded_path(path: bytes) -> str:
    """Decode a path from the database."""
    return path.decode("utf-8", "surrogatepass")


def stored_time(nanoseconds: int) -> int:
    """Wrap a modification time into SQLite's 64 bits, which span only the years 1677 to 2262.

    Times are only compared for equality, so wrapping tells a change where clamping would not.
    """
    return (nanoseconds + 2**63) % 2**64 - 2**63


def _stored_date(taken: PhotoDate | None) -> str | None:
    """Encode a date and its source for the database."""
    return " ".join(taken) if taken else None


def _loaded_date(text: str | None) -> PhotoDate | None:
    """Decode a date from the database, without any time of day that follows its source.

    A day with no source is from format 1, which read one tag and trusted an unset clock.
    """
    when, source, *_ = *(text or "").split(" "), ""
    if source:
        return PhotoDate(when, source)
    return (
        PhotoDate(when, "original") if when and plausible_day(*map(int, when.split("-"))) else None
    )


def parent_of(path: bytes) -> bytes:
    """Return a path's folder, with its slash.

    The record of a folder's problem, whose path ends in a slash, is thus in that folder.
    """
    return path[: path.rfind(b"/") + 1]


class Files:
    """The `files` table: each path in the photo folder, and the picture or problem that it has."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __len__(self) -> int:
        return self._database.value("SELECT count(*) FROM files")

    def __iter__(self) -> Iterator[FileRecord]:
        last = b""
        query = "SELECT path, picture, problem, taken FROM files WHERE path > ? ORDER BY 1 LIMIT ?"
        while rows := self._database.rows(query, last, _CHUNK):
            for path, digest, problem, taken in rows:
                path = loaded_path(path)
                yield FileRecord(path, digest, problem, self._date(path, taken) if digest else None)
            last = rows[-1][0]

    def put(
        self, file: FoundFile, digest: str | None, taken: PhotoDate | None = None, scan: int = 0
    ) -> None:
        """Add or update a file's record. `scan` is the number of the scan that read it."""
        path, day = stored_path(file.path), _stored_date(taken)
        self._database.rows(
            "INSERT INTO files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (path) DO "
            "UPDATE SET (size, modified, scan, picture, taken, problem) = (?3, ?4, ?5, ?6, ?7, ?8)",
            *(path, parent_of(path), file.size, file.modified, scan, digest, day, file.problem),
        )

    def picture_at(self, path: str) -> str | None:
        """Return the digest of the picture at a path, if any."""
        return self._database.value("SELECT picture FROM files WHERE path = ?", stored_path(path))

    def paths_of(self, digest: str) -> list[str]:
        """Return the sorted paths of the files that hold a picture."""
        rows = self._database.rows("SELECT path FROM files WHERE picture = ? ORDER BY path", digest)
        return [loaded_path(path) for (path,) in rows]

    def named(self) -> list[tuple[str, str]]:
        """Return (path, digest) of every file, in order. An unreadable one has "" for a digest."""
        rows = self._database.rows("SELECT path, coalesce(picture, '') FROM files ORDER BY path")
        return [(loaded_path(path), digest) for path, digest in rows if not path.endswith(b"/")]

    def date_of(self, path: str) -> PhotoDate | None:
        """Return when a file's photo was taken, by its metadata or else its path."""
        query = "SELECT taken FROM files WHERE path = ?"
        return self._date(path, self._database.value(query, stored_path(path)))

    def untimed(self) -> list[tuple[str, PhotoDate]]:
        """Return (path, date) of the files that a camera dated, whose time is yet to be read."""
        sources = ", ".join(f"' {source}'" for source in CAMERA_SOURCES)
        query = f"SELECT path, taken FROM files WHERE substr(taken, 11) IN ('', {sources})"
        dates = ((path, _loaded_date(taken)) for path, taken in self._database.rows(query))
        return [(loaded_path(path), taken) for path, taken in dates if taken]

    def set_times(self, times: Iterable[tuple[str, PhotoDate, str | None]]) -> None:
        """Store (path, date, time of day) for some files. None records that there is no time."""
        rows = [
            (" ".join([*day, time or _NO_TIME]), stored_path(path)) for path, day, time in times
        ]
        with self._database.transaction():
            self._database.run_many("UPDATE files SET taken = ? WHERE path = ?", rows)

    def capture_times(self) -> dict[str, int]:
        """Return, by digest, the second at which each picture was taken, by the camera's clock."""
        second = "CAST(strftime('%s', substr(taken, 1, 11) || substr(taken, -8)) AS INTEGER)"
        query = f"SELECT picture, {second} FROM files WHERE taken LIKE '%:%' AND picture NOT NULL"
        return dict(self._database.rows(query))

    def state(self) -> object:
        """Return a value that changes when files come, go, change or get their times."""
        return self._database.rows("SELECT count(*), total(scan), total(length(taken)) FROM files")

    def sidecar_date(self, digest: str) -> PhotoDate | None:
        """Return the date that a Takeout sidecar last gave to a file of this picture, if any."""
        query = "SELECT taken FROM files WHERE picture = ? AND taken LIKE '% takeout'"
        return _loaded_date(self._database.value(query, digest))

    def skipped(self, nets: str) -> list[tuple[str, str | None]]:
        """Return (path, problem) of each file that gave no outfit. One that was read has None.

        A file that waits in the cloud has not been tried, and is not among them.
        """
        rows = self._database.rows(
            "SELECT path, problem FROM files WHERE problem NOT NULL AND problem != ? "
            "UNION ALL SELECT path, NULL "
            "FROM analyses CROSS JOIN files USING (picture) WHERE nets = ? AND outfits = 0",
            *(IN_CLOUD, nets),
        )
        return [(loaded_path(path), problem) for path, problem in sorted(rows)]

    def _date(self, path: str, stored: str | None) -> PhotoDate | None:
        """Return the stored date, or else one in the path.

        Paths are read when asked, since a folder can be renamed with no file changing.
        """
        if taken := _loaded_date(stored):
            return taken
        taken = date_in_path(f"{self._top}/{path}")
        if taken and taken.source == "folder" and self._numbered:
            return date_in_path(f"{self._top}/{self._without_serial_numbers(path)}")
        return taken

    def _without_serial_numbers(self, path: str) -> str:
        """Return a path in which the folders that are named by a serial number have no names."""
        names = path.split("/")
        folders = accumulate(f"{name}/" for name in names)
        return "/".join(
            "" if folder in self._numbered else name
            for name, folder in zip(names, folders, strict=True)
        )

    @cached_property
    def _numbered(self) -> set[str]:
        """The folders that are named by a serial number, such as a shop has for each product."""
        rows = self._database.rows("SELECT DISTINCT folder FROM files")
        return numbered_folders(loaded_path(folder) for (folder,) in rows)

    @cached_property
    def _top(self) -> str:
        """The name of the photo folder itself, which may hold a date."""
        return PurePath(self._database.setting("folder") or "").name


class Pictures:
    """The `pictures` table. Each is known by the digest of the first file that it was seen in."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, digest: str, size: int, taken: PhotoDate | None = None) -> None:
        """Record a picture, unless it is known."""
        query = "INSERT OR IGNORE INTO pictures (digest, size, taken) VALUES (?, ?, ?)"
        self._database.rows(query, digest, size, _stored_date(taken))

    def has_size(self, size: int) -> bool:
        """Return whether a file of this size could have a picture's digest."""
        return bool(self._database.value("SELECT 1 FROM pictures WHERE size = ? LIMIT 1", size))

    def taken(self, digest: str) -> PhotoDate | None:
        """Return the date in the metadata of the file that a picture was first seen in."""
        query = "SELECT taken FROM pictures WHERE digest = ?"
        return _loaded_date(self._database.value(query, digest))

    def set_taken(self, digest: str, taken: PhotoDate | None) -> None:
        """Store the date in the metadata of a picture's first file."""
        query = "UPDATE pictures SET taken = ? WHERE digest = ?"
        self._database.rows(query, _stored_date(taken), digest)

    def gone(self) -> list[str]:
        """Return the digests of the pictures that no file holds any longer."""
        query = "SELECT digest FROM pictures WHERE gone_since NOT NULL"
        return [digest for (digest,) in self._database.rows(query)]

    def identify(self, reading: Reading) -> str | None:
        """Return the digest of the known picture with a reading's digest or fingerprint, if any."""
        return self._database.value(
            "SELECT digest FROM pictures WHERE digest = ?1 OR (pixels, rendering) = (?2, ?3) "
            "ORDER BY digest != ?1, digest",
            *(reading.digest, *(reading.fingerprint or (None, None))),
        )

    def fingerprint(self, digest: str) -> Fingerprint | None:
        """Return a picture's fingerprint. One from format 1 has none until it is decoded again."""
        query = "SELECT pixels, rendering FROM pictures WHERE digest = ? AND pixels NOT NULL"
        return next(map(Fingerprint._make, self._database.rows(query, digest)), None)

    def set_fingerprint(self, digest: str, fingerprint: Fingerprint) -> None:
        """Store a picture's fingerprint."""
        query = "UPDATE pictures SET (pixels, rendering) = (?, ?) WHERE digest = ?"
        self._database.rows(query, *fingerprint, digest)

    def with_pixels(self, pixels: str) -> list[str]:
        """Return the digests of one shot, turned different ways or in different colour profiles."""
        query = "SELECT digest FROM pictures WHERE pixels = ?"
        return [digest for (digest,) in self._database.rows(query, pixels)]
