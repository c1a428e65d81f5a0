"""The outfits of a report: those that the user added, and those that we put together."""

from stylekit.advice import stylist_of
from stylekit.albums import Album
from stylekit.albums.clients import Added, OpenCollection, client_of
from stylekit.errors import StylekitError
from stylekit.filters.conditions import FOLDER
from stylekit.handover.boards import cuts_cleanly
from stylekit.handover.titles import is_private
from stylekit.lookbook.items import Item

_WEIGHED = 16  # outfits
_PHOTOS_PER_OUTFIT = 7  # a smaller album gets fewer, and so keeps photos for its styles


def added_to(album: Album, open_collection: OpenCollection) -> list[Added]:
    """Return what was added to an album's client, whatever filter narrows the album.

    But hearts, a folder or a column can pick one client out of many. Then an outfit shows only if
    all its owned pieces are in the album.
    """
    if not (album.stored and (client := client_of(album, open_collection))):
        return []
    book, added = album.stored, client.added(open_collection)
    selection = book.selection.with_album(book)
    picks_out = selection.favourites or any(c.field == FOLDER for c in selection.conditions)
    if not (picks_out or (not client.folder and any(map(is_private, selection.filters)))):
        return added

    def is_here(item: Item) -> bool:
        return not item.owned or bool(len(book.distinct(book.rows_of([item.key.digest]))))

    return [outfit for outfit in added if all(map(is_here, outfit.items))]


def put_together(album: Album) -> list[tuple[Item, ...]]:
    """Return up to two pairs of new outfits of an album's pieces. No two share a photo."""
    # A piece that was worn makes a rougher cut-out, so only the best pair of those is shown.
    wanted = min(4 if album.noun == "piece" else 2, len(album) // _PHOTOS_PER_OUTFIT)
    try:
        outfits = stylist_of(album).outfits(count=_WEIGHED) if wanted > 1 else []
    except StylekitError:  # older nets, several departments, or no piece in full view
        return []
    chosen: list[tuple[Item, ...]] = []
    used: set[str] = set()
    for outfit in outfits:
        items = tuple(i for i in outfit.items if i.kind != "bag" or i.tile.outfit.is_alone)
        digests = {item.key.digest for item in items}
        is_wanted = len(chosen) < wanted and len(digests) > 1 and used.isdisjoint(digests)
        if is_wanted and all(item.tile.photo and cuts_cleanly(item) for item in items):
            chosen.append(items)
            used |= digests
    return chosen[:2] if len(chosen) == 3 else chosen
