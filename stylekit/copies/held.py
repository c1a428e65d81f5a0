"""Whether a picture from elsewhere is already among some outfits."""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from stylekit.copies.neighbours import Whitening, cosines_of, neighbours
from stylekit.copies.verify import same_picture
from stylekit.core.looks import Looks, pack_looks

_LIKELY_COPY = 0.6  # a whitened cosine, to go by where only a sketch is at hand
_SUSPECT, _BLOCK = 0.5, 2048


class Held:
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
