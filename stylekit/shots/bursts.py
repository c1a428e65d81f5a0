"""Finds bursts: photos that were taken moments apart and show the same outfit."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import Swatches
from stylekit.core.fit import Features
from stylekit.core.pieces import KINDS, STYLE_SIZE, Pieces
from stylekit.core.ranking import Flags, Rows
from stylekit.core.shots import linked

LONGEST_GAP = 90  # seconds from one take to the next

_NEIGHBOURS = 8  # in time, that each photo is compared with; other photos may come between takes
# The limits were chosen on CCP's training split. See `benchmarks/bursts.py`.
_SAME_LOOK, _SAME_PIECE = 0.89, 0.7  # cosines
_SAME_COLOUR = 0.25  # a distance between logarithms of RGB
_MAIN_PIECE = 0.15  # of an outfit's area; smaller pieces come and go with the pose
_LIGHTNESS = 0.3  # counts for less than hue, since the exposure changes between takes
_BLACK_LEVEL = 30  # keeps the noise in a dark cloth from counting as a hue
_CHUNK = 2000

SwatchesOf = Callable[[Rows], Sequence[Swatches]]


def find_bursts(features: Features, swatches_of: SwatchesOf, rows: Rows, seconds: Rows) -> Rows:
    """Return, for every outfit, the row that stands for its burst.

    `rows` are the outfits that have a capture time, and `seconds` are those times.
    """
    order = np.lexsort((rows, seconds))
    rows, seconds = rows[order], seconds[order]
    bursts, same = np.arange(len(features)), SameOutfit(features, swatches_of)
    for step in range(1, _NEIGHBOURS + 1):
        first, second = rows[:-step], rows[step:]
        is_near = seconds[step:] - seconds[:-step] <= LONGEST_GAP
        is_open = is_near & (bursts[first] != bursts[second])
        first, second = first[is_open], second[is_open]
        is_same = same(first, second)
        bursts = linked(bursts, first[is_same], second[is_same])
    return bursts


class SameOutfit:
    """A test of whether two photos show the same outfit, in which every main piece must agree."""

    def __init__(self, features: Features, swatches_of: SwatchesOf) -> None:
        self._features, self._swatches_of = features, swatches_of
        self._colours = np.full((len(features), len(KINDS), 3), np.nan, np.float32)
        self._has_colours = np.zeros(len(features), bool)

    def __call__(self, first: Rows, second: Rows) -> Flags:
        """Tell, for each pair of rows, whether its outfits are the same."""
        is_same = np.zeros(len(first), bool)
        for start in range(0, len(first), _CHUNK):
            pairs = np.arange(start, min(start + _CHUNK, len(first)))
            for test in (self._same_look, self._same_pieces):  # the cheaper first
                pairs = pairs[test(first[pairs], second[pairs])]
            is_same[pairs] = True
        return is_same

    def _same_look(self, first: Rows, second: Rows) -> Flags:
        one, two = (_unit(self._features.looks[rows]) for rows in (first, second))
        return np.einsum("pd,pd->p", one, two) >= _SAME_LOOK

    def _same_pieces(self, first: Rows, second: Rows) -> Flags:
        """Tell whether each main piece has its like, in the same colour, in the other photo.

        Any kind of piece will do, since a jacket may be read as a top in the next take.
        """
        (one, main_one), (two, main_two) = (
            _by_kind(self._features.pieces[rows]) for rows in (first, second)
        )
        is_like = one @ two.transpose(0, 2, 1) >= _SAME_PIECE  # (pairs, kinds, kinds)
        is_unmatched = (main_one & ~is_like.any(2)) | (main_two & ~is_like.any(1))
        is_same = np.count_nonzero(is_unmatched, axis=1) == 0
        change = self._colours_of(first[is_same]) - self._colours_of(second[is_same])
        lightness = change.mean(2)
        hue = np.linalg.norm(change - lightness[..., None], axis=2)
        is_dyed = hue + _LIGHTNESS * abs(lightness) > _SAME_COLOUR  # not so if either is unknown
        is_same[is_same] = ~(is_dyed & (main_one & main_two)[is_same]).any(1)
        return is_same

    def _colours_of(self, rows: Rows) -> NDArray[np.float32]:
        """Return the logarithm of each piece's mean RGB, as (rows, kinds, 3), or NaN."""
        unread = np.unique(rows[~self._has_colours[rows]])
        for row, swatches in zip(unread.tolist(), self._swatches_of(unread), strict=True):
            for kind, colours in (swatches | {"dress": swatches.get("lower", [])}).items():
                if colours:
                    self._colours[row, KINDS.index(kind)] = _mean_rgb(colours)
        self._has_colours[unread] = True
        return np.log(self._colours[rows] + _BLACK_LEVEL)


def _by_kind(pieces: Pieces) -> tuple[NDArray[np.float32], Flags]:
    """Return the pieces' unit vectors, (outfits, kinds, size), and which are main pieces."""
    vectors = np.zeros((*pieces.worn.shape, STYLE_SIZE), np.float32)
    areas = np.zeros(pieces.worn.shape, np.float32)
    vectors[pieces.worn], areas[pieces.worn] = _unit(pieces.vectors), pieces.areas
    return vectors, areas > _MAIN_PIECE * areas.sum(1, keepdims=True)


def _unit(codes: NDArray[np.int8]) -> NDArray[np.float32]:
    vectors = codes.astype(np.float32)
    return vectors / np.sqrt(np.einsum("nd,nd->n", vectors, vectors)).clip(min=1)[:, None]


def _mean_rgb(colours: Sequence[tuple[str, float]]) -> tuple[float, float, float]:
    red = green = blue = total = 0.0
    for colour, share in colours:
        r, g, b = bytes.fromhex(colour[1:])
        red, green, blue, total = (
            red + share * r,
            green + share * g,
            blue + share * b,
            total + share,
        )
    return red / total, green / total, blue / total
