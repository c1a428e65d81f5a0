"""From words and looks to named styles, on planted data and on the sample."""

import numpy as np
import pytest

from stylekit import Collection
from stylekit.core.vocabulary import load_vocabulary
from stylekit.styles.choosing import Trial, choose
from stylekit.styles.look_words import LookWords
from stylekit.styles.naming import name_styles
from stylekit.vision import colour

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


@pytest.mark.parametrize("seed", range(3))
def test_swatches_part_two_colours_and_join_the_shades_of_one(seed):
    random = np.random.default_rng(seed)

    def cloth(rgb, count):
        return (np.array(rgb) * random.uniform(0.85, 1, (count, 1))).astype(np.uint8)

    red, white = cloth((200, 30, 40), 420), cloth((250, 250, 250), 180)
    assert len(colour.split(red)) == 1
    (first, most), (second, _) = colour.swatches(colour.split(np.vstack([red, white])))
    assert (most, first[:2], second[:2]) == (0.7, "#b", "#e")
