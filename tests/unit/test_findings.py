"""The findings of one album, and the slides of all findings."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np

from stylekit import Album, Collection, Comparison, Findings, Trends, Word
from stylekit.comparing.folding import Finding
from stylekit.core.dates import PhotoDate
from stylekit.handover import slide_layout, slides
from stylekit.handover.charts import pie_chart, stacked_chart
from tests.support import json_lines
from tests.unit.test_handover import HOSTILE, photos_of


def text_of(chart):
    return "".join(ElementTree.fromstring(chart.file("svg")).itertext())


def ranking(findings, key):
    return next((found for found in findings.rankings if found.key == key), None)


def test_every_figure_is_a_count_of_outfits_and_every_photo_shows_its_piece(home):
    findings = Findings.of(Collection(), "style=Leopard")
    album = findings.album
    worn = [set(tile.outfit.words) for tile in album.tiles(np.arange(len(album)))]
    assert ranking(findings, "distinctive").against == "in the rest of Sample"
    assert ranking(findings, "distinctive").facts[0].feature.phrase == "leopard-print coats"
    for found in findings.rankings:
        for fact, tiles in zip(found.facts, found.tiles, strict=True):
            assert fact.outfits == sum(set(fact.feature.words) <= words for words in worn)
            assert all(set(fact.feature.words) <= set(tile.outfit.words) for tile in tiles)


def test_a_filter_is_no_finding_and_a_style_reads_the_same_through_one(home):
    whole, denim = Findings.of(Collection()), Findings.of(Collection(), "style=Denim")
    (style,) = denim.sizes
    assert denim.headline == f"Denim leads in {style.size} of all {len(whole.album):,} outfits"
    assert denim.of_style(style).key_pieces == whole.of_style(style).key_pieces != []
    chosen = Findings.of(Collection(), ["word=jeans", "word=black"])
    assert not any(fact.share == 1 for found in chosen.rankings for fact in found.facts)
    assert not any("jeans" in f.feature.phrase for f in ranking(chosen, "distinctive").facts)
    assert "Black is in" not in chosen.colours


def test_chance_makes_nothing_distinctive_and_a_planted_pair_is_found(home):
    album, random = Album.of(Collection()), np.random.default_rng(0)
    words, worn = album.vocabulary, np.unpackbits(album.word_bits(), axis=1)
    for region in ("outer", "lower", "shoes"):
        columns = [k for k, word in enumerate(words) if word.region == region]
        worn[:, columns] = random.permutation(worn[:, columns])

    def findings():
        bits = np.packbits(worn, axis=1)
        return Findings(replace(album, word_bits=lambda: bits, stored=None))

    assert not ranking(findings(), "together")
    shorts, blazer = Word("lower", "article", "shorts"), Word("outer", "article", "blazer")
    worn[:, words.index(blazer)] |= worn[:, words.index(shorts)]
    assert ranking(findings(), "together").facts[0].feature.phrase == "blazers with shorts"


def test_an_outfit_with_no_shoes_in_view_is_never_called_unusual(home):
    album = Album.of(Collection())
    assert len({found.caption for found in Findings(album).unusual}) == 6
    bits = album.word_bits() & np.packbits([word.region != "shoes" for word in album.vocabulary])
    cut = Findings(replace(album, word_bits=lambda: bits))
    assert not cut.unusual and "whole figure" in cut.notices[-1]


def test_the_command_lists_them_and_a_tiny_album_has_slides(stylist, stylekit, tmp_path):
    lines = json_lines(stylekit("findings", "library", "--json")[1])
    styles = [line for line in lines if line["kind"] == "style"]
    assert {s["name"]: s["outfits"] for s in styles} == {
        style.name: style.size for style in stylist.lookbook().by_share
    }
    assert {"pieces", "combinations"} <= {line["kind"] for line in lines}
    out, where = tmp_path / "slides.pdf", ("--where", "word=leopard print")
    code, _, said = stylekit("findings", "library", *where, "--out", out)
    assert (code, "too few" in said.lower(), out.read_bytes()[:4]) == (0, True, b"%PDF")


def test_a_slide_keeps_names_as_text_and_shows_no_other_clients_photo(shop, monkeypatch):
    shown, picture_of = set(), slide_layout.picture_of
    monkeypatch.setattr(slide_layout, "picture_of", lambda t: shown.add(t.photo) or picture_of(t))
    found = Comparison.of(shop, ["folder=clients/first", "word=lower:trousers"])
    commoner_in_the_rest = next(row for row in found.rows if 0 < row.a < row.b)
    slides.finding_slide(found, Finding(commoner_in_the_rest)).file("svg")
    assert shown and shown <= photos_of(shop, "clients/first")

    shop.rename_style(shop.lookbook().by_share[0].id, HOSTILE)
    findings = Findings.of(shop, "price<=987")
    style = findings.album.lookbook.style_called(HOSTILE)
    text = text_of(slides.style_slide(findings, style))
    assert HOSTILE in text and "a selection" in text and not re.search(r"price|987", text)


def test_a_pie_and_a_count_of_styles_each_say_what_they_measure_and_leave_out(home):
    album = Album.of(Collection())
    findings, left_out = Findings(album), len(album.unstyled)
    overview, pie = text_of(slides.overview_slide(findings)), pie_chart(album)
    assert "leads in" in overview and "%" not in overview
    assert left_out and f"Hard to place: {left_out}" in overview
    assert sum(findings.sizes.values()) + left_out == len(album)
    assert "Shares of the mix" in text_of(pie) and f"leaves out {left_out} outfits" in text_of(pie)
    assert sum(row[-1] for row in pie.numbers()[1:]) == len(album)
    dates = [PhotoDate(str(2023 + k % 2), "path") for k in range(len(album))]
    over_time = text_of(stacked_chart(Trends(replace(album, dates=lambda: dates))))
    assert "each style leads" in over_time and "hard to place" in over_time


def test_a_small_album_has_counts_and_no_slide_for_a_style_of_a_few_photos(stylist):
    findings = Findings.of(stylist, ["folder=clients/first", "taken=2023"])
    titles = [slide.title for slide in slides.slides_of(findings)]
    of_styles = [title for title in titles[1:] if " leads in " in title]
    assert len(of_styles) == sum(size >= 5 for size in findings.sizes.values())
    assert len(of_styles) < len(findings.sizes)
    assert all("of 22 outfits" in title for title in titles)
