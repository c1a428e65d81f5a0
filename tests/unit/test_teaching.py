"""Styles and words that the user teaches."""

import numpy as np
import pytest

from stylekit import Collection, Selection, StylekitError, Teacher
from stylekit.albums import Album
from stylekit.core.vocabulary import Word
from stylekit.core.wording import shared_phrases
from stylekit.teaching import least_sure, outfits_with
from tests.support import in_store, json_lines

FUR, SHORTS = Word("global", "material", "fur"), Word("lower", "article", "shorts")


def wearing(lookbook, word, count=5):
    rows = lookbook.shown[lookbook.has_word(word)[lookbook.shown]]
    return [lookbook.outfit(row) for row in rows[:count]]


def test_five_photos_teach_a_style_that_is_then_like_any_other(home):
    street = Collection()
    before = street.lookbook()
    style = Teacher(street).teach_style("Client 4", wearing(before, FUR))
    book = street.lookbook()
    assert (book.styles[-1], style.origin) == (style, "taught")
    np.testing.assert_allclose(book.theta.sum(1), 1, atol=1e-5)
    assert book.has_word(FUR)[book.gallery(style)[:40]].mean() > 8 * book.has_word(FUR).mean()
    assert 30 < style.size < len(book.shown) / 4
    other = book.partners(style)[0][0]
    assert (
        book.theta[book.mix({style: 1, other: 1}, 5)][:, [style.column, other.column]].min() > 0.3
    )
    typical = book.outfit(book.gallery(style)[10])
    assert np.isin(book.similar(typical, 12, 0), book.gallery(style)).all()
    street.set_favourite(typical.digest)
    assert Album.of(street, Selection(favourites=True)).dominant[0].id == style.id
    Teacher(street).widen(style, -2)
    assert {*street.lookbook().gallery(style)} < {*book.gallery(style)}
    Teacher(street).undo()
    Teacher(street).undo()
    np.testing.assert_array_equal(street.lookbook().theta, before.theta)


def test_a_listed_name_is_enough_and_verdicts_move_more_than_their_own_photos(home):
    teacher = Teacher(street := Collection())
    style, book = teacher.teach_style("Goth"), street.lookbook()
    assert book.has_word(Word("global", "colour", "black"))[book.gallery(style)].mean() > 0.9
    assert style.size < 0.1 * len(book.shown)
    unsure = least_sure(book, style, 6)
    refined = teacher.teach_style("goth", [], [book.outfit(row) for row in unsure])
    now = street.lookbook()
    assert (refined.id, refined.name) == (style.id, "Goth")
    assert refined.size < style.size - 12
    assert not {*unsure} & {*now.gallery(refined), *least_sure(now, refined, 50)}
    teacher.teach_style("Goth", [book.outfit(unsure[0])])  # a change of mind
    assert unsure[0] in street.lookbook().gallery(refined)


def test_refining_a_found_style_adds_no_style_and_loses_little_of_it(stylist):
    book = stylist.lookbook()
    style, other = book.by_share[:2]
    joins, leaves = book.gallery(other)[-1], book.gallery(style)[-1]
    Teacher(stylist).teach_style(style.name, [book.outfit(joins)], [book.outfit(leaves)])
    now = stylist.lookbook()
    assert [own.id for own in now.styles] == [own.id for own in book.styles]
    assert {*book.gallery(style), joins} - {*now.gallery(style)} == {leaves}


def test_examples_that_cannot_teach_get_a_message_and_change_nothing(stylist, photos, tmp_path):
    (empty := tmp_path / "empty.jpg").touch()
    copy, teacher = stylist.folder / "clients/first/2023/copy.jpg", Teacher(stylist)
    furs = wearing(Collection().lookbook(), FUR)
    for name, yes, no, message in [
        ("Mine", photos[:3], [copy], "both as an example and as not one"),
        ("Beachy", furs[:2], [], "2 examples are too few"),
        ("Mine", [*photos[:3], empty], [], "empty.jpg: the file is empty"),
        ("Mine", [tmp_path / "nowhere.jpg"], [], "nowhere.jpg"),
        (" ", photos[:3], [], "A name needs"),
        ("Mine", photos[:201], [], "200 at most"),
    ]:
        with pytest.raises(StylekitError, match=message):
            teacher.teach_style(name, yes, no)
    with pytest.raises(StylekitError, match="both skirt and trousers"):
        teacher.correct(photos[0], [("lower", "article", name) for name in ("skirt", "trousers")])
    with pytest.raises(StylekitError, match="is a word already"):
        teacher.teach_word("Belt", photos[:3])
    assert in_store("library", "SELECT * FROM edits") == []


def test_a_taught_word_works_wherever_words_do(home):
    street = Collection()
    word = Teacher(street).teach_word("Cut-offs", wearing(unread := street.lookbook(), SHORTS, 8))
    book = street.lookbook()
    rows = outfits_with(book, word)
    assert book.has_word(SHORTS)[rows[:50]].mean() > 5 * book.has_word(SHORTS).mean()
    assert [word in book.outfit(row).words for row in range(300)] == [*book.has_word(word)[:300]]
    first, second = map(book.outfit, rows[:2])
    assert word in book.scheme.outfits({"": unread.outfit(rows[20]).analysis})[""].words
    assert shared_phrases(first.words, second.words)[0] == "Cut-offs"
    assert street.search("cut-offs with boots")[:1][0].shares == ["Cut-offs", "boots"]
    style = book.style_of(first.theta)
    assert rows[0] in book.gallery(style, [word]) and word in book.galleries.words_in(style)
    Teacher(street).teach_word("cut-offs", [], [first])
    assert word not in street.lookbook().outfit(rows[0]).words
    Teacher(street).forget_word("CUT-OFFS")
    assert street.lookbook().words == street.lookbook().model.words


def test_a_house_list_means_the_same_elsewhere_and_brings_no_photo(stylist):
    house = Collection()
    examples = wearing(house.lookbook(), FUR)
    theirs = Teacher(house).teach_style("Plush", examples)
    word = Teacher(house).teach_word("Furry", examples)
    assert Teacher(stylist).adopt(house) == ["Plush", "Furry"]
    Teacher(stylist).adopt(house, ["plush"])
    book = stylist.lookbook()
    assert [style.name for style in book.styles if style.origin == "taught"] == ["Plush"]
    under_theirs = book.infer_theta(house.lookbook().scheme)[:, theirs.column]
    assert np.isclose(book.theta[book.shown, -1], under_theirs, atol=1e-4).mean() > 0.9
    assert book.has_word(word).any()
    assert in_store("library", "SELECT picture FROM edits WHERE picture NOT NULL") == []


def test_the_commands_teach_list_and_export(stylist, stylekit):
    paths = [stylist.lookbook().paths(row)[0] for row in range(4)]
    examples = [word for path in paths[:3] for word in ("--example", path)]
    name = "=1+1 [b]"
    assert stylekit("teach", "library", name, *examples, "--not", stylist.folder / paths[3])[0] == 0
    assert stylekit("teach", "library", "smocked", "--word", *examples)[0] == 0
    styles = json_lines(stylekit("styles", "library", "--json")[1])
    assert (styles[-1]["name"], styles[-1]["origin"]) == (name, "taught")
    assert set(styles[0]["words"][0]) == {"region", "group", "name", "share", "overall"}
    lines = {line["path"]: line for line in json_lines(stylekit("export", "library")[1])}
    assert [lines[path]["style"] == name for path in paths] == [True, True, True, False]
    assert "smocked" in [word["name"] for word in lines[paths[0]]["attributes"]]
    shown = [line for line in lines.values() if line["status"] == "ok" and not line["copy_of"]]
    for style in styles:
        assert style["size"] == sum(line["style"] == style["name"] for line in shown)
    assert f",'{name}," in stylekit("export", "library", "--format", "csv")[1]
    assert stylekit("merge", "library", styles[0]["name"], styles[1]["name"])[0] == 0
    third = json_lines(stylekit("styles", "library", "--json")[1])[1]  # it may be described anew
    assert stylekit("split", "library", third["name"])[0] == 0
    assert stylekit("hide", "library", name)[0] == 0
    assert stylekit("move", "library", paths[0])[0] == 0
    assert stylekit("correct", "library", paths[0], "--add", "lower:kilt")[0] == 0
    assert "Undone: Corrected a photo: kilt" in stylekit("undo", "library")[2]
    assert len(stylekit("styles", "library")[1].splitlines()) == len(styles) - 1
    code, _, message = stylekit("split", "library", "Nothing")
    assert code == 1 and "There are: " in message
