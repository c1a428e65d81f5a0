"""A figure with its numbers, as PNG, SVG or CSV."""

import io
import os
import re
import threading
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stylekit.core.spreadsheets import csv_bytes
from stylekit.errors import StylekitError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INK, FAINT = "#26221f", "#8a8279"
FORMS = {"png": "image/png", "svg": "image/svg+xml", "csv": "text/csv"}

# DejaVu comes with Matplotlib. The others add the scripts that it lacks, where they are installed.
_FONTS = (
    "DejaVu Sans", "Noto Sans CJK JP", "Hiragino Sans", "Arial Unicode MS", "Microsoft YaHei",
    "Malgun Gothic", "Nirmala UI", "Segoe UI Emoji",
)  # fmt: skip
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
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        with _drawing, rc_context(_STYLE | {"font.family": _fonts()}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            self.draw(figure := Figure((8, 4.5), layout="constrained"))
            if titled:
                figure.suptitle(shortened(self.title, 90), fontsize=12)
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
    return text if len(text) <= most else text[: most - 1] + "…"


def file_name(title: str, ending: str) -> str:
    """One that every system takes."""
    stem = re.sub(r'[\\/:*?"<>|\s.]+', " ", title).strip()[-75:].strip()
    return f"{stem or 'Latent Look'}.{ending}"


@cache
def _fonts() -> list[str]:
    from matplotlib.font_manager import get_font_names

    return [*(name for name in _FONTS if name in get_font_names()), "sans-serif"]
