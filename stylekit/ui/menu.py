"""The bar at the top: the pages, and the collection that is open."""

from collections.abc import Mapping

import streamlit as st

from stylekit.ui import address, filters, safety, session
from stylekit.ui.views import (
    UPLOADS,
    AlbumsView,
    CollectionsView,
    CompareView,
    ReportView,
    StylesView,
    TrendsView,
    View,
)


def show(pages: Mapping[str, type[View]], view: View) -> None:
    """Our own, because Streamlit's forgets the collection."""
    parent = AlbumsView if isinstance(view, CompareView | TrendsView | ReportView) else StylesView
    names, here = safety.visible_names(), type(view) if type(view) in pages.values() else parent
    links = (
        address.link(
            page(view.collection, where=view.where),
            title,
            aria_current="page" if page is here else "false",
        )
        for title, page in pages.items()
    )
    with st.container(key="menu", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html('<span class="brand">Latent Look</span>', width="content")
        st.html(f"<nav>{''.join(links)}</nav>")
        if not isinstance(view, CollectionsView | CompareView) and view.album != UPLOADS:
            filters.control(
                "Filter",
                "main",
                lambda: session.narrowing(view),
                lambda where: view.at_start(where=where),
            )
        shown = view.collection if view.collection in names else None
        st.selectbox(
            "Collection",
            names,
            index=None,
            placeholder="Choose a collection",
            required=shown is not None,
            label_visibility="collapsed",
            icon=":material/photo_library:",
            width=200,
            **address.control(
                "collection", shown, lambda name: view.moved(name or view.collection)
            ),
        )
