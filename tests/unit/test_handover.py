"""Reports, charts and tables that leave the app."""

import base64
import csv
import io
import pickle
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from PIL import Image, PngImagePlugin

from stylekit import Collection, Comparison, Settings, Trends
from stylekit.advice import advise
from stylekit.albums import Album
from stylekit.albums.drafts import Drafts, logo_of
from stylekit.core.draft import Draft
from stylekit.core.spreadsheets import TABLE_FORMATS
from stylekit.filters.conditions import Condition
from stylekit.filters.selection import Selection
from stylekit.handover.charts import comparison_chart, pie_chart, stacked_chart, trend_chart
from stylekit.handover.moodboard import moodboard
from tests.unit.fake import LEVELS

HOSTILE = "=$a$ <script>"


def photos_in(page):
    return {base64.b64decode(data) for data in re.findall(r'jpeg;base64,([^"]+)', page)}


def photos_of(collection, folder):
    album = Album.of_folder(collection, folder)
    return {tile.photo for tile in album.tiles(np.arange(len(album)))}


def folders_pictured(page, collection):
    """Return the folders of a report's whole photos, by the number that each has at its top."""
    images = re.findall(r'class="photo"[^>]*base64,([^"]+)', page)
    pixels = (np.asarray(Image.open(io.BytesIO(base64.b64decode(image)))) for image in images)
    names = (f"{photo[2, photo.shape[1] // 2] // 16 @ LEVELS:04}.jpg" for photo in pixels)
    paths = (next(collection.folder.rglob(name)) for name in names)
    return {path.parent.relative_to(collection.folder).as_posix() for path in paths}


def digests(advice):
    return [tile.outfit.digest for tiles in advice.values() for tile in tiles]


def test_a_report_has_its_sections_the_catalogues_words_and_nothing_else(shop, stylekit, tmp_path):
    def report(*options):
        return stylekit(
            "report", "library", "--where", "folder=clients/second", "--out", out, *options
        )

    out = tmp_path / "report.html"
    code, _, message = report("--suggest-from", "library")
    assert (code, "may hold other clients" in message, out.exists()) == (1, True, False)
    shop.set_sources(["lookbook"])
    without = "--without", "styles", "--without", "pie"
    assert report("--suggest-from", "LIBRARY", "--notes", HOSTILE, *without)[0] == 0
    page = out.read_text(encoding="utf-8")
    assert folders_pictured(page, shop) == {"lookbook", "clients/second"}
    assert re.findall("<h2>(.*?)<", page) == [
        "Your style in short",
        "Your palette",
        "Signature pieces",
        "Outfits",
        "Suggestions",
        "Shopping list",
    ]
    words = re.sub(r'base64,[^"]+', "", page)
    assert re.search(
        r'shop.example/(\d+)"[^>]*>Item &lt;\1&gt;</a></h3>\s*<p class="price">\$\1</p>\s*<p>Goes',
        words.replace(",", ""),
    )
    assert all(own.startswith("https://shop.") for own in re.findall('href="(.*?)"', words))
    assert not re.search(r"<script|javascript|\.jpg|clients|Acme|Bolt", words)


def test_pins_drops_and_swaps_change_only_their_own_place_and_are_kept_per_client(stylist):
    album, sample = Album.of_folder(stylist, "clients/first"), Collection()
    source = Album.of(sample, under=stylist.lookbook())
    before = digests(advise(album, source))
    draft = Draft(author="Studio", notes="Private").swap(before[1]).drop(before[3]).pin(before[4])
    Drafts(album).save(draft)
    again = Collection("library")
    assert Drafts(Album.of(again, again.select("folder=CLIENTS/first"))).load() == draft
    assert Drafts(Album.of_folder(again, "clients/second")).load() == Draft(author="Studio")
    after = digests(advise(album, source, draft))
    assert after[1] not in before
    assert [after[0], *after[2:]] == [before[0], before[2], *before[4:]]
    hats = Album.of(sample, sample.select("word=beanie"), stylist.lookbook())
    assert before[4] in digests(advise(album, hats, draft))
    assert before[4] not in digests(advise(album, Album.of_folder(stylist, "lookbook"), draft))


def test_a_logo_loses_its_metadata():
    (about := PngImagePlugin.PngInfo()).add_text("Author", "secret")
    Image.new("RGBA", (2000, 500)).save(file := io.BytesIO(), "PNG", pnginfo=about)
    logo = Image.open(io.BytesIO(base64.b64decode(logo_of(file.getvalue()))))
    assert (logo.size, logo.info) == ((600, 150), {})


def test_charts_keep_names_as_text_and_come_with_their_numbers(shop):
    shop.rename_style(shop.lookbook().by_share[0].id, HOSTILE)
    album, found = (
        Album.of(shop),
        Comparison.of(shop, Selection().where(Condition("style", "=", HOSTILE))),
    )
    assert Condition.parse(str(named := Condition("style", "=", HOSTILE))) == named
    trends = Trends(album, "added", "year")
    line = [row.feature for row in trends.rows if row.feature.title == HOSTILE]
    charts = (
        pie_chart(album),
        stacked_chart(Trends(album, "added")),
        comparison_chart(trends, [row for row in trends.rows if row.feature in line]),
        trend_chart(trends, line),
    )
    names_a_side = ElementTree.fromstring(comparison_chart(found).file("svg"))
    assert HOSTILE in "".join(names_a_side.itertext())
    for chart in charts:
        assert HOSTILE in "".join(ElementTree.fromstring(chart.file("svg")).itertext())
        assert any(
            "'" + HOSTILE in row for row in csv.reader(io.StringIO(chart.file("csv").decode()))
        )
    assert pd.read_csv(io.BytesIO(charts[0].file("csv"))).percent.sum() == 100
    board = Image.open(io.BytesIO(moodboard(album.tiles(np.arange(5)), HOSTILE).file("png")))
    assert np.asarray(board.convert("L")).std() > 30


def test_tidy_tables_and_arrays_agree_with_the_export(shop):
    shop.rename_style(shop.lookbook().by_share[0].id, HOSTILE)
    where = ["folder=clients/first", "price<900"]
    lines = {r.path: r.outfit for r in shop.export(shop.select(where)) if not r.copy_of}
    outfits, words, arrays = (
        shop.to_dataframe(where),
        shop.to_dataframe(where, words=True),
        shop.to_arrays(where),
    )
    assert list(outfits.path) == arrays.paths == sorted(lines)
    assert list(outfits.Price) == [int(path[-8:-4]) for path in arrays.paths]
    assert set(outfits.taken) == {"2023", "2024"}
    assert "table.Style" in outfits
    np.testing.assert_allclose(
        outfits[[f"share: {name}" for name in arrays.styles]], arrays.theta, atol=1e-6
    )
    for at, (path, own) in enumerate(words.groupby("path")):
        assert list(zip(own.region, own.group, own.word, strict=True)) == lines[path].words
        assert np.abs(arrays.looks[at] - lines[path].analysis.look).max() < 0.003
    assert (list(arrays.phi["shoes"].index), arrays.phi["shoes"].columns[0]) == (
        arrays.styles,
        "shoes:boots",
    )
    parquet, text = TABLE_FORMATS["parquet"].encode([words]), TABLE_FORMATS["csv"].encode([outfits])
    pd.testing.assert_frame_equal(pd.read_parquet(io.BytesIO(parquet)), words)
    assert "'" + HOSTILE in set(pd.read_csv(io.BytesIO(text))["style"])
    assert len(shop.to_dataframe("price<0", words=True)) == 0


def test_a_fits_record_repeats_it(stylist):
    record = stylist.fit_record()
    again = Collection.from_folder(stylist.folder, "again", Settings(**record["settings"]))
    assert (again.fit_record(), record["outfits"]) == (record, 110)
    np.testing.assert_array_equal(again.to_arrays().theta, stylist.to_arrays().theta)


def test_styles_and_outfits_are_pictures_in_a_notebook_and_still_plain_values(stylist, photos):
    book = stylist.lookbook()
    style, (upload,) = book.by_share[0], stylist.describe(photos[150:151])
    assert len(photos_in(style._repr_html_())) == 6
    assert photos_in(book.outfit(0)._repr_html_()) == {book.tiles([0])[0].photo}
    assert photos_in(upload.outfit._repr_html_()) == {upload.thumbnail}
    assert pickle.loads(pickle.dumps(style)) == replace(style)
