"""Albums: some outfits, summed up by style."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from stylekit.albums.selling import counted_palette, counted_words, for_sale
from stylekit.collection import Collection
from stylekit.core.analysis import ACCEPTED
from stylekit.core.dates import PhotoDate, date_in_path
from stylekit.core.looks import pack_looks
from stylekit.core.outfit import Outfit, noun_for
from stylekit.core.pieces import DRESS, GARMENT_KINDS, LOWER, OUTER, UPPER
from stylekit.core.ranking import Flags, Rows, Theta, top_k
from stylekit.core.reading import Reading
from stylekit.core.style import NO_STYLE, Style, leading_style
from stylekit.core.text import printable
from stylekit.core.vocabulary import Word
from stylekit.core.wording import Noun
from stylekit.errors import StylekitError
from stylekit.filters.conditions import TAKEN
from stylekit.filters.fields import ColumnField, field_of
from stylekit.filters.listing import EVERYTHING
from stylekit.filters.selection import WHOLE, Selection
from stylekit.lookbook import Lookbook
from stylekit.lookbook.palettes import Palette, palette_of
from stylekit.lookbook.summary import Slice, summarise
from stylekit.lookbook.tiles import Tile
from stylekit.sample import shipped
from stylekit.tables.dates import days_in
from stylekit.tables.table import Column

if TYPE_CHECKING:
    from stylekit.copies.detect import CopyChecker

FAVOURITES = "Favourites"
OTHER_STYLES, OTHER_COLOUR = "Other styles", "#b5b0a8"

_MOST_RESORTED = 200
_LARGEST_WARDROBE = 250
_IN_VIEW = 0.5  # of the area of the largest garment in the photo
_KINDS_IN = {"outer": [OUTER], "upper": [UPPER, DRESS], "lower": [LOWER, DRESS]}


@dataclass(frozen=True, eq=False)
class Album:
    """Some outfits, stored or uploaded, read under the styles of `lookbook`.

    Stored outfits also have `stored`, the lookbook of their own collection that selects them. It
    is None for uploads, and differs from `lookbook` if the styles are another collection's.
    Near copies count once, and of a shop's photo only the product's words and colours.
    An index is an outfit's place in the album.
    """

    name: str
    lookbook: Lookbook
    digests: NDArray[np.bytes_]  # (outfits,)
    theta: Theta  # (outfits, styles)
    looks: Callable[[], NDArray[np.int8]]  # (outfits, dimensions)
    word_bits: Callable[[], NDArray[np.uint8]]  # the packed flags of `vocabulary`, per outfit
    dates: Callable[[], list[PhotoDate | None]]
    tiles: Callable[[Rows], list[Tile]]  # at these indices
    stored: Lookbook | None = None

    @classmethod
    def of(
        cls, collection: Collection, selection: Selection = WHOLE, under: Lookbook | None = None
    ) -> "Album":
        """Return a selection as an album. `under` reads it under another collection's styles."""
        return cls.shown_by(collection.lookbook(selection), under)

    @classmethod
    def shown_by(cls, stored: Lookbook, under: Lookbook | None = None) -> "Album":
        """Return the outfits that a lookbook shows as an album. `under` is as for `of`."""
        rows, selection, under = stored.shown, stored.selection, under or stored
        theta = stored.infer_theta(under.scheme)

        def tiles_at(indices: Rows) -> list[Tile]:
            pairs = zip(stored.tiles(rows[indices]), theta[indices], strict=True)
            return [
                # The pieces' mixtures are of the stored collection's styles, so they go.
                replace(tile, outfit=replace(tile.outfit, theta=mixture, piece_theta={}))
                for tile, mixture in pairs
            ]

        name = printable(stored.folders.title(selection.folder)) if selection.folder else ""
        return cls(
            name=FAVOURITES if selection.favourites else name or stored.name,
            lookbook=under,
            digests=stored.digests[rows],
            theta=theta,
            looks=lambda: stored.looks[rows],
            word_bits=lambda: counted_words(stored, rows),
            dates=lambda: stored.files.dates,  # which has only the shown outfits
            tiles=tiles_at,
            stored=stored,
        )

    @classmethod
    def of_folder(
        cls, collection: Collection, folder: str = EVERYTHING, under: Lookbook | None = None
    ) -> "Album":
        """Return a folder, with those below it, as an album. `under` is as for `of`."""
        return cls.of(collection, Selection(folder), under)

    @classmethod
    def of_photos(cls, name: str, lookbook: Lookbook, photos: Sequence[Reading]) -> "Album":
        """Return the photos that `Collection.describe` has read as an album."""
        from stylekit.pipeline.copies import best_copies  # browsing starts without Numba

        for nets in {photo.outfit.nets for photo in photos if photo.outfit}:
            lookbook.require_same_nets(nets)
        photos = best_copies(photos)  # which also drops those with no outfit
        shown = [Tile(photo.outfit, photo.thumbnail) for photo in photos if photo.outfit]
        analyses = [tile.outfit.analysis for tile in shown]
        return cls(
            name=name,
            lookbook=lookbook,
            digests=np.array([tile.outfit.digest for tile in shown], "S32"),
            theta=np.array([tile.outfit.theta for tile in shown], np.float32),
            looks=lambda: pack_looks(np.array([analysis.look for analysis in analyses])),
            word_bits=lambda: np.packbits([a.probabilities >= ACCEPTED for a in analyses], axis=1),
            dates=lambda: [photo.taken or date_in_path(photo.path) for photo in photos],
            tiles=lambda indices: [shown[index] for index in indices],
        )

    def __len__(self) -> int:
        return len(self.theta)

    @property
    def vocabulary(self) -> list[Word]:
        """The words that `word_bits` and `probabilities` have a column for."""
        return (self.stored or self.lookbook).words

    @cached_property
    def noun(self) -> Noun:
        """What to call its outfits: "outfit", "piece" or "photo"."""
        if self.stored:
            return self.stored.noun
        return noun_for(tile.outfit for tile in self.tiles(np.arange(len(self))))

    @cached_property
    def has_products(self) -> bool:
        """Whether any of its photos has a row in a shop's table."""
        return bool(self.stored and for_sale(self.stored, self.stored.shown).any())

    @property
    def title(self) -> str:
        """Its name, with the conditions that narrow it."""
        return ", ".join([self.name, *(self.stored.selection.labels if self.stored else ())])

    @property
    def may_be_one_wardrobe(self) -> bool:
        """Whether it could be one person's, and so be spoken to as "you" without being asked."""
        if (
            self.stored
            and self.stored.name == shipped.NAME
            and not self.stored.selection.favourites
        ):
            return False
        return len(self) <= _LARGEST_WARDROBE

    @cached_property
    def unfiltered(self) -> "Album":
        """All the outfits of its folder, whatever filter or hearts it is seen through."""
        if not self.stored:
            return self
        # A client's folder may have been chosen in the Filter, and not as the album.
        folder = Selection(self.stored.selection.with_album(self.stored).folder)
        if folder == self.stored.selection:
            return self
        return Album.shown_by(self.stored.narrowed(folder), self.lookbook)

    def probabilities(self) -> NDArray[np.float32]:
        """Return the nets' probability of each word of `vocabulary`, as (outfits, words)."""
        if self.stored:
            return self.stored.snapshot.probabilities(self.stored.shown)
        tiles = self.tiles(np.arange(len(self)))
        return np.array([tile.outfit.analysis.probabilities for tile in tiles], np.float32)

    def outfits(self, indices: Rows) -> list[Outfit]:
        """Return the outfits at these indices as they are stored, without reading their photos."""
        if self.stored:
            return list(map(self.stored.outfit, self.stored.shown[indices]))
        return [tile.outfit for tile in self.tiles(indices)]

    def cells(self, field: str) -> tuple[Column, Rows]:
        """Return a column of the user's table, and each outfit's code in it."""
        if not self.stored:
            raise StylekitError("Uploaded photos have no table.")
        column = ColumnField(field).column(self.stored)
        return column, column.codes_at(self.stored.files.records[self.stored.shown])

    def days(self, field: str = TAKEN) -> list[str | None]:
        """Return each outfit's ISO date: its photo's, or that in a column of the table."""
        if field == TAKEN:
            return [taken.when if taken else None for taken in self.dates()]
        column, codes = self.cells(field)
        by_code = [*(cell if days_in(cell) else None for cell in map(str, column.values)), None]
        return [by_code[code] for code in codes.tolist()]

    @cached_property
    def date_fields(self) -> dict[str, str]:
        """The fields that can date its outfits, each with its title."""
        fields = {TAKEN: "The photo's date"} if any(self.dates()) else {}
        if self.stored and (table := self.stored.table):
            fields |= {field_of(c): c.name for c in table.columns if c.kind == "date"}
        return fields

    @cached_property
    def slices(self) -> list[Slice]:
        """The slices of its pie, the largest first. Their members are indices into the album."""
        slices = summarise(self.theta[self._styled])
        return [replace(part, members=self._styled[part.members]) for part in slices]

    @cached_property
    def unstyled(self) -> Rows:
        """The indices of the outfits that fit no style, and so are in no slice."""
        return np.flatnonzero(leading_style(self.theta) == NO_STYLE)

    @cached_property
    def _styled(self) -> Rows:
        return np.delete(np.arange(len(self)), self.unstyled)

    @property
    def dominant(self) -> list[Style]:
        """The styles that have a slice to themselves, the largest first."""
        return [self.lookbook.styles[part.style] for part in self.slices if part.style is not None]

    @cached_property
    def palette(self) -> Palette:
        """The colours of all its outfits."""
        return self.palette_of(np.arange(len(self)))

    def palette_of(self, indices: Rows) -> Palette:
        """Return the colours of the outfits at these indices."""
        if self.stored:
            return counted_palette(self.stored, self.stored.shown[indices])
        swatches = [tile.outfit.analysis.swatches for tile in self.tiles(indices)]
        if not swatches:
            return Palette()
        bits = self.word_bits()[indices]
        return palette_of(bits, self.vocabulary, lambda chosen: [swatches[k] for k in chosen])

    def label(self, part: Slice) -> tuple[str, str]:
        """Return a slice's name and colour."""
        if part.style is None:
            return OTHER_STYLES, OTHER_COLOUR
        style = self.lookbook.styles[part.style]
        return style.name, style.colour

    def find(self, digest: str) -> Tile | None:
        """Return the tile of this photo, if the album has it."""
        return next(iter(self.tiles(np.flatnonzero(self.digests == digest.encode()))), None)

    def surest_first(self, words: Sequence[Word], indices: Rows) -> Rows:
        """Return indices with the first 200 sorted by the nets' confidence in all the words.

        A garment of which little shows counts for less. Uploads stay in their order.
        """
        head, tail = indices[:_MOST_RESORTED], indices[_MOST_RESORTED:]
        if not (self.stored and len(head)):
            return indices
        snapshot = self.stored.snapshot
        probabilities = snapshot.probabilities(self.stored.shown[head])
        confidence = probabilities[:, [snapshot.column_of[word] for word in words]].prod(1)
        areas = self.stored.features.pieces.areas_by_kind[self.stored.shown[head]]
        ample = np.maximum(1, _IN_VIEW * areas[:, GARMENT_KINDS].max(1))
        for region in {word.region for word in words} & _KINDS_IN.keys():
            confidence *= ((1 + areas[:, _KINDS_IN[region]].max(1)) / ample).clip(max=1)
        return np.concatenate([head[top_k(confidence, len(head))], tail])

    def holds(self, tile: Tile) -> bool:
        """Tell whether the album has this picture, from any collection, or a near copy of it."""
        return self._copy_checker.holds(tile.outfit.analysis.look, tile.photo)

    def held_by(self, other: "Album") -> Flags:
        """Return, for each outfit, whether the other album has its picture or a near copy."""
        held = np.isin(self.digests, other.digests)
        for index in other._copy_checker.suspects(self.looks()):
            held[index] = held[index] or other.holds(self.tiles(np.array([index]))[0])
        return held

    @cached_property
    def _copy_checker(self) -> "CopyChecker":
        from stylekit.copies.detect import CopyChecker  # browsing starts without Numba

        return CopyChecker(self.looks(), lambda index: self.tiles(np.array([index]))[0].photo)
