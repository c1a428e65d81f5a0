"""Styles, words and colours over time, or along a column."""

from dataclasses import replace
from html import escape

import streamlit as st

from stylekit import StylekitError, Trends
from stylekit.handover.charts import comparison_chart
from stylekit.ui import access, address, dialog, downloads, findings, session, text
from stylekit.ui.views import WHOLE_COLLECTION, AlbumsView, TrendsView

MOVERS = 8

view = address.read(TrendsView)
scope = session.browse(view)
album = scope.album
along = findings.axis_of(album, view)


def get_trends() -> Trends:
    """Return the view's trends, which are kept for this tab until the view or the album changes."""
    key = scope.within, album.lookbook, along, view.by
    return session.cached("trends", key, lambda: Trends(album, along, view.by or None))


def show_changes(trends: Trends) -> None:
    """Draw the verdict, what is rising and falling, and every row."""
    st.subheader(trends.verdict)
    for title, rows in (("Rising", trends.rising), ("Falling", trends.falling)):
        links = (
            address.link(replace(view, lines=(row.feature.key,)), escape(row.feature.title), "chip")
            for row in rows[:MOVERS]
        )
        if rows:
            st.html(f'<div class="legend"><b>{title}</b>{"".join(links)}</div>')
    st.caption(
        text.plain(" ".join([trends.method, *trends.notices, "Click a row for its photos."]))
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        rows = findings.choose_rows(trends, view)
        if box := downloads.menu("changes"):
            with box:
                downloads.chart(comparison_chart(trends, rows), "changes")
    findings.table(trends, rows, view)


if view.report == "yes":
    findings.report(get_trends(), view)
    st.stop()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Trends in {text.plain(album.name)}")
    if view.album == WHOLE_COLLECTION:  # or else the bar above has it
        address.button(view.to(AlbumsView), "Back to the album")
controls, trends = st.container(horizontal=True, vertical_alignment="bottom"), None
try:
    trends = get_trends()
except StylekitError as error:
    st.info(text.plain(access.message_of(error)))
with controls:
    findings.choose_axis(album, view, trends.step if trends else None)
if trends:
    findings.trend_lines(trends, view)
    show_changes(trends)
dialog.show(view, scope)
