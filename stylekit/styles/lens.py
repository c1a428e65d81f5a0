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

DIMENSIONS = 48
_MOOD_WEIGHT = 0.7  # of the spread in moods, beside 1 for the spread in everything


@dataclass(frozen=True)
class Lens:
    mean: NDArray[np.float32]
    axes: NDArray[np.float32]  # (look, dimensions)

    @classmethod
    def fit(cls, looks: Looks, dimensions: int = DIMENSIONS) -> Self:
        """Principal components of what assets/lens.toml leaves and stresses."""
        (kept, moods), mean = directions(), looks.mean(0)
        seen = unit_vectors((looks - mean) @ kept)
        gain = _MOOD_WEIGHT * np.linalg.norm(seen) / max(np.linalg.norm(seen @ moods), 1e-9)
        widening = np.hstack([np.eye(len(mean)), gain * moods])
        axes = _principal_axes(np.hstack([seen, gain * seen @ moods]), dimensions)
        return cls(mean.astype("f4"), (kept @ (widening @ axes)).astype("f4"))

    @classmethod
    def plain(cls, looks: Looks, dimensions: int = DIMENSIONS) -> Self:
        """Principal components of the looks as they are."""
        centred = looks - (mean := looks.mean(0))
        axes = _principal_axes(centred, dimensions)
        return cls(mean.astype("f4"), axes.astype("f4"))

    def __call__(self, looks: Looks) -> Points:
        # In 64 bits, so that rounding cannot make a row depend on how many come with it.
        return unit_vectors((looks - self.mean.astype(float)) @ self.axes)

    def scaled(self, weights: NDArray[np.float64]) -> Self:
        return replace(self, axes=(self.axes * weights).astype("f4"))


@cache
def directions() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """A matrix that takes out what is no part of style, and (look, moods)."""
    lens = load_file(bundled("assets", "lens.safetensors"))
    ignored, unsteady, moods = (lens[key].astype(float) for key in ("ignored", "unsteady", "moods"))
    whole = np.eye(moods.shape[1])
    return (whole - unsteady.T @ unsteady) @ (whole - ignored.T @ ignored), moods.T


def _principal_axes(rows: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    """By whichever way is quicker."""
    if 2 * len(rows) < rows.shape[1]:
        return np.linalg.svd(rows, full_matrices=False)[2][:count].T
    return np.linalg.eigh(rows.T @ rows)[1][:, -count:]


def unit_vectors(vectors: NDArray[np.floating]) -> Points:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
