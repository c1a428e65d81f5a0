"""Pictures made from a photo: its gallery tile, and its regions drawn over it."""

import io

import numpy as np
from PIL import Image, ImageFilter

from stylekit.core.analysis import Analysis, Part

Edges = tuple[float, float, float, float]  # left, top, right, bottom

TILE_SIZE = (280, 420)

_MARGIN = 1.1  # round the wearer in a tile
_OVERLAY_SIDE = 900
_TINT, _DIMMED = 0.07, 0.5  # a stronger tint would contradict the colour words beside it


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


def draw_regions(image: Image.Image, analysis: Analysis) -> Image.Image:
    """Tint and outline the garments, and dim all but the wearer to show who was read."""
    scale = _OVERLAY_SIDE / max(image.size)
    image = image.resize((max(1, round(image.width * scale)), max(1, round(image.height * scale))))
    mask = analysis.mask(image.size)
    parts = Image.fromarray(np.asarray(mask))
    grown, shrunk = parts.filter(ImageFilter.MaxFilter(5)), parts.filter(ImageFilter.MinFilter(5))
    edge = np.asarray(grown) != shrunk
    worn = np.asarray(parts) >= Part.OUTER
    opacity = np.where(worn, np.where(edge, 1.0, _TINT), (np.asarray(parts) == 0) * _DIMMED)
    return Image.composite(
        mask.convert("RGB"), image, Image.fromarray((opacity * 255).astype(np.uint8))
    )


def outline(mask: Image.Image, part: Part) -> list[tuple[float, float]]:
    """Return one polygon round all of a part, in fractions: a strip for each run in a mask row."""
    inside = np.pad(np.asarray(mask) == part, ((0, 0), (1, 1)))
    rows, edges = np.nonzero(np.diff(inside, axis=1))
    corners: list[tuple[int, int]] = []
    for top, left, right in zip(rows[::2], edges[::2], edges[1::2], strict=True):
        # Out from the photo's edge and back on the same line, which encloses nothing.
        strip = (left, top), (right, top), (right, top + 1), (left, top + 1), (left, top)
        corners += [(0, top), *strip, (0, top)]
    return [(x / mask.width, y / mask.height) for x, y in corners]
