"""Teaching a style or a word, refining it, and the list of all that was taught."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape

import streamlit as st

from stylekit import Collection, Style, StylekitError, Word
from stylekit.teaching import Teacher, effect_of, outfits_with, taught_in
from stylekit.ui import (
    access,
    address,
    answers,
    dialog,
    grids,
    messages,
    session,
    teaching,
    text,
    uploads,
)
from stylekit.ui.views import MapView, StylesView, TeachView

PER_PAGE, CHANGES_SHOWN = 18, 12

access.require_owner()
view = address.read(TeachView)
scope = session.browse(view)
collection, lookbook = scope.collection, scope.lookbook
teacher = Teacher(collection)


def show_form() -> None:
    """Draw the form that teaches something new, and say where examples can come from."""
    teaching.form_for_photos(scope, view)
    lasso = address.link(view.to(MapView), "draw round them on the map", "inline")
    st.html(f'<p class="note">To use photos that are here, give them hearts or {lasso}.</p>')


def list_taught() -> None:
    """List the taught styles and words, and the hidden styles."""
    if taught := taught_in(lookbook):
        st.subheader("What you have taught")
        links = (
            address.link(
                teaching.view_of(view, item),
                text.named(item) if isinstance(item, Style) else f"{escape(item.name)} (word)",
                "button small",
            )
            for item in taught
        )
        st.html(f'<div class="legend">{"".join(links)}</div>')
    if lookbook.hidden:
        st.subheader("Hidden styles")
    for style in lookbook.hidden:
        if st.button(text.plain(f"Show {style.name} again"), f"show {style.id}"):
            teacher.show_again(style)
            teaching.go_after_lesson(collection, view)


def offer_adoption() -> None:
    """Draw the form that takes over another collection's taught styles and words."""
    if not (others := [name for name in Collection.names() if name != collection.name]):
        return
    st.subheader("Use another collection's")
    st.caption("Its taught styles and words come here, and none of its photos.")
    with st.form(f"adopt {collection.name}", border=False):
        source = st.selectbox("Take them from", others, None, placeholder="Choose a collection")
        if st.form_submit_button("Take its styles and words"):
            if not source:
                raise StylekitError("Choose a collection first.")
            teacher.adopt(session.open_collection(source))
            teaching.go_after_lesson(collection, view)


def list_changes() -> None:
    """List the latest lessons, with a button that undoes the last."""
    if not (lessons := lookbook.scheme.lessons):
        return
    st.subheader("Your changes")
    latest = "".join(
        f"<li>{escape(lesson.summary)}</li>" for lesson in lessons[::-1][:CHANGES_SHOWN]
    )
    st.html(f'<ol reversed start="{len(lessons)}">{latest}</ol>')
    if st.button("Undo the last change", f"take back {collection.lessons.state}"):
        teacher.undo(lessons[-1])
        messages.withdraw_undo()
        st.rerun()


def refine(taught: Style | Word, sheet: answers.AnswerSheet, lesson: Callable[[], None]) -> None:
    """Give a lesson about this style or word, and say how many outfits came and went."""
    with sheet.lock:
        before = collection.lookbook()
        lesson()
        after = collection.lookbook()
    uploads.clear_widgets()
    if after is not before:
        teaching.go_after_lesson(collection, view, effect_of(before, after, taught))
    st.info("It has those photos already.")


def add_examples(taught: Style | Word, sheet: answers.AnswerSheet) -> None:
    """Draw the form that refines a style or word with uploaded photos."""
    with st.form("more examples", border=False):
        photos = teaching.upload_examples("Photos that show it", "more")
        if st.form_submit_button("Learn from these") and photos:
            progress = uploads.progress_in(st.empty())
            refine(taught, sheet, partial(teacher.refine, taught, photos, (), progress))


def show_questions(taught: Style | Word, sheet: answers.AnswerSheet) -> None:
    """Draw the photos that we are least sure of, each with Yes and Not this."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.subheader(text.plain(f"Is this {taught.name}?"), width="content")
        if st.button("Next photos", size="small"):
            sheet.next_questions(lookbook, taught)
    st.caption("We are least sure of these. Next photos also brings the gallery up to date.")
    questions, _ = sheet.lay_out(lookbook, taught)
    answers.show_photos(scope, taught, questions, view, are_questions=True)


def show_gallery(taught: Style | Word, sheet: answers.AnswerSheet) -> None:
    """Draw the outfits that a style or word has now, with buttons that narrow or widen it."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.subheader("Its gallery", width="content")
        if taught in taught_in(lookbook) and st.button("Narrower", size="small"):
            refine(taught, sheet, partial(teacher.widen, taught, -1))
        if st.button("Wider", size="small"):
            refine(taught, sheet, partial(teacher.widen, taught, 1))
    st.caption(f"These are the {lookbook.noun}s that come nearest. Take out any that are wrong.")
    _, gallery = sheet.lay_out(lookbook, taught)
    slot = st.container()
    on_page = grids.turn_page(
        "page", len(gallery), PER_PAGE, view.page, lambda n: replace(view, page=n)
    )
    with slot:
        answers.show_photos(scope, taught, gallery[on_page], view, are_questions=False)
    if not len(gallery):
        st.info(f"No {lookbook.noun} here is like it yet.")


def show_taught(taught: Style | Word) -> None:
    """Draw the page on which a style or word is refined."""
    sheet = answers.open_sheet(collection, taught, view)
    with st.container(horizontal=True, vertical_alignment="center"):
        colour = taught.colour if isinstance(taught, Style) else "transparent"
        size = text.outfits(len(outfits_with(lookbook, taught)), lookbook)
        text.heading(taught.name, colour, size, level=1)
        if isinstance(taught, Style):
            address.button(view.to(StylesView, style=taught.id), "See the style", "primary")
        elif st.button("Forget this word", f"forget {taught.name}"):
            teacher.forget_word(taught.name)
            teaching.go_after_lesson(collection, view.to(TeachView))
        with st.popover("Add examples", key=uploads.key("adding")), text.errors_in_place():
            add_examples(taught, sheet)
        address.button(view.to(TeachView), "Teach another")
    show_questions(taught, sheet)
    show_gallery(taught, sheet)


subject = teaching.subject_of(view, lookbook)
with text.errors_in_place():
    if subject:
        show_taught(subject)
    else:
        st.title("Teach")
        if view.word:
            st.info(text.plain(f"No taught word is called {view.word!r}."))
        new, earlier = st.columns(2, gap="large")
        with new:
            show_form()
        with earlier, text.errors_in_place():
            list_taught()
            list_changes()
            offer_adoption()
dialog.show(view, scope)
