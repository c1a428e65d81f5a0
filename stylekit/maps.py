"""A lookbook's outfits on a map, where near ones are alike."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike, NDArray
from safetensors.numpy import load_file, save

from stylekit.core.fit import Fit
from stylekit.core.ranking import Rows, top_k
from stylekit.core.style import Style, leading_style
from stylekit.errors import UnwritableError
from stylekit.lookbook import Lookbook
from stylekit.store.disk import write_whole
from stylekit.store.models import UNPARSABLE
from stylekit.styles.lens import Lens

Places = NDArray[np.float32]  # (outfits, 2), from 0 to SIDE

SIDE = 1000

_FILE = "map.safetensors"
_LANDMARKS, _FEWEST_PROJECTED = 2500, 5
_MARGIN = 30
_CHUNK = 5000


def places_of(fit: Fit) -> Places:
    """They are kept with the fit. New outfits are added, and move none that has a place."""
    assert fit.folder
    known = np.empty((0, 2), np.float32)
    with suppress(*UNPARSABLE):
        saved = load_file(fit.folder / _FILE)
        known, landmarks = saved["places"], int(saved["landmarks"][0])
    if len(known) >= len(fit.digests):
        return known[: len(fit.digests)]
    # Digests are random, so the first rows are a fair sample.
    if not len(known) or 2 * landmarks < min(_LANDMARKS, len(fit.digests)):
        known, landmarks = known[:0], min(_LANDMARKS, len(fit.digests))
    lens = Lens.fit(fit.features.looks[:landmarks])

    def points(rows: slice) -> NDArray[np.float32]:
        """With theta, so that a style's outfits lie together."""
        return np.hstack([lens(fit.features.looks[rows]), np.sqrt(fit.theta[rows])], dtype="f4")

    marks = points(slice(landmarks))
    places = [known if len(known) else _project(marks)]
    random, spacing = np.random.default_rng(len(known)), 0.25 * SIDE / landmarks**0.5
    for start in range(len(places[0]), len(fit.digests), _CHUNK):
        nearest = (points(slice(start, start + _CHUNK)) @ marks.T).argmax(1)
        places.append(places[0][nearest] + random.normal(0, spacing, (len(nearest), 2)))
    known = np.vstack(places, dtype=np.float32).clip(0, SIDE)
    with suppress(UnwritableError):
        write_whole(fit.folder / _FILE, save({"places": known, "landmarks": np.array([landmarks])}))
    return known


def _project(points: NDArray[np.float32]) -> Places:
    if len(points) < _FEWEST_PROJECTED or not np.ptp(points, axis=0).any():
        flat = np.arange(len(points))[:, None] * np.ones(2)
    else:
        from sklearn.manifold import TSNE  # only the first visit needs it

        perplexity = min(30, (len(points) - 1) / 3)
        flat = TSNE(perplexity=perplexity, max_iter=500, random_state=0).fit_transform(points)
    flat = (flat - flat.min(0)) / np.ptp(flat, axis=0).clip(min=1e-9)
    return (_MARGIN + flat * (SIDE - 2 * _MARGIN)).astype(np.float32)


def inside(places: Places, corners: NDArray[np.floating]) -> NDArray[np.bool_]:
    """Whether each place is within a polygon, by the even-odd rule."""
    (x, y), within = places.T, np.zeros(len(places), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            within ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return within


_LABEL_CELLS = 10  # to a side
_LABEL = 110, 36  # its width and height


class Map:
    """The first one of a fit takes some seconds."""

    def __init__(self, lookbook: Lookbook) -> None:
        self.lookbook, self.rows = lookbook, lookbook.shown
        self.places: Places = places_of(lookbook.found)[self.rows]
        self.columns = leading_style(lookbook.theta[self.rows])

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
            rows[top_k(-np.linalg.norm(places - places.mean(0), axis=1), len(rows))]
            if len(rows)
            else rows
        )
