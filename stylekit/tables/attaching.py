"""Reads a table's file, finds the column that names the photos, and reports what paired up."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stylekit.core.wording import count
from stylekit.errors import AmbiguousTableError, StylekitError
from stylekit.tables.column_types import ColumnParser
from stylekit.tables.dates import Order
from stylekit.tables.numbers import DecimalMark
from stylekit.tables.pairing import PhotoName, PhotoNames
from stylekit.tables.roles import ROLES
from stylekit.tables.sheets import Sheet, read_sheets, require_small, text_of
from stylekit.tables.table import Table, normalised_name

_TRIED_ROWS = 20_000
_KEY_NAME = re.compile(r"photo|image|picture|file|sku|code|(\b|_)id\b", re.IGNORECASE)


@dataclass(frozen=True)
class TableReport:
    """A table, with how many of its rows and of the photos were paired, and which were not."""

    table: Table
    paired_rows: int
    paired_photos: int
    rows_without_photo: list[tuple[int, str, str]]  # its number in the file, its key and why
    photos_without_row: list[str]
    notes: list[str]

    def __str__(self) -> str:
        return (
            f"{self.paired_rows:,} of {count(len(self.table), 'row')} found "
            f"{count(self.paired_photos, 'photo')}, by the column {self.table.key!r}. "
            f"Without a partner: {count(len(self.rows_without_photo), 'row')} and "
            f"{count(len(self.photos_without_row), 'photo')}."
        )


class _Key(NamedTuple):
    """A candidate for the key column, with the photos that its cells name."""

    sheet: Sheet
    column: int
    pairs: set[tuple[int, int]]  # (row, file)
    has_extensions: bool

    @property
    def name(self) -> str:
        return self.sheet.header[self.column]

    @property
    def file_count(self) -> int:
        """How many different files it names."""
        return len({file for _, file in self.pairs})


def table_file(path: Path) -> tuple[str, bytes]:
    """Return a table file's name and bytes. Refuse one that is missing or too large."""
    if not path.is_file():
        raise StylekitError(f"There is no file {path}.")
    require_small(path.stat().st_size)
    return path.name, path.read_bytes()


def read_table(
    file_name: str,
    data: bytes,
    files: Sequence[tuple[str, str]],
    key: str | None = None,
    sheet: str | None = None,
    decimal: DecimalMark | None = None,
    dates: Order | None = None,
) -> TableReport:
    """Parse a CSV or Excel file, and pair its rows with `files`: the collection's (path, digest).

    The other arguments are the user's answers to what an `AmbiguousTableError` asked.
    """
    photos, sheets = PhotoNames(files), read_sheets(data)
    if sheet:
        sheets = [s for s in sheets if normalised_name(s.name) == normalised_name(sheet)]
    if not sheets:
        raise StylekitError(f"That file has no sheet called {sheet!r} with rows in it.")
    chosen = _best_key(_candidate_keys(sheets, photos, key))
    if PhotoName.of(chosen.name).ending or (photos.named_by(chosen.name) and chosen.name.isdigit()):
        raise StylekitError("That table has no header. Add a first row that names its columns.")
    cells = chosen.sheet.cells(chosen.column)
    if not key and 2 * chosen.file_count < len(files) and _matches_by_small_numbers(chosen):
        question = f"Does {chosen.name!r} name photos? Its numbers may fit a few by chance."
        raise AmbiguousTableError(question, "key", {chosen.name: chosen.name})
    # A row with no key, such as a total, must not decide what kind a column is.
    keyless = [line for (line, _), cell in zip(chosen.sheet.rows, cells, strict=True) if cell == ""]
    rows = [row for row, cell in zip(chosen.sheet.rows, cells, strict=True) if cell != ""]
    keyed = replace(chosen.sheet, rows=rows)
    parser = ColumnParser(keyed, chosen.column, decimal, dates)
    lines = np.array([line for line, _ in keyed.rows], np.int32)
    table = Table(file_name, parser.columns(), chosen.name, lines)
    if keyed.encoding and not keyed.encoding.startswith("utf"):
        parser.notes.append("It was read as Western text. If accents are wrong, save it as UTF-8.")
    if keyless:
        where = f"{count(len(keyless), 'row')} with nothing under {chosen.name!r}"
        parser.notes.append(f"Passed over {where}, from row {keyless[0]}.")
    report = report_on(table, files, photos)
    return replace(report, notes=parser.notes + report.notes)


def checked_roles(table: Table, roles: Mapping[str, str | None]) -> dict[str, str]:
    """Check the user's choice of a column for each role, such as {"price": "vk"}.

    Return it with the columns' exact names, and "" for a role that is to stay empty.
    """
    checked = {}
    for typed, name in roles.items():
        role = next((role for role in ROLES if role == normalised_name(typed)), None)
        if role is None:
            raise StylekitError(f"There is no role {typed!r}. There are: {', '.join(ROLES)}.")
        column = table.column(name) if name else None
        if name and not column:
            names = ", ".join(repr(column.name) for column in table.columns)
            raise StylekitError(f"That table has no column {name!r}. It has {names}.")
        if column and (why := column.refusal_of(role)):
            raise StylekitError(f"{column.name!r} cannot be the {role}: it {why}.")
        checked[str(role)] = column.name if column else ""
    return checked


def report_on(
    table: Table, files: Sequence[tuple[str, str]], photos: PhotoNames | None = None
) -> TableReport:
    """Pair a table's rows with `files`, which holds (path, digest), and report the result."""
    photos, key = photos or PhotoNames(files), table.column(table.key)
    assert key
    named = [*(photos.named_by(str(value)) for value in key.values), []]  # the last is for EMPTY
    rows_of_file, unpaired_rows = np.zeros(len(files), int), []
    for row, code in enumerate(key.codes.tolist()):
        if photos.are_one(named[code]):
            rows_of_file[named[code]] += 1
        else:
            why = (
                "several photos have that name; add its folder" if named[code] else "no such photo"
            )
            unpaired_rows.append((int(table.lines[row]), key.text(row), why))
    unpaired_photos = sorted(files[file][0] for file in np.flatnonzero(rows_of_file == 0).tolist())
    several = int((rows_of_file > 1).sum())
    note = (
        f"There are several rows for {count(several, 'photo')}. A condition can be met by any of "
        "them, and the first that meets it is shown."
    )
    paired = len(table) - len(unpaired_rows), len(files) - len(unpaired_photos)
    return TableReport(table, *paired, unpaired_rows, unpaired_photos, [note] if several else [])


def _candidate_keys(sheets: list[Sheet], photos: PhotoNames, wanted: str | None) -> list[_Key]:
    """Return the columns that name some photos, or only the one called `wanted`. Refuse if none.

    A long table is tried on a sample of its rows first.
    """
    columns = [(sheet, column) for sheet in sheets for column in range(len(sheet.header))]
    names = ", ".join(dict.fromkeys(repr(sheet.header[column]) for sheet, column in columns))
    if wanted:
        name = normalised_name(wanted)
        columns = [(s, i) for s, i in columns if normalised_name(s.header[i]) == name]
        if not columns:
            raise StylekitError(f"That table has no column {wanted!r}. It has {names}.")
    keys, ambiguous = [], ""
    for step in dict.fromkeys([1 + max(len(sheet.rows) for sheet in sheets) // _TRIED_ROWS, 1]):
        for sheet, column in columns:
            cells = [text_of(cell) for cell in sheet.cells(column)[::step]]
            partners = photos.partners(cells)
            if pairs := {(row, file) for row, files in enumerate(partners) for file in files}:
                first = PhotoName.of(cells[min(pairs)[0]])
                keys.append(_Key(sheet, column, pairs, bool(first.ending)))
            else:
                ambiguous = ambiguous or next(filter(photos.named_by, cells[:100]), "")
        if keys:
            return keys
    if ambiguous:
        raise StylekitError(f"Several photos are called {ambiguous!r}. Give their folders too.")
    tried = f"The column {wanted!r} names none" if wanted else "No column names any"
    raise StylekitError(
        f"{tried} of this collection's photos, by path, file name or stem. The table has {names}."
    )


def _matches_by_small_numbers(key: _Key) -> bool:
    """Tell whether a column is like a stock count or a row number, which any table can have."""
    if _KEY_NAME.search(key.name):
        return False
    cells = filter(None, map(text_of, key.sheet.cells(key.column)))
    return all(cell.isdigit() and len(cell) <= 3 for cell in cells)


def _best_key(keys: list[_Key]) -> _Key:
    """Return the candidate that names the photos best, or ask the user which is meant.

    Prices and row numbers can pass for stems, but they name fewer photos, or not as files.
    """
    keys = [key for key in keys if 2 * key.file_count > max(other.file_count for other in keys)]
    best, *rest = sorted(keys, key=lambda key: (not key.has_extensions, -key.file_count))
    rivals = [key for key in rest if key.has_extensions == best.has_extensions]
    if sheets := [key.sheet.name for key in rivals if key.sheet is not best.sheet]:
        answers = {name: name for name in (best.sheet.name, *sheets)}
        raise AmbiguousTableError(
            "Several sheets name the photos. Which is meant?", "sheet", answers
        )
    if rivals := [key for key in rivals if not key.pairs <= best.pairs]:
        answers = {key.name: key.name for key in (best, *rivals)}
        raise AmbiguousTableError("Several columns name photos. Which is meant?", "key", answers)
    return best
