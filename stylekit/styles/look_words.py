"""Look words: one more language, for what no attribute names."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylekit.core.looks import Looks
from stylekit.styles.lens import Lens, Points, unit

_WORDS = 900
_PULL = 0.8  # of a word towards the centre of its group
_REACH = 0.9  # the words that an outfit has, as a share of those of an average style
_STRANGE = 0.64  # of the median nearness
_HALVING_OUTFITS = 90  # measured on street photos that a fit had not seen
_LEAST_SHARE = 0.03  # of all words, or the attributes would outvote them


@dataclass(frozen=True)
class LookWords:
    """Each word is a look of the collection, and an outfit has the words most like it."""

    mean: NDArray[np.float32]
    axes: NDArray[np.float32]  # (look, dimensions)
    anchors: NDArray[np.float32]  # (words, dimensions)
    each: NDArray[np.int64]  # one number: the words per outfit
    least: NDArray[np.float64] = field(default_factory=lambda: np.array([-np.inf]))  # nearness

    @classmethod
    def around(cls, lens: Lens, points: Points, their_centres: Points, n_styles: int) -> Self:
        """`points` are in random order."""
        anchors = unit(points + _PULL * unit(their_centres))[:_WORDS]
        each = max(1, round(max(_REACH / n_styles, _LEAST_SHARE) * len(anchors)))
        return cls(lens.mean, lens.axes, anchors.astype("f4"), np.array([each]))

    def counts(self, looks: Looks) -> sparse.csr_array:
        """(outfits, words). A row of zeros, which stands for no outfit, gets no words."""
        closeness = Lens(self.mean, self.axes)(looks) @ self.anchors.T
        each = int(self.each[0])
        least = np.partition(closeness, -each, axis=1)[:, -each, None]
        return sparse.csr_array(((closeness >= least) & looks.any(1, keepdims=True)).view("u1"))

    def knowing(self, looks: Looks) -> Self:
        """With these, which it was made from, as the outfits that are usual."""
        # A new outfit is less near than they are to words and axes that they gave themselves.
        usual = np.median(self._nearness(looks)) * len(looks) / (len(looks) + _HALVING_OUTFITS)
        return replace(self, least=np.array([_STRANGE * usual]))

    def strangers(self, looks: Looks) -> NDArray[np.bool_]:
        """The outfits that even their nearest words are far from."""
        return (self._nearness(looks) < self.least) & looks.any(1)

    def _nearness(self, looks: Looks) -> NDArray[np.float64]:
        """The lens would make a unit vector of the least trace, so here it comes second."""
        closeness = unit(looks - self.mean.astype(float)) @ self.axes @ self.anchors.T
        nearest = max(1, round(_LEAST_SHARE * len(self.anchors)))
        return np.partition(closeness, -nearest, axis=1)[:, -nearest:].mean(1)
