"""Styles, words and colours over time, or along a column."""

import streamlit as st

from stylekit import StylekitError, Trends
from stylekit.ui import access, address, dialog, findings, session, text
from stylekit.ui.views import WHOLE_COLLECTION, AlbumsView, TrendsView

view = address.read(TrendsView)
scope = session.browse(view)
album = scope.album
along = findings.axis_of(album, view)


def get_trends() -> Trends:
    """Return the view's trends, which are kept for this tab until the view or the album changes."""
    key = scope.within, album.lookbook, along, view.by
    return session.cached("trends", key, lambda: Trends(album, along, view.by or None))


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
        findings.choose_lines(trends, view)
if trends:
    findings.trend_lines(trends, view)
    findings.show(trends, view)
dialog.show(view, scope)
