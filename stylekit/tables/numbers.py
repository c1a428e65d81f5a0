"""Parses and writes amounts as people do: 1,299.50, 1.299,50 €, Rs. 1,29,999 or (12)."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal, NamedTuple

CURRENCY = (
    r"[A-Z]{0,3}[$€£¥₹₩₽₺₪₫₱₦฿￥]|Rs\.?|kr\.?|zł|Kč|Ft|Fr\.|lei|円|元|(?i:USD|EUR|GBP|INR|CHF"
    r"|JPY|CNY|RMB|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|AED|SGD|HKD|KRW|TRY|euros?)"
)
DecimalMark = Literal["point", "comma"]

_SIGN = f"(?:{CURRENCY}|%)"
_MINUS = "[-\u2212\u2013]"
_AMOUNT = re.compile(
    rf"(?P<minus>{_MINUS}|\((?=.*\)$))? ?(?P<before>{_SIGN})? ?(?P<late>{_MINUS})?"
    rf"(?P<digits>[.,]?[0-9](?:[0-9.,'\u2019 ]*[0-9])?)(?:[.,/]{_MINUS})? ?(?P<after>{_SIGN})?\)?"
)
_FORMS: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(
        r"(0|[1-9]\d*|[1-9]\d{0,2}(([,'\u2019 ]\d{3})+|(,\d\d)+,\d{3}))?(\.\d+)?"  # lakhs too
    ),
    "comma": re.compile(r"(0|[1-9]\d*|[1-9]\d{0,2}([.'\u2019 ]\d{3})+)?(,\d+)?"),
}
_EXPONENT = re.compile(r"-?\d[.,]\d+[eE][+-]?\d\d?|\d[eE]-0\d")
_MOST_DIGITS = 15  # a longer number is a code, and would be rounded


def is_currency(unit: str) -> bool:
    """Tell whether a unit is money, as against such as kg or %."""
    return bool(re.fullmatch(CURRENCY, unit))


def with_unit(number: float, unit: str) -> str:
    """Write a number where its unit usually puts it: $1,299.50, 80 kr, 12% or 0.4 kg."""
    if not is_currency(unit):
        return f"{number}{unit}" if unit in ("", "%") else f"{number} {unit}"
    amount = f"{number:,}" if isinstance(number, int) else f"{number:,.2f}"
    if unit in ("円", "元"):
        return amount + unit
    if unit.startswith(("kr", "zł", "Kč", "Ft", "lei", "euro")):
        return f"{amount} {unit}"
    return f"{unit} {amount}" if unit[-1].isalpha() or unit[-1] == "." else unit + amount


class Amount(NamedTuple):
    """A number as it was typed, before its decimal mark is known."""

    digits: str
    marks: tuple[DecimalMark, ...]  # the decimal marks with which it is a number
    is_negative: bool
    sign: str  # a currency, "%" or ""

    def value(self, mark: DecimalMark) -> int | float:
        """Return the number under a decimal mark, or under the other if only that one fits."""
        fitting = mark if mark in self.marks else self.marks[0]
        whole, _, fraction = self.digits.partition("." if fitting == "point" else ",")
        number = float(f"{re.sub('[^0-9]', '', whole) or 0}.{fraction or 0}")
        return int_if_whole(-number if self.is_negative else number)

    @property
    def is_ambiguous(self) -> bool:
        """Whether its value depends on the decimal mark, as that of 1.200 does."""
        return len(self.marks) > 1 and self.value("point") != self.value("comma")


def amount_in(cell: str) -> Amount | None:
    """Parse a cell as an amount. Return None for other text, and for a code such as 007."""
    cell = unicodedata.normalize("NFKC", cell).removeprefix("'")
    if _EXPONENT.fullmatch(cell):
        cell = f"{Decimal(cell.replace(',', '.')):f}"
        return Amount(cell.lstrip("-"), ("point",), cell.startswith("-"), "")
    if not (match := _AMOUNT.fullmatch(cell)):
        return None
    digits = match["digits"]
    marks = tuple(mark for mark, form in _FORMS.items() if form.fullmatch(digits))
    if not marks or (digits.isdigit() and len(digits) > _MOST_DIGITS):
        return None
    is_negative = bool(match["minus"] or match["late"])
    return Amount(digits, marks, is_negative, match["before"] or match["after"] or "")


def marks_shown(amounts: Iterable[Amount]) -> set[DecimalMark]:
    """Return the decimal marks of the amounts that can be read in one way only."""
    return {amount.marks[0] for amount in amounts if len(amount.marks) == 1}


def typed_number(text: str) -> float | None:
    """Read an amount that a user typed. No price has three decimals, so 1.500 is 1500."""
    amount = amount_in(text.strip())
    return max(amount.value("point"), amount.value("comma"), key=abs) if amount else None


def int_if_whole(number: float) -> int | float:
    """Return a number as an int if it is whole, so that it prints without ".0"."""
    return int(number) if float(number).is_integer() else float(number)
