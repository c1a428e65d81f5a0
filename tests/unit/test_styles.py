"""From words and looks to named styles, on planted data and on the sample."""

import numpy as np

from stylekit import Collection
from stylekit.core.vocabulary import load_vocabulary
from stylekit.styles.choosing import Trial, choose
from stylekit.styles.look_words import LookWords
from stylekit.styles.naming import name_styles

WORDS = load_vocabulary().words


def wearing(*outfits):
    return np.array([[" ".join(word) in outfit for word in WORDS] for outfit in outfits])


def test_unstable_styles_and_tiny_galleries_lose_however_well_they_predict():
    sound = [Trial(4, 0.9, 0.8, 0.1), Trial(8, 0.8, 0.5, 0.2), Trial(10, 0.8, 0.5, 0.201)]
    assert choose([*sound, Trial(12, 0.5, 0.5, 0.9), Trial(14, 0.9, 0.05, 0.9)]) == 8
    assert choose([Trial(4, 0.9, 0.8, 0.008), Trial(8, 0.8, 0.5, 0.006)]) == 8


def test_an_outfits_look_words_do_not_depend_on_its_company():
    looks = Collection().lookbook().looks[:700]
    look_words = LookWords.fit(looks, np.random.default_rng(0)).for_styles(16)
    together = look_words.counts(looks).toarray()
    assert set(together.sum(1)) <= {18, 19}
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
