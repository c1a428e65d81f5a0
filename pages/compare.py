"""What sets two selections apart."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from stylekit import Album, Comparison, StylekitError
from stylekit.handover.charts import SIDE_COLOURS
from stylekit.scope import Scope
from stylekit.ui import access, address, dialog, filters, findings, session, text
from stylekit.ui.views import (
    FAVOURITES,
    UPLOADS,
    WHOLE_COLLECTION,
    AlbumsView,
    CompareView,
    Strings,
    View,
)

view = address.read(CompareView)
collection = session.collection_of(view)
first = view.to(AlbumsView)
second = AlbumsView(
    view.other or view.collection, view.versus, view.versus_uploads, where=view.versus_where
)


def changed(**fields: Any) -> CompareView:
    """Return the view with these fields changed, and no row open."""
    return view.at_start(row="", **fields)


def choose(
    side: View, key: str, album_at: Callable[[str], View], narrowed: Callable[[Strings], View]
) -> None:
    """Draw the choice of one side's album and filter.

    `album_at` gives the page's view for another album, and `narrowed` for other conditions.
    """
    folders = session.folder_albums(session.open_collection(side.collection))
    uploaded = [UPLOADS] if side.album == UPLOADS else []
    albums = [WHOLE_COLLECTION, FAVOURITES, *uploaded, *folders]
    binding = address.control(
        f"album-{key}",
        side.album if side.album in albums else None,
        lambda name: album_at(name or ""),
    )
    hint = "An album, or the whole collection for the rest"
    st.selectbox(
        f"Album {key}", albums, None, placeholder=hint, label_visibility="collapsed", **binding
    )
    if side.album in albums and side.album != UPLOADS:
        filters.control(
            f"Filter {key}", key, lambda: session.collection_and_selection(side), narrowed
        )
    if side.where:
        st.html(f'<div class="legend">{filters.chips(side.where, narrowed)}</div>', width="content")


def choose_sides() -> None:
    """Draw the controls of side A and side B."""
    names = access.visible_names()
    left, right = st.columns(2, gap="medium")
    with left:
        text.heading(
            "A", SIDE_COLOURS[0], "" if view.album == UPLOADS else collection.name, level=4
        )
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            choose(
                first,
                "A",
                lambda name: changed(album=name or WHOLE_COLLECTION),
                lambda where: changed(where=where),
            )
    with right:
        text.heading("B", SIDE_COLOURS[1], level=4)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            binding = address.control(
                "other",
                second.collection if second.collection in names else None,
                lambda name: changed(other=name or "", versus=WHOLE_COLLECTION, versus_where=()),
            )
            st.selectbox(
                "Collection B", names, None, label_visibility="collapsed", width=170, **binding
            )
            choose(
                second,
                "B",
                lambda name: changed(versus=name),
                lambda where: changed(versus_where=where),
            )


def scope_of(side: View) -> Scope:
    """Return a side's scope. Uploads are always read under the styles of side A's collection."""
    home = collection if side.album == UPLOADS else session.open_collection(side.collection)
    if (scope := session.scope_of(side, home)) is None:
        raise StylekitError("One of the albums is no longer there. Choose another.")
    return scope


def compare() -> tuple[Comparison, Scope, Scope]:
    """Return the comparison under side A's styles, and the scope of each side."""
    a, b = scope_of(first), scope_of(second)
    other = Album.shown_by(b.lookbook, collection.lookbook()) if b.is_stored else b.album
    key = a.within, b.within, a.album.lookbook, b.album.lookbook
    with st.spinner("Comparing"):
        return session.cached("comparison", key, lambda: Comparison(a.album, other)), a, b


if view.report == "yes" and view.versus:
    findings.report(compare()[0], view)
    st.stop()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Compare")
    address.button(first, "Back to the album")
with text.errors_in_place():
    choose_sides()
    if not view.versus or replace(first, source="", source_folder="", source_where=()) == second:
        st.info(
            "Choose an album or a collection as B, or filter a side by a brand, a date or anything "
            "else. The whole collection, unfiltered, stands for the rest."
        )
        st.stop()
    comparison, first_scope, second_scope = compare()
    findings.show(comparison, view)
    if view.outfit and first_scope.find(view.outfit):
        dialog.show(view, first_scope, first)
    else:
        dialog.show(view, second_scope, second)
