"""Conditions as they are typed, such as price<1500, and which values meet them."""

import operator
import re
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from stylekit.core.wording import REGION_TITLES, label_of_term
from stylekit.errors import StylekitError
from stylekit.tables.dates import days_in
from stylekit.tables.numbers import amount_in, is_currency, typed_number
from stylekit.tables.table import Column, Table, normalised_name

FOLDER, STYLE, WORD, TAKEN, FAVOURITE = BUILT_IN = "folder", "style", "word", "taken", "favourite"
IN_TABLE = "table."  # before a column whose name is one of those
ANSWERS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}

_FORM = re.compile(r"([^<>=!]+)(<=|>=|!=|==|=|<|>)(.*)", re.DOTALL)
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_SPOKEN = {"=": "", "!=": "not ", "<": "under ", "<=": "up to ", ">": "over ", ">=": "from "}
_OF_DATES = _SPOKEN | {"<": "before ", ">": "after "}
_PERIOD = re.compile(r"\d{4}(-\d\d){0,2}")


class Condition(NamedTuple):
    field: str
    operator: str
    value: str

    @classmethod
    def parse(cls, text: str) -> Self:
        if normalised_name(text) in (FAVOURITE, "favourites"):
            return cls(FAVOURITE, "=", "yes")
        if not (found := _FORM.fullmatch(text.strip())):
            raise StylekitError(
                f"{text!r} is not a condition. Write such as folder=clients/first, style=Edgy, "
                "word=lower:skirt, taken>=2023 or price<1500."
            )
        field = (
            FAVOURITE if normalised_name(found[1]) == "favourites" else normalised_name(found[1])
        )
        return cls(field, found[2].replace("==", "="), found[3].strip())

    def __str__(self) -> str:
        return f"{self.field}{self.operator}{' ' * self.value.startswith('=')}{self.value}"

    @property
    def label(self) -> str:
        """For people."""
        if self.field == FAVOURITE:
            is_yes = ANSWERS.get(self.value.casefold()) is not False
            return "favourites" if is_yes == (self.operator == "=") else "not favourites"
        if self.field == WORD:
            region, _, word = self.value.rpartition(":")
            where = (
                f" ({REGION_TITLES[region].lower()})"
                if region in REGION_TITLES and region != "global"
                else ""
            )
            return f"{'without: ' if self.operator == '!=' else ''}{label_of_term(word)}{where}"
        signs = (
            _OF_DATES
            if _PERIOD.fullmatch(self.value) and (self.field == TAKEN or "-" in self.value)
            else _SPOKEN
        )
        return f"{self.field.removeprefix(IN_TABLE)}: {signs[self.operator]}{self.value or 'empty'}"

    @property
    def opposite(self) -> Self:
        return self._replace(operator=_OPPOSITES[self.operator])

    @property
    def orders(self) -> bool:
        return self.operator in _ORDER


def field_of(column: Column) -> str:
    name = normalised_name(column.name)
    return IN_TABLE * (name in (*BUILT_IN, "favourites") or name.startswith(IN_TABLE)) + name


def cells_meeting(table: Table, column: Column, condition: Condition) -> NDArray[np.bool_]:
    """Return a flag for each of a column's values, and a last one for an empty cell."""
    if condition.operator == "!=":
        return ~cells_meeting(table, column, condition.opposite)
    wanted = " ".join(condition.value.casefold().split())
    is_price = column is table.role("price")
    number = _number_typed(condition.value, column, is_price) if column.kind == "number" else None
    if not condition.orders and number is None:
        same = np.array([*(str(v).casefold() == wanted for v in column.values), not wanted])
        if same.any() or column.kind not in ("number", "date"):
            return same
    if column.kind == "date":
        return dates_meeting([*map(str, column.values), ""], condition)
    if column.kind != "number":
        raise StylekitError(f"{column.name!r} holds neither numbers nor dates. Use = or != on it.")
    if number is None:
        raise StylekitError(f"{condition.value!r} is not a number, so {condition} cannot be told.")
    compare = _ORDER.get(condition.operator, operator.eq)
    return np.append(compare(column.numbers, number), False)


def _number_typed(text: str, column: Column, is_price: bool) -> float | None:
    """Read 1.500 as a sentence does, as 1500, unless the column holds measures such as 0.4 kg."""
    amount, numbers = amount_in(text), column.numbers[~np.isnan(column.numbers)]
    places = 2 if is_price or is_currency(column.unit) else 0
    if amount and not np.allclose(numbers, numbers.round(places), rtol=0):
        return amount.value("point")
    return typed_number(text)


def dates_meeting(dates: Sequence[str], condition: Condition) -> NDArray[np.bool_]:
    """A year or a month meets it only if all its days do."""
    if condition.operator == "!=":
        return ~dates_meeting(dates, condition.opposite)
    if not condition.value and not condition.orders:
        return np.array([not date for date in dates], bool)
    readings = set(days_in(condition.value).values())
    if len(readings) != 1 and not re.fullmatch(r"\d{4}", condition.value):
        raise StylekitError(f"Write the date in {condition} as 2023, 2023-06 or 2023-06-14.")
    first, last = _span(readings.pop() if readings else condition.value)
    starts, ends = np.array([_span(date) for date in dates]).reshape(-1, 2).T
    met = {
        "=": (starts >= first) & (ends <= last),
        "<": ends < first,
        "<=": ends <= last,
        ">": starts > last,
        ">=": starts >= first,
    }
    return met[condition.operator] & (starts > 0)


def _span(period: str) -> tuple[int, int]:
    """Its first and last day, as numbers such as 20230614."""
    digits = period.replace("-", "") if _PERIOD.fullmatch(period) else "0" * 8
    return int(digits + "0101"[len(digits) - 4 :]), int(digits + "1231"[len(digits) - 4 :])
