"""How an album's styles, words and colours change over time, or along a column."""

from collections.abc import Container
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stylekit.albums import Album
from stylekit.collection import Collection
from stylekit.comparing import FEWEST_TOLD, size_notices, typical_first
from stylekit.comparing.statistics import wilson
from stylekit.comparing.survey import Difference, Feature, Survey
from stylekit.core.ranking import Rows
from stylekit.core.wording import count
from stylekit.errors import StylekitError
from stylekit.filters import buckets
from stylekit.filters.buckets import Step
from stylekit.filters.conditions import TAKEN
from stylekit.filters.fields import field_of
from stylekit.filters.selection import Where
from stylekit.lookbook.tiles import Tile
from stylekit.tables.table import normalised_name

_CHARTED = 4


class Point(NamedTuple):
    period: str
    outfits: int  # that have the feature
    total: int
    low: float
    high: float

    @property
    def share(self) -> float | None:
        return self.outfits / self.total if self.total else None

    @property
    def is_thin(self) -> bool:
        return self.total < FEWEST_TOLD


class Trends:
    """What rises or falls is told by comparing the later half with the earlier.

    So in `rows`, and for `behind`, side 0 is the later.
    """

    printable_sides = (0, 1)  # both are of one album

    def __init__(
        self, album: Album, along: str = "", step: Step | None = None, styles_only: bool = False
    ) -> None:
        if not len(album):
            raise StylekitError(f"{album.title} has no outfits.")
        self.album, self.along = (
            album,
            normalised_name(along) or next(iter(album.date_fields), TAKEN),
        )
        column, codes = (None, None) if self.along == TAKEN else album.cells(self.along)
        if column and codes is not None and column.kind != "date":
            found = buckets.of_column(column, codes)
        else:
            found = buckets.of_dates(album.days(self.along), step)
        self.periods, self.step = found.labels, found.step
        if len(np.unique(found.of[found.of >= 0])) < 2:
            what = f"{found.step}s" if found.step else "values"
            if found.step and len({day[:4] for day in album.days(self.along) if day}) > 1:
                raise StylekitError(f"These dates are only years, and have no {what}. Go by years.")
            raise StylekitError(
                f"A trend needs outfits in two different {what}. Photos are dated by their "
                "metadata or their folders' names, and a table can add dates or other columns."
            )
        book = album.lookbook
        self.survey = Survey(
            book.styles,
            album.theta,
            [] if styles_only else album.vocabulary,
            album.word_bits(),
            found.of,
            len(self.periods),
        )
        sizes = self.survey.sizes
        cut = 1 + int(np.abs(2 * sizes.cumsum()[:-1] - sizes.sum()).argmin())
        self._sides = range(cut, len(sizes)), range(cut)
        self.sizes = [int(sizes[side].sum()) for side in self._sides]
        lead = f"{column.name} " if column and not found.step else ""
        self.names = [lead + _range(self.periods, side) for side in self._sides]
        self.notices = size_notices(*self.sizes[::-1])
        if unplaced := len(album) - sum(self.sizes):
            self.notices.append(
                f"Not counted, with no {found.step or 'value'}: {count(unplaced, 'outfit')}."
            )

    @classmethod
    def of(
        cls, collection: Collection, where: Where = (), along: str = "", step: Step | None = None
    ) -> "Trends":
        return cls(Album.of(collection, collection.select(where)), along, step)

    @cached_property
    def rows(self) -> list[Difference]:
        return self.survey.differences(*self._sides)

    @property
    def title(self) -> str:
        return f"Trends in {self.album.title}" + f", along {self.along}" * (not self.step)

    @property
    def method(self) -> str:
        late, early = ("later", "earlier") if self.step else ("higher", "lower")
        return f"The {late} half of the outfits is tested against the {early}."

    def label(self, feature: Feature) -> str:
        """For its line, which may count fewer outfits than its periods have."""
        among = self.survey.among(feature)
        return feature.title + f" (of those {among})" * bool(among)

    @property
    def findings(self) -> list[Difference]:
        return [row for row in self.rows if row.is_finding]

    @property
    def rising(self) -> list[Difference]:
        return [row for row in self.findings if row.a > row.b]

    @property
    def falling(self) -> list[Difference]:
        return [row for row in self.findings if row.a < row.b]

    @property
    def verdict(self) -> str:
        if not self.findings:
            too_few = min(self.sizes) < FEWEST_TOLD
            return (
                "There are too few outfits to tell." if too_few else "No change is clear of chance."
            )
        return f"{len(self.rising)} rising and {len(self.falling)} falling, clear of chance."

    @property
    def headline(self) -> list[Feature]:
        """The clearest changes, or else the largest styles."""
        styles = sorted((r for r in self.rows if not r.feature.word), key=lambda r: -sum(r.counts))
        return [row.feature for row in (self.findings or styles or self.rows)[:_CHARTED]]

    def series(self, feature: Feature) -> list[Point]:
        at = self.survey.features.index(feature)
        counts, totals = self.survey.counts[at], self.survey.totals[at]
        columns = counts, totals, *wilson(counts, totals)
        return list(map(Point, self.periods, *(own.tolist() for own in columns)))

    def shares_of(self, styles: Container[int]) -> list[float]:
        """Return, for each period, the share of outfits in which one of these columns leads."""
        features = [f for f in self.survey.features if not f.word and f.column in styles]
        counts = self.survey.counts[[self.survey.features.index(f) for f in features]].sum(0)
        return (counts / np.maximum(1, self.survey.sizes)).tolist()

    def behind(self, feature: Feature, side: int) -> Rows:
        flags = self.survey.has(feature) & np.isin(self.survey.group_of, self._sides[side])
        return typical_first(self.album, feature, np.flatnonzero(flags))

    def photos(self, feature: Feature, side: int, most: int = 6) -> list[Tile]:
        return self.album.tiles(self.behind(feature, side)[:most])


def style_trends(album: Album, along: str) -> Trends | None:
    """Follow an album's styles alone along a date field, if it has two periods or more."""
    with suppress(StylekitError):
        return Trends(album, along, styles_only=True)
    return None


def axes_of(album: Album) -> dict[str, str]:
    """The titles of the fields that a trend can run along."""
    table = album.stored.table if album.stored else None
    ordered = (
        column
        for column in (table.columns if table else [])
        if column.kind == "number" or (column.kind == "category" and buckets.order_of(column))
    )
    return album.date_fields | {field_of(column): column.name for column in ordered}


def _range(labels: list[str], side: range) -> str:
    """Bands such as "under 5" and "5 to 9" make "under 9"."""
    first, last = labels[side[0]], labels[side[-1]]
    start, end = first.split(" to ")[0], last.split(" to ")[-1]
    if first.startswith("under "):
        return f"under {end.removeprefix('under ')}"
    if last.startswith("from "):
        return f"from {start.removeprefix('from ')}"
    return " to ".join(dict.fromkeys([start, end]))
