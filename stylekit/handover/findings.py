"""A comparison or a trend, as a report."""

from collections.abc import Sequence

from stylekit.comparing import Comparison
from stylekit.comparing.folding import Finding
from stylekit.comparing.survey import Feature
from stylekit.comparing.trends import Trends
from stylekit.core.draft import BLANK, Draft
from stylekit.handover.charts import FEWEST_ROWS, SIDE_COLOURS, comparison_chart, trend_chart
from stylekit.handover.figures import Chart
from stylekit.handover.page import render_page
from stylekit.handover.titles import findings_title, side_names

SECTIONS = {
    "chart": "At a glance",
    "photos": "The findings",
    "table": "The figures",
    "method": "How to read this",
}


def findings_report(
    found: Comparison | Trends, draft: Draft = BLANK, features: Sequence[Feature] | None = None
) -> str:
    """Return the report as one HTML page. `features` are the lines of a trend's chart."""
    names = side_names(found)
    return render_page(
        "findings.html",
        draft,
        SECTIONS,
        title=findings_title(found),
        chart=main_chart(found, features),
        result=found,
        sides=order_of(found),
        names=names,
        colours=SIDE_COLOURS,
        widest=max((one.share for one in found.main_findings), default=1),
        told=[
            (one, headline_of(found, one, names), besides(found, one), pictured_side(found, one))
            for one in found.main_findings
        ],
        listed=[one.lead for one in found.main_findings] or found.rows[:FEWEST_ROWS],
    )


def main_chart(result: Comparison | Trends, features: Sequence[Feature] | None = None) -> Chart:
    """Return a comparison's chart of differences, or a trend's chart with a line per feature."""
    return trend_chart(result, features) if isinstance(result, Trends) else comparison_chart(result)


def order_of(result: Comparison | Trends) -> tuple[int, int]:
    """Return the sides from left to right, which for a trend is the earlier first."""
    return (1, 0) if isinstance(result, Trends) else (0, 1)


def headline_of(result: Comparison | Trends, finding: Finding, names: Sequence[str]) -> str:
    """State a finding: as a rise or a fall over time, and else by the side that has more."""
    return finding.change if _is_over_time(result) else finding.excess(names)


def besides(result: Comparison | Trends, finding: Finding) -> str:
    """Say what goes with a finding, on the side that its headline speaks of."""
    return finding.besides(0 if _is_over_time(result) else finding.side)


def pictured_side(result: Comparison | Trends, finding: Finding) -> int | None:
    """Return the side whose photos illustrate a finding in a hand-over, if any may."""
    sides = finding.side, 1 - finding.side
    return next((s for s in sides if s in result.printable_sides and finding.lead.counts[s]), None)


def _is_over_time(result: Comparison | Trends) -> bool:
    return isinstance(result, Trends) and bool(result.step)
