"""Garments with nobody in them, and photos that only look so, through the real nets."""

import numpy as np
import pytest
from PIL import Image

from stylekit import Collection
from stylekit.core.analysis import Part
from stylekit.core.outfit import pieces_of
from tests.e2e.test_nets import cut_out, describe
from tests.e2e.test_subjects import data_set, names
from training.ccp import CcpPhoto


def outfit_in(name, file):
    (photo,) = Collection().describe([data_set(name) / file])
    return photo.outfit


@pytest.mark.parametrize(
    ("name", "file", "part", "word"),
    [
        ("outfits", "43027739-99", Part.SHOES, None),
        ("closet", "046c5c17-e506", Part.UPPER, "polo shirt"),
        ("closet", "06aaacf1-bade", Part.OUTER, "vest"),  # of denim; the set says blazer
        ("dresses", "1162", Part.DRESS, "mini"),
        ("products", "0547780001", Part.LOWER, "trousers"),
    ],
)
def test_a_garment_alone_is_one_piece_with_its_word_and_one_colour(name, file, part, word):
    outfit = outfit_in(name, f"images/{file}.webp")
    assert outfit.is_alone
    assert list(pieces_of(outfit).values()) == [part]
    assert len(names(outfit, "colour")) == 1
    assert not word or word in {said.name for said in outfit.words}


def test_a_garment_on_a_patterned_bedspread_is_outlined_and_read_as_on_a_plain_floor():
    image = Image.open(data_set("products") / "images/0547780001.webp").convert("RGB")
    inside = np.abs(np.asarray(image, int) - image.getpixel((0, 0))).max(2) > 40
    rows, columns = np.indices(inside.shape) // 9
    checks = np.array([(200, 60, 70), (235, 225, 200), (60, 130, 90)], "u1")[rows % 2 + columns % 2]
    on_the_bed = Image.composite(image, Image.fromarray(checks), Image.fromarray(inside))
    plain, patterned = (photo.outfit for photo in describe(image, on_the_bed))
    found = np.asarray(patterned.analysis.mask(image.size)) > 0
    assert (found & inside).sum() / (found | inside).sum() > 0.85
    assert "plaid" not in names(patterned, "pattern")
    assert plain.analysis.look.astype(float) @ patterned.analysis.look > 0.9


def test_a_headless_outfit_is_not_taken_for_one_piece(ccp):
    (photo,) = describe(cut_out(CcpPhoto(45), [Part.UPPER, Part.LOWER, Part.DRESS], "black"))
    assert {"upper", "lower"} <= set(pieces_of(photo.outfit))


def test_a_garment_cut_out_lies_nearest_to_itself_worn(ccp):
    photos = [CcpPhoto(number) for number in (15, 25, 45)]
    worn = describe(*(photo.image() for photo in photos))
    (alone,) = describe(cut_out(photos[0], [Part.LOWER], "white"))
    vector = alone.outfit.analysis.pieces["lower"] / 127
    same, *others = (photo.outfit.analysis.pieces["lower"] / 127 @ vector for photo in worn)
    assert same > max(others) + 0.05


def test_a_photo_that_is_saved_again_keeps_its_pieces(cases):
    again, original = Collection().describe([cases / "resaved.webp", CcpPhoto(30).path])
    assert pieces_of(again.outfit) == pieces_of(original.outfit)


def test_a_phone_in_a_mirror_selfie_is_no_part_of_the_outfit():
    areas = outfit_in("styles4", "cottagecore/8ea9f858da.jpg").analysis.areas()
    assert areas[Part.BAG] + areas[Part.ACCESSORY] < 150 < areas[Part.UPPER]


def test_somebody_in_a_large_scarf_is_an_outfit(ccp):
    (photo,) = describe(CcpPhoto(1185).image())
    assert {"outer", "lower"} <= set(pieces_of(photo.outfit))
