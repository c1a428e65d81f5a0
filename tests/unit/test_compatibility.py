"""The scorer, on the shipped sample's pieces."""

from dataclasses import replace

import numpy as np
import pytest

from stylekit import Collection, StylekitError
from stylekit.compatibility.dress_code import dress_code
from stylekit.compatibility.reasons import reason_for
from stylekit.compatibility.scorer import OutfitScorer
from stylekit.compatibility.stored import traits_at
from stylekit.compatibility.taste import Taste
from stylekit.compatibility.traits import UNNAMED
from stylekit.core.pieces import DRESS, LOWER, SHOES, UPPER

SCORER = OutfitScorer()


@pytest.fixture
def book(home):
    return Collection().lookbook()


@pytest.fixture
def pieces(book):
    return traits_at(book, np.arange(3000))


def called(pieces, article):
    return pieces[np.flatnonzero(pieces.articles == dress_code().articles.index(article))]


def of_kind(pieces, kind):
    return pieces[np.flatnonzero(pieces.kinds == kind)]


def test_the_order_of_two_pieces_does_not_matter(pieces):
    pairs = SCORER.pairs(some := pieces[range(400)], some)
    assert np.allclose(pairs.values, pairs.values.T, atol=1e-5)
    assert np.array_equal(pairs.may_meet, pairs.may_meet.T)


def test_pieces_that_take_one_place_never_go_together_even_if_they_were_saved(pieces):
    for first, second in [(LOWER, LOWER), (DRESS, LOWER), (DRESS, UPPER), (SHOES, SHOES)]:
        both = pieces.joined([of_kind(pieces, first)[[0]], of_kind(pieces, second)[[1]]])
        assert not OutfitScorer(Taste(both, [[0, 1]])).pairs(both, both).may_meet.any()


@pytest.mark.parametrize(
    ("piece", "unsuitable", "suitable"),
    [
        ("heels", "sweatshirt", "blouse"),
        ("sandals", "coat", "tank top"),
        ("blazer", "sweatshirt", "shirt"),
        ("shorts", "coat", "t-shirt"),
    ],
)
def test_occasion_and_weather_decide(book, piece, unsuitable, suitable):
    pieces = traits_at(book, np.arange(len(book.features.pieces)))
    bad, good = (
        SCORER.pairs(called(pieces, piece), called(pieces, other)).go.mean()
        for other in (unsuitable, suitable)
    )
    assert bad < 0.1 < 0.3 < good


def test_a_childs_piece_does_not_meet_an_adults_and_no_wearer_is_sized(pieces):
    assert np.isnan(pieces.smallness).mean() > 0.99
    top, bottom = np.argwhere(SCORER.pairs(pieces[range(40)], pieces[range(40)]).go)[0]
    meet = [
        SCORER.pairs(two := replace(pieces[[top, bottom]], smallness=np.array(sizes)), two).go[0, 1]
        for sizes in ([3, 0], [3, 2.5], [0, -1.8])
    ]
    assert meet == [False, True, True]


def test_a_reason_names_only_what_both_pieces_have(pieces):
    colours, checked = dress_code().colours, set()
    for i, j in np.random.default_rng(0).integers(len(pieces), size=(1500, 2)):
        first, second = pieces[[i]], pieces[[j]]
        if not SCORER.pairs(first, second).go[0, 0]:
            continue
        reason = reason_for(first, second)
        assert reason
        if "both have" in reason:
            column = colours.index(reason.split("both have ")[1].removesuffix(" in them."))
            assert first.colours[0, column] == second.colours[0, column] == 1
            checked.add("colour")
        elif "The print of" in reason:
            assert (first.prints[0] == UNNAMED) != (second.prints[0] == UNNAMED)
            checked.add("print")
        elif "are neutrals" in reason:
            assert not ((first.colours + second.colours) * dress_code().is_accent).any()
            checked.add("neutrals")
    assert checked == {"colour", "print", "neutrals"}


def test_a_verdict_moves_that_pair_and_leaves_unlike_ones(pieces):
    tops, bottoms = of_kind(pieces, UPPER), of_kind(pieces, LOWER)
    before = SCORER.pairs(tops, bottoms)
    i, j = np.unravel_index(before.values.argmin(), before.values.shape)
    taste = Taste(pieces.joined([tops[[i]], bottoms[[j]]]), [[0, 1]])
    liked = OutfitScorer(liked=taste).pairs(tops, bottoms)
    assert (before.go[i, j], liked.go[i, j]) == (False, True)
    assert np.argwhere(liked.are_liked).tolist() == [[i, j]]
    assert np.median(np.abs(liked.values - before.values)) < 0.02
    disliked = OutfitScorer(disliked=taste).pairs(tops, bottoms)
    assert disliked.values[i, j] < before.values[i, j] - 0.1


def test_a_taste_carries_over_to_pieces_that_it_has_not_seen(pieces):
    """Someone wears T-shirts only with skirts, and shirts only with jeans."""
    groups = [called(pieces, name) for name in ("t-shirt", "skirt", "shirt", "jeans")]
    known = pieces.joined([group[range(40)] for group in groups])
    outfits = [[start + n, start + 40 + n] for start in (0, 80) for n in range(40)]
    t_shirts, skirts, _, jeans = (group[range(40, len(group))] for group in groups)

    def lead_of_skirts(scorer):
        values = [scorer.pairs(t_shirts, bottoms).values.mean() for bottoms in (skirts, jeans)]
        return values[0] - values[1]

    assert (
        lead_of_skirts(SCORER) < -0.05 < 0.05 < lead_of_skirts(OutfitScorer(Taste(known, outfits)))
    )


def test_compatibility_prefers_an_outfit_as_it_was_worn_and_needs_two_pieces(book, pieces):
    outfits = book.features.pieces.outfits[:3000]
    tops, bottoms = (np.flatnonzero(pieces.kinds == kind) for kind in (UPPER, LOWER))
    values = SCORER.pairs(pieces[tops], pieces[bottoms]).values
    assert values[outfits[tops, None] == outfits[bottoms]].mean() > values.mean() + 0.1
    street = Collection()
    path = book.paths(outfits[tops[0]])[0]
    assert 0 < street.compatibility([path]) < 1
    with pytest.raises(StylekitError):
        street.compatibility([])
