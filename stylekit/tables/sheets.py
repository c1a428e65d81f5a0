"""Reads a CSV or Excel file into rows of cells, and finds the header among them."""

import csv
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from typing import Any

from stylekit.core.text import printable
from stylekit.errors import StylekitError
from stylekit.tables.formats import Number, formatted
from stylekit.tables.table import normalised_name

MOST_MEGABYTES, MOST_ROWS, MOST_COLUMNS = 100, 1_000_000, 200

_MOST_UNPACKED = 500_000_000
_TOP = 30  # the rows among which the header is
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Save it as an Excel workbook (.xlsx) or as CSV UTF-8."

Cell = str | Number
Row = tuple[int, list[Cell]]  # with its number in the file


@dataclass(frozen=True)
class Sheet:
    """A worksheet, or a whole CSV file: its header and the rows below it."""

    name: str
    header: list[str]
    rows: list[Row]
    delimiter: str = ""
    encoding: str = ""

    def cells(self, column: int) -> list[Cell]:
        """Return a column's cell in each row, with "" where a row is too short."""
        return [cells[column] if column < len(cells) else "" for _, cells in self.rows]


def read_sheets(data: bytes) -> list[Sheet]:
    """Return a file's visible sheets that have a header and a row. Refuse if there are none."""
    require_small(len(data))
    if data.startswith((_ZIP, _OLE)):
        try:
            books = _xlsx_sheets(data) if data.startswith(_ZIP) else _xls_sheets(data)
            sheets = [_sheet(name, rows) for name, rows in books]
        except StylekitError:
            raise
        except Exception as error:  # the libraries have no one error for a bad file
            problem = "It is damaged, locked with a password, or not from Excel."
            raise StylekitError(f"That workbook cannot be read. {problem} {_SAVE_AGAIN}") from error
    else:
        text, encoding = _decode(data)
        delimiter = max(",;\t|", key=lambda candidate: _delimiter_score(text, candidate))
        sheets = [replace(_sheet("", _csv_rows(text, delimiter), delimiter), encoding=encoding)]
    if not (sheets := [sheet for sheet in sheets if sheet.rows]):
        raise StylekitError("That table is empty. It needs a header, and a row for each photo.")
    return sheets


def require_small(size: int) -> None:
    """Refuse a file of this many bytes if it is too large for a table."""
    if size > MOST_MEGABYTES * 10**6:
        raise StylekitError(f"A table can have up to {MOST_MEGABYTES} MB. That one is larger.")


def text_of(cell: Cell) -> str:
    """Return a cell as plain text, without a number's format."""
    return cell if isinstance(cell, str) else f"{cell.value:.15g}"


def _decode(data: bytes) -> tuple[str, str]:
    """Decode a file, and return (text, encoding).

    Text that is not Unicode is taken for Western, unless it cannot be.
    """
    from ftfy import guess_bytes

    text, encoding = guess_bytes(data)
    if not encoding.startswith("utf") and re.search(r"[^\0-\x7f]{4}", text):
        raise StylekitError(f"That file is not text in an encoding that we know. {_SAVE_AGAIN}")
    return text.removeprefix("\ufeff"), encoding


def _delimiter_score(text: str, delimiter: str) -> tuple[int, int]:
    """Return how many of the first rows a delimiter splits alike, and into how many cells."""
    lines = io.StringIO(text[: csv.field_size_limit()], newline="")
    rows = islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 200)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((rows, width) for width, rows in widths.items()), default=(0, 0))


def _csv_rows(text: str, delimiter: str) -> Iterator[list[Cell]]:
    lines = io.StringIO(text, newline="")
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), 1
    try:
        for row in reader:
            yield [*map(_tidy, row)]
            line = reader.line_num + 1
    except csv.Error as error:
        problem = f"Line {line} cannot be read: it may have a quotation mark with no partner."
        raise StylekitError(f"{problem} Mend it, or save the table as .xlsx.") from error


def _xlsx_sheets(data: bytes) -> Iterator[tuple[str, Iterable[list[Cell]]]]:
    """Yield the name and the rows of each visible sheet of an .xlsx workbook."""
    from openpyxl import load_workbook

    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist) > _MOST_UNPACKED:
        raise StylekitError("That workbook unpacks to over 500 MB. Save its table as CSV.")
    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs write wrong ones
            rows = ([_cell_of(c.value, c.number_format or "") for c in row] for row in sheet.rows)
            yield sheet.title, rows


def _xls_sheets(data: bytes) -> Iterator[tuple[str, Iterable[list[Cell]]]]:
    """Yield the name and the rows of each visible sheet of an .xls workbook."""
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())

    def typed(cell: Any) -> Cell:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return _cell_of(xlrd.xldate_as_datetime(cell.value, book.datemode), "")
        form = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
        return "" if cell.ctype == xlrd.XL_CELL_ERROR else _cell_of(cell.value, form)

    for sheet in book.sheets():
        if not sheet.visibility:
            yield sheet.name, ([*map(typed, row)] for row in sheet.get_rows())


def _cell_of(value: object, form: str) -> Cell:
    """Return a workbook's cell as text, or as a number under its format."""
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else _tidy(str(value))
    return formatted(value, form)


def _tidy(cell: str) -> str:
    """Remove stray spaces and invisible characters, and the ="007" that keeps a code's zeros."""
    if not cell.isascii() or not cell.isprintable():
        cell = unicodedata.normalize("NFC", printable(re.sub("[\0\u200b\ufeff]", "", cell)))
    cell = " ".join(cell.split())
    return cell[2:-1] if cell.startswith('="') and re.fullmatch(r'="[^"]*"', cell) else cell


def _sheet(name: str, grid: Iterable[list[Cell]], delimiter: str = "") -> Sheet:
    """Make a sheet of a grid of cells, without its empty rows, titles and repeated headers."""
    rows: list[Row] = []
    for line, cells in enumerate(grid, 1):
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            rows.append((line, cells))
        if len(rows) > MOST_ROWS + _TOP or len(cells) > MOST_COLUMNS:
            limit = f"{MOST_ROWS:,} rows and {MOST_COLUMNS} columns"
            raise StylekitError(f"A table can have up to {limit}. Row {line:,} is past that.")
    if not rows:
        return Sheet(name, [], [])
    start = _header_among(rows[:_TOP])
    header, body = rows[start][1], [row for row in rows[start + 1 :] if row[1] != rows[start][1]]
    width = max(len(cells) for _, cells in rows[start:])
    if delimiter and len(header) < width:
        _refuse_long_row(body, len(header), delimiter)
    names = [text_of(header[column]) if column < len(header) else "" for column in range(width)]
    return Sheet(name, _unique_names(names), body, delimiter)


def _header_among(rows: list[Row]) -> int:
    """Return the index of the first row that is about as full as any. A title fills few cells."""
    filled = [sum(cell != "" for cell in cells) for _, cells in rows]
    return next(
        index
        for index, (_, cells) in enumerate(rows)
        if 3 * filled[index] > 2 * max(filled)
        or (cells[0] == "" and filled[index] + 1 == max(filled) > 2)  # over row numbers
        or (filled[index] == len(cells) > 1 and _sets_the_width(rows[index:]))
    )


def _sets_the_width(rows: list[Row]) -> bool:
    """Tell whether most of the rows are as long as the first."""
    widths = [len(cells) for _, cells in rows]
    return 2 * widths.count(widths[0]) > len(widths)


def _refuse_long_row(rows: list[Row], width: int, delimiter: str) -> None:
    """Refuse a row longer than the header, whose later cells would be under the wrong names."""
    line = next(line for line, cells in rows if len(cells) > width)
    raise StylekitError(
        f"Row {line} has more cells than the header has names. Put quotation marks round a cell "
        f"that holds {delimiter!r}, or name the last column."
    )


def _unique_names(names: list[str]) -> list[str]:
    """Name the columns that have no name, and number those whose name is taken."""
    seen: dict[str, str] = {}
    for number, name in enumerate(names, 1):
        name = name if normalised_name(name) else f"Column {number}"
        while normalised_name(name) in seen:
            name = f"{name} {number}"
        seen[normalised_name(name)] = name
    return list(seen.values())
