"""Reads a table's file, finds the column that names the photos, and reports what paired up."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stylekit.core.wording import count
from stylekit.errors import AmbiguousTableError, StylekitError
from stylekit.tables.cells import text_of
from stylekit.tables.column_types import ColumnParser
from stylekit.tables.dates import Order
from stylekit.tables.numbers import DecimalMark
from stylekit.tables.pairing import (
    NO_SUCH_PHOTO,
    SHARED_NAME,
    Found,
    Pairing,
    PhotoName,
    PhotoNames,
    names_in,
)
from stylekit.tables.roles import ROLES, Role
from stylekit.tables.sheets import Sheet, read_sheets, require_small
from stylekit.tables.shops import Arranged, arrange
from stylekit.tables.table import EMPTY, WEB_ADDRESS, Table, normalised_name

_TRIED_ROWS = 20_000
_KEY_NAME = re.compile(r"photo|image|picture|file|sku|code|(\b|_)id\b", re.IGNORECASE)
_SHOWN_ROLES: tuple[Role, ...] = ("title", "price")


@dataclass(frozen=True)
class TableReport:
    """A table, with how many of its rows and of the photos were paired, and which were not."""

    table: Table
    pairing: Pairing
    paired_rows: int
    paired_photos: int
    rows_without_photo: list[tuple[int, str, str]]  # its number in the file, its key and why
    photos_without_row: list[str]
    notes: list[str]

    def photos_lacking(self, role: Role) -> int:
        """Count the paired photos whose row is empty under the column that has a role."""
        _, firsts = np.unique(self.pairing.files, return_index=True)
        column = self.table.role(role)
        return int((column.codes[self.pairing.rows[firsts]] == EMPTY).sum()) if column else 0

    def unpaired_products(self) -> list[tuple[str, str, str]]:
        """Return (name, rows, why) for each product that has rows without a photo.

        It is named by its title, or else by its code or by the photo that it asks for.
        """
        table, groups = self.table, dict[tuple[int, str], list[tuple[int, int, str]]]()
        rows = np.setdiff1d(np.arange(len(table)), self.pairing.rows).tolist()
        for row, (line, cell, why) in zip(rows, self.rows_without_photo, strict=True):
            groups.setdefault((self._products[row], why), []).append((row, line, cell))
        naming, listed = list(filter(None, [table.role("title"), table.role("product")])), []
        for (_, why), group in groups.items():
            row, _, cell = group[0]
            photos = ", ".join(map(_file_name, names_in(cell)))
            name = next(filter(None, (column.text(row) for column in naming)), "")
            lines = ", ".join(str(line) for _, line, _ in group)
            listed.append((name or photos, lines, f"{why}: {photos}" if name and photos else why))
        return listed

    @cached_property
    def _products(self) -> NDArray[np.int64]:
        """Each row's product. In a shop's export, the format decides that and not the roles."""
        return (self.table.as_chosen({}) if self.table.shop else self.table).products

    def __str__(self) -> str:
        table, photos = self.table, count(self.paired_photos, "photo")
        unpaired = count(len(self.rows_without_photo), "row")
        paired = f"{self.paired_rows:,} of {count(len(table), 'row')}"
        if table.shop:  # its rows were rearranged, so a count of them would not be the file's
            products = np.unique(self._products)
            found = np.unique(self._products[self.pairing.rows])
            paired = f"A {table.shop} export. {len(found):,} of {count(len(products), 'product')}"
            unpaired = count(len(products) - len(found), "product")
            if variants := int(np.isin(self._products, found).sum()) - self.paired_rows:
                unpaired += f", {count(variants, 'variant')}"
        sentences = [
            f"{paired} found {photos}, by the column {table.key!r}. "
            f"Without a partner: {unpaired} and {count(len(self.photos_without_row), 'photo')}."
        ]
        for role in _SHOWN_ROLES:
            if lacking := self.photos_lacking(role):
                sentences.append(f"Paired, but with no {role}: {count(lacking, 'photo')}.")
        return " ".join(sentences)


@dataclass(frozen=True)
class _Key:
    """A candidate for the key column, with the photos that its cells name."""

    arranged: Arranged
    column: int
    cells: list[str]  # of the rows that were tried
    found: Found

    @property
    def sheet(self) -> Sheet:
        return self.arranged.sheet

    @property
    def name(self) -> str:
        return self.sheet.header[self.column]

    @cached_property
    def file_count(self) -> int:
        """How many different files it names."""
        return len({file for files in self.found.files.values() for file in files})

    @cached_property
    def has_extensions(self) -> bool:
        return bool(PhotoName.of(next(iter(self.found.files))).ending)

    def adds_nothing_to(self, other: "_Key") -> bool:
        """Tell whether, in every row, another column of the sheet names all that this one does."""
        return all(
            set(self.found.files.get(cell, ())) <= set(other.found.files.get(beside, ()))
            for cell, beside in set(zip(self.cells, other.cells, strict=True))
        )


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
    photos, sheets = PhotoNames(files), [arrange(s, key) for s in read_sheets(data, sheet)]
    chosen = _best_key(_candidate_keys(sheets, photos, key))
    if PhotoName.of(chosen.name).ending or (chosen.name.isdigit() and photos.typed_as(chosen.name)):
        raise StylekitError("That table has no header. Add a first row that names its columns.")
    if not key and 2 * chosen.file_count < len(files) and _matches_by_small_numbers(chosen):
        question = f"Does {chosen.name!r} name photos? Its numbers may fit a few by chance."
        raise AmbiguousTableError(question, "key", {chosen.name: chosen.name})
    arranged, keyed, notes = chosen.arranged, chosen.sheet, list(chosen.sheet.notes)
    # A row with no key, such as a total, must not decide what kind a column is. Shops have none.
    rows = list(zip(keyed.rows, keyed.cells(chosen.column), strict=True))
    if not arranged.shop and (keyless := [line for (line, _), cell in rows if cell == ""]):
        keyed = replace(keyed, rows=[row for row, cell in rows if cell != ""])
        where = f"{count(len(keyless), 'row')} with nothing under {chosen.name!r}"
        notes.append(f"Passed over {where}, from row {keyless[0]}.")
    parser = ColumnParser(keyed, chosen.column, decimal, dates, arranged.plain_text)
    lines = np.array([line for line, _ in keyed.rows], np.int32)
    table = Table(file_name, parser.columns(), chosen.name, lines, arranged.shop, arranged.roles)
    report = report_on(table, files, photos.pair(table))
    return replace(report, notes=parser.notes + notes + report.notes)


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


def report_on(table: Table, files: Sequence[tuple[str, str]], pairing: Pairing) -> TableReport:
    """Report how a table's rows are paired with `files`, which holds (path, digest)."""
    key, unpaired_rows = table.key_column, []
    for row in np.flatnonzero(np.bincount(pairing.rows, minlength=len(table)) == 0).tolist():
        cell = key.text(row)
        reasons = pairing.unpaired.get(cell, {}).values()
        why = SHARED_NAME if SHARED_NAME in reasons else NO_SUCH_PHOTO if cell else "it names none"
        unpaired_rows.append((int(table.lines[row]), cell, why))
    rows_of_file = np.bincount(pairing.files, minlength=len(files))
    unpaired_photos = sorted(files[file][0] for file in np.flatnonzero(rows_of_file == 0).tolist())
    notes, reported = [], {cell for _, cell, _ in unpaired_rows}
    in_lists = (names for cell, names in pairing.unpaired.items() if cell not in reported)
    if missing := {name: why for names in in_lists for name, why in names.items()}:
        name, why = next(iter(missing.items()))
        notes.append(
            f"Rows that found a photo also list {count(len(missing), 'image')} that found none. "
            f"The first is {name!r}: {why}."
        )
    if several := int((rows_of_file > 1).sum()):
        notes.append(
            f"There are several rows for {count(several, 'photo')}. A condition can be met by any "
            "of them, and the first that meets it is shown."
        )
    paired = len(table) - len(unpaired_rows), len(files) - len(unpaired_photos)
    return TableReport(table, pairing, *paired, unpaired_rows, unpaired_photos, notes)


def _file_name(name: str) -> str:
    """Shorten a web address to its file's name. Any other name stays whole."""
    return name.partition("?")[0].rpartition("/")[2] if WEB_ADDRESS.match(name) else name


def _candidate_keys(sheets: list[Arranged], photos: PhotoNames, wanted: str | None) -> list[_Key]:
    """Return the columns that name some photos, or only the one called `wanted`. Refuse if none.

    A long table is tried on a sample of its rows first.
    """
    columns = [(s, column) for s in sheets for column in range(len(s.sheet.header))]
    names = ", ".join(dict.fromkeys(repr(s.sheet.header[column]) for s, column in columns))
    if wanted:
        name = normalised_name(wanted)
        columns = [(s, i) for s, i in columns if normalised_name(s.sheet.header[i]) == name]
        if not columns:
            raise StylekitError(f"That table has no column {wanted!r}. It has {names}.")
    ambiguous = ""
    for step in dict.fromkeys([1 + max(len(s.sheet.rows) for s in sheets) // _TRIED_ROWS, 1]):
        tried = [_tried(s, i, photos, step) for s, i in columns if s.sheet.header[i] == s.images]
        # A shop's other columns count only where its photos were renamed, such as by their SKUs.
        if not any(2 * len(key.found.files) > len(set(key.cells) - {""}) for key in tried):
            tried = [_tried(sheet, column, photos, step) for sheet, column in columns]
        if keys := [key for key in tried if key.found.files]:
            return keys
        reasons = (
            pair for key in tried for of in key.found.unpaired.values() for pair in of.items()
        )
        ambiguous = next((name for name, why in reasons if why == SHARED_NAME), "")
    if ambiguous:
        raise StylekitError(f"Several photos are called {ambiguous!r}. Give their folders too.")
    subject = f"The column {wanted!r} names none" if wanted else "No column names any"
    problem = f"{subject} of this collection's photos, by path, file name or stem."
    notes = dict.fromkeys(note for s in sheets for note in s.sheet.notes)
    raise StylekitError(" ".join([problem, f"The table has {names}.", *notes]))


def _tried(sheet: Arranged, column: int, photos: PhotoNames, step: int) -> _Key:
    """Look for the photos that every `step`-th cell of a column names."""
    cells = [text_of(cell) for cell in sheet.sheet.cells(column)[::step]]
    return _Key(sheet, column, cells, photos.find(cells, sheet.sheet.header[column]))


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
    if rivals := [key for key in rivals if not key.adds_nothing_to(best)]:
        answers = {key.name: key.name for key in (best, *rivals)}
        raise AmbiguousTableError("Several columns name photos. Which is meant?", "key", answers)
    return best
