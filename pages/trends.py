"""Styles, words and colours over time, or along a column."""

from dataclasses import replace
from html import escape

import streamlit as st

from stylekit import (
    StylekitError,
    Trends,
)
from stylekit.handover.charts import comparison_chart
from stylekit.ui import (
    access,
    address,
    dialog,
    downloads,
    findings,
    session,
    text,
)
from stylekit.ui.views import WHOLE_COLLECTION, AlbumsView, TrendsView

MOVERS = 8

view = address.read(TrendsView)
scope = session.browse(view)
album = scope.album
along = findings.axis_of(album, view)


def follow() -> Trends:
    key = scope.within, album.lookbook, along, view.by
    return session.cached("trends", key, lambda: Trends(album, along, view.by or None))


def show_changes(found: Trends) -> None:
    st.subheader(found.verdict)
    for title, rows in (("Rising", found.rising), ("Falling", found.falling)):
        links = (
            address.link(replace(view, lines=(r.feature.key,)), escape(r.feature.title), "chip")
            for r in rows[:MOVERS]
        )
        if rows:
            st.html(f'<div class="legend"><b>{title}</b>{"".join(links)}</div>')
    st.caption(text.plain(" ".join([found.method, *found.notices, "Click a row for its photos."])))
    with st.container(horizontal=True, vertical_alignment="center"):
        rows = findings.of_kind(found, view)
        if box := downloads.menu("changes"):
            with box:
                downloads.chart(comparison_chart(found, rows), "changes")
    findings.table(found, rows, view)


if view.report == "yes":
    findings.report(follow(), view)
    st.stop()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Trends in {text.plain(album.name)}")
    if view.album == WHOLE_COLLECTION:  # or else the bar above has it
        address.button(view.to(AlbumsView), "Back to the album")
controls, followed = st.container(horizontal=True, vertical_alignment="bottom"), None
try:
    followed = follow()
except StylekitError as error:
    st.info(text.plain(access.message_of(error)))
with controls:
    findings.choose_axis(album, view, followed.step if followed else None)
if followed:
    findings.trend_lines(followed, view)
    show_changes(followed)
dialog.show(view, scope)
