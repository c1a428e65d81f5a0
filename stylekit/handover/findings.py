"""A comparison or a trend, as a report."""

import base64
from collections.abc import Callable, Sequence
from html import escape

from stylekit.comparing import Comparison
from stylekit.comparing.survey import Difference, Feature
from stylekit.comparing.trends import Trends
from stylekit.core.draft import BLANK, Draft
from stylekit.handover.charts import FEWEST_ROWS, comparison_chart, trend_chart
from stylekit.handover.figures import Chart
from stylekit.handover.page import Page, section

SECTIONS = {
    "chart": "At a glance",
    "table": "The figures",
    "photos": "In photos",
    "method": "How to read this",
}

_LISTED, _PICTURED = 25, 6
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
    halves = f" {found.method}" if isinstance(found, Trends) else ""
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
    for row in found.findings[:_LISTED] or found.rows[:FEWEST_ROWS]:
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
    sides = order_of(found)
    said = [f"{escape(found.names[side])}: {row.share(side):.0%}" for side in sides]
    heading = f"{escape(row.feature.title)} <small>· {' · '.join(said)}</small>"
    if not (shown := found.printable_sides):
        return ""
    if len(shown) == 1:
        tiles = found.photos(row.feature, shown[0], 6)
        whose = f"<small>{escape(found.names[shown[0]])}</small>"
        return section(heading, page.row(tiles) + whose) * bool(tiles)
    halves = (
        f"<div>{page.row(found.photos(row.feature, side, 3), columns=3)}"
        f"<small>{escape(found.names[side])}</small></div>"
        for side in sides
    )
    return section(heading, f'<div class="sides">{"".join(halves)}</div>')
