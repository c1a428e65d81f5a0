"""Grids of outfits, and their pages. Every tile is a link."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape

import streamlit as st

from stylekit.core.ranking import Rows
from stylekit.lookbook.tiles import Tile
from stylekit.scope import Scope
from stylekit.ui import address, downloads
from stylekit.ui.views import MapView, StylesView, View

PER_PAGE = 24


def picture(tile: Tile) -> str:
    """Return a tile's HTML. Its alternative text says all that a sighted user sees on it."""
    badges = []  # (CSS class, as seen, as spoken)
    if not tile.photo:
        badges.append(("sketch", "sketch", "sketch"))
    if tile.favourite:
        badges.append(("heart", "♥", "favourite"))
    if tile.shots:
        badges.append(("files", f"{len(tile.shots):,} shots", f"{len(tile.shots):,} shots"))
    elif len(tile.files) > 1:
        badges.append(("files", f"{len(tile.files)} files", f"{len(tile.files)} files"))
    alt = "; ".join([tile.description, *(spoken for _, _, spoken in badges)])
    marks = "".join(f'<i class="{kind}" aria-hidden="true">{seen}</i>' for kind, seen, _ in badges)
    image = f'<img src="{tile.data_url}" alt="{escape(alt)}" decoding="sync">'
    return f'<span class="tile">{image}{marks}</span>'


def tile_link(tile: Tile, view: View) -> str:
    """Return the HTML of a tile that opens its outfit over this view."""
    digest = tile.outfit.digest
    return address.link(replace(view, outfit=digest), picture(tile), data_outfit=digest)


def captioned(tile: Tile, view: View) -> str:
    """Return the HTML of a tile's link, with its caption below."""
    return tile_link(tile, view) + caption_of(tile)


def caption_of(tile: Tile) -> str:
    """Return the HTML of a tile's cells in the columns that the user chose as captions."""
    cells = "".join(f"<span>{escape(cell)}</span>" for cell in tile.about.caption)
    return f'<p class="caption">{cells}</p>' if cells else ""


def grid(cells: Sequence[str], key: str, columns: int = 6) -> None:
    """Draw cells of HTML in a grid."""
    with st.container(key=f"grid-{key}"):
        st.html(_grid_html(cells, columns))


def _grid_html(cells: Sequence[str], columns: int) -> str:
    items = "".join(f"<li>{cell}</li>" for cell in cells)
    return f'<ul class="grid" style="--columns:{columns}">{items}</ul>'


def gallery(
    tiles: Sequence[Tile],
    view: View,
    key: str,
    caption: Callable[[Tile], str] = lambda tile: "",
    columns: int = 6,
) -> None:
    """Draw tiles in a grid. `caption` gives more HTML for below each one."""
    grid([captioned(tile, view) + caption(tile) for tile in tiles], key, columns)


def paged_gallery(
    scope: Scope, rows: Rows, view: StylesView | MapView, key: str, title: str, columns: int = 6
) -> None:
    """Draw the view's page of these outfits, with a page control and downloads called `title`."""
    slot = st.container(key="pages", gap=None)
    on_page = turn_page("page", len(rows), PER_PAGE, view.page, lambda n: replace(view, page=n))
    with slot:
        gallery(tiles := scope.tiles(rows[on_page]), view, key, columns=columns)
    if tiles and (box := downloads.menu(key)):
        with box:
            downloads.gallery(tiles, title, key, downloads.listing(scope.lookbook, rows))
            downloads.tables(scope.lookbook, rows, title, key)
    with slot:
        _send_neighbours(scope, rows, replace(view, page=on_page.stop // PER_PAGE), columns)


def _send_neighbours(scope: Scope, rows: Rows, view: StylesView | MapView, columns: int) -> None:
    """Draw the next and the previous page hidden, for paging.js to show at the click."""
    for page, arrow in ((view.page + 1, "Next page"), (view.page - 1, "Previous page")):
        is_wanted = page > 0 and not view.outfit  # a dialog would wait for them
        tiles = scope.tiles(rows[(page - 1) * PER_PAGE : page * PER_PAGE]) if is_wanted else []
        html = _grid_html([captioned(tile, replace(view, page=page)) for tile in tiles], columns)
        buttons = f"{arrow},Page {page}," if tiles else ""
        st.html(f'<div class="ahead" data-for="{buttons}">{html}</div>')


def turn_page(
    key: str, count: int, per_page: int, page: int, view_of: Callable[[int], View]
) -> slice:
    """Draw the page control for `count` items, and return the slice of those on this page.

    `view_of` gives the view of another page number.
    """
    pages = max(1, math.ceil(count / per_page))
    page = min(max(1, page), pages)
    if pages > 1:
        with st.container(horizontal_alignment="center"):
            st.pagination(pages, **address.control(key, page, view_of))
    return slice((page - 1) * per_page, page * per_page)
