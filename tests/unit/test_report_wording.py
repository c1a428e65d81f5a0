"""What is handed over keeps filters private, reads plainly, and shows the right photos whole."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

from stylekit import Collection, Comparison, Selection, Trends
from stylekit.albums import Album
from stylekit.core.draft import Draft
from stylekit.handover.charts import comparison_chart, pie_chart, stacked_chart, trend_chart
from stylekit.handover.findings import findings_report
from stylekit.handover.moodboard import moodboard
from stylekit.handover.titles import search_board
from stylekit.report import Report, album_report, report_file_name
from stylekit.teaching import Teacher
from tests.unit.fake import draw_photo

PRIVATE = re.compile(r"price|\b987\b|brand|acme|folder|clients|filter", re.IGNORECASE)


def text_of(page):
    return " ".join(re.sub(r"<style>.*</style>|<[^>]+>", " ", page, flags=re.DOTALL).split())


@pytest.mark.parametrize("condition", ["price<=987", "brand!=Acme", "folder=clients/first"])
def test_a_filter_on_a_column_or_a_folder_is_only_called_a_selection(shop, condition):
    selection = Selection().where(condition)
    album = Album.of(shop, selection)
    trends = Trends(album, "added", "year")
    sides = (Album.of(shop, selection.where(word)) for word in ("word=black", "word!=black"))
    comparison = Comparison(*sides)
    charts = (
        pie_chart(album),
        stacked_chart(trends),
        trend_chart(trends),
        comparison_chart(comparison),
    )
    pages = album_report(album, {}), findings_report(trends), findings_report(comparison)
    for text in (report_file_name(album), *(c.title for c in charts), *map(text_of, pages)):
        assert not PRIVATE.search(text)
        assert "a selection" in text
    assert not PRIVATE.search(comparison_chart(comparison).file("csv").decode())


def test_what_a_comparison_is_grouped_by_stays_its_subject(shop):
    comparison = Comparison.of(shop, ["price<=987", "brand=Acme"], ["price<=987"])
    title = "Brand: Acme against the rest of library (a selection)"
    assert comparison_chart(comparison).title == title


@pytest.mark.parametrize(
    ("conditions", "phrase"),
    [
        (["taken=2024", "price<987"], "taken in 2024"),
        (["taken>=2023-06"], "taken in or after June 2023"),
        (["taken<2024-01-15"], "taken before 15 January 2024"),
        (["taken=2023", "taken=2024"], "taken in 2023 or taken in 2024"),
        (["style=mine", "word!=lower:dress"], "in the Mine style, without a dress"),
        (["favourite=no"], "besides favourites"),
    ],
)
def test_a_filter_that_a_client_may_see_is_put_in_plain_words(shop, conditions, phrase):
    whole = Album.of_folder(shop, "clients/first")
    shop.rename_style(whole.dominant[0].id, "Mine")
    album = Album.of(shop, Selection("clients/first").where(*conditions))
    assert re.search(rf"of a selection of \d+ outfits? {phrase}\.", album_report(album, {}))
    assert phrase[:13] in report_file_name(album)
    assert report_file_name(album, Draft("Spring")) != report_file_name(whole, Draft("Spring"))


def test_a_strike_does_not_pass_to_a_merged_or_split_style(stylist):
    def style_keys():
        return {key for key in Report(Album.of(stylist), {}).lines if key.startswith("style ")}

    before, teacher = style_keys(), Teacher(stylist)
    merged = teacher.merge(*(style.name for style in Album.of(stylist).dominant[:2]))
    stylist.rename_style(merged.id, "Both")
    page = album_report(Album.of(stylist), {}, draft=Draft(struck=tuple(before)))
    assert re.findall("<header><h3>(.*?)<", page)[0] == "Both"
    struck = before | style_keys()
    teacher.split("Both")
    assert any(key.startswith(f"style {merged.id} ") for key in style_keys() - struck)


@pytest.mark.parametrize("turn", [0, 90])
def test_a_wide_product_or_a_tall_figure_keeps_both_its_ends(home, tmp_path, turn):
    def shows_both_ends(image):
        pixels = np.asarray(image.convert("RGB"), int)
        return all((np.abs(pixels - end).max(2) < 20).mean() > 0.002 for end in (toe, heel))

    toe, heel, photo = (255, 0, 255), (0, 255, 0), draw_photo(10).resize((600, 300))
    photo.paste(toe, (0, 0, 90, 300))
    photo.paste(heel, (510, 0, 600, 300))
    (tmp_path / "shoes").mkdir()
    photo.rotate(turn, expand=True).save(tmp_path / "shoes" / "flat.png")
    album = Album.of(Collection.from_folder(tmp_path / "shoes"))
    printed = re.findall(r'jpeg;base64,([^"]+)', album_report(album, {}))
    assert printed
    assert all(shows_both_ends(Image.open(io.BytesIO(base64.b64decode(p)))) for p in printed)
    board = moodboard(album.tiles(np.arange(1)), "Shoes").file("png")
    assert shows_both_ends(Image.open(io.BytesIO(board)))


def test_a_moodboard_leaves_out_the_captions_that_are_for_the_owner(shop):
    shop.set_captions(["brand", "name"])
    (tile,) = Album.of(shop).tiles(np.arange(1))
    assert len(tile.about.caption) == 2
    lines = moodboard([tile], "Spring").file("csv").decode("utf-8-sig").split()
    assert not {"Acme", "Bolt", "Cove"} & set(",".join(lines).split(","))
    assert tile.about.price in lines[-1]


def test_a_searchs_moodboard_has_a_title_that_is_true_and_names_no_column(shop):
    results = shop.search("black trousers, brand=Acme")
    hits, title = search_board(results, list(results))
    assert 0 < len(hits) == results.full < len(results)
    assert title == "black trousers"
    assert search_board(results, results[results.full :])[1] == "Near matches"


def test_a_retitled_report_has_its_folders_name_nowhere(stylist):
    page = album_report(Album.of_folder(stylist, "clients/second"), {}, Draft(title="Bea"))
    assert "second" not in re.sub(r'base64,[^"]+', "", page).lower()
