"""Which pieces a photo stands for, and how well those of several photos go together."""

from collections.abc import Sequence

import numpy as np

from stylekit.compatibility.stored import baseline_of, scorer_of
from stylekit.compatibility.traits import traits_of
from stylekit.core.fit import Features
from stylekit.core.outfit import Outfit
from stylekit.core.pieces import DRESS, LOWER, OUTER, SHOES, UPPER, Pieces
from stylekit.core.ranking import Flags
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook

_TOO_FEW = "Give photos of at least two pieces, or one of a whole outfit."
_UNCOVERED = 0.6  # the least area of a top or a bottom, beside the outer layer's over it
_NO_SLIVER = 0.4  # the least area of a garment beside the largest, in a photo of part of a figure
_NO_SPECK = 0.025  # the least area of any piece, beside the largest


def in_full_view(pieces: Pieces) -> Flags:
    """Flag the pieces of which enough shows to judge them by, and to offer them.

    The edge of the jeans under a shirt is not one, nor is the strip of a top under a jacket.
    """
    areas = np.zeros(pieces.worn.shape, np.float32)
    areas[pieces.worn] = pieces.areas
    largest, outer = areas.max(1)[pieces.outfits], areas[pieces.outfits, OUTER]
    is_figure = pieces.worn[:, SHOES] & pieces.worn[:, [OUTER, UPPER, DRESS]].any(1)
    least = np.where(is_figure, _NO_SPECK, _NO_SLIVER)[pieces.outfits] * largest
    is_covered = np.isin(pieces.kinds, [UPPER, DRESS]) & (pieces.areas < _UNCOVERED * outer)
    is_covered |= (pieces.kinds == LOWER) & (pieces.areas < _UNCOVERED / 2 * outer)
    return (pieces.areas >= least) & ~is_covered


def compatibility(lookbook: Lookbook, outfits: Sequence[Outfit]) -> float:
    """Return how well the pieces that these photos show go together, from 0 to 1."""
    if not outfits:
        raise StylekitError(_TOO_FEW)
    features = Features.of([outfit.analysis for outfit in outfits])
    pieces = traits_of(features, baseline_of(lookbook))[
        np.flatnonzero(in_full_view(features.pieces))
    ]
    if len(pieces) < 2:
        raise StylekitError(_TOO_FEW)
    return scorer_of(lookbook).score(pieces)
