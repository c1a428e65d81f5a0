"""How an album's styles, words and colours change over time, or along a column."""

from collections.abc import Container
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stylekit.albums import Album
from stylekit.collection import Collection
from stylekit.comparing import (
    MIN_GROUP_SIZE,
    PRODUCTS_ONLY,
    how_to_read,
    size_notices,
    typical_first,
)
from stylekit.comparing.fixed import fixed_in
from stylekit.comparing.folding import Finding, main_findings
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

_CHARTED = 4  # features in the headline


class TrendPoint(NamedTuple):
    """One feature's count in one period."""

    period: str
    outfits: int  # that have the feature
    total: int
    low: float  # with `high`, the 95% interval of the share
    high: float

    @property
    def share(self) -> float | None:
        """The share of outfits that have the feature, or None in an empty period."""
        return self.outfits / self.total if self.total else None

    @property
    def is_thin(self) -> bool:
        """Whether the period has too few outfits for its share to be trusted."""
        return self.total < MIN_GROUP_SIZE


class Trends:
    """The changes in an album's features, found by testing its later half against its earlier.

    Side 0 is the later half, in `rows` and for `behind`. `along` is a date field or an ordered
    column, and defaults to the album's first date field.
    """

    printable_sides = (0, 1)  # both are of one album

    def __init__(
        self, album: Album, along: str = "", step: Step | None = None, styles_only: bool = False
    ) -> None:
        if not len(album):
            raise StylekitError(f"{album.title} has no {album.noun}s.")
        self.album, self.noun = album, album.noun
        self.along = normalised_name(along) or next(iter(album.date_fields), TAKEN)
        column, codes = (None, None) if self.along == TAKEN else album.cells(self.along)
        if column and codes is not None and column.kind != "date":
            periods = buckets.of_column(column, codes)
        else:
            periods = buckets.of_dates(album.days(self.along), step)
        self.periods, self.step = periods.labels, periods.step
        if len(np.unique(periods.period_of[periods.period_of >= 0])) < 2:
            unit = f"{periods.step}s" if periods.step else "values"
            if periods.step and len({day[:4] for day in album.days(self.along) if day}) > 1:
                raise StylekitError(f"These dates are only years, and have no {unit}. Go by years.")
            raise StylekitError(
                f"A trend needs {self.noun}s in two different {unit}. Photos are dated by their "
                "metadata or their folders' names, and a table can add dates or other columns."
            )
        words = [] if styles_only else album.vocabulary
        self.survey = Survey(
            album.lookbook.styles,
            album.theta,
            words,
            album.word_bits(),
            periods.period_of,
            len(self.periods),
        )
        sizes = self.survey.sizes
        # Cut between the two periods that halve the outfits most evenly.
        cut = 1 + int(np.abs(2 * sizes.cumsum()[:-1] - sizes.sum()).argmin())
        self.halves = range(cut, len(sizes)), range(cut)  # each side's periods
        self.sizes = [int(sizes[side].sum()) for side in self.halves]
        prefix = f"{column.name} " if column and not periods.step else ""
        self.names = [prefix + _range_label(self.periods, side) for side in self.halves]
        self.notices = size_notices(self.sizes[::-1], self.noun)
        if album.has_products:
            self.notices.append(PRODUCTS_ONLY)
        if unplaced := len(album) - sum(self.sizes):
            self.notices.append(
                f"Not counted, with no {periods.step or 'value'}: {count(unplaced, self.noun)}."
            )

    @classmethod
    def of(
        cls, collection: Collection, where: Where = (), along: str = "", step: Step | None = None
    ) -> "Trends":
        """Find the trends in a selection of a collection."""
        return cls(Album.of(collection, collection.select(where)), along, step)

    @cached_property
    def rows(self) -> list[Difference]:
        """The change in every feature that its filter leaves open, the clearest first."""
        return self.survey.differences(*self.halves, fixed_in(self.album).covers)

    @property
    def how_to_read(self) -> str:
        """A paragraph on the method."""
        late, early = ("later", "earlier") if self.step else ("higher", "lower")
        halves = f"The {late} half of the {self.noun}s is tested against the {early}."
        return f"{halves} {how_to_read(self.rows, self.noun)}"

    def label(self, feature: Feature) -> str:
        """Return the legend of a feature's line, which says if only some outfits are counted."""
        among = self.survey.among(feature)
        return f"{feature.name} (of those {among})" if among else feature.name

    @property
    def findings(self) -> list[Difference]:
        """The changes that are statistically significant."""
        return [row for row in self.rows if row.is_finding]

    @cached_property
    def main_findings(self) -> list[Finding]:
        """At most ten findings, the weightiest first, with those that say the same as one."""
        sides = [np.isin(self.survey.group_of, side) for side in self.halves]
        nets = self.album.lookbook.model.nets
        return main_findings(self.findings, self.survey, sides, nets, self.noun == "piece")

    @property
    def rising(self) -> list[Difference]:
        """The findings whose share goes up."""
        return [row for row in self.findings if row.a > row.b]

    @property
    def falling(self) -> list[Difference]:
        """The findings whose share goes down."""
        return [row for row in self.findings if row.a < row.b]

    @property
    def verdict(self) -> str:
        """A sentence that says how many findings there are."""
        if self.findings:
            return f"{count(len(self.main_findings), 'main change')}."
        if min(self.sizes) < MIN_GROUP_SIZE:
            return f"There are too few {self.noun}s to tell."
        return "No change is clear of chance."

    @property
    def headline(self) -> list[Feature]:
        """The features to chart first: the main changes, or else the largest styles."""
        styles = sorted((r for r in self.rows if not r.feature.word), key=lambda r: -sum(r.counts))
        leads = [finding.lead for finding in self.main_findings]
        return [row.feature for row in (leads or styles or self.rows)[:_CHARTED]]

    def series(self, feature: Feature) -> list[TrendPoint]:
        """Return a feature's count and interval in each period."""
        index = self.survey.features.index(feature)
        counts, totals = self.survey.counts[index], self.survey.totals[index]
        columns = counts, totals, *wilson(counts, totals)
        return list(map(TrendPoint, self.periods, *(column.tolist() for column in columns)))

    def shares_of(self, styles: Container[int]) -> list[float]:
        """Return, for each period, the share of outfits in which one of these columns leads."""
        chosen = [not f.word and f.column in styles for f in self.survey.features]
        counts = self.survey.counts[chosen].sum(0)
        return (counts / np.maximum(1, self.survey.sizes)).tolist()

    def outfits_with(self, feature: Feature, side: int) -> Rows:
        """Return the indices in the album of one half's outfits with a feature, typical first."""
        flags = self.survey.has(feature) & np.isin(self.survey.group_of, self.halves[side])
        return typical_first(self.album, feature, np.flatnonzero(flags))

    def photos(self, feature: Feature, side: int, most: int = 6) -> list[Tile]:
        """Return the tiles of one half's most typical outfits with a feature."""
        return self.album.tiles(self.outfits_with(feature, side)[:most])


def style_trends(album: Album, along: str) -> Trends | None:
    """Follow an album's styles alone along a date field, if it has two periods or more."""
    with suppress(StylekitError):
        return Trends(album, along, styles_only=True)
    return None


def axes_of(album: Album) -> dict[str, str]:
    """Return the fields that a trend can run along, with their titles."""
    table = album.stored.table if album.stored else None
    ordered = (
        column
        for column in (table.columns if table else [])
        if column.kind == "number" or (column.kind == "category" and buckets.order_of(column))
    )
    return album.date_fields | {field_of(column): column.name for column in ordered}


def _range_label(labels: list[str], side: range) -> str:
    """Name a run of periods. Bands such as "under 5" and "5 to 9" make "under 9"."""
    first, last = labels[side[0]], labels[side[-1]]
    start, end = first.split(" to ")[0], last.split(" to ")[-1]
    if first.startswith("under "):
        return f"under {end.removeprefix('under ')}"
    if last.startswith("from "):
        return f"from {start.removeprefix('from ')}"
    return " to ".join(dict.fromkeys([start, end]))
