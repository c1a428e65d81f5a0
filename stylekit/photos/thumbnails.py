"""A photo's gallery tile."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image

from stylekit.core.analysis import WHOLE_PHOTO, Analysis, outfit_frame

Edges = tuple[float, float, float, float]  # left, top, right, bottom

TILE_SIZE = (280, 420)

_MARGIN = 1.1  # round the wearer in a tile
# A mask is stretched to one of a few grids, so a photo may be this much wider than its mask says.
# The likeliest come first, and win a tie.
_STRETCHES = sorted(1.02 ** np.arange(-11, 12), key=lambda stretch: abs(stretch - 1))
_ANY_HEIGHT = 1000  # of a photo whose shape is all that matters


def jpeg_bytes(image: Image.Image, quality: int = 80) -> bytes:
    """Encode an image as a JPEG."""
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def make_tile(image: Image.Image, wearer: Edges) -> bytes:
    """Return a portrait JPEG around the wearer, whose box is in fractions of the photo."""
    window = tile_window(image.size, wearer)
    return jpeg_bytes(image.resize(TILE_SIZE, Image.Resampling.HAMMING, window, reducing_gap=2))


def tile_window(size: tuple[int, int], wearer: Edges) -> Edges:
    """Return the part of a photo that its tile shows, in pixels."""
    left, top, right, bottom = np.array(wearer) * (*size, *size)
    aspect = TILE_SIZE[0] / TILE_SIZE[1]
    height = max(bottom - top, (right - left) / aspect, 40) * _MARGIN
    height = min(height, size[1], size[0] / aspect)
    width = height * aspect
    x = np.clip((left + right - width) / 2, 0, max(0, size[0] - width))
    y = np.clip((top + bottom - height) / 2, 0, max(0, size[1] - height))
    return x, y, min(x + width, size[0]), min(y + height, size[1])


def same_tile(first: bytes, second: bytes) -> bool:
    """Return whether two tiles are equal, but for what another JPEG library would change."""
    a, b = (np.asarray(Image.open(io.BytesIO(tile)), np.int16) for tile in (first, second))
    return bool(np.abs(a - b).mean() < 0.5 and np.abs(a - b).max() < 24)


def analysis_of_tile(tile: Image.Image, analysis: Analysis) -> Analysis:
    """Return an analysis whose mask lies over the photo's tile, as if that were the whole photo.

    Where the tile lies depends on the photo's shape, which the mask gives only roughly. So this
    takes the shape at which the mask's edges best follow the tile's.
    """
    mask, frame = Image.open(io.BytesIO(analysis.mask_png)), outfit_frame(analysis.wearer)
    grid = TILE_SIZE[0] // 2, TILE_SIZE[1] // 2
    pixels = np.asarray(tile.convert("RGB").resize(grid, Image.Resampling.BOX), np.float32)
    contrasts = [np.sqrt(np.abs(np.diff(pixels, axis=axis)).sum(2)) for axis in (0, 1)]

    def laid_over(stretch: float) -> Image.Image:
        size = round(_ANY_HEIGHT * stretch * aspect), _ANY_HEIGHT
        window = np.reshape(tile_window(size, analysis.wearer), (2, 2)) / size
        extent = (window - frame[:2]) / (frame.width, frame.height) * mask.size
        return mask.transform(grid, Image.Transform.EXTENT, extent.ravel().tolist())

    def contrast_on_edges(labels: Image.Image) -> float:
        edges = [contrasts[axis][np.diff(np.asarray(labels), axis=axis) != 0] for axis in (0, 1)]
        return float(np.concatenate([*edges, [0]]).mean())

    aspect = (mask.width / frame.width) / (mask.height / frame.height)
    file = io.BytesIO()
    max(map(laid_over, _STRETCHES), key=contrast_on_edges).save(file, "PNG")
    return replace(analysis, wearer=WHOLE_PHOTO, mask_png=file.getvalue())
