"""What kind each column is, and what its cells say."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from stylekit.core.wording import count
from stylekit.errors import AmbiguousError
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
from stylekit.tables.sheets import Cell, Sheet, text_of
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
_WIDEST_SIZE_STEP = 4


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


_BLANKS = {"", "-", "--", "\u2013", "\u2014", "n/a", "N/A", "#N/A", "null", "NULL", "nan", "NaN"}
_BLANKS_AMONG_NUMBERS = {"na", "n/a", "none", "null", "nan", "?", "."}
_MOSTLY = 0.7
_FEW_VALUES = 12
_SIGN_IN_NAME = re.compile(r"[(\[] ?(\S{1,3}) ?[)\]]$")


@dataclass
class ColumnParser:
    """`decimal` and `dates` are the user's answers, for a file that leaves them open."""

    sheet: Sheet
    key: int
    decimal: DecimalMark | None = None
    dates: Order | None = None
    notes: list[str] = field(default_factory=list)

    def columns(self) -> list[Column]:
        return [self._column(at) for at, cells in enumerate(self._distinct) if cells]

    def _column(self, at: int) -> Column:
        name, cells, unit = self.sheet.header[at], self._distinct[at], ""
        kind: ColumnKind = "text"
        read: Mapping[Cell, Value] = {}
        numbers = [cell for cell in cells if isinstance(cell, Number) or cell in self._amounts[at]]
        if at == self.key:
            pass
        elif is_about_dates(name) and all(day_of_number(text_of(cell)) for cell in cells):
            kind, read = "date", {cell: day_of_number(text_of(cell)) for cell in cells}
        elif self._mostly(at, numbers) and (shared := self._unit(at)) is not None:
            kind, read, unit = "number", self._numbers(at), shared
        elif self._mostly(at, list(self._days[at])):
            kind, read = "date", self._dates(at)
        elif self._mostly(at, [cell for cell in cells if WEB_ADDRESS.fullmatch(text_of(cell))]):
            kind = "link"
        elif len(cells) <= max(_FEW_VALUES, cells.total() / 3) and len(cells) < cells.total():
            kind, read = "category", _commonest_spellings(cells)
        if kind not in ("number", "date"):
            places: dict[Value, int] = {}
            code_of = {c: places.setdefault(read.get(c, _shown(c)), len(places)) for c in cells}
            return Column(name, kind, list(places), self._codes(at, code_of))
        filled = [cell for cell in cells if not _is_blank_number(cell)]
        self._note_strays(at, kind, [cell for cell in filled if cell not in read])
        values = [read.get(cell, _shown(cell)) for cell in filled]
        texts = [self._text(at, *pair, unit) for pair in zip(filled, values, strict=True)]
        codes = self._codes(at, {cell: code for code, cell in enumerate(filled)})
        return Column(name, kind, values, codes, unit, texts)

    def _codes(self, at: int, code_of: Mapping[Cell, int]) -> NDArray[np.int32]:
        return np.array([code_of.get(cell, EMPTY) for cell in self.sheet.cells(at)], np.int32)

    def _text(self, at: int, cell: Cell, value: Value, unit: str) -> str:
        """Return a cell as the sheet shows it, with the currency that only its column states."""
        if isinstance(value, str):
            return _shown(cell)
        has_unit = cell.unit if isinstance(cell, Number) else self._amounts[at][cell].sign
        return with_unit(value, unit) if is_currency(unit) and not has_unit else _shown(cell)

    @cached_property
    def _distinct(self) -> list[Counter[Cell]]:
        every = (Counter(self.sheet.cells(at)) for at in range(len(self.sheet.header)))
        return [
            Counter({c: n for c, n in cells.items() if text_of(c) not in _BLANKS})
            for cells in every
        ]

    @cached_property
    def _texts(self) -> list[list[str]]:
        """Each column's typed cells that may be numbers or dates."""
        found = []
        for at, (name, cells) in enumerate(zip(self.sheet.header, self._distinct, strict=True)):
            typed = [cell for cell in cells if isinstance(cell, str)]
            found.append([] if at == self.key or holds_codes(name, typed) else typed)
        return found

    @cached_property
    def _amounts(self) -> list[dict[str, Amount]]:
        return [{c: own for c in cells if (own := amount_in(c))} for cells in self._texts]

    @cached_property
    def _days(self) -> list[dict[str, dict[Order, str]]]:
        return [{c: own for c in cells if (own := days_in(c))} for cells in self._texts]

    def _mostly(self, at: int, some: Sequence[Cell]) -> bool:
        cells = self._distinct[at]
        filled = sum(n for cell, n in cells.items() if not _is_blank_number(cell)) if some else 1
        return sum(cells[cell] for cell in some) >= _MOSTLY * filled

    def _unit(self, at: int) -> str | None:
        """Return the unit that a column's numbers share, or None if they cannot be compared."""
        name, cells = self.sheet.header[at], self._distinct[at]
        if not self._texts[at] and any(isinstance(cell, str) for cell in cells):
            return None  # some of its cells are codes
        signs = {amount.sign for amount in self._amounts[at].values()}
        signs = (signs | {cell.unit for cell in cells if isinstance(cell, Number)}) - {""}
        if len(signs) > 1:
            mixed = " and ".join(sorted(signs))
            self.notes.append(f"{name!r} mixes {mixed}, so it is kept as text and not compared.")
            return None
        in_name = (found := _SIGN_IN_NAME.search(name)) and amount_in(f"{found[1]} 1")
        return signs.pop() if signs else in_name.sign if in_name else ""

    def _numbers(self, at: int) -> dict[Cell, Value]:
        mark = self._mark(at)
        typed = (cell for cell in self._distinct[at] if isinstance(cell, Number))
        read: dict[Cell, Value] = {cell: int_if_whole(cell.value) for cell in typed}
        return read | {cell: amount.value(mark) for cell, amount in self._amounts[at].items()}

    def _mark(self, at: int) -> DecimalMark:
        amounts = self._amounts[at]
        if not (open_ := [cell for cell, amount in amounts.items() if amount.is_ambiguous]):
            return "point"
        first, own = amounts[open_[0]], marks_shown(amounts.values())
        as_thousands: DecimalMark = "point" if "," in first.digits else "comma"
        others = (
            amount
            for other, some in enumerate(self._amounts)
            if self._mostly(other, list(some))
            for amount in some.values()
        )
        # A program that writes 995 does not write 1.200 for 1.2, nor money to three places.
        is_grouped = first.sign not in ("", "%") or (
            any(amounts[cell].digits.endswith("0") for cell in open_)
            and any(amount.digits.isdigit() for amount in amounts.values())
        )
        clues: list[set[DecimalMark]] = [
            {self.decimal} if self.decimal else own,
            {as_thousands} if is_grouped else marks_shown(others),
            {"point"} if self.sheet.delimiter == "," else set(),
        ]
        if len(told := next(filter(None, clues), set())) == 1:
            return told.pop()
        answers: dict[str, str] = {mark: f"{first.value(mark)}" for mark in first.marks}
        question = f"{self._where(at, open_[0])} could be {' or '.join(answers.values())}."
        raise AmbiguousError(f"{question} Which is the decimal mark?", "decimal", answers)

    def _dates(self, at: int) -> dict[Cell, Value]:
        days = self._days[at]
        own, anywhere = (
            {order for some in among for read in some.values() if len(read) == 1 for order in read}
            for among in ([days], self._days)
        )
        orders = {self.dates} if self.dates else own or anywhere
        open_ = [cell for cell, read in days.items() if len(set(read.values())) > 1]
        if open_ and len(orders) != 1:
            answers = {str(order): day for order, day in days[open_[0]].items()}
            question = f"{self._where(at, open_[0])} could be {' or '.join(answers.values())}."
            raise AmbiguousError(f"{question} Which comes first?", "dates", answers)
        order: Order = "month-first" if orders == {"month-first"} else "day-first"
        return {cell: read.get(order) or min(read.values()) for cell, read in days.items()}

    def _note_strays(self, at: int, kind: ColumnKind, strays: list[Cell]) -> None:
        if strays:
            cells = count(sum(self._distinct[at][cell] for cell in strays), "cell")
            self.notes.append(
                f"{self._where(at, strays[0])} is no {kind}. < and > pass over such: {cells}."
            )

    def _where(self, at: int, cell: Cell) -> str:
        line = self.sheet.rows[self.sheet.cells(at).index(cell)][0]
        return f"{text_of(cell)!r}, in row {line} of {self.sheet.header[at]!r},"


def _shown(cell: Cell) -> str:
    return cell if isinstance(cell, str) else cell.text


def _is_blank_number(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.casefold() in _BLANKS_AMONG_NUMBERS


def _commonest_spellings(cells: Counter[Cell]) -> dict[Cell, Value]:
    """NIKE and Nike are one brand."""
    usual = {_shown(cell).casefold(): _shown(cell) for cell, _ in cells.most_common()[::-1]}
    return {cell: usual[_shown(cell).casefold()] for cell in cells}
