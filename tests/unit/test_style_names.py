"""A style has a look's name only on clear evidence, and else a description that is true."""

import re
import tomllib
from dataclasses import replace

import numpy as np
import pytest

from stylekit import Collection
from stylekit.core.fit import Features
from stylekit.core.looks import LOOK_SCALE, pack_looks
from stylekit.core.pieces import Pieces
from stylekit.core.style import Style
from stylekit.core.vocabulary import load_vocabulary
from stylekit.locations import bundled
from stylekit.lookbook.galleries import Galleries
from stylekit.sample import shipped
from stylekit.styles.aesthetics import load_aesthetics
from stylekit.styles.candidates import Background, GalleryNames
from stylekit.styles.naming import Naming, name_styles
from stylekit.styles.phrases import MIXED, OCCASIONS, phrases_of

WORDS = load_vocabulary().words
PHRASES, LOOKS = phrases_of(tuple(WORDS)), load_aesthetics()
STREET = shipped.fit(shipped.outfits())
COMPANY = STREET.features[np.arange(120)]


def dress(*words):
    said = ["article dress", *words]
    return [f"{half} {word}" for half in ("upper", "lower") for word in said]


def gallery(outfits, look=None):
    """Return outfits with these words, and street looks that are moved well toward a look."""
    accepted = np.array([[" ".join(word) in outfit for word in WORDS] for outfit in outfits])
    looks = STREET.features.looks[200 : 200 + len(outfits)]
    if look:
        number = LOOKS.names.index(look)
        vector = LOOKS.vectors[number]
        step = 5 * LOOKS.street_spreads[number] * vector / (vector @ vector)
        looks = pack_looks((looks + step) / LOOK_SCALE)
    return Features(np.packbits(accepted, axis=1), looks, Pieces.whole(len(looks)))


def among_street(*galleries):
    """Return the galleries and some street outfits together, and the style that each is in."""
    parts = [*galleries, COMPANY]
    joined = Features.joined(parts, sum(map(len, parts)), len(WORDS))
    return joined, np.repeat([*range(len(galleries)), -1], list(map(len, parts)))


def names(*galleries, **more):
    return [n.name for n in name_styles(*among_street(*galleries), len(galleries), WORDS, **more)]


JEANS = ["lower article jeans", "shoes article sneakers"]
BODYCON = [dress("shape pencil", f"colour {colour}") for colour in ("red", "blue", "white")] * 8
SMART = [["outer article blazer"], ["upper article shirt"], ["outer article coat"]] * 8


@pytest.mark.parametrize(
    ("outfits", "look", "name"),
    [
        (BODYCON, "Quiet luxury", "Fitted dresses"),
        (BODYCON, "Clubwear", "Fitted party dresses"),
        ([JEANS] * 24, "Western", "Jeans & sneakers"),
        ([dress("length mini")] * 24, "Bridal", "Mini dresses"),
        (SMART, "Tailored", "Tailored"),
    ],
)
def test_a_look_names_a_style_only_if_its_words_bear_it_out(outfits, look, name):
    assert names(gallery(outfits, look)) == [name]


def test_words_alone_give_no_looks_name_not_even_the_previous_one():
    previous = {0: Naming("Tailored", "Tailored")}
    assert names(gallery(SMART), previous=previous)[0] not in LOOKS.names
    assert names(gallery(SMART, "Tailored"), previous=previous) == ["Tailored"]
    party = {0: Naming("Fitted party dresses", MIXED)}
    assert names(gallery(BODYCON), previous=party) == ["Fitted dresses"]


def test_two_styles_of_one_look_are_not_told_apart_by_a_number():
    first, second = names(gallery(SMART, "Tailored"), gallery(SMART, "Tailored"))
    assert first == "Tailored" and not re.search(r"\d", second)


@pytest.mark.parametrize(
    ("products", "name"),
    [
        ([[f"shoes article {shoe}"] for shoe in ("flats", "boots", "heels", "sandals")], "Shoes"),
        ([[f"global accessory {bag}"] for bag in ("clutch", "handbag", "backpack")], "Bags"),
        ([["upper article hoodie"], ["lower article shorts"]], "Hoodies or shorts"),
        ([dress("pattern floral", "length maxi")], "Floral maxi dresses"),
        ([["upper article hoodie"]] * 4 + [[]] * 3, "Mostly hoodies"),
        ([["upper article hoodie"]] * 2 + [[]] * 3, "Hoodies and more"),
        ([[]], "Mixed"),
    ],
)
def test_products_alone_are_described_by_no_more_than_is_true(products, name):
    assert names(gallery(products * 6)) == [name]


def test_the_edge_of_some_jeans_under_a_top_does_not_name_its_style():
    polo = ["upper article polo shirt", "upper sleeve short"]
    denim = ["lower article jeans", "lower material denim"]
    assert names(gallery([polo + denim] * 20)) == ["Polo shirts"]
    assert "enim" in names(gallery([[*polo, *denim, "shoes article boots"]] * 20))[0]


def test_every_candidate_for_the_samples_styles_reads_back_as_true():
    background, top, count = Background(STREET.features, WORDS), STREET.theta.argmax(1), 0
    for style in range(STREET.theta.shape[1]):
        outfits = STREET.features[np.flatnonzero(top == style)]
        for name, _ in GalleryNames(outfits, background).ranked:
            if name not in (*LOOKS.names, MIXED):
                count += 1
                assert PHRASES.stated_by(name), name
                assert PHRASES.is_true(outfits.indicators(len(WORDS)), name), name
    assert count > 100


def test_only_a_name_stored_without_a_look_to_fall_back_on_is_described_anew():
    features, top = among_street(gallery([JEANS] * 20))
    galleries = Galleries(replace(STREET, features=features), np.arange(len(top)), top)

    def shown(name, look_name, taken=()):
        return galleries.true_names([Style(0, name, "#000000", look_name=look_name)], taken)[0]

    assert shown("Jeans", MIXED) == "Jeans"
    assert shown("Tailored", MIXED) == shown("Florals", MIXED) == "Jeans & sneakers"
    assert shown("Florals", MIXED, ["Sneakers"]) == "Jeans"
    assert shown("Florals", "") == "Florals"  # the user's
    assert shown("Western", "Western") == shown("Florals", "Western") == "Western"
    assert shown("Boho 2", "Boho 2") == "Boho 2"


def test_the_runners_up_fit_the_style_and_can_all_be_chosen(home):
    lookbook = (street := Collection()).lookbook()
    denim = lookbook.style_called("Denim")
    others = lookbook.galleries.other_names(denim, lookbook.styles)
    assert len(set(others)) == len(others) >= 3
    assert not {*others} & {"Western", *(style.name for style in lookbook.styles)}
    street.rename_style(denim.id, others[0])
    assert (
        lookbook.galleries.name_holds(
            street.lookbook().style_called(others[0]), lookbook.gallery(denim)
        ).mean()
        >= 0.5
    )


def test_the_signs_name_only_words_and_looks_that_exist():
    file = tomllib.loads(bundled("assets", "signs.toml").read_text(encoding="utf-8"))
    known = {name for word in WORDS for name in (word.name, f"{word.group}:{word.name}")}
    assert {*", ".join(file["sets"].values()).split(", ")} <= known
    for look, signs in file["looks"].items():
        listed = ", ".join(signs[key] for key in signs.keys() - {"evidence"})
        assert look in LOOKS.names and {*listed.split(", ")} <= known | {*file["sets"]}
        assert signs.keys() <= {"with", "and", "without", "evidence"}
    assert tuple(file["occasions"]) == OCCASIONS
    for occasion in file["occasions"].values():
        assert {*occasion["looks"]} <= {*file["looks"]}
        assert all(map(PHRASES.stated_by, occasion["nouns"]))
