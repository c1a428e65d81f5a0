"""Ranking candidates anywhere from "same style, varied pieces" to "looks most alike"."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from stylekit.core.looks import Looks, cosine_similarity, unpack_looks
from stylekit.core.ranking import Rows, Theta, top_k

DEFAULT_ALIKE = 0.4
ALIKE_STEPS = (0.0, 0.2, DEFAULT_ALIKE, 0.7, 1.0)  # each of which changes the results
CANDIDATES = 100  # outfits found by style, and as many by look, which are then reranked

_LOOK_WEIGHT = 2.5  # cosines of looks span a narrower range than those of styles
_REPEAT_PENALTY = 0.6


def most_similar(
    theta: Theta, look: NDArray[np.float32], thetas: Theta, looks: Looks, alike: float, count: int
) -> Rows:
    """Return the indices of the outfits most like a (styles,) mixture and a (768,) look.

    `thetas` is (outfits, styles), and `looks` is (outfits, 768). `rank_matches` explains `alike`.
    """
    same_style, same_look = np.sqrt(thetas) @ np.sqrt(theta), cosine_similarity(looks, look)
    rows, pool = np.arange(len(looks)), max(CANDIDATES, count)
    if len(rows) > 2 * pool:
        rows = np.union1d(top_k(same_style, pool), top_k(same_look, pool))
    vectors = unpack_looks(looks[rows])
    return rows[rank_matches(same_style[rows], same_look[rows], vectors, alike, count)]


def rank_matches(
    same_style: NDArray[np.float32],
    same_look: NDArray[np.float32],
    looks: NDArray[np.float32],
    alike: float,
    count: int,
) -> Rows:
    """Return the indices of the best `count` candidates, the best first.

    `same_style` and `same_look` are (candidates,) similarities to the query, and `looks` is
    (candidates, 768). Towards `alike` = 0, a candidate loses for resembling one already chosen
    (maximal marginal relevance). At 1, only its likeness to the query counts.
    """
    relevance = (1 - alike) * same_style + alike * _LOOK_WEIGHT * same_look
    repeats = np.zeros(len(looks), np.float32)
    chosen: list[int] = []
    for _ in range(min(count, len(looks))):
        chosen.append(int((relevance - (1 - alike) * _REPEAT_PENALTY * repeats).argmax()))
        relevance[chosen[-1]] = -np.inf
        repeats = np.maximum(repeats, looks @ looks[chosen[-1]])
    return np.array(chosen, np.int64)


def extend_with_nearest(first: Rows, count: int, nearest: Callable[[int], Rows]) -> Rows:
    """Fill `first` up to `count` rows from `nearest`, so that a later page repeats nothing."""
    if len(first) >= count:
        return first[:count]
    rest = nearest(count + len(first))
    return np.concatenate([first, rest[~np.isin(rest, first)]])[:count]
