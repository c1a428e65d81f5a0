"""From a collection's folder to its database, in the current format."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from stylekit.errors import StylekitError
from stylekit.store import schema
from stylekit.store.database import FILE_NAME, Database
from stylekit.store.disk import writing_to
from stylekit.store.migrations import migrate
from stylekit.store.shelf import sole_writer

_PATIENCE_SECONDS = 600  # for another program that is migrating it


def open_database(folder: Path) -> Database:
    """A folder that holds no collection gets an empty one."""
    if not (folder / FILE_NAME).exists():
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
        with sole_writer(folder, _PATIENCE_SECONDS):
            if not (folder / FILE_NAME).exists():
                with new_database(folder):
                    pass
    database = Database(folder)
    if (version := database.version) > schema.FORMAT_VERSION:
        raise StylekitError(
            f"The collection in {folder} was saved by a newer Latent Look (format {version}; "
            f"this one reads up to {schema.FORMAT_VERSION}). Upgrade to open it."
        )
    if version < schema.FORMAT_VERSION:
        with sole_writer(folder, _PATIENCE_SECONDS):
            migrate(database)
    return database


@contextmanager
def new_database(folder: Path) -> Iterator[Database]:
    """An empty one, which takes the place of the folder's own only once it has been filled."""
    unfinished = f".{FILE_NAME}.part"
    with writing_to(folder):
        for path in folder.glob(f"{unfinished}*"):
            path.unlink()
        with closing(Database(folder, unfinished)) as database, database.transaction():
            for statement in schema.TABLES:
                database.rows(statement)
            database.rows(f"PRAGMA user_version = {schema.FORMAT_VERSION}")
            yield database
        for path in folder.glob(f"{FILE_NAME}-*"):  # SQLite would replay another file's journal
            path.unlink()
        database.path.replace(folder / FILE_NAME)
