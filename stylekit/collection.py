"""The one object that pages, the command line and scripts talk to."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from PIL import Image

from stylekit.compatibility.photos import compatibility
from stylekit.core.dates import PhotoDate, most_reliable
from stylekit.core.fit import Fit
from stylekit.core.outfit import Outfit
from stylekit.core.reading import Reading
from stylekit.core.style import Origin, Settings, StyleModel
from stylekit.core.text import clean_name, printable
from stylekit.core.wording import NO_OUTFIT, count, tally
from stylekit.errors import DamagedError, StylekitError, UnwritableError
from stylekit.filters.fields import ColumnField
from stylekit.filters.listing import EVERYTHING
from stylekit.filters.selection import WHOLE, Selection, Where
from stylekit.lookbook import Lookbook, exports, notices, shot_edits
from stylekit.lookbook.cache import LookbookCache
from stylekit.lookbook.snapshot import Snapshot
from stylekit.lookbook.tiles import Tile
from stylekit.photos.dropped import refusal_message, why_not_a_photo
from stylekit.photos.walk import resolve_folder
from stylekit.pipeline import describing
from stylekit.pipeline.describing import AnyPhoto, PhotoInput
from stylekit.pipeline.indexing import IndexReport
from stylekit.pipeline.rescanning import rescan
from stylekit.pipeline.updating import fit_to_browse, refit, repaired_fit
from stylekit.progress import Progress, quiet
from stylekit.sample import shipped
from stylekit.sample.installing import open_sample
from stylekit.searching import Query, Results
from stylekit.store import layout
from stylekit.store.collection_folder import CollectionFolder
from stylekit.store.database import Database
from stylekit.store.edits import Edits
from stylekit.store.evicted import in_cloud
from stylekit.store.files import Files
from stylekit.store.images import Images
from stylekit.store.lessons import Lessons
from stylekit.store.models import stored_model
from stylekit.store.removed import Removed
from stylekit.store.scan import is_scanning, is_unfinished
from stylekit.store.table import (
    pairing_of,
    put_pairing,
    put_table,
    restore_table,
    set_table_aside,
    table_set_aside,
)
from stylekit.tables.attaching import TableReport, checked_roles, read_table, report_on, table_file
from stylekit.tables.table import Table
from stylekit.vision.analyser import nets_version, require_current_nets

if TYPE_CHECKING:
    from pandas import DataFrame

    from stylekit.lookbook.frames import Arrays

ScanState = Literal["finished", "running", "stopped"]


class Collection:
    """A named set of photos, with their analyses, their styles and the user's edits.

    with Collection.from_folder("~/Pictures/street") as street:
        for style in street.lookbook().styles: ...
    """

    def __init__(
        self, name: str = shipped.NAME, create: bool = False, for_visitors: bool = False
    ) -> None:
        """Open a collection or, with no name, the sample that is shipped.

        `for_visitors` leaves out the columns of its table that caption no tile.
        """
        self.is_sample = _is_sample(name)
        if self.is_sample:
            self._home = CollectionFolder(shipped.NAME, open_sample)
        else:
            self._home = CollectionFolder(name)
        self.name = self._home.name
        if not (create or self.is_sample or layout.is_collection(self._home.folder)):
            raise StylekitError(
                f"There is no collection called {self.name!r}. "
                f"There are: {', '.join(self.names())}."
            )
        self._cache = LookbookCache(self._home, for_visitors)
        # One that is damaged or cannot be written can still be repaired or removed.
        with suppress(DamagedError, UnwritableError):
            self._home.open()
            self.tidy()

    @classmethod
    def from_folder(
        cls,
        folder: str | os.PathLike[str],
        name: str | None = None,
        settings: Settings | None = None,
        progress: Progress = quiet,
    ) -> Self:
        """Index a folder as a new collection, or bring the one of that name up to date."""
        path = resolve_folder(folder)
        collection = cls(name or cls.name_for(path), create=True)
        collection.index(path, settings, progress)
        return collection

    @staticmethod
    def names(shared_only: bool = False) -> list[str]:
        """Return the names of the user's collections, and then the sample's."""
        names = [*sorted(set(layout.collection_names()) - {shipped.NAME}, key=str.casefold)]
        return [n for n in (*names, shipped.NAME) if not shared_only or layout.is_shared(n)]

    @staticmethod
    def name_for(folder: Path) -> str:
        """Return the name that a folder's collection gets unless it is given one."""
        name = folder.name.strip()[:100] or "Photos"
        return f"{name} (mine)" if _is_sample(name) else name

    def close(self) -> None:
        """Close its files. Neither it nor its lookbooks can be used afterwards."""
        self._cache.clear()
        self._home.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Its state

    @property
    def folder(self) -> Path | None:
        """The folder of its photos, once that is known."""
        return shipped.photo_folder() if self.is_sample else self._home.photo_folder

    @property
    def holds_copies(self) -> bool:
        """Whether its photos were dropped in, and so are copies kept inside the collection."""
        return self.folder == self._home.folder / layout.DROPPED

    @property
    def exists(self) -> bool:
        """Whether it is still open, and has not been removed by this program or another."""
        return self._home.is_current

    @property
    def has_styles(self) -> bool:
        """Whether it has a fit, and so can be browsed."""
        return self._database.setting("fit") is not None

    @property
    def scan_state(self) -> ScanState:
        """Whether its last scan is "finished", still "running", or "stopped" before its end."""
        return self._scan_state(self._snapshot().stored_fit.model if self.has_styles else None)

    @property
    def settings(self) -> Settings:
        """What its styles were last found with."""
        model = stored_model(self._database)
        return model.settings if model else Settings()

    @property
    def shared(self) -> bool:
        """Whether visitors to the app can see it."""
        return layout.is_shared(self.name)

    @property
    def images(self) -> Images:
        """Its thumbnails and original photos."""
        return Images(self._database, self.folder)

    @property
    def lessons(self) -> Lessons:
        """What it has been taught. A `Teacher` adds to them."""
        return Lessons(self._database)

    def fit_record(self) -> dict[str, Any]:
        """Return what it takes to repeat the last fit, and the lessons that are replayed on it."""
        model = self.lookbook().model
        asked = {"settings": asdict(model.settings), "nets": model.nets, "origin": model.origin}
        return asked | model.record | {"lessons": [lesson.summary for lesson in self.lessons.all()]}

    def skipped(self) -> list[tuple[str, str]]:
        """Return (path, why) for each file that gave no outfit."""
        model = stored_model(self._database)
        files = self._files.skipped(model.nets if model else nets_version())
        return [(path, problem or NO_OUTFIT) for path, problem in files]

    def folders_out_of_reach(self) -> list[tuple[str, str]]:
        """Return those of `skipped` that are folders. The photos that they held are kept."""
        return [(path, why) for path, why in self.skipped() if path.endswith("/")]

    def tally(self) -> str:
        """Return a line such as "12 files: 9 outfits, 2 copies of them, 1 skipped"."""
        lookbook, folders = self.lookbook(), len(self.folders_out_of_reach())
        files, skipped = len(self._files) - folders, len(self.skipped()) - folders
        shown, unshown = len(lookbook.shown), lookbook.files.count_unshown()
        shots, evicted = len(lookbook.photos) - shown, sum(in_cloud(self._database))
        return tally(files, shown, shots, *unshown, skipped, folders, evicted, lookbook.noun)

    # Scanning, fitting and removing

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

    def add_photos(
        self, photos: Iterable[tuple[str, bytes]], progress: Progress = quiet
    ) -> IndexReport:
        """Keep copies of (file name, content) pairs inside the collection, and index them.

        Files that are not photos are not kept, and the report names them.
        """
        self.require_room_for_photos()
        dropped, refused = self._home.folder_to_write() / layout.DROPPED, []
        for name, data in photos:
            if why := why_not_a_photo(name, data):
                refused.append((name, why))
            else:
                layout.save_upload(dropped, name, data)
        if not dropped.exists():
            self._home.delete_if_unused()
            raise StylekitError(f"There is no photo to add. {refusal_message(refused)}")
        return replace(self.index(dropped, progress=progress), refused=refused)

    def require_room_for_photos(self) -> None:
        """Refuse unless it is new or holds dropped photos, and so can take more of them."""
        self._refuse_sample()
        if self.folder and not self.holds_copies:
            raise StylekitError(layout.name_in_use(self._home.folder, self.folder))

    def fit(self, settings: Settings | None = None, progress: Progress = quiet) -> None:
        """Find styles again from the stored analyses. Names and colours carry over."""
        if settings and self.has_styles and settings.n_styles != self.settings.n_styles:
            settings.require_enough(len(self.lookbook().photos))
        if model := stored_model(self._database):
            require_current_nets(model)
        with self._home.writing() as database:
            # Styles of a part of the folder stay provisional, so that the scan's end replaces them.
            origin: Origin = "provisional" if _is_partly_scanned(database) else "fitted"
            refit(database, self.images, settings or self.settings, progress, origin)

    def repair(self, progress: Progress = quiet, device: str = "auto") -> list[str]:
        """Make again whatever is damaged, and return a sentence for each thing that is not back."""
        progress("Checking the database", 0, 1)
        lost = self._home.recover()
        if self.has_styles:
            with self._home.writing() as database:
                repaired_fit(database, self.images, progress)
        else:
            try:
                self.index(progress=progress, device=device)
            except StylekitError as error:
                raise StylekitError(" ".join([*(lost or []), str(error)])) from error
        if lost is not None and (absent := self._edits.marked_and_gone()):
            lost.append(
                f"{count(len(absent), 'photo')} that you had marked could not be found. If a drive "
                "is not plugged in, plug it in and rescan: the marks are kept."
            )
        return lost or []

    def tidy(self) -> None:
        """Mend its backup and purge what is overdue, as opening it does."""
        self._home.tidy()

    def set_aside(self) -> Removed:
        """Remove it in a way that can be undone for some days."""
        if self.is_sample:
            raise StylekitError("The sample is part of Latent Look and cannot be removed.")
        self._cache.clear()
        return self._home.set_aside()

    def remove(self) -> None:
        """Delete what we stored, at once. The folder of photos is not touched."""
        self.set_aside().delete()

    # Browsing, searching and exporting

    def lookbook(self, selection: Selection = WHOLE) -> Lookbook:
        """Return the collection as it is now, to browse. It is reused until something changes."""
        return self._cache.lookbook(self._snapshot(), selection)

    def select(self, *conditions: Where) -> Selection:
        """Return the outfits that meet all of these, such as "folder=clients" or "price<1500"."""
        return Selection.of(*conditions).with_album(self.lookbook())

    def search(
        self,
        text: str = "",
        photo: AnyPhoto | None = None,
        piece: str = "",
        where: Where = WHOLE,
        **more: Any,
    ) -> Results:
        """Find outfits by a sentence, a photo, a piece of it, or all. `more` is as in `Query`."""
        outfit = None if photo is None else self.outfits_in([photo])[0]
        return Results(self.lookbook(self.select(where)), Query(text, outfit, piece, **more))

    def describe(
        self,
        photos: Sequence[PhotoInput],
        device: str = "auto",
        progress: Progress = quiet,
        afresh: bool = False,
    ) -> Iterator[Reading]:
        """Read any photos, as paths or bytes, under this collection's styles. Nothing is stored.

        A photo of the collection is described as it was stored, unless `afresh`.
        """
        database = None if afresh else self._database
        return describing.describe(photos, self._snapshot().scheme, database, device, progress)

    def describe_again(self, photos: Sequence[Reading]) -> list[Reading]:
        """Put what any collection's `describe` gave under this one's styles, without the nets."""
        return describing.describe_again(photos, self._snapshot().scheme, self._database)

    def describe_person(self, outfit: Outfit, image: Image.Image, number: int) -> Outfit | None:
        """Read `outfit.analysis.others[number]` in its upright photo, if that is an outfit."""
        return describing.describe_person(outfit, image, number, self._snapshot().scheme)

    def outfits_in(
        self, photos: Sequence[AnyPhoto], device: str = "auto", progress: Progress = quiet
    ) -> list[Outfit]:
        """Return each photo's outfit, or refuse. A path may also be one that `export` gives."""
        return describing.outfits_in(photos, self.lookbook(), device, progress)

    def cutout(self, photo: AnyPhoto, piece: str = "", device: str = "auto") -> Image.Image:
        """Return a piece of a photo as an upright RGBA image, trimmed to it.

        The photo is a path, bytes or an outfit of this collection. A product needs no `piece`.
        """
        (outfit,) = self.outfits_in([photo], device)
        return describing.cutout(photo, outfit, piece, self.images)

    def compatibility(self, photos: Sequence[AnyPhoto], device: str = "auto") -> float:
        """Return how well the pieces that these photos show go together, from 0 to 1."""
        return compatibility(self.lookbook(), self.outfits_in(photos, device))

    def date_of(self, tile: Tile) -> PhotoDate | None:
        """Return the most reliable date that any of a tile's files has."""
        return most_reliable(self._files.date_of(file.path) for file in tile.files)

    def export(self, selection: Selection = WHOLE) -> Iterator[Reading]:
        """Yield every photo file of the selection, copies included; of the whole, failures too."""
        batches = exports.batches(self.lookbook(selection))
        return (reading for batch in batches for reading in batch.readings())

    def to_dataframe(self, where: Where = WHOLE, words: bool = False) -> "DataFrame":
        """Return a row per outfit or, with `words`, per outfit and word."""
        from stylekit.lookbook import frames  # browsing starts without pandas

        return frames.whole_table(self.lookbook(self.select(where)), words)

    def to_arrays(self, where: Where = WHOLE) -> "Arrays":
        """Return theta, phi, the words and the vectors, with their labels."""
        from stylekit.lookbook import frames

        return frames.arrays_of(self.lookbook(self.select(where)))

    # The user's table

    def attach_table(
        self,
        file: str | os.PathLike[str] | tuple[str, bytes],
        roles: Mapping[str, str | None] | None = None,
        **answers: Any,
    ) -> TableReport:
        """Attach a CSV or Excel file, as a path or (name, content), in place of any earlier table.

        `roles` are as for `set_roles`. `answers` are `key`, `sheet`, `decimal` and `dates`, for a
        file that leaves them open.
        """
        self._home.folder_to_write()
        name, data = file if isinstance(file, tuple) else table_file(Path(file).expanduser())
        files = self._files.named()
        report = read_table(printable(name), data, files, **answers)
        chosen = checked_roles(report.table, roles or {})
        put_table(self._home.folder_to_write(), report.table)
        put_pairing(self._home.folder, report.table, files, report.pairing)
        self._edits.choose_each("roles", chosen)
        return replace(report, table=self._as_chosen(report.table))

    def table_report(self) -> TableReport | None:
        """Say how the table pairs with the photos that the collection has now, if it has one."""
        if (table := self._snapshot().file_index.table) is None:
            return None
        files = self._files.named()
        return report_on(self._as_chosen(table), files, pairing_of(self._home.folder, table, files))

    def detach_table(self) -> None:
        """Take the table away. `restore_table` undoes that for some days."""
        set_table_aside(self._home.folder_to_write())

    def restore_table(self) -> None:
        """Bring back the table that was last taken away or replaced."""
        restore_table(self._home.folder_to_write())

    def previous_table(self) -> Table | None:
        """Return the table that `restore_table` would bring back."""
        return table_set_aside(self._home.folder)

    def set_roles(self, roles: Mapping[str, str | None]) -> None:
        """Give columns their roles, as in {"price": "VK"}. None leaves a role empty."""
        if (table := self.lookbook().table) is None:
            raise StylekitError(f"{self.name!r} has no table. Attach one first.")
        self._edits.choose_each("roles", checked_roles(table, roles))

    def set_captions(self, columns: Iterable[str]) -> None:
        """Choose the columns of the table that are shown under the tiles."""
        names = [ColumnField(name).column(self.lookbook()).name for name in columns]
        self._edits.choose("captions", "", names)

    # The user's names and marks

    def rename_style(self, style_id: int, name: str | None) -> None:
        """Give a style your own name. None gives it back the name that it was found with."""
        styles = self.lookbook().styles
        name = clean_name(name) if name and name.strip() else None
        if style_id not in (style.id for style in styles):
            raise StylekitError("That style is no longer in the collection.")
        if name and any(s.name.casefold() == name.casefold() and s.id != style_id for s in styles):
            raise StylekitError(f"Another style is called {name!r}. Choose a different name.")
        self._edits.name_style(style_id, name)

    def favourites(self) -> list[str]:
        """Return the digests of the photos with a heart, the latest first."""
        return self._edits.marked("favourite")

    def set_favourite(self, digest: str, on: bool = True) -> None:
        """Give a photo a heart, or take it away."""
        self._edits.set_mark("favourite", [digest], on)

    def set_tile_favourite(self, tile: Tile, on: bool = True) -> None:
        """Set the heart of all a tile's files and shots, so that it stays if one is deleted."""
        digests = {file.digest for file in tile.files} | set(tile.shots)
        if tile.shots and not on:  # the heart may be on another shot's near copy
            digests.update(self.lookbook().copies_of(*tile.shots))
        self._edits.set_mark("favourite", digests, on)

    def left_out(self) -> list[str]:
        """Return the digests of the photos that are left out, the latest first."""
        return self._edits.marked("left_out")

    def set_left_out(self, digest: str | Iterable[str], on: bool = True) -> None:
        """Hide a photo or several, with their near copies, and keep them out of later fits."""
        digests = {digest} if isinstance(digest, str) else set(digest)
        copies = self.lookbook().copies_of(*digests) if self.has_styles else []
        # All of them, so that it stays out if one is deleted.
        self._edits.set_mark("left_out", {*digests, *copies}, on)

    def not_copies(self) -> list[str]:
        """Return the digests of the photos that the user has parted from their near copies."""
        return self._edits.marked("not_copy")

    def set_not_a_copy(self, digest: str, on: bool = True) -> None:
        """Show a photo by itself, though it was taken for a near copy of another."""
        self._edits.set_mark("not_copy", [digest], on)

    @property
    def product_folders(self) -> bool:
        """Whether each of its folders is declared to hold the shots of one product."""
        return self._edits.state().product_folders

    def set_product_folders(self, on: bool = True) -> None:
        """Declare that each folder with no folder inside it holds the shots of one product."""
        self._edits.choose("product_folders", "", on)

    def join_shots(self, photos: Iterable[str]) -> None:
        """Make one group of some photos, as paths or digests, with the shots that each has."""
        self._edits.set_joined(shot_edits.to_join(self.lookbook(), photos))

    def part_shots(self, photos: Iterable[str], on: bool = True) -> None:
        """Make each photo count by itself or, if not `on`, undo its parting and joining."""
        self._edits.set_parted(shot_edits.to_part(self.lookbook(), photos), on)

    def parted_shots(self) -> list[str]:
        """Return the digests of the photos that the user has parted from their other shots."""
        return self._edits.marked("parted")

    def sources(self) -> list[str]:
        """Return the folders that may give suggestions to albums. "" is the whole collection."""
        if self.is_sample:
            return [EVERYTHING]
        marked = self._edits.sources() if self.has_styles else []
        return [f for f in marked if f == EVERYTHING or f in self.lookbook().folders.names]

    def set_sources(self, folders: Iterable[str]) -> None:
        """Mark the folders that may give suggestions, in place of any that were marked."""
        self._refuse_sample()
        folders = [folder.strip("/") for folder in folders]
        if unknown := set(folders) - {EVERYTHING, *self.lookbook().folders.names}:
            raise StylekitError(
                f"{self.name!r} has no photos of clothes in a folder {min(unknown)!r}."
            )
        self._edits.set_sources(folders)

    def set_shared(self, on: bool = True) -> None:
        """Let visitors to the app see it, or hide it again."""
        self._home.folder_to_write()
        layout.set_shared(self.name, on)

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

    def _as_chosen(self, table: Table) -> Table:
        edits = self._edits.state()
        return table.as_chosen(edits.roles, edits.captions)

    def _snapshot(self) -> Snapshot:
        return self._cache.snapshot(self._load_fit)

    def _load_fit(self) -> tuple[Fit, Images]:
        """Read the fit. The first time, warn on standard error if its scan is not finished."""
        if not (fit := fit_to_browse(self._home, self.images)):
            raise StylekitError(
                f"{self.name!r} has no styles yet. Wait for its scan, or index it again."
            )
        if self._cache.is_empty and (state := self._scan_state(fit.model)) != "finished":
            notice = notices.of_scan(self.name, is_running=state == "running")
            if state == "stopped":
                notice += " " + notices.how_to_carry_on(self.name, self.folder)
            logging.getLogger(__name__).warning(printable(notice))
        return fit, self.images

    def _scan_state(self, model: StyleModel | None) -> ScanState:
        # Provisional styles are the only sign in a store that an earlier release wrote.
        if model and model.origin != "provisional" and not is_unfinished(self._database):
            return "finished"
        return "running" if is_scanning(self._home.folder) else "stopped"


def _is_sample(name: str) -> bool:
    return layout.folder_of(name) == layout.folder_of(shipped.NAME)


def _is_partly_scanned(database: Database) -> bool:
    """Tell whether no scan of the collection has yet come to its end."""
    model = stored_model(database)
    if model and model.origin == "fitted":
        return False
    return is_unfinished(database) or bool(model and model.origin == "provisional")
