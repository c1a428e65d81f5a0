"""Recognising old styles among those of a new fit."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

_SAME_STYLE = 0.5


def pair_styles(
    first: NDArray[np.float32], second: NDArray[np.float32]
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float32]]:
    """The best one-to-one pairing of two thetas of the same outfits, and each pair's cosine."""
    unit = [theta / np.linalg.norm(theta, axis=0).clip(min=1e-9) for theta in (first, second)]
    cosines = unit[0].T @ unit[1]
    rows, columns = linear_sum_assignment(cosines, maximize=True)
    return rows, columns, cosines[rows, columns]


def predecessors(new: NDArray[np.float32], old: NDArray[np.float32]) -> dict[int, int]:
    """new style -> the old style that held much the same outfits, where there is one."""
    pairs = zip(*pair_styles(new, old), strict=True)
    return {int(style): int(before) for style, before, cosine in pairs if cosine >= _SAME_STYLE}


def overlaps(first: NDArray[np.float32], second: NDArray[np.float32]) -> NDArray[np.float64]:
    """For each style of `first`, the Dice overlap of its gallery with its partner's in `second`."""
    both = shared_outfits(first, second)
    dice = 2 * both / (both.sum(1, keepdims=True) + both.sum(0)).clip(min=1)
    rows, columns = linear_sum_assignment(dice, maximize=True)
    return np.bincount(rows, dice[rows, columns], len(dice)).astype(float)


def agreement(first: NDArray[np.float32], second: NDArray[np.float32]) -> float:
    """The share of outfits that have the same top style, with styles matched one to one."""
    both = shared_outfits(first, second)
    return float(both[linear_sum_assignment(both, maximize=True)].sum() / len(first))


def shared_outfits(first: NDArray[np.float32], second: NDArray[np.float32]) -> NDArray[np.float64]:
    both = np.zeros((first.shape[1], second.shape[1]))
    np.add.at(both, (first.argmax(1), second.argmax(1)), 1)
    return both
