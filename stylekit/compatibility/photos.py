"""How well the pieces of some photos go together."""

from collections.abc import Sequence

import numpy as np

from stylekit.compatibility.stored import baseline_of, scorer_of
from stylekit.compatibility.traits import traits_of
from stylekit.compatibility.visibility import in_full_view
from stylekit.core.fit import Features
from stylekit.core.outfit import Outfit
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook

_TOO_FEW = "Give photos of at least two pieces, or one of a whole outfit."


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
