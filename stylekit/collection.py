"""The one object that pages, the command line and scripts talk to."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image

from stylekit import searching
from stylekit.core.dates import PhotoDate, most_reliable
from stylekit.core.outfit import Outfit
from stylekit.core.reading import Reading
from stylekit.core.text import clean_name, printable
from stylekit.core.wording import NO_OUTFIT
from stylekit.errors import StylekitError
from stylekit.filters.fields import column_called, with_album
from stylekit.filters.listing import EVERYTHING
from stylekit.filters.selection import WHOLE, Selection, Where
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import Tile
from stylekit.pipeline.describing import (
    PhotoInput,
    describe,
    describe_again,
    describe_person,
    describe_stored,
)
from stylekit.progress import Progress, quiet
from stylekit.store.table import put_table, restore_table, set_table_aside, table_set_aside
from stylekit.tables.attaching import TableReport, checked_roles, read_table, report_on, table_file
from stylekit.upkeep import Upkeep

if TYPE_CHECKING:
    from pandas import DataFrame

    from stylekit.lookbook.frames import Arrays


class Collection(Upkeep):
    """A named set of photos, with their analyses, their styles and the user's edits.

    street = Collection.from_folder("~/Pictures/street")
    for style in street.lookbook().styles: ...
    """

    def select(self, *conditions: Where) -> Selection:
        """Return the outfits that meet all of these, such as "folder=clients" or "price<1500"."""
        return with_album(self.lookbook(), Selection.of(*conditions))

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
        report = read_table(printable(name), data, self._files.named(), **answers)
        chosen = checked_roles(report.table, roles or {})
        put_table(self._home.folder_to_write(), report.table)
        self._edits.choose_each("roles", chosen)
        edits = self._edits.state()
        return replace(report, table=report.table.as_chosen(edits.roles, edits.captions))

    def table_report(self) -> TableReport | None:
        """Say how the table pairs with the photos that the collection has now, if it has one."""
        table = self._snapshot().listing.table
        if table is None:
            return None
        edits = self._edits.state()
        return report_on(table.as_chosen(edits.roles, edits.captions), self._files.named())

    def detach_table(self) -> None:
        """Take the table away. `restore_table` undoes that for some days."""
        set_table_aside(self._home.folder_to_write())

    def restore_table(self) -> None:
        """Bring back the table that was last taken away or replaced."""
        restore_table(self._home.folder_to_write())

    def previous_table(self) -> str | None:
        """Return the file name of the table that `restore_table` would bring back."""
        table = table_set_aside(self._home.folder)
        return None if table is None else table.file_name

    def set_roles(self, roles: Mapping[str, str | None]) -> None:
        """Give columns their roles, as in {"price": "VK"}. None leaves a role empty."""
        if (table := self.lookbook().table) is None:
            raise StylekitError(f"{self.name!r} has no table. Attach one first.")
        self._edits.choose_each("roles", checked_roles(table, roles))

    def set_captions(self, columns: Iterable[str]) -> None:
        """Choose the columns of the table that are shown under the tiles."""
        names = [column_called(self.lookbook(), name).name for name in columns]
        self._edits.choose("captions", "", names)

    def describe(
        self,
        photos: Sequence[PhotoInput],
        device: str = "auto",
        progress: Progress = quiet,
        afresh: bool = False,
    ) -> Iterator[Reading]:
        """Any photos, as paths or bytes, under this collection's styles. Nothing is stored.

        A photo of the collection is described as it was stored, unless `afresh`.
        """
        return describe(
            photos, self._snapshot().scheme, None if afresh else self._database, device, progress
        )

    def search(
        self,
        text: str = "",
        photo: PhotoInput | Outfit | None = None,
        piece: str = "",
        where: Where = WHOLE,
        **more: Any,
    ) -> searching.Results:
        """By a sentence, a photo, a piece of it, or these together. `more` is as in `Query`."""
        outfit = photo if photo is None or isinstance(photo, Outfit) else self.outfit_in(photo)
        return searching.Results(
            self._narrowed(where), searching.Query(text, outfit, piece, **more)
        )

    def outfit_in(
        self, photo: PhotoInput, device: str = "auto", progress: Progress = quiet
    ) -> Outfit:
        """A file, its content, or a path as `export` gives it."""
        if not isinstance(photo, bytes) and not Path(photo).exists():
            lookbook = self.lookbook()
            for row in lookbook.rows_of([lookbook.picture_at(Path(photo).as_posix()) or ""]):
                return lookbook.outfit(row)
        (reading,) = self.describe([photo], device, progress)
        if not reading.outfit:
            raise StylekitError(
                f"Cannot match {reading.path or 'that'}: {reading.reason or NO_OUTFIT}"
            )
        return reading.outfit

    def describe_again(self, photos: Sequence[Reading]) -> list[Reading]:
        """What any collection's `describe` gave, under this one's styles. The nets do not run."""
        return describe_again(photos, self._snapshot().scheme, self._database)

    def describe_person(self, outfit: Outfit, image: Image.Image, number: int) -> Outfit | None:
        """Of `outfit.analysis.others[number]`, in its upright photo. None if that is no outfit."""
        return describe_person(outfit, image, number, self._snapshot().scheme)

    def export(self, selection: Selection = WHOLE) -> Iterator[Reading]:
        """Every photo file of the selection, copies included; of the whole, failures too."""
        lookbook = self.lookbook(selection)
        paths = None
        if selection != WHOLE:
            paths = set(map(lookbook.snapshot.listing.path, lookbook.entries.tolist()))
        return describe_stored(self._database, lookbook.scheme, lookbook.copy_of, paths)

    def to_dataframe(self, where: Where = WHOLE, words: bool = False) -> "DataFrame":
        """A row per outfit or, with `words`, per outfit and word."""
        from stylekit.lookbook import frames  # browsing starts without pandas

        return (frames.word_frame if words else frames.outfit_frame)(self._narrowed(where))

    def to_arrays(self, where: Where = WHOLE) -> "Arrays":
        """Theta, phi, the words and the vectors, with their labels."""
        from stylekit.lookbook import frames

        return frames.arrays_of(self._narrowed(where))

    def date_of(self, tile: Tile) -> PhotoDate | None:
        """The surest that any of a tile's files has."""
        return most_reliable(self._files.date_of(file.path) for file in tile.files)

    def rename_style(self, style_id: int, name: str | None) -> None:
        """Give a style your own name. None gives it back the name that it was found with."""
        styles = self.lookbook().styles
        name = clean_name(name) if name and name.strip() else None
        if style_id not in (style.id for style in styles):
            raise StylekitError("That style is no longer in the collection.")
        if name and any(s.name.casefold() == name.casefold() and s.id != style_id for s in styles):
            raise StylekitError(f"Another style is called {name!r}. Choose a different name.")
        self._edits.name_style(style_id, name)

    def set_favourite(self, digest: str, on: bool = True) -> None:
        self._edits.set_mark("favourite", [digest], on)

    def set_tile_favourite(self, tile: Tile, on: bool = True) -> None:
        """For all its files, so that the heart stays if one of them is deleted."""
        self._edits.set_mark("favourite", {file.digest for file in tile.files}, on)

    def left_out(self) -> list[str]:
        return self._edits.marked("left_out")

    def set_left_out(self, digest: str, on: bool = True) -> None:
        """Hide a photo and its near copies, and keep them out of later fits."""
        copies = self.lookbook().copies_of(digest) if self.has_styles else []
        # All of them, so that it stays out if one is deleted.
        self._edits.set_mark("left_out", {digest, *copies}, on)

    def not_copies(self) -> list[str]:
        return self._edits.marked("not_copy")

    def set_not_a_copy(self, digest: str, on: bool = True) -> None:
        """Show a photo by itself, though it was taken for a near copy of another."""
        self._edits.set_mark("not_copy", [digest], on)

    def sources(self) -> list[str]:
        """The folders that may give suggestions to albums. "" is the whole collection."""
        if self.is_sample:
            return [EVERYTHING]
        marked = self._edits.sources() if self.has_styles else []
        return [f for f in marked if f == EVERYTHING or f in self.lookbook().folders.names]

    def set_sources(self, folders: Iterable[str]) -> None:
        self._refuse_sample()
        folders = [folder.strip("/") for folder in folders]
        if unknown := set(folders) - {EVERYTHING, *self.lookbook().folders.names}:
            raise StylekitError(f"{self.name!r} has no outfits in a folder {min(unknown)!r}.")
        self._edits.set_sources(folders)

    def _narrowed(self, where: Where) -> Lookbook:
        return self.lookbook(self.select(where))
