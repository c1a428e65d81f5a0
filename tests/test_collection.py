import base64
import os
import re
import shutil
import sqlite3

import numpy as np
import pytest
from PIL import Image

from stylekit import Collection, Settings, StylekitError, collection
from stylekit.albums import Album
from stylekit.core.vocabulary import Word, load_vocabulary
from stylekit.locations import shelf
from stylekit.pipeline import indexing
from stylekit.report import album_report
from stylekit.sentences import read_sentence, words_in
from stylekit.store.shelf import folder_of, sole_writer
from tests.support import exported


def in_store(name, statement):
    with sqlite3.connect(folder_of(name) / "collection.sqlite") as database:
        return database.execute(statement).fetchall()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_upload_of_a_stored_photo_gets_its_theta(stylist, photos):
    (upload,) = stylist.describe([photos[3].read_bytes()], afresh=True)
    lookbook = stylist.lookbook()
    (row,) = lookbook.rows_of([upload.outfit.digest])
    np.testing.assert_array_equal(upload.outfit.theta, lookbook.theta[row])
    assert exported(stylist)[f"lookbook/{photos[3].name}"]["theta"] == upload.to_json()["theta"]
    assert row not in lookbook.similar(upload.outfit)


def test_a_photo_that_another_machine_read_keeps_its_theta(photos):
    (upload,) = Collection().describe([photos[3].read_bytes()], "cpu-fp32")
    lookbook = Collection().lookbook()
    (row,) = lookbook.rows_of([upload.outfit.digest])
    np.testing.assert_allclose(upload.outfit.theta, lookbook.theta[row], atol=1e-4)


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
    assert len(mine.lookbook().theta) == 4
    assert "uses the sample's styles" in mine.lookbook().notices[0]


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
    assert len(mine.lookbook().theta) == 3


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
    assert folder_of(mine.name).parent == shelf()
    mine.remove()
    dropped.remove()
    assert Collection.names() == ["Sample"]
    assert {path: data for path, data in contents(folder).items() if data} == before


def test_a_refit_keeps_ids_colours_and_typed_names(home):
    street = Collection()
    old = street.lookbook()
    for style in old.styles:
        street.rename_style(style.id, f"Mine {style.id}")
    street.fit(Settings(n_styles=len(old.styles) - 3, seed=5))
    new, before = street.lookbook(), {style.id: style for style in old.styles}
    kept = [style for style in new.styles if style.id in before]
    assert len(kept) >= len(new.styles) / 2
    for style in kept:
        assert (style.name, style.colour) == (f"Mine {style.id}", before[style.id].colour)
        assert (
            np.corrcoef(new.theta[:, style.column], old.theta[:, before[style.id].column])[0, 1]
            > 0.35
        )
    assert sorted([s.name for s in kept] + new.spare_names) == sorted(f"Mine {i}" for i in before)
    assert new.spare_names[0] in new.notices[0]


def test_the_same_seed_gives_the_same_styles_and_the_papers_recipe_its_languages(stylist):
    before = stylist.lookbook().theta.copy()
    stylist.fit()
    np.testing.assert_array_equal(stylist.lookbook().theta, before)
    stylist.fit(Settings(4, recipe="paper"))
    model = stylist.lookbook().model.arrays
    assert {key[4:] for key in model if key.startswith("phi.")} == {
        "outer",
        "upper",
        "lower",
        "hosiery",
        "global",
    }
    assert len(set(model["alpha"])) == 1


def test_a_number_of_styles_that_cannot_be_met_is_never_ignored_in_silence(home, folder):
    mine = Collection.from_folder(folder, settings=Settings(5))
    assert "too small for 5 styles of its own (that takes 15" in mine.lookbook().notices[0]
    with pytest.raises(StylekitError, match="take 9 different outfits, and this collection has 4"):
        mine.fit(Settings(3))
    mine.fit(Settings())
    assert "that takes 100" in mine.lookbook().notices[0]


def test_a_large_folder_gets_provisional_styles(home, folder, monkeypatch):
    monkeypatch.setattr(collection, "_PROVISIONAL_PHOTOS", 2)
    mine, seen = Collection("mine", create=True), set()

    def watch(stage, done, total):
        if stage == indexing.ANALYSING and mine.has_styles:
            seen.add(len(mine.lookbook().theta))

    mine.index(folder, progress=watch, provisional=True)
    assert seen == {2}
    assert len(mine.lookbook().theta) == 4


def test_other_nets_are_never_mixed_in_and_edits_survive_them(home, folder, photos, monkeypatch):
    mine = Collection.from_folder(folder)
    style, loved = mine.lookbook().by_share[0], next(mine.export()).outfit.digest
    mine.rename_style(style.id, "Mine")
    mine.set_favourite(loved)
    in_store(mine.name, "UPDATE analyses SET nets = 'older'")
    for file in folder_of(mine.name).glob("fits/*/styles.json"):
        file.write_text(file.read_text().replace(mine.lookbook().model.nets, "older"))
    mine = Collection(mine.name)
    assert len(mine.lookbook().outfit(0).words) > 5
    for needs_current_nets in (mine.fit, lambda: list(mine.describe(photos[:1]))):
        with pytest.raises(StylekitError, match="Rescan"):
            needs_current_nets()
    assert mine.index().analysed == 4
    assert (mine.lookbook().by_share[0].name, mine.favourites()) == ("Mine", [loved])


def test_a_newer_format_is_refused(stylist):
    in_store("library", "PRAGMA user_version = 2")
    with pytest.raises(StylekitError, match="newer Latent Look"):
        Collection("library")


def test_a_second_writer_is_turned_away_while_edits_go_on(stylist):
    with sole_writer(folder_of("library")):
        for write in (stylist.index, stylist.fit, stylist.remove):
            with pytest.raises(StylekitError, match="another run"):
                write()
        stylist.rename_style(stylist.lookbook().styles[0].id, "Mine")
    assert stylist.lookbook().styles[0].name == "Mine"


def test_a_damaged_search_index_and_thumbnail_are_rebuilt(stylist):
    outfit = stylist.lookbook().outfit(0)
    matches, tile = stylist.lookbook().similar(outfit), stylist.pictures.thumbnail(outfit)
    (index,) = folder_of("library").glob("fits/*/search.hnsw")
    whole = index.read_bytes()
    index.write_bytes(whole[:500])
    in_store("library", "UPDATE thumbnails SET jpeg = substr(jpeg, 1, 100)")
    np.testing.assert_array_equal(Collection("library").lookbook().similar(outfit), matches)
    assert stylist.pictures.thumbnail(outfit) == tile
    assert len(index.read_bytes()) == len(whole)


def test_a_photo_left_out_is_nowhere_until_it_is_brought_back(stylist):
    lookbook = stylist.lookbook()
    style = lookbook.by_share[0]
    row = lookbook.gallery(style)[0]
    stylist.set_left_out(lookbook.outfit(row).digest)
    now = stylist.lookbook()
    assert row not in [
        *now.gallery(style),
        *now.mix({style: 1}, 500),
        *Album.of(stylist).lookbook.shown,
    ]
    assert row not in now.similar(now.outfit(now.gallery(style)[0]), 500)
    stylist.set_left_out(lookbook.outfit(row).digest, False)
    assert row in stylist.lookbook().gallery(style)


def test_a_left_out_photo_counts_only_while_its_file_is_there(home, folder):
    mine = Collection.from_folder(folder)
    for photo in (lines := list(mine.export())):
        mine.set_left_out(photo.outfit.digest)
    assert mine.lookbook().best_pair() == []
    away = (folder / lines[0].path).rename(folder.parent / "away.jpg")
    mine.index()
    assert len(mine.left_out()) == 3
    away.rename(folder / "back.jpg")
    mine.index()
    assert (len(mine.left_out()), len(mine.lookbook().shown)) == (4, 0)


def test_no_two_styles_share_a_name(stylist):
    first, second = stylist.lookbook().styles[:2]
    stylist.rename_style(first.id, "Mine")
    stylist.rename_style(second.id, first.name.upper())
    stylist.rename_style(first.id, None)
    names = [style.name for style in stylist.lookbook().styles]
    assert names[:2] == [f"{first.name} 2", first.name.upper()]


def test_a_clients_report_shows_only_that_client_and_the_chosen_source(stylist):
    stylist.rename_style(stylist.lookbook().by_share[0].id, "<script>alert(1)</script>")
    album, source = (Album.of_folder(stylist, name) for name in ("clients/first", "lookbook"))
    suggestions = album.suggestions(source)
    page = album_report(album, suggestions)
    own, offered = ({e.photo for e in a.tiles(np.arange(len(a)))} for a in (album, source))
    shown = {base64.b64decode(data) for data in re.findall(r'base64,([^"]+)', page)}
    assert shown <= own | offered
    assert shown & own
    assert shown & offered
    assert "<script>" not in page
    assert "http" not in re.sub(r'base64,[^"]+', "", page)
    assert (len(album), album.trend.periods, album.trend.counts.tolist()) == (
        44,
        ["2023", "2024"],
        [22, 22],
    )


def test_suggestions_can_come_from_another_collection(stylist):
    album = Album.of_folder(stylist, "clients/second")
    source = Album.of_folder(Collection(), under=stylist.lookbook())
    suggested = [tile for tiles in album.suggestions(source).values() for tile in tiles]
    assert {tile.collection for tile in suggested} == {"Sample"}
    assert len({tile.outfit.digest for tile in suggested}) == len(suggested) > 12


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        (
            "Camel coat with black boots",
            ["outer camel", "outer coat", "shoes black", "shoes boots"],
        ),
        ("gray mini skirts, no hat", ["lower grey", "lower mini", "lower skirt"]),
        ("a light blue t-shirt", ["upper light blue", "upper t-shirt"]),
        ("something in leopard", ["global leopard"]),
    ],
)
def test_a_sentences_words_go_to_their_garments(sentence, words):
    assert [f"{w.region} {w.name}" for w in words_in(sentence, load_vocabulary().words)] == words


def test_a_sentence_finds_its_outfits():
    lookbook = Collection().lookbook()
    sentence = read_sentence("leopard print coat", lookbook)
    rows = lookbook.matches(sentence.theta, sentence.same_look, 6, 1)
    assert lookbook.has_word(Word("outer", "pattern", "leopard"))[rows].mean() > 0.8


def test_every_step_of_alike_changes_a_sentences_matches():
    lookbook = Collection().lookbook()
    sentence = read_sentence("camel coat with black boots", lookbook)
    steps = [tuple(sentence.matches(lookbook, 12, alike)) for alike in (0, 0.2, 0.4, 0.7, 1)]
    assert len(set(steps)) == 5


def test_every_file_is_accounted_for(stylist):
    stylist.set_left_out(stylist.lookbook().outfit(3).digest)
    assert stylist.tally() == "112 files: 109 outfits, 1 copy of them, 1 left out, 1 skipped"
