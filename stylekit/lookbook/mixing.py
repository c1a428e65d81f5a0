"""Mixing styles and walking between them (the paper's equation 2 and figure 9).

Here `theta` is (outfits, styles), and a style is given by its column.
"""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Rows, Theta, top_k

BLEND = 0.2  # an outfit blends the styles of which it holds at least this much
MOST_MIXED = 5  # styles in one mix
EVEN_WEIGHT = 50  # the weight that a style starts with, out of 100
RESULTS = 12  # outfits that a mix shows
STOPS = range(0, 101, 5)  # of the slider between two styles, as the second one's percentage

_TRACE = 0.05  # less of a style than this makes no blend, however little was asked for


def mix_relevance(theta: Theta, weights: Mapping[int, float]) -> NDArray[np.float32]:
    """Return each outfit's MixRelevance: the minimum over styles t of theta[t] / w[t].

    The weights w are scaled to sum to 1. A weight of 0 drops its style.

    As one style's weight rises, an outfit can overtake another only if it holds more of that
    style. So the top k never lose any of it, as long as k stays the same.
    """
    total = sum(weights.values())
    if not 0 < total < np.inf or min(weights.values()) < 0:
        raise ValueError("Weights must not be negative, and at least one must be above 0.")
    return np.min([theta[:, style] * (total / w) for style, w in weights.items() if w > 0], axis=0)


def blend_threshold(weights: Collection[float]) -> float:
    """Return the least MixRelevance of an outfit that blends styles with these weights.

    For two styles in equal parts, that is BLEND of each. It rises where a style's weight is so
    small that a mere trace of it would pass, and from 1 on it is out of reach.
    """
    smallest = min(weight for weight in weights if weight > 0) / sum(weights)
    return max(2 * BLEND, round(_TRACE / smallest, 6))


def blend_counts(theta: Theta) -> NDArray[np.int64]:
    """Count the outfits that blend each pair of styles, as (styles, styles) with a 0 diagonal."""
    holds = (theta >= BLEND).astype(np.float32)
    counts = (holds.T @ holds).astype(np.int64)
    np.fill_diagonal(counts, 0)
    return counts


def walk(theta: Theta, first: int, second: int, steps: int) -> Rows:
    """Return outfits that go by degrees from one style to the other, none of them twice."""
    chosen: list[int] = []
    # The middle has the fewest good outfits, so it chooses first.
    for share in sorted(np.linspace(0, 1, steps), key=lambda share: abs(share - 0.5)):
        ranked = top_k(mix_relevance(theta, {first: 1 - share, second: share}), steps)
        chosen += [int(row) for row in ranked if row not in chosen][:1]
    rows = np.array(chosen, np.int64)
    return rows[np.argsort(theta[rows, second] / (theta[rows, first] + theta[rows, second]))]
