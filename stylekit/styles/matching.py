"""Recognising old styles among those of a new fit."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from stylekit.core.ranking import Theta

_SAME_STYLE = 0.45  # a correlation


def pair_styles(
    first: Theta, second: Theta
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float32]]:
    """Pair the styles of two (outfits, styles) thetas of the same outfits, one to one.

    Returns the columns in `first`, their partners in `second`, and each pair's correlation.
    """
    # Centred, since every outfit holds a little of every style, which makes any two look alike.
    centred = [theta - theta.sum(0) / max(1, len(theta)) for theta in (first, second)]
    unit = [theta / np.linalg.norm(theta, axis=0).clip(min=1e-9) for theta in centred]
    correlations = unit[0].T @ unit[1]
    rows, columns = linear_sum_assignment(correlations, maximize=True)
    return rows, columns, correlations[rows, columns]


def predecessors(new: Theta, old: Theta) -> dict[int, int]:
    """Map each new style to the old one that held much the same outfits, where there is one."""
    pairs = zip(*pair_styles(new, old), strict=True)
    return {int(style): int(before) for style, before, alike in pairs if alike >= _SAME_STYLE}


def overlaps(first: Theta, second: Theta) -> NDArray[np.float64]:
    """Return the Dice overlap of each gallery of `first` with its partner's in `second`."""
    counts = _contingency_table(first, second)
    dice = 2 * counts / (counts.sum(1, keepdims=True) + counts.sum(0)).clip(min=1)
    rows, columns = linear_sum_assignment(dice, maximize=True)
    return np.bincount(rows, dice[rows, columns], len(dice)).astype(float)


def agreement(first: Theta, second: Theta) -> float:
    """Return the share of outfits that have the same top style, with styles paired one to one."""
    counts = _contingency_table(first, second)
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / len(first))


def _contingency_table(first: Theta, second: Theta) -> NDArray[np.float64]:
    """Count the outfits by their top style in each theta: (first's styles, second's styles)."""
    counts = np.zeros((first.shape[1], second.shape[1]))
    np.add.at(counts, (first.argmax(1), second.argmax(1)), 1)
    return counts
