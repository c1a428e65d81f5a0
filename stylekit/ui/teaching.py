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


def done(collection: Collection, then: View, more: str = "") -> NoReturn:
    """Go to a view that tells of the last lesson, and offers to undo it."""
    lesson = collection.lessons.all()[-1]
    offer_undo(collection, lesson, then, more)
    address.go(then)


def offer_undo(collection: Collection, lesson: Lesson, view: View, more: str = "") -> None:
    messages.offer_undo(
        view, f"{lesson.summary}. {more}", partial(Teacher(collection).undo, lesson)
    )


def offer_changes(collection: Collection, style: Style, view: View) -> None:
    teacher = Teacher(collection)
    others = {other.name: other for other in collection.lookbook().styles if other != style}
    key = f"{collection.name} {style.id} {collection.lessons.state}"  # a change closes it
    with st.popover("Merge, split or hide", key=f"change {key}"), text.errors_in_place():
        with st.form(f"merge {key}", border=False):
            chosen = st.selectbox("Merge with", others, None, placeholder="Choose a style")
            if st.form_submit_button("Merge"):
                merged = teacher.merge(style, *[others[chosen]] if chosen else [])
                done(collection, view.to(StylesView, style=merged.id))
        if st.button("Split in two", f"split {key}"):
            first, second = teacher.split(style)
            done(collection, view.to(StylesView), f"It is now {first.name} and {second.name}.")
        if st.button("Hide this style", f"hide {key}"):
            teacher.hide(style)
            done(
                collection, view.to(StylesView), "Its outfits go to their next style, or fit none."
            )


def offer_corrections(collection: Collection, outfit: Outfit, view: View) -> None:
    teacher, lookbook = Teacher(collection), collection.lookbook()
    key = f"{outfit.digest} {collection.lessons.state}"
    styles = {style.name: style for style in lookbook.by_share}
    now = style.name if (style := lookbook.style_of(outfit.theta)) else None
    words = {
        title_of(w): w
        for w in lookbook.words
        if w.region != "global" or w.group not in GLOBAL_GROUPS
    }
    said = [title for title, word in words.items() if word in outfit.words]
    with (
        st.popover("Correct", icon=":material/edit:", key=f"correct {key}"),
        text.errors_in_place(),
    ):
        with st.form(f"move {key}", border=False):
            names = [*styles, None]
            at = names.index(now) if now in names else None
            to = st.selectbox("Its style", names, at, lambda name: name or FITS_NONE)
            if st.form_submit_button("Move the photo") and to != now:
                teacher.move(outfit, styles[to] if to else None)
                done(collection, view)
        with st.form(f"words {key}", border=False):
            kept = st.multiselect("Its words", words, said, select_all=False, width=420)
            if st.form_submit_button("Save the words") and set(kept) != set(said):
                add, remove = set(kept) - set(said), set(said) - set(kept)
                teacher.correct(outfit, [words[t] for t in add], [words[t] for t in remove])
                done(collection, view)


_KINDS = "A style", "A word"


def view_of(view: View, taught: Style | Word) -> TeachView:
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
    """`examples` may draw widgets of its own."""
    with st.form(f"teach {collection.name}", border=False):
        about = "A style takes a share of each outfit. A word marks a detail, such as smocking."
        kind = st.radio("What it is", _KINDS, horizontal=True, help=about)
        name = st.text_input("Its name", max_chars=LONGEST_NAME, placeholder="Techwear")
        chosen = examples()
        uploads.announce_download()
        is_sent = st.form_submit_button("Teach it", type="primary")
    if not is_sent:
        threading.Timer(0.3, _warm_up, [collection.lookbook()]).start()
    if is_sent:
        teacher, before = Teacher(collection), collection.lookbook()
        teach = teacher.teach_style if kind == _KINDS[0] else teacher.teach_word
        with text.errors_in_place():
            with st.spinner("Learning it"):
                taught = teach(name, chosen, (), uploads.progress_in(st.empty()))
            uploads.clear_widgets()
            if (after := collection.lookbook()) is not before:
                done(collection, view_of(view, taught), effect_of(before, after, taught))
            st.info(text.plain(f"{taught.name} is there already. Add new photos to refine it."))


def _warm_up(lookbook: Lookbook) -> None:
    """These take some seconds the first time, which pass while the user types."""
    style_learner(lookbook)
    get_analyser().prepare_for_text()
