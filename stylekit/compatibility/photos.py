"""Scores the pieces of whole photos, where the rest of the package scores single pieces."""

from collections.abc import Sequence

import numpy as np

from stylekit.compatibility.clashes import are_rivals
from stylekit.compatibility.stored import baseline_of, scorer_of
from stylekit.compatibility.traits import Floats, traits_of
from stylekit.compatibility.visibility import in_full_view
from stylekit.core.fit import Features
from stylekit.core.outfit import Outfit
from stylekit.core.pieces import region_of
from stylekit.core.ranking import Rows
from stylekit.core.style import Style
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


def judge_the_rest(
    lookbook: Lookbook, rows: Rows, outfit: Outfit, region: str, style: Style
) -> tuple[Floats, Floats]:
    """Judge some outfits as if they wore the piece in one region of another outfit.

    Returns their other pieces' share of a style, and the mean value of those with that piece.
    Both are (rows,), and a piece that does not go with it counts as -1.
    """
    baseline, features = baseline_of(lookbook), Features.of([outfit.analysis])
    kept = traits_of(features, baseline)[
        [list(map(region_of, features.pieces.kinds)).index(region)]
    ]
    others = lookbook.features[rows]
    traits, pieces = traits_of(others, baseline), others.pieces
    pairs = scorer_of(lookbook).pairs(kept, traits)
    weights = pieces.weights * ~are_rivals(kept, traits)[0]
    weights /= pieces.totals(weights).clip(min=1e-9)[pieces.outfits]
    shares = lookbook.snapshot.fit.piece_theta[lookbook.features.pieces.indices(rows), style.column]
    values = np.where(pairs.go[0], pairs.values[0], -1)
    return pieces.totals(weights * shares), pieces.totals(weights * values)
