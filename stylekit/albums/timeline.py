"""Each style's share over time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Theta

_FEWEST_YEARS = 3  # with fewer, months tell more


@dataclass(frozen=True)
class Trend:
    periods: list[str]
    counts: NDArray[np.int64]  # outfits per period
    shares: NDArray[np.float64]  # (periods, styles)


def trend(theta: Theta, dates: Sequence[str | None]) -> Trend | None:
    """`dates` are days or years. None unless they span two periods or more."""
    dated = [index for index, known in enumerate(dates) if known]
    labels = np.array([dates[index] for index in dated], "U7")
    years = labels.astype("U4")
    if len(set(years)) >= _FEWEST_YEARS or (labels == years).any():
        labels = years
    periods, period_of, counts = np.unique(labels, return_inverse=True, return_counts=True)
    if len(periods) < 2:
        return None
    sums = np.zeros((len(periods), theta.shape[1]))
    np.add.at(sums, period_of, theta[dated])
    return Trend(periods.tolist(), counts, sums / counts[:, None])
