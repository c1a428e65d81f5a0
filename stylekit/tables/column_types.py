"""Infers each column's kind (number, date, link, category or text), and parses its cells."""

import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from stylekit.core.wording import count
from stylekit.errors import AmbiguousTableError
from stylekit.tables.cells import Cell, text_of
from stylekit.tables.dates import Order, day_of_number, days_in
from stylekit.tables.formats import Number
from stylekit.tables.numbers import (
    Amount,
    DecimalMark,
    amount_in,
    int_if_whole,
    is_currency,
    marks_shown,
    with_unit,
)
from stylekit.tables.sheets import Sheet
from stylekit.tables.table import EMPTY, WEB_ADDRESS, Column, ColumnKind, Value, normalised_name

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
_SIGN_IN_NAME = re.compile(r"[(\[] ?(\S{1,3}) ?[)\]]$")
_WIDEST_SIZE_STEP = 4
_BLANKS = {"", "-", "--", "\u2013", "\u2014", "n/a", "N/A", "#N/A", "null", "NULL", "nan", "NaN"}
_BLANKS_AMONG_NUMBERS = {"na", "n/a", "none", "null", "nan", "?", "."}
_MOSTLY = 0.7  # the share of a column's cells that decides its kind
_FEW_VALUES = 12  # that make a category, however short the table


def is_about_dates(column_name: str) -> bool:
    """Tell whether a column's name says that it holds dates."""
    return bool(_OF_DATES.search(normalised_name(column_name)))


def holds_codes(column_name: str, cells: Sequence[str]) -> bool:
    """Tell whether a column's different typed cells would lose something as numbers or dates."""
    name = normalised_name(column_name)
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


@dataclass
class ColumnParser:
    """Parses a sheet's columns, and collects `notes` for the user on what it could not read.

    `key` is the index of the column that names the photos. `decimal` and `dates` are the user's
    answers, for a file that leaves them open. The `plain_text` columns are never categories, so
    that a sentence's words are not taken for their values.
    """

    sheet: Sheet
    key: int
    decimal: DecimalMark | None = None
    dates: Order | None = None
    plain_text: Container[str] = ()
    notes: list[str] = field(default_factory=list)

    def columns(self) -> list[Column]:
        """Return a typed column for each column of the sheet that is not empty."""
        return [self._column(index) for index, cells in enumerate(self._distinct) if cells]

    def _column(self, index: int) -> Column:
        """Infer one column's kind, and parse its cells as that."""
        name, cells, unit = self.sheet.header[index], self._distinct[index], ""
        kind: ColumnKind = "text"
        parsed: Mapping[Cell, Value] = {}
        numbers = [c for c in cells if isinstance(c, Number) or c in self._amounts[index]]
        if index == self.key:
            pass
        elif is_about_dates(name) and all(day_of_number(text_of(cell)) for cell in cells):
            kind, parsed = "date", {cell: day_of_number(text_of(cell)) for cell in cells}
        elif self._mostly(index, numbers) and (shared := self._unit(index)) is not None:
            kind, parsed, unit = "number", self._numbers(index), shared
        elif self._mostly(index, list(self._days[index])):
            kind, parsed = "date", self._dates(index)
        elif self._mostly(index, [cell for cell in cells if WEB_ADDRESS.fullmatch(text_of(cell))]):
            kind = "link"
        elif name in self.plain_text:
            pass
        elif len(cells) <= max(_FEW_VALUES, cells.total() / 3) and len(cells) < cells.total():
            kind, parsed = "category", _commonest_spellings(cells)
        if kind not in ("number", "date"):
            places: dict[Value, int] = {}
            code_of = {
                c: places.setdefault(parsed.get(c, _display_text(c)), len(places)) for c in cells
            }
            return Column(name, kind, list(places), self._codes(index, code_of))
        filled = [cell for cell in cells if not _is_blank_number(cell)]
        self._note_strays(index, kind, [cell for cell in filled if cell not in parsed])
        values = [parsed.get(cell, _display_text(cell)) for cell in filled]
        texts = [self._text(index, *pair, unit) for pair in zip(filled, values, strict=True)]
        codes = self._codes(index, {cell: code for code, cell in enumerate(filled)})
        return Column(name, kind, values, codes, unit, texts)

    def _codes(self, index: int, code_of: Mapping[Cell, int]) -> NDArray[np.int32]:
        """Return each row's code, of shape (rows,)."""
        return np.array([code_of.get(cell, EMPTY) for cell in self.sheet.cells(index)], np.int32)

    def _text(self, index: int, cell: Cell, value: Value, unit: str) -> str:
        """Return a cell as the sheet shows it, with the currency that only its column states."""
        if isinstance(value, str):
            return _display_text(cell)
        has_unit = cell.unit if isinstance(cell, Number) else self._amounts[index][cell].sign
        return with_unit(value, unit) if is_currency(unit) and not has_unit else _display_text(cell)

    @cached_property
    def _distinct(self) -> list[Counter[Cell]]:
        """For each column, how often each cell that is not blank occurs."""
        counts = (Counter(self.sheet.cells(index)) for index in range(len(self.sheet.header)))
        return [
            Counter({c: n for c, n in cells.items() if text_of(c) not in _BLANKS})
            for cells in counts
        ]

    @cached_property
    def _texts(self) -> list[list[str]]:
        """Each column's typed cells that may be numbers or dates."""
        texts = []
        for index, (name, cells) in enumerate(zip(self.sheet.header, self._distinct, strict=True)):
            typed = [cell for cell in cells if isinstance(cell, str)]
            texts.append([] if index == self.key or holds_codes(name, typed) else typed)
        return texts

    @cached_property
    def _amounts(self) -> list[dict[str, Amount]]:
        """For each column, the typed cells that can be read as amounts."""
        return [{c: amount for c in cells if (amount := amount_in(c))} for cells in self._texts]

    @cached_property
    def _days(self) -> list[dict[str, dict[Order, str]]]:
        """For each column, the typed cells that can be read as dates, with each reading."""
        return [{c: days for c in cells if (days := days_in(c))} for cells in self._texts]

    def _mostly(self, index: int, subset: Sequence[Cell]) -> bool:
        """Tell whether these cells make up most of a column."""
        cells = self._distinct[index]
        filled = sum(n for cell, n in cells.items() if not _is_blank_number(cell)) if subset else 1
        return sum(cells[cell] for cell in subset) >= _MOSTLY * filled

    def _unit(self, index: int) -> str | None:
        """Return the unit that a column's numbers share, or None if they cannot be compared."""
        name, cells = self.sheet.header[index], self._distinct[index]
        if not self._texts[index] and any(isinstance(cell, str) for cell in cells):
            return None  # some of its cells are codes
        signs = {amount.sign for amount in self._amounts[index].values()}
        signs = (signs | {cell.unit for cell in cells if isinstance(cell, Number)}) - {""}
        if len(signs) > 1:
            mixed = " and ".join(sorted(signs))
            self.notes.append(f"{name!r} mixes {mixed}, so it is kept as text and not compared.")
            return None
        if signs:
            return signs.pop()
        match = _SIGN_IN_NAME.search(name)
        in_name = amount_in(f"{match[1]} 1") if match else None
        return in_name.sign if in_name else ""

    def _numbers(self, index: int) -> dict[Cell, Value]:
        """Return the value of each cell that is a number."""
        mark = self._mark(index)
        typed = (cell for cell in self._distinct[index] if isinstance(cell, Number))
        parsed: dict[Cell, Value] = {cell: int_if_whole(cell.value) for cell in typed}
        return parsed | {cell: amount.value(mark) for cell, amount in self._amounts[index].items()}

    def _mark(self, index: int) -> DecimalMark:
        """Infer a column's decimal mark, or ask the user.

        The clues are, in order: the user's answer, the column's other cells, the other columns, and
        the file's delimiter.
        """
        amounts = self._amounts[index]
        if not (ambiguous := [cell for cell, amount in amounts.items() if amount.is_ambiguous]):
            return "point"
        first, in_column = amounts[ambiguous[0]], marks_shown(amounts.values())
        as_thousands: DecimalMark = "point" if "," in first.digits else "comma"
        others = (
            amount
            for other, column in enumerate(self._amounts)
            if self._mostly(other, list(column))
            for amount in column.values()
        )
        # A program that writes 995 does not write 1.200 for 1.2, nor money to three places.
        is_grouped = first.sign not in ("", "%") or (
            any(amounts[cell].digits.endswith("0") for cell in ambiguous)
            and any(amount.digits.isdigit() for amount in amounts.values())
        )
        clues: list[set[DecimalMark]] = [
            {self.decimal} if self.decimal else in_column,
            {as_thousands} if is_grouped else marks_shown(others),
            {"point"} if self.sheet.delimiter == "," else set(),
        ]
        marks = next(filter(None, clues), set())
        if len(marks) == 1:
            return marks.pop()
        answers: dict[str, str] = {mark: f"{first.value(mark)}" for mark in first.marks}
        question = f"{self._where(index, ambiguous[0])} could be {' or '.join(answers.values())}."
        raise AmbiguousTableError(f"{question} Which is the decimal mark?", "decimal", answers)

    def _dates(self, index: int) -> dict[Cell, Value]:
        """Return each date cell's ISO date. Ask the user if no cell shows the order."""
        days = self._days[index]
        orders = {self.dates} if self.dates else _orders_shown([days]) or _orders_shown(self._days)
        ambiguous = [cell for cell, readings in days.items() if len(set(readings.values())) > 1]
        if ambiguous and len(orders) != 1:
            answers = {str(order): day for order, day in days[ambiguous[0]].items()}
            cell, either = self._where(index, ambiguous[0]), " or ".join(answers.values())
            raise AmbiguousTableError(
                f"{cell} could be {either}. Which comes first?", "dates", answers
            )
        order: Order = "month-first" if orders == {"month-first"} else "day-first"
        return {c: readings.get(order) or min(readings.values()) for c, readings in days.items()}

    def _note_strays(self, index: int, kind: ColumnKind, strays: list[Cell]) -> None:
        """Add a note on the cells that are not of their column's kind."""
        if strays:
            cells = count(sum(self._distinct[index][cell] for cell in strays), "cell")
            self.notes.append(
                f"{self._where(index, strays[0])} is no {kind}. < and > pass over such: {cells}."
            )

    def _where(self, index: int, cell: Cell) -> str:
        """Quote a cell with its row and column, for a message."""
        line = self.sheet.rows[self.sheet.cells(index).index(cell)][0]
        return f"{text_of(cell)!r}, in row {line} of {self.sheet.header[index]!r},"


def _orders_shown(columns: Sequence[Mapping[str, Mapping[Order, str]]]) -> set[Order]:
    """Return the orders of the cells that are dates in one order only, as 31/03/2024 is."""
    readings = (reading for column in columns for reading in column.values())
    return {order for reading in readings if len(reading) == 1 for order in reading}


def _display_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else cell.text


def _is_blank_number(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.casefold() in _BLANKS_AMONG_NUMBERS


def _commonest_spellings(cells: Counter[Cell]) -> dict[Cell, Value]:
    """Map each cell to its most usual capitalisation.

    NIKE and Nike are one brand.
    """
    spellings = [_display_text(cell) for cell, _ in cells.most_common()[::-1]]
    usual = {spelling.casefold(): spelling for spelling in spellings}
    return {cell: usual[_display_text(cell).casefold()] for cell in cells}
