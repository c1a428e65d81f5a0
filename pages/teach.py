"""Teaching a style or a word, refining it, and the list of all that was taught."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

import numpy as np
import streamlit as st

from stylekit.browse.tiles import Tile
from stylekit.collection import Collection
from stylekit.core.lessons import taught_word
from stylekit.core.style import Style
from stylekit.core.vocabulary import Word
from stylekit.core.wording import count
from stylekit.errors import StylekitError
from stylekit.examples import Example, NamedPhoto
from stylekit.teaching import Teacher, least_sure, notion_of, outfits_with, taught_in
from stylekit.ui import (
    address,
    dialog,
    grids,
    lessons,
    paging,
    safety,
    session,
    teaching,
    text,
    undo,
    uploads,
)
from stylekit.ui.views import MapView, StylesView, TeachView

UNSURE, PER_PAGE, CHANGES_SHOWN = 6, 18, 12

safety.require_owner()
view = address.read(TeachView)
scope = session.browse(view)
collection, lookbook = scope.collection, scope.lookbook
teacher = Teacher(collection)


def start() -> None:
    loved = lookbook.distinct(lookbook.rows_of(collection.favourites()))

    def examples() -> list[Example]:
        files = st.file_uploader(
            "Example photos, if you have any",
            accept_multiple_files=True,
            key=uploads.key("examples"),
        )
        chosen: list[Example] = [NamedPhoto(file.name, file.getvalue()) for file in files]
        if len(loved) and st.checkbox(f"Use my {count(len(loved), 'favourite')} as examples"):
            chosen += map(lookbook.outfit, loved.tolist())
        return chosen

    teaching.form(collection, view, examples)
    lasso = address.link(view.to(MapView), "draw round them on the map", "inline")
    st.html(f'<p class="note">To use photos that are here, give them hearts or {lasso}.</p>')


def list_taught() -> None:
    if taught := taught_in(lookbook):
        st.subheader("What you have taught")
        links = (
            address.link(
                teaching.view_of(view, own),
                text.named(own) if isinstance(own, Style) else f"{escape(own.name)} (word)",
                "button small",
            )
            for own in taught
        )
        st.html(f'<div class="legend">{"".join(links)}</div>')
    if lookbook.hidden:
        st.subheader("Hidden styles")
    for style in lookbook.hidden:
        if st.button(text.plain(f"Show {style.name} again"), f"show {style.id}"):
            teacher.show_again(style)
            lessons.done(collection, view)


def adopt() -> None:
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
            lessons.done(collection, view)


def list_changes() -> None:
    if not (given := lookbook.scheme.lessons):
        return
    st.subheader("Your changes")
    latest = "".join(f"<li>{escape(lesson.summary)}</li>" for lesson in given[::-1][:CHANGES_SHOWN])
    st.html(f'<ol reversed start="{len(given)}">{latest}</ol>')
    if st.button("Undo the last change", f"take back {collection.lessons.state}"):
        teacher.undo(given[-1])
        undo.withdraw()
        st.rerun()


def refine(
    taught: Style | Word, yes: Sequence[Example], no: Sequence[Example] = (), then: TeachView = view
) -> None:
    teach = teacher.teach_style if isinstance(taught, Style) else teacher.teach_word
    teach(taught.name, yes, no, uploads.progress_in(st.empty()))
    uploads.clear_widgets()
    lessons.done(collection, then)


def add_examples(taught: Style | Word) -> None:
    with st.form("more examples", border=False):
        files = st.file_uploader(
            "Photos that show it", accept_multiple_files=True, key=uploads.key("more")
        )
        if st.form_submit_button("Learn from these") and files:
            refine(taught, [NamedPhoto(file.name, file.getvalue()) for file in files])


def judge(taught: Style | Word, tiles: Sequence[Tile], key: str, is_question: bool) -> None:
    with st.container(key=f"grid-{key}"), st.grid(UNSURE, min_column_width=140, gap="xsmall"):
        for tile in tiles:
            digest = tile.outfit.digest
            # The others stay where the user can answer them next.
            rest = tuple(own.outfit.digest for own in tiles if own is not tile)
            then = replace(view, asking=rest) if is_question else view
            with st.container(key=f"{key}-{digest}", gap="xxsmall"):
                st.html(grids.opening(tile, view))
                with st.container(horizontal=True, gap="xxsmall"):
                    if is_question and st.button("Yes", f"yes {digest}", size="small"):
                        refine(taught, [tile.outfit], [], then)
                    if st.button("Not this", f"no {key} {digest}", size="small"):
                        refine(taught, [], [tile.outfit], then)


def ask(taught: Style | Word) -> None:
    waiting = [
        row for digest in view.asking for row in lookbook.distinct(lookbook.rows_of([digest]))
    ]
    rows = list(dict.fromkeys([*waiting, *least_sure(lookbook, taught, UNSURE)]))[:UNSURE]
    if rows:
        st.subheader(text.plain(f"Is this {taught.name}?"))
        st.caption("We are least sure of these. Each answer changes the gallery below.")
        judge(taught, scope.tiles(np.array(rows)), "unsure", is_question=True)


def show_taught(taught: Style | Word) -> None:
    rows = outfits_with(lookbook, taught)
    with st.container(horizontal=True, vertical_alignment="center"):
        colour = taught.colour if isinstance(taught, Style) else "transparent"
        text.heading(taught.name, colour, count(len(rows), "outfit"), level=1)
        if isinstance(taught, Style):
            address.button(view.to(StylesView, style=taught.id), "See the style", "primary")
        elif st.button("Forget this word", f"forget {taught.name}"):
            teacher.forget_word(taught.name)
            lessons.done(collection, view.to(TeachView))
        with st.popover("Add examples", key=uploads.key("adding")), text.errors_in_place():
            add_examples(taught)
        address.button(view.to(TeachView), "Teach another")
    ask(taught)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.subheader("Its gallery", width="content")
        for title, steps in (("Narrower", -1), ("Wider", 1)) * bool(notion_of(lookbook, taught)):
            if st.button(title, size="small"):
                teacher.widen(taught, steps)
                lessons.done(collection, view)
    st.caption("These are the outfits that come nearest. Take out any that are wrong.")
    shown = st.container()
    on_page = paging.turn("page", len(rows), PER_PAGE, view.page, lambda n: replace(view, page=n))
    with shown:
        judge(taught, scope.tiles(rows[on_page]), "taught", is_question=False)
    if not len(rows):
        st.info("No outfit here is like it yet.")


subject = lookbook.style(view.style) or (
    taught_word(view.word) if taught_word(view.word) in lookbook.scheme.rewording.notions else None
)
with text.errors_in_place():
    if subject:
        show_taught(subject)
    else:
        st.title("Teach")
        new, earlier = st.columns(2, gap="large")
        with new:
            start()
        with earlier, text.errors_in_place():
            list_taught()
            list_changes()
            adopt()
dialog.show(view, scope)
