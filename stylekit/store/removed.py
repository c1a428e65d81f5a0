"""Removed collections, which are kept for a while so that a removal can be undone."""

import itertools
import shutil
import stat
import time
import uuid
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from stylekit.core.text import LONGEST_NAME
from stylekit.locations import collections_folder
from stylekit.store.database import close_all
from stylekit.store.disk import writing_to
from stylekit.store.layout import DATABASE, folder_of, save_name, saved_name, writer_lock

KEPT_DAYS = 7


@dataclass(frozen=True)
class Removed:
    """A removed collection, which can be restored until it is due to be deleted."""

    folder: Path  # named "<the second at which it is due>-<random>"

    @property
    def name(self) -> str:
        """The name that it had."""
        return saved_name(self.folder)

    @property
    def due(self) -> int:
        """When it is to be deleted, in seconds since the epoch."""
        return int(self.folder.name.partition("-")[0])

    @property
    def last_day(self) -> date:
        """The last day on which it can be restored."""
        return date.fromtimestamp(self.due)

    def restore(self) -> str:
        """Put it back, and return its name, which gets a number if another has taken it."""
        numbered = (f"{self.name[: LONGEST_NAME - 8]} ({n})" for n in itertools.count(2))
        name = next(n for n in itertools.chain([self.name], numbered) if not folder_of(n).exists())
        with writer_lock(folder_of(name)):
            save_name(self.folder, name)
            self.folder.rename(folder_of(name))
        return name

    def delete(self) -> None:
        """Delete it now. It is made due first, so what a kill leaves is neither listed nor kept."""
        shutil.rmtree(set_aside(self.folder, days=0).folder, ignore_errors=True)


def set_aside(folder: Path, days: int = KEPT_DAYS) -> Removed:
    """Move a collection's folder to the bin, where it is kept for so many days."""
    due = int(time.time()) + days * 24 * 3600
    close_all(folder / DATABASE)
    with writing_to(collections_folder()):
        make_bin()
        for path in (folder, *folder.rglob("*")):  # as when it was copied back from a disc
            if not (mode := path.lstat().st_mode) & stat.S_IWUSR:
                path.chmod(mode | stat.S_IWUSR)
        return Removed(folder.rename(_bin() / f"{due}-{uuid.uuid4().hex}"))


def make_bin() -> None:
    """Make the bin's folder. Call it ahead of time too, since a full disk has no room for one."""
    _bin().mkdir(exist_ok=True)


def restorable() -> list[Removed]:
    """Return the removed collections that can still be restored, the latest first."""
    return [removed for removed in _all() if removed.due > time.time()]


def delete_due() -> None:
    """Delete the removed collections whose days are up."""
    for removed in _all():
        if removed.due <= time.time():
            shutil.rmtree(removed.folder, ignore_errors=True)


def _all() -> list[Removed]:
    return [Removed(folder) for folder in sorted(_bin().glob("[0-9]*-*"), reverse=True)]


def _bin() -> Path:
    return collections_folder() / "removed"  # no collection's folder, since those end in a hash
