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
    return Parsing(WHOLE_PHOTO, pixels, mask, np.zeros(len(Part), np.float32), None, None)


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


@pytest.mark.parametrize(
    ("coat", "certainty", "kept"), [(50, 0.9, True), (50, 0.6, False), (10, 0.9, False)]
)
def test_a_dress_counts_as_covered_only_if_it_is_sure_and_much_is_over_it(coat, certainty, kept):
    parsed = figure((coat, Part.OUTER, WHITE), (100 - coat, Part.DRESS, RED))
    parsed.certainty[Part.DRESS] = certainty
    assert redrawing.is_a_covered_dress(parsed) == kept
