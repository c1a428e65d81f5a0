"""Boards of drawn garments, each of one colour by which it is found again."""

import base64
import io
import itertools
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from stylekit import Collection
from stylekit.core.analysis import WHOLE_PHOTO, Box, Part
from stylekit.core.outfit import Outfit, pieces_of
from stylekit.core.vocabulary import Word
from stylekit.handover import boards
from stylekit.handover.boards.cache import SizedCache
from stylekit.handover.boards.layout import arrange, shape_of
from stylekit.lookbook.items import Item
from stylekit.lookbook.tiles import Tile
from stylekit.photos.thumbnails import analysis_of_tile, make_tile
from stylekit.store import images
from tests.unit.test_cutouts import (
    LEGS,
    NAVY,
    RED,
    SHIRT,
    SIZE,
    block,
    iou,
    photo_of,
    shape,
    stored,
)

GREEN, YELLOW, SKIN = (20, 150, 60), (230, 200, 20), (220, 150, 120)
PIXELS = {  # the width and height of a usual cut-out
    "outer": (60, 70), "upper": (60, 55), "lower": (36, 100), "dress": (45, 110),
    "hosiery": (20, 70), "shoes": (40, 25), "bag": (30, 40), "hat": (30, 20), "accessory": (9, 40),
}  # fmt: skip


class Originals:
    """Stands for a collection that has one photo, and counts how often it is read."""

    def __init__(self, photo):
        self.photo, self.reads = photo, 0

    def original(self, outfit):
        self.reads += 1
        return self.photo


@pytest.fixture(autouse=True)
def no_pictures_in_memory(monkeypatch):
    monkeypatch.setattr("stylekit.handover.boards.pictures._pictures", SizedCache(10**7))


def drawn(kind, outline, colour, others=(), wearer=WHOLE_PHOTO, words=()):
    """An item. `others` are (part, outline, colour) for the rest of its photo."""
    photo, masks = Image.new("RGB", SIZE, "white"), {}
    for part, polygons, fill in [(Part[kind.upper()], outline, colour), *others]:
        masks[part] = shape(*polygons)
        photo = photo_of(masks[part], fill, photo)
    analysis = replace(
        stored(masks, wearer),
        pieces={kind: np.ones(1, np.int8)},
        swatches={kind: [("#" + bytes(colour).hex(), 1.0)]},
        probabilities=np.ones(len(words)),
    )
    outfit = Outfit(f"{kind} {colour}", analysis, np.ones(1), [Word(kind, *w) for w in words])
    tile = Tile(outfit, make_tile(photo, wearer), "wardrobe")
    return Item(tile, kind, kind, outfit.theta, images=Originals(photo))


def without_photo(item):
    return replace(item, tile=replace(item.tile, photo=None))


def where(image, colour):
    pixels = np.asarray(image.convert("RGBA"), int)
    return np.abs(pixels - (*colour, 255)).max(2) < 20


def box_of(image, colour):
    return Box(*Image.fromarray(where(image, colour)).getbbox())


def laid_out(kinds, size=(400, 500), form="cut-out"):
    shapes = [shape_of(Image.new("RGBA", PIXELS[k], "red"), k, (), form) for k in kinds]
    return arrange(shapes, size)


def overlap(a, b):
    across = min(a.right, b.right) - max(a.left, b.left)
    return max(0, across) * max(0, min(a.bottom, b.bottom) - max(a.top, b.top))


def test_a_top_lies_over_a_bottom_with_the_coat_behind_and_the_shoes_at_the_foot():
    board = boards.board(
        [
            drawn("shoes", [block(60, 120, 240, 200)], GREEN),
            drawn("lower", [LEGS], NAVY),
            drawn("upper", [SHIRT], RED),
            drawn("outer", [SHIRT], YELLOW),
        ]
    )
    shoes, bottom, top, coat = (box_of(board, colour) for colour in (GREEN, NAVY, RED, YELLOW))
    assert board.size == (640, 800)
    assert top.top < bottom.top <= top.bottom + 4 < shoes.top
    assert shoes.bottom >= bottom.bottom - 4
    assert coat.left < top.left < coat.right < top.right
    assert shoes.height < top.height < bottom.height


@pytest.mark.parametrize("form", ["cut-out", "crop"])
def test_every_piece_is_visible_and_inside_whichever_kinds_there_are(form):
    outfits = [kinds for count in range(1, 7) for kinds in itertools.combinations(PIXELS, count)]
    capsules = [("upper", "upper"), tuple(PIXELS), (*PIXELS,) * 4]
    for kinds in [*outfits[::8], *capsules]:
        places = laid_out(kinds, form=form)
        assert sorted(place.number for place in places) == list(range(len(kinds)))
        for index, place in enumerate(places):
            assert 0 < place.left < place.right < 400 and 0 < place.top < place.bottom < 500
            hidden = sum(overlap(place, over) for over in places[index + 1 :])
            assert hidden <= (0 if form == "crop" else 0.4) * place.width * place.height, kinds


def test_one_piece_is_centred_and_a_capsule_is_in_order_of_kind():
    (hat,) = laid_out(["hat"])
    assert (hat.left + hat.right, hat.top + hat.bottom) == pytest.approx((400, 500))
    kinds = ["shoes", "upper", "lower"] * 3
    places = sorted(laid_out(kinds), key=lambda place: place.top + place.bottom)
    assert [kinds[p.number] for p in places] == ["upper"] * 3 + ["lower"] * 3 + ["shoes"] * 3


def test_a_mini_skirt_is_not_stretched_to_the_length_of_a_maxi():
    def length(word):
        skirt = drawn("lower", [block(90, 50, 210, 250)], NAVY, words=[("length", word)])
        board = boards.board([drawn("upper", [SHIRT], RED), skirt], (200, 250))
        return box_of(board, NAVY).height / box_of(board, RED).height

    assert length("mini") < 1 < length("maxi")


def test_an_upload_is_cut_from_its_thumbnail_though_its_mask_is_stretched():
    item = drawn("lower", [LEGS], NAVY, wearer=Box(0.25, 0.1, 0.85, 0.9))
    whole, small = boards.item_picture(item), boards.item_picture(replace(item, images=None))
    assert small.size != whole.size
    first, second = where(whole, NAVY), where(small.resize(whole.size), NAVY)
    assert iou(first, Image.fromarray(second).convert("L")) > 0.9
    tile = Image.open(io.BytesIO(item.tile.photo))
    mask = analysis_of_tile(tile, item.tile.outfit.analysis).mask(tile.size)
    assert mask.getbbox() == pytest.approx(box_of(tile, NAVY), abs=6)


@pytest.mark.parametrize("thumbnail", [None, b"damaged"])
def test_with_no_photo_it_is_a_swatch_until_the_photo_comes(thumbnail):
    item = drawn("upper", [SHIRT], RED)
    item = replace(item, tile=replace(item.tile, photo=thumbnail))
    photo, item.images.photo = item.images.photo, None
    swatch, url = boards.item_picture(item), boards.item_url(item)
    assert swatch.getextrema()[3] == (255, 255) and where(swatch, RED).mean() > 0.5
    item.images.photo = photo
    assert boards.item_picture(item).getextrema()[3] == (0, 255)
    assert boards.item_url(item) != url


def test_a_strip_of_a_top_under_a_jacket_is_a_crop_with_no_face():
    jacket = Part.OUTER, [block(90, 70, 140, 250), block(160, 70, 210, 250)], NAVY
    face = Part.SKIN, [block(130, 20, 170, 69)], SKIN
    item = drawn("upper", [block(140, 70, 160, 250)], RED, [jacket, face])
    picture = boards.item_picture(item)
    assert not boards.cuts_cleanly(item)
    assert where(picture, RED).any() and where(picture, NAVY).any()
    assert not where(picture, SKIN).any()


def test_a_crop_of_a_gown_keeps_its_bodice():
    gown = drawn(
        "dress",
        [block(130, 60, 170, 140), [(130, 180), (170, 180), (280, 290), (20, 290)]],
        RED,
        [
            (Part.SKIN, [block(138, 20, 162, 59)], SKIN),
            (Part.BAG, [block(110, 140, 190, 180)], GREEN),
        ],
    )
    picture = boards.item_picture(gown)
    assert box_of(picture, GREEN).top > 70 and not where(picture, SKIN).any()


def test_a_belt_stays_on_a_worn_dress_and_a_stride_is_closed():
    face = Part.SKIN, [block(130, 10, 170, 49)], SKIN
    belt = Part.ACCESSORY, [block(100, 140, 200, 152)], YELLOW
    dress = boards.item_picture(drawn("dress", [block(100, 50, 200, 280)], RED, [face, belt]))
    assert where(dress, YELLOW).any() and not where(dress, SKIN).any()
    assert (np.asarray(dress)[..., 3] > 0).any(1).all()
    feet = [block(20, 220, 70, 250), block(220, 250, 270, 280)]
    shoes = boards.item_picture(drawn("shoes", feet, GREEN, [face]))
    assert shoes.width < 115 and shoes.height < 40


def test_a_photo_is_read_once_and_its_picture_goes_to_no_other_collection():
    item = without_photo(drawn("upper", [SHIRT], RED))
    boards.item_picture(item).paste("black", (0, 0, 999, 999))
    assert where(boards.board([item, item]), RED).any() and item.images.reads == 1
    other = Originals(photo_of(shape(SHIRT), GREEN))
    elsewhere = replace(item, tile=replace(item.tile, collection="shop"), images=other)
    assert where(boards.item_picture(elsewhere), GREEN).any()


def test_the_least_recently_used_leave_a_full_cache():
    cache = SizedCache(10)
    cache.put("a", "A", 4)
    cache.put("b", "B", 4)
    cache.get("a")
    cache.put("c", "C", 4)
    assert [cache.get(key) for key in "abc"] == ["A", None, "C"]


def test_an_evicted_file_is_not_opened_and_a_closed_collection_is_no_error(stylist, monkeypatch):
    (tile,) = stylist.lookbook().tiles(np.arange(1))
    region, part = next(iter(pieces_of(tile.outfit).items()))
    item = Item(tile, region, part.name.lower(), tile.outfit.theta, images=stylist.images)
    monkeypatch.setattr(images, "is_evicted", lambda file: True)
    monkeypatch.setattr(images, "decode", lambda file: pytest.fail("it would be downloaded"))
    assert boards.item_picture(item).mode == "RGBA"
    stylist.close()
    assert boards.item_picture(without_photo(item)).mode == "RGBA"


def test_the_sample_makes_a_board_before_its_photos_are_downloaded(home):
    with Collection() as sample:
        (tile,) = sample.lookbook().tiles(np.arange(1))
        items = [
            Item(tile, region, part.name.lower(), tile.outfit.theta, images=sample.images)
            for region, part in pieces_of(tile.outfit).items()
        ]
        header, jpeg = boards.board_url(items).split(",")
        files = base64.b64decode(jpeg), boards.board_png(items, (320, 400))
    small, full = (Image.open(io.BytesIO(file)) for file in files)
    assert (header, small.format, full.format) == ("data:image/jpeg;base64", "JPEG", "PNG")
    assert not full.info and all(key.startswith("jfif") for key in small.info)
    assert where(full, boards.GROUND).mean() < 0.95
