"""Parses dates as people write them: 2024-03-31, 31/03/2024, 3/31/24 or 31 Mar 2024."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Literal

Order = Literal["day-first", "month-first"]

_TIME = r"(?:,?[ T]\d\d?:\d\d[\d:.]*(?: ?[ap]m)?(?: ?(?:Z|UTC|[+-][\d:]+))?)?"
_YEAR_FIRST = re.compile(rf"((?:19|20)\d\d)([-/.:])(\d\d?)\2(\d\d?){_TIME}", re.IGNORECASE)
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2((?:19|20)?\d\d){_TIME}", re.IGNORECASE)
_MONTH_ONLY = re.compile(r"(?:19|20)\d\d-(?:0[1-9]|1[0-2])")
_NAMED = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b", re.IGNORECASE)
_ORDERS: tuple[Order, ...] = ("day-first", "month-first")


def days_in(cell: str) -> dict[Order, str]:
    """Return a cell's ISO date under each order in which it is one. A month is such as 2024-03."""
    if match := _YEAR_FIRST.fullmatch(cell):
        readings = dict.fromkeys(_ORDERS, _iso(match[1], match[3], match[4]))
    elif match := _YEAR_LAST.fullmatch(cell):
        first, mark, second, year = match.groups()
        year = year if len(year) == 4 else str(datetime.strptime(year, "%y").year)
        readings = {"day-first": _iso(year, second, first)}
        if mark != ".":  # nobody puts the month first with dots
            readings["month-first"] = _iso(year, first, second)
    else:
        readings = dict.fromkeys(_ORDERS, cell if _MONTH_ONLY.fullmatch(cell) else _spelled(cell))
    return {order: day for order, day in readings.items() if day}


def day_of_number(text: str) -> str:
    """Return the ISO date of such as 20240331, or of a spreadsheet's count of days, or else ""."""
    if re.fullmatch(r"(19|20)\d{6}", text):
        return _iso(text[:4], text[4:6], text[6:])
    if re.fullmatch(r"[345]\d{4}(\.\d+)?", text):
        return (date(1899, 12, 30) + timedelta(int(text[:5]))).isoformat()
    return ""


def _iso(*parts: str) -> str:
    """Return the ISO date of a year, a month and a day, or "" if there is no such day."""
    with suppress(ValueError):
        return date(*map(int, parts)).isoformat()
    return ""


def _spelled(cell: str) -> str:
    """Return the ISO date or month of a cell that names its month, or else "".

    It is parsed with two defaults, to tell which parts the cell itself gives.
    """
    if len(cell) < 40 and _NAMED.search(cell):
        from dateutil.parser import parse

        with suppress(ValueError, OverflowError):
            one, other = (
                parse(cell, default=datetime(year, 1, day), ignoretz=True)
                for year, day in ((2000, 1), (2004, 2))
            )
            if one.year == other.year >= 1900:
                return f"{one:%Y-%m-%d}" if one.day == other.day else f"{one:%Y-%m}"
    return ""
