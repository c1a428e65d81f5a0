"""Grouping a collection's near copies, and checking outside pictures against it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylekit.copies.neighbours import (
    WhitenedLooks,
    Whitening,
    cosines_of,
    earlier_neighbours,
    neighbours,
)
from stylekit.copies.verify import relative_height, same_picture
from stylekit.core.fit import UNCOMPARED, Copies
from stylekit.core.looks import Looks, pack_looks
from stylekit.core.ranking import Rows
from stylekit.core.reading import Quality
from stylekit.photos.quality import copy_score
from stylekit.photos.thumbnails import Edges
from stylekit.progress import Progress, quiet

_STAGE = "Looking for copies"
_LIKELY_COPY = 0.6  # a whitened cosine, to go by where only a sketch is at hand
_SUSPECT = 0.5  # a whitened cosine from which two pictures are worth comparing
_BLOCK = 2048


@dataclass(frozen=True)
class PhotoAccess:
    """What is known of some outfits' photos, by row."""

    points: WhitenedLooks
    has_tile: NDArray[np.bool_]
    tile: Callable[[int], bytes | None]
    wearer: Callable[[int], Edges]
    quality: Callable[[int], Quality | None]  # None if the file is out of reach


def find_copies(
    photos: PhotoAccess, known: Copies | None = None, progress: Progress = quiet
) -> Copies:
    """Group the near copies, and rank each group's members with the best first.

    Only the outfits that `known` has not compared cost any time.
    """
    known = known or Copies.unknown(len(photos.points))
    # An earlier grouping stands where there is no tile to check it by.
    is_new = (known.rank == UNCOMPARED) & ~known.with_copies(np.flatnonzero(~photos.has_tile))
    new, old = np.flatnonzero(is_new), np.flatnonzero(photos.has_tile & ~is_new)
    original, rank = known.separated(new).original.copy(), known.rank.clip(min=0)
    if not len(new):
        return Copies(original, rank)
    rows, grown = np.concatenate([old, new]), []
    points = photos.points[rows]
    for index, near in earlier_neighbours(points, len(old)):
        if (index - len(old)) % 100 == 0:
            progress(_STAGE, index - len(old), len(new))
        row = int(rows[index])
        for other in rows[near].tolist():
            if original[row] != original[other] and _are_copies(photos, row, other):
                original[original == original[row]] = original[other]
                grown.append(row)
    groups = np.unique(original[grown])
    for done, group in enumerate(groups):
        progress("Choosing the best copies", done, len(groups))
        members = _best_first(photos, np.flatnonzero(original == group))
        rank[members] = np.arange(len(members))
    return Copies(original, rank)


def _are_copies(photos: PhotoAccess, first: int, second: int) -> bool:
    tile, other = photos.tile(first), photos.tile(second)
    return bool(tile and other and same_picture(tile, other))


def _best_first(photos: PhotoAccess, members: Rows) -> Rows:
    """Sort the rows of one group of copies, the best to show first."""
    tiles = {row: tile for row in members.tolist() if (tile := photos.tile(row))}
    reference = next(iter(tiles.values()))

    def merit(row: int) -> float:
        if row in tiles and (quality := photos.quality(row)):
            return copy_score(quality, photos.wearer(row), relative_height(tiles[row], reference))
        return -np.inf

    return np.array(sorted(members.tolist(), key=merit, reverse=True))


class CopyChecker:
    """A check of whether pictures from elsewhere are already among some outfits."""

    def __init__(self, looks: Looks, tile: Callable[[int], bytes | None]) -> None:
        self._points, self._tile = Whitening.of_sample()(looks), tile

    def holds(self, look: NDArray[np.float16], tile: bytes | None) -> bool:
        """Return whether the picture with this look vector and tile is one of the outfits."""
        (point,) = Whitening.of_sample()(pack_looks(look[None]))
        for index in neighbours(point, self._points).tolist():
            if tile and (candidate := self._tile(index)):
                if same_picture(tile, candidate):
                    return True
            elif cosines_of(point, self._points[index]) >= _LIKELY_COPY:
                return True
        return False

    def suspects(self, looks: Looks) -> list[int]:
        """Return the indices of the `looks` that are near enough to an outfit to be compared."""
        points, nearest = Whitening.of_sample()(looks), np.zeros(len(looks), np.float32)
        for start in range(0, len(looks), _BLOCK):
            block = slice(start, start + _BLOCK)
            for offset in range(0, len(self._points), _BLOCK):
                cosines = cosines_of(points[block], self._points[offset : offset + _BLOCK])
                nearest[block] = np.maximum(nearest[block], cosines.max(1))
        return np.flatnonzero(nearest >= _SUSPECT).tolist()
