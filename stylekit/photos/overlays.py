"""A photo's regions, drawn over it or traced for a page to make links of."""

from functools import cached_property

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter

from stylekit.core.analysis import PART_COLOURS, Analysis, Part
from stylekit.photos.cutouts import find_matte

_SIDE = 900
_TRACED_SIDE = 256  # of a piece; half a cut-out's, since a page waits for all of them
_CLOSE_UP_SIDE = 128
_LINE_WIDTH = 5  # at twice the size
_TINT, _DIMMED = 0.07, 0.5  # a stronger tint would contradict the colour words beside it


class Overlay:
    """The shapes of all that is worn in an upright photo."""

    def __init__(self, image: Image.Image, analysis: Analysis) -> None:
        self._image, self._analysis = image, analysis
        self.mattes = {
            part: matte
            for part in Part
            if part >= Part.OUTER and (matte := find_matte(image, analysis, part, _TRACED_SIDE))
        }

    @cached_property
    def drawn(self) -> Image.Image:
        """The photo with its garments tinted and outlined, and all but the wearer dimmed."""
        scale = _SIDE / max(self._image.size)
        width, height = (max(1, round(side * scale)) for side in self._image.size)
        image = self._image.resize((width, height))
        stored = Image.fromarray(np.asarray(self._analysis.mask(image.size)) != Part.BACKGROUND)
        wearer = stored.convert("L").filter(ImageFilter.GaussianBlur(3))
        lines = Image.new("RGBA", (2 * width, 2 * height))  # reduced afterwards, to anti-alias
        pen = ImageDraw.Draw(lines)
        for part, matte in self.mattes.items():
            colour, mask = PART_COLOURS[part], matte.mask(image.size)
            wearer = ImageChops.lighter(wearer, mask)
            image.paste(colour, mask=mask.point(lambda level: round(_TINT * level)))
            for line in matte.outlines():
                pen.line((line * lines.size).ravel().tolist(), colour, _LINE_WIDTH, "curve")
        image = Image.composite(image, ImageEnhance.Brightness(image).enhance(_DIMMED), wearer)
        lines = lines.reduce(2)
        image.paste(lines, mask=lines)
        return image

    def outline(self, part: Part) -> list[list[float]]:
        """Return one polygon round all of a part, in fractions, to fill by the even-odd rule."""
        corners: list[list[float]] = []
        for line in self.mattes[part].outlines() if part in self.mattes else []:
            # Out from the photo's corner and back on the same line, which encloses nothing.
            corners += [*line.tolist(), [0, 0]]
        return corners

    def close_up(self, part: Part) -> Image.Image | None:
        """Return a small square of the photo round the largest stretch of a part, if it shows."""
        if not (lines := self.mattes[part].outlines() if part in self.mattes else []):
            return None
        points, size = max(lines, key=len) * self._image.size, np.array(self._image.size)
        low, high = points.min(0), points.max(0)
        side = np.clip(1.1 * np.sqrt((high - low).prod()), 1, size.min())
        corner = np.clip((low + high - side) / 2, 0, size - side)
        box = np.concatenate([corner, np.minimum(corner + side, size)]).tolist()
        return self._image.resize((_CLOSE_UP_SIDE, _CLOSE_UP_SIDE), box=tuple(box))
