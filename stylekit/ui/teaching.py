"""The controls that teach, change a style or correct a photo, each with an offer to undo it."""

import math
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import NoReturn

import streamlit as st

from stylekit.collection import Collection
from stylekit.core.lessons import Lesson, taught_word
from stylekit.core.outfit import Outfit
from stylekit.core.ranking import Rows
from stylekit.core.style import Style
from stylekit.core.text import LONGEST_NAME
from stylekit.core.vocabulary import GLOBAL_GROUPS, Word
from stylekit.core.wording import FITS_NONE, count, title_of
from stylekit.lookbook import Lookbook
from stylekit.pipeline.describing import AnyPhoto, NamedPhoto
from stylekit.scope import Scope
from stylekit.teaching import Teacher, effect_of, taught_in
from stylekit.teaching.examples import MOST_EXAMPLES
from stylekit.teaching.probes import style_learner
from stylekit.ui import address, messages, text, uploads
from stylekit.ui.views import StylesView, TeachView, View
from stylekit.vision.analyser import get_analyser

_STYLE, _WORD = "A style", "A word"


def go_after_lesson(collection: Collection, view: View, more: str = "") -> NoReturn:
    """Go to a view that tells of the last lesson, and offers to undo it."""
    lesson = collection.lessons.all()[-1]
    offer_undo(collection, lesson, view, more)
    address.go(view)


def offer_undo(collection: Collection, lesson: Lesson, view: View, more: str = "") -> None:
    """Tell of a lesson in the message bar, followed by `more`, with a button that undoes it."""
    messages.offer_undo(
        view, f"{lesson.summary}. {more}", partial(Teacher(collection).undo, lesson)
    )


def offer_changes(collection: Collection, style: Style, view: View) -> None:
    """Draw the popover that merges, splits or hides a style."""
    teacher = Teacher(collection)
    others = {other.name: other for other in collection.lookbook().styles if other != style}
    key = f"{collection.name} {style.id} {collection.lessons.state}"  # a change closes it
    with st.popover("Merge, split or hide", key=f"change {key}"), text.errors_in_place():
        with st.form(f"merge {key}", border=False):
            chosen = st.selectbox("Merge with", others, None, placeholder="Choose a style")
            if st.form_submit_button("Merge"):
                partners = [others[chosen]] if chosen else []  # with none, `merge` says what to do
                merged = teacher.merge(style, *partners)
                go_after_lesson(collection, view.to(StylesView, style=merged.id))
        if st.button("Split in two", f"split {key}"):
            first, second = teacher.split(style)
            go_after_lesson(
                collection, view.to(StylesView), f"It is now {first.name} and {second.name}."
            )
        if st.button("Hide this style", f"hide {key}"):
            teacher.hide(style)
            noun = collection.lookbook().noun
            effect = f"Its {noun}s go to their next style, or are hard to place."
            go_after_lesson(collection, view.to(StylesView), effect)


def offer_corrections(collection: Collection, outfit: Outfit, view: View) -> None:
    """Draw the popover that moves an outfit to another style, or corrects its words."""
    teacher, lookbook = Teacher(collection), collection.lookbook()
    key = f"{outfit.digest} {collection.lessons.state}"
    styles = {style.name: style for style in lookbook.by_share}
    style_name = style.name if (style := lookbook.style_of(outfit.theta)) else None
    words = {
        title_of(word): word
        for word in lookbook.words
        if word.region != "global" or word.group not in GLOBAL_GROUPS
    }
    current = [title for title, word in words.items() if word in outfit.words]
    with (
        st.popover("Correct", icon=":material/edit:", key=f"correct {key}"),
        text.errors_in_place(),
    ):
        with st.form(f"move {key}", border=False):
            names = [*styles, None]
            index = names.index(style_name) if style_name in names else None
            chosen = st.selectbox("Its style", names, index, lambda name: name or FITS_NONE)
            if st.form_submit_button("Move the photo") and chosen != style_name:
                teacher.move(outfit, styles[chosen] if chosen else None)
                go_after_lesson(collection, view)
        with st.form(f"words {key}", border=False):
            kept = st.multiselect("Its words", words, current, select_all=False, width=420)
            if st.form_submit_button("Save the words") and set(kept) != set(current):
                add, remove = set(kept) - set(current), set(current) - set(kept)
                teacher.correct(
                    outfit, [words[title] for title in add], [words[title] for title in remove]
                )
                go_after_lesson(collection, view)


def view_of(view: View, taught: Style | Word) -> TeachView:
    """Return the view in which a style or a word is refined."""
    if isinstance(taught, Style):
        return view.to(TeachView, style=taught.id)
    return view.to(TeachView, word=taught.name)


def subject_of(view: TeachView, lookbook: Lookbook) -> Style | Word | None:
    """Return the style or the taught word that a view names, if there is one."""
    word = taught_word(view.word)
    return lookbook.style(view.style) or (word if word in taught_in(lookbook) else None)


def upload_examples(label: str, key: str) -> list[AnyPhoto]:
    """Draw a file uploader, and return the photos that it holds."""
    files = st.file_uploader(label, accept_multiple_files=True, key=uploads.key(key))
    return [NamedPhoto(file.name, file.getvalue()) for file in files]


def form_for_photos(scope: Scope, view: View) -> None:
    """Draw the form that teaches from a name, uploaded photos and favourites."""
    lookbook = scope.lookbook
    rows = lookbook.distinct(lookbook.rows_of(scope.collection.favourites()))

    def examples() -> list[AnyPhoto]:
        photos = upload_examples("Example photos, if you have any", "examples")
        if len(rows) and st.checkbox(f"Use my {count(len(rows), 'favourite')} as examples"):
            photos += map(lookbook.outfit, rows.tolist())
        return photos

    _form(scope.collection, view, examples)


def form_for_rows(scope: Scope, rows: Rows, view: View) -> None:
    """Draw the form that teaches from these outfits, or from an even spread of very many."""
    spread = rows[:: math.ceil(len(rows) / MOST_EXAMPLES)].tolist()
    if len(spread) < len(rows):
        st.caption(f"It learns from {len(spread)} of them, evenly spread.")
    _form(scope.collection, view, lambda: list(map(scope.lookbook.outfit, spread)))


def _form(collection: Collection, view: View, examples: Callable[[], Sequence[AnyPhoto]]) -> None:
    """Draw the form that teaches a style or a word. `examples` may draw widgets of its own."""
    with st.form(f"teach {collection.name}", border=False):
        about = "A style takes a share of each photo. A word marks a detail, such as smocking."
        kind = st.radio("What it is", (_STYLE, _WORD), horizontal=True, help=about)
        name = st.text_input("Its name", max_chars=LONGEST_NAME, placeholder="Techwear")
        chosen = examples()
        uploads.announce_download()
        is_sent = st.form_submit_button("Teach it", type="primary")
    if not is_sent:
        threading.Timer(0.3, _warm_up, [collection.lookbook()]).start()
    else:
        teacher, before = Teacher(collection), collection.lookbook()
        teach = teacher.teach_style if kind == _STYLE else teacher.teach_word
        with text.errors_in_place():
            with st.spinner("Learning it"):
                taught = teach(name, chosen, (), uploads.progress_in(st.empty()))
            uploads.clear_widgets()
            if (after := collection.lookbook()) is not before:
                go_after_lesson(collection, view_of(view, taught), effect_of(before, after, taught))
            st.info(text.plain(f"{taught.name} is there already. Add new photos to refine it."))


def _warm_up(lookbook: Lookbook) -> None:
    """Load what teaching needs. The first time takes seconds, which pass while the user types."""
    style_learner(lookbook)
    get_analyser().prepare_for_text()
