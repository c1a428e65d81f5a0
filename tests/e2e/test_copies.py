"""Near copies are the same picture, and nothing else."""

import itertools
import shutil

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageOps

from stylekit import Collection, Draft, Selection
from stylekit.advice import advise
from stylekit.albums import Album
from stylekit.copies import detect
from stylekit.copies.verify import same_picture
from stylekit.core.analysis import Part
from stylekit.photos.thumbnails import make_tile
from stylekit.scope import Scope
from training.boxes import box_around
from training.ccp import CcpPhoto

ORIGINAL = "reposts/original.jpg"
DIFFERENT = {"colourways/green.jpg", "colourways/red.jpg", ORIGINAL}


def shown(collection):
    lookbook = collection.lookbook()
    return {lookbook.paths(row)[0] for row in lookbook.shown}


def digest_at(collection, path):
    return next(photo.outfit.digest for photo in collection.export() if photo.path == path)


def test_reposts_show_once_as_the_original_and_colourways_each(reposts):
    assert shown(reposts) == DIFFERENT
    for photo in reposts.export():
        assert photo.copy_of == (None if photo.path in DIFFERENT else ORIGINAL)


def test_uploads_show_their_best_copy(reposts):
    photos = list(reposts.describe(sorted(reposts.folder.glob("*/*.jpg"))))
    album = Album.of_photos("Uploads", reposts.lookbook(), photos)
    assert {tile.outfit.digest for tile in album.tiles(np.arange(len(album)))} == {
        digest_at(reposts, path) for path in DIFFERENT
    }


@pytest.mark.parametrize("path", [ORIGINAL, "reposts/mirrored.jpg"])
def test_not_a_copy_outlasts_a_refit_and_can_be_taken_back(reposts, path):
    reposts.set_not_a_copy(digest_at(reposts, path))
    reposts.fit()
    assert shown(reposts) == DIFFERENT | {"reposts/mirrored.jpg"}
    reposts.set_not_a_copy(digest_at(reposts, path), False)
    assert shown(reposts) == DIFFERENT


def test_a_better_copy_takes_over_and_only_new_photos_are_compared(reposts, tmp_path, monkeypatch):
    folder = shutil.copytree(reposts.folder, tmp_path / "moved")
    away = (folder / ORIGINAL).rename(tmp_path / "away.jpg")
    reposts.index(folder)
    assert shown(reposts) - DIFFERENT == {"reposts/mirrored.jpg"}
    compared = []
    monkeypatch.setattr(
        detect, "same_picture", lambda a, b: compared.append(a) or same_picture(a, b)
    )
    (folder / ORIGINAL).write_bytes(away.read_bytes())
    reposts.index()
    assert (shown(reposts), compared) == (DIFFERENT, [])
    Image.open(away).reduce(3).save(folder / "small.jpg")
    reposts.index()
    assert (shown(reposts), len(set(compared))) == (DIFFERENT, 1)


def test_a_heart_and_a_left_out_mark_outlive_the_copy_that_was_shown(reposts, tmp_path):
    folder = shutil.copytree(reposts.folder, tmp_path / "moved")
    reposts.set_tile_favourite(Scope(reposts).find(original := digest_at(reposts, ORIGINAL)))
    reposts.set_left_out(original)
    (folder / ORIGINAL).unlink()
    reposts.index(folder)
    assert shown(reposts) == DIFFERENT - {ORIGINAL}
    (row,) = reposts.lookbook().left_out
    reposts.set_left_out(reposts.lookbook().outfit(row).digest, False)
    assert (len(shown(reposts)), len(Album.of(reposts, Selection(favourites=True)))) == (3, 1)


@pytest.mark.parametrize("number", [5, 15, 25, 35])
def test_a_filter_makes_a_copy_and_another_shade_or_a_small_print_does_not(ccp, number):
    photo = CcpPhoto(number)
    image, mask = photo.image(), photo.mask()
    garment = mask == max(range(Part.OUTER, Part.HOSIERY), key=lambda part: (mask == part).sum())

    def tile(picture):
        return make_tile(picture, box_around(mask > 0))

    def dyed(shade):
        cloth = Image.blend(image, Image.new("RGB", image.size, shade), 0.8)
        return Image.composite(cloth, image, Image.fromarray(garment))

    printed = dyed("#202020")
    down, across = np.argwhere(garment)[garment.sum() // 2]
    ImageDraw.Draw(printed).text((across, down), "AB", "yellow", anchor="mm", font_size=28)
    assert same_picture(tile(image), tile(ImageEnhance.Brightness(image).enhance(1.12)))
    assert same_picture(tile(image), make_tile(ImageOps.mirror(image), (0.2, 0, 0.8, 0.7)))
    assert not same_picture(tile(dyed("#202020")), tile(dyed("#1c2440")))
    assert not same_picture(tile(dyed("#202020")), tile(printed))


@pytest.mark.parametrize("with_photos", [True, False])
def test_suggestions_leave_out_reposts_of_what_the_album_holds(
    home, ccp, tmp_path, monkeypatch, with_photos
):
    street = Collection().lookbook()
    best = street.mix({street.by_share[0]: 1}, 3)
    (tmp_path / "saved").mkdir()
    for row in best:
        ImageOps.mirror(Image.open(ccp / street.paths(row)[0])).save(tmp_path / f"saved/{row}.jpg")
    if not with_photos:
        monkeypatch.setenv("STYLEKIT_DATASETS", str(tmp_path / "none"))
    mine = Collection.from_folder(tmp_path / "saved")
    source = Album.of(Collection(), under=mine.lookbook())
    suggested, draft = [], Draft()
    for _ in range(2):  # the first choices, and those that swapping them brings
        shown = [e for tiles in advise(Album.of(mine), source, draft).values() for e in tiles]
        suggested += shown
        for tile in shown:
            draft = draft.swap(tile.outfit.digest)
    assert len({tile.outfit.digest for tile in suggested}) >= 6
    assert not {street.outfit(row).digest for row in best} & {e.outfit.digest for e in suggested}


def test_the_known_copies_in_ccp_show_once(home, ccp, tmp_path):
    pairs = [(183, 730), (343, 1083), (594, 722), (907, 990), (1671, 1790)]
    (tmp_path / "pairs").mkdir()
    for number in itertools.chain(*pairs):
        shutil.copy(ccp / f"{number:04}.jpg", tmp_path / "pairs")
    photos = Collection.from_folder(tmp_path / "pairs").export()
    assert (
        sorted(tuple(sorted([int(p.path[:4]), int(p.copy_of[:4])])) for p in photos if p.copy_of)
        == pairs
    )
