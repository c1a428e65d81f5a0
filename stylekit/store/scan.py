"""What has changed in the folder since the last scan, and whether that scan finished."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from stylekit.photos.walk import DirectoryListing, FoundFile, ListedFile
from stylekit.store.database import Database
from stylekit.store.disk import writing_to
from stylekit.store.evicted import EvictedFiles
from stylekit.store.files import TRY_AGAIN, Files, loaded_path, stored_path, stored_time

EMPTY_FOLDER = (
    "this folder is empty, as when a drive is not plugged in, so its photos are kept. If you "
    "deleted them, delete the folder too"
)

_SETTING = "unfinished"
# Not the writer's lock: looking at a lock takes it for a moment, which would turn a writer away.
_LOCK = ".scan.lock"
_CHUNK = 2000
_OUT_OF_REACH = "SELECT path FROM missing UNION ALL SELECT path FROM evicted"
_UNREAD = (
    "picture NOT NULL AND NOT EXISTS "
    "(SELECT 1 FROM analyses WHERE analyses.picture = files.picture AND nets = ?)"
)


class Scan:
    """A comparison of the folder's listing with the stored files.

    An unchanged folder costs one query. Changes wait in temporary tables, not in memory.

    A folder that is empty or unreadable is *held*: the files that we knew below it stay. A file
    that is only in the cloud is neither changed nor missing.
    """

    def __init__(self, database: Database, listings: Iterable[DirectoryListing], nets: str) -> None:
        self._database, self._nets = database, nets
        self.number: int = (database.setting("scans") or 0) + 1
        self.total = 0  # of the files that can be read, or have been
        self._evicted = EvictedFiles(database)
        self._held: dict[bytes, str | None] = {}  # each with its problem, if it is unreadable
        for table in ("changed (path PRIMARY KEY, size, modified, turn)",
                      "missing (path PRIMARY KEY, held_by)"):  # fmt: skip
            database.rows(f"DROP TABLE IF EXISTS temp.{table.split()[0]}")
            database.rows(f"CREATE TEMP TABLE {table}")
        unseen = {folder for (folder,) in database.rows("SELECT DISTINCT folder FROM files")}
        for listing in listings:
            folder = stored_path(listing.path)
            if listing.problem or listing.is_empty:
                self._held[folder] = listing.problem
            else:
                unseen.discard(folder)
                self._compare(folder, listing)
        for folder in unseen:
            self._note_missing(folder)
        self._evicted.match_with_missing()
        self.in_cloud = self._evicted.count(nets)
        self.total += self.in_cloud.kept
        if database.setting("read_by") != nets:
            self._note_unread()
        database.rows("CREATE INDEX temp.in_turn ON changed (turn, path)")
        self.changed: int = database.value("SELECT count(*) FROM changed")
        self.missing: int = database.value("SELECT count(*) FROM missing")

    def problems(self) -> list[tuple[str, str]]:
        """Return (path, problem) for each folder that could not be read."""
        return [(loaded_path(folder), problem) for folder, problem in self._held.items() if problem]

    def share_of_known_files(self) -> float:
        """Return the share of the collection's files that are here, going by path and size."""
        return self._database.value(
            "SELECT coalesce(avg(path NOT IN (SELECT path FROM missing) "
            "AND coalesce(changed.size, nullif(evicted.size, 0), files.size) = files.size), 1) "
            "FROM files LEFT JOIN changed USING (path) LEFT JOIN evicted USING (path) "
            "WHERE picture NOT NULL"
        )

    def changed_files(self) -> Iterator[FoundFile]:
        """Yield the changed files, shuffled so that the first thousands stand for them all."""
        last = -1, b""
        while rows := self._database.rows(
            "SELECT turn, path, size, modified FROM changed "
            "WHERE (turn, path) > (?, ?) ORDER BY turn, path LIMIT ?",
            *(*last, _CHUNK),
        ):
            yield from (FoundFile(loaded_path(path), *rest) for _, path, *rest in rows)
            last = rows[-1][:2]

    def finish(self) -> None:
        """Forget the files that have gone, and report the folders that are held."""
        database = self._database
        with database.transaction():
            self._evicted.record(self.number, self.in_cloud)
            # A picture that has turned up elsewhere was moved out of its folder.
            database.rows(
                "DELETE FROM files WHERE path IN (SELECT path FROM missing CROSS JOIN files AS old "
                "USING (path) WHERE held_by IS NULL OR path = folder OR EXISTS "
                "(SELECT 1 FROM files AS other WHERE "
                "other.picture = old.picture AND other.scan = ? AND other.path != old.path))",
                self.number,
            )
            holding = database.rows(
                "SELECT DISTINCT held_by FROM missing CROSS JOIN files USING (path)"
            )
            for folder, problem in self._held.items():
                if problem or (folder,) in holding:
                    why = problem or EMPTY_FOLDER
                    Files(database).put(FoundFile(loaded_path(folder), 0, TRY_AGAIN, why), None)
            waiting = database.value(
                f"SELECT 1 FROM ({_OUT_OF_REACH}) CROSS JOIN files USING (path) WHERE {_UNREAD}",
                self._nets,
            )
            database.set_setting("read_by", None if waiting else self._nets)
            database.set_setting("scans", self.number)  # which tells readers to look again

    def _compare(self, folder: bytes, listing: DirectoryListing) -> None:
        """Note which of one folder's files have changed, and which are missing."""
        query = "SELECT path, size, modified FROM files WHERE folder = ?"
        known = set(self._database.rows(query, folder))
        listed = _as_stored(folder, listing.files)
        self.total += len(listed)
        if evicted := _as_stored(folder, listing.evicted):
            self._evicted.note(evicted, {path for path, _, _ in known})
            evicted_paths = {path for path, _, _ in evicted}
            known = {file for file in known if file[0] not in evicted_paths}
        if known == listed:
            return
        new = listed - known
        missing = {path for path, _, _ in known - listed} - {path for path, _, _ in new}
        with self._database.read_transaction():
            self._note_changed(new)
            self._database.run_many("INSERT INTO missing VALUES (?, NULL)", zip(missing))

    def _note_changed(self, files: Iterable[tuple[bytes, int, int]]) -> None:
        rows = [(*file, zlib.crc32(file[0])) for file in files]
        self._database.run_many("INSERT OR IGNORE INTO changed VALUES (?, ?, ?, ?)", rows)

    def _note_missing(self, folder: bytes) -> None:
        """Note a folder's files as missing, with any held folder that they are below."""
        above = (folder[: end + 1] for end, byte in enumerate(folder) if byte == ord("/"))
        held_by = next((parent for parent in above if parent in self._held), None)
        query = "INSERT INTO missing SELECT path, ? FROM files WHERE folder = ?"
        self._database.rows(query, held_by, folder)

    def _note_unread(self) -> None:
        """Note as changed the files that only other nets have read."""
        last = b""
        while rows := self._database.rows(
            f"SELECT path, size, modified FROM files WHERE path > ? AND +{_UNREAD} "
            "AND path NOT IN (SELECT path FROM missing) AND path NOT IN (SELECT path FROM evicted) "
            "ORDER BY path LIMIT ?",
            *(last, self._nets, _CHUNK),
        ):
            self._note_changed(rows)
            last = rows[-1][0]


def _as_stored(folder: bytes, files: Iterable[ListedFile]) -> set[tuple[bytes, int, int]]:
    """Return the path, size and modification time of a folder's files, as the store has them."""
    return {(folder + stored_path(name), size, stored_time(ns)) for name, size, ns in files}


def is_unfinished(database: Database) -> bool:
    """Return whether a scan has found changes that the styles do not show yet."""
    return bool(database.setting(_SETTING))


def set_unfinished(database: Database, unfinished: bool) -> None:
    """Record whether a scan has found changes that the styles do not show yet."""
    if is_unfinished(database) != unfinished:
        database.set_setting(_SETTING, unfinished)


@contextmanager
def scanning(folder: Path) -> Iterator[None]:
    """Show other threads and processes that a scan is running. A kill frees the lock too."""
    with writing_to(folder.parent):
        held = FileLock(folder.with_suffix(_LOCK)).acquire()
    with held:
        yield


def is_scanning(folder: Path) -> bool:
    """Return whether any process is scanning the collection that is stored in `folder`."""
    if not folder.with_suffix(_LOCK).exists():
        return False
    try:
        with FileLock(folder.with_suffix(_LOCK), timeout=0.1):  # outlasts another reader's look
            return False
    except Timeout:
        return True
    except OSError:  # a read-only store
        return False
