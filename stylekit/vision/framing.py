"""Cropping a part of a photo to one of a few grids of patches."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from stylekit.core.analysis import Box
from stylekit.vision.card import Grid


def nearest_grid(size: tuple[int, int], box: Box, grids: Sequence[Grid]) -> Grid:
    """Return the grid that distorts this part of a photo of this size the least."""
    tallness = box.height * size[1] / (box.width * size[0])
    return min(grids, key=lambda grid: abs(math.log(tallness * grid[1] / grid[0])))


def crop_to_grid(image: Image.Image, box: Box, grid: Grid, patch: int) -> NDArray[np.uint8]:
    """Crop the box and stretch it to the grid, as (rows x patch, columns x patch, 3)."""
    size = grid[1] * patch, grid[0] * patch
    window = box.in_pixels(image.size)
    return np.array(image.resize(size, Image.Resampling.BILINEAR, box=window, reducing_gap=2.0))
