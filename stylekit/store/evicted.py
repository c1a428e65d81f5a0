"""The files that a scan finds to be only in the cloud. What is known of them is kept."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from stylekit.photos.cloud import IN_CLOUD
from stylekit.photos.walk import has_photo_name
from stylekit.store.database import Database
from stylekit.store.files import TRY_AGAIN, loaded_path, parent_of

_SETTING = "in_cloud"


class InCloud(NamedTuple):
    """How many of a collection's photos were only in the cloud at the last scan."""

    kept: int = 0  # those that were read before
    unread: int = 0


def in_cloud(database: Database) -> InCloud:
    """Return what the last scan found to be only in the cloud."""
    return InCloud(*database.setting(_SETTING) or ())


class EvictedFiles:
    """One scan's evicted files. They wait in the temporary table `evicted`, and none is opened."""

    def __init__(self, database: Database) -> None:
        self._database = database
        database.rows("DROP TABLE IF EXISTS temp.evicted")
        # `is_new` if it has no record yet. A new one that was moved has its old picture and date.
        database.rows(
            "CREATE TEMP TABLE evicted (path PRIMARY KEY, size, modified, is_new, digest, date)"
        )

    def note(self, files: Iterable[tuple[bytes, int, int]], known: set[bytes]) -> None:
        """Note the (path, size, modification time) of files. The `known` paths have a record."""
        rows = [(*file, file[0] not in known) for file in files]
        with self._database.read_transaction():
            self._database.run_many(
                "INSERT OR IGNORE INTO evicted VALUES (?, ?, ?, ?, NULL, NULL)", rows
            )

    def match_with_missing(self) -> None:
        """Recognise the new files that are missing ones, moved or renamed, by what is listed.

        New files that may not be photos at all, and match none, are dropped.
        """
        database = self._database
        if not (new := database.rows("SELECT path, size, modified FROM evicted WHERE is_new")):
            return
        candidates: dict[object, dict[str, str | None]] = defaultdict(dict)  # picture: its date
        for path, size, modified, digest, taken in database.rows(
            "SELECT path, size, modified, picture, taken FROM missing CROSS JOIN files "
            "USING (path) WHERE picture NOT NULL"
        ):
            for clue in _clues(path, size, modified):
                candidates[clue][digest] = taken
        with database.read_transaction():
            for path, size, modified in new:
                exact, *partial = _clues(path, size, modified)
                found = [clue for clue in (exact, *partial) if len(candidates.get(clue, ())) == 1]
                if found:
                    ((digest, taken),) = candidates[found[0]].items()
                    # A partial match is checked against the content, once that is back.
                    database.rows(
                        "UPDATE evicted SET (digest, date, modified) = (?, ?, ?) WHERE path = ?",
                        *(digest, taken, modified if found[0] == exact else TRY_AGAIN, path),
                    )
                elif not has_photo_name(PurePosixPath(loaded_path(path)).name):
                    database.rows("DELETE FROM evicted WHERE path = ?", path)

    def count(self, nets: str) -> InCloud:
        """Count the files that these nets have read, and the others."""
        ((total, kept),) = self._database.rows(
            "SELECT count(*), count(analyses.picture) FROM evicted LEFT JOIN files USING (path) "
            "LEFT JOIN analyses ON analyses.picture = coalesce(digest, files.picture) AND nets = ?",
            nets,
        )
        return InCloud(kept, total - kept)

    def record(self, scan: int, counts: InCloud) -> None:
        """Give each new file a record. One that was never read is read when it is back."""
        database = self._database
        new = database.rows("SELECT path, size, modified, digest, date FROM evicted WHERE is_new")
        database.run_many(
            "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (path, parent_of(path), size, modified, scan, digest, taken, None)
                if digest
                else (path, parent_of(path), size, TRY_AGAIN, scan, None, None, IN_CLOUD)
                for path, size, modified, digest, taken in new
            ),
        )
        database.rows(
            "UPDATE files SET (modified, problem) = (?1, ?2) WHERE problem NOT NULL "
            "AND problem != ?2 AND path IN (SELECT path FROM evicted)",
            *(TRY_AGAIN, IN_CLOUD),
        )
        if counts != in_cloud(database):
            database.set_setting(_SETTING, list(counts))


def _clues(path: bytes, size: int, modified: int) -> list[tuple[bytes | None, int, int | None]]:
    """Return the (name, size, time) keys by which a file may be known again, the surest first."""
    name = path.rpartition(b"/")[2]
    return [(name, size, modified), (None, size, modified), (name, size, None)]
