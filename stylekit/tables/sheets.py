"""Reads a CSV or Excel file into rows of cells, and finds the header among them."""

import csv
import io
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from operator import itemgetter

from stylekit.core.wording import count
from stylekit.errors import StylekitError
from stylekit.tables.cells import Cell, Row, text_of, tidy
from stylekit.tables.roles import role_named
from stylekit.tables.table import WEB_ADDRESS, normalised_name
from stylekit.tables.workbooks import Span, Worksheet, xls_sheets, xlsx_sheets

MOST_MEGABYTES, MOST_ROWS, MOST_COLUMNS = 100, 1_000_000, 200

_TOP = 30  # the rows among which the header is
_SAMPLE = 4_000_000  # characters to tell the delimiter by; one description can be very long
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FEED_DELIMITERS = "\t|"  # whose writers seldom quote a cell
_QUOTED = re.compile(r'"[^"]*(?:""[^"]*)*"')
_SAVE_AGAIN = "Save it as an Excel workbook (.xlsx) or as CSV UTF-8."


@dataclass(frozen=True)
class Sheet:
    """A worksheet, or a whole CSV file: its header and the rows below it."""

    name: str
    header: list[str]
    rows: list[Row]
    delimiter: str = ""
    notes: tuple[str, ...] = ()  # for the user, on what could not be read

    def cells(self, column: int) -> list[Cell]:
        """Return a column's cell in each row, with "" where a row is too short."""
        return [cells[column] if column < len(cells) else "" for _, cells in self.rows]


class _TooLargeError(StylekitError):
    """A sheet has too many rows or columns."""


class _QuotingError(StylekitError):
    """A text file's quotation marks do not pair up."""


def read_sheets(data: bytes, wanted: str | None = None) -> list[Sheet]:
    """Return a file's visible sheets that have a header and a row, or only the `wanted` one.

    Refuse if there are none.
    """
    require_small(len(data))
    sheets = _workbook_sheets(data, wanted) if data.startswith((_ZIP, _OLE)) else [_csv_sheet(data)]
    sheets = [sheet for sheet in sheets if sheet.rows and _is_wanted(sheet.name, wanted)]
    if wanted and not sheets:
        raise StylekitError(f"That file has no sheet called {wanted!r} with rows in it.")
    if not sheets:
        raise StylekitError("That table is empty. It needs a header, and a row for each photo.")
    return sheets


def require_small(size: int) -> None:
    """Refuse a file of this many bytes if it is too large for a table."""
    if size > MOST_MEGABYTES * 10**6:
        raise StylekitError(f"A table can have up to {MOST_MEGABYTES} MB. That one is larger.")


def _is_wanted(name: str, wanted: str | None) -> bool:
    return not wanted or normalised_name(name) == normalised_name(wanted)


def _csv_sheet(data: bytes) -> Sheet:
    """Read a text file, with whichever delimiter splits its rows most alike."""
    csv.field_size_limit(MOST_MEGABYTES * 10**6)  # the default refuses a long description
    text, encoding = _decode(data)
    delimiter = max(",;\t|", key=lambda candidate: _delimiter_score(text, candidate))
    is_feed = delimiter in _FEED_DELIMITERS
    if is_feed and _has_even_lines(text, delimiter):
        rows = _filled_rows(_unquoted_rows(text, delimiter))
    else:
        try:
            rows = _filled_rows(_quoted_rows(text, delimiter))
        except _QuotingError:
            if not is_feed:
                raise
            rows = _filled_rows(_unquoted_rows(text, delimiter))
    western = "It was read as Western text. If accents are wrong, save it as UTF-8."
    notes = () if encoding.startswith("utf") else (western,)
    return replace(_sheet("", rows, delimiter), notes=notes)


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
    lines = list(islice(io.StringIO(text[:_SAMPLE], newline=""), 2000))
    readings = [csv.reader(lines, delimiter=delimiter, skipinitialspace=True)]
    if delimiter in _FEED_DELIMITERS:
        readings.append(csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE))
    scores = [(0, 0)]
    for rows in readings:
        widths = Counter(len(row) for row in islice(rows, 200) if len(row) > 1)
        scores += [(alike, width) for width, alike in widths.items()]
    return max(scores)


def _has_even_lines(text: str, delimiter: str) -> bool:
    """Tell whether all lines have as many cells, so that no quotation marks join any."""
    lines = io.StringIO(text, newline="")
    return len({line.count(delimiter) for line in lines if line.strip()}) == 1


def _quoted_rows(text: str, delimiter: str) -> Iterator[list[Cell]]:
    """Yield the rows of a file in which quotation marks enclose a cell, as RFC 4180 has it."""
    lines = io.StringIO(text, newline="")
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), 1
    try:
        for row in reader:
            yield [tidy(cell) if cell else "" for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        problem = f"Line {line} cannot be read: it may have a quotation mark with no partner."
        raise _QuotingError(f"{problem} Mend it, or save the table as .xlsx.") from error


def _unquoted_rows(text: str, delimiter: str) -> Iterator[list[Cell]]:
    """Yield a row for each line. Quotation marks are text, unless they enclose a whole cell."""
    for line in io.StringIO(text, newline=""):
        cells = (cell.strip() for cell in line.split(delimiter))
        yield [tidy(c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c) for c in cells]


def _workbook_sheets(data: bytes, wanted: str | None) -> list[Sheet]:
    """Read a workbook's sheets. One that is too large is passed over, unless it is the only one."""
    sheets, too_large = [], []
    try:
        for worksheet in xlsx_sheets(data) if data.startswith(_ZIP) else xls_sheets(data):
            try:
                if _is_wanted(worksheet.name, wanted):
                    sheets.append(_sheet_of(worksheet))
            except _TooLargeError as error:
                too_large.append(f"The sheet {worksheet.name!r} was not read. {error}")
    except StylekitError:
        raise
    except Exception as error:  # the libraries have no one error for a bad file
        problem = "It is damaged, locked with a password, or not from Excel."
        raise StylekitError(f"That workbook cannot be read. {problem} {_SAVE_AGAIN}") from error
    if too_large and not any(sheet.rows for sheet in sheets):
        raise StylekitError(too_large[0])
    return [replace(sheet, notes=(*sheet.notes, *too_large)) for sheet in sheets]


def _sheet_of(worksheet: Worksheet) -> Sheet:
    """Make a sheet of a worksheet, with its merged cells repeated and its links' addresses."""
    sheet, links = _sheet(worksheet.name, _filled_rows(worksheet.grid)), dict(worksheet.links)
    for span in worksheet.merged:
        spanned = _rows_in(span, sheet.rows)
        if spanned and spanned[0][0] == span.first:
            for _, cells in spanned[1:]:
                _put(cells, span.column, _cell_at(spanned[0][1], span.column))
            if address := links.get(span._replace(last=span.first)):
                links[span] = address
    addresses: dict[int, dict[int, str]] = defaultdict(dict)
    for span, address in links.items():
        if span.column < len(sheet.header) and not address.startswith("mailto:"):
            addresses[span.column] |= {line: address for line, _ in _rows_in(span, sheet.rows)}
    notes = tuple(_notes_on_formulas(sheet, worksheet.unsaved))
    for column in sorted(addresses):
        sheet = _with_addresses(sheet, column, addresses[column])
    return replace(sheet, notes=notes)


def _with_addresses(sheet: Sheet, column: int, addresses: dict[int, str]) -> Sheet:
    """Put in the addresses that a column's cells link to, which are given by row number.

    They replace a label such as "View". Text that says something, such as a product's name, stays,
    and its addresses get a new column.
    """
    name = sheet.header[column]
    linked = [(cells, addresses[line]) for line, cells in sheet.rows if line in addresses]
    texts = {text_of(_cell_at(cells, column)) for cells, _ in linked}
    labels = {text for text in texts if text and not WEB_ADDRESS.fullmatch(text)}
    is_one_label = len(labels) == 1 and len(set(addresses.values())) > 1
    if labels and not is_one_label and role_named(name) != "link":
        column = len(sheet.header)
        sheet = replace(sheet, header=_unique_names([*sheet.header, f"{name} (address)"]))
    for cells, address in linked:
        _put(cells, column, address)
    return sheet


def _notes_on_formulas(sheet: Sheet, unsaved: list[Span]) -> Iterator[str]:
    """Yield a note for each column that has formulas with no saved values."""
    lines = defaultdict(list)
    for span in unsaved:
        if span.column < len(sheet.header) and _rows_in(span, sheet.rows):
            lines[sheet.header[span.column]].append(span.first)
    for name, found in lines.items():
        yield (
            f"{name!r} has {count(len(found), 'formula')} with no saved value, from row "
            f"{found[0]}. Open the workbook in a spreadsheet program, save it and attach it again."
        )


def _rows_in(span: Span, rows: list[Row]) -> list[Row]:
    line = itemgetter(0)
    return rows[bisect_left(rows, span.first, key=line) : bisect_right(rows, span.last, key=line)]


def _cell_at(cells: list[Cell], column: int) -> Cell:
    return cells[column] if column < len(cells) else ""


def _put(cells: list[Cell], column: int, cell: Cell) -> None:
    """Set a cell of a row, which may be too short."""
    if cell != "":
        while len(cells) <= column:
            cells.append("")
        cells[column] = cell


def _filled_rows(grid: Iterable[list[Cell]]) -> list[Row]:
    """Return the rows that are not empty, with their numbers. Refuse a grid that is too large."""
    rows: list[Row] = []
    for line, cells in enumerate(grid, 1):
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            rows.append((line, cells))
        if len(rows) > MOST_ROWS + _TOP or len(cells) > MOST_COLUMNS:
            limit = f"{MOST_ROWS:,} rows and {MOST_COLUMNS} columns"
            raise _TooLargeError(f"A table can have up to {limit}. Row {line:,} is past that.")
    return rows


def _sheet(name: str, rows: list[Row], delimiter: str = "") -> Sheet:
    """Make a sheet of some rows, without the titles above its header and the header's repeats."""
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
