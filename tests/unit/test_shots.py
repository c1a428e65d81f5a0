"""A product's shots, or a burst, count once, and are found by any one of them."""

from copy import copy
from dataclasses import replace

import numpy as np
import pytest
from PIL import ExifTags, Image
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from stylekit import Album, Collection, Selection, StylekitError
from stylekit.core.analysis import Box
from stylekit.core.fit import Copies
from stylekit.core.shots import linked
from stylekit.core.wording import key_of
from stylekit.lookbook import Lookbook
from stylekit.scope import Scope
from stylekit.shots import grouping
from stylekit.shots.views import Framing, framing_of
from stylekit.store.layout import folder_of
from tests.support import in_store, json_lines
from tests.unit.fake import FakeAnalyser, draw_photo

# 0010 is in clients/first/2023, 0020 in 2024, 0030 in clients/second, and the rest in lookbook.
# The last photo of each list is a size chart, and the three sizes of the hat have a code each.
TABLE = b"""photo,title,sku,colour,price
"0040.jpg, 0030.jpg, 0010.jpg, 0100.jpg",Coat,coat,Red,90
"0020.jpg, 0100.jpg",Coat,coat,Green,95
"0090.jpg, 0050.jpg, 0100.jpg",Hat,hat-s,Blue,20
"0090.jpg, 0050.jpg, 0100.jpg",Hat,hat-m,Blue,20
"""


@pytest.fixture
def products(stylist):
    stylist.attach_table(("products.csv", TABLE))
    return stylist


def looks(collection, *where):
    groups = collection.lookbook(collection.select(*where)).files.shot_paths()
    return sorted([path.rpartition("/")[2][:-4] for path in paths] for paths in groups)


def tile_at(book, path):
    return book.tiles(book.rows_of([book.picture_at(path)]))[0]


def save_take(path, outfit, stamp, tag="DateTimeOriginal"):
    """Another picture, which the fake nets read as that outfit."""
    image, exif = draw_photo(sum(path.name.encode()) * 7), Image.Exif()
    image.paste(draw_photo(outfit).crop((0, 0, 280, 32)))
    exif[ExifTags.Base[tag]] = f"2024:05:01 {stamp}"
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, quality=90, exif=exif)


def test_a_product_counts_once_and_a_shared_photo_joins_none(products, stylekit, monkeypatch):
    monkeypatch.setattr(grouping, "_WORTH_SAVING", 1)
    assert looks(products) == [["0040", "0030", "0010", "0020"], ["0090", "0050"]]
    book = products.lookbook()
    assert len(Album.of(products)) == len(products.to_dataframe()) == len(book.shown) == 106
    assert sum(style.size for style in book.styles) + len(book.unstyled) == 106
    tally = "112 files: 106 outfits, 4 more shots of them, 1 copy of them, 1 skipped"
    assert products.tally() == tally
    lines = json_lines(stylekit("export", "library")[1])
    assert {line["path"][-8:-4]: line["shot_of"] for line in lines if line["shot_of"]} == {
        **dict.fromkeys(["0010", "copy", "0020", "0030"], "lookbook/0040.jpg"),
        "0050": "lookbook/0090.jpg",
    }
    assert sum(bool(line["copy_of"]) for line in lines) == 1
    assert looks(Collection("library", for_visitors=True)) == looks(products)
    products.set_roles({"product": None})  # what was saved is of the old roles
    assert looks(Collection("library")) == [["0040", "0030", "0010"], ["0090", "0050"]]


@pytest.mark.parametrize(("view", "cover"), [(Framing.CUT, "0040"), (Framing.CLOSE_UP, "0030")])
def test_a_shops_first_photo_gives_way_only_if_it_is_a_close_up(stylist, monkeypatch, view, cover):
    book = stylist.lookbook()
    first = book.rows_of([book.picture_at("lookbook/0040.jpg")])
    monkeypatch.setattr(grouping.ShotFinder, "_views", lambda _, rows: view * np.isin(rows, first))
    stylist.attach_table(("products.csv", TABLE))
    assert cover in [shots[0] for shots in looks(stylist)]


def test_near_copies_that_a_product_lists_are_its_shots_in_that_order(products):
    book = products.lookbook()
    paths = "clients/second/0030.jpg", "lookbook/0040.jpg", products.search("0070.jpg")[0].path
    crop, first, unlisted = (book.rows_of([book.picture_at(path)])[0] for path in paths)
    copies = book.snapshot.fit.copies
    alike = Copies(copies.original.copy(), copies.rank.copy())
    alike.original[[first, unlisted]], alike.rank[[crop, first, unlisted]] = crop, [0, 1, 2]
    snapshot = copy(book.snapshot)
    snapshot.fit = replace(snapshot.fit, copies=alike)
    book = Lookbook(snapshot, book._edits)
    tile = tile_at(book, paths[1])
    assert (first in book.shown, len(tile.shots)) == (True, 4)
    assert [file.path for file in tile.files] == list(paths[1:])


def test_any_shot_finds_its_product_once(products):
    book, green = products.lookbook(), "clients/first/2024/0020.jpg"
    shots = book.shots_of(book.rows_of([book.picture_at(green)])[0])
    cover, outfit = book.outfit(shots[0]), book.outfit(shots[-1])
    word = next(w for w in outfit.words if w.group == "article" and w not in cover.words)
    worn = products.lookbook(products.select(f"word={key_of(word)}"))
    assert np.isin(shots, worn.shown).sum() == 1
    for results in (products.search(where="colour=Green"), products.search("over 92")):
        hits = {hit.path: hit.tile.about.price for hit in results if hit.fit == "full"}
        assert hits == {green: "95", "lookbook/0100.jpg": "95"}
    for text in (word.name, f"{word.name} under 50", "0020.jpg", "no black"):
        results = products.search(text)
        rows = results.rows(1000)
        assert len(results) == len(rows) == len(set(book.shots.group[rows]))
    assert np.isin(shots, products.search(word.name).rows(1000)).sum() == 1
    like_it = products.search(photo=replace(outfit, digest="0" * 32), alike=1)
    assert (like_it[0].path, len(like_it.rows(1000))) == (green, 106)
    assert not np.isin(shots, products.search(photo=green).rows(1000)).any()


def test_an_album_has_only_its_own_shots_and_hearts(products):
    first, second = Selection("clients/first"), Selection("clients/second")
    assert (looks(products, first), looks(products, second)) == ([["0010", "0020"]], [])
    assert not Scope(products, first).find(products.lookbook().picture_at("lookbook/0040.jpg"))
    supplied = Scope(products, second, Album.of(products, Selection("lookbook")))
    further_shot = supplied.find(products.lookbook().picture_at("lookbook/0050.jpg"))
    assert (further_shot.files[0].path, len(further_shot.shots)) == ("lookbook/0050.jpg", 2)
    assert supplied.lookbook_of(further_shot) is supplied.source.stored
    products.set_tile_favourite(tile_at(products.lookbook(first), "clients/first/2024/0020.jpg"))
    assert looks(products, "favourite") == [["0010", "0020"]]
    assert tile_at(products.lookbook(), "lookbook/0040.jpg").favourite
    assert len(products.lookbook(products.select("favourite=no")).shown) == 105
    assert not tile_at(products.lookbook(second), "clients/second/0030.jpg").favourite
    assert len(products.lookbook(second.where("favourite=no")).shown) == 22
    products.set_tile_favourite(tile_at(products.lookbook(), "lookbook/0040.jpg"), False)
    assert not products.favourites()

    cover, *others = tile_at(products.lookbook(), "lookbook/0040.jpg").shots
    products.set_left_out(cover)
    assert looks(products)[0] == ["0030", "0010", "0020"]
    products.set_left_out(others)
    assert products.tally().startswith("112 files: 105 outfits, 1 more shot of them, 5 left out")


def test_bursts_folders_and_the_users_edits(home, tmp_path, stylekit, monkeypatch):
    roll = tmp_path / "roll"
    for name, *take in [
        ("a/back", 10, "10:00:00"),
        ("a/1", 10, "10:00:20"),
        ("a/runway", 20, "10:00:22"),
        ("a/2", 10, "10:01:10"),
        ("b/later", 10, "10:09:00"),
        ("b/exported", 10, "10:00:21", "DateTime"),
        ("loose", 30, "00:00:00"),
        ("typed", 30, "00:00:00"),
    ]:
        save_take(roll / f"{name}.jpg", *take)
    mine = Collection.from_folder(roll)
    assert looks(mine) == [["1", "2", "back"]]
    uploads = list(mine.describe(sorted(roll.rglob("*.jpg"))))
    assert len(Album.of_photos("Uploads", mine.lookbook(), uploads)) == 6

    # An earlier release stored days alone.
    in_store("roll", "UPDATE files SET taken = substr(taken, 1, 10) WHERE taken LIKE '%original%'")
    assert looks(Collection("roll")) == []
    with monkeypatch.context() as patch:
        patch.delattr(FakeAnalyser, "analyse")
        mine.index()
    assert looks(mine) == [["1", "2", "back"]]

    mine.attach_table(("two products.csv", b"photo,price\na/1.jpg,5\na/2.jpg,6"))
    assert looks(mine) == []
    mine.detach_table()
    assert stylekit("shots", "roll", "--folders")[1].count("\n") == 2
    assert looks(mine) == [["1", "2", "runway", "back"], ["later", "exported"]]
    mine.set_product_folders(False)
    assert stylekit("shots", "roll", "a/1.jpg", "--part")[1] == "a/2.jpg\ta/back.jpg\n"
    mine.join_shots(["b/later.jpg", "a/back.jpg"])
    (roll / "b").rename(roll / "c")
    (folder_of("roll") / "collection.sqlite").write_bytes(b"")
    mine = Collection("roll")
    mine.index()
    assert looks(mine) == [["2", "later", "back"]]
    mine.part_shots(["a/1.jpg", "c/later.jpg"], on=False)
    assert looks(mine) == [["1", "2", "back"]]
    with pytest.raises(StylekitError, match="no photo of clothes at 'é"):
        mine.join_shots(["a/1.jpg", "é.jpg"])


def test_a_packshot_comes_before_a_half_body_and_that_before_a_close_up():
    boxes = [Box(0.1, 0.05, 0.9, 0.95), Box(0.2, 0.08, 0.75, 1), Box(0, 0, 0.88, 1)]
    assert framing_of(boxes).tolist() == list(Framing)


@pytest.mark.parametrize("seed", range(3))
def test_linking_finds_the_connected_components(seed):
    pairs = np.random.default_rng(seed).integers(500, size=(2, 350))
    _, expected = connected_components(coo_array((np.ones(350), pairs), (500, 500)))
    assert (np.unique(linked(np.arange(500), *pairs), return_inverse=True)[1] == expected).all()
