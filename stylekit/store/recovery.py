"""Making a damaged database again, from its backup and from what can still be read of it."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from stylekit.errors import DamagedError, StylekitError
from stylekit.store import backup
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.images import Images
from stylekit.store.layout import DATABASE, DROPPED, damaged_error
from stylekit.store.migrations import FORMAT_1_EDITS
from stylekit.store.models import UNPARSABLE, has_model, put_model, read_model_folder, stored_model
from stylekit.store.opening import new_database
from stylekit.store.schema import FORMAT_VERSION

KEPT_ASIDE = "damaged.sqlite"


def is_sound(folder: Path) -> bool:
    """Return whether a folder's database is there and undamaged. This reads the whole file."""
    if not (folder / DATABASE).exists():
        return False
    with suppress(DamagedError), closing(Database(folder)) as database:
        if not database.is_cut_off() and database.value("PRAGMA quick_check(1)") == "ok":
            if database.version == FORMAT_VERSION:
                stored_model(database)  # which refuses a damaged one
            return True
    return False


def recover(folder: Path) -> list[str]:
    """Make the database again, and return a sentence for each thing that is lost for good.

    Analyses that cannot be saved are not lost: the next scan reads their photos again. The caller
    is the sole writer.
    """
    lost, has_edits = [], bool(backup.read_backup(folder))
    has_outfits = bool(backup.read_backup(folder, backup.OUTFITS))
    with new_database(folder) as new:
        backup.restore(new)
        with suppress(StylekitError), _damaged_database(folder) as old:
            has_edits = has_edits or _salvage_edits(old, new)
            has_outfits = has_outfits or _salvage_stored_outfits(old, new)
            _salvage_model(old, new)
            # Each outfit whose pages are whole, which may save hours of reading.
            for outfit in range(1, 1 + (old.value("SELECT seq FROM sqlite_sequence") or 0)):
                with suppress(DamagedError):
                    _salvage_outfit(old, new, outfit)
        if (folder / DROPPED).exists():
            new.set_setting("folder", DROPPED)
        if not has_edits:
            lost.append("Its names, hearts and left-out marks were lost, and so was their backup.")
        elif not has_model(new):
            lost.append(
                "Its styles were lost and are found anew. Rename offers your names for them."
            )
        if not has_outfits and new.setting(backup.LAST_OUTFIT):
            lost.append("Any outfits that you had saved were lost, and so was their backup.")
        if not has_edits and (folder / DATABASE).exists():
            shutil.copyfile(folder / DATABASE, folder / KEPT_ASIDE)
    return lost


@contextmanager
def _damaged_database(folder: Path) -> Iterator[Database]:
    if not (folder / DATABASE).exists():
        raise damaged_error(folder)
    with closing(Database(folder)) as old:
        old.rows("PRAGMA writable_schema = ON")  # with which SQLite reads a file that is cut off
        yield old


def _salvage_edits(old: Database, new: Database) -> bool:
    """Copy the folder and the edits from a damaged database, and return whether that worked.

    This is for when there is no backup, as in format 1. These small tables are on the first pages.
    """
    with suppress(DamagedError):
        new.set_setting("folder", old.setting("folder"))
    with suppress(DamagedError):
        edits = old.rows(FORMAT_1_EDITS if old.version == 1 else backup.EDITS_QUERY)
        new.run_many("INSERT INTO edits VALUES (NULL, ?, ?, ?, ?)", edits)
        return True
    return False


def _salvage_stored_outfits(old: Database, new: Database) -> bool:
    """Copy the outfits that the user stored, and return whether they could be read."""
    with suppress(DamagedError):
        if rows := old.rows(backup.OUTFITS_QUERY):
            new.run_many("INSERT INTO edits VALUES (NULL, ?, ?, ?, ?)", rows)
            backup.note_changed_outfits(new)
        return True
    return False


def _salvage_model(old: Database, new: Database) -> None:
    """Copy the model from a damaged database, if the backup had none and it can be read."""
    with suppress(DamagedError, *UNPARSABLE):
        if has_model(new):
            return
        if old.version == 1:
            fit = old.value("SELECT value FROM settings WHERE key = 'fit'")
            put_model(new, read_model_folder(old.folder / "fits" / str(fit)))
        elif model := stored_model(old):
            put_model(new, model)


def _salvage_outfit(old: Database, new: Database, outfit: int) -> None:
    """Copy the outfit of this id with its picture and thumbnail, if all are whole."""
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
