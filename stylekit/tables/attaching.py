"""From a file to a table, by finding the column that names the photos."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stylekit.core.wording import count
from stylekit.errors import AmbiguousError, StylekitError
from stylekit.tables.column_types import ColumnParser
from stylekit.tables.dates import Order
from stylekit.tables.numbers import DecimalMark
from stylekit.tables.pairing import PhotoName, PhotoNames
from stylekit.tables.roles import ROLES
from stylekit.tables.sheets import Sheet, read_sheets, require_small, text_of
from stylekit.tables.table import Table, normalised_name

_TRIED_ROWS = 20_000


@dataclass(frozen=True)
class TableReport:
    """What found a partner, and what did not."""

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
    sheet: Sheet
    at: int
    pairs: set[tuple[int, int]]  # (row, file)
    has_endings: bool

    @property
    def name(self) -> str:
        return self.sheet.header[self.at]

    @property
    def files(self) -> int:
        return len({file for _, file in self.pairs})


def table_file(path: Path) -> tuple[str, bytes]:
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
    """`files` holds the collection's (path, digest)."""
    photos, sheets = PhotoNames(files), read_sheets(data)
    if sheet and not (
        sheets := [own for own in sheets if normalised_name(own.name) == normalised_name(sheet)]
    ):
        raise StylekitError(f"That file has no sheet called {sheet!r} with rows in it.")
    found = _choose(_keys(sheets, photos, key))
    if PhotoName.of(found.name).ending or (photos.named_by(found.name) and found.name.isdigit()):
        raise StylekitError("That table has no header. Add a first row that names its columns.")
    cells = found.sheet.cells(found.at)
    # A row with no key, such as a total, must not decide what kind a column is.
    keyless = [line for (line, _), cell in zip(found.sheet.rows, cells, strict=True) if cell == ""]
    keyed = replace(
        found.sheet, rows=[r for r, c in zip(found.sheet.rows, cells, strict=True) if c != ""]
    )
    recogniser = ColumnParser(keyed, found.at, decimal, dates)
    lines = np.array([line for line, _ in keyed.rows], np.int32)
    table = Table(file_name, recogniser.columns(), found.name, lines)
    if keyed.encoding and not keyed.encoding.startswith("utf"):
        recogniser.notes.append(
            "It was read as Western text. If accents are wrong, save it as UTF-8."
        )
    if keyless:
        where = f"{count(len(keyless), 'row')} with nothing under {found.name!r}"
        recogniser.notes.append(f"Passed over {where}, from row {keyless[0]}.")
    report = report_on(table, files, photos)
    return replace(report, notes=recogniser.notes + report.notes)


def checked_roles(table: Table, roles: Mapping[str, str | None]) -> dict[str, str]:
    """Return the exact column name, or "", for each role that the user gave. Refuse a bad one."""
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
    photos, key = photos or PhotoNames(files), table.column(table.key)
    assert key
    named = [*(photos.named_by(str(value)) for value in key.values), []]  # the last is for EMPTY
    rows_of_file, lone = np.zeros(len(files), int), []
    for row, code in enumerate(key.codes.tolist()):
        if photos.are_one(named[code]):
            rows_of_file[named[code]] += 1
        else:
            why = (
                "several photos have that name; add its folder" if named[code] else "no such photo"
            )
            lone.append((int(table.lines[row]), key.text(row), why))
    alone = sorted(files[file][0] for file in np.flatnonzero(rows_of_file == 0).tolist())
    several = int((rows_of_file > 1).sum())
    note = (
        f"There are several rows for {count(several, 'photo')}. A condition can be met by any of "
        "them, and the first that meets it is shown."
    )
    paired = len(table) - len(lone), len(files) - len(alone)
    return TableReport(table, *paired, lone, alone, [note] * bool(several))


def _keys(sheets: list[Sheet], photos: PhotoNames, wanted: str | None) -> list[_Key]:
    columns = [(sheet, at) for sheet in sheets for at in range(len(sheet.header))]
    names = ", ".join(dict.fromkeys(repr(sheet.header[at]) for sheet, at in columns))
    if wanted and not (
        columns := [
            (s, at) for s, at in columns if normalised_name(s.header[at]) == normalised_name(wanted)
        ]
    ):
        raise StylekitError(f"That table has no column {wanted!r}. It has {names}.")
    keys, shared = [], ""
    for step in dict.fromkeys([1 + max(len(sheet.rows) for sheet in sheets) // _TRIED_ROWS, 1]):
        for sheet, at in columns:
            cells = [text_of(cell) for cell in sheet.cells(at)[::step]]
            partners = photos.partners(cells)
            if pairs := {(row, file) for row, files in enumerate(partners) for file in files}:
                keys.append(_Key(sheet, at, pairs, bool(PhotoName.of(cells[min(pairs)[0]]).ending)))
            else:
                shared = shared or next(filter(photos.named_by, cells[:100]), "")
        if keys:
            return keys
    if shared:
        raise StylekitError(f"Several photos are called {shared!r}. Give their folders too.")
    tried = f"The column {wanted!r} names none" if wanted else "No column names any"
    raise StylekitError(
        f"{tried} of this collection's photos, by path, file name or stem. The table has {names}."
    )


def _choose(keys: list[_Key]) -> _Key:
    """Prices and row numbers can pass for stems, but they name fewer photos, or not as files."""
    keys = [key for key in keys if 2 * key.files > max(other.files for other in keys)]
    best, *rest = sorted(keys, key=lambda key: (not key.has_endings, -key.files))
    rivals = [key for key in rest if key.has_endings == best.has_endings]
    if sheets := [key.sheet.name for key in rivals if key.sheet is not best.sheet]:
        answers = {name: name for name in (best.sheet.name, *sheets)}
        raise AmbiguousError("Several sheets name the photos. Which is meant?", "sheet", answers)
    if rivals := [key for key in rivals if not key.pairs <= best.pairs]:
        answers = {key.name: key.name for key in (best, *rivals)}
        raise AmbiguousError("Several columns name photos. Which is meant?", "key", answers)
    return best
