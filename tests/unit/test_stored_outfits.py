"""Outfits that a user saves, rejects or imports outlast what marks outlast."""

import shutil

import openpyxl
import pytest
from PIL import Image

from stylekit import Collection
from stylekit.completing.importing import read_outfits
from stylekit.core.items import ItemKey
from stylekit.core.outfit import pieces_of
from stylekit.core.style import Settings
from stylekit.errors import StylekitError
from stylekit.store.layout import folder_of
from stylekit.store.outfits import StoredOutfits
from tests.library import tag
from tests.support import contents, in_store
from tests.unit.test_read_only import locked_up

BOOTS = ItemKey("shop", "b" * 32, "shoes")


def stored(collection):
    return StoredOutfits(collection.lookbook().snapshot.database)


def key(collection, path, region="lower"):
    return ItemKey(collection.name, collection.lookbook().picture_at(path), region)


def keys_in(collection):
    return [outfit.keys for outfit in stored(collection).all()]


def save_again(path, quality=60):
    Image.open(path).save(path, quality=quality)


def empty_the_database(collection):
    (folder_of(collection.name) / "collection.sqlite").write_bytes(b"")
    return Collection(collection.name)


@pytest.fixture
def mine(home, folder):
    """Two clients with two photos each, and an outfit of Ann's."""
    for photo, name in zip(
        sorted(folder.iterdir()), ["ann/a", "ann/b", "ben/c", "ben/d"], strict=True
    ):
        (folder / name).parent.mkdir(exist_ok=True)
        photo.rename(folder / f"{name}.jpg")
    mine = Collection.from_folder(folder, "mine")
    stored(mine).add("saved", "ann", [[key(mine, "ann/a.jpg"), key(mine, "ann/b.jpg"), BOOTS]])
    return mine


def test_an_outfit_is_kept_once_in_each_folder_and_its_number_is_never_reused(stylist):
    outfits, top = stored(stylist), key(stylist, "lookbook/0040.jpg", "upper")
    assert outfits.add("imported", "", [[top, BOOTS], [top], [BOOTS, top, top]]) == [1, 2, 1]
    assert outfits.add("saved", "clients/second", [[top, BOOTS]]) == [3]
    assert outfits.add("rejected", "", [[BOOTS, top._replace(collection="LIBRARY")]]) == [1]
    assert outfits.all() == [
        (1, "rejected", "", (top, BOOTS)),
        (2, "imported", "", (top,)),
        (3, "saved", "clients/second", (top, BOOTS)),
    ]
    outfits.remove([2, 3, 99])
    assert outfits.add("saved", "", [[top]]) == [4]
    outfits.remove([1, 4])
    assert in_store("library", "SELECT * FROM edits") == []


def test_what_cannot_be_stored_is_refused_whole(stylist):
    many = [BOOTS._replace(digest=str(number)) for number in range(11)]
    upload = [BOOTS._replace(collection="")]
    for keys, message in ((upload, "uploaded photo"), ([], "1 to 10"), (many, "1 to 10")):
        with pytest.raises(StylekitError, match=message):
            stored(stylist).add("saved", "", [[BOOTS], keys])
    assert stored(stylist).all() == []


def test_outfits_and_hearts_leave_each_other_alone(stylist):
    lookbook, outfits = stylist.lookbook(), stored(stylist)
    top, empty = key(stylist, "lookbook/0040.jpg"), outfits.state
    outfits.add("saved", "", [[top]])
    backup = folder_of("library") / "backup/outfits.json"
    state, written = outfits.state, backup.stat().st_ino
    assert state != empty and stylist.lookbook() is lookbook
    stylist.set_favourite(top.digest)
    assert backup.stat().st_ino == written
    outfits.add("saved", "", [[top]])
    assert outfits.state == state
    outfits.add("rejected", "", [[top]])
    assert outfits.state != state


def test_they_outlast_renaming_tagging_a_refit_and_other_nets(mine, folder, change_nets):
    before, state = stored(mine).all(), stored(mine).state
    (folder / "ann/a.jpg").rename(folder / "moved.jpg")
    tag(folder / "ann/b.jpg", Artist="Ann")
    mine.index()
    mine.fit(Settings(seed=3))
    change_nets()
    mine.index()
    assert mine.lookbook().model.nets == "next"
    assert (stored(mine).all(), stored(mine).state) == (before, state)
    assert before[0].keys[:2] == (key(mine, "moved.jpg"), key(mine, "ann/b.jpg"))


def test_they_follow_a_photo_that_is_saved_again_or_turned_and_then_put_back(mine, folder):
    (first,), path = keys_in(mine), folder / "ann/a.jpg"
    original = path.read_bytes()
    for change in (save_again, lambda path: tag(path, Orientation=2)):
        before, state = keys_in(mine), stored(mine).state
        change(path)
        mine.index()
        now = (key(mine, "ann/a.jpg"), *first[1:])
        assert keys_in(mine) == [now] != before and stored(mine).state != state
        assert stored(mine).add("saved", "ann", [now]) == [1]
    mine = empty_the_database(mine)
    assert mine.repair() == [] and keys_in(mine) == [now]
    path.write_bytes(original)
    mine.index()
    assert keys_in(mine) == [first]
    stored(mine).remove([1])
    assert in_store("mine", "SELECT * FROM edits") == []


def test_they_follow_a_photo_that_is_saved_again_in_another_collection(stylist, mine, folder):
    paths = "ben/c.jpg", "ben/d.jpg", "ann/a.jpg"
    before = tuple(key(mine, path) for path in paths)
    stored(stylist).add("saved", "", [before])
    save_again(folder / "ben/c.jpg")
    tag(folder / "ben/d.jpg", Orientation=2)
    mine.index()
    stored(stylist).follow(mine.lookbook().snapshot.database)
    (after,) = keys_in(stylist)
    assert after == tuple(key(mine, path) for path in paths) and set(after) & set(before) == {
        before[2]
    }


def test_they_follow_a_clients_folder_and_never_reach_another_client(mine, folder):
    stored(mine).add("saved", "ben", [[BOOTS]])
    for old, new in (("ann", "x"), ("ben", "ann"), ("x", "ben")):
        (folder / old).rename(folder / new)
    mine.index()
    assert [(o.number, o.folder) for o in stored(mine).all()] == [(1, "ben"), (2, "ann")]
    shutil.rmtree(folder / "ann")
    (folder / "ben").rename(folder / "ann")
    mine.index()
    assert [(o.number, o.folder) for o in stored(mine).all()] == [(1, "ann")]


def test_they_are_of_the_collection_that_is_restored_under_another_name(stylist):
    stored(stylist).add("saved", "", [[key(stylist, "lookbook/0040.jpg"), BOOTS]])
    removed = stylist.set_aside()
    Collection("library", create=True)
    restored = Collection(removed.restore())
    assert restored.name == "library (2)"
    assert keys_in(restored) == [(key(restored, "lookbook/0040.jpg"), BOOTS)]


def test_repair_brings_them_back_from_a_backup_that_mends_itself(mine, folder):
    stored(mine).remove(stored(mine).add("saved", "", [[BOOTS]]))
    before, backup = stored(mine).all(), folder_of("mine") / "backup/outfits.json"
    backup.write_bytes(backup.read_bytes()[:-1])
    mine.tidy()
    tag(folder / "ann/a.jpg", Artist="Ann")  # so only its fingerprint tells which picture it is
    mine = empty_the_database(mine)
    assert mine.repair() == []
    assert stored(mine).all() == before and before[0].keys[0] == key(mine, "ann/a.jpg")
    assert stored(mine).add("saved", "", [[BOOTS]]) == [3]


def test_with_no_backup_repair_salvages_them_or_says_that_they_are_lost(mine):
    before, backup = stored(mine).all(), folder_of("mine") / "backup/outfits.json"
    in_store("mine", "UPDATE model SET safetensors = x'00'")
    backup.unlink()
    assert mine.repair() == [] and stored(mine).all() == before
    backup.unlink()
    assert empty_the_database(mine).repair() == [
        "Any outfits that you had saved were lost, and so was their backup."
    ]


def test_a_purged_photo_keeps_what_a_marked_one_keeps_and_can_return(mine, folder):
    before, photo = stored(mine).all(), (folder / "ann/a.jpg").read_bytes()
    mine.set_favourite(key(mine, "ben/c.jpg").digest)
    gone = [key(mine, path).digest for path in ("ann/a.jpg", "ben/c.jpg")]
    for path in ("ann/a.jpg", "ben/c.jpg"):
        (folder / path).unlink()
    mine.index()
    in_store("mine", "UPDATE pictures SET gone_since = 1 WHERE gone_since NOT NULL")
    mine.tidy()
    for table, left in (
        ("digest FROM pictures", 2),
        ("digest FROM thumbnails", 0),
        ("picture FROM analyses", 0),
    ):
        assert sum(digest in gone for (digest,) in in_store("mine", f"SELECT {table}")) == left
    mine = empty_the_database(mine)
    (message,) = mine.repair()
    assert message.startswith("1 photo that you had marked")
    (folder / "ann/a.jpg").write_bytes(photo)
    tag(folder / "ann/a.jpg", Artist="Ann")
    mine.index()
    assert stored(mine).all() == before and before[0].keys[0] == key(mine, "ann/a.jpg")


def test_a_read_only_store_shows_them_and_refuses_changes(stylist, home):
    stored(stylist).add("saved", "", [[BOOTS]])
    stylist.close()
    with locked_up(home):
        outfits = stored(Collection("library"))
        for change in (lambda: outfits.add("rejected", "", [[BOOTS]]), lambda: outfits.remove([1])):
            with pytest.raises(StylekitError, match="read-only"):
                change()
        assert outfits.all() == [(1, "saved", "", (BOOTS,))]


def test_the_samples_outfits_outlast_a_new_edition(home):
    sample = Collection()
    keys = ItemKey(sample.name, sample.lookbook().outfit(0).digest, "lower"), BOOTS
    stored(sample).add("saved", "", [keys])
    sample.lookbook().snapshot.database.set_setting("edition", "an earlier one")
    assert keys_in(Collection()) == [keys]
    assert len(Collection().lookbook().rows_of([keys[0].digest])) == 1


# Importing


def largest(collection, path):
    """The key of a photo's largest piece, going by its analysis."""
    lookbook = collection.lookbook()
    outfit = lookbook.outfit(lookbook.rows_of([lookbook.picture_at(path)])[0])
    return key(collection, path, max(pieces_of(outfit), key=outfit.analysis.piece_areas.get))


def test_a_table_gives_its_outfits_and_says_which_rows_it_could_not_use(stylist, home):
    table = """\ufeffFILE;Outfit;Region
0040.jpg;Été
lookbook\\0050.png;été;Shoes
0090;Été;bottom
nowhere.jpg;2
0100.jpg;2
broken.jpg;3
0140.jpg;3;cape
0150.jpg
0090.jpg;4;lower
0050.jpg;4;shoes
0040.jpg;4
0010.jpg;5
copy.jpg;5"""
    lookbook, before = stylist.lookbook(), contents(home)
    imported = read_outfits(("outfits.csv", table.encode()), lookbook)
    shoes, bottom = key(stylist, "lookbook/0050.jpg", "shoes"), key(stylist, "lookbook/0090.jpg")
    assert imported.outfits == [(largest(stylist, "lookbook/0040.jpg"), shoes, bottom)]
    assert imported.summary == (
        "Read 1 outfit, made of 3 pieces. Passed over 1 repeated outfit. Took the largest of "
        "several pieces in 1 photo. 7 rows named something that could not be used."
    )
    reasons = {5: "no such photo", 6: "fewer than two", 7: "no clothes", 8: "no 'cape'"}
    reasons |= {9: "names no outfit", 13: "fewer than two", 14: "fewer than two"}
    assert [row.line for row in imported.unused] == list(reasons)
    assert all(reasons[row.line] in row.why for row in imported.unused)
    assert contents(home) == before


def test_a_workbook_with_merged_outfits_and_a_name_that_two_photos_share(mine, folder, tmp_path):
    (folder / "ben/c.jpg").rename(folder / "ben/a.jpg")
    mine.index()
    book = openpyxl.Workbook()
    book.active.append(["Notes", "By"])
    book.active.append(["Spring", "Ann"])
    sheet = book.create_sheet("Looks")
    for row in (["Outfit", "File"], [1, "ben/a.jpg"], [None, "b.jpg, d.jpg"], [None, "a.jpg"]):
        sheet.append(row)
    sheet.merge_cells("A2:A4")
    book.save(tmp_path / "looks.xlsx")
    imported = read_outfits(tmp_path / "looks.xlsx", mine.lookbook())
    paths = "ben/a.jpg", "ann/b.jpg", "ben/d.jpg"
    assert imported.outfits == [tuple(largest(mine, path) for path in paths)]
    assert imported.unused == [(4, "a.jpg", "several photos have that name; add its folder")]


def test_a_table_with_nothing_to_use_names_the_cause(stylist):
    eleven = "".join(f"1,{number:04}.jpg\n" for number in range(20, 130, 10))
    for table, message in {
        "look,file\n1,0040.jpg": "no column 'outfit'. It has 'look', 'file'",
        "outfit,file\n1,0040.jpg\n1,x.jpg\n2,y.jpg": r"Row 3 \('x.jpg'\): no such photo.* 1 more",
        "outfit,file\n1,0040.jpg\n2,0050.jpg": "fewer than two",
        f"outfit,file\n{eleven}": "more than 10",
        "outfit,file": "empty",
    }.items():
        with pytest.raises(StylekitError, match=message):
            read_outfits(("outfits.csv", table.encode()), stylist.lookbook())
