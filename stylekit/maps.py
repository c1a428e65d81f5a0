"""A lookbook's outfits on a map, where near ones are alike."""

import numpy as np
from numpy.typing import ArrayLike

from stylekit.core.ranking import Rows, best
from stylekit.core.style import Style, leading
from stylekit.lookbook import Lookbook
from stylekit.lookbook.projection import SIDE, Places, inside, places_of

_LABEL_CELLS = 10  # to a side
_LABEL = 110, 36  # its width and height


class Map:
    """The first one of a fit takes some seconds."""

    def __init__(self, lookbook: Lookbook) -> None:
        self.lookbook, self.rows = lookbook, lookbook.shown
        self.places: Places = places_of(lookbook.found)[self.rows]
        self.columns = leading(lookbook.theta[self.rows])

    def labels(self) -> dict[Style, tuple[float, float]]:
        """A place for each style's name. One that would cover another moves down."""
        placed: dict[Style, tuple[float, float]] = {}
        for style in self.lookbook.by_share:
            x, y = self._thickest(style).tolist()
            while any(
                abs(x - a) < _LABEL[0] and abs(y - b) < _LABEL[1] for a, b in placed.values()
            ):
                y -= _LABEL[1] / 4
            placed[style] = x, y
        return placed

    def _thickest(self, style: Style) -> Places:
        """Where its outfits lie thickest. Their mean may be between two islands."""
        own = self.places[self.columns == style.column]
        cells = (own * _LABEL_CELLS // SIDE).astype(int) @ [_LABEL_CELLS + 1, 1]
        return own[cells == np.bincount(cells).argmax()].mean(0)

    def within(self, corners: ArrayLike) -> Rows:
        """The outfits in a polygon, from its middle outwards."""
        chosen = inside(self.places, np.reshape(corners, (-1, 2)).astype(float))
        rows, places = self.rows[chosen], self.places[chosen]
        return (
            rows[best(-np.linalg.norm(places - places.mean(0), axis=1), len(rows))]
            if len(rows)
            else rows
        )
