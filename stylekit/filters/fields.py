"""Which outfits of a collection meet a selection."""

import unicodedata
from collections.abc import Callable, Sequence
from difflib import get_close_matches

import numpy as np

from stylekit.core.ranking import Flags
from stylekit.core.style import NO_STYLE
from stylekit.core.text import printable
from stylekit.core.vocabulary import Word
from stylekit.core.wording import FITS_NONE, is_called, word_at
from stylekit.errors import StylekitError
from stylekit.filters.conditions import (
    ANSWERS,
    BUILT_IN,
    FAVOURITE,
    FOLDER,
    IN_TABLE,
    STYLE,
    TAKEN,
    WORD,
    Condition,
    cells_meeting,
    dates_meeting,
    field_of,
)
from stylekit.filters.listing import is_within
from stylekit.filters.selection import AnyOf, Selection
from stylekit.lookbook import Lookbook
from stylekit.lookbook.shown import Narrowing
from stylekit.store.edits import Edits
from stylekit.tables.table import EMPTY, Column

_OF_OUTFITS = (STYLE, WORD, TAKEN)  # the rest are of files


def narrow(whole: Lookbook, selection: Selection) -> Lookbook:
    """Return the lookbook that shows only a selection of the whole one."""
    filters = (selection.where("favourite=yes") if selection.favourites else selection).filters
    listing = whole.snapshot.listing
    hearts = [any_of for any_of in filters if any_of[0].field == FAVOURITE]
    worn = [any_of for any_of in filters if any_of[0].field in _OF_OUTFITS]
    filed = [any_of for any_of in filters if any_of[0].field not in (FAVOURITE, *_OF_OUTFITS)]
    selected, entries = np.ones(len(whole.theta), bool), None
    if filed or selection.folder:
        entries = listing.in_folder(selection.folder)
        entries &= _all(filed, lambda own: _entries_meeting(whole, own))
        selected[:] = False
        selected[listing.entries.rows[entries]] = True
    selected &= _all(hearts, lambda own: _outfits_meeting(whole, own))
    kept = _all(worn, lambda own: _outfits_meeting(whole, own, selection.folder)) if worn else None
    return whole.narrowed(Narrowing(selection, whole.copies, entries, selected, kept))


def meeting(lookbook: Lookbook, condition: Condition) -> Flags:
    """A flag for each outfit, by the files that it stands for in this lookbook."""
    if condition.field in (FAVOURITE, *_OF_OUTFITS):
        return _outfits_meeting(lookbook, condition, lookbook.selection.folder)
    entries = lookbook.entries[_entries_meeting(lookbook, condition)[lookbook.entries]]
    return lookbook.copies.of(lookbook.snapshot.listing.entries.rows[entries])


def with_album(whole: Lookbook, selection: Selection) -> Selection:
    """Make the deepest folder that a filter names alone the album, as a client's folder is."""
    if selection.folder:
        return selection
    named = {
        any_of: folder_called(whole, any_of[0].value)
        for any_of in selection.filters
        if len(any_of) == 1 and any_of[0][:2] == (FOLDER, "=")
    }
    album = max(named.values(), key=len, default="")
    implied = [any_of for any_of, folder in named.items() if is_within(f"{album}/", folder)]
    filters = tuple(any_of for any_of in selection.filters if any_of not in implied)
    return Selection(album, selection.favourites, filters)


def folder_called(lookbook: Lookbook, typed: str) -> str:
    def folded(name: str) -> str:
        return unicodedata.normalize("NFC", printable(name)).casefold().replace("\\", "/").strip()

    names, typed = lookbook.folders.names, typed.removeprefix("./").strip("/")
    found = [name for name in names if printable(name) == printable(typed)]
    found = found or [name for name in names if folded(name) == folded(typed).strip("/")]
    if len(found) != 1:
        why = "Several differ only in case." if found else "Give its path within the collection."
        raise StylekitError(f"Cannot find a folder {typed!r} with outfits in it. {why}")
    return found[0]


def column_called(lookbook: Lookbook, field: str) -> Column:
    table = lookbook.table
    if table and (column := table.column(field.removeprefix(IN_TABLE))):
        return column
    known = ", ".join([*BUILT_IN, *map(field_of, table.columns if table else [])])
    hint = "" if table else " No table is attached."
    raise StylekitError(f"There is no column {field!r}.{hint} There are: {known}.")


def unknown_values(lookbook: Lookbook) -> list[str]:
    """A sentence for each condition that names a value which its column does not have."""
    found = []
    for own in lookbook.selection.conditions:
        if own.operator == "=" and own.field not in BUILT_IN:
            column, met = _cells_meeting(lookbook, own)
            if not met.any():
                near = get_close_matches(own.value, list(map(str, column.values[:10_000])), 1)
                hint = "".join(f" Did you mean {value!r}?" for value in near)
                found.append(f"No row has {own.value!r} under {column.name!r}.{hint}")
    return found


def words_called(text: str, vocabulary: Sequence[Word]) -> list[Word]:
    """With no region, it is the word in any."""
    name = text.strip().casefold()
    anywhere = [w for w in vocabulary if name == w.name.casefold() or is_called(w, name)]
    return anywhere or [word_at(text, vocabulary)]


def _all(filters: Sequence[AnyOf], meets: Callable[[Condition], Flags]) -> Flags:
    return np.all([np.any(list(map(meets, any_of)), 0) for any_of in filters], 0)


def _cells_meeting(lookbook: Lookbook, condition: Condition) -> tuple[Column, Flags]:
    column = column_called(lookbook, condition.field)
    assert lookbook.table
    return column, cells_meeting(lookbook.table, column, condition)


def _entries_meeting(lookbook: Lookbook, condition: Condition) -> Flags:
    listing = lookbook.snapshot.listing
    if condition.field == FOLDER:
        folder = folder_called(lookbook, condition.value)
        return listing.in_folder(folder) == _is_wanted(condition)
    column, met = _cells_meeting(lookbook, condition)
    return met[np.append(column.codes, EMPTY)[listing.entries.records]]


def _outfits_meeting(lookbook: Lookbook, condition: Condition, folder: str = "") -> Flags:
    if condition.field == TAKEN:
        dates = lookbook.snapshot.listing.dates(lookbook.copies.original, folder)
        days, day_of = np.unique([t.when if t else "" for t in dates], return_inverse=True)
        return dates_meeting(days.tolist(), condition)[day_of][lookbook.copies.original]
    is_wanted, value = _is_wanted(condition), condition.value.casefold()
    if condition.field == WORD:
        words = words_called(condition.value, lookbook.words)
        return np.any([lookbook.has_word(word) for word in words], 0) == is_wanted
    if condition.field == FAVOURITE:
        if value not in ANSWERS:
            raise StylekitError("Write favourite=yes or favourite=no.")
        rows = lookbook.rows_of(Edits(lookbook.snapshot.database).marked("favourite"))
        if ANSWERS[value] == is_wanted:
            return np.isin(np.arange(len(lookbook.theta)), rows)
        return ~lookbook.copies.of(rows)
    if not (style := lookbook.style_called(value)) and value not in ("none", FITS_NONE.casefold()):
        names = ", ".join(style.name for style in lookbook.styles)
        raise StylekitError(f"There is no style called {condition.value!r}. There are: {names}.")
    return (lookbook.snapshot.leading == (style.column if style else NO_STYLE)) == is_wanted


def _is_wanted(condition: Condition) -> bool:
    if condition.orders:
        raise StylekitError(f"A {condition.field} has no order. Use = or != on it.")
    return condition.operator == "="
