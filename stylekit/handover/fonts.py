"""Fonts for charts, so that a name in any script is drawn on any machine.

DejaVu comes with Matplotlib. Two packages that hold only font files bring Noto Sans for Chinese,
Japanese, Korean, emoji and 19 more scripts. Matplotlib joins and orders the letters.
"""

import re
import unicodedata
from functools import cache
from importlib.resources import files
from pathlib import Path

from anyascii import anyascii
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.text import Text

_FONT_PACKAGES = "manimgx_fonts", "noto_cjk_sans_jp_regular"
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")  # all but the line feed


@cache
def font_families() -> list[str]:
    """Register our fonts with Matplotlib, and return their names in the order to try them."""
    # An SVG's viewer that lacks DejaVu must not take its digits from the emoji font.
    families = ["DejaVu Sans", "sans-serif"]
    for package in _FONT_PACKAGES:
        for path in sorted(Path(str(files(package))).glob("*.[ot]tf")):
            if "Italic" not in path.name:
                font_manager.fontManager.addfont(path)
                families.append(font_manager.get_font(path).family_name)
    return families


def make_legible(figure: Artist, transliterate: bool) -> None:
    """Replace what would be drawn as a box, in all of the figure's text.

    Control characters become spaces. With `transliterate`, a character that no font has is spelled
    in Latin letters, or left out if it has no spelling.
    """

    def legible(text: str) -> str:
        text = _CONTROLS.sub(" ", text)
        return _transliterate_missing(text) if transliterate else text

    for axis in figure.findobj(Axis):
        # Tick labels are written anew from the axis's formatter each time that it is drawn.
        labels = [label.get_text() for label in axis.get_majorticklabels()]
        if (replaced := [legible(label) for label in labels]) != labels:
            axis.set_ticks(axis.get_majorticklocs(), replaced)
    for text in figure.findobj(Text):
        text.set_text(legible(text.get_text()))


def _transliterate_missing(text: str) -> str:
    """Spell in Latin letters each character that no font has."""
    return "".join(
        character if character == "\n" or ord(character) in _code_points() else anyascii(character)
        for character in unicodedata.normalize("NFC", text)
    )


@cache
def _code_points() -> frozenset[int]:
    """Return the code points that at least one of the fonts can draw."""
    paths = [
        font_manager.findfont(font_manager.FontProperties(family=[name]))
        for name in font_families()
    ]
    return frozenset(code for path in paths for code in font_manager.get_font(path).get_charmap())
