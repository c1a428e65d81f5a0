"""Writing tables to files. A new format is one more entry in `TABLE_FORMATS`."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TextIO

from stylekit.core.text import printable

if TYPE_CHECKING:
    from pandas import DataFrame


def write_csv(rows: Iterable[Iterable[object]], out: TextIO, line_end: str = "\r\n") -> None:
    """Write rows as CSV. Text that a spreadsheet would run as a formula gets an apostrophe."""
    csv.writer(out, lineterminator=line_end).writerows(map(_safe_cell, row) for row in rows)


def csv_bytes(rows: Iterable[Iterable[object]], line_end: str = "\r\n") -> bytes:
    """Return rows as a CSV file, with the byte order mark by which Excel knows UTF-8."""
    text = io.StringIO()
    write_csv(rows, text, line_end)
    return text.getvalue().encode("utf-8-sig")


def distinct_names(ours: Sequence[str], theirs: Iterable[str]) -> list[str]:
    """Return the names of the user's columns, with "table." before any that we use too."""
    taken = {name.casefold() for name in ours}
    return [f"table.{name}" if name.casefold() in taken else name for name in theirs]


def _safe_cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _frame_as_csv(frame: "DataFrame") -> bytes:
    return csv_bytes(chain([frame.columns], frame.to_numpy(object, na_value=None)), "\n")


def _frame_as_jsonl(frame: "DataFrame") -> bytes:
    return frame.to_json(orient="records", lines=True).encode() if len(frame) else b""


class TableFormat(NamedTuple):
    """A kind of file that `stylekit export` writes a tidy table to, and perhaps the app too."""

    title: str
    encode: Callable[["DataFrame"], bytes]
    is_text: bool = True
    is_in_app: bool = True


# By the file's ending.
TABLE_FORMATS = {
    "jsonl": TableFormat("JSON lines", _frame_as_jsonl, is_in_app=False),
    "csv": TableFormat("CSV", _frame_as_csv),
    "parquet": TableFormat("Parquet", lambda frame: frame.to_parquet(index=False), is_text=False),
}
