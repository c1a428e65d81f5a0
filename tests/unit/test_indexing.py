import os
import shutil

import pytest
from PIL import Image

from stylekit import Collection, StylekitError
from stylekit.locations import collections_folder
from stylekit.store.layout import folder_of
from tests.support import contents, exported


def test_broken_files_are_named_and_shift_nothing(home, folder, photos):
    odd = os.fsdecode(b"caf\xe9 \xf0\x9f\x99\x82.JPG")
    (folder / photos[0].name).rename(folder / odd)
    for name in ("0015.jpg", "0025.jpg", "0035.jpg"):
        (folder / name).write_bytes(photos[9].read_bytes()[:2000])
    Image.new("RGB", (300, 200), "grey").save(folder / "wall.png")
    mine = Collection.from_folder(folder)
    lines = exported(mine)
    for path, photo in zip(
        [odd, *(p.name for p in photos[1:4])], mine.describe(photos[:4]), strict=True
    ):
        assert lines[path] == photo.to_json() | {"path": path}
    assert [lines[name]["status"] for name in ("0025.jpg", "wall.png")] == [
        "unreadable",
        "no_outfit",
    ]
    assert "cut off" in dict(mine.skipped())["0015.jpg"]
    assert len(mine.lookbook().shown) == 4
    assert "These are the sample's styles" in mine.lookbook().notices[0]


def test_renaming_and_moving_cost_no_analysis_and_keep_favourites(home, folder, photos):
    mine = Collection.from_folder(folder, "mine")
    loved = next(mine.export()).outfit.digest
    mine.set_favourite(loved)
    (folder / photos[0].name).rename(folder / "renamed.jpg")
    assert mine.index().analysed == 0
    assert mine.index(folder.rename(folder.with_name("moved"))).analysed == 0
    lookbook = mine.lookbook()
    assert lookbook.paths(lookbook.rows_of(mine.favourites())[0]) == ["renamed.jpg"]
    assert len(exported(mine)) == 4


def test_a_changed_file_is_read_again_and_a_deleted_one_goes(home, folder, photos):
    mine = Collection.from_folder(folder)
    shutil.copyfile(photos[7], folder / photos[0].name)
    (folder / photos[1].name).unlink()
    assert mine.index().analysed == 1
    assert (
        exported(mine)[photos[0].name]["theta"]
        == next(mine.describe([photos[7]])).to_json()["theta"]
    )
    assert len(mine.lookbook().shown) == 3


def test_new_photos_join_the_styles_and_near_copies_show_once(stylist, photos, tmp_path):
    moved, before, old = (
        shutil.copytree(stylist.folder, tmp_path / "moved"),
        exported(stylist),
        stylist.lookbook(),
    )
    shutil.copyfile(photos[150], moved / "new.jpg")
    Image.open(photos[3]).resize((400, 600)).save(moved / "smaller.webp", quality=70)
    assert stylist.index(moved).analysed == 2
    assert before.items() < exported(stylist).items()
    assert [s.name for s in stylist.lookbook().styles] == [s.name for s in old.styles]
    assert len(stylist.lookbook().shown) == len(old.shown) + 1


def test_an_unplugged_drive_an_empty_mount_and_a_locked_folder_erase_nothing(
    home, folder, photos, deny
):
    (folder / "trip").mkdir()
    (folder / photos[0].name).rename(folder / "trip/a.jpg")
    mine = Collection.from_folder(folder)
    before, away = exported(mine), folder.rename(folder.with_name("away"))
    with pytest.raises(StylekitError, match="plug"):
        mine.index()
    folder.mkdir()
    with pytest.raises(StylekitError, match="unchanged"):
        mine.index()
    assert exported(mine) == before
    deny(away / "trip")
    mine.index(away)
    assert before.items() <= exported(mine).items()
    assert [path for path, _ in mine.skipped()] == ["trip/"]


def test_another_folder_cannot_take_over_a_name(stylist, folder):
    before = exported(stylist)
    with pytest.raises(StylekitError, match="Choose another name"):
        Collection.from_folder(folder, "LIBRARY")
    assert exported(stylist) == before


def test_dropped_files_that_are_not_photos_are_named_and_not_kept(home, folder, photos):
    others = [("cv.pdf", b"%PDF-1.4"), ("clip.mov", b"moov"), ("notes.docx", b"PK")]
    with pytest.raises(StylekitError, match=r"cv\.pdf: not a photo"):
        Collection("mine", create=True).add_photos(others)
    assert Collection.names() == ["Sample"]
    mine = Collection("mine", create=True)
    report = mine.add_photos([*others, ("a.jpg", photos[0].read_bytes())])
    assert [name for name, _ in report.refused] == [name for name, _ in others]
    assert [path.suffix for path in mine.folder.iterdir()] == [".jpg"]
    with pytest.raises(StylekitError, match="'mine' is in use, for photos that were dropped in"):
        Collection.from_folder(folder, "MINE")


def test_a_store_inside_the_folder_is_not_indexed_and_removing_touches_no_photo(
    folder, photos, monkeypatch
):
    before = contents(folder)
    monkeypatch.setenv("STYLEKIT_HOME", str(folder / "store"))
    dropped = Collection("dropped", create=True)
    dropped.add_photos(
        [("../../a.jpg", photos[5].read_bytes()), ("../../a.jpg", photos[6].read_bytes())]
    )
    mine = Collection.from_folder(folder, "../../my photos")
    assert (len(exported(mine)), len(exported(dropped))) == (4, 2)
    assert folder_of(mine.name).parent == collections_folder()
    mine.remove()
    dropped.remove()
    assert Collection.names() == ["Sample"]
    assert {path: data for path, data in contents(folder).items() if data} == before


def test_every_file_is_accounted_for(stylist):
    stylist.set_left_out(stylist.lookbook().outfit(3).digest)
    assert stylist.tally() == "112 files: 109 outfits, 1 copy of them, 1 left out, 1 skipped"


@pytest.mark.parametrize("how", ["emptied", "linked", "locked"])
def test_a_subfolder_that_is_out_of_reach_is_reported_and_erases_nothing(
    home, folder, photos, tmp_path, deny, monkeypatch, how
):
    (drive := tmp_path / "drive/2024").mkdir(parents=True)
    for photo in (photos[0], photos[9]):
        shutil.copy(photo, drive)
    if how == "linked":
        (folder / "trip").symlink_to(drive.parent)
    else:
        shutil.copytree(drive.parent, folder / "trip")
    mine = Collection.from_folder(folder)
    before, held = exported(mine), (folder / "trip/2024").resolve()
    with monkeypatch.context() as patch:
        away = (held.parent if how == "linked" else held).rename(tmp_path / "away")
        if how == "locked":
            deny(folder / "trip", patch)
        for _ in range(2):
            mine.index()
            assert before.items() < exported(mine).items()
            ((path, why),) = mine.folders_out_of_reach()
            assert (path, len(mine.lookbook().shown)) == ("trip/", 5)
            assert (
                mine.tally() == "6 files: 5 outfits, 1 copy of them; 1 folder empty or out of reach"
            )
            assert ("cannot read" if how == "locked" else "not plugged in") in why
    away.rename(held.parent if how == "linked" else held)
    assert (mine.index().analysed, mine.skipped(), exported(mine)) == (0, [], before)


def test_photos_that_were_moved_out_of_a_folder_do_not_stay_in_its_album(home, folder, photos):
    for name, photo in (("first", photos[8]), ("second", photos[9])):
        (folder / name).mkdir()
        shutil.copy(photo, folder / name)
    mine = Collection.from_folder(folder)
    (folder / "first" / photos[8].name).rename(folder / "second/moved.jpg")
    mine.index()
    assert (mine.lookbook().folders.names, mine.skipped()) == (["second"], [])
