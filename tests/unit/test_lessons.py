"""Merging, splitting, hiding and correcting, and how lessons outlast everything else."""

import shutil
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from stylekit import Collection, Settings, StylekitError, Teacher
from stylekit.core.vocabulary import Word
from stylekit.sample import shipped
from stylekit.store.fits import publish
from stylekit.store.layout import folder_of
from stylekit.store.opening import open_database
from tests.support import exported

KILT = Word("lower", "article", "kilt")


def galleries(collection):
    book = collection.lookbook()
    return {style.id: set(book.digests[book.gallery(style)].astype(str)) for style in book.styles}


def overlap(first, second):
    return 2 * len(first & second) / (len(first) + len(second))


def test_a_merge_adds_up_and_a_split_divides(stylist):
    book, teacher = stylist.lookbook(), Teacher(stylist)
    first, second, third = book.by_share[:3]
    stylist.rename_style(second.id, "Goes with it")
    merged = teacher.merge(first, "goes with it")
    now = stylist.lookbook()
    both = book.theta[:, first.column] + book.theta[:, second.column]
    np.testing.assert_allclose(now.theta[now.styled, merged.column], both[now.styled], atol=1e-5)
    assert (merged.id, len(now.styles), now.notices) == (first.id, 4, [])
    assert now.galleries.name_holds(merged, now.gallery(merged)).mean() >= 0.6
    whole = galleries(stylist)[third.id]
    larger, smaller = teacher.split(third)
    assert (larger.id, larger.name != smaller.name) == (third.id, True)
    assert larger.size >= smaller.size >= 3
    assert overlap(galleries(stylist)[larger.id] | galleries(stylist)[smaller.id], whole) > 0.9
    with pytest.raises(StylekitError, match="two different styles"):
        teacher.merge(merged, merged.name)
    with pytest.raises(StylekitError, match="needs 2 styles"):
        teacher.merge(*stylist.lookbook().styles)


def test_a_hidden_style_hides_no_photo_and_pads_no_other(stylist):
    book, teacher = stylist.lookbook(), Teacher(stylist)
    teacher.hide(style := book.by_share[0])
    now = stylist.lookbook()
    assert now.style(style.id) is None and [own.id for own in now.hidden] == [style.id]
    assert len(now.shown) == len(book.shown) == sum(s.size for s in now.styles) + len(now.unstyled)
    assert {*np.flatnonzero(book.theta[:, style.column] > 0.9)} & {*book.shown} <= {*now.unstyled}
    teacher.show_again(style.name)
    np.testing.assert_array_equal(stylist.lookbook().theta, book.theta)


def test_a_moved_photo_follows_its_style_and_a_correction_replaces_its_rivals(stylist):
    book, teacher = stylist.lookbook(), Teacher(stylist)
    first, second, third = book.by_share[:3]
    row = next(
        r
        for r in book.gallery(first)
        if Word("lower", "article", "trousers") in book.outfit(r).words
    )
    teacher.move(book.outfit(row), second)
    merged = teacher.merge(third, second)
    assert row in stylist.lookbook().gallery(merged)
    teacher.move(book.outfit(row), None)
    assert row in stylist.lookbook().unstyled
    teacher.correct(book.outfit(row), [KILT])
    changed = set(stylist.lookbook().outfit(row).words) ^ set(book.outfit(row).words)
    assert changed == {
        Word(r, "article", n) for r in ("lower", "global") for n in ("kilt", "trousers")
    }
    assert stylist.lookbook().has_word(KILT)[row]


def test_any_run_of_lessons_leaves_mixtures_and_is_undone_exactly(stylist):
    random, teacher, states = np.random.default_rng(0), Teacher(stylist), []
    for _ in range(40):
        book = stylist.lookbook()
        one, other = (book.styles[k] for k in random.choice(len(book.styles), 2, False))
        photos = [book.outfit(row) for row in random.choice(book.shown, 4, False)]
        method, *arguments = [
            (teacher.merge, one, other),
            (teacher.split, one),
            (teacher.hide, one),
            (teacher.move, photos[0], one),
            (teacher.teach_style, one.name, photos[:1], photos[1:2]),
            (teacher.teach_style, f"New {len(states)}", photos),
        ][random.integers(6)]
        with suppress(StylekitError):
            method(*arguments)
            states.append((book.styles, book.theta))
        now = stylist.lookbook()
        assert now.theta.min() >= 0 and len({style.name for style in now.styles}) == len(now.styles)
        np.testing.assert_allclose(now.theta.sum(1), 1, atol=1e-5)
    assert len(states) > 25
    for line in stylist.export():
        if line.outfit:
            np.testing.assert_allclose(
                line.outfit.theta, now.theta[now.rows_of([line.outfit.digest])[0]], atol=1e-4
            )
    for styles, theta in reversed(states):
        teacher.undo()
        assert stylist.lookbook().styles == styles
        np.testing.assert_array_equal(stylist.lookbook().theta, theta)
    with pytest.raises(StylekitError, match="nothing to undo"):
        teacher.undo()


def give_lessons(collection):
    """Returns a check that they all still hold. The examples are in none of its folders."""
    street = Collection().lookbook()
    rows = np.flatnonzero(street.has_word(Word("outer", "material", "denim")))[:5]
    outside = [replace(street.outfit(row), digest=f"{row:032}") for row in rows]
    book, teacher = collection.lookbook(), Teacher(collection)
    first, second, third, fourth, fifth = book.by_share[:5]
    made = [
        teacher.teach_style("Mine", outside),
        teacher.merge(third, fourth),
        *teacher.split(first),
    ]
    word = teacher.teach_word("Detail", outside)
    teacher.widen(word, 6)
    teacher.hide(fifth)
    moved = book.outfit(book.gallery(second)[0])
    teacher.move(moved, made[1])
    teacher.correct(moved, [KILT])
    before, worded = galleries(collection), collection.lookbook()
    worded = set(worded.digests[worded.has_word(word)])

    def check(least):
        now, book = galleries(collection), collection.lookbook()
        for style in made:
            assert overlap(now[style.id], before[style.id]) >= least, style
        assert overlap(set(book.digests[book.has_word(word)]), worded) > 0.8
        assert not {fourth.id, fifth.id} & set(now)
        assert moved.digest in now[made[1].id]
        assert KILT in book.outfit(book.rows_of([moved.digest])[0]).words

    return check


def test_lessons_outlast_a_rescan_refits_damage_and_new_nets(
    stylist, photos, tmp_path, change_nets
):
    check = give_lessons(stylist)
    folder = shutil.copytree(stylist.folder, tmp_path / "moved")
    shutil.copy(photos[160], folder)
    stylist.index(folder)
    check(0.85)
    stylist.fit(Settings(7, seed=3))
    check(0.6)
    stylist.fit(Settings(2))
    check(0.6)
    assert "You asked for 2 styles" in stylist.lookbook().notices[0]
    before = exported(stylist)
    (folder_of("library") / "collection.sqlite").write_bytes(b"")
    assert Collection("library").repair() == []
    assert exported(Collection("library")) == before
    stylist.__init__("library")
    change_nets()
    stylist.index()
    assert stylist.lookbook().model.nets == "next"
    check(0.6)


def test_the_samples_lessons_outlast_a_new_edition(home):
    street = Collection()
    street.fit(Settings(7, seed=1))
    check = give_lessons(street)
    open_database(folder_of(shipped.NAME)).set_setting("edition", "an earlier one")
    assert len(Collection().lookbook().model.styles) > 7
    check(0.6)


def test_a_verdict_follows_a_photo_that_is_saved_again(home, folder):
    mine = Collection.from_folder(folder)
    path, style = min(folder.iterdir()), mine.lookbook().styles[-1]
    Teacher(mine).move(path, style)
    Teacher(mine).correct(path, [KILT])
    Image.open(path).save(path, quality=60)
    assert mine.index().analysed == 1
    outfit = next(mine.export()).outfit
    assert KILT in outfit.words and outfit.theta[style.column] >= 0.85


def test_an_offer_to_undo_takes_back_no_later_change(stylist):
    teacher = Teacher(stylist)
    teacher.hide(stylist.lookbook().styles[0])
    (offered,) = stylist.lessons.all()
    teacher.hide(stylist.lookbook().styles[0])
    with pytest.raises(StylekitError, match="no longer the last"):
        teacher.undo(offered)


def test_a_look_that_was_taught_to_a_found_style_keeps_its_name_through_a_refit(stylist):
    fit = stylist.lookbook().stored_fit
    first, *rest = fit.model.styles  # as 0.2.0 would name it, on faint evidence
    styles = [replace(first, name="Bridal", look_name="Bridal"), *rest]
    publish(stylist._database, replace(fit, model=replace(fit.model, styles=styles)))
    assert Teacher(stylist).teach_style("Bridal").id == first.id
    stylist.fit(replace(stylist.settings, seed=3))
    assert stylist.lookbook().style(first.id).name == "Bridal"
