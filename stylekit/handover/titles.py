"""Titles for what is handed over, which keep the user's filters private.

A filter on a folder or on a column of the table can give away another client or a cost price. So
only the fields in `_PHRASES` are put into words, and any other filter makes it "a selection".
"""

import calendar
from collections.abc import Sequence

from stylekit.albums import Album
from stylekit.comparing import Comparison
from stylekit.comparing.trends import Trends
from stylekit.core.text import printable
from stylekit.core.wording import is_called, label
from stylekit.filters.conditions import FAVOURITE, FOLDER, STYLE, TAKEN, WORD, Condition
from stylekit.filters.fields import label_of
from stylekit.filters.selection import AnyOf
from stylekit.lookbook import Lookbook
from stylekit.searching import Hit, Results
from stylekit.tables.dates import days_in

_DATE_PHRASES = {
    "=": "taken {in_} {date}",
    "!=": "not taken {in_} {date}",
    "<": "taken before {date}",
    ">": "taken after {date}",
    "<=": "taken {in_} or before {date}",
    ">=": "taken {in_} or after {date}",
}


def _date_phrase(lookbook: Lookbook, condition: Condition) -> str:
    if not condition.value:
        return "with no date" if condition.operator == "=" else "with a date"
    year, *rest = min(days_in(condition.value).values(), default=condition.value).split("-")
    month, day = (*map(int, rest), 0, 0)[:2]
    date = f"{day or ''} {calendar.month_name[month]} {year}".strip()
    return _DATE_PHRASES[condition.operator].format(in_="on" if day else "in", date=date)


def _style_phrase(lookbook: Lookbook, condition: Condition) -> str:
    is_wanted, style = condition.operator == "=", lookbook.style_called(condition.value)
    if not style:
        return "that are hard to place" if is_wanted else "that are not hard to place"
    return f"in the {style.name} style" if is_wanted else f"not in the {style.name} style"


def _word_phrase(lookbook: Lookbook, condition: Condition) -> str:
    typed = condition.value.rpartition(":")[2]
    pieces = (word for word in lookbook.words if word.group in ("article", "accessory"))
    name = next((label(word) for word in pieces if is_called(word, typed)), None)
    if name is None:
        name = label_of(condition._replace(operator="="))
    elif not name.endswith("s") or name.endswith("ss"):  # "boots", but "a dress"
        name = f"an {name}" if name[0] in "aeiou" else f"a {name}"
    return f"with {name}" if condition.operator == "=" else f"without {name}"


def _favourite_phrase(lookbook: Lookbook, condition: Condition) -> str:
    return "marked as favourites" if label_of(condition) == "favourites" else "besides favourites"


# Each phrase follows a word such as "outfits".
_PHRASES = {
    TAKEN: _date_phrase,
    STYLE: _style_phrase,
    WORD: _word_phrase,
    FAVOURITE: _favourite_phrase,
}


def filters_of(album: Album) -> Sequence[AnyOf]:
    """Return the filters that narrow an album. Uploads have none."""
    return album.stored.selection.filters if album.stored else ()


def filter_phrase(album: Album, filters: Sequence[AnyOf]) -> str:
    """Put the filters that a client may see into words, such as "taken in 2024, with boots"."""
    if not (lookbook := album.stored):
        return ""
    return ", ".join(
        " or ".join(_PHRASES[condition.field](lookbook, condition) for condition in any_of)
        for any_of in filters
        if not is_private(any_of)
    )


def album_title(album: Album) -> str:
    """Return an album's name and what part of it is shown, such as "Ann (taken in 2024)"."""
    return _with_filters(album.name, album, filters_of(album))


def search_board(results: Results, hits: Sequence[Hit]) -> tuple[list[Hit], str]:
    """Return which of some hits go on a moodboard, and a title that is true of them all."""
    full = [hit for hit in hits if hit.fit == "full"]
    if not full:
        return list(hits), "Near matches"
    worn = [asked.text for asked in results.sentence.requirements if not asked.conditions]
    return full, "; ".join(worn) or "Matches"


def side_names(result: Comparison | Trends) -> list[str]:
    """Name both sides. A side's own filters are the subject, and those of both are left out."""
    if isinstance(result, Trends):
        return result.names
    a, b = result.albums
    names = []
    for album, is_rest in zip(result.albums, result.is_rest, strict=True):
        parts = _subject_of(album, _shared_filters(result))
        if is_rest or a.name != b.name or not parts:
            parts.insert(0, f"the rest of {album.name}" if is_rest else album.name)
        names.append(", ".join(parts))
    return [f"{names[0]} (A)", f"{names[1]} (B)"] if names[0] == names[1] else names


def findings_title(result: Comparison | Trends) -> str:
    """Return the title of a comparison's or a trend's chart and report."""
    if isinstance(result, Trends):
        title = f"Trends in {album_title(result.album)}"
        return title if result.step else f"{title}, along {result.along}"
    a, b = result.albums
    title = " against ".join(side_names(result))
    if a.name == b.name and a.name not in title:
        title = f"In {a.name}, {title}"
    return _with_filters(title[0].upper() + title[1:], a, _shared_filters(result))


def is_private(any_of: AnyOf) -> bool:
    """Tell whether a filter is on a folder or a column, and so is not put into words."""
    return any(condition.field not in _PHRASES for condition in any_of)


def _with_filters(title: str, album: Album, filters: Sequence[AnyOf]) -> str:
    """Append in brackets what part of an album the filters leave, if there are any."""
    if not filters:
        return title
    phrase = filter_phrase(album, filters)
    if any(map(is_private, filters)):
        phrase = f"a selection {phrase}".strip()
    return f"{title} ({phrase})"


def _shared_filters(comparison: Comparison) -> list[AnyOf]:
    first, second = map(filters_of, comparison.albums)
    return [any_of for any_of in first if set(any_of) in map(set, second)]


def _subject_of(album: Album, shared: Sequence[AnyOf]) -> list[str]:
    """Return the phrases for the filters that set one side of a comparison apart."""
    if not (lookbook := album.stored):
        return []

    def named(condition: Condition) -> str:
        if condition.field != FOLDER:
            return label_of(condition)
        folder = printable(lookbook.folders.title(lookbook.folders.called(condition.value)))
        return folder if condition.operator == "=" else f"not {folder}"

    filters = [any_of for any_of in filters_of(album) if set(any_of) not in map(set, shared)]
    parts = [" or ".join(map(named, any_of)) for any_of in filters if is_private(any_of)]
    phrase = filter_phrase(album, filters)
    return [*parts, f"{album.noun}s {phrase}"] if phrase else parts
