"""Each style's share over time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Theta

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?![\dx])")
_FEWEST_YEARS = 3  # with fewer, months tell more


@dataclass(frozen=True)
class Trend:
    periods: list[str]
    counts: NDArray[np.int64]  # outfits per period
    shares: NDArray[np.float64]  # (periods, styles)


def when(path: str, taken: str | None) -> str | None:
    """ "YYYY-MM" from the day a photo was taken, else "YYYY" from its nearest dated folder."""
    if taken:
        return taken[:7]
    years = _YEAR.findall(path.rpartition("/")[0])
    return next((year for year in reversed(years) if int(year) <= date.today().year + 1), None)


def trend(theta: Theta, dates: Sequence[str | None]) -> Trend | None:
    """None unless the dated outfits span two periods or more."""
    dated = [index for index, known in enumerate(dates) if known]
    labels = np.array([dates[index] for index in dated], str)
    years = labels.astype("U4")
    if len(set(years)) >= _FEWEST_YEARS or (labels == years).any():
        labels = years
    periods, period_of, counts = np.unique(labels, return_inverse=True, return_counts=True)
    if len(periods) < 2:
        return None
    sums = np.zeros((len(periods), theta.shape[1]))
    np.add.at(sums, period_of, theta[dated])
    return Trend(periods.tolist(), counts, sums / counts[:, None])
