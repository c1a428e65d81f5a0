"""The date on which a photo was taken, its source, and dates in file and folder names."""

import re
from collections import defaultdict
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
# The sources whose time is that of the shutter. The others may be of an export or an upload.
CAMERA_SOURCES = ("original", "digitised", "xmp")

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
_TIME = r"(?:[01]\d|2[0-3])[0-5]\d[0-5]\d(?:\d{3})?"  # perhaps with milliseconds
_DAYS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<!\d){_YEAR}([-_. ])(?P<month>\d\d)\2(?P<day>\d\d)(?!\d)",
        # IMG-20230614-WA0012 and IMG20230614101112, but not the middle of a hash.
        rf"(?<![a-z\d])[a-z]*{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:t?{_TIME})?(?![a-z\d])",
        rf"(?<![\d.])(?P<day>\d\d)\.(?P<month>\d\d)\.{_YEAR}(?!\d)",  # dots: day first
        rf"@(?P<day>\d\d)-(?P<month>\d\d)-{_YEAR}",  # a Telegram export
    )
]
# A Unix time, after the prefix of an app that writes one. With no prefix it may be a barcode.
_MILLISECONDS = re.compile(r"(?:fb_img_|mmexport|wx_camera_|img_(?=1[4-9]))(1\d{12})(?![a-z\d])")
# A number that is labelled as a code, and the ids in the name of a file from Instagram or Facebook.
_CODE = re.compile(
    r"(?:(?<![a-z])(?:sku|ean|upc|gtin|ref|item|article|order|nr|no\.)|#)[-_ .#]*\d+"
    r"(?!\d|[-_.]\d\d[-_.]\d\d)"
    r"|\d+_\d{9,}_\d{9,}_[no]"
)
_NESTED_DATE = re.compile(r"(?<![^/])(\d{4})/(\d\d)(?:/(\d\d))?(?![^/])")
# Instagram's export has a folder for each month, such as media/posts/202306.
_INSTAGRAM_MONTH = re.compile(
    r"(?<![^/])(?:posts|archived_posts|stories|reels|profile|recently_deleted|photos)"
    r"/(20[1-9]\d)(0[1-9]|1[0-2])(?![^/])"
)
_MONTH_NAMES = (
    "january february march april may june july august september october november december".split()
)
_MONTH_NUMBERS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES, 1)
    for spelling in (name, name[:3], f"{number:02}")
}
_MONTH = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})"
_MONTHS = [
    re.compile(rf"{_YEAR}[-_.]{_MONTH}(?: \D*)?"),
    re.compile(rf"{_YEAR} (?=[a-z]){_MONTH}"),
    re.compile(rf"(?=[a-z]){_MONTH}[-_ ]?{_YEAR}"),
]
_NOT_A_YEAR = re.compile(
    r"\d+ ?[x\u00d7] ?\d+|\d+ ?(?:px|pixels?|dpi|ppi)|\d+[a-z](?![a-z])"
    r"|(?<![a-z])(?:(?:img|dsc[nf]?|mg|pxl|pict?)[-_ ]?|[a-z]{1,2})\d+"
)
_SEASON_NAME = r"(?:ss|aw|fw|pf|spring|summer|autumn|fall|winter|resort|cruise)"
_SEASON = re.compile(
    rf"(?<![a-z\d]){_SEASON_NAME}[-_ ]?['\u2019]?((?:19|20)?\d\d)(?![a-z\d])"
    rf"|(?<![a-z\d])((?:19|20)\d\d)[-_ ]?{_SEASON_NAME}(?![a-z\d])"
)
# Among other words, an earlier year tends to name a product: Levi's 1947, Horsebit 1955.
_EARLIEST_YEAR_AMONG_WORDS = 2000


class PhotoDate(NamedTuple):
    """The day, month or year in which a photo was taken, and how we know."""

    when: str  # "2023-06-14", "2023-06" or "2023"
    source: str  # a key of DATE_SOURCES

    def __str__(self) -> str:
        year, month, day = self.when[:4], self.when[5:7], self.when[8:].lstrip("0")
        month_name = _MONTH_NAMES[int(month) - 1].title() if month else ""
        shown = f"{day} {month_name} {year}".strip()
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
    day = _day_of_file(PurePosixPath(name).stem)
    return PhotoDate(day, "name") if day else _date_of_folder(folder)


def numbered_folders(folders: Iterable[str]) -> set[str]:
    """Return the folders that are named by a serial number, even one that could be a date.

    Such a folder's siblings have as many digits, and most of them are no dates: 1947 is a product
    beside 1203 and 3310. Each path ends in a slash, and the folders above those given count too.
    """
    series: dict[tuple[str, int], set[str]] = defaultdict(set)
    for folder in folders:
        for match in re.finditer(r"(?<![^/])\d{4,8}(?=/)", folder):
            series[folder[: match.start()], len(match[0])].add(match[0])
    return {
        f"{parent}{name}/"
        for (parent, _), names in series.items()
        if 2 * sum(map(_could_be_date, names)) < len(names)
        for name in names
    }


def _could_be_date(digits: str) -> bool:
    """Return whether some digits could be a year, a month or a day: 2023, 202306 or 20230614."""
    month, day = int(digits[4:6] or 6), int(digits[6:] or 15)
    return bool(plausible_day(int(digits[:4]), month, day) or _year_in(digits))


def _day_of_file(stem: str) -> str | None:
    """Return the day in a file's lower-case name, which has no extension."""
    if stamp := _MILLISECONDS.match(stem):
        return day_of_timestamp(int(stamp[1]) // 1000)
    return _day_in(_CODE.sub(" ", stem))


@lru_cache(maxsize=1024)
def _date_of_folder(folder: str) -> PhotoDate | None:
    folder = _INSTAGRAM_MONTH.sub(r"\1.\2", folder)
    folder = _NESTED_DATE.sub(lambda match: ".".join(filter(None, match.groups())), folder)
    for name in reversed(_CODE.sub(" ", folder).split("/")):
        if when := _day_in(name) or _month_in(name) or _year_in(name):
            return PhotoDate(when, "folder")
    return None


def _day_in(name: str) -> str | None:
    """Return the first plausible day in a lower-case name, as an ISO date."""
    matches = (match for pattern in _DAYS for match in pattern.finditer(name))
    days = (plausible_day(*map(int, match.group("year", "month", "day"))) for match in matches)
    return next(filter(None, days), None)


def _month_in(name: str) -> str | None:
    """Return the month that a lower-case name stands for, such as 2023-06 for "june 2023"."""
    match = next(filter(None, (pattern.fullmatch(name) for pattern in _MONTHS)), None)
    if not match:
        return None
    year, month = int(match["year"]), _MONTH_NUMBERS[match["month"]]
    if name.startswith(f"{year}-{(year + 1) % 100:02}"):  # 2011-12 may be a winter
        return None
    day = plausible_day(year, month, 1)
    return day[:7] if day else None


def _year_in(name: str) -> str | None:
    """Return the year that a lower-case name leaves no doubt of, such as 2024 for "ss24"."""
    if season := _SEASON.search(name):
        year, earliest = int(season[1] or season[2]), _EARLIEST_YEAR
        if year < 100:
            year += 1900 if year >= 70 else 2000
    else:
        numbers = set(re.findall(r"\d{3,}", _NOT_A_YEAR.sub(" ", name)))
        if len(numbers) != 1 or len(digits := numbers.pop()) != 4:  # a model, or a span of years
            return None
        has_words = any(map(str.isalpha, name))
        year, earliest = int(digits), _EARLIEST_YEAR_AMONG_WORDS if has_words else _EARLIEST_YEAR
    latest = date.today().year + 1  # seasons are shown a year ahead
    return str(year) if earliest <= year <= latest else None
