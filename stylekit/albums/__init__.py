"""Albums: some outfits, summed up by style, with suggestions to go with them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from stylekit.collection import Collection
from stylekit.core.analysis import ACCEPTED
from stylekit.core.dates import PhotoDate, date_in_path
from stylekit.core.looks import pack_looks
from stylekit.core.ranking import Flags, Rows, Theta, top_k
from stylekit.core.reading import Reading
from stylekit.core.style import NO_STYLE, Style, leading_style
from stylekit.core.text import printable
from stylekit.core.vocabulary import Word
from stylekit.errors import StylekitError
from stylekit.filters.conditions import TAKEN
from stylekit.filters.fields import ColumnField, field_of
from stylekit.filters.listing import EVERYTHING
from stylekit.filters.selection import WHOLE, Selection
from stylekit.lookbook import Lookbook
from stylekit.lookbook.mixing import BLEND, mix_relevance
from stylekit.lookbook.summary import Slice, summarise
from stylekit.lookbook.tiles import Tile
from stylekit.tables.dates import days_in
from stylekit.tables.table import Column

if TYPE_CHECKING:
    from stylekit.copies.detect import CopyChecker

FAVOURITES = "Favourites"
OTHER_STYLES, OTHER_COLOUR = "Other styles", "#b5b0a8"

_SUGGESTED_STYLES = 3


@dataclass(frozen=True, eq=False)
class Album:
    """Outfits under the styles of `lookbook`. Near copies count once."""

    name: str
    lookbook: Lookbook
    digests: NDArray[np.bytes_]
    theta: Theta
    looks: Callable[[], NDArray[np.int8]]
    word_bits: Callable[[], NDArray[np.uint8]]  # of `vocabulary`
    dates: Callable[[], list[PhotoDate | None]]
    tiles: Callable[[Rows], list[Tile]]  # at these indices
    stored: Lookbook | None = None  # that shows just these, unless they are uploads

    @classmethod
    def of(
        cls, collection: Collection, selection: Selection = WHOLE, under: Lookbook | None = None
    ) -> "Album":
        """`under` reads the outfits under another collection's styles."""
        return cls.shown_by(collection.lookbook(selection), under)

    @classmethod
    def shown_by(cls, own: Lookbook, under: Lookbook | None = None) -> "Album":
        rows, selection, under = own.shown, own.selection, under or own
        theta = own.infer_theta(under.scheme)

        def at(indices: Rows) -> list[Tile]:
            found = zip(own.tiles(rows[indices]), theta[indices], strict=True)
            return [replace(t, outfit=replace(t.outfit, theta=mixture)) for t, mixture in found]

        name = printable(own.folders.title(selection.folder)) if selection.folder else ""
        return cls(
            FAVOURITES if selection.favourites else name or own.name,
            under,
            own.digests[rows],
            theta,
            lambda: own.looks[rows],
            lambda: own.features.word_bits[rows],
            lambda: own.files.dates,
            at,
            own,
        )

    @classmethod
    def of_folder(
        cls, collection: Collection, folder: str = EVERYTHING, under: Lookbook | None = None
    ) -> "Album":
        return cls.of(collection, Selection(folder), under)

    @classmethod
    def of_photos(cls, name: str, lookbook: Lookbook, photos: Sequence[Reading]) -> "Album":
        """From what `Collection.describe` gave."""
        from stylekit.pipeline.copies import best_copies  # browsing starts without Numba

        photos = best_copies(photos)
        shown = [Tile(photo.outfit, photo.thumbnail) for photo in photos if photo.outfit]
        return cls(
            name,
            lookbook,
            np.array([tile.outfit.digest for tile in shown], "S32"),
            np.array([tile.outfit.theta for tile in shown], np.float32),
            lambda: pack_looks(np.array([tile.outfit.analysis.look for tile in shown])),
            lambda: np.packbits(
                [t.outfit.analysis.probabilities >= ACCEPTED for t in shown], axis=1
            ),
            lambda: [photo.taken or date_in_path(photo.path) for photo in photos],
            lambda indices: [shown[index] for index in indices],
        )

    def __len__(self) -> int:
        return len(self.theta)

    @property
    def vocabulary(self) -> list[Word]:
        return (self.stored or self.lookbook).words

    @property
    def title(self) -> str:
        """Its name, with the conditions that narrow it."""
        return ", ".join([self.name, *(self.stored.selection.labels if self.stored else ())])

    @cached_property
    def unfiltered(self) -> "Album":
        """All the outfits of its folder, whatever filter or hearts it is seen through."""
        if not self.stored:
            return self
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

    def cells(self, field: str) -> tuple[Column, Rows]:
        """A column of the user's table, and each outfit's code in it."""
        if not self.stored:
            raise StylekitError("Uploaded photos have no table.")
        column = ColumnField(field).column(self.stored)
        return column, column.codes_at(self.stored.files.records[self.stored.shown])

    def days(self, field: str = TAKEN) -> list[str | None]:
        """Each outfit's date in ISO form: its photo's, or that in a column of the table."""
        if field == TAKEN:
            return [taken.when if taken else None for taken in self.dates()]
        column, codes = self.cells(field)
        known = [*(str(own) if days_in(str(own)) else None for own in column.values), None]
        return [known[code] for code in codes.tolist()]

    @cached_property
    def date_fields(self) -> dict[str, str]:
        """The titles of those that date some outfit."""
        table = self.stored.table if self.stored else None
        own = {field_of(c): c.name for c in (table.columns if table else []) if c.kind == "date"}
        return ({TAKEN: "The photo's date"} if any(self.dates()) else {}) | own

    @cached_property
    def slices(self) -> list[Slice]:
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
        return [self.lookbook.styles[part.style] for part in self.slices if part.style is not None]

    def label(self, part: Slice) -> tuple[str, str]:
        """A slice's name and colour."""
        if part.style is None:
            return OTHER_STYLES, OTHER_COLOUR
        style = self.lookbook.styles[part.style]
        return style.name, style.colour

    def find(self, digest: str) -> list[Tile]:
        """The tile of this photo, if the album shows it."""
        return self.tiles(np.flatnonzero(self.digests == digest.encode()))

    def surest_first(self, words: Sequence[Word], indices: Rows) -> Rows:
        """The first few hundred are put in the order of the nets' confidence in these words."""
        if not (self.stored and len(some := indices[:200])):
            return indices
        snapshot = self.stored.snapshot
        chances = snapshot.probabilities(self.stored.shown[some])
        sureness = chances[:, [snapshot.column_of[word] for word in words]].prod(1)
        return np.concatenate([some[top_k(sureness, len(some))], indices[len(some) :]])

    def holds(self, tile: Tile) -> bool:
        """Whether the album has this picture, from any collection, or a near copy of it."""
        return self._held.holds(tile.outfit.analysis.look, tile.photo)

    def held_by(self, other: "Album") -> Flags:
        """For each outfit, whether the other album has its picture or a near copy."""
        held = np.isin(self.digests, other.digests)
        for index in other._held.suspects(self.looks()):
            held[index] = held[index] or other.holds(self.tiles(np.array([index]))[0])
        return held

    @cached_property
    def _held(self) -> "CopyChecker":
        from stylekit.copies.detect import CopyChecker  # browsing starts without Numba

        return CopyChecker(self.looks(), lambda index: self.tiles(np.array([index]))[0].photo)

    def offers(self, source: "Album", taken: Flags | None = None) -> dict[str, Iterator[Tile]]:
        """All of them, the best first. One that has been drawn is flagged in `taken`."""
        styles = self.dominant[:_SUGGESTED_STYLES] if len(source) else []
        wishes = {style.name: {style.column: 1.0} for style in styles}
        if len(styles) > 1:
            wishes[f"{styles[0].name} mixed with {styles[1].name}"] = {
                style.column: float(self.theta[:, style.column].sum()) for style in styles[:2]
            }
        taken, found = np.zeros(len(source), bool) if taken is None else taken, {}
        for title, weights in wishes.items():
            fitting = source._styled[source.theta[source._styled][:, list(weights)].min(1) >= BLEND]
            ranked = fitting[top_k(mix_relevance(source.theta[fitting], weights), len(fitting))]
            found[title] = self.new_to_it(source, ranked, taken)
        return found

    def new_to_it(self, source: "Album", indices: Rows, taken: Flags) -> Iterator[Tile]:
        for index in indices:
            if not taken[index] and source.digests[index] not in self.digests:
                taken[index] = True
                yield from (t for t in source.tiles(np.array([index])) if not self.holds(t))
