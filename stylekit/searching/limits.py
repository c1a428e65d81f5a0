"""Parses limits on the price, such as "under 150", or on another column, such as "size 8-10"."""

import re
from collections.abc import Collection, Iterator
from operator import eq, ge, gt, le, lt
from typing import NamedTuple

from stylekit.searching.lexicon import phrase_of, word_list
from stylekit.tables.numbers import int_if_whole, typed_number

_CURRENCIES = {
    "$": r"\$|dollars?|bucks?|usd",
    "€": "€|euros?|eur",
    "£": "£|pounds?|quid|gbp",
    "¥": "¥|yen|jpy",
    "₹": r"₹|rupees?|inr|rs\.?",
}
_CURRENCY = "|".join([*_CURRENCIES.values(), "kr", "chf", "zł"])
_AMOUNT = (
    rf"(?:(?:{_CURRENCY}) ?)?(?<![\d.,/])(\d{{1,3}}(?: \d{{3}})+|\d(?:[\d,.]*\d)?)(k?)"
    rf"(?: ?(?:{_CURRENCY})|/-)?(?![\w%\"\u201d]|[.,/]\d)"
)
_BEFORE = {
    "<=": r"up ?to|max\.?|maximum|at most|within|budget|limit|<=|≤",
    ">=": r"at ?least|min\.?|minimum|starting(?: at| from)?|>=|≥",
    "<": "under|below|(?:less|cheaper|lower) th[ae]n|<",
    ">": "over|above|(?:more|higher) th[ae]n|exceed(?:s|ing)?|>",
}
_AFTER = {
    "<=": r"(?:or|and|&) (?:less|under|below|cheaper|lower)|max|maximum|at (?:the )?most|budget",
    ">=": r"(?:or|and|&) (?:more|over|above|up|higher)|min|minimum|at least|upwards|onwards",
}
_FILLER = r"(?: (?:price|budget|spend|is|of|about|around))*:? ?"
_LEAD = r"(?:\b(?:my|a|on a|with a|price[ds]?|range|costs?|costing|for|budget|is|of):? )*"
_NEGATION = re.compile(
    r"\b(?:no|not|nothing|never|cannot|(?:do|does|ca|wo|should|must)n['\u2019]?t)(?: (?:want|wanna"
    r"|to|spend|pay|go|going|be|costs?|costing|anything|afford|priced|that|any|much))* $",
    re.IGNORECASE,
)
_OPPOSITES = {"<": ">=", ">": "<=", "<=": ">", ">=": "<"}
_COMPARISONS = {"<": lt, "<=": le, "=": eq, ">=": ge, ">": gt}
_AROUND = 0.2
_LARGEST_SIZE, _WIDEST_SIZE_RANGE = 60, 4  # a bare "8-10" or "30-32" is hardly a price
_OLDEST_CHILD, _OLDEST_AGE = 18, 80
_MOST_COUNTED = 6


class Limit(NamedTuple):
    """A range of numbers, such as "50-80", whose `bounds` are (">=", 50) and ("<=", 80)."""

    typed: str
    bounds: tuple[tuple[str, float], ...]
    field: str = ""  # the column that was named before it; without one, it is of the price

    def allows(self, number: float) -> bool:
        """Tell whether a number is within the bounds."""
        return all(_COMPARISONS[operator](number, bound) for operator, bound in self.bounds)


def take_limits(text: str, fields: Collection[str] = ()) -> tuple[str, list[Limit]]:
    """Return the remaining text and its limits. `fields` are the columns that hold numbers.

    A number that measures something else, such as a heel or an age, stays in the text.
    """
    limits: list[Limit] = []
    names = "|".join(map(re.escape, sorted(fields, key=len, reverse=True))) or "(?!)"
    for pattern, operators in _patterns():
        if operators == ("=",):
            compiled = re.compile(rf"\b({names})s?:? {pattern}", re.IGNORECASE)
        else:
            lead = rf"(?:\b({names})s?:? |{_LEAD})"
            compiled = re.compile(rf"{lead}(?<![a-z]){pattern}", re.IGNORECASE)
        position = 0
        while match := compiled.search(text, position):
            before, after = text[: match.start()], text[match.end() :]
            field, bounds = (match[1] or "").casefold(), _bounds(match.groups()[1:], operators)
            negation = _NEGATION.search(before)
            is_other = not field and bounds and _is_no_price(before, match[0], after, bounds)
            has_opposite = len(operators) == 1 and operators[0] in _OPPOSITES
            if not bounds or is_other or (negation and not has_opposite):
                position = match.end()
            else:
                if negation:
                    before = before[: negation.start()]
                    bounds = tuple((_OPPOSITES[operator], value) for operator, value in bounds)
                limits.append(Limit(text[len(before) : match.end()].strip(), bounds, field))
                # A size may stand between a garment and its colour; a price ends a clause.
                text, position = f"{before}{' ' if field else ','}{after}", len(before)
    return text, limits


def currency_in(text: str) -> str:
    """Return the sign of the currency that a text names, or "" if it names none that we know."""
    for sign, spellings in _CURRENCIES.items():
        if re.search(rf"{re.escape(sign)}|(?<![a-z])(?:{spellings})(?![a-z])", text, re.IGNORECASE):
            return sign
    return ""


def _patterns() -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each way to write a limit, and its operators. The more specific come first."""
    both = (">=", "<=")
    yield rf"(?:between|from) {_AMOUNT} ?(?:and|&|to|[-\u2013]) ?{_AMOUNT}", both
    yield rf"{_AMOUNT} min(?:imum)?,? {_AMOUNT} max(?:imum)?\b", both
    yield rf"(?<![\d.,-])(?!(?:19|20)\d\d-\d\d\b){_AMOUNT} ?(?:to|[-\u2013]) ?{_AMOUNT}", both
    for operator, words in _BEFORE.items():
        yield rf"(?:{words}){_FILLER}{_AMOUNT}(?: max\b(?! ?\S?\d))?", (operator,)
    yield rf"(?:around|about|roughly|approx\.?|approximately|~) ?{_AMOUNT}", both
    for operator, words in _AFTER.items():
        yield rf"{_AMOUNT} (?:{words})\b", (operator,)
    yield rf"{_AMOUNT} tops(?= *$| *[,.!])(?<=\d\d tops)", ("<=",)
    yield rf"{_AMOUNT}\+", (">=",)
    yield _AMOUNT + r"(?! ?(?:or|and|,) ?\d)", ("=",)


def _bounds(groups: tuple[str, ...], operators: tuple[str, ...]) -> tuple[tuple[str, float], ...]:
    """Pair the operators with the amounts: digits, then "k" or "". Empty if one is no number."""
    values = []
    for digits, thousands in zip(groups[::2], groups[1::2], strict=True):
        if (number := typed_number(digits)) is None:
            return ()
        values.append(number * 1000 if thousands else number)
    if len(values) < len(operators):  # "around"
        values = [round(values[0] * (1 + side * _AROUND), 2) for side in (-1, 1)]
    elif len(values) == 2 and groups[-1] and values[0] * 1000 < values[1]:  # "1-2k"
        values[0] *= 1000
    return tuple(zip(operators, map(int_if_whole, sorted(values)), strict=True))


def _is_no_price(
    before: str, typed: str, after: str, bounds: tuple[tuple[str, float], ...]
) -> bool:
    """Tell whether a limit is of a size, an age or the like, by the words on either side."""
    if currency_in(typed) or re.search("price|cost|budget", typed, re.IGNORECASE):
        return False
    earlier, previous = ("", "", *phrase_of(before))[-2:]
    following, further = (*phrase_of(after), "", "")[:2]
    (operator, lowest), (_, highest) = bounds[0], bounds[-1]
    is_age = previous in word_list("people") and (
        highest <= _OLDEST_CHILD or (operator.startswith(">") and highest <= _OLDEST_AGE)
    )
    is_size = len(bounds) > 1 and highest <= min(_LARGEST_SIZE, lowest + _WIDEST_SIZE_RANGE)
    is_years = len(bounds) > 1 and 1900 < lowest < highest < 2100 and highest - lowest < 50
    is_measured = previous in word_list("measures") and earlier not in word_list("cuts")
    has_unit = following in word_list("units") and not further[:1].isdigit()  # not "under 50 uk 8"
    is_counted = following in word_list("counted") and highest <= _MOST_COUNTED
    return is_measured or has_unit or is_counted or is_age or is_size or is_years
