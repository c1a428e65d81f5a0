"""Reads the sheets of an Excel workbook: their cells, merged ranges, links and formulas."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from stylekit.errors import StylekitError
from stylekit.tables.cells import Cell, tidy
from stylekit.tables.formats import formatted

_MOST_UNPACKED = 500_000_000
_HAS_MARKS = re.compile(rb"[<:](?:mergeCell |hyperlink |f[ >/])")
_ADDRESS_IN_FORMULA = re.compile(r'(?:_xlfn\.)?(?:HYPERLINK|IMAGE)\(\s*"([^"]+)"\s*[,)]', re.I)


class Span(NamedTuple):
    """Some rows of one column. Rows count from 1, as in the sheet, and columns from 0."""

    column: int
    first: int
    last: int


@dataclass
class Worksheet:
    """A visible sheet. Of a range that is several columns wide, only the first column is kept."""

    name: str
    grid: Iterable[list[Cell]]
    merged: list[Span] = field(default_factory=list)
    links: dict[Span, str] = field(default_factory=dict)
    unsaved: list[Span] = field(default_factory=list)  # formulas whose values are not in the file


def xlsx_sheets(data: bytes) -> Iterator[Worksheet]:
    """Yield the visible sheets of an .xlsx workbook."""
    from openpyxl.reader.excel import ExcelReader

    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.filelist) > _MOST_UNPACKED:
        raise StylekitError("That workbook unpacks to over 500 MB. Save its table as CSV.")
    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True)
    reader.read()
    parts = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
    for sheet in reader.wb.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs write wrong ones
            rows = ([_cell_of(c.value, c.number_format or "") for c in row] for row in sheet.rows)
            worksheet = Worksheet(sheet.title, rows)
            _read_marks(archive, parts[sheet.title], worksheet)
            yield worksheet


def xls_sheets(data: bytes) -> Iterator[Worksheet]:
    """Yield the visible sheets of an .xls workbook, which always saves its formulas' values."""
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())

    def typed(cell: Any) -> Cell:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return _cell_of(xlrd.xldate_as_datetime(cell.value, book.datemode), "")
        form = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
        return "" if cell.ctype == xlrd.XL_CELL_ERROR else _cell_of(cell.value, form)

    for sheet in book.sheets():
        if not sheet.visibility:
            merged = [Span(column, top + 1, end) for top, end, column, _ in sheet.merged_cells]
            links = {
                Span(link.fcolx, link.frowx + 1, link.lrowx + 1): tidy(link.url_or_path)
                for link in sheet.hyperlink_list
                if link.type == "url"
            }
            rows = ([*map(typed, row)] for row in sheet.get_rows())
            yield Worksheet(sheet.name, rows, merged, links)


def _read_marks(archive: zipfile.ZipFile, part: str, sheet: Worksheet) -> None:
    """Add what openpyxl's streaming reader leaves out: merged ranges, links and bare formulas.

    Its full reader has them, but keeps an object for every cell.
    """
    from openpyxl.packaging.relationship import get_dependents, get_rels_path
    from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS
    from openpyxl.xml.functions import iterparse

    if not _HAS_MARKS.search(xml := archive.read(part)):
        return
    has_relations = get_rels_path(part) in archive.namelist()
    relations = get_dependents(archive, get_rels_path(part)) if has_relations else []
    targets = {r.Id: r.Target for r in relations if r.TargetMode == "External"}
    main = f"{{{SHEET_MAIN_NS}}}"
    for _, element in iterparse(io.BytesIO(xml)):
        tag = element.tag.removeprefix(main)
        if tag == "row":
            element.clear()
        elif tag == "mergeCell":
            sheet.merged.append(_span(element.get("ref")))
        elif tag == "hyperlink" and (target := targets.get(element.get(f"{{{REL_NS}}}id"))):
            fragment = element.get("location")
            address = f"{target}#{fragment}" if fragment else target
            sheet.links[_span(element.get("ref"))] = tidy(address)
        elif tag == "c" and element.get("r") and element.find(f"{main}f") is not None:
            if match := _ADDRESS_IN_FORMULA.match(element.findtext(f"{main}f")):
                sheet.links[_span(element.get("r"))] = tidy(match[1])
            elif not element.findtext(f"{main}v") and element.get("t") != "str":  # "" is a value
                sheet.unsaved.append(_span(element.get("r")))


def _span(reference: str) -> Span:
    """Parse a cell or a range, such as B2:B4. One of whole rows or columns spans nothing."""
    from openpyxl.utils import range_boundaries

    column, first, _, last = range_boundaries(reference)
    return Span(column - 1, first, last) if column and first and last else Span(0, 0, 0)


def _cell_of(value: object, form: str) -> Cell:
    """Return a workbook's cell as text, or as a number under its format."""
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else tidy(str(value))
    return formatted(value, form)
