"""A condition from another place only ever narrows."""

import random

import pytest

from stylekit import Collection, Selection, StylekitError
from stylekit.core.vocabulary import Word
from stylekit.filters.conditions import Condition
from stylekit.filters.fields import FIELDS, Field, fields_of, label_of
from tests.library import stock_list
from tests.support import json_lines
from tests.unit.test_handover import folders_pictured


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
    assert folders_pictured(out.read_text(encoding="utf-8"), shop) == {"clients/second"}
    assert "--suggest-from" in stylekit(*report, *widening)[2]


@pytest.mark.parametrize("condition", ["favourite=Yes", "favourite=1", "favourite!=NO"])
def test_a_condition_on_hearts_is_labelled_as_it_selects(condition):
    assert label_of(Condition.parse(condition)) == "favourites"
    assert label_of(Condition.parse(condition).opposite) == "not favourites"


def test_a_typed_limit_means_the_same_in_a_filter_and_a_sentence(stylist):
    table = "photo,price,weight\n0010,999.50,0.4\n0020,1499,1.25\n0030,1600,2"
    stylist.attach_table(("t.csv", table.encode()))
    assert len(shown(stylist, "price<1.500")) == stylist.search("under 1.500").full == 2
    assert len(shown(stylist, "weight<1.500")) == 2


def test_a_new_limit_replaces_only_that_on_its_own_side():
    chosen = Selection().where("price<=900", "price>100", "brand=Acme")
    assert chosen.with_limits("price", "300", "") == Selection().where(
        "price<=900", "brand=Acme", "price>=300"
    )


def test_a_tidy_table_is_written_in_the_format_that_was_asked_for(shop, stylekit):
    lines = json_lines(stylekit("export", "library", "--tidy", "outfits", "--format", "jsonl")[1])
    assert [line["path"] for line in lines] == list(Collection("library").to_dataframe().path)
    assert "path,folder" in stylekit("export", "library", "--tidy", "outfits")[1]


def test_a_new_kind_of_filter_is_one_class(stylist, stylekit, monkeypatch):
    class Hatless(Field):
        name, title, level = "hatless", "Without a hat", "best copy"

        def meets(self, book, condition, folder):
            return ~book.has_word(Word("global", "accessory", "hat"))

        def facets(self, book):
            return []

    monkeypatch.setitem(FIELDS, "hatless", Hatless())
    assert shown(stylist, "hatless=yes") == shown(stylist, "word!=hat") != shown(stylist)
    assert "Without a hat" in [field.title for field in fields_of(stylist.lookbook())]
    assert "hatless: yes (" in stylekit("compare", "library", "--a", "hatless=yes")[2]


def test_a_lookbook_stays_as_it_was_when_it_was_made(stylist):
    before = stylist.lookbook()
    row = before.shown[:1]
    stylist.set_favourite(before.outfit(row[0]).digest)
    stylist.attach_table(("stock.csv", stock_list(stylist.folder)))
    for book, is_later in ((before, False), (stylist.lookbook(), True)):
        assert (book.tiles(row)[0].favourite, book.table is not None) == (is_later, is_later)
        assert len(book.narrowed(Selection(favourites=True)).shown) == is_later


def test_a_collection_is_closed_at_the_end_of_a_with_block(stylist):
    with Collection("library") as library:
        assert len(library.lookbook().shown) == 110
    with pytest.raises(StylekitError, match="closed"):
        library.lookbook()
    assert len(stylist.lookbook().shown) == 110
