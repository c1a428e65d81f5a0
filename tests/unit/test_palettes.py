"""Palettes: their names, counts and shades agree, and a style's accents survive."""

import numpy as np

from stylekit import Album, Collection, Word
from stylekit.lookbook.palettes import Palette, nearest_name, palette_of
from stylekit.ui import palettes


def palette_for(*outfits, measured="#808080", hem_only=None):
    """Return the palette of outfits such as "upper:colour:red lower:article:jeans"."""
    worn = [[Word(*word.split(":")) for word in outfit.split()] for outfit in outfits]
    words = sorted({word for outfit in worn for word in outfit})
    bits = np.packbits([[word in outfit for word in words] for outfit in worn], axis=1)
    swatches = {region: [(measured, 1.0)] for region in ("upper", "lower", "shoes")}
    return palette_of(bits, words, lambda indices: [swatches] * len(indices), hem_only)


def names(swatches):
    return [swatch.name for swatch in swatches]


def test_every_swatch_of_the_sample_is_counted_by_its_word_and_looks_like_it(home):
    book = Collection().lookbook()
    for style in book.by_share:
        for swatch in book.palette(style).swatches:
            having = book.has_word(Word("global", "colour", swatch.name))[book.gallery(style)]
            assert 2 <= swatch.outfits <= having.sum()
            assert nearest_name(swatch.hex) == swatch.name
    assert len(book.palette(book.style_called("Bold prints")).accents) >= 4
    assert book.palette(book.style_called("Reds")).summary.startswith("red")
    album = Album.shown_by(book)
    assert album.palette.outfits == len(album)


def test_the_text_names_only_what_the_swatches_show():
    palette = palette_for(*["upper:colour:white lower:colour:pink"] * 2, "upper:colour:white")
    assert palette.sentence() == "White, with accents of pink. White is in 3 of 3 outfits."
    for swatch in palette.swatches:  # both were measured as grey, as in deep shade
        assert nearest_name(swatch.hex) == swatch.name
        assert swatch.hex in palettes.compact(palette)
        assert f"<b>{swatch.name.capitalize()}</b><span>{swatch.hex}" in palettes.full(palette)
    assert palette.without(["white"]).sentence() == "Pink is in 2 of 3 outfits."
    assert not (Palette() or Palette().sentence() or palettes.full(Palette()))


def test_blue_is_a_neutral_only_as_denim():
    assert names(palette_for("lower:colour:blue lower:article:jeans").neutrals) == ["blue"]
    assert names(palette_for("lower:colour:blue lower:article:skirt").accents) == ["blue"]


def test_shoes_count_only_alone_and_the_edge_of_a_bottom_never():
    shoes = "shoes:colour:red global:colour:red"
    assert names(palette_for(f"upper:colour:black {shoes}").swatches) == ["black"]
    assert names(palette_for(shoes).swatches) == ["red"]
    cut = palette_for("upper:colour:black lower:colour:blue", hem_only=np.array([True]))
    assert names(cut.swatches) == ["black"]
