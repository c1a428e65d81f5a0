"""Names in any script, in charts that are saved as pictures."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from anyascii import anyascii
from PIL import Image

from stylekit.handover.figures import Chart, shortened

# Matplotlib gives this warning whenever it draws a box.
pytestmark = pytest.mark.filterwarnings("error:Glyph .* missing")


def chart(name):
    """A chart with the name in every place that can hold one."""

    def draw(figure):
        axes = figure.subplots()
        figure.legend(axes.plot([0, 1]), [name], loc="outside right center")
        axes.set_yticks([0.5], [name])
        axes.text(0.5, 0.5, name)

    return Chart(name, list, draw)


def pixels(name):
    return np.asarray(Image.open(io.BytesIO(chart(name).file("png"))).convert("L"))


@pytest.mark.parametrize(
    "character",
    ["连", "這", "き", "봄", "ے", "क", "ผ", "👗"],
    ids=["simplified", "traditional", "kana", "hangul", "urdu", "hindi", "thai", "emoji"],
)
def test_characters_are_drawn_as_themselves(character):
    assert not np.array_equal(pixels(character), pixels(anyascii(character)))


def test_arabic_letters_are_joined():
    def ink_width(name):
        drawn = Chart(name, list, lambda figure: None).file("png")
        return np.ptp(np.nonzero(np.asarray(Image.open(io.BytesIO(drawn)).convert("L")) < 128)[1])

    assert ink_width("س" * 8) < 0.8 * ink_width("\u200c".join("س" * 8))


@pytest.mark.parametrize(
    ("name", "drawn_as"),
    [
        ("བོད", "bod"),
        ("\U0001d4e2ilk", "Silk"),
        ("a\ue123\uf8ffb", "ab"),
        ("a\tb\rc\x07d", "a b c d"),
    ],
)
def test_what_no_font_has_is_respelled_and_never_a_box(name, drawn_as):
    np.testing.assert_array_equal(pixels(name), pixels(drawn_as))


def test_an_svg_keeps_the_name_for_its_viewers_fonts():
    text = "".join(ElementTree.fromstring(chart("བོད 春 👗\x07").file("svg")).itertext())
    assert text.count("བོད 春 👗") == 4


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("sixsix", "sixsix"),
        ("seventy", "seven…"),
        ("连衣裙", "连衣裙"),
        ("春季连衣裙", "春季…"),
        ("ab👩\u200d👩\u200d👧🇯🇵🇫🇷", "ab👩\u200d👩\u200d👧…"),
        ("ที่" * 7, "ที่" * 5 + "…"),
    ],
)
def test_names_are_cut_by_width_and_between_whole_characters(text, expected):
    assert shortened(text, 6) == expected
