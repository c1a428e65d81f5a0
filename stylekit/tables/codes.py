"""Telling codes and lists of sizes from the numbers and dates that they resemble."""

import re
from collections.abc import Sequence
from itertools import pairwise

from stylekit.tables.table import folded

_OF_DATES = re.compile(r"\b(date|datum|fecha|day|added|created|updated|released|launched)\b")
_OF_MONEY = re.compile(r"price|cost|cogs|margin|rrp|preis|prix|precio|prezzo|[$€£¥₹]")
_OF_CODES = re.compile(
    r"\b(sku|code|ref|reference|id|no|nr|number|ean|upc|gtin|mpn|barcode|model|style|version)\b"
    r"|nummer|#"
)
_OF_SIZES = re.compile(r"\b(sizes?|größen?|grössen?|tailles?|tallas?|tagli[ae]|maten|maat)\b")
_PADDED_OR_LONG = re.compile(r"0\d+|\d{16,}")
_ONE_SIZE = re.compile(r"\d+([.,]5|\.0)?")
_SEVERAL_NUMBERS = re.compile(r"\d+([,/-]\d+)+")
_DECIMAL = re.compile(r"\d+\.\d+")
_WIDEST_SIZE_STEP = 4


def is_about_dates(column_name: str) -> bool:
    """Tell whether a column's name says that it holds dates."""
    return bool(_OF_DATES.search(folded(column_name)))


def holds_codes(column_name: str, cells: Sequence[str]) -> bool:
    """Tell whether a column's different typed cells would lose something as numbers or dates."""
    name = folded(column_name)
    if is_about_dates(name):
        return False
    if any(map(_PADDED_OR_LONG.fullmatch, cells)):
        return True
    if _OF_MONEY.search(name):
        return False
    numeric = [cell for cell in cells if cell[0].isdigit()]
    if _OF_CODES.search(name):
        return not all(cell.isdigit() for cell in numeric)
    if _OF_SIZES.search(name):
        return not all(map(_ONE_SIZE.fullmatch, numeric))
    several = [cell for cell in numeric if _SEVERAL_NUMBERS.fullmatch(cell)]
    if several and all(map(_is_run_of_sizes, several)):
        return True
    decimals = [cell for cell in numeric if _DECIMAL.fullmatch(cell)]
    return len(set(map(float, decimals))) < len(decimals)  # 12.10 and 12.1 are two codes


def _is_run_of_sizes(cell: str) -> bool:
    """Tell whether a cell is such as 8/10/12 or 38,40, as against 12,50 or 3,5."""
    parts = re.split("[,/-]", cell)
    if any(part.startswith("0") for part in parts) or len(parts[-1]) < 2:
        return False
    return all(0 < int(b) - int(a) <= _WIDEST_SIZE_STEP for a, b in pairwise(parts))
