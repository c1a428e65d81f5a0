"""Finds the outfits that a text names outright: by a product's code or title, or by a file."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stylekit.core.ranking import Flags, RowMask
from stylekit.lookbook import Lookbook
from stylekit.tables.pairing import PhotoName, plain_name
from stylekit.tables.table import Column, Table, normalised_name

_CODE_COLUMN = re.compile(
    r"(variant |product |item |item group |url )?(sku|id|code|handle|barcodes?|ean|upc|mpn)|gtin.*"
    r"|ref(erence)?|style (code|number|no\.?)"
)
_WHOLE = r"(?<![^\W_]){}(?![^\W_])"  # with no letter or digit on either side
_QUOTES = re.compile("[\"'\u2018\u2019\u201c\u201d]")


class Named(NamedTuple):
    """The outfits that a text names, and the entries of the collection that it names them by."""

    outfits: RowMask
    entries: Flags | None = None

    @classmethod
    def nothing(cls, lookbook: Lookbook) -> "Named":
        """Return no outfits."""
        return cls(RowMask(np.zeros(len(lookbook.theta), bool)))


def is_like_a_name(text: str) -> bool:
    """Tell whether a text is like a code or a file's name, which no description of clothes is."""
    text = text.strip()
    return bool(PhotoName.of(text).ending or (" " not in text and re.search(r"[\d_]", text)))


def named_exactly(lookbook: Lookbook, text: str) -> Named:
    """Find the shown outfits whose title or code is the text, or whose file is plainly meant."""
    wanted = _plain(text)
    cells = {column: _codes_by_text(column).get(wanted, []) for column in _naming(lookbook.table)}
    files = lookbook.files.index.called(text.strip()) if is_like_a_name(text) else None
    return _outfits(lookbook, cells, files)


def named_loosely(lookbook: Lookbook, text: str) -> Named:
    """Find the shown outfits whose title has the text's words in it, or whose file it may name.

    A text that is like a name may also be a whole part of a code or of a file's path.
    """
    table, index, wanted = lookbook.table, lookbook.files.index, _plain(text)
    files, columns = index.called(text.strip()), [table.role("title")] if table else []
    if not re.search(r"\w{3}", text):
        return _outfits(lookbook, {}, files)
    # A number ends where its digits do, so 4114 is a part of "DSC04114" but not of "41145".
    whole = rf"(?<!\d)0*{wanted}(?!\d)" if wanted.isdigit() else _WHOLE.format(re.escape(wanted))
    part = re.compile(whole)
    if is_like_a_name(text):
        columns = list(_naming(table))
        paths = map(plain_name, index.paths(index.entries.files))
        files |= np.array([wanted in p and bool(part.search(_unsized(p))) for p in paths], bool)
    cells = {
        column: [c for cell, of in _codes_by_text(column).items() if part.search(cell) for c in of]
        for column in filter(None, columns)
    }
    return _outfits(lookbook, cells, files)


def names_offered(table: Table | None) -> list[str]:
    """Return which of "code" and "title" a table's products can be found by."""
    title = table.role("title") if table else None
    return sorted({"title" if column is title else "code" for column in _naming(table)})


def _unsized(path: str) -> str:
    """Return a path without its extension, or a size such as "-300x300" that a server added."""
    name = PhotoName.of(path)
    return "/".join([*reversed(name.folders), (name.unsized() or name).stem])


def _naming(table: Table | None) -> Iterable[Column]:
    """Return the columns that hold titles or codes."""
    if table is None:
        return []
    roles = table.role("title"), table.role("product")
    return [
        c for c in table.columns if c in roles or _CODE_COLUMN.fullmatch(normalised_name(c.name))
    ]


def _outfits(lookbook: Lookbook, cells: dict[Column, list[int]], by_file: Flags | None) -> Named:
    """Find the shown outfits that have one of these codes in a column, or an entry in `by_file`."""
    files, named = lookbook.files, np.zeros(len(lookbook.theta), bool)
    entries = [
        np.isin(column.codes_at(files.index.entries.records), codes)
        for column, codes in cells.items()
        if codes
    ]
    if by_file is not None and not lookbook.for_visitors:  # who are never told a file's name
        entries.append(by_file)
    if not entries:
        return Named.nothing(lookbook)
    is_named = np.any(entries, axis=0)
    named[files.pictures[is_named[files.entries]]] = True
    return Named(RowMask(named[lookbook.copies.original] & lookbook.photo_mask.flags), is_named)


@lru_cache(maxsize=16)
def _codes_by_text(column: Column) -> dict[str, list[int]]:
    """Return the codes of a column's cells, by their plain text."""
    codes = defaultdict(list)
    for code, value in enumerate(column.values):
        codes[_plain(str(value))].append(code)
    codes.pop("", None)
    return dict(codes)


def _plain(text: str) -> str:
    """Return a text without its case or its quotation marks, which people type in many ways."""
    return plain_name(_QUOTES.sub("", text))
