"""The user's table, and the conditions that narrow a collection."""

import csv
import io
from datetime import date

import openpyxl
import pytest

from stylekit import Collection, Selection, StylekitError
from stylekit.filters.fields import field_called
from stylekit.store.layout import folder_of
from stylekit.tables.attaching import read_table
from tests.support import json_lines

FILES = [(f"shop/{name}.jpg", name) for name in ("0012", "0013", "Café")]
CLEAN = """photo,price,added,code
shop/0012.jpg,1299.5,2024-03-14,007
shop/0013.jpg,80,2024-01-02,012
shop/Café.jpg,,2023-12-01,130
"""
CELLS = [[1299.5, "2024-03-14", "007"], [80, "2024-01-02", "012"], [None, "2023-12-01", "130"]]


def read(text, files=FILES, **answers):
    return read_table("t", text if isinstance(text, bytes) else text.encode(), files, **answers)


def cells_of(report):
    rows = (report.table.cells(row) for row in range(len(report.table)))
    return [[value for name, value in row.items() if name != "photo"] for row in rows]


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Stock")
    for row in (["Spring stock"], [], ["photo", "price", "added", "code"]):
        sheet.append(row)
    for name, (price, day, code) in zip((12, 13, "café"), CELLS, strict=True):
        sheet.append([name, price, date.fromisoformat(day), int(code)])
        sheet.cell(sheet.max_row, 2).number_format = "#,##0.00 [$€-407]"
        sheet.cell(sheet.max_row, 4).number_format = "000"
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", "\t").encode("utf-16"),
        "Stock;;;\nExported;2024;;\n\nphoto;price;added;code\n"
        "0012.JPG;1.299,50 €;14.03.2024;007\n;;;\n"
        "C:\\shop\\0013.jpg;80,- €;2.1.24;012\nCafé;-;01.12.2023;130\n;Sum;;\n".encode("cp1252"),
        "\ufeffphoto,price,added,code\r\n"
        '12,"$1,299.50",3/14/2024,="007"\r\n13, $80 ,1/2/2024,012\r\n'
        "https://shop.example/Caf%C3%A9.jpg?v=2,n/a,1 Dec 2023,130",
        workbook(),
    ],
    ids=["clean", "unicode text", "german", "american", "workbook"],
)
def test_a_table_as_people_save_it_reads_as_a_clean_one(saved):
    report = read(saved)
    assert cells_of(report) == CELLS
    assert (report.paired_photos, report.rows_without_photo) == (3, [])


def test_a_workbooks_currency_is_shown():
    assert read(workbook()).table.as_chosen({}).about(0).price == "1,299.50 €"


@pytest.mark.parametrize(
    ("text", "message", "answer", "first"),
    [
        ("photo;weight\n12;1.234\n13;2.345", "'1.234', in row 2", {"decimal": "comma"}, 1234),
        (
            "photo,day\n12,01/02/2024",
            "2024-02-01 or 2024-01-02",
            {"dates": "day-first"},
            "2024-02-01",
        ),
        ("photo,back\n0012.jpg,0013.jpg", "--key photo or back", {"key": "PHOTO"}, "0013.jpg"),
    ],
)
def test_what_could_be_read_two_ways_is_asked(text, message, answer, first):
    with pytest.raises(StylekitError, match=message):
        read(text)
    assert cells_of(read(text, **answer))[0] == [first]


def test_rows_and_photos_without_a_partner_are_reported_and_a_shared_name_pairs_with_none():
    files = [("ann/1.jpg", "a"), ("ben/1.jpg", "b"), ("ann/2.jpg", "c"), ("ann/3.jpg", "d")]
    report = read("id,photo\n1,1.jpg\n2,ben/2.jpg\n3,3.jpg\n4,ben/1.jpg\n", files)
    assert [row[:2] for row in report.rows_without_photo] == [(2, "1.jpg"), (3, "ben/2.jpg")]
    assert report.photos_without_row == ["ann/1.jpg", "ann/2.jpg"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        ("photo,name\n0010.jpg,Платье".encode("cp1251"), "encoding"),
        (b"0010.jpg,5\n0020.jpg,6\n", "no header"),
        (b"photo,price\nother.jpg,5\n", "No column names any"),
        (b'photo,name\n0010.jpg,"Coat\n0020.jpg,Hat\n', "Line 2"),
        (b"photo,name,price\n0010.jpg,Coat, red,5\n0020.jpg,Hat,6\n", "Row 2 has more cells"),
        (b"PK\x03\x04 cut off", "cannot be read"),
        (b"a," * 300 + b"a\n", "200 columns"),
    ],
)
def test_a_bad_table_names_the_cause_and_changes_nothing(shop, data, message):
    with pytest.raises(StylekitError, match=message):
        shop.attach_table(("bad.csv", data))
    assert len(Collection("library").lookbook().table) == 111


@pytest.mark.parametrize(
    ("conditions", "holds"),
    [
        (["PRICE<300"], lambda line: line["columns"]["Price"] < 300),
        (
            ["brand=acme", "brand=Bolt", "price>=$1,000"],
            lambda line: line["columns"]["Brand"] != "Cove" and line["columns"]["Price"] >= 1000,
        ),
        (
            ["brand!=acme", "folder=Clients/First/"],
            lambda line: line["columns"]["Brand"] != "Acme" and "first" in line["path"],
        ),
        (["taken>=2024"], lambda line: line["taken"] == "2024"),
        (["added<=2022-03"], lambda line: line["columns"]["Added"] < "2022-04"),
        (
            ["word=lower:skirt", "word!=boots"],
            lambda line: {a["name"] for a in line["attributes"]} & {"skirt", "boots"} == {"skirt"},
        ),
        (["table.style=S2"], lambda line: line["columns"]["Style"] == "S2"),
    ],
)
def test_conditions_export_exactly_what_meets_them(shop, stylekit, conditions, holds):
    def exported(*options):
        lines = json_lines(stylekit("export", "library", *options)[1])
        return [line for line in lines if line["status"] == "ok" and "copy" not in line["path"]]

    met = exported(*(f"--where={condition}" for condition in conditions))
    assert met
    assert [line["path"] for line in met] == [line["path"] for line in exported() if holds(line)]


def test_a_style_and_hearts_narrow_galleries_and_matches(shop):
    style = shop.lookbook().by_share[0]
    selection = shop.select(f"style={style.name.upper()}", "price<800")
    book = shop.lookbook(selection)
    assert [own.id for own in book.by_share] == [style.id]
    assert set(book.similar(shop.lookbook().outfit(0), 200)) | {0} == {0, *book.shown}
    shop.set_favourite(book.outfit(book.shown[0]).digest)
    assert shop.lookbook(selection.where("favourite=yes")).shown.tolist() == [book.shown[0]]


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("cheap", "not a condition"),
        ("colour=red", "no column 'colour'.*brand"),
        ("price<cheap", "not a number"),
        ("brand<3", "neither numbers nor dates"),
        ("style=Nope", "no style called"),
        ("folder=client", "Cannot find a folder"),
        ("taken>01/02/2024", "Write the date"),
    ],
)
def test_a_bad_condition_is_refused_and_never_widens(shop, condition, message):
    with pytest.raises(StylekitError, match=message):
        shop.lookbook(Selection().where(condition))


def test_a_table_is_replaced_outlives_damage_and_stays_text(shop, stylekit, tmp_path):
    (file := tmp_path / "new.csv").write_text("file,@note,path\n0010,=1+1,x\n9999,b,y\n")
    code, out, messages = stylekit("table", "library", file)
    assert (code, "1 of 2 rows" in out, "Row 3 has no photo" in messages) == (0, True, True)
    (folder_of("library") / "table.zlib").write_bytes(b"x")
    rows = csv.DictReader(io.StringIO(stylekit("export", "library", "--format", "csv")[1]))
    (row,) = (row for row in rows if row["file"])
    assert (row["'@note"], row["table.path"], "Price" in row) == ("'=1+1", "x", False)


def test_chosen_columns_caption_tiles_and_visitors_get_no_others(shop):
    def caption(collection):
        book = collection.lookbook(collection.select("price=20"))
        return book.tiles(book.shown)[0].about.caption

    assert caption(shop) == ("Item <20>", "$20")
    shop.set_captions(["price"])
    visited = Collection("library", for_visitors=True)
    assert caption(visited) == ("$20",)
    with pytest.raises(StylekitError, match="no column 'brand'"):
        visited.lookbook(visited.select("brand=Acme"))


@pytest.mark.parametrize(
    "field", ["brand", "price", "added", "style", "word", "folder", "taken", "favourite"]
)
def test_the_count_behind_a_value_is_what_choosing_it_gives(shop, field):
    selection = Selection("clients").where("brand!=Cove" if field != "brand" else "price>100")
    facets = field_called(field).facets(shop.lookbook(selection.for_facets(field)))
    assert facets
    for facet in facets[:8]:
        assert len(shop.lookbook(selection.toggled(facet)).shown) == facet.outfits
    assert "lookbook" not in [facet.label for facet in facets]


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("Rs. 1,29,999", 129_999),
        ("1 299,5 kr", 1299.5),
        ("CHF 1'299.50", 1299.5),
        ("($12)", -12),
        ("€2.695", 2695),
        ("12.5%", 12.5),
    ],
)
def test_amounts_as_they_are_written_round_the_world(cell, number):
    assert cells_of(read(f"photo;price\n12;{cell}"))[0] == [number]


def test_a_unit_in_the_header_is_the_currency_and_no_part_of_the_name(stylist):
    stylist.attach_table(("t", "photo;Price (€)\n0010;5,5\n0020;20".encode()))
    (hit,) = stylist.search(where="price<10")
    assert hit.tile.about.price == "€5.50"
