"""A 16:9 slide, and the text, bars, swatches and photos that go on it. Lengths are in pixels."""

import io
import textwrap
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from PIL import Image
from wcwidth import wcswidth

from stylekit.handover.figures import INK, Chart, shortened
from stylekit.handover.moodboard import picture_of
from stylekit.lookbook.palettes import Palette
from stylekit.lookbook.tiles import Tile
from stylekit.sample import shipped

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

WIDTH, HEIGHT = 1920, 1080
LEFT, RIGHT, TOP, BOTTOM = 100, 1820, 310, 950  # of the body
PAPER, ACCENT, QUIET, RULE = "#faf8f4", "#9c4a2f", "#6f675f", "#ddd6cc"

_DPI = 200  # as `Chart.file` saves
_SANS, _SERIF = "Noto Sans", "STIXGeneral"  # which come with our fonts and with Matplotlib
_LETTER_WIDTHS = {_SANS: 0.53, _SERIF: 0.45}  # a generous mean, as a share of the size


class SlideCanvas:
    """A slide that is being drawn, with its origin at the top left."""

    def __init__(self, figure: "Figure") -> None:
        figure.set_layout_engine(None)
        figure.set_size_inches(WIDTH / _DPI, HEIGHT / _DPI)
        figure.set_facecolor(PAPER)
        self._figure, self._axes = figure, figure.add_axes((0, 0, 1, 1))
        self._axes.set(xlim=(0, WIDTH), ylim=(HEIGHT, 0))
        self._axes.set_axis_off()
        self.shows_sample = False

    def text(
        self,
        x: float,
        y: float,
        words: str,
        size: int,
        colour: str = INK,
        *,
        width: float = RIGHT - LEFT,
        lines: int = 1,
        serif: bool = False,
        align: str = "left",
    ) -> float:
        """Write text from `y` down, wrapped and cut to fit, and return where it ends."""
        family = _SERIF if serif else _SANS
        wrapped = _wrapped(words, int(width / size / _LETTER_WIDTHS[family]), lines)
        spacing = size * (1.12 if serif else 1.32)
        for number, line in enumerate(wrapped):
            baseline = y + size + number * spacing
            self._axes.text(x, baseline, line, color=colour, ha=align, **font(size, family))
        return y + len(wrapped) * spacing

    def label(self, x: float, y: float, words: str) -> None:
        """Write a small heading in capitals."""
        self.text(x, y, words.upper(), 19, QUIET)

    def box(
        self, x: float, y: float, width: float, height: float, colour: str, edge: str = "none"
    ) -> None:
        """Fill a rectangle."""
        corners = [x, x + width, x + width, x], [y, y, y + height, y + height]
        self._axes.fill(*corners, facecolor=colour, edgecolor=edge, linewidth=0.4)

    def photo(self, x: float, y: float, width: float, tile: Tile) -> float:
        """Place a tile's photo, and return where it ends."""
        self.shows_sample |= tile.collection == shipped.NAME
        bottom = y + 1.5 * width
        extent = x, x + width, bottom, y
        self._axes.imshow(picture_of(tile), extent=extent, aspect="auto", interpolation="lanczos")
        return bottom

    def strip(self, x: float, y: float, width: float, height: float, palette: Palette) -> None:
        """Fill a rectangle with a palette's colours, each as wide as it is worn."""
        swatches, left = palette.neutrals + palette.accents, x
        for swatch in swatches:
            part = width * swatch.share / sum(other.share for other in swatches)
            self.box(left, y, part, height, swatch.hex)
            left += part
        self.box(x, y, width, height, "none" if palette else RULE, QUIET)

    def swatches(self, x: float, y: float, width: float, height: float, palette: Palette) -> float:
        """Draw a row of neutrals above a row of accents, and return where they end."""
        pitch = width / max(5, len(palette.neutrals), len(palette.accents))
        size = min(22, int(pitch / 5.6))
        for title, swatches in (("Neutrals", palette.neutrals), ("Accents", palette.accents)):
            if not swatches:
                continue
            self.label(x, y, title)
            for number, swatch in enumerate(swatches):
                left, below = x + number * pitch, y + 36 + height
                self.box(left, y + 32, pitch - 8, height, swatch.hex, RULE)
                below = self.text(left, below, swatch.name.capitalize(), size)
                self.text(left, below - 2, swatch.hex.upper(), size - 2, QUIET)
            y += height + 2.6 * size + 54
        return y

    def plot(self, x: float, y: float, width: float, height: float) -> "Axes":
        """Return empty axes for a chart in this rectangle."""
        frame = x / WIDTH, 1 - (y + height) / HEIGHT, width / WIDTH, height / HEIGHT
        return self._figure.add_axes(frame, facecolor="none")


def font(size: int, family: str = _SANS) -> dict[str, Any]:
    """Return Matplotlib's settings for text of a size in pixels, in any script."""
    from stylekit.handover.fonts import font_families  # browsing starts without Matplotlib

    return {"fontsize": size * 72 / _DPI, "fontfamily": [family, *font_families()]}


def slide(kicker: str, headline: str, source: str, body: Callable[[SlideCanvas], None]) -> Chart:
    """Return a slide with a headline, what `body` draws below that, and a source line."""

    def draw(figure: "Figure") -> None:
        canvas = SlideCanvas(figure)
        canvas.text(LEFT, 72, kicker, 27, ACCENT)
        size = 76 if wcswidth(headline) <= 50 else 62
        canvas.text(LEFT, 118, headline, size, lines=2, serif=True)
        body(canvas)
        credit = f" Photos: {shipped.CREDIT}." if canvas.shows_sample else ""
        canvas.box(LEFT, 984, RIGHT - LEFT, 1.5, RULE)
        canvas.text(LEFT, 994, f"{source}{credit}", 19, QUIET, lines=2)

    return Chart(
        headline, lambda: [["headline", "source"], [headline, source]], draw, "Slide", True
    )


def deck(slides: Sequence[Chart]) -> bytes:
    """Return slides as one PDF, with a page for each."""
    first, *others = (Image.open(io.BytesIO(one.file("png"))).convert("RGB") for one in slides)
    pages = {"save_all": True, "append_images": others}
    first.save(file := io.BytesIO(), "PDF", resolution=144, quality=93, subsampling=0, **pages)
    return file.getvalue()


def _wrapped(text: str, columns: int, most: int) -> list[str]:
    """Break text into at most `most` lines, of which the last may be cut short."""
    letters = int(columns * len(text) / max(len(text), wcswidth(text), 1))  # some take two columns
    lines = textwrap.wrap(text, max(1, letters))
    if len(lines) == 2 and " " not in lines[1]:  # leave no word on a line by itself
        evened = textwrap.wrap(text, max(1, int(0.8 * letters)))
        lines = evened if len(evened) == 2 else lines
    if len(lines) > most:
        lines[most - 1 :] = [shortened(" ".join(lines[most - 1 :]), columns)]
    return lines
