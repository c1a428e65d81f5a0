"""The few outfits that look enough like another for their pictures to be compared."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from stylekit.core.looks import Looks, unpack_looks
from stylekit.core.ranking import Rows
from stylekit.sample import shipped

WhitenedLooks = NDArray[np.int8]  # whitened unit vectors, times _POINT_SCALE
Cosines = NDArray[np.float32]

DIMENSIONS = 128
_POINT_SCALE = 127
_FEWEST_FITTED, _MOST_FITTED = 200, 5000
_NEIGHBOURS = 6
_LEAST_COSINE = 0.45
_BLOCK, _OTHERS = 512, 8192


@dataclass(frozen=True)
class Whitening:
    """Evens out the directions of look vectors, so that details count as much as garment types."""

    mean: NDArray[np.float32]
    axes: NDArray[np.float32]

    @classmethod
    @cache
    def of_sample(cls) -> "Whitening":
        return cls._of(shipped.looks())

    @classmethod
    def fit(cls, looks: Looks) -> "Whitening":
        """The sample's outfits join `looks`, which may be too few to tell the directions."""
        if len(looks) < _FEWEST_FITTED:
            return cls.of_sample()
        return cls._of(np.vstack([looks[:_MOST_FITTED], shipped.looks()]))

    @classmethod
    def _of(cls, looks: Looks) -> "Whitening":
        seen = unpack_looks(looks)
        centred = seen - (mean := seen.mean(0))
        covariance = (centred.T @ centred).astype(np.float64) / (len(seen) - 1)
        largest = len(mean) - DIMENSIONS, len(mean) - 1
        variances, axes = linalg.eigh(covariance, subset_by_index=largest)
        return cls(mean, np.ascontiguousarray(axes / np.sqrt(variances), np.float32))

    def __call__(self, looks: Looks) -> WhitenedLooks:
        points = np.empty((len(looks), DIMENSIONS), np.int8)
        for start in range(0, len(looks), _OTHERS):
            some = (unpack_looks(looks[start : start + _OTHERS]) - self.mean) @ self.axes
            some *= _POINT_SCALE / np.linalg.norm(some, axis=1, keepdims=True)
            points[start : start + _OTHERS] = some.round()
        return points


def cosines_of(points: WhitenedLooks, others: WhitenedLooks) -> Cosines:
    return np.divide(points, _POINT_SCALE**2, dtype=np.float32) @ others.astype(np.float32).T


def earlier_neighbours(points: WhitenedLooks, first: int) -> Iterator[tuple[int, Rows]]:
    """Each index from `first` on, with the nearest indices before it, the nearest first.

    The search is exact, so a larger collection loses no copy to an approximate index.
    """
    for start in range(first, len(points), _BLOCK):
        block = points[start : start + _BLOCK]
        cosines = np.full((len(block), _NEIGHBOURS), _LEAST_COSINE, np.float32)
        nearest = np.full(cosines.shape, -1)
        for offset in range(0, start + len(block), _OTHERS):
            others = points[offset : min(offset + _OTHERS, start + len(block))]
            _keep_nearest(cosines_of(block, others), start, offset, cosines, nearest)
        yield from ((index, own[own >= 0]) for index, own in enumerate(nearest, start))


def neighbours(point: WhitenedLooks, others: WhitenedLooks) -> Rows:
    """The indices among `others` that are nearest to one point."""
    cosines = cosines_of(point, others)
    close = np.flatnonzero(cosines > _LEAST_COSINE)
    return close[np.argsort(-cosines[close], kind="stable")[:_NEIGHBOURS]]


@numba.njit(nogil=True, cache=True)
def _keep_nearest(table: Cosines, start: int, offset: int, cosines: Cosines, nearest: Rows) -> None:
    for row in range(len(table)):
        own, least = table[row, : max(0, start + row - offset)], cosines[row, -1]
        for column in range(len(own)):
            if own[column] > least:
                at = _NEIGHBOURS - 1
                while at and cosines[row, at - 1] < own[column]:
                    cosines[row, at], nearest[row, at] = cosines[row, at - 1], nearest[row, at - 1]
                    at -= 1
                cosines[row, at], nearest[row, at] = own[column], offset + column
                least = cosines[row, -1]
