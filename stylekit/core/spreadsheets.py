"""Writing tables to files. A new format is one more entry in `TABLE_FORMATS`."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np

from stylekit.core.text import printable

if TYPE_CHECKING:
    from pandas import DataFrame

Parts = Iterable["DataFrame"]  # of one table: at least one, each with the same columns

_NEEDS_QUOTES = re.compile('[,"\r\n]')


def csv_cells(values: Iterable[object]) -> list[str]:
    """Return values as the cells of a CSV file, quoted where RFC 4180 says.

    Text that a spreadsheet would run as a formula gets an apostrophe. Unlike the `csv` module,
    this lets a value that recurs in a million rows be encoded once.
    """
    return list(map(_csv_cell, values))


def csv_lines(columns: Sequence[Iterable[str]], line_end: str = "\r\n") -> str:
    """Return the lines of CSV that columns of `csv_cells` make."""
    return line_end.join([*map(",".join, zip(*columns, strict=True)), ""])


def csv_bytes(rows: Iterable[Iterable[object]], line_end: str = "\r\n") -> bytes:
    """Return rows as a CSV file, with the byte order mark by which Excel knows UTF-8."""
    return "".join(",".join(csv_cells(row)) + line_end for row in rows).encode("utf-8-sig")


def distinct_names(ours: Sequence[str], theirs: Iterable[str]) -> list[str]:
    """Return the names of the user's columns, with "table." before any that we use too."""
    taken = {name.casefold() for name in ours}
    return [f"table.{name}" if name.casefold() in taken else name for name in theirs]


def _csv_cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = value if value.isprintable() else printable(value)
    if text.lstrip().startswith(("=", "+", "-", "@")):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _write_csv(parts: Parts, out: BinaryIO) -> None:
    for number, part in enumerate(parts):
        if number == 0:
            out.write(csv_bytes([part.columns], "\n"))
        columns = []
        for _, column in part.items():
            codes, values = column.factorize()  # an empty cell's code is -1
            columns.append(np.array(csv_cells([*values.tolist(), None]), object)[codes].tolist())
        out.write(csv_lines(columns, "\n").encode())


def _write_jsonl(parts: Parts, out: BinaryIO) -> None:
    for part in filter(len, parts):
        out.write(part.to_json(orient="records", lines=True).encode())


def _write_parquet(parts: Parts, out: BinaryIO) -> None:
    import pyarrow as pa  # browsing starts without it
    import pyarrow.parquet as pq

    tables = (pa.Table.from_pandas(part, preserve_index=False) for part in parts)
    first = next(tables)
    with pq.ParquetWriter(out, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


class TableFormat(NamedTuple):
    """A kind of file that `stylekit export` writes a tidy table to, and perhaps the app too."""

    title: str
    write: Callable[[Parts, BinaryIO], None]
    is_text: bool = True
    is_in_app: bool = True

    def encode(self, parts: Parts) -> bytes:
        """Return the whole file."""
        file = io.BytesIO()
        self.write(parts, file)
        return file.getvalue()


# By the file's ending.
TABLE_FORMATS = {
    "jsonl": TableFormat("JSON lines", _write_jsonl, is_in_app=False),
    "csv": TableFormat("CSV", _write_csv),
    "parquet": TableFormat("Parquet", _write_parquet, is_text=False),
}
