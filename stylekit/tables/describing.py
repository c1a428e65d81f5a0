"""Says what a table holds of one product, from all of its rows, as plain text."""

import html
import re
from collections.abc import Sequence

from stylekit.tables.pairing import PhotoName, names_in
from stylekit.tables.table import WEB_ADDRESS, Column, Table

_MOST_VALUES = 12
_MARKUP = re.compile(r"</[a-z]\w*>|<(br|img)\b|&(#\d+|[a-z]+);", re.IGNORECASE)
_UNSEEN = re.compile(r"<(script|style)\b.*?(</\1>|$)|<!--.*?(-->|$)", re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?(a|b|i|u|em|strong|span|su[bp])\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][^<>]*>", re.IGNORECASE)


def describe(table: Table, rows: Sequence[int]) -> dict[str, list[str]]:
    """Return each column's different values in some rows, without markup or images' addresses.

    The values are not safe as HTML: escape them.
    """
    described = {}
    for column in table.columns:
        cells = [cell for cell in dict.fromkeys(map(column.text, rows)) if cell]
        if column not in table.roles.values():
            cells = [_plain(cell) for cell in cells if not _lists_images(cell, column, table)]
        values = list(dict.fromkeys(filter(None, cells)))
        if more := values[_MOST_VALUES:]:
            values = [*values[:_MOST_VALUES], f"and {len(more):,} more"]
        if values:
            described[column.name] = values
    return described


def _lists_images(cell: str, column: Column, table: Table) -> bool:
    """Tell whether a cell has only images' names. A key such as a SKU says more than that."""
    is_key = column.name == table.key
    return all(
        PhotoName.of(name).ending or (is_key and WEB_ADDRESS.match(name)) for name in names_in(cell)
    )


def _plain(cell: str) -> str:
    """Return the text of a cell that is written in HTML. Any other cell stays as it is."""
    if WEB_ADDRESS.fullmatch(cell) or not _MARKUP.search(cell):
        return cell
    text = _TAG.sub(" ", _INLINE_TAG.sub("", _UNSEEN.sub(" ", cell)))
    return " ".join(html.unescape(text).split())
