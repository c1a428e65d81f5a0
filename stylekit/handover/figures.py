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
FORMS = {"png": "image/png", "svg": "image/svg+xml", "csv": "text/csv"}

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
    """`numbers` gives a header and rows. Nothing is worked out until it is asked for."""

    title: str
    numbers: Callable[[], Sequence[Sequence[object]]]
    draw: Callable[["Figure"], None]

    def file(self, form: str, titled: bool = True) -> bytes:
        if form == "csv":
            return csv_bytes(self.numbers())
        from matplotlib import rc_context, rcParams
        from matplotlib.figure import Figure

        from stylekit.handover.fonts import font_families, make_legible

        with _drawing, rc_context(_STYLE), warnings.catch_warnings():
            rcParams["font.family"] = font_families()
            self.draw(figure := Figure((8, 4.5), layout="constrained"))
            if titled:
                columns = int(_TITLE_COLUMNS_PER_INCH * figure.get_figwidth())
                figure.suptitle(shortened(self.title, columns), fontsize=12)
            make_legible(figure, transliterate=form != "svg")
            if form == "svg":  # whose viewer may have the glyph
                warnings.filterwarnings("ignore", "Glyph .* missing")
            figure.savefig(out := io.BytesIO(), format=form, dpi=200, metadata={"Date": None})
        return out.getvalue()

    def save(self, path: str | os.PathLike[str]) -> None:
        """By its ending: .png, .svg, or .csv for the numbers."""
        if (form := Path(path).suffix.casefold()[1:]) not in FORMS:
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
    """One that every system takes."""
    stem = re.sub(r'[\\/:*?"<>|\s.]+', " ", title).strip()[-75:].strip()
    return f"{stem or 'Latent Look'}.{ending}"
