"""A comparison or a trend, as a report."""

import base64
from collections.abc import Callable, Sequence
from html import escape

from stylekit.browse.surveys import Difference, Feature
from stylekit.comparing import Comparison
from stylekit.core.draft import BLANK, Draft
from stylekit.handover.charts import comparison_chart, trend_chart
from stylekit.handover.page import Page, section
from stylekit.handover.pictures import Chart
from stylekit.trending import Trends

SECTIONS = {
    "chart": "At a glance",
    "table": "The figures",
    "photos": "In photos",
    "method": "How to read this",
}

_LISTED, _PICTURED = 30, 6
_METHOD = (
    "Each figure is the share of a group's outfits in which a style leads, or in which the nets "
    "read a word. Near copies count once. Intervals are 95%. A difference is called clear at q "
    "below 0.05, by Fisher's exact test with the false discovery rate held over all {} rows: "
    "of such differences, about one in twenty may be chance. Outfits are taken as independent, so "
    "many photos of one shoot overstate it."
)


def findings_report(
    found: Comparison | Trends, draft: Draft = BLANK, features: Sequence[Feature] | None = None
) -> str:
    """`features` are the lines of a trend's chart."""
    page, is_trend = Page(draft), isinstance(found, Trends)
    chart = trend_chart(found, features) if isinstance(found, Trends) else comparison_chart(found)
    halves = " The later half of the outfits is compared with the earlier." * is_trend
    makers: dict[str, Callable[[], str]] = {
        "chart": lambda: _image(chart),
        "table": lambda: _table(found),
        "photos": lambda: "".join(_photos(found, row, page) for row in found.findings[:_PICTURED]),
        "method": lambda: f'<p class="quiet">{_METHOD.format(len(found.rows))}{halves}</p>',
    }
    sections = {title: makers[key]() for key, title in SECTIONS.items() if key not in draft.hidden}
    lead = " ".join([found.verdict, *found.notices])
    return page.html(chart.title, "trends" if is_trend else "comparison", lead, sections)


def order_of(found: Comparison | Trends) -> tuple[int, int]:
    """The sides from left to right. Time runs that way."""
    return (1, 0) if isinstance(found, Trends) else (0, 1)


def _image(chart: Chart) -> str:
    data = base64.b64encode(chart.file("svg", titled=False)).decode()
    return f'<img class="chart" alt="{escape(chart.title)}" src="data:image/svg+xml;base64,{data}">'


def _table(found: Comparison | Trends) -> str:
    sides, lines = order_of(found), []
    for row in found.findings[:_LISTED] or found.rows[:5]:
        among = f" <small>{row.among}</small>" * bool(row.among)
        shares = (f"{row.share(side):.0%} <small>{row.tally(side)}</small>" for side in sides)
        cells = escape(row.feature.title) + among, *shares, row.gap, row.certainty
        lines.append("<tr><td>" + "<td>".join(cells))
    head = "".join(f"<th>{escape(found.names[side])}" for side in sides)
    more = f"{len(found.findings) - _LISTED} more are clear." * (len(found.findings) > _LISTED)
    return (
        f"<table><thead><tr><th>{head}<th>Difference, points<th></thead>{''.join(lines)}</table>"
        f'<p class="quiet">{more}</p>'
    )


def _photos(found: Comparison | Trends, row: Difference, page: Page) -> str:
    sides = []
    for side in order_of(found):
        tiles = [] if _is_other_clients(found, side) else found.photos(row.feature, side, 3)
        said = f"{escape(found.names[side])}: {row.share(side):.0%}"
        sides.append(f"<div>{page.row(tiles, columns=3)}<small>{said}</small></div>")
    return section(escape(row.feature.title), f'<div class="sides">{"".join(sides)}</div>')


def _is_other_clients(found: Comparison | Trends, side: int) -> bool:
    """The rest of a collection was not chosen photo by photo, and may hold anyone's."""
    return isinstance(found, Comparison) and found.is_rest[side]
