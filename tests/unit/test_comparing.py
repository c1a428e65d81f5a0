"""Comparisons and trends."""

import re
import runpy
import shutil
import sys

import numpy as np
import pytest
from PIL import Image
from scipy.stats import binomtest, fisher_exact

from stylekit import Collection, Comparison, StylekitError, Trends
from stylekit.albums import Album
from stylekit.comparing import statistics
from stylekit.comparing.survey import Survey
from stylekit.comparing.trends import style_trends
from stylekit.core.vocabulary import Word
from stylekit.filters import buckets
from stylekit.handover.charts import stacks_of
from stylekit.tables.table import Column
from tests.support import CHECKOUT, json_lines

BOOTS = Word("shoes", "article", "boots")


@pytest.fixture
def street(home):
    """The sample, with a table in which boots rise from 2019 and are the mark of one brand."""
    sample, random = Collection(), np.random.default_rng(0)
    book = sample.lookbook()
    lines = ["photo,brand,day"]
    for path, boots in zip(
        book.files.first_paths(book.shown), book.has_word(BOOTS)[book.shown], strict=True
    ):
        brand = "Acme" if random.random() < 0.3 + 0.4 * boots else "Bolt"
        year = random.choice([2019, 2020, 2022, 2023], p=[0.1, 0.1, 0.4, 0.4] if boots else None)
        lines.append(f"{path},{brand},{year if len(lines) > 5 else 2018}-05-01")
    sample.attach_table(("t", "\n".join(lines).encode()))
    return sample


def test_intervals_and_tests_agree_with_scipy():
    random = np.random.default_rng(0)
    totals = random.integers(1, 200, (60, 2))
    counts = random.binomial(totals, random.random((60, 1)))
    lows, highs = statistics.wilson(counts[:, 0], totals[:, 0])
    for count, total, low, high, p in zip(
        counts, totals, lows, highs, statistics.fisher(counts, totals), strict=True
    ):
        interval = binomtest(count[0], total[0]).proportion_ci(method="wilson")
        assert (low, high) == pytest.approx(interval, abs=1e-4)
        less, more = (
            fisher_exact([count, total - count], alternative=tail).pvalue
            for tail in ("less", "greater")
        )
        assert p == pytest.approx(min(1, 2 * min(less, more) - (less + more - 1)))
    # Newcombe's (1998) first example.
    interval = statistics.newcombe(np.array([[56, 48]]), np.array([[70, 80]]))
    assert np.ravel(interval) == pytest.approx([0.0524, 0.3339], abs=1e-4)


def survey_of(book, bits, group_of):
    return Survey(book.styles, book.theta, book.words, bits, group_of, 2).differences([0], [1])


def test_random_halves_seldom_differ():
    book, random = Collection().lookbook(), np.random.default_rng(1)
    splits = (
        survey_of(book, book.features.word_bits, random.integers(2, size=len(book.theta)))
        for _ in range(30)
    )
    assert sum(rows[0].is_finding for rows in splits) <= 3


def test_photos_that_stop_at_the_waist_do_not_wear_fewer_boots():
    book, random = Collection().lookbook(), np.random.default_rng(0)
    group_of, worn = (
        random.integers(2, size=len(book.theta)),
        book.features.indicators(len(book.words)),
    )
    cut = (group_of == 1) & (random.random(len(group_of)) < 0.6)
    worn[np.ix_(cut, [word.region == "shoes" for word in book.words])] = False
    (boots,) = (
        r for r in survey_of(book, np.packbits(worn, axis=1), group_of) if r.feature.word == BOOTS
    )
    assert (boots.is_finding, boots.among) == (False, "with the shoes in view")


def test_a_planted_difference_comes_first_with_its_counts_and_photos(street, stylekit):
    first, *_ = json_lines(
        stylekit("compare", "Sample", "--a", "brand=acme", "--b", "brand=Bolt", "--json")[1]
    )
    acme = street.lookbook(street.select("brand=Acme"))
    assert (first["kind"], first["region"], first["name"]) == ("word", "shoes", "boots")
    assert first["a"] == pytest.approx(acme.has_word(BOOTS)[acme.shown].mean(), abs=1e-4)
    assert first["q"] < 0.001 < first["low"] < first["a"] - first["b"] < first["high"]
    rest = Comparison.of(street, "brand=Acme")
    assert (rest.names, rest.rows[0].to_json()) == (["brand: Acme", "the rest of Sample"], first)
    for side in (0, 1):
        tiles = rest.photos(rest.rows[0].feature, side, 1000)
        assert len(tiles) == rest.rows[0].counts[side]
        assert all(BOOTS in tile.outfit.words for tile in tiles)


def test_differences_that_say_the_same_are_one_finding_and_others_are_not(home):
    found = Comparison.of(Collection(), "word=jeans")
    assert len(found.findings) > 30 and len(found.main_findings) == 10
    denim, *others = found.main_findings
    assert {"denim bottoms", "denim"} <= {row.feature.phrase for row in (denim.lead, *denim.folded)}
    folded = {one.lead.feature.phrase: [r.feature.phrase for r in one.folded] for one in others}
    assert "shirt collars" in folded["shirts"] and folded["navy bottoms"] == ["navy"]


def test_what_a_sides_own_filter_fixes_is_no_finding(home):
    def phrases(*sides):
        return {row.feature.phrase for row in Comparison.of(Collection(), *sides).rows}

    assert {"jeans", "skirts", "denim bottoms"} & phrases("word=jeans") == {"denim bottoms"}
    assert {"black", "black tops", "black shoes"} & phrases("word=upper:black") == {"black shoes"}
    styles = Comparison.of(Collection(), "style=Tailored", "style=Edgy")
    assert all(row.feature.word for row in styles.rows) and len(styles.main_findings) == 10
    either = ["style=Tailored", "style=Edgy"]
    assert "the Edgy style" in phrases([*either, "word=boots"], [*either, "word!=boots"])


def test_an_outfit_on_both_sides_counts_on_neither_and_small_groups_say_so(
    shop, stylekit, tmp_path
):
    found = Comparison.of(shop, "price<200", ["price>=150", "price<300"])
    assert (found.sizes, found.verdict) == ([14, 10], "These groups are too small to tell.")
    sides = "--a", "price<100", "--b", "price<200"
    code, _, said = stylekit("compare", "library", *sides, "--out", tmp_path / "slides.pdf")
    assert (code, "no finding" in said, list(tmp_path.glob("*.pdf"))) == (1, True, [])
    for sides, message in ((["price<200"] * 2, "same outfits"), (["price<0"], "no outfits")):
        with pytest.raises(StylekitError, match=message):
            Comparison.of(shop, *sides)


def test_two_collections_are_read_under_the_same_styles_and_a_near_copy_counts_once(
    stylist, photos, tmp_path
):
    (folder := tmp_path / "other").mkdir()
    Image.open(photos[0]).reduce(2).save(folder / "smaller.jpg")
    for photo in photos[150:155]:
        shutil.copy(photo, folder)
    found = Comparison.of(stylist, other=Collection.from_folder(folder))
    assert found.sizes == [109, 5]
    assert {r.feature.title for r in found.rows if not r.feature.word} == {
        s.name for s in stylist.lookbook().by_share
    }


def test_a_trend_lists_what_rises_and_keeps_its_thin_and_empty_periods(street):
    found = Trends.of(street, along="Day", step="year")
    assert found.rising[0].feature.word == BOOTS
    assert re.fullmatch(r"Boots up from \d+% to \d+%", found.main_findings[0].change)
    assert BOOTS not in [row.feature.word for row in found.falling]
    points = found.series(found.rising[0].feature)
    assert [p.period for p in points if p.is_thin] == ["2018", "2021"]
    assert (points[3].share, sum(p.total for p in points)) == (None, len(street.lookbook().shown))
    with pytest.raises(StylekitError, match="no order"):
        Trends.of(street, along="brand")


def test_december_is_in_the_next_years_winter_and_a_bare_year_in_no_season():
    found = buckets.of_dates(["2022-12-05", "2023-02-28", "2023-06-01", "2023", None], "season")
    assert found.labels == ["Winter 2022/23", "Spring 2023", "Summer 2023"]
    assert found.period_of.tolist() == [0, 0, 2, -1, -1]


@pytest.mark.parametrize(
    "ordered",
    [
        "Spring Summer Fall Winter",
        "SS23 AW23 S/S24 FW2024",
        "XS M XL",
        "Drop-2 Drop-10",
        "Feb March Dec",
    ],
)
def test_categories_are_put_in_their_own_order(ordered):
    column = Column("c", "category", sorted(ordered.split())[::-1], np.arange(0))
    assert [column.values[code] for code in buckets.order_of(column)] == ordered.split()


def test_the_example_goes_from_a_folder_to_a_chart(stylist, tmp_path, monkeypatch):
    arguments = stylist.folder / "clients", "first", "second", (chart := tmp_path / "chart.png")
    monkeypatch.setattr(sys, "argv", ["example.py", *map(str, arguments)])
    assert runpy.run_path(CHECKOUT / "docs/example.py")["found"].sizes == [44, 22]
    assert len(Image.open(chart).getcolors(10**6)) > 50


def test_an_albums_chart_over_time_agrees_with_trends(stylist):
    album = Album.of_folder(stylist, "clients")
    stacked, trends = style_trends(album, "taken"), Trends(album)
    assert (stacked.periods, stacked.survey.sizes.tolist()) == (["2023", "2024"], [22, 22])
    shares = {name: shares for name, _, shares in stacks_of(stacked)}
    for style in album.dominant:
        (feature,) = (f for f in trends.survey.features if f.key == f"style {style.id}")
        assert shares[style.name] == [point.share for point in trends.series(feature)]
    assert style_trends(Album.of_folder(stylist, "lookbook"), "taken") is None
