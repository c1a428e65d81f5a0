"""The cells of a sheet, which are tidied text or a spreadsheet's own numbers."""

import re
import unicodedata

from stylekit.core.text import printable
from stylekit.tables.formats import Number

Cell = str | Number
Row = tuple[int, list[Cell]]  # with its number in the file


def text_of(cell: Cell) -> str:
    """Return a cell as plain text, without a number's format."""
    return cell if isinstance(cell, str) else f"{cell.value:.15g}"


def tidy(cell: str) -> str:
    """Remove stray spaces and invisible characters, and the ="007" that keeps a code's zeros."""
    if not cell.isascii() or not cell.isprintable():
        cell = unicodedata.normalize("NFC", printable(re.sub("[\0\u200b\ufeff]", "", cell)))
    cell = " ".join(cell.split())
    return cell[2:-1] if cell.startswith('="') and re.fullmatch(r'="[^"]*"', cell) else cell
