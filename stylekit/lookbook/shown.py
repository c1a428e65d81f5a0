"""Which outfits and files of a collection a selection shows. Outfits are rows of its fit."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stylekit.core.dates import PhotoDate
from stylekit.core.fit import Copies
from stylekit.core.outfit import Outfit
from stylekit.core.ranking import Flags, RowMask, Rows
from stylekit.core.text import printable
from stylekit.core.vocabulary import Word
from stylekit.filters.listing import Folders
from stylekit.filters.selection import WHOLE, Selection
from stylekit.lookbook.snapshot import Snapshot
from stylekit.lookbook.tiles import File, Tile
from stylekit.store.edits import Edits, EditState
from stylekit.store.files import Files
from stylekit.tables.table import EMPTY, UNLISTED, ProductInfo, Table, Value


class Narrowing(NamedTuple):
    """What a selection leaves of a collection. None leaves everything."""

    selection: Selection
    copies: Copies
    entries: Flags | None  # of the listing
    selected: Flags  # by their files; the best of each picture's is shown
    kept: Flags | None  # by what that one wears


class Shown:
    """The part of a `Lookbook` that needs no styles."""

    def __init__(self, snapshot: Snapshot, edits: EditState, narrowing: Narrowing | None) -> None:
        self.snapshot, self._edits = snapshot, edits
        self._entries = narrowing.entries if narrowing else None
        self._database, self._fit = snapshot.database, (fit := snapshot.fit)
        self.name, self.selection = snapshot.name, narrowing.selection if narrowing else WHOLE
        self.scheme, self.words = snapshot.scheme, fit.model.words
        self.digests, self.theta = fit.digests, fit.theta
        self.features, self.looks = fit.features, fit.features.looks
        self.copies: Copies = (
            narrowing.copies if narrowing else fit.copies.parted(self.rows_of(edits.not_copies))
        )
        self._selected = snapshot.present & narrowing.selected if narrowing else snapshot.present
        if narrowing and narrowing.kept is not None:
            best_ones = self.copies.best_of(np.flatnonzero(self._selected))
            self._selected &= self.copies.of(best_ones[narrowing.kept[best_ones]])
        self._wanted = ~self.copies.of(self.rows_of(edits.left_out)) & self._selected
        self.shown = self.distinct(np.arange(len(self.theta)))
        self.among = RowMask(np.bincount(self.shown, minlength=len(self.theta)) > 0)

    @property
    def has_older_copies(self) -> bool:
        """Whether its near copies were grouped by an earlier release."""
        return not self.copies.are_compared

    @property
    def folders(self) -> Folders:
        return self.snapshot.listing.folders

    @cached_property
    def dates(self) -> list[PhotoDate | None]:
        """Of each shown outfit: the surest that its files in the album have."""
        known = self.snapshot.listing.dates(self.copies.original, self.selection.folder)
        return [known[picture] for picture in self.copies.original[self.shown].tolist()]

    @cached_property
    def table(self) -> Table | None:
        if not (table := self.snapshot.listing.table):
            return None
        table = table.as_chosen(self._edits.roles, self._edits.captions)
        return table.as_visitors_see_it() if self._edits.for_visitors else table

    @cached_property
    def entries(self) -> Rows:
        """Those of the listing that a shown outfit stands for."""
        wanted = self._wanted[self.snapshot.listing.entries.rows]
        return np.flatnonzero(wanted if self._entries is None else wanted & self._entries)

    @cached_property
    def by_path(self) -> Rows:
        """The shown outfits, in the order of their files."""
        rows = self.snapshot.listing.entries.rows[self.entries]
        rows = rows[self.among.flags[rows]]
        return rows[np.sort(np.unique(rows, return_index=True)[1])]

    @cached_property
    def records(self) -> Rows:
        """For each outfit, its row in the table, or else a near copy's, or EMPTY."""
        _, rows, records = (own[self.entries] for own in self.snapshot.listing.entries)
        rows, records = rows[records != EMPTY][::-1], records[records != EMPTY][::-1]
        own, of_picture = np.full((2, len(self.theta)), EMPTY)
        own[rows], of_picture[self.copies.original[rows]] = records, records  # the first is last
        return np.where(own == EMPTY, of_picture[self.copies.original], own)

    def outfit(self, row: int) -> Outfit:
        return self.snapshot.outfit(row)

    def about(self, row: int) -> ProductInfo:
        return self.table.about(self.records[row]) if self.table else UNLISTED

    def tiles(self, rows: Rows) -> list[Tile]:
        images = self.snapshot.images
        with self._database.read_transaction():  # or else each query would lock the file anew
            loved = set(Edits(self._database).marked("favourite"))
            outfits = [self.outfit(row) for row in rows]
            stored = [images.stored_thumbnail(outfit.digest) for outfit in outfits]
            paths = [self.files_of(row) for row in rows]
        found = []
        for row, outfit, photo, own in zip(rows, outfits, stored, paths, strict=True):
            files = tuple(File(path, self.digests[at].decode()) for path, at in own)
            about = self.about(row)
            favourite = any(file.digest in loved for file in files)
            found.append(
                Tile(outfit, photo or images.thumbnail(outfit), self.name, files, favourite, about)
            )
        return found

    def paths(self, row: int) -> list[str]:
        """The selection's files that hold this photo, relative to the collection's folder."""
        paths = Files(self._database).paths_of(self.digests[row].decode())
        if (chosen := self._entries) is None:
            return paths
        return [path for path in paths if chosen[self.snapshot.listing.entries_at(path)].any()]

    def first_paths(self, rows: Rows) -> list[str]:
        """A printable path for each of many shown outfits."""
        listing, first = self.snapshot.listing, np.zeros(len(self.theta), int)
        first[listing.entries.rows[self.entries[::-1]]] = self.entries[::-1]
        return [printable(listing.path(entry)) for entry in first[rows].tolist()]

    def cells(self, path: str) -> dict[str, Value | None]:
        """A file's row of the table, by column. Empty if it has none."""
        record = self.record_of(path)
        return self.table.cells(record) if self.table and record != EMPTY else {}

    def record_of(self, path: str) -> int:
        """Return a file's row of the table, the first that meets the selection, or EMPTY."""
        if not self.table:
            return EMPTY
        listing, chosen = self.snapshot.listing, self._entries
        entries = [e for e in listing.entries_at(path) if chosen is not None and chosen[e]]
        return listing.entries.records[entries[0]] if entries else listing.record_at(path)

    def picture_at(self, path: str) -> str | None:
        return Files(self._database).picture_at(path)

    def files_of(self, row: int) -> list[tuple[str, int]]:
        """(path, row) of each file of the selection that this outfit stands for, its own first."""
        copies = self.copies.group(row)
        rows = dict.fromkeys([int(row), *self.copies.best_first(copies).tolist()])
        return [(path, own) for own in rows for path in self.paths(own)]

    def copies_of(self, digest: str) -> list[str]:
        """The digests of a photo and its near copies, in the whole collection."""
        return self.digests[self.copies.of(self.rows_of([digest]))].astype(str).tolist()

    @property
    def left_out(self) -> Rows:
        """Of the selection, with near copies once."""
        return self.copies.best_of(np.flatnonzero(self._selected & ~self._wanted))

    def count_files(self) -> tuple[int, int]:
        """How many files a shown outfit stands for besides its own, and how many are left out."""
        wanted = self._wanted[self.folders.rows()]
        return max(0, int(wanted.sum()) - len(self.shown)), int((~wanted).sum())

    def copy_of(self, path: str, digest: str) -> str | None:
        """The path that is shown in place of this file, if another is."""
        rows = self._shown_for[self.copies.original[self.rows_of([digest])]]
        return next((p for row in rows[rows >= 0] for p in self.paths(row)[:1] if p != path), None)

    def rows_of(self, digests: Iterable[str]) -> Rows:
        rows = self._fit.index.rows_of([digest.encode() for digest in digests])
        return rows[self.snapshot.present[rows]]

    def distinct(self, rows: Rows) -> Rows:
        """Those that are selected and not left out, with near copies once."""
        return self.copies.best_of(rows[self._wanted[rows]])

    def has_word(self, word: Word) -> Flags:
        return np.unpackbits(self.snapshot.wearing([word]), count=len(self.theta)).view(bool)

    def others(self, outfit: Outfit) -> RowMask:
        """Those that are shown, but for this picture."""
        flags = self.among.flags.copy()
        for row in self.rows_of([outfit.digest]):
            flags[self.copies.group(row)] = False
        return RowMask(flags)

    @cached_property
    def _shown_for(self) -> Rows:
        """For each original, the row that is shown, or -1."""
        rows = np.full(len(self.theta), -1)
        rows[self.copies.original[self.shown]] = self.shown
        return rows
