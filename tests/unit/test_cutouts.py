"""Cut-outs of drawn garments, whose true shapes are known."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw
from scipy import ndimage

from stylekit import StylekitError
from stylekit.core.analysis import WHOLE_PHOTO, Analysis, Box, Part, outfit_frame
from stylekit.core.outfit import pieces_of
from stylekit.photos.cutouts import cut_out, find_matte, wholeness
from stylekit.photos.overlays import Overlay
from tests.unit.fake import FakeAnalyser, draw_photo

SIZE = (300, 300)
RED, NAVY, WHITE = (200, 30, 40), (20, 30, 80), (255, 255, 255)
SHIRT = [(100, 50), (200, 50), (265, 120), (235, 145), (205, 115), (215, 255), (85, 255)]
SHIRT += [(95, 115), (65, 145), (35, 120)]
LEGS = [(105, 30), (195, 30), (205, 270), (156, 270), (150, 110), (144, 270), (95, 270)]


def shape(*polygons):
    """An anti-aliased mask."""
    large = Image.new("L", (4 * SIZE[0], 4 * SIZE[1]))
    for corners in polygons:
        ImageDraw.Draw(large).polygon([(4 * x, 4 * y) for x, y in corners], 255)
    return large.reduce(4)


def block(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def photo_of(mask, colour, backdrop=WHITE):
    photo = (
        backdrop.copy() if isinstance(backdrop, Image.Image) else Image.new("RGB", SIZE, backdrop)
    )
    photo.paste(colour, mask=mask)
    return photo


def stored(masks, wearer=WHOLE_PHOTO):
    """An analysis with a coarse mask of these parts."""
    labels = Image.new("L", SIZE)
    for part, mask in masks.items():
        labels.paste(int(part), mask=mask.point(lambda level: 255 * (level > 127)))
    file, frame = io.BytesIO(), outfit_frame(wearer).in_pixels(SIZE)
    labels.resize((100, 100), Image.Resampling.NEAREST, frame).save(file, "PNG")
    return Analysis(wearer, file.getvalue(), {}, np.zeros(1), np.zeros(1))


def found(photo, mask):
    matte = find_matte(photo, stored({Part.UPPER: mask}), Part.UPPER)
    return np.asarray(matte.mask(SIZE)) > 127


def iou(first, mask):
    second = np.asarray(mask) > 127
    return (first & second).sum() / (first | second).sum()


def bedspread(seed):
    patches = np.random.default_rng(seed).integers(3, size=(25, 25))
    colours = np.uint8([(240, 230, 200), (60, 130, 90), (70, 90, 170)])
    return Image.fromarray(colours[patches]).resize(SIZE, Image.Resampling.NEAREST)


@pytest.mark.parametrize("backdrop", [WHITE, bedspread(0)], ids=["plain", "bedspread"])
def test_an_edge_that_is_off_moves_to_the_garments(backdrop):
    shirt = shape(SHIRT)
    shifted = ImageChops.offset(shirt, 7, -6)
    assert iou(np.asarray(shifted) > 127, shirt) < 0.87
    assert iou(found(photo_of(shirt, RED, backdrop), shifted), shirt) > 0.985


def test_white_on_white_keeps_the_masks_shape_with_its_thin_parts():
    top = shape(block(90, 120, 210, 260), block(99, 30, 111, 120), block(189, 30, 201, 120))
    assert iou(found(photo_of(top, WHITE), top), top) > 0.96


def test_the_backdrop_between_legs_is_cleared_but_stripes_and_a_print_are_kept():
    legs, filled = shape(LEGS), shape([*LEGS[:3], LEGS[-1]])
    assert not found(photo_of(legs, NAVY), filled)[170:270, 150].any()

    body = shape(block(80, 50, 220, 250))
    stripes = shape(*(block(80, top, 220, top + 5) for top in range(70, 240, 25)))
    for white in (stripes, shape(block(130, 120, 170, 160))):
        photo = photo_of(ImageChops.subtract(body, white), NAVY)
        assert iou(found(photo, body), body) > 0.97


def test_a_cutout_is_trimmed_and_has_a_soft_edge_with_no_halo():
    shirt = shape(SHIRT)
    analysis = stored({Part.UPPER: shirt}, Box(0.15, 0.15, 0.9, 0.9))
    cutout = cut_out(photo_of(shirt, NAVY), analysis, Part.UPPER)
    colours, alpha = np.asarray(cutout)[..., :3], np.asarray(cutout)[..., 3]
    assert cutout.size == pytest.approx((230, 205), abs=3)
    assert 400 < np.count_nonzero((alpha > 20) & (alpha < 235)) < 2000
    assert np.quantile(np.abs(colours[alpha > 64] - np.array(NAVY)), 0.999) < 20
    assert not colours[alpha == 0].any()


def test_a_pair_stays_two_pieces_without_specks_or_pinholes():
    pair = block(60, 150, 130, 250), block(180, 170, 230, 240)
    speckled = shape(*pair, block(20, 20, 29, 29))
    speckled.paste(0, (90, 190, 96, 196))
    inside = found(photo_of(speckled, NAVY), speckled)
    assert (ndimage.label(inside)[1], ndimage.label(~inside)[1]) == (2, 1)


@pytest.mark.parametrize("size", [(1, 1), (3, 700), (1500, 1000)])
@pytest.mark.parametrize("box", [(0, 0, 300, 300), (0, 0, 3, 3), (150, 0, 153, 300)])
def test_any_shape_of_photo_and_mask_can_be_cut(size, box):
    analysis = stored({Part.BAG: shape(block(*box))})
    photo = Image.new("RGB", size, RED)
    cutout = cut_out(photo, analysis, Part.BAG)
    assert max(cutout.size) <= 530 if cutout else min(size) < 10
    assert cut_out(photo, analysis, Part.HAT) is None
    assert Overlay(photo, analysis).outline(Part.HAT) == []


def test_outlines_follow_a_slanted_edge_with_no_steps():
    wedge = shape([(40, 40), (260, 260), (40, 260)])
    photo, analysis = photo_of(wedge, NAVY), stored({Part.LOWER: wedge})
    overlay = Overlay(photo, analysis)
    x, y = np.transpose(overlay.outline(Part.LOWER)) * 300
    slanted = (x > 60) & (y < 240)
    assert slanted.sum() > 50
    assert np.abs(x - y)[slanted].max() < 1

    drawn = np.asarray(overlay.drawn, int)
    assert np.abs(drawn[range(200, 700), range(200, 700)] - (50, 120, 230)).max() < 30
    assert drawn[100, 800].max() < 140  # the surroundings are dimmed


def test_a_covered_or_cropped_piece_is_less_whole():
    body, coat = shape(block(80, 50, 220, 250)), shape(block(60, 40, 140, 260))
    assert wholeness(stored({Part.UPPER: body}), Part.UPPER) == 1
    assert wholeness(stored({Part.UPPER: body}), Part.HAT) == 0
    layered = stored({Part.UPPER: body, Part.OUTER: coat})
    assert wholeness(layered, Part.OUTER) == 1
    assert wholeness(layered, Part.UPPER) == pytest.approx(200 / 560 + 160 / 560, abs=0.02)
    cropped = stored({Part.LOWER: shape(block(100, 200, 200, 300))})
    assert wholeness(cropped, Part.LOWER) == pytest.approx(0.75, abs=0.02)


def test_a_piece_is_cut_from_an_outfit_a_path_or_bytes(stylist, photos):
    book = stylist.lookbook()
    outfit, path = book.outfit(0), book.paths(0)[0]
    piece = next(iter(pieces_of(outfit)))
    cutout = stylist.cutout(outfit, piece)
    assert cutout.mode == "RGBA"
    file = stylist.folder / path
    assert all(stylist.cutout(photo, piece) == cutout for photo in (path, file, file.read_bytes()))
    with pytest.raises(StylekitError, match="No piece 'cape'"):
        stylist.cutout(outfit, "cape")
    with pytest.raises(StylekitError, match="Give its file"):
        stylist.cutout(next(stylist.describe([photos[-1]])).outfit, "shoes")


def test_a_sideways_product_is_cut_out_upright(stylist, tmp_path, monkeypatch):
    legs, (template,) = shape(LEGS), FakeAnalyser().analyse([draw_photo(1)])
    analysis = replace(
        template,
        mask_png=stored({Part.LOWER: legs}).mask_png,
        pieces={"lower": next(iter(template.pieces.values()))},
        piece_areas={"lower": 1},
        swatches={"lower": []},
        turn=1,
    )
    monkeypatch.setattr(FakeAnalyser, "_analyse", lambda *_: analysis)
    photo_of(legs, NAVY).rotate(-90).save(tmp_path / "sideways.png")
    cutout = stylist.cutout(tmp_path / "sideways.png")
    assert cutout.size == pytest.approx((110, 240), abs=3)
    assert cutout.getpixel((55, 20)) == (*NAVY, 255)
