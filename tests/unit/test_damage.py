"""Whatever happens to a collection's files, its edits come back and no other collection suffers."""

import os
import shlex
import shutil
from pathlib import Path

import pytest
from PIL import Image

from stylekit import Collection
from stylekit.albums.sources import sources_for
from stylekit.core.style import Settings
from stylekit.errors import StylekitError
from stylekit.pipeline import updating
from stylekit.store.layout import folder_of
from tests.support import contents, in_store
from tests.unit.fake import FakeAnalyser

HARMS = {
    "cut": lambda path: os.truncate(path, path.stat().st_size // 2),
    "clipped": lambda path: os.truncate(path, path.stat().st_size - 1),
    "emptied": lambda path: os.truncate(path, 0),
    "deleted": Path.unlink,
}


def wipe_first_page(name, table):
    ((page,),) = in_store(name, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
    with (folder_of(name) / "collection.sqlite").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))


def edit(collection):
    lookbook = collection.lookbook()
    collection.rename_style(lookbook.styles[1].id, "Mine")
    collection.set_favourite(lookbook.outfit(0).digest)
    collection.set_left_out(lookbook.outfit(1).digest)
    return collection


def seen(name):
    collection = Collection(name)
    lookbook = collection.lookbook()
    tiles = lookbook.tiles(lookbook.similar(lookbook.outfit(0), 4))
    return (
        Collection.names(),
        [(style.id, style.name, style.size) for style in lookbook.styles],
        [(tile.files, tile.photo) for tile in tiles],
        (collection.favourites(), collection.left_out(), collection.sources(), collection.tally()),
    )


@pytest.fixture
def mine(home, folder, photos):
    for photo in photos[4:8]:
        shutil.copy(photo, folder)
    Image.open(photos[2]).resize((240, 360)).save(folder / "smaller.jpg")
    mine = edit(Collection.from_folder(folder, "Zoë's", Settings(2, recipe="paper")))
    mine.set_sources([""])
    return mine


@pytest.mark.parametrize("harm", HARMS)
def test_each_stored_file_in_turn(mine, folder, photos, tmp_path, stylekit, harm):
    own, before = folder_of(mine.name), seen(mine.name)
    pristine, files = shutil.copytree(own, tmp_path / "pristine"), sorted(contents(own))
    assert len(files) == 17
    for path in files:
        shutil.rmtree(own)
        shutil.copytree(pristine, own)
        HARMS[harm](path)
        if path.name == "collection.sqlite":
            code, _, message = stylekit("export", mine.name)
            assert (code, "full" in message) == (1, False)
            assert stylekit(*shlex.split(message.partition("run: stylekit ")[2]))[0] == 0
        assert seen(mine.name) == before, path
        assert contents(own / "backup") == {
            own / path.relative_to(pristine): data
            for path, data in contents(pristine / "backup").items()
        }


@pytest.mark.parametrize("file", ["looks", "points", "whitening.safetensors", "search.cells"])
def test_a_scan_mends_a_fit_that_is_too_large_to_be_mended_unasked(
    mine, folder, photos, monkeypatch, file
):
    monkeypatch.setattr(updating, "_MENDED_UNASKED", 0)
    (path,) = folder_of(mine.name).glob(f"fits/*/{file}")
    assert mine.lookbook()  # which has the files mapped
    HARMS["emptied"](path)
    if file == "looks":
        with pytest.raises(StylekitError, match="stylekit repair"):
            mine.lookbook()
    Image.open(photos[3]).resize((240, 360)).save(folder / "another.jpg")
    assert mine.index().analysed == 1
    assert mine.tally() == "10 files: 7 outfits, 2 copies of them, 1 left out"


def test_a_refit_over_a_damaged_fit_keeps_the_names(mine):
    before = seen(mine.name)
    shutil.rmtree(folder_of(mine.name) / "fits")
    Collection(mine.name).fit()
    assert "Mine" in [style.name for style in mine.lookbook().styles]
    assert seen(mine.name)[3] == before[3]


def test_the_analyses_in_a_database_with_a_bad_page_are_saved(stylist, monkeypatch):
    before = seen(edit(stylist).name)
    wipe_first_page("library", "files")
    with pytest.raises(StylekitError, match="needs repair"):
        list(Collection("library").export())
    monkeypatch.delattr(FakeAnalyser, "analyse")
    Collection("library").repair()
    assert seen("library") == before


def test_a_damaged_collection_harms_no_other_and_can_be_removed(mine, stylist, stylekit, tmp_path):
    before = seen("library")
    (folder_of(mine.name) / "collection.sqlite").write_bytes(b"not a database" * 400)
    assert seen("library") == before
    assert [source.name for source in sources_for(stylist, None)] == ["Sample"]
    code, listed, _ = stylekit("list")
    assert (code, listed.count("needs repair"), listed.count("outfits")) == (0, 1, 2)
    assert "needs repair" in stylekit("index", stylist.folder, "--name", mine.name)[2]
    assert stylekit("remove", mine.name)[0] == 0
    assert Collection.names() == ["library", "Sample"]


@pytest.mark.parametrize("file", ["collection.sqlite", "fits/*/theta"])
def test_the_sample_repairs_itself(home, file):
    before = seen(edit(Collection()).name)
    HARMS["cut"](*folder_of("Sample").glob(file))
    assert seen("Sample")[3] == before[3]
    assert [style[:2] for style in seen("Sample")[1]] == [style[:2] for style in before[1]]


@pytest.mark.parametrize("harm", ["cut", "emptied"])
def test_a_database_that_is_harmed_while_it_is_open(mine, harm):
    before = seen(mine.name)
    HARMS[harm](folder_of(mine.name) / "collection.sqlite")
    with pytest.raises(StylekitError, match="needs repair"):
        mine.set_favourite("0" * 32)
    mine.repair()
    assert seen(mine.name) == before


def test_a_program_that_stays_open_mends_the_backup(mine):
    saved = contents(folder_of(mine.name) / "backup")
    for path in saved:
        HARMS["cut"](path)
        mine.tidy()
        assert path.read_bytes() == saved[path]


def test_with_no_backup_the_edits_are_read_from_what_is_left(mine):
    before = seen(mine.name)
    shutil.rmtree(folder_of(mine.name) / "backup")
    wipe_first_page(mine.name, "files")
    assert Collection(mine.name).repair() == []
    assert seen(mine.name) == before


def test_what_is_lost_for_good_is_said(mine, folder):
    shutil.rmtree(folder_of(mine.name) / "backup")
    HARMS["emptied"](folder_of(mine.name) / "collection.sqlite")
    with pytest.raises(StylekitError, match=r"hearts and left-out marks were lost.*folder again"):
        Collection(mine.name).repair()
    with pytest.raises(StylekitError, match="folder again"):
        Collection(mine.name).index()
    assert len(Collection.from_folder(folder, mine.name).lookbook().shown) == 8


def test_marked_photos_that_a_repair_cannot_find_are_counted(mine, folder):
    lookbook = mine.lookbook()
    for path, _ in lookbook.files_of(lookbook.rows_of(mine.favourites())[0]):
        (folder / path).unlink()
    HARMS["deleted"](folder_of(mine.name) / "collection.sqlite")
    (sentence,) = Collection(mine.name).repair()
    assert sentence.startswith("1 photo that you had marked could not be found")
