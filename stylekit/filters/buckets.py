"""Putting dates, numbers and ordered categories into a few labelled buckets."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Rows
from stylekit.errors import StylekitError
from stylekit.tables.numbers import int_if_whole
from stylekit.tables.table import Column

Step = Literal["month", "season", "year"]

NO_GROUP = -1  # for an outfit that is in no bucket

_MOST_PERIODS = 150
_BANDS, _FEW_VALUES = 6, 24
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_SEASONS = ("Winter", "Spring", "Summer", "Autumn")  # from December, as in the north
# Categories that have an order. Each step is a regular expression, and spaces part the steps.
_SCALES = (
    "resort|cruise spring|ss summer pre-fall|pf autumn|fall|aw|fw winter",
    "jan(uary)? feb(ruary)? mar(ch)? apr(il)? may june? july? aug(ust)? sept?(ember)? "
    "oct(ober)? nov(ember)? dec(ember)?",
    "q1|h1 q2|h2 q3 q4",
    "xxs xs s|small m|medium l|large xl xxl|2xl xxxl|3xl",
    "low|budget mid|medium high|premium luxury",
)


class Bands(NamedTuple):
    """Ranges that some numbers are divided into."""

    labels: list[str]
    limits: list[tuple[float | None, float | None]]  # at least, and under; equal for one value
    band_of: Rows  # each number's band


def bands_of(numbers: NDArray[np.float64], column: Column) -> Bands:
    """Divide numbers into bands of about equal count, or a band per value if there are few."""
    values, value_of = np.unique(numbers, return_inverse=True)
    if len(values) <= _FEW_VALUES:
        exact = list(map(int_if_whole, values.tolist()))
        return Bands(
            list(map(column.format, exact)), list(zip(exact, exact, strict=True)), value_of
        )
    cuts = np.quantile(numbers, np.arange(1, _BANDS) / _BANDS)
    step = 10 ** np.floor(np.log10(max(np.ptp(cuts), np.ptp(values) / 1000) / _BANDS))
    edges = sorted({int_if_whole(round(round(cut / step) * step, 10)) for cut in cuts.tolist()})
    limits = list(pairwise([None, *edges, None]))
    labels = [
        f"under {column.format(edges[0])}",
        *(f"{column.format(low)} to {column.format(high)}" for low, high in pairwise(edges)),
        f"from {column.format(edges[-1])}",
    ]
    return Bands(labels, limits, np.searchsorted(edges, numbers, side="right"))


class Periods(NamedTuple):
    """The ordered buckets that a trend runs along: of time, or of a column's values."""

    labels: list[str]  # in order, with the empty ones between
    period_of: Rows  # each outfit's period, or NO_GROUP
    step: Step | None = None


def default_step(days: Sequence[str | None]) -> Step:
    """Choose months, seasons or years, by how long and how precise some ISO dates are."""
    years, months = _years_and_months(days)
    span = int(np.ptp((12 * years + months)[years > 0])) if years.any() else 0
    if span > 60 or 2 * (months > 0).sum() < (years > 0).sum():
        return "year"
    return "season" if span > 15 else "month"


def _years_and_months(days: Sequence[str | None]) -> tuple[Rows, Rows]:
    """Return the year and the month of each ISO date, with 0 where it has none."""
    years = np.array([int(day[:4]) if day else 0 for day in days], int)
    return years, np.array([int(day[5:7] or 0) if day else 0 for day in days], int)


def of_dates(days: Sequence[str | None], step: Step | None = None) -> Periods:
    """Put ISO dates into periods. A date that is only a year is in no month or season."""
    years, months = _years_and_months(days)
    step = step or default_step(days)
    numbers = {
        "year": years,
        "month": 12 * years + months - 1,
        "season": (12 * years + months) // 3,
    }[step]
    known = (years if step == "year" else months) > 0
    span = range(numbers[known].min(), numbers[known].max() + 1) if known.any() else range(0)
    if len(span) > _MOST_PERIODS:
        raise StylekitError(f"That is {len(span)} {step}s. Take longer steps, or narrow the dates.")
    labels = [_label(number, step) for number in span]
    return Periods(labels, np.where(known, numbers - span.start, NO_GROUP), step)


def of_column(column: Column, codes: Rows) -> Periods:
    """Put outfits into buckets by their `codes` in a column of numbers or ordered categories."""
    period_of = np.full(len(codes), NO_GROUP)
    if column.kind == "number":
        numbers = np.append(column.numbers, np.nan)[codes]
        bands = bands_of(numbers[~np.isnan(numbers)], column)
        period_of[~np.isnan(numbers)] = bands.band_of
        return Periods(bands.labels, period_of)
    order = order_of(column)
    if order is None:
        raise StylekitError(
            f"{column.name!r} has no order that we know. Compare two of its values."
        )
    used = [code for code in order if code in codes]
    for period, code in enumerate(used):
        period_of[codes == code] = period
    return Periods([str(column.values[code]) for code in used], period_of)


def order_of(column: Column) -> list[int] | None:
    """Return a column's codes in the order of their values, or None if we know no order.

    We know seasons (SS24 too), months, quarters, sizes, price tiers and numbered steps.
    """
    if len(column.values) > _MOST_PERIODS:
        return None
    texts = [str(value).casefold() for value in column.values]
    for scale in _SCALES:
        places = [_place(text, scale.split()) for text in texts]
        if all(places):
            return sorted(range(len(texts)), key=lambda code: places[code] or ())
    numbers = [list(map(int, re.findall(r"\d{1,9}", text))) for text in texts]
    is_series = all(numbers) and len({re.sub(r"\d+", "", text) for text in texts}) == 1
    return sorted(range(len(texts)), key=numbers.__getitem__) if is_series else None


def _place(text: str, scale: list[str]) -> tuple[int, int] | None:
    """Return (year or 0, step) for a text such as "ss24", or None if it is not on the scale."""
    year = re.search(r"(?<!\d)(\d{4}|\d\d)(?:/\d+)?(?!\d)", text)
    name = text.replace(year[0], "") if year else text
    name = re.sub(r"^(\w)/(\w)$", r"\1\2", name.strip(" '-_\u2019")).split("/")[0]
    number = int(year[1]) if year else 0
    if year and number < 100:
        number += 1900 if number >= 70 else 2000
    return next(((number, i) for i, step in enumerate(scale) if re.fullmatch(step, name)), None)


def _label(number: int, step: Step) -> str:
    """Name a month, season or year, given its number counted from the year 0."""
    if step == "month":
        return f"{_MONTHS[number % 12]} {number // 12}"
    if step == "year":
        return str(number)
    year, season = divmod(number, 4)
    return f"{_SEASONS[season]} {year}" if season else f"Winter {year - 1}/{year % 100:02}"
