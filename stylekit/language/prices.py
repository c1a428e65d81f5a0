"""Limits on the price, such as "under 150"."""

import re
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
_LEAD = r"(?:\b(?:price[ds]?|costs?|costing|for) )?(?<![a-z])"


class Limit(NamedTuple):
    typed: str
    operator: str
    value: float


def take_limits(text: str) -> tuple[str, list[Limit]]:
    """The text without them, and them."""
    limits: list[Limit] = []
    patterns = {(">=", "<="): rf"(?:between|from) {_AMOUNT} ?(?:and|to|-) ?{_AMOUNT}"}
    for operators, pattern in [
        *patterns.items(),
        *(((own,), rf"(?:{words}) ?{_AMOUNT}") for own, words in _LIMITS.items()),
    ]:
        while found := re.search(_LEAD + pattern, text, re.IGNORECASE):
            text, numbers = f"{text[: found.start()]},{text[found.end() :]}", found.groups()
            for operator, digits, k in zip(operators, numbers[::2], numbers[1::2], strict=True):
                if amount := amount_in(digits):
                    value = whole_if_so(amount.value("point") * (1000 if k else 1))
                    limits.append(Limit(found[0].strip(), operator, value))
    return text, limits
