"""The fields that a condition can name. A new kind of filter is one more class in this file."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from difflib import get_close_matches
from typing import ClassVar, Literal, NamedTuple, Protocol

import numpy as np

from stylekit.core.ranking import Flags, RowMask, Rows
from stylekit.core.style import NO_STYLE, Style
from stylekit.core.text import printable
from stylekit.core.vocabulary import Word
from stylekit.core.wording import (
    FITS_NONE,
    REGION_TITLES,
    is_called,
    key_of,
    label_of_term,
    parse_word,
    title_of,
)
from stylekit.errors import StylekitError
from stylekit.filters.buckets import bands_of, default_step
from stylekit.filters.conditions import (
    FAVOURITE,
    FOLDER,
    ISO_PERIOD,
    STYLE,
    TAKEN,
    WORD,
    Condition,
    cells_meeting,
    dates_meeting,
)
from stylekit.filters.listing import ShownFiles
from stylekit.tables.table import EMPTY, Column, normalised_name

_IN_TABLE = "table."  # before a column that has the name of one of our fields
_SPOKEN = {"=": "", "!=": "not ", "<": "under ", "<=": "up to ", ">": "over ", ">=": "from "}
_SPOKEN_OF_DATES = _SPOKEN | {"<": "before ", ">": "after "}
_ANSWERS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


class Filterable(Protocol):
    """What the fields read of a `Lookbook`."""

    files: ShownFiles
    shown: Rows
    favourites: Rows
    leading: Rows
    styles: list[Style]
    words: list[Word]

    @property
    def hearts(self) -> Flags:
        """Whether each outfit's group has a heart."""

    def has_word(self, word: Word) -> Flags:
        """Return whether each outfit has a word."""

    def style_called(self, name: str) -> Style | None:
        """Return the style of this name."""


class Facet(NamedTuple):
    """One choice that the Filter offers, with the number of outfits behind it."""

    label: str
    conditions: tuple[Condition, ...]
    outfits: int


class Field(ABC):
    """One kind of filter. Add an instance to `FIELDS`, and every page and command has it."""

    name: str
    title: str
    # What `meets` gives a flag for. An "entry" is a file with one of its table rows. An "outfit"
    # is a row of the fit. So is a "best copy", but there the copy that is shown decides for all,
    # and so is a "cover", where the shot that is shown decides for all the shots of its group.
    level: ClassVar[Literal["entry", "outfit", "best copy", "cover"]]
    has_one_value: ClassVar[bool] = True  # so that two values in one place mean either

    @abstractmethod
    def meets(self, book: Filterable, condition: Condition, folder: str) -> Flags:
        """Return a flag for each entry or outfit, by `level`. `folder` is the album's."""

    @abstractmethod
    def facets(self, book: Filterable) -> list[Facet]:
        """Return the choices among the shown outfits, in the order in which to offer them."""

    def is_ordered(self, book: Filterable) -> bool:
        """Tell whether it takes limits, such as < and >=."""
        return False

    def label(self, condition: Condition) -> str:
        """Return a condition on it, for people."""
        is_date = ISO_PERIOD.fullmatch(condition.value) and (
            self.name == TAKEN or "-" in condition.value
        )
        sign = (_SPOKEN_OF_DATES if is_date else _SPOKEN)[condition.operator]
        return f"{self.name.removeprefix(_IN_TABLE)}: {sign}{condition.value or 'empty'}"

    def _facet(self, label: str, value: str, outfits: int) -> Facet:
        return Facet(label, (Condition(self.name, "=", value),), int(outfits))

    def _period_facets(self, groups: Rows, dates: Sequence[str]) -> list[Facet]:
        """Return a facet per month or year, given a date for each of `groups`."""
        length = len("2024-06" if default_step(dates) == "month" else "2024")
        periods, codes = np.unique(np.array(dates, f"U{length}"), return_inverse=True)
        counts = _count_groups(groups, codes)
        return [self._facet(periods[code], str(periods[code]), n) for code, n in counts.items()]


# The last is in bookmarks and drafts that 0.2.0 saved.
_NO_STYLE_NAMES = ("none", FITS_NONE.casefold(), "fits no style")


class StyleField(Field):
    """The style that leads in an outfit."""

    name, title, level = STYLE, "Style", "cover"

    def meets(self, book: Filterable, condition: Condition, folder: str) -> Flags:
        """Flag the outfits in which the style leads, or for "none" those that fit no style."""
        is_wanted, name = _is_wanted(condition), condition.value.casefold()
        if not (style := book.style_called(name)) and name not in _NO_STYLE_NAMES:
            names = ", ".join(style.name for style in book.styles)
            raise StylekitError(
                f"There is no style called {condition.value!r}. There are: {names}."
            )
        return (book.leading == (style.column if style else NO_STYLE)) == is_wanted

    def facets(self, book: Filterable) -> list[Facet]:
        """Offer each style, and the outfits that fit none."""
        sizes = {style.name: style.size for style in book.styles}
        sizes[FITS_NONE] = int((book.leading[book.shown] == NO_STYLE).sum())
        return _largest_first([self._facet(name, name, size) for name, size in sizes.items()])


class WordField(Field):
    """A word, in one region or in any."""

    name, title, level = WORD, "Word", "best copy"
    has_one_value = False

    def meets(self, book: Filterable, condition: Condition, folder: str) -> Flags:
        """Flag the outfits that have the word."""
        is_wanted, name = _is_wanted(condition), condition.value.strip().casefold()
        words = [w for w in book.words if name == w.name.casefold() or is_called(w, name)]
        words = words or [parse_word(condition.value, book.words)]
        return np.any([book.has_word(word) for word in words], 0) == is_wanted

    def facets(self, book: Filterable) -> list[Facet]:
        """Offer each word that is worn."""
        shots, is_photo = book.files.shots, np.zeros(len(book.leading), bool)
        is_photo[book.files.photos] = True
        counts = {w: shots.count(RowMask(book.has_word(w) & is_photo)) for w in book.words}
        return _largest_first([self._facet(title_of(w), key_of(w), n) for w, n in counts.items()])

    def label(self, condition: Condition) -> str:
        """Return such as "skirt (bottom)"."""
        region, _, word = condition.value.rpartition(":")
        label = label_of_term(word)
        if region in REGION_TITLES and region != "global":
            label += f" ({REGION_TITLES[region].lower()})"
        return f"without: {label}" if condition.operator == "!=" else label


class FolderField(Field):
    """A folder, with those below it."""

    name, title, level = FOLDER, "Folder", "entry"

    def meets(self, book: Filterable, condition: Condition, folder: str) -> Flags:
        """Flag the entries whose file is in the folder."""
        index = book.files.index
        return index.in_folder(index.folders.called(condition.value)) == _is_wanted(condition)

    def facets(self, book: Filterable) -> list[Facet]:
        """Offer the folders inside the album, and so no other client's."""
        files, counts = book.files, dict[str, int]()
        parents, parent_of = files.index.parents
        paths = [parent.split("/")[:-1] for parent in parents]
        album_depth = len(files.folder.split("/")) if files.folder else 0
        for depth in range(album_depth + 1, max(map(len, paths), default=0) + 1):
            at_depth = ["/".join(path[:depth]) if len(path) >= depth else "" for path in paths]
            names, codes = np.unique(at_depth, return_inverse=True)
            by_code = _count_groups(files.groups, codes[parent_of[files.entries]])
            counts |= {str(names[code]): count for code, count in by_code.items()}
        offered = [name for name in files.index.folders.names if name in counts]
        return [self._facet(printable(name), printable(name), counts[name]) for name in offered]


class DateField(Field):
    """When a photo was taken."""

    name, title, level = TAKEN, "Date", "best copy"

    def meets(self, book: Filterable, condition: Condition, folder: str) -> Flags:
        """Flag the outfits whose date, by their files in the album, meets the condition."""
        picture_of = book.files.copies.original
        dates = [date.when if date else "" for date in book.files.index.dates(picture_of, folder)]
        days, day_of = np.unique(dates, return_inverse=True)
        return dates_meeting(days.tolist(), condition)[day_of][picture_of]

    def facets(self, book: Filterable) -> list[Facet]:
        """Offer months or years."""
        files = book.files
        dated = files.photos[np.array([date is not None for date in files.photo_dates], bool)]
        dates = [date.when for date in files.photo_dates if date]
        return self._period_facets(files.shots.group[dated], dates)

    def is_ordered(self, book: Filterable) -> bool:
        """Tell that dates take limits."""
        return True


class FavouriteField(Field):
    """Whether a photo has a heart."""

    name, title, level = FAVOURITE, "Favourites", "outfit"

    def meets(self, book: Filterable, condition: Condition, folder: str) -> Flags:
        """Flag the outfits with a heart, or else those whose group has none in the album."""
        is_wanted, answer = _is_wanted(condition), _ANSWERS.get(condition.value.casefold())
        if answer is None:
            raise StylekitError("Write favourite=yes or favourite=no.")
        if answer == is_wanted:
            return np.isin(np.arange(len(book.leading)), book.favourites)
        files, hearts = book.files, book.files.copies.with_copies(book.favourites)
        if folder:
            rows = files.index.entries.rows[files.index.in_folder(folder)]
            return ~files.shots.with_shots(rows[hearts[rows]])
        return ~files.shots.with_shots(book.favourites)

    def facets(self, book: Filterable) -> list[Facet]:
        """Offer the favourites, and the others."""
        count = int(book.hearts[book.shown].sum())
        others = self._facet("The others", "no", len(book.shown) - count)
        return _largest_first([self._facet("Favourites", "yes", count), others])

    def label(self, condition: Condition) -> str:
        """Return "favourites" or "not favourites"."""
        is_yes = _ANSWERS.get(condition.value.casefold()) is not False
        return "favourites" if is_yes == (condition.operator == "=") else "not favourites"


class ColumnField(Field):
    """A column of the user's table. Any name that is not in `FIELDS` is one."""

    level = "entry"

    def __init__(self, name: str, title: str = "") -> None:
        self.name, self.title = name, title

    def column(self, book: Filterable) -> Column:
        """Return the column, or refuse with the names that there are."""
        table = book.files.table
        if table and (column := table.column(self.name.removeprefix(_IN_TABLE))):
            return column
        known = ", ".join(field.name for field in fields_of(book))
        hint = "" if table else " No table is attached."
        raise StylekitError(f"There is no column {self.name!r}.{hint} There are: {known}.")

    def meets(self, book: Filterable, condition: Condition, folder: str) -> Flags:
        """Flag the entries whose cell meets the condition."""
        codes = self.column(book).codes_at(book.files.index.entries.records)
        return self._values_meeting(book, condition)[codes]

    def facets(self, book: Filterable) -> list[Facet]:
        """Offer bands of numbers, periods of dates, or else each value."""
        column, files = self.column(book), book.files
        codes = column.codes_at(files.index.entries.records[files.entries])
        groups, codes = files.groups[codes != EMPTY], codes[codes != EMPTY]
        if column.kind == "number":
            return self._band_facets(column, groups, column.numbers[codes])
        texts = np.array(column.values, object)
        if column.kind == "date":
            is_date = np.array([bool(ISO_PERIOD.fullmatch(text)) for text in texts])[codes]
            return self._period_facets(groups[is_date], texts[codes[is_date]].tolist())
        counts = _count_groups(groups, codes)
        return _largest_first([self._facet(texts[c], texts[c], n) for c, n in counts.items()])

    def is_ordered(self, book: Filterable) -> bool:
        """Tell whether the column holds numbers or dates."""
        return self.column(book).kind in ("number", "date")

    def missing_value(self, book: Filterable, condition: Condition) -> str | None:
        """Return a sentence, with a guess, if a condition names a value that no row has."""
        if condition.operator != "=" or self._values_meeting(book, condition).any():
            return None
        column = self.column(book)
        near = get_close_matches(condition.value, list(map(str, column.values[:10_000])), 1)
        hint = f" Did you mean {near[0]!r}?" if near else ""
        return f"No row has {condition.value!r} under {column.name!r}.{hint}"

    def _values_meeting(self, book: Filterable, condition: Condition) -> Flags:
        column, table = self.column(book), book.files.table
        return cells_meeting(column, condition, bool(table and column is table.role("price")))

    def _band_facets(self, column: Column, groups: Rows, numbers: np.ndarray) -> list[Facet]:
        bands, facets = bands_of(numbers[~np.isnan(numbers)], column), []
        for band, count in _count_groups(groups[~np.isnan(numbers)], bands.band_of).items():
            low, high = bands.limits[band]
            limits = {"=": low} if low == high else {">=": low, "<": high}
            conditions = (
                Condition(self.name, s, str(v)) for s, v in limits.items() if v is not None
            )
            facets.append(Facet(bands.labels[band], tuple(conditions), count))
        return facets


FIELDS: dict[str, Field] = {
    field.name: field
    for field in (StyleField(), WordField(), FolderField(), DateField(), FavouriteField())
}


def field_called(name: str) -> Field:
    """Return the field that a condition names."""
    return FIELDS.get(name) or ColumnField(name)


def field_of(column: Column) -> str:
    """Return the name by which conditions know a column."""
    name = normalised_name(column.name)
    is_taken = name in (*FIELDS, "favourites") or name.startswith(_IN_TABLE)
    return _IN_TABLE + name if is_taken else name


def fields_of(book: Filterable) -> list[Field]:
    """Return our own fields, and then the columns of a lookbook's table."""
    fields, titles = list(FIELDS.values()), {field.title.casefold() for field in FIELDS.values()}
    for column in book.files.table.columns if book.files.table else []:
        title = f"{column.name} (table)" if column.name.casefold() in titles else column.name
        fields.append(ColumnField(field_of(column), title))
    return fields


def label_of(condition: Condition) -> str:
    """Return a condition, for people."""
    return field_called(condition.field).label(condition)


def outfits_meeting(book: Filterable, condition: Condition) -> Flags:
    """Return whether each outfit meets a condition, by the files that it stands for here."""
    field, files = field_called(condition.field), book.files
    met = field.meets(book, condition, files.folder)
    if field.level != "entry":
        return met
    return files.copies.with_copies(files.index.entries.rows[files.entries[met[files.entries]]])


def _is_wanted(condition: Condition) -> bool:
    """Tell = from != on a field that has no order, and refuse any other operator."""
    if condition.is_limit:
        raise StylekitError(f"A {condition.field} has no order. Use = or != on it.")
    return condition.operator == "="


def _count_groups(groups: Rows, codes: Rows) -> dict[int, int]:
    """Count the different groups that have each code. Both arrays have a row per entry."""
    span = int(codes.max(initial=0)) + 1
    counts = np.bincount(np.unique(groups * span + codes) % span)
    return {code: int(counts[code]) for code in np.flatnonzero(counts).tolist()}


def _largest_first(facets: list[Facet]) -> list[Facet]:
    return sorted((facet for facet in facets if facet.outfits), key=lambda facet: -facet.outfits)
