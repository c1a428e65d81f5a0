"""Learns which pieces are worn together, by canonical correlation of two regions' vectors."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stylekit.index.nearest import Vector

_RIDGE = 0.5  # of the mean variance


@dataclass(frozen=True)
class Affinity:
    """Projections of two regions' piece vectors into one space, where pieces that match are near.

    Each has a mean (dimensions,) and axes (dimensions, components), scaled by their correlations.
    """

    given_mean: Vector
    given_axes: Vector
    other_mean: Vector
    other_axes: Vector

    @classmethod
    def fit(cls, given: Vector, other: Vector) -> Self:
        """Fit to two arrays (outfits, dimensions), with a row for each outfit that has both."""
        means = given.mean(0), other.mean(0)
        given, other = given - means[0], other - means[1]
        first, second = _whitening(given), _whitening(other)
        left, correlations, right = np.linalg.svd((given @ first).T @ (other @ second) / len(given))
        return cls(means[0], first @ left * correlations, means[1], second @ right.T * correlations)

    def direction(self, given: Vector) -> Vector:
        """Return the direction, among the other region's vectors, of what goes with a piece."""
        return self.other_axes @ ((given - self.given_mean) @ self.given_axes)

    def scores(self, given: Vector, others: Vector) -> Vector:
        """Return the cosine, in the shared space, of a piece with each row of `others`."""
        query = (given - self.given_mean) @ self.given_axes
        points = (others - self.other_mean) @ self.other_axes
        return points @ query / (np.linalg.norm(points, axis=1) * np.linalg.norm(query) + 1e-9)


def _whitening(centred: Vector) -> Vector:
    """Return the matrix that whitens centred rows, with a ridge."""
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    return axes / np.sqrt(variances + _RIDGE * variances.mean() + 1e-9)
