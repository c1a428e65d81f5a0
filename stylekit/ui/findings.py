"""Comparisons and trends on the screen: their rows, charts, photos and report."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import get_args

import streamlit as st

from stylekit.albums import Album
from stylekit.albums.drafts import Drafts
from stylekit.comparing import Comparison
from stylekit.comparing.folding import Finding
from stylekit.comparing.survey import Difference, Feature
from stylekit.comparing.trends import Trends, axes_of, style_trends
from stylekit.core.wording import count
from stylekit.filters.conditions import TAKEN
from stylekit.handover.charts import (
    SIDE_COLOURS,
    comparison_chart,
    stack_notes,
    stacked_chart,
    trend_chart,
    trend_note,
)
from stylekit.handover.figures import file_name
from stylekit.handover.findings import SECTIONS, besides, findings_report, headline_of, order_of
from stylekit.handover.slides import finding_slide, slides_of
from stylekit.handover.titles import findings_title
from stylekit.ui import access, address, charts, downloads, drafting, grids, text
from stylekit.ui.views import AlbumsView, CompareView, RowKind, TrendsView

Result = Comparison | Trends
ResultView = CompareView | TrendsView

_PER_PAGE, _PHOTOS, _PHOTOS_BESIDE, _MOST_LINES = 15, 12, 5, 6
_BAR_ROOM = 0.85  # of a finding's width, beside which its figure stands
_STEPS = {"month": "Months", "season": "Seasons", "year": "Years"}


def show(result: Result, view: ResultView) -> None:
    """Draw the main findings or, a click away, every row with its test."""
    if view.rows == "all":
        _show_rows(result, view)
        return
    st.header(result.verdict.rstrip("."))
    if result.notices:
        st.caption(text.plain(" ".join(result.notices)))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if result.main_findings:
            downloads.deck(slides_of(result), findings_title(result))
        _offer_report(view)
        every_row = view.at_start(rows="all", row="")
        address.button(every_row, f"All {count(len(result.rows), 'row')}, and the method")
    for finding in result.main_findings:
        with st.container(key=f"finding-{finding.lead.feature.key}"):
            _show_finding(result, finding, view)


def swatch(feature: Feature) -> str:
    """Return the HTML of the swatch of the colour that a feature names, if it names one."""
    return feature.swatch and f'<i class="colour" style="background:{feature.swatch}"></i>'


def _show_finding(result: Result, finding: Finding, view: ResultView) -> None:
    """Draw a finding's headline and bars, beside photos from the side that has more of it."""
    lead, key = finding.lead, finding.lead.feature.key
    widest = max(other.share for other in result.main_findings)
    bars = "".join(
        f"<small>{escape(result.names[side])} · {lead.tally(side)} {lead.among}</small>"
        f'<span class="share">{_bar(lead, side, widest / _BAR_ROOM)}{lead.share(side):.0%}</span>'
        for side in order_of(result)
    )
    headline = swatch(lead.feature) + escape(headline_of(result, finding, result.names))
    words, photos = st.columns([2, 3], gap="large")
    with words:
        st.html(
            f'<div class="finding"><p class="headline" role="heading" aria-level="3">{headline}</p>'
            f"{bars}<p>{escape(besides(result, finding))}</p></div>"
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            toggled = replace(view, row="" if view.row == key else key, photos_page=1)
            label = f"See the {count(sum(lead.counts), 'photo')}"
            address.button(toggled, "Close the photos" if view.row == key else label, "small")
            downloads.slide(finding_slide(result, finding), key)
    if view.row == key:
        _show_photos(result, lead, view)
        return
    with photos:
        tiles = result.photos(lead.feature, finding.side, _PHOTOS_BESIDE)
        grids.grid([grids.tile_link(t, view) for t in tiles], f"shown-{key}", _PHOTOS_BESIDE)


def _show_rows(result: Result, view: ResultView) -> None:
    """Draw the method, and the table of every style, word and colour."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(f"All {count(len(result.rows), 'row')}")
        address.button(view.at_start(rows="findings", row=""), "Back to the findings")
    st.caption(text.plain(" ".join([result.how_to_read, *result.notices])))
    with st.container(horizontal=True, vertical_alignment="center"):
        rows = _choose_rows(result, view)
        if box := downloads.menu("rows"):
            with box:
                downloads.chart(comparison_chart(result, rows), "rows")
    _table(result, rows, view)


def _choose_rows(result: Result, view: ResultView) -> list[Difference]:
    """Draw the choice of styles, words or colours, and return the rows of that kind."""
    binding = address.control("kind", view.kind, lambda kind: view.at_start(kind=kind, row=""))
    st.segmented_control(
        "Show", get_args(RowKind), required=True, label_visibility="collapsed", **binding
    )
    return [row for row in result.rows if view.kind in ("All", f"{row.feature.kind.capitalize()}s")]


def _table(result: Result, rows: Sequence[Difference], view: ResultView) -> None:
    """Draw the view's page of rows. A click on a row opens its photos below it."""
    sides, slot = order_of(result), st.container(gap="xsmall")
    on_page = grids.turn_page(
        "page", len(rows), _PER_PAGE, view.page, lambda n: replace(view, page=n, row="")
    )
    rows = rows[on_page]
    widest = max((row.share(side) for row in rows for side in sides), default=1) or 1
    legend = "".join(
        f"<b>{text.dot(SIDE_COLOURS[s])}{escape(result.names[s])} ({result.sizes[s]:,})</b>"
        for s in sides
    )
    lines = [_row_html(row, sides, widest, view) for row in rows]
    split = next((index + 1 for index, row in enumerate(rows) if row.feature.key == view.row), 0)
    with slot:
        head = f"<span></span><span>{legend}</span><span>Difference in points, 95% interval</span>"
        st.html(f'<div class="difference head">{head}</div>{"".join(lines[:split])}')
        with st.container():
            if split:
                _show_photos(result, rows[split - 1], view)
        if lines[split:]:
            st.html("".join(lines[split:]))


def _offer_report(view: ResultView) -> None:
    """Draw the owner's link to the report."""
    if access.is_owner():
        address.button(replace(view, report="yes", row=""), "Make a report")


def report(result: Result, view: ResultView) -> None:
    """Draw the editor of a comparison's or a trend's report, beside its preview."""
    access.require_owner()
    features = None
    if isinstance(result, Comparison):
        drafts = Drafts(*result.albums, kind="comparison")
    else:
        drafts = Drafts(result.album, kind="trends")
    if isinstance(result, Trends) and isinstance(view, TrendsView):
        features = _charted(result, view)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Report")
        address.button(replace(view, report="no"), "Back")
    settings, page = st.columns([1, 2.2], gap="large")
    with settings:
        draft = drafting.edit(drafts, findings_title(result), SECTIONS)
        name = file_name(draft.title or findings_title(result), "html")
        label = f"Report with {count(len(result.main_findings), 'finding')} (HTML)"
        drafting.download(
            lambda: findings_report(result, drafts.load(), features), name, "report", label
        )
    with page:
        drafting.preview(findings_report(result, draft, features))


def shares_over_time(album: Album, view: AlbumsView, key: str) -> None:
    """Chart the shares of an album's styles by period, with a choice of the date to go by."""
    fields = album.date_fields
    field = view.dated_by if view.dated_by in fields else next(iter(fields), TAKEN)
    trends = style_trends(album, field)
    if trends or len(fields) > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("Over time")
            if list(fields) != [TAKEN]:
                st.selectbox(
                    "Dated by",
                    fields,
                    format_func=fields.__getitem__,
                    label_visibility="collapsed",
                    width=190,
                    **address.control(
                        f"dated-{key}", field, lambda new: replace(view, dated_by=new)
                    ),
                )
            if trends and (box := downloads.menu(f"time-{key}")):
                with box:
                    downloads.chart(stacked_chart(trends), f"time-{key}")
    if trends:
        st.plotly_chart(charts.shares_over_time(trends), key=f"trend-{key}", config=charts.CONFIG)
        st.caption(" ".join(stack_notes(trends)))


def axis_of(album: Album, view: TrendsView) -> str:
    """Return the field that a view's trends run along, or "" if the album has none."""
    return view.along or next(iter(axes_of(album)), "")


def choose_axis(album: Album, view: TrendsView, step: str | None) -> None:
    """Draw the choice of the field to follow and, for a date, of the length of a period."""
    if not (axes := axes_of(album)):
        return
    along = axis_of(album, view)
    binding = address.control(
        "along",
        along if along in axes else None,
        lambda field: view.at_start(along=field or "", row=""),
    )
    st.selectbox("Along", axes, None, axes.__getitem__, width=220, **binding)
    if along in album.date_fields:
        binding = address.control(
            "by", view.by or step, lambda by: view.at_start(by=by or "", row="")
        )
        st.segmented_control("By", _STEPS, format_func=_STEPS.__getitem__, **binding)


def choose_lines(trends: Trends, view: TrendsView) -> None:
    """Draw the choice of the styles, words or colours to chart."""
    titles = {row.feature.key: row.feature.name for row in trends.rows}
    lines = _charted(trends, view)
    st.multiselect(
        "Charted",
        titles,
        format_func=titles.__getitem__,
        max_selections=_MOST_LINES,
        select_all=False,
        **address.control(
            f"lines {hash(tuple(titles))}",
            [feature.key for feature in lines],
            lambda keys: replace(view, lines=tuple(keys)),
        ),
    )


def trend_lines(trends: Trends, view: TrendsView) -> None:
    """Chart the chosen styles, words or colours by period."""
    lines = _charted(trends, view)
    st.plotly_chart(charts.trend_lines(trends, lines), key="trend", config=charts.CONFIG)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(trend_note(trends))
        if box := downloads.menu("trend"):
            with box:
                downloads.chart(trend_chart(trends, lines), "trend")


def _charted(trends: Trends, view: TrendsView) -> list[Feature]:
    """Return the features that a view charts, or else those of the headline."""
    known = {feature.key: feature for feature in trends.survey.features}
    return [known[key] for key in view.lines if key in known][:_MOST_LINES] or trends.headline


def _bar(row: Difference, side: int, widest: float) -> str:
    """Return the HTML of one side's bar, which a share of `widest` would fill."""
    style = f"width:{row.share(side) / widest:.1%};background:{SIDE_COLOURS[side]}"
    return f'<i style="{style}"></i>'


def _row_html(row: Difference, sides: Sequence[int], widest: float, view: ResultView) -> str:
    """Return a row as a link, with a bar for each side."""
    bars = "".join(
        f'<span class="share"><span>{_bar(row, side, widest)}</span>'
        f"<span>{row.share(side):.0%} <small>{row.tally(side)}</small></span></span>"
        for side in sides
    )
    is_open, name = row.feature.key == view.row, swatch(row.feature) + escape(row.feature.title)
    note = row.among or ("style" if row.feature.kind == "style" else "")
    name += f"<small>{note}</small>"
    return address.link(
        replace(view, row="" if is_open else row.feature.key, photos_page=1),
        f"<span>{name}</span><span>{bars}</span>"
        f"<span>{row.gap}<small>{row.certainty}</small></span>",
        "difference" if row.is_finding else "difference unclear",
        aria_expanded=str(is_open).lower(),
    )


def _show_photos(result: Result, row: Difference, view: ResultView) -> None:
    """Draw each side's outfits that have a row's style, word or colour."""
    behind = {side: result.outfits_with(row.feature, side) for side in order_of(result)}
    columns, printable = st.columns(2, gap="medium"), []
    on_page = grids.turn_page(
        "photos",
        max(map(len, behind.values())),
        _PHOTOS,
        view.photos_page,
        lambda n: replace(view, photos_page=n),
    )
    for (side, indices), column in zip(behind.items(), columns, strict=True):
        album = result.albums[side] if isinstance(result, Comparison) else result.album
        with column:
            text.heading(result.names[side], SIDE_COLOURS[side], row.tally(side), level=4)
            tiles = album.tiles(indices[on_page])
            grids.gallery(tiles, view, f"behind-{side}")
        if side in result.printable_sides:
            printable += tiles
    if printable and (box := downloads.menu("behind")):
        with box:
            if len(result.printable_sides) == 1:
                st.caption(text.plain(f"Only those of {result.names[result.printable_sides[0]]}."))
            downloads.gallery(printable, row.feature.title, "behind")
