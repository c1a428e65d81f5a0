"""The date on which a photo was taken, its source, and dates in file and folder names."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

# Where a date can come from, the most reliable first.
DATE_SOURCES = {
    "original": "the camera (EXIF DateTimeOriginal)",
    "digitised": "when it was digitised (EXIF DateTimeDigitized)",
    "xmp": "its XMP metadata",
    "saved": "when it was last saved (EXIF DateTime)",
    "takeout": "its Google Takeout sidecar",
    "name": "the file's name",
    "folder": "a folder's name",
}

_EARLIEST_YEAR = 1900
# Where clocks start when nobody has set them.
_UNSET = (
    "1904-01-01",
    "1969-12-31",
    "1970-01",
    "1979-12-31",
    "1980-01",
    "2000-01-01",
    "2001-01-01",
)

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAYS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<!\d){_YEAR}([-_. ])(?P<month>\d\d)\2(?P<day>\d\d)(?!\d)",
        # IMG-20230614-WA0012 and IMG20230614101112, but not the middle of a hash.
        rf"(?<![a-z\d])[a-z]*{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:t?[0-2]\d[0-5]\d[0-5]\d+)?(?![a-z\d])",
        rf"(?<![\d.])(?P<day>\d\d)\.(?P<month>\d\d)\.{_YEAR}(?!\d)",  # dots: day first
        rf"@(?P<day>\d\d)-(?P<month>\d\d)-{_YEAR}",  # a Telegram export
    )
]
# A Unix time. It needs no prefix if it starts with 14 to 19, as no barcode does.
_MILLISECONDS = re.compile(r"(?:fb_img_|mmexport|wx_camera_|img_|(?=1[4-9]))(1\d{12})(?![a-z\d])")
_NESTED_DAY = re.compile(r"(?<![^/])(\d{4})/(\d\d)/(\d\d)(?![^/])")
_NOT_A_YEAR = re.compile(
    r"\d+ ?[x\u00d7] ?\d+|\d+ ?(?:px|pixels?|dpi|ppi)|\d+[pwhs](?![a-z])"
    r"|(?<![a-z])(?:img|dsc[nf]?|mg|pxl|pict?|sku)[-_ ]?\d+"
)
_BARE_YEAR = re.compile(rf"(?<!\d){_YEAR}(?!\d)")
_SEASON = re.compile(
    r"(?<![a-z\d])(?:ss|aw|fw|pf|spring|summer|autumn|fall|winter|resort|cruise)"
    r"[-_ ]?['\u2019]?(\d\d)(?![a-z\d])"
)


class PhotoDate(NamedTuple):
    """The day or year in which a photo was taken, and how we know."""

    when: str  # "2023-06-14" or "2023"
    source: str  # a key of SOURCES

    def __str__(self) -> str:
        day = date.fromisoformat(self.when) if "-" in self.when else None
        shown = f"{day.day} {day:%B %Y}" if day else self.when
        return f"{shown}, from {DATE_SOURCES[self.source]}"


def plausible_day(year: int, month: int, day: int) -> str | None:
    """Return an ISO date, or None if it is invalid, in the future or that of an unset clock."""
    with suppress(ValueError):
        known = date(year, month, day)
        past = year >= _EARLIEST_YEAR and known <= date.today() + timedelta(1)
        if past and not known.isoformat().startswith(_UNSET):
            return known.isoformat()
    return None


def day_of_timestamp(seconds: int) -> str | None:
    """Return the ISO date in UTC of a Unix time, or None as `plausible_day` does."""
    day = date(1970, 1, 1) + timedelta(seconds=seconds)
    return plausible_day(day.year, day.month, day.day)


def most_reliable(dates: Iterable[PhotoDate | None]) -> PhotoDate | None:
    """Return the date whose source comes first in `DATE_SOURCES`, if there is any date."""
    order = list(DATE_SOURCES)
    return min(filter(None, dates), key=lambda taken: order.index(taken.source), default=None)


def date_in_path(path: str) -> PhotoDate | None:
    """Return the date in a file's name, or else in the name of its nearest dated folder."""
    folder, _, name = path.lower().rpartition("/")
    stem = PurePosixPath(name).stem
    stamp = _MILLISECONDS.match(stem)
    day = day_of_timestamp(int(stamp[1]) // 1000) if stamp else _day_in(stem)
    return PhotoDate(day, "name") if day else _date_of_folder(folder)


@lru_cache(maxsize=1024)
def _date_of_folder(folder: str) -> PhotoDate | None:
    for name in reversed(_NESTED_DAY.sub(r"\1-\2-\3", folder).split("/")):
        if when := _day_in(name) or _year_in(name):
            return PhotoDate(when, "folder")
    return None


def _day_in(name: str) -> str | None:
    """Return the first plausible day in a lower-case name, as an ISO date."""
    matches = (match for pattern in _DAYS for match in pattern.finditer(name))
    days = (plausible_day(*map(int, match.group("year", "month", "day"))) for match in matches)
    return next(filter(None, days), None)


def _year_in(name: str) -> str | None:
    """Return the first plausible year in a lower-case name, such as 2024 for "ss24"."""
    latest = date.today().year + 1  # seasons are shown a year ahead
    years = [int(year) for year in _BARE_YEAR.findall(_NOT_A_YEAR.sub(" ", name))]
    years += [int(year) + (1900 if int(year) >= 70 else 2000) for year in _SEASON.findall(name)]
    return next((str(year) for year in years if year <= latest), None)
