"""Shops' exports and workbooks attach as they come, and their products are found by name."""

import io
from dataclasses import replace

import openpyxl
import pytest

from stylekit import Collection, StylekitError
from stylekit.core.vocabulary import load_vocabulary
from stylekit.searching import sentence
from stylekit.searching.categories import read_category
from stylekit.searching.lexicon import lexicon_of
from stylekit.searching.lookup import names_offered
from stylekit.shots.products import records_of_product
from stylekit.store.layout import folder_of
from stylekit.tables import pairing
from stylekit.tables.describing import describe
from tests.unit.test_table import read

CDN = "https://cdn.example/products"
SHOPIFY_ROWS = f"""
tee,Ayers Tee,North,Tops,active,Size,S,,,'4160,40.00,60.00,7.77,{CDN}/0010.jpg?v=17,1,
tee,,,,,,M,,,'4161,42.00,,7.77,{CDN}/0020.jpg?v=17,2,
tee,,,,,,,,,,,,,{CDN}/0030.jpg?v=17,3,
cap,Red Shirt,South,Shirts,active,Color,Red,Size,L,C-1,90.00,,8.88,{CDN}/0040.jpg,1,{CDN}/0040.jpg
cap,,,,,,Blue,,L,C-2,80.00,,8.88,{CDN}/0050.jpg,2,{CDN}/0050.jpg?v=2
cap,,,,,,Blue,,XL,C-3,85.00,,8.88,,,{CDN}/0050.jpg
card,Gift Card,North,,draft,Title,Default Title,,,,25.00,,,,,
"""
SHOPIFY = (
    "Handle,Title,Vendor,Type,Status,Option1 Name,Option1 Value,Option2 Name,Option2 Value,"
    "Variant SKU,Variant Price,Variant Compare At Price,Cost per item,Image Src,Image Position,"
    "Variant Image" + SHOPIFY_ROWS
)
NEWER_SHOPIFY = (
    "URL handle,Title,Vendor,Type,Status,Option1 name,Option1 value,Option2 name,Option2 value,"
    "SKU,Price,Compare-at price,Cost per item,Product image URL,Image position,Variant image URL"
    + SHOPIFY_ROWS
)
WOOCOMMERCE = f"""\
ID,Type,SKU,Name,Date sale price ends,Sale price,Regular price,Cost of goods,Categories,Images,\
Parent,Attribute 1 name,Attribute 1 value(s)
1,simple,,Belt,,30,60,7,Clothing > Belts,"{CDN}/0010.jpg, {CDN}/0020.jpg",,,
2,variable,,Hoodie,,,,,Clothing > Hoodies,"{CDN}/0030.jpg, {CDN}/0040.jpg",,Color,"Red, Blue"
3,simple,p,Polo,2020-01-31 23:59:59,10,20,7,Clothing > Polos,{CDN}/0050.jpg,,,
4,variation,h-red,Hoodie - Red,,,45,7,,{CDN}/0030.jpg,id:2,Color,Red
5,variation,h-blue,Hoodie - Blue,,42,45,7,,{CDN}/0040.jpg,id:2,Color,Blue
"""
GOOGLE = "\n".join(
    "\t".join(row.split("|"))
    for row in (
        "id|item_group_id|title|link|image_link|additional_image_link|additional_image_link|price"
        "|sale_price|sale_price_effective_date|cost_of_goods_sold",
        f'1|g|"Lola" top|https://shop.example/1|{CDN}/w_9,h_9/0010.jpg|{CDN}/0020.jpg,{CDN}/x.jpg'
        f"|{CDN}/0030.jpg|60.00 USD|30.00 USD|2020-01-01T00:00Z/2999-01-01T00:00Z|7.00 USD",
        f'2|g|"Lola top|https://shop.example/2|{CDN}/0040.jpg|||60.00 USD|0.00 USD||7.00 USD',
        f'3||Skirt 22"|https://shop.example/3|{CDN}/0050.jpg|||20.00 USD|10.00 USD'
        "|2998-01-01T00:00Z/2999-01-01T00:00Z|7.00 USD",
    )
)


def files_called(*paths):
    return [(path, f"picture {path}") for path in paths]


FIVE = files_called(*(f"00{n}0.jpg" for n in range(1, 6)))


def rows_by_photo(report):
    rows = {}
    for file, row in zip(report.pairing.files, report.pairing.rows, strict=True):
        rows.setdefault(int(file), []).append(int(row))
    return rows


def shown(report):
    """Return each photo's caption, and its product as a number from 0."""
    table, products = report.table.as_chosen({}), {}
    return [
        (*table.about(first).caption, products.setdefault(table.products[first], len(products)))
        for first, *_ in rows_by_photo(report).values()
    ]


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("text", [SHOPIFY, NEWER_SHOPIFY], ids=["older names", "newer names"])
def test_every_shopify_photo_has_its_products_title_and_its_variants(text):
    report = read(text, FIVE)
    assert shown(report) == [
        *3 * [("Ayers Tee", "40.00", 0)],
        ("Red Shirt", "90.00", 1),
        ("Red Shirt", "80.00", 1),
    ]
    table = report.table.as_chosen({})
    sizes = [[table.cells(row)["Size"] for row in rows] for rows in rows_by_photo(report).values()]
    assert sizes == [*3 * [["S", "M"]], ["L"], ["L", "XL"]]
    assert (table.cells(1)["Vendor"], table.about(1).category) == ("North", "Tops")
    assert [value for name, value in table.cells(1).items() if "Compare" in name] == [None]
    assert report.rows_without_photo == [(8, "", "it names none")]
    assert "7.77" not in str([table.as_visitors_see_it().cells(row) for row in range(len(table))])


def test_a_shops_report_counts_products_and_names_those_without_a_photo():
    report = read(SHOPIFY, FIVE[3:4])
    report = replace(report, table=report.table.as_chosen({"product": ""}))
    assert str(report) == (
        "A Shopify export. 1 of 3 products found 1 photo, by the column 'Image Src'. "
        "Without a partner: 2 products, 2 variants and 0 photos."
    )
    assert report.unpaired_products() == [
        ("Ayers Tee", "2, 3", "no such photo: 0010.jpg, 0020.jpg, 0030.jpg"),
        ("Red Shirt", "6, 7", "no such photo: 0050.jpg"),
        ("Gift Card", "8", "it names none"),
    ]


def test_a_product_is_described_by_all_its_rows_without_markup_or_images(stylist):
    body = "<style>p {}</style><p><b>N</b>ice &amp; soft</p><p>&lt;i&gt;</p>"
    rows = (
        f"tee,Tee,{body},Size,S,0,40,{CDN}/0010.jpg?v=1,a<b\n"
        f"tee,,,,M,2,40,{CDN}/0020.jpg,\ncap,Cap,,Size,XL,9,5,{CDN}/0030.jpg,"
    )
    header = "Handle,Title,Body (HTML),Option1 Name,Option1 Value,Stock,Variant Price,Image Src,Fit"
    stylist.attach_table(("products.csv", f"{header}\n{rows}".encode()))
    book = stylist.lookbook()
    (row,) = book.rows_of([book.picture_at("clients/first/2024/0020.jpg")])
    assert describe(book.table, records_of_product(book.files, row)) == {
        "Handle": ["tee"],
        "Title": ["Tee"],
        "Body (HTML)": ["Nice & soft <i>"],
        "Stock": ["0", "2"],
        "Variant Price": ["40"],
        "Fit": ["a<b"],
        "Size": ["S", "M"],
    }


def test_woocommerce_variations_take_their_parents_name_and_a_sale_counts_while_it_runs():
    report = read(WOOCOMMERCE, FIVE)
    assert shown(report) == [
        *2 * [("Belt", "30", 0)],
        ("Hoodie", "45", 1),
        ("Hoodie", "42", 1),
        ("Polo", "20", 2),
    ]
    cells = report.table.cells(rows_by_photo(report)[3][0])
    assert (cells["Color"], cells["Categories"]) == ("Blue", "Clothing > Hoodies")


def test_a_product_that_is_filed_under_two_categories_may_be_either():
    lexicon = lexicon_of(tuple(load_vocabulary().words))
    category = read_category("Women > Dresses, Women > Skirts, Women > Sale", lexicon)
    assert {"dress", "skirt"} <= {word.name for word in category.named}


def test_a_google_feed_pairs_all_its_image_columns_and_reports_the_image_that_is_missing():
    report = read(GOOGLE, FIVE)
    assert shown(report) == [
        *3 * [('"Lola" top', "30.00 USD", 0)],
        ('"Lola top', "60.00 USD", 0),
        ('Skirt 22"', "20.00 USD", 1),
    ]
    assert report.table.as_chosen({}).about(0).link == "https://shop.example/1"
    assert f"1 image that found none. The first is '{CDN}/x.jpg'" in " ".join(report.notes)


def test_a_shops_photos_that_were_renamed_pair_by_their_codes():
    report = read(WOOCOMMERCE, files_called("h-blue.jpg", "p.jpg"))
    assert shown(report) == [("Hoodie", "42", 0), ("Polo", "20", 1)]


@pytest.mark.parametrize(
    ("header", "price"), [("Regular price,Sale price", ("5",)), ("Price,Sale price", ())]
)
def test_in_any_other_table_a_sale_applies_only_to_a_price_that_is_called_regular(header, price):
    assert shown(read(f"photo,{header}\n0010.jpg,9,5", FIVE)) == [(*price, 0)]


@pytest.mark.parametrize(
    "text",
    [
        'photos,name\n"0010.jpg, 0020.jpg",A',
        "file,name\nshop/0010.jpg|shop/0020.jpg,A",
        'file,name\n"0010.jpg\n0020.jpg",A',
        "Image 1,Image 2,name\n0010,0020,A",
    ],
)
def test_the_photos_that_one_row_lists_are_of_one_product(text):
    assert shown(read(text, FIVE)) == 2 * [("A", 0)]


@pytest.mark.parametrize(
    ("cells", "paths", "rows"),
    [
        ("a.jpg", "a_grande.jpg a_2048x2048.webp a_600x@2x.png a.jpg.webp", [[0]] * 4),
        ("a.jpg", "a.jpg a-300x300.jpg a-scaled.jpg a-2.jpg a_back.jpg", [[0]] * 3 + [None] * 2),
        ("a-scaled.jpg", "a.jpg a-300x300.jpg", [[0], [0]]),
        ("a.jpg a_small.jpg", "a.jpg a_small.jpg a_small_grande.jpg", [[0], [1], [1]]),
        ("a_small.jpg a_large.jpg b.jpg", "a.jpg b.jpg", [None, [2]]),
        ("a.jpg x/a.jpg", "x/a_grande.jpg y/a_large.jpg", [[1], None]),
    ],
)
def test_a_size_that_a_server_added_is_ignored_unless_it_tells_photos_apart(cells, paths, rows):
    files = files_called(*paths.split())
    found = rows_by_photo(read("\n".join(["photo", *cells.split()]), files))
    assert [found.get(file) for file in range(len(files))] == rows


def test_a_file_whose_name_looks_like_a_list_is_one_photo():
    report = read("photo\n1.heic 2.jpg", files_called("1.heic 2.jpg", "1.heic", "2.jpg"))
    assert rows_by_photo(report) == {0: [0]}


def test_the_report_says_when_paired_photos_have_no_title():
    report = read("photo,name\n0010.jpg,Coat\n0020.jpg,\n0030.jpg,", FIVE)
    assert "no title: 2 photos" in str(replace(report, table=report.table.as_chosen({})))


@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_a_very_long_description_is_read(delimiter):
    long = "Soft, warm; fine. " * 20_000
    text = 'photo,about,price\n0010.jpg,"{}",5\n0020.jpg,"two\nlines",6'.replace(",", delimiter)
    table = read(text.format(long), FIVE).table
    assert [table.cells(row)["about"] for row in (0, 1)] == [long.strip(), "two lines"]


def test_a_workbooks_merged_cells_links_and_formulas_beside_a_sheet_that_is_too_wide():
    book = openpyxl.Workbook()
    book.active.append(list(range(300)))
    sheet = book.create_sheet("Stock")
    sheet.append(["image", "name", "brand", "price", "link"])
    sheet.append(["0010.jpg", "Coat", "North", "=2*20", "View"])
    sheet.append(["0020.jpg", "Hat", None, "=2*30", '=HYPERLINK("https://shop.example/2","View")'])
    sheet.append(["0030.jpg", "Cap"])
    sheet.merge_cells("C2:C3")
    sheet["B2"].hyperlink, sheet["E2"].hyperlink = "https://mill.example", "https://shop.example/1"
    report = read(saved(book), FIVE)
    table = report.table.as_chosen({})
    assert [(table.about(row).name, table.cells(row)["brand"]) for row in range(3)] == [
        ("Coat", "North"),
        ("Hat", "North"),
        ("Cap", None),
    ]
    assert [table.about(row).link[-2:] for row in range(3)] == ["/1", "/2", ""]
    assert table.cells(0)["name (address)"] == "https://mill.example"
    assert "'price' has 2 formulas with no saved value, from row 2" in report.notes[0]
    with pytest.raises(StylekitError, match="200 columns"):
        read(saved(book), FIVE, sheet="Sheet")


def test_pairing_a_folder_per_product_takes_steps_in_proportion_to_it():
    class Counted(list):
        reads = 0

        def __getitem__(self, index):
            self.reads += 1
            return super().__getitem__(index)

    files = Counted(files_called(*(f"SKU{n // 2}/{1 + n % 2}.jpg" for n in range(200))))
    lines = (f"{path},{n % 3}" for n, (path, _) in enumerate(files))
    report = read("\n".join(["photo,stock", *lines]), files)
    assert files.reads < 5 * len(files)
    assert rows_by_photo(report) == {n: [n] for n in range(200)}


def test_the_pairing_is_stored_and_made_again_when_it_is_damaged_or_stale(stylist, monkeypatch):
    def titled():
        hits = Collection("library").search(where="vendor=North")
        book = hits.lookbook
        return sorted(book.paths(row)[0][-8:] for hit in hits for row in book.shots_of(hit.row))

    stylist.attach_table(("before.csv", b"photo,vendor\n0050.jpg,North"))
    stale = (file := folder_of("library") / "table.pairing.zlib").read_bytes()
    stylist.attach_table(("products.csv", SHOPIFY.encode()))
    for content in (stale, b"x"):
        file.write_bytes(content)
        assert titled() == ["0010.jpg", "0020.jpg", "0030.jpg"]
    monkeypatch.delattr(pairing.PhotoNames, "pair")
    assert len(titled()) == 3
    book = stylist.lookbook(stylist.select("title!="))
    assert len(set(book.files.products[book.shown])) == 2


def test_a_code_a_title_or_a_file_name_finds_its_photos(stylist, monkeypatch):
    def found(text, collection=stylist):
        hits = collection.search(text)
        return sorted(int(hit.path[-8:-4]) for hit in hits if hit.fit == "full")

    monkeypatch.setattr(sentence, "is_about_clothes", lambda vector: False)
    assert found("0070.JPG") == found("0070") == [70]
    stylist.attach_table(("products.csv", SHOPIFY.encode()))
    assert found("4161") == found("ayers") == [10]
    assert (found("c-3"), found("clients/second/0030.jpg"), found("zzz")) == ([50], [30], [])
    # A title that describes clothes too puts its product before the others that fit.
    first, *others = stylist.search("red shirt")
    assert (first.tile.about.name, len(first.tile.shots)) == ("Red Shirt", 2)
    assert (first.fit, bool(others)) == ("full", True)
    assert not stylist.search("active").sentence.requirements  # a status, which is no look
    visited = Collection("library", for_visitors=True)
    assert [found(text, visited) for text in ("ayers", "c-3", "0070.jpg")] == [[10], [], []]


def test_a_whole_part_of_a_code_or_a_file_name_finds_its_photos(stylist, monkeypatch):
    def found(text, collection=stylist):
        return [hit.path[-8:-4] for hit in collection.search(text) if hit.fit == "full"]

    monkeypatch.setattr(sentence, "is_about_clothes", lambda vector: True)
    table = b"photo,name,sku\n0010.jpg,Bag,NB-10250-S\n0020.jpg,Hat,NB-102501-S"
    stylist.attach_table(("products.csv", table))
    assert found("10250") == found("nb-10250") == found("10250-S") == ["0010"]
    assert (found("1025"), found("070")) == ([], ["0070"])
    assert "under 1025" in stylist.search("1025").notices[0]
    visited = Collection("library", for_visitors=True)
    assert found("10250", visited) == found("070", visited) == []
    assert names_offered(stylist.lookbook().table) == ["code", "title"]
    assert names_offered(visited.lookbook().table) == ["title"]
