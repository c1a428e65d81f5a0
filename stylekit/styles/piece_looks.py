"""A look vector for each piece, so that whatever scores an outfit's look can score its pieces."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from stylekit.core.fit import Features
from stylekit.core.lessons import Scorer
from stylekit.core.looks import LOOK_SCALE
from stylekit.core.pieces import Pieces
from stylekit.core.style import StyleModel
from stylekit.locations import bundled

FILE = bundled("assets", "piece_looks.safetensors")
PREFIX = "piece_look."  # of its arrays in a model
# A probe is learned from a few whole outfits, so it tells pieces apart less surely than a topic.
_PROBE_CONTRAST = 0.5


@dataclass(frozen=True)
class PieceLooks:
    """A linear map from piece vectors to packed look vectors.

    A piece's look is its outfit's, moved by how the piece differs from the outfit's mean piece. So
    the pieces' looks average to the outfit's, and a piece alone has the look of its photo.
    """

    usual: NDArray[np.float16]  # (kinds, STYLE_SIZE): being a shoe, say, is no matter of style
    to_look: NDArray[np.float16]  # (STYLE_SIZE, look)

    @classmethod
    def of(cls, model: StyleModel) -> "PieceLooks | None":
        """Return the map that a model was fitted with, if it tells an outfit's pieces apart."""
        return cls(**model.arrays_under(PREFIX)) if model.reads_pieces else None

    def offsets(self, pieces: Pieces, axes: NDArray[np.floating]) -> NDArray[np.float64]:
        """Return each piece's look less its outfit's, along (look, n) axes, as (pieces, n)."""
        # In 64 bits, so that rounding cannot make a row depend on how many come with it.
        direct = self._to_look @ axes
        moved = np.einsum("pv,vn->pn", pieces.vectors, direct, optimize=axes.shape[1] > 1)
        moved -= (self.usual @ direct)[pieces.kinds]
        return moved - pieces.totals(moved * pieces.sizes[:, None])[pieces.outfits]

    @cached_property
    def _to_look(self) -> NDArray[np.float64]:
        return self.to_look.astype(float)


def score_pieces(
    scorer: Scorer, features: Features, piece_looks: PieceLooks | None
) -> NDArray[np.float32]:
    """Return each piece's log odds, (pieces,). With no map, a piece has its outfit's."""
    log_odds = scorer(features.looks)[features.pieces.outfits]
    if piece_looks:
        axis = scorer.weights[:, None] / LOOK_SCALE
        log_odds += _PROBE_CONTRAST * piece_looks.offsets(features.pieces, axis)[:, 0]
    return log_odds


@cache
def shipped_piece_looks() -> PieceLooks:
    """Load the map for today's nets."""
    return PieceLooks(**load_file(FILE))
