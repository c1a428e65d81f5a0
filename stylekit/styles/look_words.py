"""Look words: one more language, for what no attribute names."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy import sparse

from stylekit.locations import bundled

DIMENSIONS = 48
_WORDS = 600
_MOOD_WEIGHT = 0.7  # of the spread in moods, beside 1 for the spread in everything
# The share of the words that an outfit has, for a few styles and for many.
_STYLES, _REACH = (4, 8, 16), (0.15, 0.05, 0.03)


@dataclass(frozen=True)
class LookWords:
    """Each word is an outfit of the collection, and an outfit has the words most like it."""

    mean: NDArray[np.float32]
    axes: NDArray[np.float32]  # (look, dimensions)
    anchors: NDArray[np.float32]  # (words, dimensions)
    each: NDArray[np.int64]  # one number: the words per outfit

    @classmethod
    def fit(cls, looks: NDArray[np.int8], random: np.random.Generator) -> Self:
        """Principal components, seen through the lens that assets/lens.toml describes."""
        lens = load_file(bundled("assets", "lens.safetensors"))
        ignored, moods = lens["ignored"].astype(float), lens["moods"].astype(float).T
        mean = looks.mean(0)
        unsteady, whole = lens["unsteady"].astype(float), np.eye(len(mean))
        kept = (whole - unsteady.T @ unsteady) @ (whole - ignored.T @ ignored)
        centred = looks - mean
        seen = centred @ kept
        gain = _MOOD_WEIGHT * np.linalg.norm(seen) / max(np.linalg.norm(seen @ moods), 1e-9)
        widened = np.hstack([kept, gain * kept @ moods])
        spread = widened.T @ (centred.T @ centred) @ widened
        axes = widened @ np.linalg.eigh(spread)[1][:, -DIMENSIONS:]
        anchors = centred[random.permutation(len(looks))[:_WORDS]] @ axes
        anchors /= np.linalg.norm(anchors, axis=1, keepdims=True).clip(min=1e-9)
        return cls(mean.astype("f4"), axes.astype("f4"), anchors.astype("f4"), np.array([1]))

    def for_styles(self, n_styles: int) -> Self:
        """The more styles there are, the smaller the neighbourhood that should share words."""
        reach = np.interp(n_styles, _STYLES, _REACH)
        return replace(self, each=np.array([max(1, round(reach * len(self.anchors)))]))

    def counts(self, looks: NDArray[np.int8]) -> sparse.csr_array:
        """(outfits, words). A row of zeros, which stands for no outfit, gets no words."""
        # In 64 bits, so that rounding cannot make a row depend on how many come with it.
        closeness = (looks - self.mean.astype(float)) @ self.axes @ self.anchors.T
        each = int(self.each[0])
        least = np.partition(closeness, -each, axis=1)[:, -each, None]
        return sparse.csr_array(((closeness >= least) & looks.any(1, keepdims=True)).view("u1"))
