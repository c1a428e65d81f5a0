"""What the user marks and names."""

import shutil

import pytest
from PIL import Image

from stylekit import Collection
from stylekit.albums import Album
from tests.library import tag
from tests.support import exported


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


@pytest.fixture
def marked(home, folder):
    """A collection with a heart on its first file, and its second left out."""
    mine = Collection.from_folder(folder)
    loved, unwanted, *_ = mine.export()
    mine.set_favourite(loved.outfit.digest)
    mine.set_left_out(unwanted.outfit.digest)
    return mine


def marked_paths(collection):
    lookbook = collection.lookbook()
    return [
        [path for row in lookbook.rows_of(digests) for path in lookbook.paths(row)]
        for digests in (collection.favourites(), collection.left_out())
    ]


@pytest.mark.parametrize("prefix", ["", "renamed "])
def test_a_rating_written_into_a_file_costs_no_analysis_and_no_edit(marked, folder, prefix):
    before, loved = exported(marked), marked.favourites()
    for stars in (3, 5):
        for path in sorted(folder.iterdir()):
            tag(path, Rating=stars, ImageDescription="spring")
            path.rename(folder / f"{prefix}{path.name}")
        assert marked.index().analysed == 0
    assert marked_paths(marked) == [[2 * prefix + name] for name in list(before)[:2]]
    assert marked.favourites() == loved
    assert marked.images.original(
        marked.lookbook().outfit(marked.lookbook().rows_of(loved)[0])
    ).size == (280, 420)
    (upload,) = marked.describe([min(folder.iterdir()).read_bytes()])
    assert upload.outfit.digest == loved[0]


@pytest.mark.parametrize(
    "change",
    [lambda path: tag(path, Orientation=3), lambda path: Image.open(path).save(path, quality=60)],
    ids=["turned", "saved again"],
)
def test_edits_follow_a_photo_that_has_to_be_read_again(marked, folder, change):
    before = marked_paths(marked)
    for path in folder.iterdir():
        change(path)
    assert marked.index().analysed == 4
    assert (marked_paths(marked), len(marked.lookbook().shown)) == (before, 3)
    marked.set_favourite(marked.favourites()[0], False)
    marked.fit()
    assert not marked.favourites()


def test_another_photo_at_the_same_path_gets_no_edit(marked, folder, photos):
    for path, other in zip(sorted(folder.iterdir()), photos[20:22], strict=False):
        shutil.copyfile(other, path)
    marked.index()
    assert (marked_paths(marked), len(marked.lookbook().shown)) == ([[], []], 4)
