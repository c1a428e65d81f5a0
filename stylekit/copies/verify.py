"""Checking whether two tiles show the same picture. The limits come from CCP's training photos."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from stylekit.copies.aligning import Alignment, Picture, refine, search, warp

_SIZE = (70, 105)  # a quarter of a tile, which a JPEG decodes to directly
_GREY = np.full(3, 1 / 3, np.float32)
_MIN_CORRELATION = 0.9
_MIN_OVERLAP = 0.15
_SAME_DETAIL = 0.9
_FLAT = 10  # levels of grey
_RIM = 3
_EDGE_SLACK = 0.4  # in pixels, for a copy that is softer or is laid over a little askew
_MAX_DIFFERENCE = 10
_REGRADE_SLACK, _MAX_REGRADE = 2.5, 20
_MIN_TEXTURE = 1.0


def same_picture(first: bytes, second: bytes) -> bool:
    """Return whether two tiles agree in detail as a whole, and in colour everywhere.

    Detail tells two shots of one pose apart, and colour two colourways made from one shot.
    """
    inner, outer, alignment, _ = _align(first, second)
    if alignment.agreement < _MIN_CORRELATION:
        return False
    transform = refine(inner @ _GREY, outer @ _GREY, alignment)
    laid_over, reached = warp(np.dstack([outer, _padding(outer)]), transform)
    overlap = reached & (laid_over[..., 3] == 0) & ~_padding(inner)
    overlap, outer = ndimage.binary_erosion(overlap, iterations=_RIM), laid_over[..., :3]
    if overlap.mean() < _MIN_OVERLAP:
        return False
    detail = _detail(inner), _detail(outer)
    a, b = detail[0][overlap], detail[1][overlap]
    if a @ b <= _SAME_DETAIL * np.linalg.norm(a) * np.linalg.norm(b):
        return False
    difference = np.abs(_blurred(inner - outer, 1)).max(2)
    beside = overlap.copy()
    beside[:, _SIZE[0] // 5 : -_SIZE[0] // 5] = False
    allowed = _MAX_DIFFERENCE + _EDGE_SLACK * np.minimum(_steepness(inner), _steepness(outer))
    # Scenery that has changed colour too is the sign of a filter. A plain backdrop shows nothing.
    if beside.any() and np.median(np.abs(detail[0][beside])) >= _MIN_TEXTURE:
        allowed += _REGRADE_SLACK * min(_MAX_REGRADE, np.median(difference[beside]))
    return bool((difference <= allowed)[overlap].all())


def relative_height(tile: bytes, reference: bytes) -> float:
    """Return how many times as tall a part of their picture `tile` shows as `reference` does."""
    inner, outer, alignment, swapped = _align(tile, reference)
    scale = float(np.clip(refine(inner @ _GREY, outer @ _GREY, alignment)[0], 0.25, 4))
    return 1 / scale if swapped else scale


def _align(first: bytes, second: bytes) -> tuple[Picture, Picture, Alignment, bool]:
    """Align two tiles whichever way round agrees best.

    Returns the one that shows less, the other, the first's place in the second, and whether they
    were swapped.
    """
    a, b = _small(first), _small(second)
    greys = a @ _GREY, b @ _GREY
    forth, back = search(*greys), search(*reversed(greys))
    return (b, a, back, True) if back.agreement > forth.agreement else (a, b, forth, False)


def _small(tile: bytes) -> Picture:
    """Decode a tile at a quarter of its size, as (height, width, 3)."""
    image = Image.open(io.BytesIO(tile))
    image.draft("RGB", _SIZE)
    return np.asarray(image, np.float32)


def _padding(picture: Picture) -> NDArray[np.bool_]:
    """Return a (height, width) mask of the rows and columns that are of one colour."""
    grey = picture @ _GREY
    return (np.ptp(grey, axis=1) < _FLAT)[:, None] | (np.ptp(grey, axis=0) < _FLAT)


def _blurred(picture: Picture, spread: float) -> Picture:
    return ndimage.gaussian_filter(picture, spread, axes=(0, 1), truncate=3)


def _detail(picture: Picture) -> Picture:
    """Return the fine detail in grey, as a difference of Gaussians."""
    grey = picture @ _GREY
    return _blurred(grey, 0.8) - _blurred(grey, 2)


def _steepness(picture: Picture) -> Picture:
    """Return the strongest colour gradient at or next to each pixel."""
    slopes = np.hypot(*np.gradient(_blurred(picture, 1), axis=(0, 1))).max(2)
    return ndimage.maximum_filter(slopes, 3)
