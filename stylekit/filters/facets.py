"""What a selection can be narrowed by, with the outfits behind each value."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stylekit.collection import Collection
from stylekit.core.ranking import Rows
from stylekit.core.text import printable
from stylekit.core.wording import FITS_NONE, key_of, title_of
from stylekit.filters.buckets import bands_of
from stylekit.filters.conditions import FAVOURITE, FOLDER, STYLE, TAKEN, WORD, Condition, field_of
from stylekit.filters.fields import column_called, meeting
from stylekit.filters.selection import Selection
from stylekit.lookbook import Lookbook
from stylekit.tables.table import EMPTY, Column

_FEWEST_YEARS = 3  # with fewer, months tell more


class Facet(NamedTuple):
    label: str
    conditions: tuple[Condition, ...]
    outfits: int


def fields_of(lookbook: Lookbook) -> dict[str, str]:
    """Each field's title."""
    own = {STYLE: "Style", WORD: "Word", FOLDER: "Folder", TAKEN: "Date", FAVOURITE: "Favourites"}
    for column in lookbook.table.columns if lookbook.table else []:
        is_taken = column.name.casefold() in map(str.casefold, own.values())
        own[field_of(column)] = column.name + " (table)" * is_taken
    return own


def is_ordered(lookbook: Lookbook, field: str) -> bool:
    if field in (STYLE, WORD, FOLDER, TAKEN, FAVOURITE):
        return field == TAKEN
    return column_called(lookbook, field).kind in ("number", "date")


def facets_of(collection: Collection, selection: Selection, field: str) -> list[Facet]:
    """Counted under the other fields' conditions, since a second brand adds to the first."""
    others = tuple(f for f in selection.filters if f[0].field != field or field == WORD)
    book = collection.lookbook(replace(selection, filters=others))

    def facet(title: str, value: str, count: int) -> Facet:
        return Facet(title, (Condition(field, "=", value),), int(count))

    if field == STYLE:
        found = [facet(style.name, style.name, style.size) for style in book.styles]
        found.append(facet(FITS_NONE, FITS_NONE, len(book.unstyled)))
    elif field == WORD:
        shown = np.packbits(book.among.flags)
        counts = (
            np.bitwise_count(book.snapshot.wearing([word]) & shown).sum() for word in book.words
        )
        found = [facet(title_of(w), key_of(w), n) for w, n in zip(book.words, counts, strict=True)]
    elif field == FAVOURITE:
        loved = meeting(book, Condition(field, "=", "yes"))
        loved_ones = int(book.copies.of(np.flatnonzero(loved))[book.shown].sum())
        found = [
            facet("Favourites", "yes", loved_ones),
            facet("The others", "no", len(book.shown) - loved_ones),
        ]
    elif field == FOLDER:
        return [facet(printable(name), printable(name), n) for name, n in _folders(book).items()]
    elif field == TAKEN:
        dates = [taken.when for taken in book.dates if taken]
        return [
            facet(period, period, n) for period, n in _periods(np.arange(len(dates)), dates).items()
        ]
    elif (column := column_called(book, field)).kind == "number":
        return _bands(book, column)
    else:
        pictures, codes = _cells(book, column)
        if column.kind == "date":
            periods = _periods(pictures, [str(column.values[code]) for code in codes])
            return [
                facet(period, period, n) for period, n in periods.items() if period[:4].isdigit()
            ]
        found = [
            facet(str(v := column.values[c]), str(v), n)
            for c, n in _counted(pictures, codes).items()
        ]
    return sorted((own for own in found if own.outfits), key=lambda own: -own.outfits)


def toggled(selection: Selection, facet: Facet) -> Selection:
    """Return the Filter's selection with a facet or, if it is there, without.

    A range takes the place of any other choice for its field.
    """
    chosen, new = selection.conditions, facet.conditions
    if set(new) <= set(chosen):
        return selection.album.where(*(c for c in chosen if c not in new))
    kept = (c for c in chosen if c.field != new[0].field or not (c.orders or new[0].orders))
    return selection.album.where(*kept, *new)


def with_limits(selection: Selection, field: str, low: str, high: str) -> Selection:
    """Return the Filter's selection with new limits on a field. An empty one stays as it was."""
    new = [Condition(field, sign, limit) for sign, limit in ((">=", low), ("<=", high)) if limit]
    replaced = {(field, condition.operator[0]) for condition in new}
    kept = (c for c in selection.conditions if (c.field, c.operator[0]) not in replaced)
    return selection.album.where(*kept, *new)


def _cells(book: Lookbook, column: Column) -> tuple[Rows, Rows]:
    """The picture and the code of each entry that has a value."""
    _, rows, records = (own[book.entries] for own in book.snapshot.listing.entries)
    codes = np.append(column.codes, EMPTY)[records]
    return book.copies.original[rows[codes != EMPTY]].astype(np.int64), codes[codes != EMPTY]


def _counted(pictures: Rows, codes: Rows) -> dict[int, int]:
    """The different pictures that have each code."""
    span = int(codes.max(initial=0)) + 1
    counts = np.bincount(np.unique(pictures * span + codes) % span)
    return {code: int(counts[code]) for code in np.flatnonzero(counts).tolist()}


def _periods(pictures: Rows, dates: list[str]) -> dict[str, int]:
    by_month = len({date[:4] for date in dates}) < _FEWEST_YEARS and all(date[4:] for date in dates)
    periods, codes = np.unique(np.array(dates, "U7" if by_month else "U4"), return_inverse=True)
    return {str(periods[code]): count for code, count in _counted(pictures, codes).items()}


def _bands(book: Lookbook, column: Column) -> list[Facet]:
    (pictures, codes), field = _cells(book, column), field_of(column)
    numbers = column.numbers[codes]
    pictures, numbers = pictures[~np.isnan(numbers)], numbers[~np.isnan(numbers)]
    bands = bands_of(numbers, column)
    found = []
    for at, count in _counted(pictures, bands.of).items():
        low, high = bands.limits[at]
        limits = {"=": low} if low == high else {">=": low, "<": high}
        conditions = tuple(
            Condition(field, sign, str(v)) for sign, v in limits.items() if v is not None
        )
        found.append(Facet(bands.labels[at], conditions, count))
    return found


def _folders(book: Lookbook) -> dict[str, int]:
    """Those inside the album, and no other client's."""
    listing, album = book.snapshot.listing, book.selection.folder
    parents, parent_of = listing.parents
    pictures = book.copies.original[listing.entries.rows[book.entries]].astype(np.int64)
    steps, found = [parent.split("/")[:-1] for parent in parents], dict[str, int]()
    for depth in range(album.count("/") + 1 + bool(album), max(map(len, steps), default=0) + 1):
        names, name_of = np.unique(
            ["/".join(s[:depth]) * (len(s) >= depth) for s in steps], return_inverse=True
        )
        counts = _counted(pictures, name_of[parent_of[book.entries]])
        found |= {str(names[code]): count for code, count in counts.items()}
    return {name: found[name] for name in book.folders.names if name in found}
