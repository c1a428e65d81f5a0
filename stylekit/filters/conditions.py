"""Conditions as they are typed, such as price<1500, and which values meet them."""

import operator
import re
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from stylekit.core.ranking import Flags
from stylekit.errors import StylekitError
from stylekit.tables.dates import days_in
from stylekit.tables.numbers import amount_in, is_currency, typed_number
from stylekit.tables.table import Column, normalised_name

FOLDER, STYLE, WORD, TAKEN, FAVOURITE = "folder", "style", "word", "taken", "favourite"
ISO_PERIOD = re.compile(r"\d{4}(-\d\d){0,2}")  # a year, a month or a day

_FORM = re.compile(r"([^<>=!]+)(<=|>=|!=|==|=|<|>)(.*)", re.DOTALL)
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class Condition(NamedTuple):
    """A test of one field, such as ("price", "<", "1500")."""

    field: str
    operator: str
    value: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a condition as a user types it."""
        if normalised_name(text) in (FAVOURITE, "favourites"):
            return cls(FAVOURITE, "=", "yes")
        if not (match := _FORM.fullmatch(text.strip())):
            raise StylekitError(
                f"{text!r} is not a condition. Write such as folder=clients/first, style=Edgy, "
                "word=lower:skirt, taken>=2023 or price<1500."
            )
        field = normalised_name(match[1])
        field = FAVOURITE if field == "favourites" else field
        return cls(field, match[2].replace("==", "="), match[3].strip())

    def __str__(self) -> str:
        gap = " " if self.value.startswith("=") else ""  # or it would join the operator
        return f"{self.field}{self.operator}{gap}{self.value}"

    @property
    def opposite(self) -> Self:
        """The condition with the contrary operator."""
        return self._replace(operator=_OPPOSITES[self.operator])

    @property
    def is_limit(self) -> bool:
        """Whether it is one of <, <=, > and >=."""
        return self.operator in _ORDER


def cells_meeting(column: Column, condition: Condition, is_price: bool) -> Flags:
    """Return whether each of a column's values meets a condition, and last an empty cell."""
    if condition.operator == "!=":
        return ~cells_meeting(column, condition.opposite, is_price)
    wanted = " ".join(condition.value.casefold().split())
    number = _number_typed(condition.value, column, is_price) if column.kind == "number" else None
    if not condition.is_limit and number is None:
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


def dates_meeting(dates: Sequence[str], condition: Condition) -> Flags:
    """Return whether each ISO date meets a condition. A year or month does if all its days do."""
    if condition.operator == "!=":
        return ~dates_meeting(dates, condition.opposite)
    if not condition.value and not condition.is_limit:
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


def _number_typed(text: str, column: Column, is_price: bool) -> float | None:
    """Read 1.500 as a sentence does, as 1500, unless the column holds measures such as 0.4 kg."""
    amount, numbers = amount_in(text), column.numbers[~np.isnan(column.numbers)]
    places = 2 if is_price or is_currency(column.unit) else 0
    if amount and not np.allclose(numbers, numbers.round(places), rtol=0):
        return amount.value("point")
    return typed_number(text)


def _span(period: str) -> tuple[int, int]:
    """Return a period's first and last day as numbers such as 20230614, or zeros for no period."""
    digits = period.replace("-", "") if ISO_PERIOD.fullmatch(period) else "0" * 8
    return int(digits + "0101"[len(digits) - 4 :]), int(digits + "1231"[len(digits) - 4 :])
