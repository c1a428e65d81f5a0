"""Garments that are photographed alone are called pieces, and worn ones outfits."""

import io
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from stylekit import Collection
from stylekit.albums import Album
from stylekit.comparing import Comparison
from stylekit.core.analysis import Part, empty_mask
from stylekit.handover.charts import pie_chart
from stylekit.handover.findings import findings_report
from stylekit.report import album_report
from stylekit.sample import shipped
from stylekit.vision import analyser
from tests.unit.fake import FakeAnalyser, draw_photo

PRODUCT_SIZE = (300, 420)


def mask_of(*parts):
    mask, png = empty_mask((len(parts) + 1, 1)), io.BytesIO()
    mask.putdata([Part.BACKGROUND, *parts])
    mask.save(png, "PNG")
    return png.getvalue()


def cut_down(analysis, regions, *parts):
    """Return an analysis with one garment over these regions, and a mask of these parts."""
    words = shipped.model().words
    vector, swatches = (next(iter(held.values())) for held in (analysis.pieces, analysis.swatches))
    is_asked = np.array([word.region in (*regions, "global") for word in words])
    return replace(
        analysis,
        mask_png=mask_of(*parts),
        swatches=dict.fromkeys(regions, swatches),
        pieces=dict.fromkeys(regions, vector),
        probabilities=analysis.probabilities.clip(min=0.01) * is_asked,
    )


class ShopAnalyser(FakeAnalyser):
    """Reads a wider photo as a top with nobody in it."""

    def _analyse(self, pixels):
        analysis = super()._analyse(pixels)
        is_product = pixels.shape[1::-1] == PRODUCT_SIZE
        return cut_down(analysis, ["upper"], Part.UPPER) if is_product else analysis


@pytest.fixture
def mixed(home, tmp_path, monkeypatch):
    monkeypatch.setattr(analyser, "backend", ShopAnalyser)
    for number in range(16):
        image, folder = draw_photo(10 * number), "stock" if number < 10 else "street"
        (tmp_path / "shop" / folder).mkdir(parents=True, exist_ok=True)
        if number < 9:  # one product is on a model
            image = image.resize(PRODUCT_SIZE, Image.Resampling.NEAREST)
        image.save(tmp_path / "shop" / folder / f"{number}.png")
    return Collection.from_folder(tmp_path / "shop")


def words_of(page):
    return re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.DOTALL)


def test_each_album_is_named_by_what_it_holds(mixed):
    stock, street = (Album.of_folder(mixed, folder) for folder in ("stock", "street"))
    assert mixed.tally() == "16 photos"
    assert pie_chart(street).title == "street: 6 outfits by style"
    report = words_of(album_report(stock, {}))
    assert "Style summary of 10 pieces." in report
    assert not re.search("outfit|you wear", report, re.IGNORECASE)
    compared = words_of(findings_report(Comparison(stock, street)))
    assert "With 10 and 6 photos" in compared and "outfit" not in compared.lower()

    products = Collection.from_folder(mixed.folder / "stock")
    assert products.tally() == "10 pieces"
    assert products.lookbook(products.select("taken=1990")).noun == "piece"
    uploads = list(mixed.describe(sorted(products.folder.iterdir())))
    assert Album.of_photos("Uploads", mixed.lookbook(), uploads).noun == "piece"


@pytest.mark.parametrize(
    ("regions", "parts", "caveat"),
    [
        (["upper"], [Part.UPPER], "This is one piece"),
        (["upper", "lower"], [Part.DRESS], "This is one piece"),
        (["upper"], [Part.UPPER, Part.SKIN], "Only the top"),
        (["upper"], [Part.UPPER, Part.HAIR], "Only the top"),
    ],
)
def test_a_garment_alone_is_not_half_of_an_outfit(home, regions, parts, caveat):
    book = Collection().lookbook()
    worn = book.outfit(0)
    outfit = replace(worn, analysis=cut_down(worn.analysis, regions, *parts))
    (said,) = book.caveats(outfit)
    assert said.startswith(caveat)
    book.noun = "piece"  # styles that were found in pieces do not describe whole outfits
    assert bool(book.caveats(outfit)) == (caveat == "Only the top")
