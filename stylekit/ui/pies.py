"""An album's pie, and the photos behind its slices."""

from dataclasses import dataclass, replace
from html import escape
from typing import Any

import streamlit as st

from stylekit.albums import Album
from stylekit.core.wording import FITS_NONE, count
from stylekit.handover.pie import Wedge, pie_note, wedges_of
from stylekit.handover.titles import album_title
from stylekit.scope import Scope
from stylekit.ui import address, charts, downloads, grids, text
from stylekit.ui.views import OTHER_SLICE, UNSTYLED_SLICE, AlbumsView, StylesView

_PREVIEW, _PER_PAGE = 6, 18


@dataclass(frozen=True)
class Side:
    """One of the two albums that the Albums page can show side by side."""

    view: AlbumsView  # of the page
    alone: AlbumsView  # the view that would show only this album
    prefix: str  # of its fields in the page's view

    @property
    def key(self) -> str:
        """What tells its widgets from the other side's."""
        return self.prefix.rstrip("_") or "first"

    def at(self, **fields: Any) -> AlbumsView:
        """Return the page's view with some of this side's fields changed."""
        return replace(self.view, outfit="", **{self.prefix + k: v for k, v in fields.items()})


def show_pie(album: Album, side: Side) -> None:
    """Draw the pie and its legend. A click on either picks a slice, or lets it go."""

    def toggled(wedge: Wedge) -> AlbumsView:
        is_picked = _slice_id(wedge) == side.alone.slice
        return side.at(slice="" if is_picked else _slice_id(wedge), page=1)

    def on_click() -> None:
        for point in st.session_state[key]["selection"]["points"][:1]:
            address.write(toggled(wedges[int(point["id"])]))
        st.session_state["pie clicks"] = clicks + 1

    if not (wedges := wedges_of(album)):
        st.info(f"Every {album.noun} here is hard to place, so there is no pie.")
        return
    # A chart remembers its last click and ignores the same one again, so it is drawn anew.
    clicks = st.session_state.get("pie clicks", 0)
    key = f"pie {side.key} {clicks}"
    st.plotly_chart(charts.pie(wedges), key=key, on_select=on_click, config=charts.CONFIG)
    outfits = count(len(album), album.noun)
    st.caption(f"{outfits}. Click a slice to see its photos. {pie_note(album)}")
    legend = []
    for wedge in wedges:
        picked = str(_slice_id(wedge) == side.alone.slice).lower()
        label = f"{text.dot(wedge.colour)}{escape(wedge.name)} {wedge.percent}%"
        legend.append(address.link(toggled(wedge), label, "button small", aria_current=picked))
    st.html(f'<div class="legend">{"".join(legend)}</div>')


def explain(album: Album) -> None:
    """Draw, folded away, how the pie is worked out and what each slice is made of."""
    lines = [
        f"A slice adds up one style's part of every {album.noun}. Findings and trends count only "
        "where a style leads, so their order can differ."
    ]
    if album.lookbook.origin_notice:
        lines.append(album.lookbook.origin_notice)
    with st.expander("How this is worked out"):
        slices = (f"{wedge.name}: {wedge.size}." for wedge in wedges_of(album))
        st.html("".join(map(text.note, [" ".join(lines), *slices])))


def show_slices(scope: Scope, album: Album, side: Side) -> None:
    """Show all the photos of the slice that is picked, or else the first few of every slice."""
    wedges = wedges_of(album)
    picked = [wedge for wedge in wedges if _slice_id(wedge) == side.alone.slice]
    if side.alone.slice != UNSTYLED_SLICE or not len(album.unstyled):
        for wedge in picked or wedges:
            _show_wedge(scope, album, side, wedge)
    if len(album.unstyled) and not picked:
        _show_unstyled(album, side)


def _show_wedge(scope: Scope, album: Album, side: Side, wedge: Wedge) -> None:
    slice_id = _slice_id(wedge)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        text.heading(wedge.name, wedge.colour, f"{wedge.percent}% of the mix")
        _offer_all(side, slice_id, len(wedge.examples))
        if wedge.style and wedge.leads and scope.is_stored:
            address.button(
                side.alone.to(StylesView, style=wedge.style.id), "See the style", "small"
            )
    if not len(wedge.examples):
        return
    grid, on_page = st.container(), _turn_page(side, slice_id, len(wedge.examples))
    tiles = album.tiles(wedge.examples[on_page])
    with grid:
        grids.gallery(tiles, side.view, f"{side.key}-{slice_id}")
    if slice_id == side.alone.slice and (box := downloads.menu(f"slice-{side.key}")):
        with box:
            book, title = album.stored, f"{album_title(album)}, {wedge.name}"
            listed = downloads.listing(book, book.shown[wedge.examples]) if book else None
            downloads.gallery(tiles, title, f"slice-{side.key}", listed)


def _show_unstyled(album: Album, side: Side) -> None:
    indices = album.unstyled
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        text.heading(FITS_NONE, "transparent", count(len(indices), album.noun))
        _offer_all(side, UNSTYLED_SLICE, len(indices))
    grid, on_page = st.container(), _turn_page(side, UNSTYLED_SLICE, len(indices))
    with grid:
        grids.gallery(album.tiles(indices[on_page]), side.view, f"{side.key}-unstyled")


def _slice_id(wedge: Wedge) -> str:
    """Return what names a wedge in the page's address."""
    return str(wedge.style.id) if wedge.style else OTHER_SLICE


def _offer_all(side: Side, slice_id: str, outfits: int) -> None:
    """Show the button that opens a slice, or that goes back from the one that is open."""
    if slice_id == side.alone.slice:
        address.button(side.at(slice="", page=1), "All slices", "small")
    elif outfits > _PREVIEW:
        address.button(side.at(slice=slice_id, page=1), f"All {outfits:,}", "small")


def _turn_page(side: Side, slice_id: str, outfits: int) -> slice:
    """Return which of a slice's outfits to show. The slice that is open gets a pager."""
    if slice_id != side.alone.slice:
        return slice(_PREVIEW)
    key = f"page {side.key}"
    return grids.turn_page(key, outfits, _PER_PAGE, side.alone.page, lambda n: side.at(page=n))
