"""An album's pie and its trend, in Plotly."""

from html import escape

import plotly.graph_objects as go

from stylekit.albums import Album
from stylekit.browse.trends import Trend
from stylekit.core.wording import count

CONFIG = {"displayModeBar": False}

_MARGIN = {"l": 0, "r": 0, "t": 8, "b": 0}


def _literal(name: str) -> str:
    """Plotly reads a little HTML in its labels, and %{...} in its templates."""
    return escape(name, quote=False).replace("%", "&#37;")


def pie(album: Album) -> go.Figure:
    """A one-level sunburst: it looks like a pie, and unlike one it reports clicks."""
    names, colours = zip(*map(album.label, album.slices), strict=True)
    sectors = go.Sunburst(
        ids=[str(index) for index in range(len(names))],
        labels=[_literal(name) for name in names],
        parents=[""] * len(names),
        values=[part.share for part in album.slices],
        marker={"colors": colours, "line": {"width": 2}},
        leaf={"opacity": 1},
        sort=False,
        rotation=90,
        text=[f"{part.percent}%" for part in album.slices],
        texttemplate="%{text}",
        textfont={"size": 15, "color": "white"},
        insidetextorientation="horizontal",
        hovertemplate="%{label}: %{text}<extra></extra>",
    )
    return go.Figure(sectors, {"margin": _MARGIN, "height": 340})


def shares_over_time(album: Album, trend: Trend) -> go.Figure:
    periods = [
        f"{p}<br>{count(n, 'outfit')}"
        for p, n in zip(trend.periods, trend.counts.tolist(), strict=True)
    ]
    others = 1 - trend.shares[:, [style.column for style in album.dominant]].sum(1)
    bars = []
    for part in album.slices:
        name, colour = album.label(part)
        shares = others if part.style is None else trend.shares[:, part.style]
        bars.append(
            go.Bar(
                x=periods,
                y=shares.tolist(),
                name=_literal(name),
                marker_color=colour,
                hovertemplate="%{y:.0%} of %{x}",
            )
        )
    layout = {
        "barmode": "stack",
        "margin": _MARGIN,
        "height": 380,
        "xaxis": {"type": "category"},
        "yaxis": {"tickformat": ".0%", "range": [0, 1]},
        "legend": {"orientation": "h", "y": -0.2, "traceorder": "normal"},
    }
    return go.Figure(bars, layout)
