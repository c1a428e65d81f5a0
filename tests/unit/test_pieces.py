"""Search by one piece, among the sample's real vectors."""

import numpy as np
import pytest

from stylekit import Collection, StylekitError
from stylekit.completing import completions, how_it_is_worn
from stylekit.core.analysis import Part
from stylekit.core.outfit import pieces_of
from stylekit.searching import Query
from tests.support import json_lines


@pytest.fixture(scope="module")
def street():
    return Collection()


def first(street, text):
    return street.search(text)[:1][0].tile.outfit


def share(hits, word):
    return np.mean([word in hit.tile.outfit.words for hit in hits])


def test_a_piece_finds_its_like_and_a_colour_can_be_changed(street):
    outfit = first(street, "black skirt, boots")
    for piece, word in (
        ("bottom", ("lower", "article", "skirt")),
        ("shoes", ("shoes", "article", "boots")),
    ):
        hits = street.search(photo=outfit, piece=piece)[:12]
        assert share(hits, word) > 0.8
        assert outfit.digest not in {hit.tile.outfit.digest for hit in hits}
    red = street.search("this, but in red", outfit, "lower")[:8]
    assert share(red, ("lower", "colour", "red")) == 1
    assert share(red, ("lower", "article", "skirt")) > 0.8
    with pytest.raises(StylekitError, match=r"No piece 'dress'.*lower \(black"):
        street.search(photo=outfit, piece="dress")


def test_the_rest_moves_toward_a_style_and_the_piece_stays(street):
    outfit, book = first(street, "black boots"), street.lookbook()
    style = next(style for style in book.by_share if outfit.theta[style.column] < 0.05)
    shares = []
    for amount in (0, 1):
        hits = street.search(photo=outfit, piece="shoes", toward=style, amount=amount)[:8]
        assert (
            share(hits, ("shoes", "article", "boots"))
            == share(hits, ("shoes", "colour", "black"))
            == 1
        )
        shares.append(np.mean([hit.tile.outfit.theta[style.column] for hit in hits]))
    assert shares[1] > shares[0] + 0.3


def test_what_goes_with_a_piece_is_the_other_regions_and_depends_on_it(street):
    def shoes_for(text):
        queries = (Query(outfit=hit.tile.outfit, piece="lower") for hit in street.search(text)[:4])
        found = [completions(street.lookbook(), query, 12) for query in queries]
        tops = (hit for each in found for hit in each.get("upper", []))
        assert all(pieces_of(hit.tile.outfit)["upper"] == Part.UPPER for hit in tops)
        return set(found[0]), [hit for each in found for hit in each["shoes"]]

    (regions, dressy), (more, plain) = shoes_for("floral dress"), shoes_for("navy trousers, blazer")
    assert (regions, more - regions) == ({"outer", "shoes", "bag"}, {"upper"})
    assert share(dressy, ("shoes", "article", "sandals")) > share(
        plain, ("shoes", "article", "sandals")
    )
    worn = how_it_is_worn(street.lookbook(), Query(outfit=first(street, "jeans"), piece="lower"), 8)
    assert share(worn, ("lower", "article", "jeans")) > 0.7


def test_goes_with_stays_within_its_conditions(shop, stylekit):
    photo = shop.search("trousers")[:1][0].path
    options = "--piece", "lower", "--goes-with", "--where", "folder=lookbook", "--json"
    lines = json_lines(stylekit("search", "library", "--photo", photo, *options)[1])
    assert {line["role"] for line in lines} == {"worn", "completes"}
    assert len({line["path"] for line in lines if line["path"].startswith("lookbook/")}) == 12


def test_a_photo_with_a_price_is_offered_only_for_its_main_piece(shop):
    query = Query(outfit=shop.search("trousers")[:1][0].tile.outfit, piece="lower")
    assert "shoes" not in completions(shop.lookbook(), query, 4)
    shop.detach_table()
    assert "shoes" in completions(shop.lookbook(), query, 4)
