"""A style's topic, and the recipe that found it."""

import numpy as np
import pytest

from stylekit import Collection, Selection, Settings, Teacher
from stylekit.core.wording import key_of
from stylekit.lookbook.topics import recipe_of, topic_of


def test_a_found_style_shows_its_own_row_of_phi_when_columns_have_moved(stylist):
    Teacher(stylist).hide(stylist.lookbook().styles[0])
    book, tables = stylist.lookbook(), stylist.to_arrays().phi
    for style in book.styles:
        topic = topic_of(book, style)
        assert topic.is_fitted
        assert {"upper", "lower", "global"} <= topic.regions.keys()
        for region, listed in topic.regions.items():
            row = tables[region].loc[style.name]
            assert [entry.phi for entry in listed] == sorted(
                (row[key_of(entry.word)] for entry in listed), reverse=True
            )
        assert [e.phi for e in topic.regions["lower"][:3]] == list(
            tables["lower"].loc[style.name].nlargest(3)
        )


def test_a_merged_style_is_counted_from_its_gallery_and_an_album_changes_only_shares(stylist):
    merged = Teacher(stylist).merge(*stylist.lookbook().styles[:2])
    book, album = stylist.lookbook(), stylist.lookbook(Selection(folder="lookbook"))
    topic, narrowed = (topic_of(b, b.style(merged.id)) for b in (book, album))
    worn = [w for row in book.gallery(merged) for w in book.outfit(row).words]
    lower = [word for word in worn if word.region == "lower"]
    assert not topic.is_fitted
    assert narrowed.phi == topic.phi
    for word, phi, share, overall, _ in narrowed.regions["lower"]:
        assert phi == pytest.approx(lower.count(word) / len(lower))
        assert share == pytest.approx(np.mean(book.has_word(word)[album.gallery(merged)]))
        assert overall == pytest.approx(np.mean(book.has_word(word)[book.shown]))


def test_the_papers_recipe_keeps_lessons_and_has_no_topic_for_shoes(stylist):
    merged = Teacher(stylist).merge(*stylist.lookbook().styles[:2])
    stylist.rename_style(merged.id, "Mine")
    assert recipe_of(stylist.lookbook().model) == "default"
    stylist.fit(Settings(5, recipe="paper"))
    book = stylist.lookbook()
    assert (recipe_of(book.model), book.style_called("Mine").origin) == ("paper", "merged")
    topics = [topic_of(book, style) for style in book.styles]
    assert {entry.phi for topic in topics for entry in topic.regions.get("shoes", [])} == {None}


def test_borrowed_styles_are_not_said_to_be_of_the_recipe_that_was_asked_for(home, folder):
    small = Collection.from_folder(folder, settings=Settings(recipe="paper"))
    book = small.lookbook()
    assert (small.settings.recipe, recipe_of(book.model)) == ("paper", "default")
    unworn = next(style for style in book.styles if not style.size)
    assert {entry.share for entry in topic_of(book, unworn).regions["lower"]} == {0}
