"""Which clients some pieces may go to, and adding them. One client's never reach another's."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from stylekit.albums import Album
from stylekit.albums.sources import Source, may_supply
from stylekit.collection import Collection
from stylekit.compatibility.stored import places_of
from stylekit.completing.stock import stock_of
from stylekit.core.items import ItemKey
from stylekit.core.text import listed, printable
from stylekit.errors import StylekitError
from stylekit.filters.listing import EVERYTHING, is_within
from stylekit.filters.selection import WHOLE, Selection
from stylekit.lookbook.items import Item
from stylekit.store.outfits import StoredOutfit, StoredOutfits

OpenCollection = Callable[[str], Collection]


class Added(NamedTuple):
    """A piece or an outfit that was added to a client, or saved in their album."""

    number: int
    items: tuple[Item, ...]  # those that can be shown to the client now
    missing: int  # the others: gone, left out, or no longer from a source that may supply them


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
        return self._save([items], open_collection)[0]

    def add_each(
        self, items: Sequence[Item], open_collection: OpenCollection = Collection
    ) -> list[int]:
        """Add some pieces one by one, all or none, as `add` does. Return their numbers."""
        return self._save([[item] for item in items], open_collection)

    def remove(self, number: int) -> None:
        """Take a piece or an outfit out of this client's report. Another's number does nothing."""
        self._store.remove(outfit.number for outfit in self._saved() if outfit.number == number)

    def added(self, open_collection: OpenCollection = Collection) -> list[Added]:
        """Return what was added or saved, the oldest first. Each piece is checked as `add` does."""
        collections = {self.collection.name: self.collection}
        named = {key.collection for outfit in self._saved() for key in outfit.keys}
        for name in named - {self.collection.name}:
            with suppress(StylekitError):  # one that cannot be opened supplies nothing
                collection = open_collection(name)
                self._store.follow(collection.lookbook().snapshot.database)
                collections[name] = collection
        added = []
        for outfit in self._saved():
            keys = (key for key in outfit.keys if key.collection in collections)
            items = tuple(filter(None, (self._item(k, collections[k.collection]) for k in keys)))
            added.append(Added(outfit.number, items, len(outfit.keys) - len(items)))
        return added

    def _save(
        self, outfits: Sequence[Sequence[Item]], open_collection: OpenCollection
    ) -> list[int]:
        items = [item for outfit in outfits for item in outfit]
        for item, origin in zip(items, _origins(items, open_collection), strict=True):
            if not origin.reaches(self):
                raise StylekitError(
                    f"The {item.phrase} is neither in {self.name} nor in a source that may "
                    "supply it. If it is no other client's, mark its folder as a source on "
                    "Collections."
                )
        keys = [[item.key for item in outfit] for outfit in outfits]
        return self._store.add("saved", self.folder, keys)

    def _item(self, key: ItemKey, collection: Collection) -> Item | None:
        """Return the piece with this key, if it is still there and may reach this client."""
        book, origin = collection.lookbook(), _origin_of(key.digest, collection)
        if book.nets_notice or not (origin and origin.reaches(self)):
            return None
        (place,) = places_of(book, [key])
        stock = stock_of(book, book.scheme, origin.is_owned_by(self))
        return stock.item(place) if place >= 0 else None

    @property
    def _store(self) -> StoredOutfits:
        return StoredOutfits(self.collection.lookbook().snapshot.database)

    def _saved(self) -> list[StoredOutfit]:
        return [o for o in self._store.all() if (o.verdict, o.folder) == ("saved", self.folder)]


class _Origin(NamedTuple):
    """Where a photo is now: its files, and the marked sources that hold one of them."""

    collection: Collection
    paths: list[str]
    sources: list[Source]

    def reaches(self, client: Client) -> bool:
        """Tell whether the photo is in a client's album, or in a source that may supply it."""
        if self._paths_within(client):
            return True
        album = Source(*client), Selection(client.folder)
        return any(may_supply(source, *album) for source in self.sources) and (
            client.collection.lookbook().model.nets == self.collection.lookbook().model.nets
        )

    def is_owned_by(self, client: Client) -> bool:
        """Tell whether the photo is in a client's album, and not only in a source within that."""
        inner = [s.folder for s in self.sources if not s.holds(Source(*client))]
        return any(not any(is_within(p, f) for f in inner) for p in self._paths_within(client))

    def _paths_within(self, client: Client) -> list[str]:
        is_same_collection = client.collection.name == self.collection.name
        return [p for p in self.paths if is_same_collection and is_within(p, client.folder)]


def client_of(album: Album, open_collection: OpenCollection) -> Client | None:
    """Return the client whose album this is. Uploads have none, and a visitor is shown none."""
    if not album.stored or album.stored.for_visitors:
        return None
    return Client.of(open_collection(album.stored.name), album.stored.selection)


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


def why_not_offered(items: Sequence[Item], open_collection: OpenCollection = Collection) -> str:
    """Name the clients that own only some of these items and so may not have them, or return ""."""
    private = [origin for origin in _origins(items, open_collection) if not origin.sources]
    folders: list[str] = []
    for client in _clients_in(private[0].collection) if private else ():
        is_owner = [origin.reaches(client) for origin in private]
        if any(is_owner) and not all(is_owner):
            folders.append(client.folder)
    outermost = [
        f for f in folders if not any(is_within(f, other) for other in folders if other != f)
    ]
    if not outermost:
        return ""
    return (
        f"Not offered: {listed([printable(folder) for folder in outermost])}. Each has only some "
        "of these pieces, and one client's pieces never go to another."
    )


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
        if not (origin := _origin_of(item.key.digest, collections[item.key.collection])):
            raise StylekitError(f"The photo of the {item.phrase} has been left out or deleted.")
        origins.append(origin)
    return origins


def _origin_of(digest: str, collection: Collection) -> _Origin | None:
    """Return where a photo is, or None if it has been left out or deleted."""
    book = collection.lookbook()
    rows = book.rows_of([digest])
    if not len(book.distinct(rows)):
        return None
    paths = book.paths(rows[0])
    marked = (f for f in collection.sources() if any(is_within(path, f) for path in paths))
    return _Origin(collection, paths, [Source(collection, folder) for folder in marked])
