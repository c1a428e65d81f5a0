"""A figure as wide as a two-column page, laid out in inches and saved as PDF and PNG."""

import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from matplotlib import style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle, Wedge
from matplotlib.text import Text
from PIL import Image
from wcwidth import wcswidth, wrap

from stylekit.handover.figures import INK, shortened
from stylekit.handover.fonts import font_families, make_legible

WIDTH = 6.875  # inches, the width of the text in ICCV's template
LINE = 0.125  # inches from one line of text to the next
TILE_ASPECT = 1.5  # a photo's height over its width

_FONT_SIZE, _SMALL_FONT_SIZE, _DPI, _MARGIN = 7, 6, 300, 0.04
_WIDEST_ASCII = 1.11 * _FONT_SIZE / 72  # inches, of a bold W
_ANCHORS = {"left": 0.0, "center": 0.5, "right": 1.0}


def print_style() -> AbstractContextManager[None]:
    """Return the context in which sheets are drawn and saved, whatever the user's matplotlibrc."""
    # It would warn of each fallback font that has no bold face.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    settings = {
        "font.size": _FONT_SIZE,
        "text.parse_math": False,  # a label may hold dollar signs
        "pdf.fonttype": 42,  # publishers refuse Matplotlib's default, Type 3
    }
    return style.context(["default", settings])


class FigureSheet:
    """A drawing whose x and y are inches from its top left corner. It grows with what is drawn."""

    def __init__(self) -> None:
        self.figure, self.bottom = Figure(dpi=_DPI), 0.0
        FigureCanvasAgg(self.figure)  # which measures the text
        self._axes = self.figure.add_axes((0, 0, 1, 1))
        self._axes.set_axis_off()

    def next_row(self, gap: float) -> float:
        """Return the y that is `gap` below all that has been drawn, or 0 on an empty sheet."""
        return self.bottom + gap if self.bottom else 0.0

    def text(
        self,
        x: float,
        y: float,
        width: float,
        words: str,
        lines: int = 1,
        colour: str = INK,
        weight: str = "normal",
        align: str = "left",
    ) -> float:
        """Write text in a box from (x, y), and return the y below it.

        It is wrapped to the box's width, and cut short if it takes more than `lines`.
        """
        probe = Text(text=" ".join(words.split()), weight=weight, figure=self.figure)
        if not words.isascii():  # looking through every font is slow, so only when need be
            probe.set_fontfamily(font_families())
        make_legible(probe, transliterate=True)
        wrapped = _fitted(probe, width, lines)
        left, font = x + _ANCHORS[align] * width, probe.get_fontproperties()
        for line in wrapped:
            y += LINE
            self._axes.text(left, y - 0.25 * LINE, line, color=colour, font=font, ha=align)
        return self._reach(y)

    def photo(self, x: float, y: float, width: float, image: Image.Image, frame: str = "") -> float:
        """Draw a tile, in a frame of that colour if one is given, and return the y below it."""
        height = width * TILE_ASPECT
        self._axes.imshow(image, extent=(x, x + width, y + height, y), aspect="auto")
        if frame:
            self._axes.add_patch(Rectangle((x, y), width, height, fill=False, ec=frame, lw=1.5))
        return self._reach(y + height)

    def block(self, x: float, y: float, width: float, height: float, colour: str) -> float:
        """Draw a filled rectangle, and return the y below it."""
        self._axes.add_patch(Rectangle((x, y), width, height, fc=colour, lw=0))
        return self._reach(y + height)

    def pie(self, x: float, y: float, size: float, slices: Sequence[tuple[float, str]]) -> None:
        """Draw a pie of (share, colour) slices in a square, clockwise from the top."""
        angle, radius = -90.0, size / 2
        for share, colour in slices:
            start, angle = angle, angle + 360 * share
            centre = x + radius, y + radius
            self._axes.add_patch(Wedge(centre, radius, start, angle, fc=colour, ec="white", lw=0.5))
        self._reach(y + size)

    def save(self, stem: Path) -> None:
        """Write `stem`.pdf, in which all but the photos is vectors, and `stem`.png."""
        right, bottom = WIDTH + _MARGIN, self.bottom + _MARGIN
        self._axes.set(xlim=(-_MARGIN, right), ylim=(bottom, -_MARGIN))
        self.figure.set_size_inches(right + _MARGIN, bottom + _MARGIN)
        self.figure.savefig(stem.with_suffix(".pdf"), metadata={"CreationDate": None})
        self.figure.savefig(stem.with_suffix(".png"), pil_kwargs={"compress_level": 3})

    def _reach(self, y: float) -> float:
        self.bottom = max(self.bottom, y)
        return y


def _fitted(text: Text, width: float, most: int) -> list[str]:
    """Break a text into at most `most` lines, none of which is drawn wider than `width` inches.

    If one of its words is too wide, the text is given a smaller size first.
    """
    words = text.get_text()
    if len(words) * _WIDEST_ASCII <= width and words.isascii():
        return [words]

    def inches(line: str) -> float:
        text.set_text(line)
        return text.get_window_extent().width / _DPI

    if inches(max(words.split(" "), key=wcswidth)) > width:
        text.set_fontsize(_SMALL_FONT_SIZE)
    columns, lines = wcswidth(words), [words]
    while columns > 2 and (widest := max(map(inches, lines))) > width:
        columns = max(2, min(columns - 1, round(1.1 * columns * width / widest)))
        lines = wrap(words, columns)
        if len(lines) > most:
            lines[most - 1 :] = [shortened(" ".join(lines[most - 1 :]), columns)]
    return lines
