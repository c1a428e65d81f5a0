"""From words and looks to named styles, on planted data and on the sample."""

import numpy as np

from stylekit import Collection
from stylekit.core.style import Settings
from stylekit.core.vocabulary import load_vocabulary
from stylekit.styles.fitting import FULL, fit_styles
from stylekit.styles.naming import name_styles
from stylekit.styles.pairing import agreement
from stylekit.styles.recipes import FittedRecipe

WORDS = load_vocabulary().words


def wearing(*outfits):
    return np.array([[" ".join(word) in outfit for word in WORDS] for outfit in outfits])


def test_other_seeds_find_the_same_number_of_styles_and_much_the_same_styles():
    evidence, rows = Collection().lookbook().evidence, np.arange(900)
    first, second = (
        fit_styles(evidence, rows, WORDS, Settings(seed=seed), effort=FULL).theta(evidence[rows])
        for seed in (1, 2)
    )
    assert first.shape == second.shape
    assert agreement(first, second) > 0.8


def test_an_outfits_look_words_do_not_depend_on_its_company():
    lookbook = Collection().lookbook()
    looks, look_words = lookbook.looks[:700], FittedRecipe.of(lookbook.model).recipe.look_words
    together = look_words.counts(looks).toarray()
    assert set(together.sum(1) - look_words.each) <= {0, 1}
    for row in range(0, 700, 70):
        np.testing.assert_array_equal(look_words.counts(looks[[row]]).toarray()[0], together[row])


def test_names_come_from_what_sets_a_style_apart():
    shared = ["shoes colour black", "shoes article boots"]
    camel = [*shared, "outer article coat", "outer colour camel"]
    denim = [*shared, "outer material denim", "lower material denim", "global material denim"]
    floral = [*shared, "upper article dress", "upper pattern floral"]
    accepted, theta = wearing(*[camel, denim, floral] * 10), np.tile(np.eye(3, dtype="f4"), (10, 1))
    assert name_styles(accepted, theta, WORDS) == [
        "Camel coats",
        "Denim on denim",
        "Floral dresses",
    ]
    kept = name_styles(accepted, theta, WORDS, previous={0: "Coats", 2: "Camel coats"})
    assert (kept[0], kept[2]) == ("Coats", "Floral dresses")


def test_styles_with_the_same_words_still_get_different_names():
    accepted = wearing(*[["outer article coat"]] * 6, *[["lower article skirt"]] * 3)
    assert len(set(name_styles(accepted, np.repeat(np.eye(3, dtype="f4"), 3, axis=0), WORDS))) == 3
