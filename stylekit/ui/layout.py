"""The frame of every page: its theme, its scripts and the menu bar.

Colours and fonts are in .streamlit/config.toml.
"""

from collections.abc import Mapping
from pathlib import Path

import streamlit as st

from stylekit.ui import access, address, filters, session
from stylekit.ui.views import (
    UPLOADS,
    AlbumsView,
    CollectionsView,
    CompareView,
    FindingsView,
    ReportView,
    StylesView,
    TrendsView,
    View,
)

_HERE = Path(__file__).parent


def apply_theme() -> None:
    """Set the page's title and icon, and add our style sheet and scripts."""
    # Our own icon: one of Streamlit's Material icons would be fetched from Google.
    st.set_page_config("Latent Look", (_HERE / "icon.svg").read_text(encoding="utf-8"), "wide")
    st.html(f"<style>{_style_sheet()}</style>")
    for name in ("history", "clicks", "paging"):
        run_script(name, (_HERE / f"{name}.js").read_text(encoding="utf-8"))


def _style_sheet() -> str:
    """Return the theme, followed by each feature's rules."""
    sheets = [_HERE / "theme.css", *sorted((_HERE / "sheets").glob("*.css"))]
    return "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def scroll_up_on_change(name: str, view: object, target: str) -> None:
    """Scroll to the CSS selector `target` when `view` changes.

    Streamlit keeps the scroll position, which would open a new view halfway down.
    """
    # Even if the target is in sight: a page that is still growing drags any offset along with it.
    run_script(
        name,
        f"const views = window.views ??= {{}}, view = '{hash(repr(view))}';"
        f"const target = document.querySelector('{target}');"
        f"if (views.{name} !== view && innerHeight / 2 > target?.getBoundingClientRect().top)"
        "  target.scrollIntoView({block: 'center'});"
        f"views.{name} = view",
    )


def run_script(name: str, script: str) -> None:
    """Run some JavaScript in the page."""
    with st.container(key=f"script-{name}"):
        st.html(f"<script>{{\n{script}\n}}</script>", unsafe_allow_javascript=True)


def show_menu(pages: Mapping[str, type[View]], view: View) -> None:
    """Draw the bar of pages, filter and collection. Streamlit's own forgets the collection."""
    is_of_album = isinstance(view, CompareView | FindingsView | TrendsView | ReportView)
    parent = AlbumsView if is_of_album else StylesView
    current = type(view) if type(view) in pages.values() else parent
    names = access.visible_names()
    links = (
        address.link(
            page(view.collection, where=view.where),
            title,
            aria_current="page" if page is current else "false",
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
                lambda: session.collection_and_selection(view),
                lambda where: view.at_start(where=where),
            )
        chosen = view.collection if view.collection in names else None
        st.selectbox(
            "Collection",
            names,
            index=None,
            placeholder="Choose a collection",
            required=chosen is not None,
            label_visibility="collapsed",
            icon=":material/photo_library:",
            width=200,
            **address.control(
                "collection", chosen, lambda name: view.moved(name or view.collection)
            ),
        )
