"""Detecting monochrome photos, and correcting the colour of the light."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from stylekit.core.analysis import Box

_SMALL = (64, 64)
_NO_HUE = 5  # levels of 255, which JPEG's own noise stays under
_MAX_TONING = 60
_PALE, _DIM, _BURNT_OUT = 0.7, 100, 252


def is_monochrome(image: Image.Image) -> bool:
    """Return whether a photo is black and white, or toned as sepia is: one tint per lightness."""
    rgb = np.asarray(image.resize(_SMALL, Image.Resampling.BOX), np.float32).reshape(-1, 3)
    lightness, tint = rgb.mean(1) / 255, rgb[:, [0, 2]] - rgb[:, [1]]
    curve = np.vander(2 * lightness - 1, 5)
    residual = tint - curve @ np.linalg.lstsq(curve, tint)[0]
    toning = abs(tint).max()  # where light and dark meet, a toned photo strays from its own curve
    return bool(toning < _MAX_TONING and np.quantile(abs(residual), 0.999) < _NO_HUE + toning / 4)


def white_balance(pixels: NDArray[np.uint8], scene: Image.Image, wearer: Box) -> NDArray[np.uint8]:
    """Return `pixels`, (height, width, 3), less half of any tint that the scene's whites have.

    Only half, since a cream wall in daylight looks like a white one under a lamp.
    """
    rgb = np.asarray(scene.resize(_SMALL, Image.Resampling.BOX), np.float32) + 1
    outside = np.ones(_SMALL, bool)
    left, top, right, bottom = map(round, wearer.in_pixels(_SMALL))
    outside[top:bottom, left:right] = False
    lightness, peak = rgb.mean(2), rgb.max(2)
    is_pale = (rgb.min(2) > _PALE * peak) & (peak < _BURNT_OUT)
    whites = rgb[outside & is_pale & (lightness >= max(_DIM, np.quantile(lightness, 0.8)))]
    if len(whites) < 0.01 * outside.size:
        return pixels
    return (pixels * np.sqrt(whites.mean() / whites.mean(0))).round().clip(0, 255).astype(np.uint8)
