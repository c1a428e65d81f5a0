"""From words and looks to named styles, on planted data and on the sample."""

import numpy as np
import pytest

from stylekit import Collection
from stylekit.albums import Album
from stylekit.core.fit import Features
from stylekit.core.pieces import Pieces
from stylekit.core.style import NO_STYLE, Settings, leading_style
from stylekit.core.vocabulary import Word, load_vocabulary
from stylekit.store.edits import Edits
from stylekit.styles.aesthetics import load_aesthetics
from stylekit.styles.clustering import choose_k
from stylekit.styles.fitting import FULL, fit_styles
from stylekit.styles.lens import unit_vectors
from stylekit.styles.matching import agreement
from stylekit.styles.naming import Naming, name_styles
from stylekit.styles.recipes import FittedRecipe

WORDS = load_vocabulary().words


def wearing(*outfits):
    return np.array([[" ".join(word) in outfit for word in WORDS] for outfit in outfits])


def test_other_seeds_find_the_same_number_of_styles_and_much_the_same_styles():
    features, rows = Collection().lookbook().features, np.arange(900)
    first, second = (
        fit_styles(features, rows, WORDS, Settings(seed=seed), effort=FULL).theta(features[rows])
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


def named(outfits, top, **more):
    accepted, looks = wearing(*outfits), Collection().lookbook().looks[: len(outfits)]
    features = Features(np.packbits(accepted, axis=1), looks, Pieces.whole(len(looks)))
    return [own.name for own in name_styles(features, np.array(top), max(top) + 1, WORDS, **more)]


CAMEL = ["outer article coat", "outer colour camel"]
DENIM = ["outer material denim", "lower material denim"]
FLORAL = [
    f"{half} {word}" for half in ("upper", "lower") for word in ("article dress", "pattern floral")
]


def test_names_come_from_what_sets_a_style_apart_and_stay_while_they_are_true():
    outfits, top = (
        [[*own, "shoes article boots"] for own in (CAMEL, DENIM, FLORAL)] * 20,
        [0, 1, 2] * 20,
    )
    assert named(outfits, top) == ["Camel coats", "Denim on denim", "Floral dresses"]
    kept = named(outfits, top, previous={0: Naming("Coats", ""), 2: Naming("Camel coats", "")})
    assert (kept[0], kept[2]) == ("Coats", "Floral dresses")


def test_what_half_a_gallery_wears_is_not_its_name():
    name, _ = named([FLORAL, []] * 20 + [CAMEL] * 80, [0] * 40 + [1] * 80)
    assert name == "Floral dresses and more"


def test_styles_with_the_same_words_still_get_different_names():
    assert len(set(named([CAMEL] * 6 + [DENIM] * 30, [0] * 3 + [1] * 3 + [2] * 30))) == 3


def test_the_samples_names_are_true_of_their_galleries_and_first_pages():
    lookbook, stated = Collection().lookbook(), 0
    for style in lookbook.styles:
        holds = lookbook.galleries.name_holds(style, lookbook.gallery(style))
        assert holds.mean() >= 0.6 and holds[:12].all()
        stated += style.name not in load_aesthetics().names
    assert 0.6 < np.median([style.stability for style in lookbook.styles]) < 1
    assert 0 < stated < len(lookbook.styles)
    (denim,) = (style for style in lookbook.styles if style.name == "Denim")
    word, share, overall = lookbook.galleries.telling_words(denim)[0]
    assert word.name == "denim"
    assert share == lookbook.has_word(word)[lookbook.gallery(denim)].mean()
    assert overall == lookbook.has_word(word)[lookbook.shown].mean()


def test_a_name_that_has_ceased_to_be_true_gives_way_to_one_that_is(home):
    street = Collection()
    (denim,) = (style for style in street.lookbook().styles if style.name == "Denim")
    in_denim = street.lookbook().gallery(denim, [Word("global", "material", "denim")])
    Edits(street._database).set_mark(
        "left_out", street.lookbook().digests[in_denim].astype(str), True
    )
    now = street.lookbook()
    assert now.former_name(now.style(denim.id)) == "Denim" != now.style(denim.id).name


def test_an_outfit_unlike_any_fits_no_style_and_pads_no_gallery_or_pie():
    lookbook, album = Collection().lookbook(), Album.of(Collection())
    strange = lookbook.features[np.arange(20)]
    strange.looks[:] = np.random.default_rng(0).normal(0, 9, strange.looks.shape)
    assert not any(map(lookbook.style_of, FittedRecipe.of(lookbook.model).theta(strange)))
    assert 0 < len(lookbook.unstyled) < 0.05 * len(lookbook.shown)
    in_galleries = np.concatenate([lookbook.gallery(style) for style in lookbook.styles])
    assert sorted([*in_galleries, *lookbook.unstyled]) == lookbook.shown.tolist()
    assert sum(part.leads for part in album.slices) == len(in_galleries)
    assert not {*album.unstyled} & {index for part in album.slices for index in part.members}


@pytest.mark.parametrize("known", [15, 110, 400])
def test_new_outfits_of_the_same_kind_fit_a_small_collections_styles(known):
    features = Collection().lookbook().features
    fitted = fit_styles(features, np.arange(known), WORDS, Settings(5))
    assert (leading_style(fitted.theta(features[1500:])) == NO_STYLE).mean() < 0.08


@pytest.mark.parametrize("number", [13, 25])
def test_a_planted_number_of_looks_is_chosen_though_it_is_no_candidate_or_hard_to_find(number):
    random = np.random.default_rng(0)
    mixtures = random.dirichlet(np.full(number, 0.1), 2000)
    looks = mixtures @ random.normal(size=(number, 48)) + random.normal(0, 0.2, (2000, 48))
    assert choose_k(unit_vectors(looks), 50_000, random) == number
