"""Which clients some pieces may go to, and adding them. One client's never reach another's."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from stylekit.albums.sources import Source, may_supply
from stylekit.collection import Collection
from stylekit.errors import StylekitError
from stylekit.filters.listing import EVERYTHING, is_within
from stylekit.filters.selection import WHOLE, Selection
from stylekit.lookbook.items import Item
from stylekit.store.outfits import StoredOutfits

OpenCollection = Callable[[str], Collection]


class Client(NamedTuple):
    """A folder of a collection, or a whole collection, that has a report."""

    collection: Collection
    folder: str = EVERYTHING

    @classmethod
    def of(cls, collection: Collection, selection: Selection = WHOLE) -> "Client":
        """Return the client whose album a selection is, whatever filter narrows it."""
        return cls(collection, selection.with_album(collection.lookbook()).folder)

    @property
    def name(self) -> str:
        """Its name for people, such as "studio / clients/ann"."""
        return Source(*self).name

    def add(self, items: Sequence[Item], open_collection: OpenCollection = Collection) -> int:
        """Add one piece, or several as an outfit, to this client's report. Return its number.

        Each must be in the client's album, or in a marked source that may supply it.
        """
        for origin in _origins(items, open_collection):
            if not origin.reaches(self):
                raise StylekitError(
                    f"The {origin.item.phrase} is neither in {self.name} nor in a source that may "
                    "supply it. If it is no other client's, mark its folder as a source on "
                    "Collections."
                )
        store = StoredOutfits(self.collection.lookbook().snapshot.database)
        return store.add("saved", self.folder, [[item.key for item in items]])[0]

    def remove(self, number: int) -> None:
        """Take a piece or an outfit out of this client's report. Another's number does nothing."""
        store = StoredOutfits(self.collection.lookbook().snapshot.database)
        store.remove(o.number for o in store.all() if (o.number, o.folder) == (number, self.folder))


class _Origin(NamedTuple):
    """Where an item's photo is now: its files, and the marked sources that hold one of them."""

    item: Item
    collection: Collection
    paths: list[str]
    sources: list[Source]

    def reaches(self, client: Client) -> bool:
        """Tell whether the item is in a client's album, or in a source that may supply it."""
        is_same_collection = client.collection.name == self.collection.name
        if is_same_collection and any(is_within(path, client.folder) for path in self.paths):
            return True
        album = Source(*client), Selection(client.folder)
        return any(may_supply(source, *album) for source in self.sources) and (
            client.collection.lookbook().model.nets == self.item.tile.outfit.nets
        )


def clients_for(
    items: Sequence[Item], open_collection: OpenCollection = Collection
) -> list[Client]:
    """Return every client that all these items may go to. If there is none, refuse and say why.

    A marked source is no client, and nor is a folder within one.
    """
    origins = _origins(items, open_collection)
    private = [origin for origin in origins if not origin.sources]
    names = [private[0].collection.name] if private else Collection.names()
    clients = []
    for name in names:
        with suppress(StylekitError):  # a collection that cannot be opened has no report
            candidates = _clients_in(open_collection(name))
            clients += [c for c in candidates if all(origin.reaches(c) for origin in origins)]
    if clients:
        return clients
    if private:
        raise StylekitError(
            "No one client may have all of these pieces. Unless they are clients' own, mark their "
            "folders as sources on Collections."
        )
    raise StylekitError("There is no client for this yet. Add a client's photos on Collections.")


def _clients_in(collection: Collection) -> Iterator[Client]:
    """Yield a collection and its folders, but for those that are marked as sources."""
    marked = collection.sources()
    if collection.has_styles and EVERYTHING not in marked:
        for folder in (EVERYTHING, *collection.lookbook().folders.names):
            if not any(is_within(f"{folder}/", source) for source in marked):
                yield Client(collection, folder)


def _origins(items: Sequence[Item], open_collection: OpenCollection) -> list[_Origin]:
    """Look each item's photo up as its collection is now, since the item may be older."""
    if not items:
        raise StylekitError("There is no piece to add.")
    if not all(item.key.collection for item in items):
        raise StylekitError(
            "Uploads are not stored, so they cannot be added to a client. Put the photo in the "
            "client's folder and rescan, or add it on Collections."
        )
    collections = {name: open_collection(name) for name in {item.key.collection for item in items}}
    origins = []
    for item in items:
        collection = collections[item.key.collection]
        book = collection.lookbook()
        rows = book.rows_of([item.key.digest])
        if not len(book.distinct(rows)):
            raise StylekitError(f"The photo of the {item.phrase} has been left out or deleted.")
        paths = book.paths(rows[0])
        marked = (f for f in collection.sources() if any(is_within(path, f) for path in paths))
        origins.append(_Origin(item, collection, paths, [Source(collection, f) for f in marked]))
    return origins
