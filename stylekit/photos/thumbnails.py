"""A photo's gallery tile."""

import io

import numpy as np
from PIL import Image

Edges = tuple[float, float, float, float]  # left, top, right, bottom

TILE_SIZE = (280, 420)

_MARGIN = 1.1  # round the wearer in a tile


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
