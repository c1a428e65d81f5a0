"""A figure with its numbers, as PNG, SVG or CSV."""

import io
import os
import re
import threading
import warnings
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wcwidth import iter_graphemes, wcswidth

from stylekit.core.spreadsheets import csv_bytes
from stylekit.errors import StylekitError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INK, FAINT = "#26221f", "#8a8279"
CHART_FORMATS = ("png", "svg", "csv")  # any ending that Matplotlib writes can be added

_TITLE_COLUMNS_PER_INCH = 11.25
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name may hold dollar signs
    "svg.fonttype": "none",
    "svg.hashsalt": "latent-look",
    "font.size": 9,
    "text.color": INK,
    "axes.edgecolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_drawing = threading.Lock()  # Matplotlib's settings are shared by all threads


@dataclass(frozen=True)
class Chart:
    """A figure and its numbers, neither of which is worked out until it is asked for.

    `numbers` returns a header and rows, and `draw` fills an empty Matplotlib figure.
    """

    title: str
    numbers: Callable[[], Sequence[Sequence[object]]]
    draw: Callable[["Figure"], None]
    holds: str = "Chart"  # what a menu calls it, such as "Pie of 8 styles"
    draws_title: bool = False  # whether `draw` sets the title itself

    def file(self, form: str, titled: bool = True) -> bytes:
        """Return it as a file in one of `CHART_FORMATS`."""
        if form == "csv":
            return csv_bytes(self.numbers())
        from matplotlib import rc_context, rcParams
        from matplotlib.figure import Figure

        from stylekit.handover.fonts import font_families, make_legible

        with _drawing, rc_context(_STYLE), warnings.catch_warnings():
            rcParams["font.family"] = font_families()
            figure, out = Figure((8, 4.5), layout="constrained"), io.BytesIO()
            self.draw(figure)
            if titled and not self.draws_title:
                columns = int(_TITLE_COLUMNS_PER_INCH * figure.get_figwidth())
                figure.suptitle(shortened(self.title, columns), fontsize=12)
            make_legible(figure, transliterate=form != "svg")
            if form == "svg":  # whose viewer may have the glyph
                warnings.filterwarnings("ignore", "Glyph .* missing")
            figure.savefig(out, format=form, dpi=200, metadata={"Date": None})
        return out.getvalue()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it to a file that ends in .png or .svg, or in .csv for the numbers."""
        form = Path(path).suffix.casefold()[1:]
        if form not in CHART_FORMATS:
            raise StylekitError("A chart is saved as .png or .svg, and its numbers as .csv.")
        Path(path).expanduser().write_bytes(self.file(form))

    def _repr_png_(self) -> bytes:
        return self.file("png")


def shortened(text: str, most: int) -> str:
    """Cut the text to `most` columns, between whole characters. Chinese and emoji take two."""
    characters = list(iter_graphemes(text))
    ends = list(accumulate(max(1, wcswidth(character)) for character in characters))
    if not ends or ends[-1] <= most:
        return text
    return "".join(characters[: bisect_left(ends, most)]) + "…"


def file_name(title: str, ending: str) -> str:
    """Turn a title into a file name that every operating system takes."""
    stem = re.sub(r'[\\/:*?"<>|\s.]+', " ", title).strip()[-75:].strip()
    return f"{stem or 'Latent Look'}.{ending}"
