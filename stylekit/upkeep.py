"""A collection's life in the store: opened, scanned, fitted, repaired and removed."""

import logging
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Self

from stylekit.core.fit import Fit
from stylekit.core.style import Origin, Settings, StyleModel
from stylekit.core.text import printable
from stylekit.core.wording import NO_OUTFIT, count, tally
from stylekit.errors import DamagedError, StylekitError, UnwritableError
from stylekit.filters.fields import narrow
from stylekit.filters.selection import WHOLE, Selection
from stylekit.lookbook import Lookbook, notices
from stylekit.lookbook.snapshot import Snapshot
from stylekit.photos.dropped import not_added, why_not_a_photo
from stylekit.photos.walk import typed_folder
from stylekit.pipeline.indexing import IndexReport
from stylekit.pipeline.rescanning import rescan
from stylekit.pipeline.updating import fit_to_browse, refit, whole_fit
from stylekit.progress import Progress, quiet
from stylekit.sample import shipped
from stylekit.sample.installing import open_sample
from stylekit.store import removed
from stylekit.store.collection_folder import CollectionFolder
from stylekit.store.database import Database
from stylekit.store.edits import Edits
from stylekit.store.files import Files
from stylekit.store.fits import fit_state
from stylekit.store.images import Images
from stylekit.store.layout import (
    DROPPED,
    collection_names,
    folder_of,
    is_collection,
    is_shared,
    keep_copy,
    name_in_use,
    set_shared,
)
from stylekit.store.lessons import Lessons
from stylekit.store.models import stored_model
from stylekit.store.scan import is_scanning, is_unfinished
from stylekit.store.table import table_state
from stylekit.styles.scheme import Scheme
from stylekit.vision.analyser import nets_version, require_current_nets

_SELECTIONS_KEPT = 6

ScanState = Literal["finished", "running", "stopped"]


class Upkeep:
    """The part of a `Collection` that keeps its lookbook current."""

    def __init__(
        self, name: str = shipped.NAME, create: bool = False, for_visitors: bool = False
    ) -> None:
        """Open a collection. With no name, the sample that is shipped.

        `for_visitors` leaves out the columns of its table that caption no tile.
        """
        self._for_visitors = for_visitors
        self.is_sample = folder_of(name) == folder_of(shipped.NAME)
        self._home = (
            CollectionFolder(shipped.NAME, open_sample)
            if self.is_sample
            else CollectionFolder(name)
        )
        self.name = self._home.name
        if not (create or self.is_sample or is_collection(self._home.folder)):
            raise StylekitError(
                f"There is no collection called {self.name!r}. "
                f"There are: {', '.join(self.names())}."
            )
        self._lookbook: tuple[object, Lookbook, Callable[..., Lookbook]] | None = None
        self._held: tuple[object, Snapshot] | None = None
        # One that is damaged or cannot be written can still be repaired or removed.
        with suppress(DamagedError, UnwritableError):
            self._home.open()
            self.tidy()

    @staticmethod
    def names(shared_only: bool = False) -> list[str]:
        """The user's collections, and then the sample."""
        own = sorted(set(collection_names()) - {shipped.NAME}, key=str.casefold)
        return [name for name in (*own, shipped.NAME) if not shared_only or is_shared(name)]

    @classmethod
    def from_folder(
        cls,
        folder: str | os.PathLike[str],
        name: str | None = None,
        settings: Settings | None = None,
        progress: Progress = quiet,
    ) -> Self:
        """Index a folder as a new collection, or bring the one of that name up to date."""
        path = typed_folder(folder)
        collection = cls(name or cls.name_for(path), create=True)
        collection.index(path, settings, progress)
        return collection

    @staticmethod
    def name_for(folder: Path) -> str:
        """The name that a folder's collection gets unless it is given one."""
        name = folder.name.strip()[:100] or "Photos"
        return f"{name} (mine)" if folder_of(name) == folder_of(shipped.NAME) else name

    @property
    def folder(self) -> Path | None:
        if self.is_sample:
            return shipped.photo_folder()
        return self._home.photo_folder

    @property
    def holds_copies(self) -> bool:
        """Whether its photos were dropped in, and so are copies kept inside the collection."""
        return self.folder == self._home.folder / DROPPED

    @property
    def exists(self) -> bool:
        """False once it has been removed, by this program or another."""
        return self._home.is_current

    @property
    def has_styles(self) -> bool:
        return self._database.setting("fit") is not None

    @property
    def scan_state(self) -> ScanState:
        """Whether its last scan is "finished", still "running", or "stopped" before its end."""
        return self._scan_state(self._snapshot().found.model if self.has_styles else None)

    @property
    def settings(self) -> Settings:
        model = stored_model(self._database)
        return model.settings if model else Settings()

    @property
    def images(self) -> Images:
        return Images(self._database, self.folder)

    @property
    def lessons(self) -> Lessons:
        return Lessons(self._database)

    def index(
        self,
        folder: str | os.PathLike[str] | None = None,
        settings: Settings | None = None,
        progress: Progress = quiet,
        device: str = "auto",
        scheduler: str | None = None,
        provisional: bool = False,
    ) -> IndexReport:
        """Analyse what is new in the folder. New photos join the styles that there are.

        Styles are found the first time, and again if `settings` differ from the last ones.
        With `provisional`, a new collection gets styles after a minute, and better ones later.
        """
        self._refuse_sample()
        return rescan(self._home, folder, settings, progress, device, scheduler, provisional)

    def repair(self, progress: Progress = quiet, device: str = "auto") -> list[str]:
        """Make again whatever is damaged. Returns a sentence for each thing that is not back."""
        progress("Checking the database", 0, 1)
        lost = self._home.recover()
        if self.has_styles:
            with self._home.writing() as database:
                whole_fit(database, self.images, progress)
        else:
            try:
                self.index(progress=progress, device=device)
            except StylekitError as error:
                raise StylekitError(" ".join([*(lost or []), str(error)])) from error
        if lost is not None and (absent := self._edits.edited_and_gone()):
            lost.append(
                f"{count(len(absent), 'photo')} that you had marked could not be found. If a drive "
                "is not plugged in, plug it in and rescan: the marks are kept."
            )
        return lost or []

    def add_photos(
        self, photos: Iterable[tuple[str, bytes]], progress: Progress = quiet
    ) -> IndexReport:
        """Keep copies of (file name, content) pairs inside the collection, and index them.

        Files that are not photos are not kept, and the report names them.
        """
        self.require_room_for_photos()
        refused = []
        for name, data in photos:
            if why := why_not_a_photo(name, data):
                refused.append((name, why))
            else:
                keep_copy(self._home.folder_to_write() / DROPPED, name, data)
        if not (self._home.folder / DROPPED).exists():
            self._home.delete_if_unused()
            raise StylekitError(f"There is no photo to add. {not_added(refused)}")
        return replace(self.index(self._home.folder / DROPPED, progress=progress), refused=refused)

    def require_room_for_photos(self) -> None:
        """Only a new collection, or one of dropped photos, can take more of them."""
        self._refuse_sample()
        if self.folder and not self.holds_copies:
            raise StylekitError(name_in_use(self._home.folder, self.folder))

    def fit(self, settings: Settings | None = None, progress: Progress = quiet) -> None:
        """Find styles again from the stored analyses. Names and colours carry over."""
        if settings and self.has_styles and settings.n_styles != self.settings.n_styles:
            settings.require_enough(len(self.lookbook().shown))
        if model := stored_model(self._database):
            require_current_nets(model)
        with self._home.writing() as database:
            # Styles of a part of the folder stay provisional, so that the scan's end replaces them.
            origin: Origin = "provisional" if _is_partial(database) else "fitted"
            refit(database, self.images, settings or self.settings, progress, origin)

    def fit_record(self) -> dict[str, Any]:
        """What it takes to repeat the last fit, and the lessons that are replayed on it."""
        model = self.lookbook().model
        asked = {"settings": asdict(model.settings), "nets": model.nets, "origin": model.origin}
        return asked | model.record | {"lessons": [own.summary for own in self.lessons.all()]}

    def lookbook(self, selection: Selection = WHOLE) -> Lookbook:
        """The collection as it is now, to browse. It is reused until something changes."""
        edits = replace(self._edits.state(), for_visitors=self._for_visitors)
        state = self._snapshot(), edits
        if not self._lookbook or self._lookbook[0] != state:
            whole = Lookbook(*state)
            kept = lru_cache(_SELECTIONS_KEPT)(lambda selection, _: narrow(whole, selection))
            self._lookbook = state, whole, kept
        _, whole, within = self._lookbook
        hearts = tuple(self.favourites()) if selection.goes_by_hearts else ()
        return whole if selection == WHOLE else within(selection, hearts)

    def skipped(self) -> list[tuple[str, str]]:
        """(path, why) for each file that is in no style."""
        model = stored_model(self._database)
        files = self._files.skipped(model.nets if model else nets_version())
        return [(path, problem or NO_OUTFIT) for path, problem in files]

    def folders_out_of_reach(self) -> list[tuple[str, str]]:
        """Those of `skipped` that are folders. The photos that they held are kept."""
        return [(path, why) for path, why in self.skipped() if path.endswith("/")]

    def tally(self) -> str:
        """Such as "12 files: 9 outfits, 2 copies of them, 1 skipped"."""
        lookbook = self.lookbook()
        folders = len(self.folders_out_of_reach())
        files, skipped = len(self._files) - folders, len(self.skipped()) - folders
        return tally(files, len(lookbook.shown), *lookbook.count_files(), skipped, folders)

    def favourites(self) -> list[str]:
        """Digests, the latest first."""
        return self._edits.marked("favourite")

    @property
    def shared(self) -> bool:
        """Whether visitors to the app can see it."""
        return is_shared(self.name)

    def set_shared(self, on: bool = True) -> None:
        self._home.folder_to_write()
        set_shared(self.name, on)

    def tidy(self) -> None:
        """For a program that keeps it open for long. Opening it does the same."""
        self._home.tidy()

    def set_aside(self) -> removed.Removed:
        """Remove it in a way that can be undone for some days."""
        if self.is_sample:
            raise StylekitError("The sample is part of Latent Look and cannot be removed.")
        self._lookbook = self._held = None
        return self._home.set_aside()

    def remove(self) -> None:
        """Delete what we stored, at once. The folder of photos is not touched."""
        self.set_aside().delete()

    @property
    def _database(self) -> Database:
        return self._home.open()

    @property
    def _edits(self) -> Edits:
        return Edits(self._database)

    @property
    def _files(self) -> Files:
        return Files(self._database)

    def _refuse_sample(self) -> None:
        if self.is_sample:
            raise StylekitError(f"{shipped.NAME!r} is the shipped collection. Choose another name.")

    def _state(self) -> object:
        database = self._database
        own = database.setting("scans"), self.lessons.state, table_state(self._home.folder)
        return database, fit_state(database), own

    def _snapshot(self) -> Snapshot:
        """A heart does not replay the lessons."""
        state, held = self._state(), self._held
        if not held or held[0] != state:
            found = self._fit()
            if not held:
                self._warn_if_unfinished(found.model)
            scheme, folder = Scheme(found.model, self.lessons.all()), self._home.folder
            snapshot = Snapshot(self.name, self._database, self.images, scheme, found, folder)
            self._held = held = state, snapshot
        return held[1]

    def _scan_state(self, model: StyleModel | None) -> ScanState:
        # Provisional styles are the only sign in a store that an earlier release wrote.
        if model and model.origin != "provisional" and not is_unfinished(self._database):
            return "finished"
        return "running" if is_scanning(self._home.folder) else "stopped"

    def _warn_if_unfinished(self, model: StyleModel) -> None:
        """Log a warning, which reaches the standard error of every command and script."""
        if (state := self._scan_state(model)) == "finished":
            return
        notice = notices.of_scan(self.name, is_running=state == "running")
        if state == "stopped":
            notice += " " + notices.how_to_carry_on(self.name, self.folder)
        logging.getLogger(__name__).warning(printable(notice))

    def _fit(self) -> Fit:
        if not (fit := fit_to_browse(self._home, self.images)):
            raise StylekitError(
                f"{self.name!r} has no styles yet. Wait for its scan, or index it again."
            )
        return fit


def _is_partial(database: Database) -> bool:
    """Return whether no scan of the collection has yet come to its end."""
    model = stored_model(database)
    if model and model.origin == "fitted":
        return False
    return is_unfinished(database) or bool(model and model.origin == "provisional")
