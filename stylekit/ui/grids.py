"""Grids of outfits, and their pages. Every tile is a link."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape

import streamlit as st

from stylekit.core.ranking import Rows
from stylekit.lookbook.tiles import Tile
from stylekit.scope import Scope
from stylekit.ui import address, downloads
from stylekit.ui.views import MapView, StylesView, View


def picture(tile: Tile) -> str:
    """HTML. Its text says all that a sighted user sees on it."""
    about = tile.description
    marks = {
        "sketch": ("sketch", "sketch") * (not tile.photo),
        "heart": ("♥", "favourite") * tile.favourite,
        "files": (f"{len(tile.files)} files",) * 2 * (len(tile.files) > 1),
    }
    spoken = "; ".join([about, *(mark[1] for mark in marks.values() if mark)])
    badges = (
        f'<i class="{k}" aria-hidden="true">{mark[0]}</i>' for k, mark in marks.items() if mark
    )
    image = f'<img src="{tile.data_url}" alt="{escape(spoken)}" decoding="sync">'
    return f'<span class="tile">{image}{"".join(badges)}</span>'


def tile_link(tile: Tile, view: View) -> str:
    """A tile that opens its outfit over this view."""
    digest = tile.outfit.digest
    return address.link(replace(view, outfit=digest), picture(tile), data_outfit=digest)


def captioned(tile: Tile, view: View) -> str:
    return tile_link(tile, view) + caption_of(tile)


def caption_of(tile: Tile) -> str:
    """The columns that the user has chosen, as HTML."""
    cells = "".join(f"<span>{escape(cell)}</span>" for cell in tile.about.caption)
    return f'<p class="caption">{cells}</p>' * bool(cells)


def grid(cells: Sequence[str], key: str, columns: int = 6) -> None:
    """`cells` are HTML."""
    listed = "".join(f"<li>{cell}</li>" for cell in cells)
    with st.container(key=f"grid-{key}"):
        st.html(f'<ul class="grid" style="--columns:{columns}">{listed}</ul>')


def gallery(
    shown: Sequence[Tile],
    view: View,
    key: str,
    caption: Callable[[Tile], str] = lambda tile: "",
    columns: int = 6,
) -> None:
    """`caption` gives HTML."""
    grid([captioned(tile, view) + caption(tile) for tile in shown], key, columns)


PER_PAGE = 24


def paged_gallery(
    scope: Scope, rows: Rows, view: StylesView | MapView, key: str, title: str, columns: int = 6
) -> None:
    shown = st.container()
    on_page = turn_page("page", len(rows), PER_PAGE, view.page, lambda n: replace(view, page=n))
    with shown:
        gallery(tiles := scope.tiles(rows[on_page]), view, key, columns=columns)
    if tiles and (box := downloads.menu(key)):
        with box:
            downloads.gallery(tiles, title, key, downloads.listing(scope.lookbook, rows))
            downloads.tables(scope.lookbook, rows, title, key)


def turn_page(key: str, count: int, per_page: int, page: int, at: Callable[[int], View]) -> slice:
    """Draws the control, and returns what is on the page. `at` gives the view of another one."""
    pages = max(1, -(-count // per_page))
    page = min(max(1, page), pages)
    if pages > 1:
        with st.container(horizontal_alignment="center"):
            st.pagination(pages, **address.control(key, page, at))
    return slice((page - 1) * per_page, page * per_page)
