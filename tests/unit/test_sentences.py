"""What a sentence is taken to mean, and what it finds among the sample's real words."""

import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from stylekit import Collection, Teacher
from stylekit.core.vocabulary import load_vocabulary
from stylekit.errors import StylekitError
from stylekit.filters.conditions import Condition
from stylekit.searching.clauses import GRAMMAR
from stylekit.searching.interpreting import Context
from stylekit.searching.lexicon import entries, lexicon_of, phrase_of
from stylekit.searching.parsing import parse
from tests.support import json_lines

LEXICON = lexicon_of(tuple(load_vocabulary().words))
BRANDS = {(name.lower(),): Condition("brand", "=", name) for name in ("Acme", "Bolt")}
CONTEXT = Context(LEXICON, frozenset({"price", "brand"}), BRANDS, "price")
MEANINGS = """
black top, white skirt, no heels, under 150 -> black top; white skirt; no heels; price<150
black coat without a hat -> black coat; no hat
anything but jeans -> no jeans
I don't want any pink -> no pink
trousers but not jeans -> trousers; no jeans
neither skirt nor dress -> no skirt; no dress
no heels, boots or sandals -> no heels; no boots; no sandals
no heels, black top -> no heels; black top
without hat and bag -> no hat; no bag
a dress that isn't black -> dress; no black dress
non-black shoes -> no black shoes
red, green or blue dresses w/o sleeves -> red or green or blue sleeveless dress
black skirt or dress -> black skirt or black dress
black skirt or a dress -> black skirt or some dress
dress in red with long sleeves -> red long-sleeved dress
Gray mini skirts & trainers -> grey mini skirt; sneakers
LBD + stilettos -> black dress; heels; "stilettos"
white pants, no prints -> white trousers; nothing patterned
red and white plaid tee -> red or white plaid t-shirt; "red and white plaid t-shirt"
no black except the shoes -> no black except shoes
all black apart from the jacket -> all black except jacket
jeans with or without a jacket -> jeans
jeans n tee, jacket optional -> jeans; t-shirt
dress, heels are a no -> dress; no heels
top red skirt black -> red top; black skirt
acmes and Bolt, 999 or less -> brand=Acme | brand=Bolt; price<=999
shirt under 1.500 € -> shirt; price<1500
boots 500-1000, around 600 -> boots; price>=500; price<=1000; price>=480; price<=720
ripped jeans for a picnic in the park -> jeans; "ripped jeans"; "picnic in the park"
no ripped jeans -> not "ripped jeans"
black leather boots -> black boots; "leather boots"
red lipstick -> "red lipstick"
black woman in a white dress -> white dress
head to toe white -> all white
acme or bolt boots between $50 and 1.5k -> brand=Acme | brand=Bolt; boots; price>=50; price<=1500
not Acme, price<100 -> brand!=Acme; price<100
"""


@pytest.mark.parametrize("line", MEANINGS.strip().splitlines())
def test_a_sentence_means_what_it_says_and_so_do_its_chips(line):
    text, meaning = line.split(" -> ")
    parsed = parse(text, CONTEXT)
    assert "; ".join(parsed.parts) == meaning
    assert parse(meaning, CONTEXT).requirements == parsed.requirements
    for requirement in parsed.requirements:
        flipped = parse("; ".join(own.text for own in requirement.flipped()), CONTEXT).requirements
        assert all(own.is_wanted != requirement.is_wanted or own.conditions for own in flipped)
        back = [opposite.text for own in flipped for opposite in own.flipped()]
        assert len(flipped) > 1 or parse(back[0], CONTEXT).requirements == [requirement]


def test_every_entry_of_the_lexicon_leads_to_words_of_the_vocabulary():
    for meant in (*entries()["synonyms"], *entries()["narrower"], *LEXICON.offered):
        for meaning in LEXICON.read(phrase_of(meant)):
            assert meaning in ("no", "or", "and", "for", "any") or meaning.words, meant


def worn(hit, region, *names):
    return any(w.region == region and (w.name in names or not names) for w in hit.tile.outfit.words)


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("no black", lambda hit: "black" not in {word.name for word in hit.tile.outfit.words}),
        (
            "jeans without a jacket",
            lambda hit: worn(hit, "lower", "jeans") and not worn(hit, "outer"),
        ),
        (
            "black coat without a hat",
            lambda hit: (
                worn(hit, "outer", "black") and not worn(hit, "global", "hat", "cap", "beanie")
            ),
        ),
        (
            "black top and white bottoms",
            lambda hit: (
                worn(hit, "upper", "black")
                and worn(hit, "lower", "white")
                and not worn(hit, "lower", "dress")
            ),
        ),
    ],
)
def test_all_that_fully_meet_a_sentence_are_true_of_it(text, holds):
    results = Collection().search(text)
    assert results.full >= 8
    assert all(holds(hit) and hit.fit == "full" for hit in results[: min(results.full, 150)])


def test_partial_matches_follow_say_what_they_lack_and_pages_repeat_nothing():
    results = Collection().search("black shirt with white trousers")
    first = results[:12]
    assert all(worn(hit, "upper", "black") or worn(hit, "outer", "black") for hit in first)
    assert all(worn(hit, "lower", "white") for hit in first)
    assert [hit.fit for hit in first] == ["full"] * results.full + ["partial"] * (12 - results.full)
    assert sorted(first[-1].shares + first[-1].lacks) == ["black shirt", "white trousers"]
    for found in (results, Collection().search("no hat")):
        pages = [found.rows(start + 60)[start:] for start in range(0, 300, 60)]
        assert len(set(np.concatenate(pages))) == 300


def test_nothing_fits_and_a_person_is_not_searched_for():
    assert Collection().search("abaya thobe, no kurta").full == 0
    for text, notice in (("thobe", "Nothing here fits"), ("fat woman", "clothes alone")):
        results = Collection().search(text)
        assert (len(results), notice in " ".join(results.notices)) == (0, True)


def test_a_sentence_reaches_the_table_and_a_taught_style(shop, stylekit):
    Teacher(shop).teach_style("Weekend", [shop.lookbook().outfit(row) for row in range(4)])
    lines = json_lines(stylekit("search", "library", "--text", "Acme, under $400", "--json")[1])
    full = [int(line["path"][-8:-4]) for line in lines if line["fit"] == "full"]
    assert len(full) >= 8
    assert all(number % 3 == 0 and number < 400 for number in full)
    assert shop.search("weekend").full == shop.lookbook().style_called("Weekend").size
    assert "no table with a price" in Collection().search("jeans under 150").notices[0]
    listed = json_lines(stylekit("search", "library", "--where", "price<300", "--json")[1])
    assert [line["path"] for line in listed] == sorted(line["path"] for line in listed)
    assert len(listed) == 29


def test_the_edge_of_jeans_under_a_top_comes_last_and_in_a_shop_is_not_for_sale(shop):
    worn = shop.search("jeans")[:1][0]
    cut = [
        w for w in worn.tile.outfit.words if w.region == "shoes" or w.group in ("length", "shape")
    ]
    before = shop.search("jeans").full
    Teacher(shop).correct(worn.tile.outfit, [("upper", "sleeve", "long")], cut)
    assert shop.search("jeans").full == before - 1
    shop.detach_table()
    assert shop.search("jeans").rows(before)[-1] == worn.row


def test_a_typo_and_another_currency_are_pointed_out():
    notices = parse("blak jakcet under $20", replace(CONTEXT, currency="£")).notices
    assert [notice[-9:] for notice in notices] == [" “black”?", "“jacket”?", "are in £."]


def test_any_jumble_of_words_is_searched_or_refused_clearly(shop):
    words = [
        *LEXICON.offered[::6],
        *GRAMMAR,
        *'; " = < - / 150 1.2.3 acme price style all optional İ 👗'.split(),
    ]
    chance = random.Random(0)
    for _ in range(150):
        with suppress(StylekitError):
            results = shop.search(" ".join(chance.choices(words, k=chance.randint(1, 9))))
            hits = results[:3]
            assert [hit.fit for hit in hits] == (["full"] * results.full + ["partial"] * 3)[
                : len(hits)
            ]
