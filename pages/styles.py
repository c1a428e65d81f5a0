"""Every style as a card, and a gallery per style."""

import streamlit as st

from stylekit import Selection, Style
from stylekit.ui import (
    access,
    address,
    cards,
    dialog,
    dropzone,
    grids,
    jobs,
    layout,
    session,
    teaching,
    text,
    uploads,
)
from stylekit.ui.views import (
    CollectionsView,
    FindingsView,
    MapView,
    MatchView,
    StylesView,
    TeachView,
)

view = address.read(StylesView)
scope = session.browse(view)
collection, lookbook = scope.collection, scope.lookbook
is_whole = lookbook.selection.album == Selection()


def show_overview() -> None:
    """Draw the cards of all styles, under the drop zone and the collection's notices."""
    title = cards.title(lookbook, collection.name if is_whole else scope.album.name)
    if is_whole:
        dropzone.invite(lambda token: view.to(MatchView, photo=token))
    small_print = st.container(key="small-print")  # filled last, so that the cards do not wait
    with st.container(key="overview", horizontal=True, vertical_alignment="center", gap="xsmall"):
        (st.header if is_whole else st.title)(title, anchor=False)
        if is_whole and not view.where:
            st.caption(f"{collection.tally()}.", width="content")
        if is_whole and collection.is_sample and access.is_owner():
            address.button(CollectionsView(view.collection), "Add your own photos", "small")
        address.button(view.to(FindingsView), "Findings", "small")
        address.button(view.to(MapView), "Map", "small")
        if is_whole and access.is_owner():
            address.button(view.to(TeachView), "Teach a style or word", "small")
    for notice in lookbook.notices:
        st.info(text.plain(notice))
    if collection.is_sample:
        jobs.offer_sample_photos()
    cards.show_all(scope, view)
    if is_whole:
        with small_print:
            uploads.announce_download()


def offer_rename(style: Style) -> None:
    """Draw the popover that renames a style."""
    key = f"{collection.name} {style.id} {style.name}"  # a new name closes it
    box = st.popover("Rename", icon=":material/edit:", key=f"rename {key}", on_change="rerun")
    if not box.open:  # other names take a moment to find
        return
    with box, st.form(f"name {key}", border=False):
        name = st.text_input("Name", style.name, 100, help="Leave it empty for the name we found.")
        st.caption("Every album and report of this collection shows the name.")
        others = lookbook.galleries.other_names(style, [*lookbook.styles, *lookbook.hidden])
        offered = list(dict.fromkeys([*lookbook.spare_names, *others]))
        picked = st.pills("Or pick one", offered, format_func=text.plain) if offered else None
        if st.form_submit_button("Save", type="primary"):
            with text.errors_in_place():
                collection.rename_style(style.id, picked or name)
                st.rerun()


def show_gallery(style: Style) -> None:
    """Draw a style's outfits, under a filter by words."""
    with st.container(key="filter", horizontal=True, vertical_alignment="center"):
        chosen = cards.choose_words(lookbook, style, view)
        rows = lookbook.gallery(style, chosen)
        st.caption(text.outfits(len(rows), lookbook), width="content")
    grids.paged_gallery(scope, rows, view, "gallery", style.name)
    if not len(rows) and (chosen or view.where):
        st.info(f"No {lookbook.noun} of this style meets all of those. Take one away.")
    elif not len(rows):
        st.info(f"This style leads in no {lookbook.noun} here. It is only a smaller part of some.")
    layout.scroll_up_on_change("gallery", view.page, ".st-key-filter")


def show_style(style: Style) -> None:
    """Draw one style: its heading and buttons, its facts and its gallery."""
    with st.container(horizontal=True, vertical_alignment="center"):
        within = "selection" if view.where else "collection" if is_whole else "album"
        share = f"{style.percent}% of the {within}, blends included"
        text.heading(style.name, style.colour, share, level=1)
        address.button(view.to(StylesView), "All styles")
        if access.is_owner() and is_whole:
            offer_rename(style)
            address.button(view.to(TeachView, style=style.id), "Refine")
            teaching.offer_changes(collection, style, view)
    st.html(text.note(cards.subtitle(lookbook, style)))
    about, photos = st.columns([1, 3], gap="medium")
    with about, st.container(key="about"):
        cards.show_facts(lookbook, style, view)
    with photos:
        show_gallery(style)


if chosen_style := lookbook.style(view.style):
    show_style(chosen_style)
elif view.unstyled == "yes":
    cards.show_unstyled(scope, view)
else:
    show_overview()
dialog.show(view, scope)
