"""Writing for spreadsheets, which would run a cell that starts like a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from stylekit.core.text import printable


def cell_of(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(cell_of, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def beside(ours: Sequence[str], theirs: Iterable[str]) -> list[str]:
    """The names of the user's columns, with "table." before any that we use too."""
    taken = {name.casefold() for name in ours}
    return ["table." * (name.casefold() in taken) + name for name in theirs]
