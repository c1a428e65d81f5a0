"""A report says only what is true, and shows only whom it is about."""

import re
from dataclasses import replace

import numpy as np
import pytest
from markupsafe import escape

from stylekit import Collection, Comparison, Selection
from stylekit.advice import advise
from stylekit.albums import Album
from stylekit.albums.absence import is_surely_absent
from stylekit.albums.wardrobe import Wardrobe
from stylekit.core.draft import Draft
from stylekit.core.reliability import HINT
from stylekit.core.vocabulary import Word
from stylekit.handover.findings import findings_report
from stylekit.report import album_report, lines_of
from tests.unit.test_handover import HOSTILE, photos_in, photos_of

SECOND = Selection("clients/second")


def words_of(page):
    return re.sub(r'base64,[^"]+', "", page)


def suggested(advice):
    return {tile.outfit.digest: tile for tiles in advice.values() for tile in tiles}


@pytest.fixture
def client(home, photos, tmp_path):
    """Twelve outfits, which use the sample's styles."""
    for photo in photos[20:32]:
        (tmp_path / "ann").mkdir(exist_ok=True)
        (tmp_path / "ann" / photo.name).write_bytes(photo.read_bytes())
    return Collection.from_folder(tmp_path / "ann")


def test_an_absence_takes_both_a_high_recall_and_enough_photos():
    assert is_surely_absent(recall=0.95, usual_share=0.25, photos=30)
    assert not is_surely_absent(recall=0.95, usual_share=0.25, photos=5)
    assert not is_surely_absent(recall=0.6, usual_share=0.25, photos=300)


def test_an_article_is_called_absent_only_if_no_photo_hints_at_it():
    sample, glasses = Album.of(Collection()), Word("global", "accessory", "sunglasses")
    chances = sample.probabilities()[:, sample.vocabulary.index(glasses)]
    without, unsure = np.flatnonzero(chances < HINT), np.flatnonzero(abs(chances - 0.3) < 0.1)

    def is_absent(indices):
        album = replace(
            sample,
            stored=None,
            theta=sample.theta[indices],
            tiles=lambda some: sample.tiles(indices[some]),
        )
        return Wardrobe(album).is_surely_absent(glasses)

    assert is_absent(without[:30])
    assert not is_absent(without[:3])
    assert not is_absent(np.append(without[:30], unsure[0]))


@pytest.mark.parametrize(
    ("condition", "phrase"),
    [
        ("word!=boots", "without boots"),
        ("word!=black", "without black"),
        ("word=lower:trousers", "with trousers"),
    ],
)
def test_a_filtered_report_names_its_filter_and_misses_nothing_that_it_hides(
    stylist, condition, phrase
):
    album = Album.of(stylist, SECOND.where(condition))
    everything = Album.of(stylist, SECOND)
    hints = everything.probabilities() >= HINT
    gaps = Wardrobe(album).gaps
    assert gaps
    for gap in gaps:
        columns = [everything.vocabulary.index(word) for word in gap.piece.words]
        assert not hints[:, columns].all(1).any()
    assert f"outfits {phrase}." in album_report(album, {})


def test_every_line_can_be_struck_and_a_struck_piece_is_not_offered(client, monkeypatch):
    monkeypatch.setattr("stylekit.handover.page.uncropped", lambda tile: tile)  # it is slow
    album, source = Album.of(client), Album.of(Collection(), under=client.lookbook())
    advice = advise(album, source)
    lines, whole = lines_of(album, advice), album_report(album, advice)
    assert {key.split()[0] for key in lines} >= {"colours", "signature", "style", "gap", "reason"}
    for key in lines:
        assert len(album_report(album, advice, draft=Draft().strike(key))) < len(whole)
    gap = Wardrobe(album).gaps[0]
    draft = Draft().strike(gap.key)
    assert whole.count(escape(gap.sentence)) == 2
    assert escape(gap.sentence) not in album_report(
        album, advise(album, source, draft), draft=draft
    )


def test_a_pin_gets_its_reason_anew(client):
    source = Album.of(Collection(), under=client.lookbook())
    style = Album.of(client).dominant[0]
    digest = advise(Album.of(client), source)[style.name][0].outfit.digest
    kept_by_0_2 = Draft.from_json({"pins": [[digest, style.name, "New to you: blazer."]]})
    client.rename_style(style.id, "Weekend")
    hats = Album.of(Collection(), Selection().where("word=turban"), client.lookbook())
    advice = advise(Album.of(client), hats, kept_by_0_2)
    assert "Weekend" in suggested(advice)[digest].reason
    assert not re.search(
        f"New to you|{style.name}", words_of(album_report(Album.of(client), advice))
    )


def test_a_product_is_never_offered_as_what_its_category_rules_out(stylist):
    def report(category):
        rows = (f"{path.name},Item,{category}" for path in stylist.folder.glob("lookbook/*"))
        stylist.attach_table(("t.csv", "\n".join(["photo,name,category", *rows]).encode()))
        album, source = Album.of(stylist, SECOND), Album.of_folder(stylist, "lookbook")
        return " ".join(tile.reason for tile in suggested(advise(album, source)).values())

    garments = r"\b(dress|trousers|coat|jeans|skirt|blazer)\b"
    assert re.search(garments, report("New in"))
    assert not re.search(garments, report("Tshirts"))


@pytest.mark.parametrize(
    ("a", "b", "printable"),
    [
        ("folder=clients/first", [], [0]),
        ("folder=clients/first", "price>100", [0]),
        ("folder=clients/first", "folder=clients", [0]),
        ("taken=2024", "folder=clients/second", [1]),
        ("brand=Acme", "price<900", [0]),
        ("brand=Acme", "brand=Bolt", [0, 1]),
        ("folder=clients/first/2023", "folder=clients/first/2024", [0, 1]),
    ],
)
def test_a_side_that_could_be_anyones_is_not_printed(shop, a, b, printable):
    assert Comparison.of(shop, a, b).printable_sides == printable


@pytest.mark.parametrize("rest", [[], ["word!=lower:trousers"]])
def test_a_report_against_the_rest_shows_no_other_clients_photo(shop, rest):
    found = Comparison.of(shop, ["folder=clients/first", "word=lower:trousers"], rest)
    page = findings_report(found, Draft(title=HOSTILE))
    assert photos_in(page)
    assert photos_in(page) <= photos_of(shop, "clients/first")
    assert "<script" not in page
