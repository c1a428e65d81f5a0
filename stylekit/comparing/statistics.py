"""Intervals and tests for the shares of outfits that have something."""

import numpy as np
from numpy.typing import NDArray

Tallies = NDArray[np.int64]  # numbers of outfits
Shares = NDArray[np.float64]  # shares of outfits, or probabilities

FALSE_DISCOVERY_RATE = 0.05  # a difference with a lower q value is a finding

_Z = 1.96
_EVEN_PART = 0.15  # the part of the weight that all features share alike


def wilson(count: Tallies, total: Tallies) -> tuple[Shares, Shares]:
    """Return the 95% Wilson interval of each share. With no outfit, it runs from 0 to 1."""
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    variance = count * (total - count) / np.maximum(total, 1)
    half = _Z / (total + _Z**2) * np.sqrt(variance + _Z**2 / 4)
    return (middle - half).clip(0, 1), (middle + half).clip(0, 1)


def newcombe(counts: Tallies, totals: Tallies) -> tuple[Shares, Shares]:
    """Return Newcombe's 95% interval for the first group's share less the second's.

    `counts` and `totals` are (features, 2), and both bounds are (features,).
    """
    a, b = (counts / np.maximum(totals, 1)).T
    lows, highs = wilson(counts, totals)
    below = np.hypot(a - lows[:, 0], highs[:, 1] - b)
    above = np.hypot(highs[:, 0] - a, b - lows[:, 1])
    return a - b - below, a - b + above


def fisher(counts: Tallies, totals: Tallies) -> Shares:
    """Return the two-sided mid-p values of Fisher's exact test, for (features, 2) counts."""
    from scipy.stats import hypergeom

    first, null = counts[:, 0], hypergeom(totals.sum(1), counts.sum(1), totals[:, 0])
    tail = np.minimum(null.cdf(first), null.sf(first - 1)) - null.pmf(first) / 2
    return np.nan_to_num(2 * tail, nan=1).clip(0, 1)


def q_values(p: Shares, pooled: Shares) -> Shares:
    """Return weighted Benjamini-Hochberg q values. All three arrays are (features,).

    The weights come from the `pooled` shares, which know nothing of the groups. Fifteen points
    stand out at once on a rare word, and hardly on a common one. So the common ones get most of the
    allowance for error.
    """
    from scipy.stats import false_discovery_control

    if not len(p):
        return p
    need = (pooled * (1 - pooled)) ** 2 + 1e-12
    weights = _EVEN_PART + (1 - _EVEN_PART) * need / need.mean()
    return np.maximum(p, false_discovery_control((p / weights).clip(max=1)))


def min_detectable_effect(first: int, second: int) -> float:
    """Estimate the least difference in a common word's share that groups of these sizes show."""
    return 2 * (1 / max(first, 1) + 1 / max(second, 1)) ** 0.5
