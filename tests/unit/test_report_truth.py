"""A report says only what is true, and shows only whom it is about."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

from stylekit import Album, Collection, Comparison, Draft, Drafts, Selection, StylekitError
from stylekit.advice import advise
from stylekit.comparing.folding import Finding
from stylekit.core.draft import BLANK
from stylekit.core.vocabulary import Word
from stylekit.handover.findings import findings_report
from stylekit.report import Report, album_report
from stylekit.report.casting import photo_key
from stylekit.report.facts import Facts
from stylekit.report.parts import ReportPhoto
from stylekit.report.styles import Featured, featured_styles, leaning
from tests.unit.test_handover import HOSTILE, photos_in, photos_of
from tests.unit.test_report_wording import text_of

SECOND = Selection("clients/second")


@pytest.fixture
def album(stylist):
    return Album.of(stylist, SECOND)


def own_photos(report):
    entries = (entry for section in report.shown for entry in section.kept)
    pictures = [*report.cover_photos, *(p for entry in entries for p in entry.pictures)]
    return [picture.tile.outfit.digest for picture in pictures if isinstance(picture, ReportPhoto)]


def test_the_counts_are_those_of_the_filter_and_each_signature_is_in_its_photo():
    sample, edgy = Collection(), Selection().where("style=Edgy", "word=lower:skirt")
    report = Report(Album.of(sample, edgy), {})

    def having(*words):
        return len(sample.lookbook(edgy.where(*(f"word={word}" for word in words))).shown)

    lines = {key: line.text for key, line in report.lines.items()}
    assert lines["about pieces"] == f"{having()} of your {having()} outfits are built on a skirt."
    assert lines["about shoes"].startswith(f"Boots finish {having('shoes:boots')} outfits")
    assert lines["note signature black skirt"] == f"In {having('lower:black')} of your outfits."
    signatures = next(section for section in report.shown if section.name == "signatures")
    for entry in signatures.kept:
        words = {word.name for word in entry.pictures[0].tile.outfit.words}
        assert set(entry.title.text.lower().split(maxsplit=1)) <= words


def test_a_count_of_doubtful_or_often_wrong_words_is_not_said(album):
    def said(name, chance):
        chances = np.zeros((len(album), len(album.vocabulary)), np.float32)
        chances[:17, album.vocabulary.index(Word("lower", "article", name))] = chance
        return list(Facts(album, chances).description().values())

    assert said("dress", 0.95) == ["17 of your 22 outfits are dresses."]
    assert said("dress", 0.6) == said("jumpsuit", 0.95) == []


def test_a_styles_photos_and_count_are_of_outfits_that_wear_what_its_name_says():
    sample = Collection()
    led = Album.of(sample, sample.select("style=Leopard"))
    leopard, others = featured_styles(led, led.probabilities())
    wearing = len(sample.lookbook(sample.select("style=Leopard", "word=leopard")).shown)
    assert leopard.note.startswith(f"Sets the tone in {wearing} of your {len(led)} outfits")
    assert all("leopard" in {w.name for w in t.outfit.words} for t in led.tiles(leopard.members))
    assert others.name == "From your wardrobe"


def test_styles_come_in_the_order_of_the_albums_pie(stylist):
    for folder in ("", *stylist.lookbook().folders.names):
        album = Album.of_folder(stylist, folder)
        pie = [style.name for style in album.dominant]
        names = [s.name for s in featured_styles(album, album.probabilities()) if s.name in pie]
        assert names == [name for name in pie if name in names]


@pytest.mark.parametrize(
    ("sizes", "leaders"),
    [((12, 6, 6), 1), ((10, 9, 5), 2), ((9, 8, 7), 0), ((8, 8, 8), 0)],
)
def test_an_album_leans_only_towards_styles_that_clearly_lead(sizes, leaders):
    sample = Album.of(Collection())
    styles = sample.dominant[:3]
    theta = np.eye(sample.theta.shape[1], dtype="f4")[np.repeat([s.column for s in styles], sizes)]
    featured = [
        Featured(f"style {s.id}", s.name, np.arange(n)) for s, n in zip(styles, sizes, strict=True)
    ]
    assert leaning(replace(sample, theta=theta), featured) == featured[:leaders]
    assert leaning(replace(sample, theta=theta), featured[1:]) == []


def test_a_report_has_no_photo_twice_and_none_of_the_methods_words(home, photos, tmp_path):
    (tmp_path / "ann").mkdir()
    for photo in photos[20:36]:  # too few for styles of their own
        shutil.copy(photo, tmp_path / "ann")
    ann = Collection.from_folder(tmp_path / "ann")
    album = Album.of(ann)
    page = album_report(album, advise(album, Album.of(Collection(), under=ann.lookbook())))
    images = re.findall(r'base64,([^"]+)', page)
    assert len(set(images)) == len(images) > 12
    assert not re.search(r"%|\b(nets|borrowed|shaky|q|fits? no|mixed)\b", text_of(page), re.I)


def test_every_line_can_be_reworded_and_struck(shop):
    album = Album.of(shop, SECOND)
    advice = advise(album, Album.of_folder(shop, "lookbook"))
    report = Report(album, advice)
    unseen = {section.heading.key for section in report.sections if section.is_empty}
    keys = sorted(report.lines.keys() - unseen)
    assert {"about", "style", "swatch", "signature", "outfit", "reason", "buy", "total"} <= {
        key.split()[0] for key in keys
    }
    Drafts(album).save(Draft(wordings=tuple((key, f"[{key}]") for key in keys)))
    shop.index()
    draft = Drafts(Album.of(shop, SECOND)).load()
    assert set(re.findall(r"\[(.*?)\]", text_of(album_report(album, advice, draft)))) == set(keys)
    nothing = text_of(album_report(album, advice, replace(draft, struck=tuple(keys))))
    assert nothing == "Second: style summary Second"


def test_an_empty_album_is_refused_plainly(stylist):
    with pytest.raises(StylekitError, match="no photos"):
        album_report(Album.of(stylist, Selection(favourites=True)), {})


def test_a_struck_photo_is_replaced_and_no_other_moves(stylist):
    album = Album.of(stylist)
    before = own_photos(Report(album, {}))
    after = own_photos(Report(album, {}, Draft().strike(photo_key(before[0]))))
    assert after[1:] == before[1:]
    assert after[0] not in before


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
    found.main_findings = [Finding(next(row for row in found.rows if 0 < row.a < row.b))]
    page = findings_report(found, Draft(title=HOSTILE))
    assert photos_in(page)
    assert photos_in(page) <= photos_of(shop, "clients/first")
    assert "<script" not in page


def test_a_mix_that_is_left_out_says_why(stylist):
    def mix(album, draft=BLANK):
        return next(s for s in Report(album, {}, draft).sections if s.name == "pie")

    whole = Album.of(Collection())
    assert mix(whole).is_empty
    assert re.match(
        rf"The report's styles lead only [\d,]+ of the {len(whole):,}", mix(whole).why_empty
    )
    keys = tuple(f"style {style.id}" for style in stylist.lookbook().styles)
    assert "two named styles" in mix(Album.of(stylist, SECOND), Draft(struck=keys)).why_empty
