"""What a shop's category is taken to stand for."""

import pytest

from stylekit.core.vocabulary import load_vocabulary
from stylekit.searching.categories import read_category
from stylekit.searching.lexicon import entries, lexicon_of

WORDS = load_vocabulary().words
# A category, some words that it can mean, and some that it cannot.
CATEGORIES = """
Tshirts | t-shirt, polo shirt | shirt, dress
T-Shirts | t-shirt | shirt
Shirts | shirt | t-shirt
Tops | blouse, t-shirt, tank top | dress, skirt
Casual Shoes | sneakers, loafers | handbag
Sports Shoes | sneakers | heels
Dresses | dress | skirt, blouse
Dress Shirts | shirt | dress
Shirt Dresses | dress | shirt
Apparel & Accessories > Clothing > Shirts & Tops | shirt, t-shirt | dress, belt
Women > Dresses > Maxi | dress | skirt
Women/Jeans | jeans | trousers
Men's Coats & Jackets | coat, jacket, parka | shirt
Jeans skinny | jeans | skirt
Handbags | handbag, clutch | backpack
Laptop Bag | backpack | shirt
Kurtas | kurta | dress
vest top | tank top | vest
Track Pants | trousers | shorts
Flip Flops | sandals | boots
hat/beanie | hat, beanie | scarf
Watches | watch | belt
Scarves | scarf | tie
Dresses with belts | dress | belt
"""


@pytest.mark.parametrize("line", CATEGORIES.strip().splitlines())
def test_a_category_stands_for_its_garments_and_no_others(line):
    category, meant, others = line.split(" | ")
    names = {word.name for word in read_category(category, lexicon_of(tuple(WORDS))).possible}
    assert names >= set(meant.split(", "))
    assert not names & set(others.split(", "))


@pytest.mark.parametrize(
    "category",
    ["", "Sale", "Women", "Accessories", "Watch straps", "Shoes > Shoe care", "Bags & Gifts",
     "Suits", "Skirt suits", "Denim", "Bikini tops", "42"],
)  # fmt: skip
def test_an_unclear_category_stands_for_nothing(category):
    assert read_category(category, lexicon_of(tuple(WORDS))).possible == frozenset()


def test_the_listed_categories_name_words_of_the_vocabulary():
    listed = {
        name
        for entry in entries()["categories"].values()
        for names in entry.values()
        for name in names
    }
    assert listed <= {word.name for word in WORDS}
