"""Pages of a long list."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from stylekit.core.ranking import Rows
from stylekit.scope import Scope
from stylekit.ui import address, grids, takeaway
from stylekit.ui.views import MapView, StylesView, View

PER_PAGE = 24


def gallery(
    scope: Scope, rows: Rows, view: StylesView | MapView, key: str, title: str, columns: int = 6
) -> None:
    shown = st.container()
    on_page = turn("page", len(rows), PER_PAGE, view.page, lambda n: replace(view, page=n))
    with shown:
        grids.gallery(tiles := scope.tiles(rows[on_page]), view, key, columns=columns)
    if tiles and (box := takeaway.menu(key)):
        with box:
            takeaway.gallery(tiles, title, key, takeaway.listing(scope.lookbook, rows))
            takeaway.tables(scope.lookbook, rows, title, key)


def turn(key: str, count: int, per_page: int, page: int, at: Callable[[int], View]) -> slice:
    """Draws the control, and returns what is on the page. `at` gives the view of another one."""
    pages = max(1, -(-count // per_page))
    page = min(max(1, page), pages)
    if pages > 1:
        with st.container(horizontal_alignment="center"):
            st.pagination(pages, **address.control(key, page, at))
    return slice((page - 1) * per_page, page * per_page)
