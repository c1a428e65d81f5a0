"""Ranks the pieces of a rack as partners for some given ones."""

import numpy as np

from stylekit.compatibility.reasons import reason_for
from stylekit.compatibility.scorer import OutfitScorer
from stylekit.compatibility.traits import Floats
from stylekit.completing.rack import CLEAR_PHOTO, Rack
from stylekit.core.ranking import Rows, top_k

_WEIGHED = 10  # candidates for each that is returned
_RESEMBLANCE, _TWIN = (
    0.4,
    0.4,
)  # the cost of a candidate's cosine with an earlier one, and of a twin


def best_partners(
    rack: Rack, given: Rack, scorer: OutfitScorer, count: int, bonus: Floats | float = 0
) -> Rows:
    """Return up to `count` pieces that go with all the given ones, the best first, and varied."""
    pairs = scorer.pairs(given.traits, rack.traits)
    merits = pairs.values.mean(0) + CLEAR_PHOTO * rack.clarity + bonus
    fitting = np.flatnonzero(pairs.go.all(0))
    best = fitting[top_k(merits[fitting], _WEIGHED * count)]
    vectors = rack.traits.vectors[best]
    repeats = _RESEMBLANCE * (vectors @ vectors.T).clip(min=0) + _TWIN * rack[best].twins(
        rack[best]
    )
    merits, costs, chosen = merits[best], np.zeros(len(best)), list[int]()
    for _ in range(min(count, len(best))):
        chosen.append(int((merits - costs).argmax()))
        merits[chosen[-1]], costs = -np.inf, np.maximum(costs, repeats[chosen[-1]])
    return best[chosen]


def reason_between(first: Rack, second: Rack, scorer: OutfitScorer) -> str:
    """Say why two pieces go together, each of which is alone on its rack."""
    are_liked = scorer.pairs(first.traits, second.traits).are_liked[0, 0]
    return reason_for(first.traits, second.traits, are_liked)
