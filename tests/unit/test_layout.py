"""Redrawing masks, and the light, on drawn figures."""

import numpy as np
import pytest
from PIL import Image

from stylekit.core.analysis import WHOLE_PHOTO, Box, Part
from stylekit.vision import light, redrawing
from stylekit.vision.parser import Parsing

WHITE, RED = (240, 240, 240), (190, 30, 40)


def figure(*bands):
    """Each band is (rows, part, colour)."""
    mask = np.concatenate([np.full((rows, 40), part, np.uint8) for rows, part, _ in bands])
    pixels = np.concatenate([np.full((rows, 40, 3), rgb, np.uint8) for rows, _, rgb in bands])
    return Parsing(WHOLE_PHOTO, pixels, mask, *np.zeros((2, len(Part)), np.float32), None, None)


def rows_of(parsing):
    return {
        Part(part): int(rows) for part, rows in enumerate(np.bincount(parsing.mask[:, 0])) if rows
    }


@pytest.mark.parametrize("waist", [30, 36, 42])
def test_a_dress_that_is_two_pieces_is_cut_where_its_colour_changes(waist):
    parsed = figure((waist, Part.DRESS, WHITE), (100 - waist, Part.DRESS, RED))
    assert rows_of(redrawing.in_two_pieces(parsed)) == {Part.UPPER: waist, Part.LOWER: 100 - waist}


def test_two_pieces_that_are_a_dress_are_joined_and_a_top_over_one_is_not():
    assert rows_of(
        redrawing.in_one_piece(figure((40, Part.UPPER, RED), (60, Part.LOWER, RED)))
    ) == {Part.DRESS: 100}
    layered = figure((40, Part.UPPER, WHITE), (60, Part.DRESS, RED))
    assert rows_of(redrawing.in_one_piece(layered)) == rows_of(layered)


def test_half_of_a_lamps_tint_is_taken_out_and_the_clothes_own_is_left():
    lamp, wearer = (240, 215, 180), Box(0.3, 0, 0.7, 1)
    shirt, scene = np.array([[lamp]], np.uint8), Image.new("RGB", (100, 100), (40, 40, 40))
    scene.paste(lamp, (32, 0, 68, 100))
    assert (light.white_balance(shirt, scene, wearer) == shirt).all()
    scene.paste(lamp, (0, 0, 20, 40))
    scene.paste((200, 180, 150), (32, 0, 68, 100))
    assert np.ptp(light.white_balance(shirt, scene, wearer)) == pytest.approx(30, abs=3)


def test_a_face_is_enough_colour_for_a_photo_of_black_and_white_clothes():
    photo = Image.linear_gradient("L").convert("RGB")
    assert light.is_monochrome(photo)
    photo.paste((200, 150, 125), (100, 20, 120, 44))
    assert not light.is_monochrome(photo)


def test_what_is_no_outer_layer_becomes_the_top_or_joins_a_dress_of_its_cloth():
    over_a_skirt = figure((40, Part.OUTER, WHITE), (60, Part.LOWER, RED))
    assert rows_of(redrawing.without_an_outer_layer(over_a_skirt)) == {
        Part.UPPER: 40,
        Part.LOWER: 60,
    }
    one_cloth = figure((40, Part.OUTER, RED), (60, Part.DRESS, RED))
    assert rows_of(redrawing.without_an_outer_layer(one_cloth)) == {Part.DRESS: 100}


def test_a_top_becomes_the_outer_layer_only_if_there_is_none():
    bare = figure((40, Part.UPPER, WHITE), (60, Part.LOWER, RED))
    assert rows_of(redrawing.with_an_outer_layer(bare)) == {Part.OUTER: 40, Part.LOWER: 60}
    layered = figure((30, Part.OUTER, RED), (20, Part.UPPER, WHITE), (50, Part.LOWER, RED))
    assert rows_of(redrawing.with_an_outer_layer(layered)) == rows_of(layered)
