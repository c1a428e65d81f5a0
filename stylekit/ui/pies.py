"""An album's pie, and the photos behind its slices."""

from dataclasses import dataclass, replace
from html import escape
from typing import Any

import streamlit as st

from stylekit.albums import Album
from stylekit.core.wording import FITS_NONE, count, fit_none, slice_count
from stylekit.lookbook.summary import Slice
from stylekit.scope import Scope
from stylekit.ui import address, charts, downloads, grids, text
from stylekit.ui.views import OTHER_SLICE, UNSTYLED_SLICE, AlbumsView, StylesView

PREVIEW, PER_PAGE = 6, 18


@dataclass(frozen=True)
class Side:
    """One of the two albums. `own` is the view that would show it alone."""

    view: AlbumsView  # of the page
    own: AlbumsView
    prefix: str  # of its fields in the page's view

    @property
    def key(self) -> str:
        return self.prefix.rstrip("_") or "first"

    def at(self, **fields: Any) -> AlbumsView:
        return replace(self.view, outfit="", **{self.prefix + k: v for k, v in fields.items()})


def slice_id(album: Album, part: Slice) -> str:
    return OTHER_SLICE if part.style is None else str(album.lookbook.styles[part.style].id)


def show_pie(album: Album, side: Side) -> None:
    def toggled(part: Slice) -> AlbumsView:
        return side.at(
            slice="" if slice_id(album, part) == side.own.slice else slice_id(album, part), page=1
        )

    def on_click() -> None:
        for point in st.session_state[key]["selection"]["points"][:1]:
            address.write(toggled(album.slices[int(point["id"])]))
        st.session_state["pie clicks"] = clicks + 1

    if not album.slices:
        st.info("None of these outfits fits a style, so there is no pie.")
        return
    # A chart remembers its last click and ignores the same one again, so it is drawn anew.
    clicks = st.session_state.get("pie clicks", 0)
    key = f"pie {side.key} {clicks}"
    st.plotly_chart(charts.pie(album), key=key, on_select=on_click, config=charts.CONFIG)
    rest = f" The pie leaves out {fit_none(len(album.unstyled))}." * bool(len(album.unstyled))
    st.caption(f"{count(len(album), 'outfit')}. Click a slice to see its photos.{rest}")
    legend = []
    for part in album.slices:
        name, colour = album.label(part)
        picked = str(slice_id(album, part) == side.own.slice).lower()
        label = f"{text.dot(colour)}{escape(name)} {part.percent}%"
        legend.append(address.link(toggled(part), label, "button small", aria_current=picked))
    st.html(f'<div class="legend">{"".join(legend)}</div>')


def show_slices(scope: Scope, album: Album, side: Side) -> None:
    picked = [part for part in album.slices if slice_id(album, part) == side.own.slice]
    if side.own.slice == UNSTYLED_SLICE and len(album.unstyled):
        show_unstyled(album, side)
        return
    for part in picked or album.slices:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            size = f"{part.percent}% · {slice_count(part.leads, len(part.members))}"
            text.heading(*album.label(part), size)
            if picked:
                address.button(side.at(slice="", page=1), "All slices", "small")
            elif len(part.members) > PREVIEW:
                everything = side.at(slice=slice_id(album, part), page=1)
                address.button(everything, f"All {len(part.members):,}", "small")
            if part.style is not None and part.leads and scope.is_stored:
                gallery = side.own.to(StylesView, style=album.lookbook.styles[part.style].id)
                address.button(gallery, "See the style", "small")
        shown, on_page = st.container(), slice(PREVIEW)
        if picked:
            key, members = f"page {side.key}", len(part.members)
            on_page = grids.turn_page(
                key, members, PER_PAGE, side.own.page, lambda n: side.at(page=n)
            )
        tiles = album.tiles(part.members[on_page])
        cells = (
            grids.captioned(tile, side.view) + text.note(f"{share:.0%} of this outfit")
            for tile, share in zip(tiles, part.parts[on_page], strict=True)
        )
        with shown:
            grids.grid(list(cells), f"{side.key}-{slice_id(album, part)}")
        if picked and (box := downloads.menu(f"slice-{side.key}")):
            with box:
                book = album.stored
                listed = downloads.listing(book, book.shown[part.members]) if book else None
                downloads.gallery(
                    tiles, f"{album.title}, {album.label(part)[0]}", f"slice-{side.key}", listed
                )
    if len(album.unstyled) and not picked:
        show_unstyled(album, side)


def show_unstyled(album: Album, side: Side) -> None:
    is_picked, indices = side.own.slice == UNSTYLED_SLICE, album.unstyled
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        text.heading(FITS_NONE, "transparent", count(len(indices), "outfit"))
        if is_picked:
            address.button(side.at(slice="", page=1), "All slices", "small")
        elif len(indices) > PREVIEW:
            address.button(side.at(slice=UNSTYLED_SLICE, page=1), f"All {len(indices):,}", "small")
    shown, on_page = st.container(), slice(PREVIEW)
    if is_picked:
        key = f"page {side.key}"
        on_page = grids.turn_page(
            key, len(indices), PER_PAGE, side.own.page, lambda n: side.at(page=n)
        )
    with shown:
        grids.gallery(album.tiles(indices[on_page]), side.view, f"{side.key}-unstyled")
