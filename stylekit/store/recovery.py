"""Making a damaged database again, from its backup and from what can still be read of it."""

import shutil
from contextlib import closing, suppress
from pathlib import Path

from stylekit.errors import DamagedError, StylekitError
from stylekit.store import backup
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.images import Images
from stylekit.store.models import stored_model
from stylekit.store.opening import new_database
from stylekit.store.schema import FORMAT_VERSION
from stylekit.store.shelf import DATABASE, DROPPED

KEPT_ASIDE = "damaged.sqlite"


def is_sound(folder: Path) -> bool:
    """It reads the whole file."""
    if not (folder / DATABASE).exists():
        return False
    with suppress(DamagedError), closing(Database(folder)) as database:
        if not database.is_cut_off() and database.value("PRAGMA quick_check(1)") == "ok":
            if database.version == FORMAT_VERSION:
                stored_model(database)  # which refuses a damaged one
            return True
    return False


def recover(folder: Path) -> None:
    """The next scan reads what could not be saved. The caller is the sole writer."""
    old, saved = folder / DATABASE, backup.read_backup(folder)
    with new_database(folder) as database:
        backup.restore(database)
        if not saved and (folder / DROPPED).exists():
            database.set_setting("folder", DROPPED)
        if saved and old.exists():
            _salvage(folder, database)
        elif old.exists():  # it is then all that is left of the edits
            shutil.copyfile(old, folder / KEPT_ASIDE)


def _salvage(folder: Path, new: Database) -> None:
    """Each outfit whose pages are whole, which may save hours of reading."""
    with suppress(StylekitError), closing(Database(folder)) as old:
        old.rows("PRAGMA writable_schema = ON")  # with which SQLite reads a file that is cut off
        for outfit in range(1, 1 + (old.value("SELECT seq FROM sqlite_sequence") or 0)):
            with suppress(DamagedError):
                _salvage_outfit(old, new, outfit)


def _salvage_outfit(old: Database, new: Database, outfit: int) -> None:
    for nets, digest, *about in old.rows(
        "SELECT nets, digest, size, taken, pixels, rendering FROM outfits "
        "JOIN pictures ON digest = picture WHERE id = ?",
        outfit,
    ):
        analysis, tile = Analyses(old, nets).get(digest), Images(old, None).stored_thumbnail(digest)
        if analysis and tile:
            new.rows(
                "INSERT OR IGNORE INTO pictures (digest, size, taken, pixels, rendering) "
                "VALUES (?, ?, ?, ?, ?)",
                *(digest, *about),
            )
            Analyses(new, nets).put({digest: analysis})
            Images(new, None).put_thumbnail(digest, tile)
