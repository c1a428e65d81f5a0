"""A condition from another place only ever narrows."""

import random

import pytest

from stylekit import Collection, Selection
from stylekit.filters.conditions import Condition
from stylekit.filters.facets import with_limits
from tests.support import json_lines
from tests.unit.test_handover import photos_in, photos_of


def shown(collection, *where):
    return set(collection.lookbook(collection.select(*where)).shown.tolist())


def test_selections_from_several_places_hold_just_what_each_of_them_holds(shop):
    book, dice = shop.lookbook(), random.Random(0)
    for row in book.shown[::3]:
        shop.set_favourite(book.digests[row].decode())
    folders = ["clients", "clients/first", "clients/first/2024", "clients/second", "lookbook"]
    conditions = [
        *(f"folder={folder}" for folder in folders),
        *(f"style={style.name}" for style in book.styles[:2]),
        *"favourite=yes favourite=no brand=Acme brand=Bolt brand!=Cove price<900".split(),
        *"taken=2023 taken=2024 word=lower:skirt word=boots folder!=lookbook".split(),
    ]

    def place():
        album = Selection(dice.choice(["", "", "", *folders]), dice.random() < 0.2)
        some = dice.sample(conditions, dice.randrange(3))
        return dice.choice([album.where(*some), some])

    filled = 0
    for _ in range(150):
        first, second = place(), place()
        both = shown(shop, first) & shown(shop, second)
        assert shown(shop, first, second) == shown(shop, [second, first]) == both
        if isinstance(second, list):
            assert shown(shop, shop.select(first).where(*second)) == both
        filled += bool(both)
    assert filled > 50


def test_a_side_of_a_comparison_is_narrowed_by_where(shop, stylekit):
    options = "--where", "folder=clients", "--a", "folder=clients/first", "--json"
    code, out, said = stylekit("compare", "library", *options)
    row = next(row for row in json_lines(out) if row["kind"] == "style")
    assert (code, row["a_total"], row["b_total"]) == (0, 44, 22)
    assert "first (44) against the rest of clients (22)" in said


def test_suggest_where_cannot_reach_beyond_the_marked_folders(shop, stylekit, tmp_path):
    shop.set_sources(["lookbook", "clients/first/2023"])
    out = tmp_path / "report.html"
    report = "report", "library", "--where", "folder=clients/second", "--out", out
    widening = "--suggest-where", "folder=clients/first/2024"
    assert stylekit(*report, "--suggest-from", "library", *widening)[0] == 0
    assert photos_in(out.read_text(encoding="utf-8")) <= photos_of(shop, "clients/second")
    assert "--suggest-from" in stylekit(*report, *widening)[2]


@pytest.mark.parametrize("condition", ["favourite=Yes", "favourite=1", "favourite!=NO"])
def test_a_condition_on_hearts_is_labelled_as_it_selects(condition):
    assert Condition.parse(condition).label == "favourites"
    assert Condition.parse(condition).opposite.label == "not favourites"


def test_a_typed_limit_means_the_same_in_a_filter_and_a_sentence(stylist):
    table = "photo,price,weight\n0010,999.50,0.4\n0020,1499,1.25\n0030,1600,2"
    stylist.attach_table(("t.csv", table.encode()))
    assert len(shown(stylist, "price<1.500")) == stylist.search("under 1.500").full == 2
    assert len(shown(stylist, "weight<1.500")) == 2


def test_a_new_limit_replaces_only_that_on_its_own_side():
    chosen = Selection().where("price<=900", "price>100", "brand=Acme")
    assert with_limits(chosen, "price", "300", "") == Selection().where(
        "price<=900", "brand=Acme", "price>=300"
    )


def test_a_tidy_table_is_written_in_the_format_that_was_asked_for(shop, stylekit):
    lines = json_lines(stylekit("export", "library", "--tidy", "outfits", "--format", "jsonl")[1])
    assert [line["path"] for line in lines] == list(Collection("library").to_dataframe().path)
    assert "path,folder" in stylekit("export", "library", "--tidy", "outfits")[1]
