"""Whether a picture from elsewhere is already among some outfits."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from stylekit.copies.neighbours import (
    WhitenedLooks,
    Whitening,
    cosines_of,
    earlier_neighbours,
    neighbours,
)
from stylekit.copies.verify import field_of, same_picture
from stylekit.core.fit import UNCOMPARED, Copies
from stylekit.core.looks import Looks, pack_looks
from stylekit.core.ranking import Rows
from stylekit.core.reading import Quality
from stylekit.photos.quality import merit_of
from stylekit.photos.thumbnails import Edges
from stylekit.progress import Progress, quiet

_STAGE = "Looking for copies"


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
    """Only the outfits that `known` has not compared cost any time."""
    known = known or Copies.unknown(len(photos.points))
    # An earlier grouping stands where there is no tile to check it by.
    is_new = (known.rank == UNCOMPARED) & ~known.of(np.flatnonzero(~photos.has_tile))
    new, old = np.flatnonzero(is_new), np.flatnonzero(photos.has_tile & ~is_new)
    original, rank = known.parted(new).original.copy(), known.rank.clip(min=0)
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
    tiles = {row: tile for row in members.tolist() if (tile := photos.tile(row))}
    reference = next(iter(tiles.values()))

    def merit(row: int) -> float:
        if row in tiles and (quality := photos.quality(row)):
            return merit_of(quality, photos.wearer(row), field_of(tiles[row], reference))
        return -np.inf

    return np.array(sorted(members.tolist(), key=merit, reverse=True))


_LIKELY_COPY = 0.6  # a whitened cosine, to go by where only a sketch is at hand
_SUSPECT, _BLOCK = 0.5, 2048


class CopyChecker:
    def __init__(self, looks: Looks, tile: Callable[[int], bytes | None]) -> None:
        self._points, self._tile = Whitening.of_sample()(looks), tile

    def holds(self, look: NDArray[np.float16], tile: bytes | None) -> bool:
        (point,) = Whitening.of_sample()(pack_looks(look[None]))
        return any(
            same_picture(tile, own)
            if tile and (own := self._tile(index))
            else cosines_of(point, self._points[index]) >= _LIKELY_COPY
            for index in neighbours(point, self._points).tolist()
        )

    def suspects(self, looks: Looks) -> list[int]:
        """The indices of those that are near enough to one of ours to be worth comparing."""
        points, nearest = Whitening.of_sample()(looks), np.zeros(len(looks), np.float32)
        for mine, theirs in product(
            range(0, len(self._points), _BLOCK), range(0, len(looks), _BLOCK)
        ):
            own = slice(theirs, theirs + _BLOCK)
            cosines = cosines_of(points[own], self._points[mine : mine + _BLOCK])
            nearest[own] = np.maximum(nearest[own], cosines.max(1))
        return np.flatnonzero(nearest >= _SUSPECT).tolist()
