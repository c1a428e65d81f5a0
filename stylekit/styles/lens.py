"""Look vectors as points among which distance is a difference of style."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from stylekit.core.looks import Looks
from stylekit.locations import bundled

Points = NDArray[np.float64]  # unit vectors, a row per outfit

DIMENSIONS = 96
_MOOD_WEIGHT = 0.7  # of the spread in moods, beside 1 for the spread in everything


@dataclass(frozen=True)
class Lens:
    """A linear projection of look vectors onto the few axes that matter for style."""

    mean: NDArray[np.float32]
    axes: NDArray[np.float32]  # (look, dimensions)

    @classmethod
    def fit(cls, looks: Looks, dimensions: int = DIMENSIONS) -> Self:
        """Fit a PCA of (outfits, look), less what assets/lens.toml ignores, with moods stressed."""
        (kept, moods), mean = directions(), looks.mean(0)
        vectors = unit_vectors((looks - mean) @ kept)
        gain = _MOOD_WEIGHT * np.linalg.norm(vectors) / max(np.linalg.norm(vectors @ moods), 1e-9)
        widening = np.hstack([np.eye(len(mean)), gain * moods])
        axes = _principal_axes(np.hstack([vectors, gain * vectors @ moods]), dimensions)
        return cls(mean.astype("f4"), (kept @ (widening @ axes)).astype("f4"))

    @classmethod
    def plain(cls, looks: Looks, dimensions: int = DIMENSIONS) -> Self:
        """Fit a PCA of the (outfits, look) vectors as they are."""
        mean = looks.mean(0)
        axes = _principal_axes(looks - mean, dimensions)
        return cls(mean.astype("f4"), axes.astype("f4"))

    def __call__(self, looks: Looks) -> Points:
        """Project (outfits, look) vectors to (outfits, dimensions) unit vectors."""
        # In 64 bits, so that rounding cannot make a row depend on how many come with it.
        return unit_vectors((looks - self.mean.astype(float)) @ self.axes)

    def scaled(self, weights: NDArray[np.float64]) -> Self:
        """Return this lens with each axis multiplied by its weight."""
        return replace(self, axes=(self.axes * weights).astype("f4"))


@cache
def directions() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return a (look, look) matrix that removes what is not style, and the (look, moods) axes."""
    lens = load_file(bundled("assets", "lens.safetensors"))
    ignored, unsteady, moods = (lens[key].astype(float) for key in ("ignored", "unsteady", "moods"))
    identity = np.eye(moods.shape[1])
    return (identity - unsteady.T @ unsteady) @ (identity - ignored.T @ ignored), moods.T


def _principal_axes(rows: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    """Return the (columns, count) leading axes, by SVD or eigendecomposition: the quicker."""
    if 2 * len(rows) < rows.shape[1]:
        return np.linalg.svd(rows, full_matrices=False)[2][:count].T
    return np.linalg.eigh(rows.T @ rows)[1][:, -count:]


def unit_vectors(vectors: NDArray[np.floating]) -> Points:
    """Scale vectors to unit length along the last axis."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
