"""One collection's folder in the store, whatever state it is in."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from stylekit.core.text import clean_name
from stylekit.errors import DamagedError, StylekitError, UnwritableError
from stylekit.store import backup, removed
from stylekit.store.backup import read_backup
from stylekit.store.database import Database
from stylekit.store.fits import delete_old_fits
from stylekit.store.layout import (
    BACKUP,
    folder_of,
    is_collection,
    leads_to,
    save_name,
    saved_name,
    writer_lock,
)
from stylekit.store.opening import open_copy, open_database
from stylekit.store.purging import overdue, purge
from stylekit.store.recovery import KEPT_ASIDE, is_sound, recover
from stylekit.store.table import delete_overdue_table


class CollectionFolder:
    """A collection's folder in the store, and the database in it.

    Its database is opened on demand, so that a damaged one can be repaired or removed.
    """

    def __init__(self, name: str, opener: Callable[[Path], Database] = open_database) -> None:
        self.folder, self._opener = folder_of(name), opener
        saved = saved_name(self.folder)
        self.name = saved if leads_to(saved, self.folder) else clean_name(name)
        self._database: Database | None = None
        self._checked_backup: object = None
        self._opening = threading.Lock()

    def open(self) -> Database:
        """Return the database, making, migrating or installing it the first time."""
        with self._opening:
            if not self._database:
                self._database = self._open_or_copy()
            return self._database

    def close(self) -> None:
        """Close its database for good. Any later use of it is refused."""
        if self._database:
            self._database.close()

    @property
    def is_current(self) -> bool:
        """Whether it is still there: not removed or made again, by this program or another."""
        return self._database.is_on_disk() if self._database else is_collection(self.folder)

    def folder_to_write(self) -> Path:
        """Return its folder, unless it was removed: the next one of its name would get the file."""
        if not self.is_current:
            raise StylekitError(f"{self.name!r} has been closed or removed. Open it again.")
        return self.folder

    @property
    def photo_folder(self) -> Path | None:
        """The folder of its photos. That is in the backup too, so a damaged collection knows it."""
        try:
            saved = self.open().setting("folder")
        except DamagedError:
            saved = read_backup(self.folder).get("settings", {}).get("folder")
        return self.folder / saved if saved else None

    def tidy(self) -> None:
        """Mend the backup, and purge deleted photos whose time is up. Quick if all is well."""
        with suppress(StylekitError, OSError):
            if self.is_current and (state := self._backup_state()) != self._checked_backup:
                self._checked_backup = state
                backup.keep_current(self.open())
                save_name(self.folder, self.name)
            delete_overdue_table(self.folder)
            if overdue(self.open()):
                with self.writing() as database:
                    purge(database)

    def delete_if_unused(self) -> None:
        """Delete what a first scan left behind, if it found nothing or was stopped."""
        with suppress(StylekitError):
            if not self.open().setting("folder") and not (self.folder / KEPT_ASIDE).exists():
                self.set_aside().delete()

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """Hold the writer's lock for a scan or a fit, and delete old fits afterwards."""
        database = self.open()
        with writer_lock(self.folder):
            try:
                yield database
            finally:
                with suppress(StylekitError):
                    delete_old_fits(database)

    def recover(self) -> list[str] | None:
        """Make the database again, and say what was lost with it. None if it is sound."""
        with writer_lock(self.folder):
            if is_sound(self.folder):
                return None
            self._close()
            return recover(self.folder)

    def set_aside(self) -> removed.Removed:
        """Remove the collection, in a way that can be undone for some days."""
        with writer_lock(self.folder):
            try:
                return removed.set_aside(self.folder)
            except UnwritableError:
                self._close()  # so that it is opened anew
                raise

    def _backup_state(self) -> object:
        """Return a value that changes when a file of the backup goes or changes size."""
        files = self.folder / "name.txt", *self.folder.glob(f"{BACKUP}/[!.]*")
        return [(path, path.stat().st_size) for path in files if path.exists()]

    def _close(self) -> None:
        self.close()
        self._database = None

    def _open_or_copy(self) -> Database:
        """Open the database, or a temporary copy if it needs changes that cannot be written."""
        try:
            with suppress(UnwritableError, OSError):
                save_name(self.folder, self.name)
                removed.make_bin()
            return self._opener(self.folder)
        except UnwritableError:
            with suppress(UnwritableError, OSError):
                if copy := open_copy(self.folder, self._opener):
                    return copy
            raise
