"""Turns a command's NAME, --from, --where and photos into what a `Stylist` works with."""

from collections.abc import Sequence
from pathlib import Path

from stylekit.albums.sources import Source, source_called
from stylekit.cli.terminal import progress_bar, say
from stylekit.collection import Collection
from stylekit.completing import Stylist
from stylekit.filters.conditions import FOLDER, Condition
from stylekit.filters.fields import ColumnField, field_called, field_of
from stylekit.filters.listing import EVERYTHING
from stylekit.filters.selection import WHOLE, Selection
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import File, Tile
from stylekit.photos.decoding import digest_of
from stylekit.tables.table import EMPTY


def stylist_for(
    collection: Collection, source_name: str | None, where: Sequence[str], department: str = ""
) -> Stylist:
    """Return the stylist of the wardrobe that `where` selects, with the source that is named."""
    conditions = list(map(Condition.parse, where))
    album, source = collection.select(*conditions).album, None
    selection = WHOLE
    if source_name and (found := _source_beside(collection, album, source_name)):
        other, stock, selection = found
        wardrobe = collection.lookbook(album & selection)
        theirs = [c for c in conditions if _is_of_source(c, wardrobe, other.lookbook(stock))]
        conditions = [condition for condition in conditions if condition not in theirs]
        source = other.lookbook(stock.where(*theirs))
    lookbook = collection.lookbook(collection.select(*conditions) & selection)
    for book, role in ((lookbook, "wardrobe"), (source, "source")):
        if book:
            for hint in book.selection.missing_values(book):
                say(hint)
            if not len(book.shown):
                say(f"No photo of the {role} meets those conditions.")
    return Stylist(lookbook, source, department)


def tile_of(photo: str, collection: Collection, source: Lookbook | None, device: str) -> Tile:
    """Return the tile of a file, or of a path within the collection or else the source's."""
    digest = digest_of(Path(photo)) if Path(photo).is_file() else None
    for book in filter(None, [collection.lookbook(), source]):
        if len(rows := book.rows_of([digest or book.picture_at(Path(photo).as_posix()) or ""])):
            outfit = book.outfit(rows[0])
            break
    else:
        with progress_bar() as progress:
            (outfit,) = collection.outfits_in([photo], device, progress)
    return Tile(outfit, None, files=(File(photo, outfit.digest),))


def _source_beside(
    collection: Collection, album: Selection, name: str
) -> tuple[Collection, Selection, Selection] | None:
    """Return a source's collection, what of it may supply an album, and what is left to the album.

    A source within the album holds no other client, so it is not refused as it is for a report.
    One that is just the album's photos adds nothing, and gives None.
    """
    other = collection if name.casefold() == collection.name.casefold() else Collection(name)
    wardrobe = Source(collection, album.folder)
    parts = [Source(other, folder) for folder in other.sources() or [EVERYTHING]]
    if not all(map(wardrobe.holds, parts)):
        return *source_called(name, collection, album), WHOLE
    if any(part.holds(wardrobe) for part in parts):
        say(f"{other.name!r} has the wardrobe's own photos, so it is not taken as a source.")
        return None
    marked = [Condition(FOLDER, "=", part.folder) for part in parts if part.folder]
    rest = [condition.opposite for condition in marked] if other is collection else []
    return other, WHOLE.where(*marked), WHOLE.where(*rest)


def _is_of_source(condition: Condition, wardrobe: Lookbook, source: Lookbook) -> bool:
    """Tell whether a condition is on a column in which only the source's photos have values."""
    field = field_called(condition.field)
    return isinstance(field, ColumnField) and _fills(source, field) and not _fills(wardrobe, field)


def _fills(book: Lookbook, field: ColumnField) -> bool:
    """Tell whether a lookbook's table has a column, and a value in it for a photo that is shown."""
    if not (book.table and field.name in map(field_of, book.table.columns)):
        return False
    return bool((field.column(book).codes_at(book.files.records[book.shown]) != EMPTY).any())
