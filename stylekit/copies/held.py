"""Whether a picture from elsewhere is already among some outfits."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from stylekit.copies.comparing import same_picture
from stylekit.copies.neighbours import Whitening, cosines_of, neighbours
from stylekit.core.looks import Looks, pack_looks

_LIKELY_COPY = 0.6  # a whitened cosine, to go by where only a sketch is at hand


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
