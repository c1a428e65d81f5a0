"""From a collection's folder to its database, in the current format."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from stylekit.errors import StylekitError
from stylekit.store import schema
from stylekit.store.database import Database, close_all
from stylekit.store.disk import writing_to
from stylekit.store.layout import DATABASE, DROPPED, damaged_error, is_collection, writer_lock
from stylekit.store.migrations import migrate
from stylekit.store.table import delete_table

_LOCK_TIMEOUT_SECONDS = 600  # for another program that is migrating it


def open_database(folder: Path) -> Database:
    """Open a folder's database, after any migration. With no collection, make an empty one."""
    if not is_collection(folder):
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
        with writer_lock(folder, _LOCK_TIMEOUT_SECONDS):
            if not is_collection(folder):
                delete_table(folder)  # 0.2.0 could attach one to a removed collection of this name
                with new_database(folder):
                    pass
    if not (folder / DATABASE).exists():
        raise damaged_error(folder, "Its database is missing")
    # Closed while it waits its turn: an open connection would stop another program's migration.
    with closing(Database(folder)) as database:
        version = _checked_version(database)
    if version < schema.FORMAT_VERSION:
        with writer_lock(folder, _LOCK_TIMEOUT_SECONDS), closing(Database(folder)) as database:
            migrate(database)
    return Database(folder)


def _checked_version(database: Database) -> int:
    """Return a database's format, or raise if it is cut off or too new."""
    if database.is_cut_off():
        raise damaged_error(database.folder)
    if (version := database.version) > schema.FORMAT_VERSION:
        raise StylekitError(
            f"The collection in {database.folder} was saved by a newer Latent Look (format "
            f"{version}; this one reads up to {schema.FORMAT_VERSION}). Upgrade to open it."
        )
    return version


@contextmanager
def new_database(folder: Path) -> Iterator[Database]:
    """Provide an empty database, which replaces the folder's only once it has been filled."""
    unfinished = f".{DATABASE}.part"
    with writing_to(folder):
        for path in folder.glob(f"{unfinished}*"):
            path.unlink()
        with closing(Database(folder, unfinished)) as database, database.transaction():
            for statement in schema.TABLES:
                database.rows(statement)
            database.rows(f"PRAGMA user_version = {schema.FORMAT_VERSION}")
            yield database
        close_all(folder / DATABASE)
        for path in folder.glob(f"{DATABASE}-*"):  # SQLite would replay another file's journal
            path.unlink()
        database.path.replace(folder / DATABASE)


def open_copy(folder: Path, prepare: Callable[[Path], Database]) -> Database | None:
    """Open a read-only copy of a collection that needs changes which cannot be written.

    `prepare` migrates or installs it in a private temporary folder, where it is then browsed. None
    if that has no room.
    """
    scratch = tempfile.TemporaryDirectory(prefix="latent-look-", ignore_cleanup_errors=True)
    copy, database = Path(scratch.name, folder.name), folder / DATABASE
    if database.exists() and 3 * database.stat().st_size > shutil.disk_usage(scratch.name).free:
        return None
    for path in folder.rglob("*"):
        if path.is_file() and path.parent != folder / DROPPED:
            target = copy / path.relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)  # without its read-only mode
    prepared = prepare(copy)
    prepared.freeze(folder)
    weakref.finalize(prepared, _discard, scratch, prepared.path)
    return prepared


def _discard(scratch: "tempfile.TemporaryDirectory[str]", database: Path) -> None:
    close_all(database)
    scratch.cleanup()
