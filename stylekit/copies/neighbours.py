"""Finding the few outfits that look enough like another for their pictures to be compared."""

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
_MIN_FITTED, _MAX_FITTED = 200, 5000
_NEIGHBOURS = 6
_MIN_COSINE = 0.45
_BLOCK, _OTHERS = 512, 8192


@dataclass(frozen=True)
class Whitening:
    """A PCA whitening of look vectors, which makes details count as much as garment types."""

    mean: NDArray[np.float32]
    axes: NDArray[np.float32]

    @classmethod
    @cache
    def of_sample(cls) -> "Whitening":
        """Return the whitening that is fitted to the sample alone."""
        return cls._of(shipped.looks())

    @classmethod
    def fit(cls, looks: Looks) -> "Whitening":
        """Fit to `looks` and the sample's together, since `looks` may be too few by themselves."""
        if len(looks) < _MIN_FITTED:
            return cls.of_sample()
        return cls._of(np.vstack([looks[:_MAX_FITTED], shipped.looks()]))

    @classmethod
    def _of(cls, looks: Looks) -> "Whitening":
        vectors = unpack_looks(looks)
        mean = vectors.mean(0)
        centred = vectors - mean
        covariance = (centred.T @ centred).astype(np.float64) / (len(vectors) - 1)
        largest = len(mean) - DIMENSIONS, len(mean) - 1
        variances, axes = linalg.eigh(covariance, subset_by_index=largest)
        return cls(mean, np.ascontiguousarray(axes / np.sqrt(variances), np.float32))

    def __call__(self, looks: Looks) -> WhitenedLooks:
        """Whiten (outfits, look) vectors to (outfits, DIMENSIONS)."""
        points = np.empty((len(looks), DIMENSIONS), np.int8)
        for start in range(0, len(looks), _OTHERS):
            block = (unpack_looks(looks[start : start + _OTHERS]) - self.mean) @ self.axes
            block *= _POINT_SCALE / np.linalg.norm(block, axis=1, keepdims=True)
            points[start : start + _OTHERS] = block.round()
        return points


def cosines_of(points: WhitenedLooks, others: WhitenedLooks) -> Cosines:
    """Return the (points, others) cosine similarities."""
    return np.divide(points, _POINT_SCALE**2, dtype=np.float32) @ others.astype(np.float32).T


def earlier_neighbours(points: WhitenedLooks, first: int) -> Iterator[tuple[int, Rows]]:
    """Yield each index from `first` on, with the nearest indices before it, the nearest first.

    The search is exact, so a larger collection loses no copy to an approximate index.
    """
    for start in range(first, len(points), _BLOCK):
        block = points[start : start + _BLOCK]
        cosines = np.full((len(block), _NEIGHBOURS), _MIN_COSINE, np.float32)
        nearest = np.full(cosines.shape, -1)
        for offset in range(0, start + len(block), _OTHERS):
            others = points[offset : min(offset + _OTHERS, start + len(block))]
            _keep_nearest(cosines_of(block, others), start, offset, cosines, nearest)
        yield from ((index, near[near >= 0]) for index, near in enumerate(nearest, start))


def neighbours(point: WhitenedLooks, others: WhitenedLooks) -> Rows:
    """Return the indices among `others` that are nearest to one point, the nearest first."""
    cosines = cosines_of(point, others)
    close = np.flatnonzero(cosines > _MIN_COSINE)
    return close[np.argsort(-cosines[close], kind="stable")[:_NEIGHBOURS]]


@numba.njit(nogil=True, cache=True)
def _keep_nearest(table: Cosines, start: int, offset: int, cosines: Cosines, nearest: Rows) -> None:
    """Merge a block of similarities into each point's sorted `cosines` and `nearest`, in place.

    `table` is (points from `start`, points from `offset`). Only earlier points count.
    """
    for row in range(len(table)):
        earlier, worst = table[row, : max(0, start + row - offset)], cosines[row, -1]
        for column in range(len(earlier)):
            if earlier[column] > worst:
                slot = _NEIGHBOURS - 1
                while slot and cosines[row, slot - 1] < earlier[column]:
                    cosines[row, slot] = cosines[row, slot - 1]
                    nearest[row, slot] = nearest[row, slot - 1]
                    slot -= 1
                cosines[row, slot], nearest[row, slot] = earlier[column], offset + column
                worst = cosines[row, -1]
