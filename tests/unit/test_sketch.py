import random
import re
from collections import defaultdict
from xml.etree import ElementTree

import pytest

from stylekit.core.vocabulary import Word, load_vocabulary
from stylekit.sketch import draw_outfit

WORDS = load_vocabulary().words
WORN = ("outer", "upper", "lower", "hosiery", "shoes", "bag", "hat")
CLOTH = [("#70788a", 0.7), ("#e0d8c0", 0.3)]
SKIRT, TROUSERS = Word("lower", "article", "skirt"), Word("lower", "article", "trousers")
LEG_SHAPES = {"skinny", "wide-leg", "flared", "cargo"}
# A flat drawing shows these as it shows any plain cloth.
PLAIN_MATERIALS = {"cotton", "wool", "suede"}


def rivals():
    groups = defaultdict(list)
    for word in WORDS:
        if word.region != "global" and word.name not in PLAIN_MATERIALS:
            groups[word.region, word.group].append(word)
    return groups


def random_outfit(rng):
    def swatch():
        return f"#{rng.randrange(1 << 24):06x}", rng.random()

    worn = rng.sample(WORN, rng.randint(0, len(WORN)))
    swatches = {region: [swatch() for _ in range(rng.randint(1, 3))] for region in worn}
    return rng.sample(WORDS, rng.randint(0, 90)), swatches


def ids(svg):
    return re.findall(r' id="([^"]+)"', svg)


def fills(svg):
    return [bytes.fromhex(colour) for colour in re.findall(r'"#([0-9a-f]{6})"', svg)]


def test_random_outfits_are_small_self_contained_svg():
    rng = random.Random(0)
    for _ in range(300):
        svg = draw_outfit(*random_outfit(rng))
        root = ElementTree.fromstring(svg)
        assert root.tag == "{http://www.w3.org/2000/svg}svg"
        assert root.get("viewBox") == "0 0 200 300"
        assert len(ids(svg)) == len(set(ids(svg)))
        assert set(re.findall(r'(?:href="|url\()#([^")]+)', svg)) <= set(ids(svg))
        assert len(svg) < 24_000


def test_the_order_of_words_does_not_matter():
    words, swatches = random_outfit(random.Random(1))
    assert draw_outfit(words, swatches) == draw_outfit(reversed(words), swatches)


def test_different_sketches_share_no_ids():
    plain, skirted = (draw_outfit(words, {"lower": CLOTH}) for words in ([], [SKIRT]))
    assert ids(plain)
    assert not set(ids(plain)) & set(ids(skirted))


@pytest.mark.parametrize("region, group", [key for key in rivals() if key[1] != "colour"])
def test_rival_words_are_drawn_differently(region, group):
    def drawn(word):
        context = []
        if region == "lower" and group != "article":
            context = [TROUSERS if word.name in LEG_SHAPES else SKIRT]
        return draw_outfit([*context, word], {region: CLOTH})

    words = rivals()[region, group]
    assert len({drawn(word) for word in words}) == len(words)


@pytest.mark.parametrize("article", ["boots", "sandals"])
def test_a_heel_is_drawn(article):
    flat, swatches = [Word("shoes", "article", article)], {"shoes": CLOTH}
    heeled = [*flat, Word("shoes", "heel", "heeled")]
    assert draw_outfit(heeled, swatches) != draw_outfit(flat, swatches)


def test_each_print_and_material_differs_from_plain_cloth():
    for word in WORDS:
        shows = word.group in ("pattern", "material") and word.region != "global"
        if shows and word.name not in {"plain", *PLAIN_MATERIALS}:
            swatches = {word.region: CLOTH}
            assert draw_outfit([word], swatches) != draw_outfit([], swatches), word


def test_each_accessory_is_drawn_differently():
    words = [word for word in WORDS if word.group == "accessory"]
    swatches = {"bag": CLOTH, "hat": CLOTH}
    # A handbag and a brimmed hat are the defaults, so those two words draw the same.
    assert len({draw_outfit([word], swatches) for word in words}) == len(words) - 1


@pytest.mark.parametrize("region", WORN)
def test_a_measured_colour_reaches_the_drawing(region):
    def has_green(svg):
        return any(green > red + 80 and green > blue + 60 for red, green, blue in fills(svg))

    assert has_green(draw_outfit([], {region: [("#109030", 1.0)]}))
    assert not has_green(draw_outfit([], {region: CLOTH}))


def test_the_colour_word_whitens_shaded_white_cloth():
    svg = draw_outfit([Word("upper", "colour", "white")], {"upper": [("#c8c8d0", 1.0)]})
    assert any(min(colour) > 242 for colour in fills(svg))


def test_only_a_contrasting_swatch_becomes_ink():
    def striped(*others):
        swatches = [(colour, 0.3) for colour in ("#d0d0d0", *others)]
        return draw_outfit([Word("upper", "pattern", "horizontal stripe")], {"upper": swatches})

    assert striped("#b8b8b8") == striped()
    assert striped("#b02020") != striped()


def test_a_region_that_is_not_among_the_swatches_is_not_worn():
    words = [Word("outer", "article", "coat"), Word("shoes", "article", "boots"), SKIRT]
    assert draw_outfit(words, {"upper": CLOTH}) == draw_outfit([], {"upper": CLOTH})


def test_unseen_halves_get_a_dashed_placeholder():
    assert "stroke-dasharray" in draw_outfit([], {"upper": CLOTH})
    assert "stroke-dasharray" in draw_outfit([], {"lower": CLOTH})
    assert "stroke-dasharray" not in draw_outfit([], {"upper": CLOTH, "lower": CLOTH})


@pytest.mark.parametrize("name", ["doublet", '"/><script>alert(1)</script>', "{ink}@"])
def test_unknown_words_are_ignored(name):
    swatches = dict.fromkeys(WORN, CLOTH)
    for region, group in [*rivals(), ("global", "accessory"), (name, name)]:
        assert draw_outfit([Word(region, group, name)], swatches) == draw_outfit([], swatches)


@pytest.mark.parametrize("colour", ['#123456"/><script>', "#123456\n", "url(script)", "", None])
def test_a_hostile_swatch_cannot_inject_markup(colour):
    words = [Word(region, "pattern", "floral") for region in WORN]
    svg = draw_outfit(words, {region: [(colour, 0.5), (colour, 0.5)] for region in WORN})
    ElementTree.fromstring(svg)
    assert "script" not in svg
    assert "123456" not in svg
