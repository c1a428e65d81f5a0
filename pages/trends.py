"""Styles, words and colours over time, or along a column."""

from dataclasses import replace
from html import escape

import streamlit as st

from stylekit.albums.drafts import Drafts
from stylekit.comparing import FEWEST_TOLD
from stylekit.comparing.survey import Feature
from stylekit.comparing.trends import Trends, axes_of
from stylekit.errors import StylekitError
from stylekit.handover.charts import comparison_chart, trend_chart
from stylekit.ui import access, address, charts, dialog, downloads, findings, session, text
from stylekit.ui.views import WHOLE_COLLECTION, AlbumsView, TrendsView

MOST_LINES, MOVERS = 6, 8
STEPS = {"month": "Months", "season": "Seasons", "year": "Years"}

view = address.read(TrendsView)
scope = session.browse(view)
album = scope.album
axes = axes_of(album)
along = view.along or next(iter(axes), "")


def follow() -> Trends:
    key = scope.within, album.lookbook, along, view.by
    return session.cached("trends", key, lambda: Trends(album, along, view.by or None))


def lines_of(found: Trends) -> list[Feature]:
    known = {feature.key: feature for feature in found.survey.features}
    return [known[key] for key in view.lines if key in known][:MOST_LINES] or found.headline


def choose_axis(step: str | None) -> None:
    shown = address.control(
        "along",
        along if along in axes else None,
        lambda field: view.at_start(along=field or "", row=""),
    )
    st.selectbox("Along", axes, None, axes.__getitem__, width=220, **shown)
    if along in album.date_fields:
        shown = address.control(
            "by", view.by or step, lambda by: view.at_start(by=by or "", row="")
        )
        st.segmented_control("By", STEPS, format_func=STEPS.__getitem__, **shown)


def show_chart(found: Trends) -> None:
    titles, lines = {row.feature.key: row.feature.title for row in found.rows}, lines_of(found)
    st.multiselect(
        "Charted",
        titles,
        format_func=titles.__getitem__,
        max_selections=MOST_LINES,
        select_all=False,
        **address.control(
            f"lines {hash(tuple(titles))}",
            [feature.key for feature in lines],
            lambda keys: replace(view, lines=tuple(keys)),
        ),
    )
    st.plotly_chart(charts.trend_lines(found, lines), key="trend", config=charts.CONFIG)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"Shares of outfits, with 95% intervals. Hollow: under {FEWEST_TOLD} outfits.")
        if box := downloads.menu("trend"):
            with box:
                downloads.chart(trend_chart(found, lines), "trend")
        findings.offer_report(view)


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
    trends = follow()
    findings.report(trends, Drafts(album, kind="trends"), view, lines_of(trends))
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
    if axes:
        choose_axis(followed.step if followed else None)
if followed:
    show_chart(followed)
    show_changes(followed)
dialog.show(view, scope)
