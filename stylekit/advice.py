"""Pieces that go with what an album owns, as the user has pinned, dropped and swapped them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from stylekit.albums import Album
from stylekit.albums.certainty import sure_name
from stylekit.albums.clients import OpenCollection, client_of
from stylekit.albums.wardrobe import Piece, wearing
from stylekit.collection import Collection
from stylekit.compatibility.stored import baseline_of
from stylekit.completing import Stylist
from stylekit.completing.rack import Rack
from stylekit.core.draft import BLANK, Draft
from stylekit.core.ranking import top_k
from stylekit.core.vocabulary import Word
from stylekit.core.wording import count
from stylekit.errors import DepartmentNeededError, StylekitError
from stylekit.filters.conditions import Condition
from stylekit.filters.fields import field_of
from stylekit.lookbook import Lookbook
from stylekit.lookbook.items import Item
from stylekit.lookbook.tiles import Tile

FOR_YOU, PINNED = "Goes with what you own", "Chosen for you"

_PLACES, _MOST_OF_A_KIND = 6, 2
# The order in which places are filled. By merit alone, bags and shoes would take most of them.
_KINDS = ("outer", "upper", "lower", "dress", "shoes", "bag")
_MOST_CONSIDERED = 100  # or a source that lacks a kind would be read to its end
_BEST_PARTNERS = 6  # of which the first with a precise name is the one that is named
# Offered only to an album that has one of them, since a source may be for anyone.
_SKIRTS = [Piece(name, (Word("lower", "article", name),)) for name in ("dress", "skirt")]


@dataclass(frozen=True)
class Suggested(Tile):
    """A photo that is suggested for one piece in it."""

    item: Item = field(kw_only=True)


def advise(
    album: Album, source: Album, draft: Draft = BLANK, open_collection: OpenCollection = Collection
) -> dict[str, list[Tile]]:
    """Return the source's pieces that go with the album's, by heading, each with its reason.

    Pins apart, none is like a piece that the album has or that was chosen for its client, no two
    have one title, and there are at most two of a kind.
    Raises `DepartmentNeededError` unless the source is narrowed to one department.
    """
    album.lookbook.require_same_nets(source.lookbook.model.nets)
    if album.lookbook.nets_notice:
        return {}
    if departments := departments_of(source):
        raise DepartmentNeededError(list(departments))
    client = client_of(album, open_collection)
    added = client.added(open_collection) if client else []
    adviser = _Adviser(album, source, [i for outfit in added for i in outfit.items if not i.owned])
    places = adviser.first_choices()
    for action, digest in draft.changes:
        places = list(_after_change(places, action, digest, adviser))
    refused = {digest for _, digest in draft.changes} - set(draft.pins)
    places = [place for place in places if place.outfit.digest not in refused]
    shown = {place.outfit.digest for place in places}
    pinned = adviser.pinned([digest for digest in draft.pins if digest not in shown])
    for place in reversed(places.copy()):
        is_third = _count_kind([*pinned, *places], place.item.kind) > _MOST_OF_A_KIND
        is_repeat = adviser.repeats(place.item, [pin.item for pin in pinned])
        if (is_third or is_repeat) and place.outfit.digest not in draft.pins:
            places = [other for other in places if other is not place]
    return {PINNED: [*pinned], FOR_YOU: [*places]} if pinned else {FOR_YOU: [*places]}


def departments_of(source: Album) -> dict[str, Condition]:
    """Return the departments that a source must be narrowed to one of, each with its condition."""
    stock = _stock_of(source)
    if stock.nets_notice or not (column := stock.table and stock.table.role("department")):
        return {}
    return {name: Condition(field_of(column), "=", name) for name in Stylist(stock).departments}


class _Adviser:
    """Draws suggestions from the scorer's ranking, each photo at most once."""

    def __init__(self, album: Album, source: Album, chosen: Sequence[Item]) -> None:
        self._chosen, self._drawn_titles = chosen, set[str]()
        self._source, self._stock = source, _stock_of(source)
        self._stylist, self._owned = stylist_of(album, self._stock), _rack_of(album)
        self._everything = album.unfiltered  # what a filter hides is owned all the same
        self._all_owned = self._owned if self._everything is album else _rack_of(self._everything)
        self._drawn = {digest.decode() for digest in self._everything.digests}
        # A wardrobe of another department than the source's, or of several, is offered nothing.
        is_served = self._owned and not self._stylist.departments
        ranking = islice(self._stylist.suggestions(), _MOST_CONSIDERED) if is_served else ()
        self._ranking = [suggestion.item for suggestion in ranking]
        self._wears_skirts = bool(wearing(self._everything, _SKIRTS).any())

    def first_choices(self) -> list[Suggested]:
        """Return the suggestions before any change: one of each kind, and then second ones."""
        drawn = filter(None, map(self.draw, _KINDS * _MOST_OF_A_KIND))
        return sorted(islice(drawn, _PLACES), key=lambda tile: _KINDS.index(tile.item.kind))

    def draw(self, kind: str) -> Suggested | None:
        """Return the best piece of a kind that is neither owned nor in a photo already drawn."""
        for item in self._ranking:
            digest = item.key.digest
            if item.kind == kind and digest not in self._drawn and self._is_wanted(item):
                self._drawn.add(digest)
                self._drawn_titles |= _titles_of([item])
                # The source's own tile has the mixture of the album's styles.
                return self._suggested(self._source.find(digest) or item.tile, [item])
        return None

    def pinned(self, digests: Sequence[str]) -> list[Suggested]:
        """Find pins in the source's folder, whatever else narrows it, unless the album has them."""
        if not digests:
            return []
        folder = self._stock.narrowed(self._stock.selection.album)
        stylist, source = Stylist(self._stylist.lookbook, folder), self._source
        pins = []
        for tile in map(Album.shown_by(folder, source.lookbook).find, digests):
            if tile and tile.outfit.analysis.pieces and not self._everything.holds(tile):
                ranked = [item for item in self._ranking if item.key.digest == tile.outfit.digest]
                pins.append(self._suggested(tile, ranked[:1] or stylist.items_in(tile)))
        return pins

    def repeats(self, item: Item, others: Sequence[Item]) -> bool:
        """Tell whether a piece has the title of one of some others, or is the twin of one."""
        if _titles_of([item]) & _titles_of(others):
            return True
        # One at a time, since the pieces of two collections have mixtures of different styles.
        racks = (self._on_rack([other]) for other in others if other.kind == item.kind)
        return any(self._on_rack([item]).twins(rack).any() for rack in racks)

    def _suggested(self, tile: Tile, items: Sequence[Item]) -> Suggested:
        """Offer a photo for whichever of these pieces of it goes with most owned garments."""
        item, reason = items[0], ""
        if owned := self._owned:
            pairs = self._stylist.scorer.pairs(self._on_rack(items).traits, owned.traits)
            go = pairs.go & owned.is_garment
            best = int(go.sum(1).argmax())
            partners = np.flatnonzero(go[best])
            closest = partners[top_k(pairs.values[best, partners], _BEST_PARTNERS)]
            item, reason = items[best], _reason(list(map(owned.item, closest)), len(partners))
        return Suggested(**vars(replace(tile, reason=reason)), item=replace(item, owned=False))

    def _is_wanted(self, item: Item) -> bool:
        """Tell whether a piece can be named, is of a sort that the album wears, and is new."""
        name = sure_name(item)
        is_skirt = item.kind == "dress" or name.noun == "skirt"
        is_named = bool(item.tile.about.name) or name.is_known
        return is_named and (self._wears_skirts or not is_skirt) and self._is_new(item)

    def _is_new(self, item: Item) -> bool:
        if _titles_of([item]) & self._drawn_titles or self.repeats(item, self._chosen):
            return False
        has_twin = self._all_owned and self._on_rack([item]).twins(self._all_owned).any()
        return not (has_twin or self._everything.holds(item.tile))

    def _on_rack(self, items: Sequence[Item]) -> Rack:
        return Rack.of_items(items, lambda item: baseline_of(self._stock))


def _after_change(
    places: list[Suggested], action: str, digest: str, adviser: _Adviser
) -> Iterator[Suggested]:
    """Yield the places after one suggestion is dropped or swapped. No other place changes."""
    for place in places:
        if place.outfit.digest != digest:
            yield place
        elif action == "swap":
            with_room = (kind for kind in _KINDS if _count_kind(places, kind) < _MOST_OF_A_KIND)
            yield from islice(filter(None, map(adviser.draw, [place.item.kind, *with_room])), 1)


def _reason(closest: Sequence[Item], partners: int) -> str:
    """Name one of the owned pieces that a suggestion goes with best, and count the others."""
    if not partners:
        return ""
    name = max(map(sure_name, closest), key=lambda name: name.is_precise)
    others = f", and {count(partners - 1, 'more piece')} in your photos" if partners > 1 else ""
    return f"Goes with your {name}{others}."


def _titles_of(items: Sequence[Item]) -> set[str]:
    return {item.tile.about.name.casefold() for item in items} - {""}


def _count_kind(tiles: Sequence[Suggested], kind: str) -> int:
    return sum(tile.item.kind == kind for tile in tiles)


def _stock_of(source: Album) -> Lookbook:
    if not source.stored:
        raise StylekitError("Suggestions come from a collection, and not from uploaded photos.")
    return source.stored


def _rack_of(album: Album) -> Rack | None:
    """Return an album's pieces, or None if none shows well, or they are of several departments."""
    try:
        return stylist_of(album).capsule_rack()
    except StylekitError:
        return None


def stylist_of(album: Album, source: Lookbook | None = None) -> Stylist:
    """Return the stylist of an album's wardrobe, whether that is stored or uploaded."""
    if album.stored:
        return Stylist(album.stored, source)
    return Stylist(album.lookbook, source, uploads=album.tiles(np.arange(len(album))))
