"""Writes a workbook's numbers as their number formats show them."""

import re
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import NamedTuple

from stylekit.tables.numbers import CURRENCY, is_currency

# The parts of a format, after ECMA-376 part 1, section 18.8.31.
_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]'
    r"|(?P<layout>\[[^\]]*\]|[_*].)|(?P<digits>(?i:general)|[0#?][0#?,.]*|\.[0#?]+)|(?P<plain>.)",
    re.DOTALL,
)


class Number(NamedTuple):
    """A cell that the spreadsheet itself holds as a number."""

    value: float
    unit: str  # such as "$", "kg" or "%"
    text: str  # as the sheet shows it


class _Section(NamedTuple):
    """The part of a format for one sign: runs of digit placeholders, and the text round them."""

    literals: list[str]  # one more than `digits`
    digits: list[str]
    is_percent: bool


def formatted(value: float, number_format: str) -> Number | str:
    """Return a cell's number with its unit and text, or the text alone if it shows a code."""
    sections = _sections(number_format)
    first = sections[0]
    if first.is_percent:
        value = round(100 * value, 10)
    plain = f"{value:.15g}"
    if re.fullmatch(r"0{2,}|0+(\\?-0+)+", number_format) and value >= 0:
        return _code(value, first)
    if len(first.digits) != 1:  # text, a fraction or an exponent
        return Number(value, "", plain)
    has_its_sign = value < 0 and len(sections) > 1 and len(sections[1].digits) == 1
    (before, after), (digits,), _ = sections[1] if has_its_sign else first
    text = " ".join(f"{before}{_digits(abs(value), digits)}{after}".split())
    # A section that marks a loss by its colour alone would read as a gain.
    if value < 0 and not (has_its_sign and re.search("[-(]", before + after)):
        text = f"-{text}"
    return Number(value, _unit(first), text)


@lru_cache(maxsize=256)
def _sections(number_format: str) -> list[_Section]:
    """Parse a format into its sections: for positive numbers, negative ones, zero and text."""
    sections = [_Section([""], [], False)]
    for token in _TOKEN.finditer(number_format):
        literals, digits, _ = section = sections[-1]
        if token["plain"] == ";":
            sections.append(_Section([""], [], False))
        elif token["digits"]:
            digits.append(token["digits"])
            literals.append("")
        elif not token["layout"]:
            literals[-1] += token[token.lastgroup or 0]
            if token["plain"] == "%":
                sections[-1] = section._replace(is_percent=True)
    return sections


def _digits(size: float, placeholders: str) -> str:
    """Write a number that is not negative under placeholders such as #,##0.00."""
    if placeholders.casefold() == "general":
        return f"{size:.15g}"
    pattern = placeholders.rstrip(",")
    thousands = len(placeholders) - len(pattern)  # each comma at the end divides by 1,000
    whole, _, fraction = pattern.partition(".")
    exact = Decimal(f"{size:.15g}").scaleb(len(fraction) - 3 * thousands)
    rounded = exact.to_integral_value(ROUND_HALF_UP).scaleb(-len(fraction))
    text = f"{rounded:{',' if ',' in whole else ''}.{len(fraction)}f}"
    optional = len(fraction) - len(fraction.rstrip("#?"))
    return re.sub(f"0{{0,{optional}}}$", "", text, count=1).removesuffix(".")


def _code(value: float, section: _Section) -> str:
    """Write a number under a format such as 000 or 00-0000."""
    rest, groups = f"{value:0{sum(map(len, section.digits))}.0f}", list[str]()
    for digits in section.digits[:0:-1]:
        groups.insert(0, rest[-len(digits) :])
        rest = rest[: -len(digits)]
    return "-".join([rest, *groups])


def _unit(section: _Section) -> str:
    """Return the currency that a section shows or, failing that, the word after its number."""
    before, after = (literal.strip(" ()+-,.") for literal in section.literals)
    if len(section.digits[0].rstrip(",")) < len(section.digits[0]):
        after = ""  # it is such as "k", and the value is not in thousands
    for literal in section.literals:
        if is_currency(literal.strip()):
            return literal.strip()
    symbol = re.search(rf"(?<![^\W\d])({CURRENCY})(?![^\W\d])", f"{before} {after}")
    return symbol[0] if symbol else after
