"""Albums: some outfits, summed up by style, with suggestions to go with them."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stylekit.browse.folders import EVERYTHING
from stylekit.browse.mixing import BLEND, mix_relevance
from stylekit.browse.ranking import Rows, Theta, best
from stylekit.browse.summary import Slice, summarise
from stylekit.browse.trends import Trend, trend, when
from stylekit.collection import Collection
from stylekit.lookbook import Lookbook, StyleCard
from stylekit.outfit import Description, Outfit
from stylekit.sketch import draw_outfit
from stylekit.store.shelf import printable

OTHER_STYLES, OTHER_COLOUR = "Other styles", "#b5b0a8"

_SUGGESTED_STYLES = 3


@dataclass(frozen=True)
class Entry:
    """An outfit with its picture. An upload has no `collection`."""

    outfit: Outfit
    photo: bytes | None
    collection: Collection | None = None

    @classmethod
    def of(cls, collection: Collection, outfit: Outfit) -> "Entry":
        return cls(outfit, collection.pictures.tile(outfit), collection)

    @property
    def sketch(self) -> str:
        return draw_outfit(self.outfit.words, self.outfit.analysis.swatches)

    @property
    def data_url(self) -> str:
        """The photo, or else the sketch, to go inside a page."""
        kind, data = ("jpeg", self.photo) if self.photo else ("svg+xml", self.sketch.encode())
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


@dataclass(frozen=True)
class Album:
    """Outfits under the styles of `lookbook`. Near copies count once."""

    name: str
    lookbook: Lookbook
    theta: Theta
    dates: list[str | None]
    entry: Callable[[int], Entry]

    @classmethod
    def of_folder(
        cls, collection: Collection, folder: str = EVERYTHING, under: Lookbook | None = None
    ) -> "Album":
        """`under` reads the outfits under another collection's styles."""
        own = collection.lookbook()
        name, rows = printable(folder) or collection.name, own.folders.rows(folder)
        return cls._of_rows(name, collection, own, rows, folder, under or own)

    @classmethod
    def of_favourites(cls, collection: Collection) -> "Album":
        own = collection.lookbook()
        rows = own.distinct(own.rows_of(collection.favourites()))
        return cls._of_rows("Favourites", collection, own, rows, EVERYTHING, own)

    @classmethod
    def of_photos(cls, name: str, lookbook: Lookbook, photos: Sequence[Description]) -> "Album":
        """From what `Collection.describe` gave."""
        from stylekit.copies.described import best_copies  # browsing starts without Numba

        read = [(Entry(p.outfit, p.thumbnail), p.taken) for p in best_copies(photos) if p.outfit]
        theta = np.array([entry.outfit.theta for entry, _ in read], np.float32)
        dates = [when("", taken.isoformat() if taken else None) for _, taken in read]
        return cls(name, lookbook, theta, dates, lambda place: read[place][0])

    @classmethod
    def _of_rows(
        cls,
        name: str,
        collection: Collection,
        own: Lookbook,
        rows: Rows,
        folder: str,
        under: Lookbook,
    ) -> "Album":
        theta, dates = own.theta_under(under.style_set, rows), own.folders.dates(rows, folder)
        return cls(name, under, theta, dates, lambda i: Entry.of(collection, own.outfit(rows[i])))

    def __len__(self) -> int:
        return len(self.theta)

    @cached_property
    def slices(self) -> list[Slice]:
        return summarise(self.theta)

    @cached_property
    def trend(self) -> Trend | None:
        return trend(self.theta, self.dates) if len(self) else None

    @property
    def dominant(self) -> list[StyleCard]:
        return [self.lookbook.styles[part.style] for part in self.slices if part.style is not None]

    def label(self, part: Slice) -> tuple[str, str]:
        """A slice's name and colour."""
        if part.style is None:
            return OTHER_STYLES, OTHER_COLOUR
        style = self.lookbook.styles[part.style]
        return style.name, style.colour

    def entries(self, places: Rows) -> list[Entry]:
        return [self.entry(place) for place in places.tolist()]

    def suggestions(self, source: "Album", count: int = 6) -> dict[str, list[Entry]]:
        """Outfits of `source`, and of nowhere else, for each dominant style and for their mix."""
        styles = self.dominant[:_SUGGESTED_STYLES] if len(source) else []
        wishes = {style.name: {style.place: 1.0} for style in styles}
        if len(styles) > 1:
            wishes[f"{styles[0].name} mixed with {styles[1].name}"] = {
                style.place: float(self.theta[:, style.place].sum()) for style in styles[:2]
            }
        # The same photo gets the same theta wherever it is stored, so this finds what is owned.
        owned, found = {theta.tobytes() for theta in self.theta}, {}
        for title, weights in wishes.items():
            ranked = best(mix_relevance(source.theta, weights), count + len(owned))
            fitting = ranked[source.theta[ranked][:, list(weights)].min(1) >= BLEND]
            new = [i for i in fitting.tolist() if source.theta[i].tobytes() not in owned][:count]
            owned |= {source.theta[place].tobytes() for place in new}
            found[title] = source.entries(np.array(new, np.int64))
        return found
