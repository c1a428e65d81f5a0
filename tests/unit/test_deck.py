"""What the Outfits page decides: which pieces a name means, and which outfits it shows."""

from dataclasses import replace
from itertools import product

from stylekit import Collection, Selection, Tile
from stylekit.completing import Saved, Stylist
from stylekit.completing.deck import Deck, keys_of, why_no_outfits, with_piece
from stylekit.completing.names import items_named, name_of, names_in
from stylekit.scope import Scope


def test_a_name_means_only_a_piece_of_the_album_or_its_source(stylist):
    first, second, source = (
        stylist.lookbook(Selection(f)) for f in ("clients/first", "clients/second", "lookbook")
    )
    (top,), (bottom,), (shoes,) = (
        Stylist(book).pieces(kind, 1)
        for book, kind in ((first, "upper"), (second, "lower"), (source, "shoes"))
    )
    names = [name_of(top, bottom), name_of(shoes), "é", f"{top.key.digest}-whole"]
    assert keys_of(items_named(Stylist(first, source), names)) == {top.key, shoes.key}
    assert names_in(top.tile.outfit)["upper"] == name_of(top)


def test_dealt_outfits_keep_their_places_after_verdicts(stylist):
    maker, deck = Stylist(stylist.lookbook()), Deck([], {}, None)
    dealt = deck.deal(maker, 3)
    Saved(maker).reject(dealt[0].items)
    more = deck.deal(maker, 6)
    assert more[:3] == dealt
    assert len({keys_of(outfit.items) for outfit in more}) == 6


def test_a_dress_takes_the_place_of_both_halves_and_gives_way_to_either(stylist):
    maker = Stylist(stylist.lookbook())
    top, bottom, dress, shoes = (
        maker.pieces(k, 1)[0] for k in ("upper", "lower", "dress", "shoes")
    )
    assert with_piece([top, bottom, shoes], dress) == [shoes, dress]
    assert with_piece([dress, shoes], top) == [shoes, top]


def test_it_says_which_pieces_are_lacking(stylist):
    book = stylist.lookbook()
    dress = Stylist(book).pieces("dress", 1)[0]
    maker = Stylist(book, uploads=[Tile(dress.tile.outfit, None)])
    (top,) = Stylist(book).pieces("upper", 1)
    assert not maker.outfits([top])
    assert why_no_outfits(maker, [top], {}).startswith("There are no bottoms")


def test_a_saved_outfit_is_whole_whichever_source_is_chosen(stylist):
    stylist.set_sources(["lookbook"])
    scope = Scope(stylist, Selection("clients/first"))
    source = next(source for source in scope.sources() if source.folder == "lookbook")
    maker = scope.supplied_by(source).stylist()
    (outfit,) = maker.outfits(count=1)
    assert not all(item.owned for item in outfit.items)
    Saved(maker).add(outfit.items)
    ((saved, bought_from),) = scope.saved_outfits()
    assert keys_of(saved.ensemble.items) == keys_of(outfit.items)
    assert bought_from.name == source.name
    stylist.set_sources([])
    ((saved, _),) = scope.saved_outfits()
    assert set(saved.missing) == {item.key for item in outfit.items if not item.owned}


def test_a_visitor_is_not_told_what_the_owner_saved(stylist):
    owner = Stylist(stylist.lookbook())
    (outfit,) = owner.outfits(count=1)
    pairs = product(owner.pieces("upper"), owner.pieces("lower"))
    odd = next(pair for pair in pairs if not owner.ensemble(pair).reason)
    for items in (outfit.items, odd):
        Saved(owner).add(items)
    visitor = Stylist(Collection("library", for_visitors=True).lookbook())
    assert owner.ensemble(odd).reason
    assert not visitor.ensemble(odd).reason
    assert "saved" not in owner.ensemble(outfit.items).reason  # it has a stylist's reason


def test_another_person_in_a_stored_photo_has_their_own_pieces(stylist):
    book = stylist.lookbook()
    stored, other = map(book.outfit, book.shown[:2])
    other = replace(other, digest=stored.digest)
    items = Stylist(book).items_in(Tile(other, None))
    assert items
    assert all(item.tile.outfit is other for item in items)
