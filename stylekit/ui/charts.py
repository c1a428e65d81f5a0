"""An album's pie and its trend, and the map, in Plotly."""

from collections.abc import Sequence
from html import escape

import plotly.graph_objects as go

from stylekit.albums import OTHER_COLOUR
from stylekit.comparing.survey import Feature
from stylekit.comparing.trends import Trends
from stylekit.core.style import NO_STYLE
from stylekit.core.wording import count
from stylekit.handover.charts import colours_of, nudge, stacks_of, widths_of
from stylekit.handover.figures import shortened
from stylekit.handover.pie import Wedge
from stylekit.maps import LONGEST_LABEL, SIDE, Map

CONFIG = {"displayModeBar": False}

MAP_CONFIG = {
    "displayModeBar": True,
    "displaylogo": False,
    "modeBarButtons": [["lasso2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]],
}

_MOST_SVG_POINTS = 4000
_MARGIN = {"l": 0, "r": 0, "t": 8, "b": 0}


def _literal(name: str) -> str:
    """Escape a name for Plotly, which reads a little HTML in labels and %{...} in templates."""
    return escape(name, quote=False).replace("%", "&#37;")


def pie(wedges: Sequence[Wedge]) -> go.Figure:
    """Return an album's pie. It is a one-level sunburst, which unlike a pie reports clicks."""
    sectors = go.Sunburst(
        ids=[str(index) for index in range(len(wedges))],
        labels=[_literal(wedge.name) for wedge in wedges],
        parents=[""] * len(wedges),
        values=[wedge.share for wedge in wedges],
        marker={"colors": [wedge.colour for wedge in wedges], "line": {"width": 2}},
        leaf={"opacity": 1},
        sort=False,
        rotation=90,
        text=[f"{wedge.percent}%" for wedge in wedges],
        texttemplate="%{text}",
        textfont={"size": 15, "color": "white"},
        insidetextorientation="horizontal",
        hovertemplate="%{label}: %{text} of the mix<extra></extra>",
    )
    return go.Figure(sectors, {"margin": _MARGIN, "height": 340})


def shares_over_time(trends: Trends) -> go.Figure:
    """Return a stacked bar of the styles' shares for each period."""
    periods = [
        f"{p}<br>{count(n, trends.noun)}"
        for p, n in zip(trends.periods, trends.survey.sizes.tolist(), strict=True)
    ]
    bars = []
    for name, colour, shares in stacks_of(trends):
        bars.append(
            go.Bar(
                x=periods,
                y=shares,
                width=widths_of(trends.survey.sizes.tolist()),
                name=_literal(name),
                marker_color=colour,
                hovertemplate="%{y:.0%} of %{x}",
            )
        )
    layout = {
        "barmode": "stack",
        "margin": _MARGIN,
        "height": 420,
        "xaxis": {"type": "category"},
        "yaxis": {"tickformat": ".0%", "range": [0, 1]},
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
    }
    return go.Figure(bars, layout)


def trend_lines(trends: Trends, features: Sequence[Feature]) -> go.Figure:
    """Return a line for each feature's share by period, with 95% intervals.

    A period with few outfits has a hollow point, a faint interval and a dotted line.
    """
    traces = []
    for number, (feature, colour) in enumerate(zip(features, colours_of(features), strict=True)):
        points, name = trends.series(feature), _literal(trends.label(feature))
        x = [index + nudge(number, len(features)) for index in range(len(points))]
        tooltips = [
            f"{_literal(point.period)}: {point.outfits:,} of {point.total:,} "
            f"({point.low:.0%} to {point.high:.0%})"
            for point in points
        ]
        dots = {"color": colour, "width": 1, "dash": "dot"}
        traces.append(
            go.Scatter(
                x=x,
                y=[point.share for point in points],
                mode="lines",
                line=dots,
                hoverinfo="skip",
                showlegend=False,
                legendgroup=name,
            )
        )
        for is_thin in (False, True):
            traces.append(
                go.Scatter(
                    x=x,
                    y=[point.share if point.is_thin == is_thin else None for point in points],
                    mode="markers" if is_thin else "lines+markers",
                    marker={
                        "color": colour,
                        "size": 8,
                        "symbol": "circle-open" if is_thin else "circle",
                    },
                    error_y={
                        "array": [point.high - (point.share or 0) for point in points],
                        "arrayminus": [(point.share or 0) - point.low for point in points],
                        "width": 0,
                        "thickness": 0.5 if is_thin else 1.5,
                    },
                    text=tooltips,
                    hovertemplate="%{y:.0%} in %{text}",
                    name=name,
                    legendgroup=name,
                    showlegend=not is_thin,
                )
            )
    sizes, step = trends.survey.sizes.tolist(), 1 + (len(trends.periods) - 1) // 12
    ticks = [
        f"{_literal(period)}<br>({n:,})" for period, n in zip(trends.periods, sizes, strict=True)
    ]
    layout = {
        "margin": _MARGIN,
        "height": 320,
        "xaxis": {
            "tickvals": list(range(len(ticks)))[::step],
            "ticktext": ticks[::step],
            "zeroline": False,
        },
        "yaxis": {"tickformat": ".0%", "rangemode": "tozero"},
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
    }
    return go.Figure(traces, layout)


def outfit_map(style_map: Map, corners: Sequence[int]) -> go.Figure:
    """Return the map, with the lasso whose `corners` are x, y, x, y and so on.

    Each point carries its row. WebGL is used only where SVG would be slow, since some lack it.
    """
    outfits = len(style_map.rows)
    many = outfits > _MOST_SVG_POINTS
    size = 3 if outfits > 30_000 else 5 if many else 8 if outfits > 300 else 13
    styles = style_map.lookbook.by_share
    traces = [
        (go.Scattergl if many else go.Scatter)(
            x=style_map.places[members, 0],
            y=style_map.places[members, 1],
            customdata=style_map.rows[members].astype("i4"),
            mode="markers",
            marker={"color": colour, "size": size, "opacity": 0.85},
            unselected={"marker": {"opacity": 0.85}},
            hoverinfo="none",
        )
        for column, colour in [(NO_STYLE, OTHER_COLOUR), *((s.column, s.colour) for s in styles)]
        if (members := style_map.columns == column).any()
    ]
    labels = [
        {
            "x": x,
            "y": y,
            "text": _literal(shortened(style.name, LONGEST_LABEL)),
            "bordercolor": style.colour,
            "showarrow": False,
            "bgcolor": "rgba(255,255,255,0.85)",
            "font": {"color": "#26221f"},
        }
        for style, (x, y) in style_map.labels().items()
    ]
    outline = "L".join(f"{x},{y}" for x, y in zip(corners[::2], corners[1::2], strict=True))
    lasso = {"type": "path", "path": f"M{outline}Z", "line": {"width": 2.5, "color": "#c8553d"}}
    axis = {"visible": False, "range": [0, SIDE]}
    layout = {
        "margin": _MARGIN,
        "height": 560,
        "showlegend": False,
        "dragmode": "lasso",
        "uirevision": style_map.lookbook.name,  # which keeps the zoom
        "xaxis": axis,
        "yaxis": axis,
        "annotations": labels,
        "shapes": [lasso] if corners else [],
    }
    return go.Figure(traces, layout)
