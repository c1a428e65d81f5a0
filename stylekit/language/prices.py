"""Limits on the price, such as "under 150"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stylekit.tables.numbers import amount_in, whole_if_so

_AMOUNT = (
    r"(?:[$€£¥₹]|rs\.? ?)?(\d(?:[\d,.]*\d)?)(k?)"
    r"(?: ?(?:[$€£¥₹]|(?:euro|dollar|pound|rupee|buck)s?|eur|usd|gbp|inr|rs|quid))?(?!\w)"
)
_LIMITS = {
    "<=": "up to|max|maximum|at most|no more than|not more than|not over|nothing over|within|<=",
    ">=": "at least|min|minimum|no less than|not under|nothing under|>=",
    "<": "under|below|less than|cheaper than|<",
    ">": "over|above|more than|>",
}
_AROUND = 0.2
_LEAD = r"(?:\b(?:price[ds]?|costs?|costing|for) )?(?<![a-z])"


class Limit(NamedTuple):
    typed: str
    operator: str
    value: float


def take_limits(text: str) -> tuple[str, list[Limit]]:
    """The text without them, and them."""
    limits: list[Limit] = []
    for pattern, operators in _patterns():
        while found := re.search(_LEAD + pattern, text, re.IGNORECASE):
            text, numbers = f"{text[: found.start()]},{text[found.end() :]}", found.groups()
            values = list(map(_value, numbers[::2], numbers[1::2]))
            if len(values) < len(operators):  # "around"
                values = [round(values[0] * (1 + side * _AROUND), 2) for side in (-1, 1)]
            pairs = zip(operators, values, strict=True)
            limits += [Limit(found[0].strip(), sign, whole_if_so(v)) for sign, v in pairs if v >= 0]
    return text, limits


def _patterns() -> Iterator[tuple[str, tuple[str, ...]]]:
    yield rf"(?:between|from) {_AMOUNT} ?(?:and|to|-) ?{_AMOUNT}", (">=", "<=")
    yield rf"(?<![\d.,-])(?!(?:19|20)\d\d-){_AMOUNT} ?(?:to|-) ?{_AMOUNT}", (">=", "<=")
    yield rf"(?:around|about|roughly) {_AMOUNT}", (">=", "<=")
    for operator, words in _LIMITS.items():
        yield rf"(?:{words}) ?{_AMOUNT}", (operator,)
    yield rf"{_AMOUNT} (?:or|and) (?:less|under|below|cheaper)\b", ("<=",)
    yield rf"{_AMOUNT} (?:or|and) (?:more|over|above|up)\b", (">=",)


def _value(digits: str, thousands: str) -> float:
    """No price has three decimals, so 1.500 is fifteen hundred. -1 is no number."""
    amount = amount_in(digits)
    number = max(amount.value("point"), amount.value("comma")) if amount else -1
    return number * (1000 if thousands else 1)
