"""What a table's columns mean, and what their cells say."""

import io
import os

import openpyxl
import pytest

from stylekit import Collection, StylekitError
from stylekit.store.layout import folder_of
from tests.support import json_lines, run
from tests.unit.test_table import read

COSTS = b"""image,name,COGS,VK,Admin link
0010.jpg,Coat,$7.77,$40.00,https://admin.example/p/1
0020.jpg,Hat,$8.88,$90.00,https://admin.example/p/2
"""


def roles_of(table):
    return {role: column.name for role, column in table.roles.items()}


def about(collection):
    (hit,) = collection.search(where="name=Coat")
    return hit.tile.about


@pytest.mark.parametrize(
    ("header", "price"),
    [
        ("COGS,Selling price", "Selling price"),
        ("Weight,Price incl. VAT", "Price incl. VAT"),
        ("Cost price,Price (EUR)", "Price (EUR)"),
        ("Variant Price,Variant Compare At Price", "Variant Price"),
        ("Margin,Wholesale", None),
        ("EK,VK", None),
        ("Price (wholesale),Price (cost)", None),
        ("Unit price,Price excl. VAT", None),
        ("Price,Retail price", None),  # as on a wholesaler's list
    ],
)
def test_only_a_name_that_leaves_no_doubt_makes_the_price(header, price):
    table = read(f"photo,{header}\n12,$5,$9").table.as_chosen({})
    assert roles_of(table).get("price") == price


@pytest.mark.parametrize(
    ("header", "address", "is_link"),
    [
        ("Product URL", "https://shop.example/coat", True),
        ("Admin link", "https://shop.example/coat", False),
        ("Supplier", "https://mill.example/coat", False),
        ("URL", "https://shop.example/wp-admin/post.php?post=1", False),
    ],
)
def test_only_a_products_own_page_is_its_link(header, address, is_link):
    table = read(f"photo,{header}\n12,{address}").table.as_chosen({})
    assert table.about(0).link == (address if is_link else "")


def test_chosen_roles_reach_tiles_filters_and_visitors_and_outlast_a_new_file(stylist, stylekit):
    stylist.attach_table(("costs.csv", COSTS))
    assert about(stylist)[:4] == (("Coat",), "Coat", "", "")
    code, out, _ = stylekit("table", "library", "--role", "price=vk", "--role", "Title=")
    assert (code, "VK\tnumber\tthe price" in out) == (0, True)
    stylist.attach_table(("again.csv", COSTS))
    assert about(stylist)[:4] == (("$40.00",), "", "$40.00", "")
    visited = Collection("library", for_visitors=True)
    assert [hit.tile.about.caption for hit in visited.search(where="price>50")] == [("$90.00",)]


@pytest.mark.parametrize(
    ("role", "message"),
    [("price=name", "cannot be the price"), ("cost=COGS", "no role"), ("link=x", "no column")],
)
def test_a_bad_role_changes_nothing(shop, stylekit, tmp_path, role, message):
    (file := tmp_path / "costs.csv").write_bytes(COSTS)
    code, _, said = stylekit("table", "library", file, "--role", role)
    assert (code, message in said, shop.lookbook().table.file_name) == (1, True, "stock.csv")


def test_a_caption_does_not_pass_to_a_column_of_a_similar_name(shop):
    shop.set_captions(["name", "price"])
    shop.attach_table(("trade.csv", b"photo,Name,Price (trade)\n0010.jpg,Coat,$7"))
    assert about(shop).caption == ("Coat",)


@pytest.mark.parametrize(
    ("value", "number_format", "text", "read_as"),
    [
        (1295, '_-* #,##0_-;\\-* #,##0_-;_-* "-"??_-;_-@_-', "1,295", 1295),
        (1295, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$1,295.00", 1295),
        (-5, "$#,##0.00_);[Red]($#,##0.00)", "($5.00)", -5),
        (-5, "0;[Red]0", "-5", -5),
        (0.4, '0.00 "kg"', "0.40 kg", 0.4),
        (72, "0\\ \\c\\m", "72 cm", 72),
        (3, '"{size} "0"{}"', "{size} 3{}", 3),
        (0.125, "0.0%", "12.5%", 12.5),
        (2.5, "0", "3", 2.5),
        (2.5, "0.##", "2.5", 2.5),
        (1500, '0.0,"k"', "1.5k", 1500),
        (19.9, "[$-407]General", "19.9", 19.9),
        (12345, "000-000", "012-345", "012-345"),
    ],
)
def test_a_workbooks_number_reads_as_the_sheet_shows_it(value, number_format, text, read_as):
    book = openpyxl.Workbook()
    for row in (["photo", "amount"], ["0012.jpg", value]):
        book.active.append(row)
    book.active["B2"].number_format = number_format
    book.save(file := io.BytesIO())
    table = read(file.getvalue()).table.as_chosen({}, ["amount"])
    assert (table.about(0).caption, table.cells(0)["amount"]) == ((text,), read_as)
    assert not table.role("price")


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("sizes", ["8/10/12", "1/3/20"]),
        ("in stock", ["8/10/12", "10/12/14"]),
        ("shoe sizes", ["8,10", "6,11"]),
        ("available", ["8,10", "38,40"]),
        ("sku", ["12.10", "13.20"]),
        ("line", ["12.10", "12.1"]),
        ("name", ["Nan", "Null"]),
    ],
)
def test_sizes_and_codes_stay_as_they_were_typed(name, cells):
    table = read(f'photo,{name}\n12,"{cells[0]}"\n13,"{cells[1]}"').table
    assert [table.cells(row)[name] for row in (0, 1)] == cells


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("price", ["8,10", "38,40"], [8.1, 38.4]),
        ("size", ["38", "38,5"], [38, 38.5]),
        ("added", ["8/10/12", "25/12/14"], ["2012-10-08", "2014-12-25"]),
    ],
)
def test_numbers_and_dates_that_look_like_sizes_keep_both_value_and_text(name, cells, values):
    column = read(f"photo;{name}\n12;{cells[0]}\n13;{cells[1]}").table.column(name)
    assert (column.values, [column.text(0), column.text(1)]) == (values, cells)


def test_taking_a_table_away_or_replacing_it_can_be_undone_for_a_week(shop, stylekit):
    before = json_lines(stylekit("export", "library")[1])
    for change in (shop.detach_table, lambda: shop.attach_table(("costs.csv", COSTS))):
        change()
        assert json_lines(stylekit("export", "library")[1]) != before
        assert stylekit("table", "library", "--undo")[0] == 0
        assert json_lines(stylekit("export", "library")[1]) == before
    os.utime(folder_of("library") / "table.previous.zlib", (0, 0))
    assert "last 7 days" in stylekit("table", "library", "--undo")[2]


def test_a_removed_collection_takes_no_table(stylist, folder):
    assert run("remove", "library").returncode == 0
    with pytest.raises(StylekitError, match="removed"):
        stylist.attach_table(("costs.csv", COSTS))
    assert Collection.from_folder(folder, "library").lookbook().table is None
    with pytest.raises(StylekitError, match="removed"):
        stylist.set_shared()  # which would share the new one


def test_attaching_one_table_twice_does_not_lose_the_table_before_it(shop):
    other = ("other.csv", b"Photo,Name\n0010.jpg,Coat")
    shop.attach_table(other)
    shop.attach_table(other)
    shop.restore_table()
    assert shop.lookbook().table.file_name == "stock.csv"


def test_a_stock_count_is_not_taken_for_the_photos_names_without_asking(stylist):
    table = ("stock.csv", b"Name,Stock\nWatch,10\nBelt,20\nCap,10")
    with pytest.raises(StylekitError, match="Does 'Stock' name photos"):
        stylist.attach_table(table)
    assert stylist.lookbook().table is None
    stylist.attach_table(table, key="Stock")
    assert stylist.lookbook().table.key == "Stock"
