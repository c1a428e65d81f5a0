"""The reasons why two pieces cannot be offered together. Each gives (first, second) flags."""

import numpy as np

from stylekit.compatibility.dress_code import dress_code
from stylekit.compatibility.traits import UNNAMED, Traits
from stylekit.core.pieces import DRESS, KINDS, LOWER, OUTER, UPPER
from stylekit.core.ranking import Flags

_SAME_CLOTH = 0.6  # the cosine of two pieces' vectors, which the halves of a suit reach
_CHILD_SIZED, _SIZES_APART = 1.3, 1.2  # in smallness

_RIVALS = np.eye(len(KINDS), dtype=bool)
_RIVALS[DRESS, [UPPER, LOWER]] = _RIVALS[[UPPER, LOWER], DRESS] = True


def are_rivals(first: Traits, second: Traits) -> Flags:
    """Flag pieces that take the same place, as two bottoms do, or a dress and a skirt."""
    return _RIVALS[first.kinds][:, second.kinds]


def are_one_cloth(first: Traits, second: Traits) -> Flags:
    """Flag pieces that have the same print in the same colours, as a set does."""
    same_print = (first.prints[:, None] == second.prints) & (second.prints != UNNAMED)
    same_colour = first.colours @ second.colours.T > 0
    return same_print & same_colour & (first.vectors @ second.vectors.T > _SAME_CLOTH)


def miss_in(first: Traits, second: Traits, level: int) -> Flags:
    """Flag pieces that share no occasion or no weather. `level` is FORMALITY or WARMTH."""
    (low, high), (other_low, other_high) = first.ranges[:, level].T, second.ranges[:, level].T
    return (low[:, None] > other_high) | (high[:, None] < other_low)


def differ_in_size(first: Traits, second: Traits) -> Flags:
    """Flag a child's piece with one that is plainly larger."""
    these, those = first.smallness[:, None], second.smallness
    return (np.maximum(these, those) > _CHILD_SIZED) & (np.abs(these - those) > _SIZES_APART)


def fight_in_colour(first: Traits, second: Traits) -> Flags:
    """Flag pieces whose colours fight, unless one picks up an accent of the other."""
    code = dress_code()
    echoes = (first.colours * code.is_accent) @ second.colours.T > 0
    return (first.colours @ code.discords @ second.colours.T > 0) & ~echoes


def fight_in_pattern(first: Traits, second: Traits) -> Flags:
    """Flag two prints, unless they are one cloth."""
    return np.outer(first.is_busy, second.is_busy) & ~are_one_cloth(first, second)


def layer_badly(first: Traits, second: Traits) -> Flags:
    """Flag a blazer over a hoodie and the like, and denim on denim."""
    is_covering = np.isin(first.kinds, [OUTER, UPPER])[:, None] | np.isin(
        second.kinds, [OUTER, UPPER]
    )
    double_denim = np.outer(first.is_denim, second.is_denim) & is_covering
    return dress_code().never[first.articles][:, second.articles] | double_denim
