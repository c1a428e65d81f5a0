"""A comparison or a trend, as a report."""

from collections.abc import Sequence

from stylekit.comparing import Comparison
from stylekit.comparing.survey import Feature
from stylekit.comparing.trends import Trends
from stylekit.core.draft import BLANK, Draft
from stylekit.handover.charts import FEWEST_ROWS, comparison_chart, trend_chart
from stylekit.handover.figures import Chart
from stylekit.handover.page import render_page
from stylekit.handover.titles import side_names

SECTIONS = {
    "chart": "At a glance",
    "table": "The figures",
    "photos": "In photos",
    "method": "How to read this",
}

_MOST_LISTED, _MOST_PICTURED = 25, 6


def findings_report(
    found: Comparison | Trends, draft: Draft = BLANK, features: Sequence[Feature] | None = None
) -> str:
    """Return the report as one HTML page. `features` are the lines of a trend's chart."""
    chart = main_chart(found, features)
    return render_page(
        "findings.html",
        draft,
        SECTIONS,
        title=chart.title,
        kind="trends" if isinstance(found, Trends) else "comparison",
        lead=" ".join([found.verdict, *found.notices]),
        chart=chart,
        result=found,
        sides=order_of(found),
        names=side_names(found),
        listed=found.findings[:_MOST_LISTED] or found.rows[:FEWEST_ROWS],
        unlisted=len(found.findings) - _MOST_LISTED,
        pictured=found.findings[:_MOST_PICTURED],
    )


def main_chart(result: Comparison | Trends, features: Sequence[Feature] | None = None) -> Chart:
    """Return a comparison's chart of differences, or a trend's chart with a line per feature."""
    return trend_chart(result, features) if isinstance(result, Trends) else comparison_chart(result)


def order_of(result: Comparison | Trends) -> tuple[int, int]:
    """Return the sides from left to right, which for a trend is the earlier first."""
    return (1, 0) if isinstance(result, Trends) else (0, 1)
