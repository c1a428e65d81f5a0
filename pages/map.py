"""Every outfit as a point, near those that are like it."""

from dataclasses import replace

import streamlit as st

from stylekit.handover.charts import map_chart
from stylekit.maps import Map
from stylekit.ui import (
    access,
    address,
    charts,
    dialog,
    downloads,
    grids,
    maps,
    session,
    teaching,
    text,
)
from stylekit.ui.views import MapView, StylesView

view = address.read(MapView)
scope = session.browse(view)
lookbook = scope.lookbook


def show_selection(outfit_map: Map) -> None:
    """Draw the outfits inside the lasso, and the offer to teach from them."""
    rows = outfit_map.within(view.area)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.subheader(f"{text.outfits(len(rows), lookbook)} selected", width="content")
        address.button(replace(view, area=(), page=1), "Clear", "small")
        if len(rows) and access.is_owner():
            with st.popover("Teach from these", key=f"teach from {view.area}"):
                teaching.form_for_rows(scope, rows, view)
    grids.paged_gallery(scope, rows, view, "selected", "From the map", columns=4)


with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Map of {text.plain(scope.album.name)}")
    address.button(view.to(StylesView), "All styles")
hint = st.empty()
with st.spinner("Drawing the map."):
    outfit_map = Map(lookbook)
hint.caption(
    f"{text.outfits(len(outfit_map.within(view.area)), lookbook)} selected, and shown after "
    "the map."
    if view.area
    else f"{lookbook.noun.capitalize()}s that are alike lie together, and pale grey ones are "
    "hard to place. Point at one to see it, or draw round some."
)
chart, selection = st.columns([3, 2] if view.area else [1000, 1], gap="medium")
with chart, st.container(key="map"):
    st.plotly_chart(charts.outfit_map(outfit_map, view.area), key="chart", config=charts.MAP_CONFIG)
    maps.follow(scope, view)
    if box := downloads.menu("map"):
        with box:
            downloads.chart(map_chart(outfit_map, names_files=access.is_owner()), "map")
if view.area:
    with selection:
        show_selection(outfit_map)
dialog.show(view, scope)
