"""Each piece's mixture of styles, under the topics that the sampler found."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from stylekit.core.fit import Features
from stylekit.core.ranking import Rows, Theta
from stylekit.core.style import StyleModel
from stylekit.core.vocabulary import Word
from stylekit.styles.lens import Lens, Points, unit_vectors
from stylekit.styles.marks import Marks
from stylekit.styles.piece_looks import PREFIX, PieceLooks, shipped_piece_looks

_CONCENTRATION = 14.0  # log odds for each unit of cosine
# A share of every piece is spread by much softer odds. Without it, all but a piece's nearest few
# styles would be as good as 0, and a thin mix would be ranked by noise.
_SOFT_SHARE, _SOFTENING = 0.15, 4.0


@dataclass(frozen=True)
class PieceStyles:
    """The posterior over styles of a piece, given its look and its words."""

    looks: PieceLooks
    marks: Marks
    centres: NDArray[np.float32]  # (styles, dimensions): each topic's mean look word
    log_priors: NDArray[np.float32]  # (styles,)

    @classmethod
    def fit(
        cls, mean_words: Points, features: Features, leading: Rows, words: Sequence[Word]
    ) -> Self:
        """Make it from the topics' mean look words, and the sampler's style for some outfits."""
        sizes = np.bincount(leading, minlength=len(mean_words)) + 1
        return cls(
            shipped_piece_looks(),
            Marks.fit(features, leading, len(mean_words), words),
            unit_vectors(mean_words).astype("f4"),
            np.log(sizes / sizes.sum()).astype("f4"),
        )

    def theta(self, features: Features, lens: Lens, words: Sequence[Word]) -> Theta:
        """Return the (pieces, styles) mixtures."""
        outfits = (features.looks - lens.mean.astype(float)) @ lens.axes
        points = outfits[features.pieces.outfits] + self.looks.offsets(features.pieces, lens.axes)
        log_odds = _CONCENTRATION * unit_vectors(points) @ self.centres.T + self.log_priors
        log_odds += self.marks.log_odds(features, words)
        sharp, soft = softmax(log_odds, axis=1), softmax(log_odds / _SOFTENING, axis=1)
        return ((1 - _SOFT_SHARE) * sharp + _SOFT_SHARE * soft).astype(np.float32)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Return the arrays that a `StyleModel` stores, by name."""
        return (
            {"piece.centres": self.centres, "piece.log_priors": self.log_priors}
            | {PREFIX + name: array for name, array in asdict(self.looks).items()}
            | {f"mark.{name}": array for name, array in asdict(self.marks).items()}
        )

    @classmethod
    def of(cls, model: StyleModel) -> Self | None:
        """Rebuild it from a model's arrays, if the model reads pieces."""
        if not (looks := PieceLooks.of(model)):
            return None
        return cls(looks, Marks(**model.arrays_under("mark.")), **model.arrays_under("piece."))
