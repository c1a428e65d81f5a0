"""Outfits, restyling and capsules, from the shipped sample's pieces."""

from collections import Counter
from itertools import combinations, islice

import numpy as np
import pytest

from stylekit import Collection
from stylekit.compatibility.dress_code import dress_code
from stylekit.compatibility.stored import traits_at
from stylekit.completing import Saved, Stylist
from stylekit.completing.capsules import CapsuleSearch
from stylekit.completing.composing import compose
from stylekit.completing.shopping import capsule_of
from stylekit.core.analysis import Part
from stylekit.core.outfit import pieces_of
from stylekit.core.pieces import DRESS, LOWER, OUTER, SHOES, UPPER


@pytest.fixture
def street(home):
    return Stylist(Collection().lookbook())


def keys(items):
    return {item.key for item in items}


def test_outfits_are_complete_varied_and_have_a_reason_for_every_pair(street):
    outfits = street.outfits(count=24)
    for outfit in outfits:
        kinds = [item.kind for item in outfit.items]
        assert len(set(kinds)) == len(kinds)
        assert set(kinds) - {"outer", "bag"} in ({"upper", "lower", "shoes"}, {"dress", "shoes"})
        assert all(match.reason for match in outfit.matches)
    uses = Counter(item.key for outfit in outfits for item in outfit.items)
    assert (len(outfits), max(uses.values()) <= 3) == (24, True)


def test_outfits_in_a_mix_have_both_styles(street):
    first, second = map(street.style_meant, ("more denim", "Tailored"))
    outfits = street.outfits(styles={first: 1, second: 1}, count=6)
    assert len(outfits) == 6
    assert all(outfit.theta[[first.column, second.column]].min() > 0.15 for outfit in outfits)


def test_a_rejected_outfit_is_not_offered_again_until_that_is_undone(stylist):
    wardrobe = Stylist(stylist.lookbook())
    (best,) = wardrobe.outfits(count=1)
    number = Saved(wardrobe).reject(best.items)
    assert not any(keys(best.items) <= keys(o.items) for o in wardrobe.outfits(count=20))
    Saved(wardrobe).remove(number)
    assert keys(wardrobe.outfits(count=1)[0].items) == keys(best.items)


def test_restyling_nearly_always_has_an_answer_which_keeps_a_piece_and_gains(street):
    book, answered = street.lookbook, 0
    for row, style in zip(book.shown, 2 * book.styles, strict=False):
        result = street.restyle(book.outfit(row), style, 4)
        shares = [result.theta[style.column], *(c.after[style.column] for c in result.changes)]
        assert (np.diff(shares) > 0).all()
        assert result.kept
        assert len({item.kind for item in result.items}) == len(result.items)
        answered += bool(result.changes)
    assert answered >= 0.9 * 2 * len(book.styles)


def small_wardrobe(street, kinds, seed):
    stock, random = street.capsule_rack(), np.random.default_rng(seed)
    return stock[[random.choice(np.flatnonzero(stock.kinds == kind)) for kind in kinds]]


def test_a_capsule_is_as_good_as_exhaustive_search_finds(street):
    shares = []
    for seed in range(12):
        rack = small_wardrobe(street, [*3 * [UPPER, LOWER], SHOES, SHOES, DRESS, OUTER], seed)
        go = street.scorer.pairs(rack.traits, rack.traits).may_meet
        search = CapsuleSearch(rack, 6, go, rack.theta[rack.is_garment].mean(0))
        sets = (list(some) for size in (5, 6) for some in combinations(range(len(rack)), size))
        allowed = (s for s in sets if all(search.allowed(s[:n])[p] for n, p in enumerate(s)))
        if best := max(map(search.value, allowed)):
            shares.append(search.value(search.best()) / best)
    assert len(shares) > 8
    assert min(shares) > 0.98


def test_a_capsule_of_twelve_has_two_pairs_of_shoes_and_no_piece_twice(street):
    capsule = street.capsule(12)
    assert [item.kind for item in capsule.items].count("shoes") == 2
    assert len({item.phrase for item in capsule.items}) == 12
    outfits = ([capsule.items[i] for i in outfit] for outfit in capsule.outfits[::10])
    assert all(match.reason for items in outfits for match in street.ensemble(items).matches)


@pytest.mark.filterwarnings("error")
def test_with_no_shoes_a_dress_is_an_outfit(street):
    rack = small_wardrobe(street, 3 * [DRESS], 0)
    capsule = capsule_of(rack, 3, street.scorer, rack.theta.mean(0), np.inf)
    assert sorted(capsule.outfits) == [(0,), (1,), (2,)]


def test_a_shopping_list_adds_up_and_counts_what_each_purchase_makes(shop):
    client, stock = (shop.lookbook(shop.select(f"folder={n}")) for n in ("clients", "lookbook"))
    capsule = Stylist(client, stock).capsule(8, budget=2500)
    prices = [purchase.item.price for purchase in capsule.purchases]
    assert [purchase.total for purchase in capsule.purchases] == np.cumsum(prices).tolist()
    assert 0 < capsule.price == sum(prices) <= 2500
    for purchase in capsule.purchases:
        outfits = ([capsule.items[i] for i in outfit] for outfit in capsule.outfits)
        bought = [[item for item in items if not item.owned] for items in outfits]
        assert purchase.with_owned == bought.count([purchase.item])


def test_half_of_a_dress_is_not_offered_as_a_bottom(street):
    book, dress = street.lookbook, dress_code().articles.index("dress")
    halves = np.flatnonzero(book.features.pieces.kinds == LOWER)
    halves = halves[traits_at(book, halves).articles == dress]
    assert len(halves)
    assert not np.isin(halves, street.capsule_rack().places).any()


def test_a_wardrobe_of_dresses_gives_mostly_dresses(street):
    rack = street.capsule_rack()
    is_rare = np.isin(rack.kinds, [UPPER, LOWER]) & (np.arange(len(rack)) % 100 > 0)
    outfits = islice(compose(rack[np.flatnonzero(~is_rare)], 0, street.scorer), 12)
    assert sum(DRESS in outfit.kinds for outfit in outfits) >= 10


def test_a_coat_that_hides_the_rest_is_neither_swapped_nor_taken_off(street):
    (coat_and_tights,) = Collection().outfits_in(["0020.jpg"])
    for style in street.lookbook.styles:
        assert "outer" in {item.kind for item in street.restyle(coat_and_tights, style, 4).kept}


def test_a_top_over_a_dress_has_its_own_outline(home):
    (outfit,) = Collection().outfits_in(["0010.jpg"])
    assert pieces_of(outfit) == {"upper": Part.UPPER, "lower": Part.DRESS, "shoes": Part.SHOES}


def test_a_blazer_whose_outline_has_the_trousers_in_it_is_not_offered(street):
    rack, pieces = street.capsule_rack(), street.lookbook.features.pieces
    worn = pieces.worn[pieces.outfits[rack.places]]
    is_blazer = rack.traits.articles == dress_code().articles.index("blazer")
    assert worn[is_blazer & worn[:, SHOES]][:, [LOWER, DRESS]].any(1).all()
