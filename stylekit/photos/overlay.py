"""Drawing an outfit's regions on its photo."""

import numpy as np
from PIL import Image, ImageFilter

from stylekit.core.analysis import Analysis, Part

_SIDE = 900
_TINT, _DIMMED = 0.07, 0.5  # a stronger tint would contradict the colour words beside it


def draw_regions(image: Image.Image, analysis: Analysis) -> Image.Image:
    """Garments tinted and outlined; all but the wearer is dimmed, which shows who was read."""
    scale = _SIDE / max(image.size)
    image = image.resize((max(1, round(image.width * scale)), max(1, round(image.height * scale))))
    mask = analysis.mask(image.size)
    parts = Image.fromarray(np.asarray(mask))
    edge = np.asarray(parts.filter(ImageFilter.MaxFilter(5))) != parts.filter(
        ImageFilter.MinFilter(5)
    )
    worn = np.asarray(parts) >= Part.OUTER
    opacity = np.where(worn, np.where(edge, 1.0, _TINT), (np.asarray(parts) == 0) * _DIMMED)
    return Image.composite(
        mask.convert("RGB"), image, Image.fromarray((opacity * 255).astype(np.uint8))
    )


def outline(mask: Image.Image, part: Part) -> list[tuple[float, float]]:
    """One polygon round all of a part, in fractions: a strip for each run of a row of the mask."""
    inside = np.pad(np.asarray(mask) == part, ((0, 0), (1, 1)))
    rows, edges = np.nonzero(np.diff(inside, axis=1))
    corners: list[tuple[int, int]] = []
    for top, left, right in zip(rows[::2], edges[::2], edges[1::2], strict=True):
        # Out from the photo's edge and back on the same line, which encloses nothing.
        strip = (left, top), (right, top), (right, top + 1), (left, top + 1), (left, top)
        corners += [(0, top), *strip, (0, top)]
    return [(x / mask.width, y / mask.height) for x, y in corners]
