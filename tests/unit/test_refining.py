"""A lesson does what it says: answers, names through merges, saved links and fits under way."""

import itertools
import shutil
from dataclasses import replace

import numpy as np
import pytest

from stylekit import Collection, Settings, StylekitError, Teacher
from stylekit.core.lessons import Hide, TaughtStyle
from stylekit.core.looks import cosines_with_packed
from stylekit.core.vocabulary import Word
from stylekit.pipeline import rescanning
from stylekit.teaching import least_sure, outfits_with
from stylekit.teaching.examples import labels_on
from stylekit.teaching.probes import gallery_probe
from stylekit.ui import bookmarks, views
from tests.support import in_store


def furs(lookbook):
    rows = np.flatnonzero(lookbook.has_word(Word("global", "material", "fur")))
    return [lookbook.outfit(row) for row in rows[:5]]


def names(collection):
    return {style.id: style.name for style in collection.lookbook().styles}


def answer(collection, taught, row, yes):
    """Give one answer, and return the rows that came in and those that went out."""
    before, teacher, named = collection.lookbook(), Teacher(collection), names(collection)
    teach = teacher.teach_word if isinstance(taught, Word) else teacher.teach_style
    photo = [before.outfit(row)]
    teach(taught.name, photo if yes else [], [] if yes else photo)
    assert names(collection) == named
    then, now = ({*outfits_with(book, taught)} for book in (before, collection.lookbook()))
    return now - then, then - now


def test_an_answer_moves_its_photo_and_little_else_in_found_merged_and_split_styles(home):
    teacher, random = Teacher(street := Collection()), np.random.default_rng(0)
    found = street.lookbook().styles
    followers = 0

    def check(style):
        nonlocal followers
        book = street.lookbook()
        out, stays = random.choice(book.gallery(style), 2, replace=False)
        assert answer(street, style, out, yes=False) == (set(), {out})
        assert answer(street, style, stays, yes=True) == (set(), set())
        joins = random.choice(np.setdiff1d(book.shown, book.gallery(style)))
        came, went = answer(street, style, joins, yes=True)
        assert joins in came and len(came) <= 4 and not went
        assert cosines_with_packed(book.looks[list(came)], book.looks[joins]).min() >= 0.84
        followers += len(came) - 1
        for _ in range(3):
            teacher.undo()

    for style in found:
        check(style)
    check(teacher.merge("Olive", "Reds"))
    for half in teacher.split("Edgy"):
        check(half)
    assert followers


@pytest.mark.parametrize("kind", ["by name", "by photos", "word", "adopted"])
def test_what_was_taught_follows_an_answer_one_way_and_not_far(stylist, kind):
    collection = Collection()
    teacher, examples = Teacher(collection), furs(collection.lookbook())
    if kind == "word":
        taught = teacher.teach_word("Furry", examples)
    else:
        taught = teacher.teach_style("Goth", [] if kind == "by name" else examples)
    if kind == "adopted":
        Teacher(stylist).adopt(collection)
        collection, taught = stylist, stylist.lookbook().style_called("Goth")
    for yes in (False, True) * 4:
        book = collection.lookbook()
        row = least_sure(book, taught, 1)[0]
        was_in = row in outfits_with(book, taught)
        came, went = answer(collection, taught, row, yes)
        moved, against = (came, went) if yes else (went, came)
        assert not against
        assert (row in moved and len(moved) <= 6) if was_in != yes else not moved


def test_no_run_of_answers_renames_a_style(home):
    street = Collection()
    book = street.lookbook()
    denim = book.style_called("Denim")
    wrong = [book.outfit(row) for row in book.gallery(denim)[:-20]]
    Teacher(street).teach_style("Denim", [], wrong)
    assert street.lookbook().style(denim.id).size == 20
    assert names(street) == {style.id: style.name for style in book.styles}


def test_photos_that_a_style_has_do_not_redefine_the_look_it_is_named_after(home):
    book = (street := Collection()).lookbook()
    style = book.style_called("Tailored")
    examples = [book.outfit(row) for row in book.gallery(style)[:5]]
    assert Teacher(street).teach_style("Tailored", examples).size == style.size


def test_the_same_answer_twice_is_one_lesson_and_the_command_says_what_moved(stylist, stylekit):
    book = stylist.lookbook()
    style = book.by_share[0]
    line = "teach", "library", style.name, "--not", book.paths(book.gallery(style)[3])[0]
    assert "1 outfit went out, and none came in." in stylekit(*line)[2]
    assert "No outfit came in or went out." in stylekit(*line)[2]
    assert len(stylist.lessons.all()) == 1


def test_a_photo_from_elsewhere_brings_its_likes_once_and_they_outlast_new_nets(
    stylist, change_nets
):
    book, teacher = stylist.lookbook(), Teacher(stylist)
    style, other = book.by_share[-1], book.by_share[0]
    twin = book.outfit(book.gallery(other)[0])
    for _ in range(2):
        teacher.refine(style, [replace(twin, digest="0" * 32)])
    assert len(stylist.lessons.all()) == 1
    assert style.size < stylist.lookbook().style(style.id).size <= style.size + 3
    change_nets()
    stylist.index()
    book = stylist.lookbook()
    assert book.rows_of([twin.digest])[0] in book.gallery(book.style(style.id))
    assert book.style(style.id).size < 2 * style.size


def test_wider_only_adds_and_narrower_only_takes_away_after_answers(home):
    teacher = Teacher(street := Collection())
    for style in (street.lookbook().style_called("Plaid"), teacher.teach_style("Goth")):
        for row in least_sure(street.lookbook(), style, 3):
            answer(street, style, row, yes=False)
        galleries = [{*street.lookbook().gallery(style)}]
        for steps in (1, -1):
            teacher.widen(style, steps)
            galleries.append({*street.lookbook().gallery(style)})
        assert galleries[0] < galleries[1] > galleries[2]


def test_a_refinement_stored_by_the_last_release_still_holds(home):
    book = (street := Collection()).lookbook()
    plaid = book.style_called("Plaid")
    labels = labels_on(street, plaid.id, [], [book.outfit(book.gallery(plaid)[0])])
    probe = TaughtStyle(plaid.id, plaid.name, plaid.colour, gallery_probe(book, plaid, labels))
    street.lessons.add("Refined Plaid: no to 1 photo", [probe, *labels], None)
    street._database.rows("""UPDATE edits SET value = replace(value, ', "reach": null', '')""")
    assert not in_store("Sample", "SELECT 1 FROM edits WHERE value LIKE '%\"reach\"%'")
    gallery = (street := Collection()).lookbook().gallery(plaid)
    assert len(gallery) > plaid.size + 10
    assert answer(street, plaid, gallery[0], yes=False) == (set(), {gallery[0]})


@pytest.mark.parametrize("how", ["renamed", "taught"])
def test_a_merge_keeps_the_users_name_in_any_order_and_undo_restores_it(stylist, how):
    teacher, book = Teacher(stylist), stylist.lookbook()
    if how == "renamed":
        stylist.rename_style(book.styles[4].id, "Mine")
    else:
        teacher.teach_style("Mine", [book.outfit(row) for row in book.gallery(book.styles[4])[:5]])
    before, (first, second, third) = names(stylist), book.styles[:3]
    for order in itertools.permutations([first, second, "Mine"]):
        assert teacher.merge(*order).name == "Mine"
        assert stylist.lessons.all()[-1].summary.endswith("into Mine")
        assert teacher.merge(third, "Mine").name == "Mine"
        assert teacher.split("Mine")[0].name == "Mine"
        assert not stylist.lookbook().spare_names
        for _ in range(3):
            teacher.undo()
        assert names(stylist) == before


def test_a_saved_mix_follows_merges_and_says_what_became_of_its_styles(stylist):
    teacher = Teacher(stylist)
    first, second, third, fourth, fifth = stylist.lookbook().styles
    teacher.merge(second, first)
    merged = teacher.merge(third, second)
    teacher.hide(fifth)
    book = stylist.lookbook()
    fourth = book.style(fourth.id)
    saved = [(first.id, 30), (fourth.id, 70), (fifth.id, 50)]
    assert book.weights(saved) == {book.style(merged.id): 30, fourth: 70}
    assert list(book.weights([(first.id, 100), (third.id, 100), (fourth.id, 50)]).values()) == [
        100,
        25,
    ]
    assert book.what_became_of(first.id).startswith(f"{first.name} has been merged")
    assert book.what_became_of(fifth.id) == f"{fifth.name} is hidden."
    assert "no longer in this collection" in book.what_became_of(999)
    assert book.what_became_of(fourth.id) == ""


def test_every_field_of_an_address_that_holds_a_style_follows_a_merge(stylist):
    first, second, third = (style.id for style in stylist.lookbook().styles[:3])
    Teacher(stylist).merge(*stylist.lookbook().styles[:2])

    def naming(style):
        lines = tuple(dict.fromkeys(f"style {id_}" for id_ in (first, style, third)))
        return [
            views.StylesView(style=style),
            views.TeachView(style=style),
            views.MatchView(toward=style),
            views.AlbumsView(slice=str(style), versus_slice="other"),
            views.AlbumsView(versus_slice=str(style)),
            views.CompareView(row=f"style {style}"),
            views.TrendsView(lines=lines, row="word 1"),
        ]

    assert all(second in bookmarks.style_ids(view) for view in naming(second))
    followed = [bookmarks.after_merges(view, stylist.lookbook()) for view in naming(second)]
    assert followed == naming(first)


class Meddler:
    """A progress callback that gives lessons in the middle of the `nth` search for styles."""

    def __init__(self, name, nth):
        self.name, self.left, self.last_stage = name, nth, ""

    def __call__(self, stage, done, total):
        if stage == "Finding styles" != self.last_stage:
            self.left -= 1
            if self.left == 0:
                self.teach(Collection(self.name))
        self.last_stage = stage

    def teach(self, collection):
        book, teacher = collection.lookbook(), Teacher(collection)
        self.first, self.second, self.hidden, self.target = book.by_share[-4:]
        teacher.merge(self.first, self.second)
        teacher.hide(self.hidden)
        self.moved = book.outfit(book.gallery(book.by_share[0])[0])
        teacher.move(self.moved, self.target)

    def check(self):
        book = Collection(self.name).lookbook()
        assert book.style(self.first.id).origin == "merged"
        assert [style.id for style in book.hidden] == [self.hidden.id]
        assert book.rows_of([self.moved.digest])[0] in book.gallery(book.style(self.target.id))


def test_lessons_given_during_a_fit_take_effect(stylist):
    stylist.fit(Settings(2, seed=5), meddler := Meddler("library", 1))
    meddler.check()


@pytest.mark.parametrize("settings", [Settings(6), Settings()], ids=["its own", "borrowed"])
def test_lessons_given_between_the_provisional_fits_of_a_first_scan_take_effect(
    home, photos, tmp_path, monkeypatch, settings
):
    monkeypatch.setattr(rescanning, "_FIRST_PHOTOS", 40)
    folder = shutil.copytree(photos[0].parent, tmp_path / "new")
    meddler = Meddler("new", 2 if settings.n_styles else 1)
    Collection("new", create=True).index(folder, settings, meddler, provisional=True)
    meddler.check()


def test_a_lesson_about_a_style_that_a_fit_has_just_replaced_is_refused(stylist):
    before, state = names(stylist), stylist.lessons.state
    stylist.fit(Settings(2))
    gone = min(before.keys() - names(stylist).keys())
    with pytest.raises(StylekitError, match="found again just now"):
        stylist.lessons.add("Hid it", [Hide(gone)], state)
    assert stylist.lessons.all() == []
