"""Whether two tiles show the same picture. The limits were set on CCP's training photos."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from stylekit.copies.aligning import Floats, Placing, refine, search, warp

_SIZE = (70, 105)  # a quarter of a tile, which a JPEG decodes to directly
_GREY = np.full(3, 1 / 3, np.float32)
_LEAST_AGREEMENT = 0.9
_LEAST_OVERLAP = 0.15
_SAME_DETAIL = 0.9
_FLAT = 10  # levels of grey
_RIM = 3
_EDGE_SLACK = 0.4  # in pixels, for a copy that is softer or is laid over a little askew
_MOST_DIFFERENCE = 10
_REGRADE_SLACK, _MOST_REGRADE = 2.5, 20
_LEAST_TEXTURE = 1.0


def same_picture(first: bytes, second: bytes) -> bool:
    """The detail must agree as a whole, and the colour everywhere.

    Detail tells two shots of one pose apart, and colour two colourways made from one shot.
    """
    inner, outer, placing, _ = _place(first, second)
    if placing.agreement < _LEAST_AGREEMENT:
        return False
    by = refine(inner @ _GREY, outer @ _GREY, placing)
    laid_over, reached = warp(np.dstack([outer, _padding(outer)]), by)
    both = reached & (laid_over[..., 3] == 0) & ~_padding(inner)
    both, outer = ndimage.binary_erosion(both, iterations=_RIM), laid_over[..., :3]
    if both.mean() < _LEAST_OVERLAP:
        return False
    detail = _detail(inner), _detail(outer)
    a, b = detail[0][both], detail[1][both]
    if a @ b <= _SAME_DETAIL * np.linalg.norm(a) * np.linalg.norm(b):
        return False
    difference = np.abs(_blurred(inner - outer, 1)).max(2)
    beside = both.copy()
    beside[:, _SIZE[0] // 5 : -_SIZE[0] // 5] = False
    allowed = _MOST_DIFFERENCE + _EDGE_SLACK * np.minimum(_steepness(inner), _steepness(outer))
    # Scenery that has changed colour too is the sign of a filter. A plain backdrop shows nothing.
    if beside.any() and np.median(np.abs(detail[0][beside])) >= _LEAST_TEXTURE:
        allowed += _REGRADE_SLACK * min(_MOST_REGRADE, np.median(difference[beside]))
    return bool((difference <= allowed)[both].all())


def field_of(tile: bytes, reference: bytes) -> float:
    """How many times as tall a part of their picture `tile` shows as `reference` does."""
    inner, outer, placing, swapped = _place(tile, reference)
    scale = float(np.clip(refine(inner @ _GREY, outer @ _GREY, placing)[0], 0.25, 4))
    return 1 / scale if swapped else scale


def _place(first: bytes, second: bytes) -> tuple[Floats, Floats, Placing, bool]:
    """The tile that shows less, the other, the one's place in the other, and if they swapped."""
    a, b = _small(first), _small(second)
    greys = a @ _GREY, b @ _GREY
    forth, back = search(*greys), search(*reversed(greys))
    return (b, a, back, True) if back.agreement > forth.agreement else (a, b, forth, False)


def _small(tile: bytes) -> Floats:
    image = Image.open(io.BytesIO(tile))
    image.draft("RGB", _SIZE)
    return np.asarray(image, np.float32)


def _padding(picture: Floats) -> NDArray[np.bool_]:
    """The rows and columns that are of one colour."""
    grey = picture @ _GREY
    return (np.ptp(grey, axis=1) < _FLAT)[:, None] | (np.ptp(grey, axis=0) < _FLAT)


def _blurred(picture: Floats, spread: float) -> Floats:
    return ndimage.gaussian_filter(picture, spread, axes=(0, 1), truncate=3)


def _detail(picture: Floats) -> Floats:
    grey = picture @ _GREY
    return _blurred(grey, 0.8) - _blurred(grey, 2)


def _steepness(picture: Floats) -> Floats:
    slopes = np.hypot(*np.gradient(_blurred(picture, 1), axis=(0, 1))).max(2)
    return ndimage.maximum_filter(slopes, 3)
