"""Intervals and tests for the shares of outfits that have something."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[Any]
Floats = NDArray[np.float64]

FINDING = 0.05  # the false discovery rate

_Z = 1.96
_EVEN_PART = 0.15  # of the weight, which all rows share alike


def wilson(count: Counts, total: Counts) -> tuple[Floats, Floats]:
    """A 95% interval. With no outfit it runs from 0 to 1."""
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    half = (
        _Z / (total + _Z**2) * np.sqrt(count * (total - count) / np.maximum(total, 1) + _Z**2 / 4)
    )
    return (middle - half).clip(0, 1), (middle + half).clip(0, 1)


def newcombe(counts: Counts, totals: Counts) -> tuple[Floats, Floats]:
    """A 95% interval for the first column's share less the second's."""
    (a, b), (lows, highs) = (counts / np.maximum(totals, 1)).T, wilson(counts, totals)
    below, above = (
        np.hypot(a - lows[:, 0], highs[:, 1] - b),
        np.hypot(highs[:, 0] - a, b - lows[:, 1]),
    )
    return a - b - below, a - b + above


def fisher(counts: Counts, totals: Counts) -> Floats:
    """Two-sided mid-p values, for each row's two columns."""
    from scipy.stats import hypergeom

    first, null = counts[:, 0], hypergeom(totals.sum(1), counts.sum(1), totals[:, 0])
    tail = np.minimum(null.cdf(first), null.sf(first - 1)) - null.pmf(first) / 2
    return np.nan_to_num(2 * tail, nan=1).clip(0, 1)


def q_values(p: Floats, pooled: Floats) -> Floats:
    """Benjamini and Hochberg's, weighted by the `pooled` shares, which know nothing of the groups.

    Fifteen points stand out at once on a rare word, and hardly on a common one. So the common
    ones get most of the allowance for error.
    """
    from scipy.stats import false_discovery_control

    if not len(p):
        return p
    need = (pooled * (1 - pooled)) ** 2 + 1e-12
    weights = _EVEN_PART + (1 - _EVEN_PART) * need / need.mean()
    return np.maximum(p, false_discovery_control((p / weights).clip(max=1)))


def min_detectable_effect(first: int, second: int) -> float:
    """Roughly the smallest difference in a common word that groups of these sizes would show."""
    return 2 * (1 / max(first, 1) + 1 / max(second, 1)) ** 0.5
