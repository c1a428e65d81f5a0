"""Sentences as shoppers type them, against a shop's table."""

import csv
import io
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from stylekit import Collection
from stylekit.completing import completions
from stylekit.core.analysis import Part
from stylekit.searching import Query
from stylekit.searching.departments import read_departments
from stylekit.searching.parsing import parse
from tests.library import SETTINGS
from tests.support import json_lines
from tests.unit.fake import FakeAnalyser
from tests.unit.test_sentences import CONTEXT

DEPARTMENTS = read_departments("dept", ("Ladieswear", "Menswear", "Unisex", "Divided"))
SHOP = replace(
    CONTEXT, fields=CONTEXT.fields | {"dept"}, departments=DEPARTMENTS, currency="£", is_shop=True
)
UNDERSTOOD = """
shirt, budget 1000 -> shirt; price<=1000
shirt 1000 max -> shirt; price<=1000
my budget is £50, need a white shirt -> white shirt; price<=50
I don't want to spend more than 1.500 on a shirt -> shirt; price<=1500
shirt not above 1 000 -> shirt; price<=1000
shirt <100 -> shirt; price<100
boots £50-80 -> boots; price>=50; price<=80
boots 1-2k -> boots; price>=1000; price<=2000
boots 2000-3000 -> boots; price>=2000; price<=3000
boots 50 min 90 max -> boots; price>=50; price<=90
boots 100+ -> boots; price>=100
heels under 50 -> heels; price<50
full length under 50 -> maxi; price<50
100% cotton shirt -> cotton shirt
90's jeans -> jeans; "90s jeans"
a ladies top -> top; dept=Ladieswear | dept=Unisex
black women's top -> black top; dept=Ladieswear | dept=Unisex
a black woman in a white top -> white top; dept=Ladieswear | dept=Unisex
boots for my husband under 90 -> boots; dept=Menswear | dept=Unisex; price<90
unisex cap -> cap; dept=Unisex
shirt, not for men -> shirt; dept!=Menswear
boyfriend jeans -> jeans; "boyfriend jeans"
bathing suit -> "bathing suit"
dress to suit a wedding -> dress; "wedding"
high top sneakers -> sneakers; "high top sneakers"
printed tee -> patterned t-shirt
fur free coat -> no fur; coat
shirt, don't mind the colour -> shirt
dress, not too formal -> dress; not "too formal"
"""
UNCHECKED = """
dress size 8-10 -> dress -> size 8-10
dress 8-10 -> dress -> 8-10
red size M dress -> red dress -> size m
jeans waist 30 to 32 -> jeans -> waist 30 to 32
heels under 3" -> heels -> under 3 inch
nike air max 90 ->  -> air max 90
dress for women over 50 -> dress; dept=Ladieswear | dept=Unisex -> age over 50
shirt 1000 -> shirt -> 1000
shirt under five hundred -> shirt -> under five hundred
shirt not between 50 and 90 -> shirt -> not between 50 and 90
shirt under 20 dollars -> shirt -> under 20 dollars
衬衫1000以下 ->  -> 1000
shirt without pockets -> shirt -> no pockets
t-shirt no picture -> t-shirt -> no picture
kids t-shirt -> t-shirt -> for kids
shirt to go with jeans -> shirt -> to go with jeans
schwarze Hose ohne Jacke ->  -> ohne Jacke
Jeans, keine Shorts -> jeans -> keine Shorts
pantalon sans veste ->  -> no veste
top sin mangas -> top -> sin mangas
jeans senza blazer -> jeans -> senza blazer
jeans zonder jas -> jeans -> zonder jas
брюки без куртки ->  -> без куртки
黑色裤子不要外套 ->  -> 不要外套
jeans, blazer なし -> jeans -> blazer なし
소매 없는 셔츠 ->  -> 소매 없는
"""


@pytest.mark.parametrize("line", UNDERSTOOD.strip().splitlines())
def test_a_shoppers_phrase_means_what_it_says(line):
    text, meaning = line.split(" -> ")
    parsed = parse(text, SHOP)
    assert ("; ".join(parsed.parts), parsed.unchecked) == (meaning, [])
    assert parse(meaning, SHOP).requirements == parsed.requirements


@pytest.mark.parametrize("line", UNCHECKED.strip().splitlines())
def test_a_number_or_denial_that_gives_no_condition_is_pointed_out_and_survives_the_chips(line):
    text, requirements, unchecked = line.split(" -> ")
    parsed = parse(text, SHOP)
    for reading in (parsed, parse("; ".join(parsed.parts), SHOP)):
        assert "; ".join(requirement.text for requirement in reading.requirements) == requirements
        assert reading.unchecked == [unchecked]
        assert unchecked in " ".join(reading.notices)


@pytest.mark.parametrize(
    ("asked", "departments"),
    [
        ("ladies", {"Women", "Womens", "Damen", "F", "Men & Women"}),
        ("men's", {"Menswear", "Herren", "Men & Women"}),
        ("girls", {"Kids", "Kids > Girls"}),
        ("children", {"Kids", "Kids > Girls", "Boys"}),
    ],
)
def test_departments_are_known_as_shops_write_them(asked, departments):
    written = "Women,Womens,Damen,F,Menswear,Herren,Men & Women,Kids,Kids > Girls,Boys,Sport"
    context = replace(CONTEXT, departments=read_departments("dept", tuple(written.split(","))))
    _, requirement = parse(f"{asked} jeans", context).requirements
    assert {condition.value for condition in requirement.conditions} == departments


def test_without_departments_the_person_is_left_out_and_the_colour_stays_with_the_garment():
    parsed = parse("black ladies top", CONTEXT)
    assert (parsed.parts, parsed.unchecked) == (["black top"], [])
    assert "clothes alone" in parsed.notices[0]


def attach(collection, **columns):
    """Attach a table whose cells are functions of a photo's number."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["photo", *columns])
    for path in sorted(collection.folder.rglob("[01]*.jpg")):
        writer.writerow([path.name, *(cell(int(path.stem)) for cell in columns.values())])
    collection.attach_table(("stock.csv", text.getvalue().encode()))


def number(hit):
    return int(hit.tile.about.price)


def full(collection, text):
    results = collection.search(text)
    return results[: results.full]


def test_nothing_is_a_full_match_in_python_or_the_command_if_a_part_was_not_checked(shop, stylekit):
    understood = shop.search("jeans")
    for text in ("jeans size 8-10", "jeans ohne Jacke", "jeans without pockets"):
        results = shop.search(text)
        assert (results.full, results.partial) == (0, len(understood))
        assert (
            {hit.fit for hit in results} == {row[1] for row in results.listed(5)[1:]} == {"partial"}
        )
        _, output, messages = stylekit("search", "library", "--text", text, "--json")
        assert {line["fit"] for line in json_lines(output)} == {"partial"}
        assert text.split()[-1] in messages
    assert Collection().search("jeans under 150").full == 0  # the sample has no prices


def test_the_table_gives_departments_sizes_and_colours_but_a_season_only_ranks(stylist):
    attach(
        stylist,
        price=lambda n: n,
        department=lambda n: ("Ladieswear", "Menswear", "Unisex")[n % 3],
        season=lambda n: "Winter" if n % 70 else "Summer",
        size=lambda n: ("8", "10", "12", "S", "M")[n // 10 % 5],
        colour=lambda n: "Dark Green" if n % 20 else "Black",
    )
    tops = {number(hit) for hit in full(stylist, "top")}
    assert {number(hit) for hit in full(stylist, "a ladies top")} == {n for n in tops if n % 3 != 1}
    sized = {number(hit) for hit in full(stylist, "top size 8-10")}
    assert sized == {n for n in tops if n // 10 % 5 < 2}
    ranked = [number(hit) for hit in full(stylist, "summer top")]
    summer = {number(hit) for hit in full(stylist, "top, season summer")}
    assert set(ranked) == tops > summer == set(ranked[: len(summer)]) != set()
    bags = {number(hit) for hit in full(stylist, "bag")}
    assert {number(hit) for hit in full(stylist, "green bag")} == {n for n in bags if n % 20}


def test_the_category_overrules_the_nets_and_other_pieces_are_not_for_sale(stylist):
    attach(stylist, price=lambda n: n)
    texts = ("dress", "black top", "boots", "shoes")
    seen = {text: {number(hit) for hit in full(stylist, text)} for text in texts}
    attach(stylist, price=lambda n: n, category=lambda n: ("Tops", "Casual Shoes", "Sale")[n % 3])

    def found(text):
        return {number(hit) for hit in full(stylist, text)}

    assert found("dress") == {n for n in seen["dress"] if n % 3 == 2} != seen["dress"]
    assert {n for n in found("top") if n % 3 < 2} == set(range(30, 1101, 30))
    assert {n for n in seen["black top"] if n % 3 != 1} <= found("black top")
    assert found("boots") == {n for n in seen["boots"] if n % 3} != seen["boots"]
    assert {n for n in found("top and boots") if n % 3 == 0} == seen["boots"] - found("boots")
    assert not found("top, no boots") & seen["boots"]


def test_a_product_completes_an_outfit_only_as_what_its_category_says(stylist):
    query = Query(outfit=Collection().search("coat")[0].tile.outfit, piece="outer")
    attach(stylist, price=lambda n: n)
    assert "lower" in completions(stylist.lookbook(), query, 4)
    attach(stylist, price=lambda n: n, category=lambda n: "Tops")
    assert set(completions(stylist.lookbook(), query, 4)) == {"upper"}


def test_the_strip_of_a_top_above_a_product_is_not_that_top(home, folder, monkeypatch):
    mask = np.full((100, 60), Part.LOWER, np.uint8)
    mask[:10] = Part.UPPER
    Image.fromarray(mask).save(cropped := io.BytesIO(), "PNG")
    attach(whole := Collection.from_folder(folder, "whole", SETTINGS), price=lambda n: n)
    assert full(whole, "top")
    analyse = FakeAnalyser._analyse
    monkeypatch.setenv("STYLEKIT_HOME", str(home.with_name("other home")))

    def analyse_cut(*arguments):
        """Give the analysis the mask, and the two pieces that the nets would find in it."""
        analysis = analyse(*arguments)
        vector = next(iter(analysis.pieces.values()))
        return replace(
            analysis,
            mask_png=cropped.getvalue(),
            pieces={"upper": vector, "lower": -vector},
            piece_areas={"upper": 600, "lower": 5400},
        )

    monkeypatch.setattr(FakeAnalyser, "_analyse", analyse_cut)
    attach(cut := Collection.from_folder(folder, "cut", SETTINGS), price=lambda n: n)
    assert (full(cut, "top"), full(cut, "shoes")) == ([], [])
    assert full(cut, "bottoms")


def test_a_suit_is_a_blazer_with_a_bottom_of_its_colour():
    suits = full(Collection(), "suit")
    assert 8 <= len(suits) < Collection().search("blazer").full / 2
    for hit in suits:
        words = {(word.region, word.name) for word in hit.tile.outfit.words}
        colours = [w.name for w in hit.tile.outfit.words if w[:2] == ("outer", "colour")]
        assert ("outer", "blazer") in words
        assert words & {("lower", "trousers"), ("lower", "skirt")}
        assert words & {("lower", colour) for colour in colours}


def test_results_are_a_sequence(shop):
    results = shop.search("coat, skirt")
    every = list(results)
    assert isinstance(results, Sequence)
    assert 0 < results.full < len(results) == len(every)
    for place in (0, 1, results.full, -1, -len(every), np.int64(2)):
        assert results[place] == every[place]
    ends = (None, 0, 1, 5, -2, 500, -500)
    for part in (slice(start, stop, step) for start in ends for stop in ends for step in (7, -9)):
        assert results[part] == every[part], part
    assert list(reversed(results)) == every[::-1]
    assert (every[3] in results, results.index(every[3])) == (True, 3)
    for place in (len(every), -len(every) - 1):
        with pytest.raises(IndexError):
            results[place]
