"""The controls that change a style or correct a photo, each with an offer to undo it."""

from functools import partial
from typing import NoReturn

import streamlit as st

from stylekit.collection import Collection
from stylekit.core.lessons import Lesson
from stylekit.core.outfit import Outfit
from stylekit.core.style import Style
from stylekit.core.vocabulary import GLOBAL_GROUPS
from stylekit.core.wording import FITS_NONE, title_of
from stylekit.teaching import Teacher
from stylekit.ui import address, text, undo
from stylekit.ui.views import StylesView, View


def done(collection: Collection, then: View, more: str = "") -> NoReturn:
    """Go to a view that tells of the last lesson, and offers to undo it."""
    lesson = collection.lessons.all()[-1]
    offer_undo(collection, lesson, then, more)
    address.go(then)


def offer_undo(collection: Collection, lesson: Lesson, view: View, more: str = "") -> None:
    undo.offer(view, f"{lesson.summary}. {more}", partial(Teacher(collection).undo, lesson))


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
