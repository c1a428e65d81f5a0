"""A lookbook's outfits on a map, where near ones are alike."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike, NDArray
from safetensors.numpy import load_file, save
from wcwidth import wcswidth

from stylekit.core.fit import Fit
from stylekit.core.ranking import Rows, top_k
from stylekit.core.style import Style, leading_style
from stylekit.errors import UnwritableError
from stylekit.lookbook import Lookbook
from stylekit.maps import tsne
from stylekit.sample.shipped import MAP_FILE
from stylekit.store.disk import write_atomic
from stylekit.store.models import UNPARSABLE
from stylekit.styles.lens import Lens, unit_vectors

Places = NDArray[np.float32]  # (outfits, 2), from 0 to SIDE

SIDE = 1000
LONGEST_LABEL = 28  # columns of text

_LANDMARKS = 2500  # the most outfits that t-SNE places
_FEWEST_PROJECTED = 5
_MARGIN = 30
_CHUNK = 5000
_LABEL_CELLS = 10  # along a side of the grid in which a style's densest cell is found
_LETTER_WIDTH, _LABEL_HEIGHT = 18, 40  # on a phone, where labels cover the most of the map


def places_of(fit: Fit) -> Places:
    """Return the (outfits, 2) places of a fit's outfits, which are cached in its folder.

    t-SNE places the first rows, the landmarks, and every other outfit goes near the landmark that
    is most like it. So new outfits move no others, until there could be twice as many landmarks.
    """
    assert fit.folder
    known = np.empty((0, 2), np.float32)
    with suppress(*UNPARSABLE):
        saved = load_file(fit.folder / MAP_FILE)
        known, landmarks = saved["places"], int(saved["landmarks"][0])
    if len(known) >= len(fit.digests):
        return known[: len(fit.digests)]
    # Digests are random, so the first rows are a fair sample.
    if not len(known) or 2 * landmarks < min(_LANDMARKS, len(fit.digests)):
        known, landmarks = known[:0], min(_LANDMARKS, len(fit.digests))
    lens = Lens.fit(fit.features.looks[:landmarks])
    landmark_points = points_of(fit, lens, slice(landmarks))
    places = [known if len(known) else _project(landmark_points)]
    random, spacing = np.random.default_rng(len(known)), 0.25 * SIDE / landmarks**0.5
    for start in range(len(places[0]), len(fit.digests), _CHUNK):
        points = points_of(fit, lens, slice(start, start + _CHUNK))
        nearest = (points @ landmark_points.T).argmax(1)
        places.append(places[0][nearest] + random.normal(0, spacing, (len(nearest), 2)))
    known = np.vstack(places, dtype=np.float32).clip(0, SIDE)
    with suppress(UnwritableError):
        write_atomic(
            fit.folder / MAP_FILE, save({"places": known, "landmarks": np.array([landmarks])})
        )
    return known


def points_of(fit: Fit, lens: Lens, rows: slice) -> NDArray[np.float32]:
    """Return the vectors to project. They include theta, so that a style lies together."""
    leading = unit_vectors(fit.theta[rows] ** 3)
    return np.hstack([lens(fit.features.looks[rows]), leading], dtype="f4")


def _project(points: NDArray[np.float32]) -> Places:
    """Place (outfits, dimensions) points with t-SNE, or on a diagonal if too few or all alike."""
    if len(points) < _FEWEST_PROJECTED or not np.ptp(points, axis=0).any():
        flat = np.arange(len(points), dtype=np.float32)[:, None].repeat(2, axis=1)
    else:
        flat = tsne.embed(points)
    flat = (flat - flat.min(0)) / np.ptp(flat, axis=0).clip(min=1e-9)
    return (_MARGIN + flat * (SIDE - 2 * _MARGIN)).astype(np.float32)


def inside(places: Places, corners: NDArray[np.floating]) -> NDArray[np.bool_]:
    """Return whether each place is in a polygon of shape (corners, 2), by the even-odd rule."""
    (x, y), within = places.T, np.zeros(len(places), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            within ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return within


class Map:
    """The places of a lookbook's shown outfits.

    `rows`, `places` (outfits, 2) and `columns`, which holds the leading styles, are in one order.
    """

    def __init__(self, lookbook: Lookbook) -> None:
        self.lookbook, self.rows = lookbook, lookbook.shown
        self.places: Places = places_of(lookbook.stored_fit)[self.rows]
        self.columns = leading_style(lookbook.theta[self.rows])

    def labels(self) -> dict[Style, tuple[float, float]]:
        """Return a place for each style's name: the nearest above or below that covers no other."""
        boxes = np.empty((0, 3))  # x, y and half the width
        heights = np.arange(_LABEL_HEIGHT / 2, SIDE, _LABEL_HEIGHT / 4)
        for style in self.lookbook.by_share:
            x, y = self._densest_place(style).tolist()
            letters = min(LONGEST_LABEL, max(len(style.name), wcswidth(style.name)))
            half = _LETTER_WIDTH * (letters + 1) / 2
            x = min(max(x, half), SIDE - half)
            in_the_way = boxes[np.abs(boxes[:, 0] - x) < boxes[:, 2] + half, 1]
            covered = (np.abs(heights[:, None] - in_the_way) < _LABEL_HEIGHT).sum(1)
            y = heights[np.lexsort([np.abs(heights - y), covered])[0]]
            boxes = np.vstack([boxes, [x, y, half]])
        return dict(zip(self.lookbook.by_share, map(tuple, boxes[:, :2].tolist()), strict=True))

    def _densest_place(self, style: Style) -> Places:
        """Return where a style's outfits are densest. Their mean may lie between two islands."""
        places = self.places[self.columns == style.column]
        cells = (places * _LABEL_CELLS // SIDE).astype(int) @ [_LABEL_CELLS + 1, 1]
        return places[cells == np.bincount(cells).argmax()].mean(0)

    def within(self, corners: ArrayLike) -> Rows:
        """Return the outfits in a polygon, from its middle outwards."""
        chosen = inside(self.places, np.reshape(corners, (-1, 2)).astype(float))
        rows, places = self.rows[chosen], self.places[chosen]
        if not len(rows):
            return rows
        return rows[top_k(-np.linalg.norm(places - places.mean(0), axis=1), len(rows))]
