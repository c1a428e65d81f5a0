"""Where suggestions may come from: only what the user has marked, since the rest may be clients."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from stylekit.collection import Collection
from stylekit.core.text import printable
from stylekit.errors import StylekitError
from stylekit.filters.conditions import FOLDER, Condition
from stylekit.filters.listing import EVERYTHING
from stylekit.filters.selection import WHOLE, Selection


class Source(NamedTuple):
    """A folder, or a whole collection, that suggestions can be drawn from."""

    collection: Collection
    folder: str = EVERYTHING

    @property
    def name(self) -> str:
        """Its name for people, such as "studio / stock"."""
        return " / ".join(filter(None, [self.collection.name, printable(self.folder)]))

    def holds(self, other: "Source") -> bool:
        """Tell whether another is inside it on disk. A client's folder may be a collection too."""
        outer, inner = (Path(s.collection.folder or "", s.folder) for s in (self, other))
        return inner.is_relative_to(outer)


def sources_for(
    collection: Collection,
    album: Selection | None,
    open_collection: Callable[[str], Collection] = Collection,
) -> list[Source]:
    """Return the marked sources that may supply an album of `collection`, or uploads if None.

    A folder that contains the album is not among them: it also holds the album's siblings.
    """
    offered, nets = [], collection.lookbook().model.nets
    for name in Collection.names():
        with suppress(StylekitError):  # a collection that cannot be opened has nothing to offer
            other = open_collection(name)
            if (folders := other.sources()) and other.lookbook().model.nets == nets:
                offered += [Source(other, folder) for folder in folders]
    if album is None:
        return offered
    album_folder = Source(collection, album.with_album(collection.lookbook()).folder)
    return [source for source in offered if may_supply(source, album_folder, album)]


def may_supply(source: Source, album_folder: Source, album: Selection) -> bool:
    """Tell whether a source is apart from the album's folder, and so holds no other client."""
    if album.favourites:  # they are spread over it, so only the whole collection contains them
        return not source.holds(album_folder)
    return not (source.holds(album_folder) or album_folder.holds(source))


def source_called(
    name: str, collection: Collection, album: Selection
) -> tuple[Collection, Selection]:
    """Return the collection that the user names, and all of it that may supply an album.

    That is its marked folders or, if it is another collection with none marked, all of it.
    """
    other = collection if name.casefold() == collection.name.casefold() else Collection(name)
    album_folder = Source(collection, album.folder)
    folders = other.sources() or [EVERYTHING]
    safe = [folder for folder in folders if may_supply(Source(other, folder), album_folder, album)]
    if not safe:
        raise StylekitError(
            f"{other.name!r} holds this album, and so may hold other clients. On Collections, mark "
            "a folder beside the album as a source, or name another collection."
        )
    if len(safe) == 1 or EVERYTHING in safe:
        return other, Selection(min(safe))
    return other, WHOLE.where(*(Condition(FOLDER, "=", folder) for folder in safe))
