"""The few outfits that look enough like another for their pictures to be compared."""

from collections.abc import Iterator

import numba
import numpy as np
from numpy.typing import NDArray

from stylekit.core.looks import Looks, unpack_looks
from stylekit.core.ranking import Rows
from stylekit.sample import shipped

Points = NDArray[np.float32]

_DIMENSIONS = 128
_MOST_FITTED = 5000
_NEIGHBOURS = 6
_LEAST_COSINE = 0.45
_BLOCK, _OTHERS = 512, 8192


class Whitening:
    """Evens out the directions of look vectors, so that details count as much as garment types.

    The sample's outfits are added to `looks`, which may be too few to tell the directions.
    """

    def __init__(self, looks: Looks) -> None:
        seen = unpack_looks(np.vstack([looks[:_MOST_FITTED], shipped.looks()])).astype(np.float64)
        self._mean = seen.mean(0)
        variances, axes = np.linalg.eigh(np.cov(seen.T))
        self._axes = axes[:, -_DIMENSIONS:] / np.sqrt(variances[-_DIMENSIONS:])

    def __call__(self, looks: Looks) -> Points:
        points = np.empty((len(looks), _DIMENSIONS), np.float32)
        for start in range(0, len(looks), _OTHERS):
            some = (unpack_looks(looks[start : start + _OTHERS]) - self._mean) @ self._axes
            points[start : start + _OTHERS] = some / np.linalg.norm(some, axis=1, keepdims=True)
        return points


def earlier_neighbours(points: Points, first: int) -> Iterator[tuple[int, Rows]]:
    """Each index from `first` on, with the nearest indices before it, the nearest first.

    The search is exact, so a larger collection loses no copy to an approximate index.
    """
    for start in range(first, len(points), _BLOCK):
        block = points[start : start + _BLOCK]
        cosines = np.full((len(block), _NEIGHBOURS), _LEAST_COSINE, np.float32)
        nearest = np.full(cosines.shape, -1)
        for offset in range(0, start + len(block), _OTHERS):
            others = points[offset : min(offset + _OTHERS, start + len(block))]
            _keep_nearest(block @ others.T, start, offset, cosines, nearest)
        yield from ((index, own[own >= 0]) for index, own in enumerate(nearest, start))


def neighbours(point: Points, others: Points) -> Rows:
    """The indices among `others` that are nearest to one point."""
    cosines = others @ point
    close = np.flatnonzero(cosines > _LEAST_COSINE)
    return close[np.argsort(-cosines[close], kind="stable")[:_NEIGHBOURS]]


@numba.njit(nogil=True, cache=True)
def _keep_nearest(table: Points, start: int, offset: int, cosines: Points, nearest: Rows) -> None:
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
