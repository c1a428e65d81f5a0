"""Which pieces are worn together: canonical correlation between two regions' vectors."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stylekit.index.nearest import Vector

_RIDGE = 0.5  # of the mean variance


@dataclass(frozen=True)
class Affinity:
    given_mean: Vector
    given_axes: Vector
    other_mean: Vector
    other_axes: Vector

    @classmethod
    def fit(cls, given: Vector, other: Vector) -> Self:
        """A row of each for every outfit that has both pieces."""
        means = given.mean(0), other.mean(0)
        given, other = given - means[0], other - means[1]
        first, second = _whitening(given), _whitening(other)
        left, strengths, right = np.linalg.svd((given @ first).T @ (other @ second) / len(given))
        return cls(means[0], first @ left * strengths, means[1], second @ right.T * strengths)

    def direction(self, given: Vector) -> Vector:
        """Among the other region's vectors, towards those that go with this piece."""
        return self.other_axes @ ((given - self.given_mean) @ self.given_axes)

    def scores(self, given: Vector, others: Vector) -> Vector:
        """Cosines."""
        one, many = (
            (given - self.given_mean) @ self.given_axes,
            (others - self.other_mean) @ self.other_axes,
        )
        return many @ one / (np.linalg.norm(many, axis=1) * np.linalg.norm(one) + 1e-9)


def _whitening(centred: Vector) -> Vector:
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    return axes / np.sqrt(variances + _RIDGE * variances.mean() + 1e-9)
