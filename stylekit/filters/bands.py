"""Numbers in a few bands with round limits."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Rows
from stylekit.tables.numbers import whole_if_so
from stylekit.tables.table import Column

_BANDS, _FEW_VALUES = 6, 24


class Bands(NamedTuple):
    labels: list[str]
    limits: list[tuple[float | None, float | None]]  # from, and under; the same for one value
    of: Rows  # each number's band


def bands_of(numbers: NDArray[np.float64], column: Column) -> Bands:
    """About as many fall in each. A few different values are a band each."""
    values, value_of = np.unique(numbers, return_inverse=True)
    if len(values) <= _FEW_VALUES:
        own = list(map(whole_if_so, values.tolist()))
        return Bands(list(map(column.format, own)), list(zip(own, own, strict=True)), value_of)
    cuts = np.quantile(numbers, np.arange(1, _BANDS) / _BANDS)
    step = 10 ** np.floor(np.log10(max(np.ptp(cuts), np.ptp(values) / 1000) / _BANDS))
    edges = sorted({whole_if_so(round(round(cut / step) * step, 10)) for cut in cuts.tolist()})
    limits = list(pairwise([None, *edges, None]))
    labels = [
        f"under {column.format(edges[0])}",
        *(f"{column.format(low)} to {column.format(high)}" for low, high in pairwise(edges)),
        f"from {column.format(edges[-1])}",
    ]
    return Bands(labels, limits, np.searchsorted(edges, numbers, side="right"))
