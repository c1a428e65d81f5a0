"""Search believes a product's title about its article and colour, and calls a price a price."""

import pytest

from stylekit.lookbook.snapshot import Snapshot
from tests.unit.test_shoppers import attach, full, number

# A title, the searches that it answers, and some that it does not.
TITLES = [
    ("Scullers Men Check Red Shirt", "red shirt; shirt; red top; red", "red t-shirt; green shirt"),
    ("Scullers Men Red Check Shirts", "red or green shirt", "red coat"),
    ("Shirt - Red", "red shirt", ""),
    ("Women's shirt in red (XL)", "red shirt", ""),
    ("Red & White Shirt with Green Tie", "red shirt; white shirt", "green shirt; tie"),
    ("Men Red & Green Stripe Shirt", "red shirt; green shirt", ""),
    ("Shirt Red/Green", "red shirt; green shirt", ""),
    ("Red T-shirt", "red t-shirt", "red shirt"),
    ("Red Polo Tshirts", "red polo; red t-shirt", ""),
    ("Red Trench Coat", "red coat", ""),
    ("Red Shirt Dress", "red dress", "red shirt; red top"),
    ("Red Shirt Hanger", "", "red shirt; shirt"),
    ("Red Shirt and Jeans", "", "red jeans"),
    ("Red Collar Shirt", "", "red shirt"),
    ("Red Tape Men Black Casual Shoes", "black shoes", "red shoes; red; black boots"),
    ("Red Tape Shoes", "", "red shoes"),
    ("Old Navy Women's Shirt", "", "navy shirt; blue shirt"),
    ("Rider Green Shirt", "", "green shirt"),  # the brand column says that it is one
    ("Navy Blue Shirt", "navy shirt; blue shirt", "light blue shirt"),
    ("Football Red Jersey", "", "red sweater"),
    ("Red Space Suit", "", "blazer"),
]


def found(collection, text):
    return {number(hit) for hit in full(collection, text)}


@pytest.fixture
def unseen(monkeypatch):
    """Make the nets see no word in any photo, so that only titles can answer."""
    wearing = Snapshot.has_any_word
    monkeypatch.setattr(Snapshot, "has_any_word", lambda snapshot, words: wearing(snapshot, []))


def test_a_title_answers_for_the_article_and_colour_that_it_names_and_no_other(stylist, unseen):
    def title(n):
        return TITLES[n // 10 % len(TITLES)][0]

    attach(stylist, price=lambda n: n, name=title, brand=lambda n: "Rider Green")
    for name, answered, unanswered in TITLES:
        for text in filter(None, answered.split("; ")):
            assert name in map(title, found(stylist, text)), (name, text)
        for text in filter(None, unanswered.split("; ")):
            assert name not in map(title, found(stylist, text)), text


def test_a_title_adds_to_what_the_nets_see_and_counts_against_a_negation(stylist):
    def attach_with(**more):
        attach(stylist, price=lambda n: n, category=lambda n: "Shirts", **more)

    attach_with()
    every, red, plain = (found(stylist, text) for text in ("shirt", "red shirt", "plain shirt"))
    titled = {n for n in every if n % 20}
    assert titled - red
    attach_with(name=lambda n: "Red Shirt" if n % 20 else "Red T-shirt")
    assert found(stylist, "red shirt") == red | titled
    assert found(stylist, "plain red shirt") == (red | titled) & plain != set()
    assert not found(stylist, "no red shirt") & titled
    for hit in stylist.search("red shirt under 500"):
        assert ("red shirt" in hit.lacks) == (number(hit) not in red | titled)


def test_a_limit_is_called_the_price_whatever_its_column_is_called(stylist):
    attach(stylist, VK=lambda n: n)
    stylist.set_roles({"price": "VK"})
    results = stylist.search("top around 500")
    assert results[0].shares == ["top", "price: from 400", "price: up to 600"]
    assert {"price: from 400", "price: up to 600"} <= {t for hit in results for t in hit.lacks}
    # The chips write the sentence anew from its parts.
    assert found(stylist, "; ".join(results.sentence.parsed.parts)) == found(stylist, "top 400-600")


def test_a_limit_is_of_the_chosen_price_when_another_column_has_that_name(stylist):
    attach(stylist, VK=lambda n: n, Price=lambda n: 1)
    stylist.set_roles({"price": "VK"})
    assert found(stylist, "top under 500") == {n for n in found(stylist, "top") if n < 500} != set()
