"""The app's charts, drawn for paper and slides."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from stylekit.albums import OTHER_COLOUR, Album
from stylekit.comparing import FEWEST_TOLD, Comparison
from stylekit.comparing.statistics import wilson
from stylekit.comparing.survey import Difference, Feature
from stylekit.comparing.trends import Trends
from stylekit.core.style import free_colours
from stylekit.core.wording import FITS_NONE, count
from stylekit.handover.figures import FAINT, INK, Chart, shortened
from stylekit.maps import Map

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SIDE_COLOURS = "#c8553d", "#2f6f8f"

FEWEST_ROWS = 6  # that are shown of a comparison, clear or not

_ROWS_DRAWN, _MOST_TICKS = 15, 12


def pie_chart(album: Album) -> Chart:
    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        names, colours = zip(*map(album.label, album.slices), strict=True)
        wedges = axes.pie(
            [s.share for s in album.slices],
            colors=colours,
            startangle=90,
            wedgeprops={"edgecolor": "white"},
        )[0]
        labels = [
            f"{s.percent}%  {shortened(name, 40)}"
            for s, name in zip(album.slices, names, strict=True)
        ]
        figure.legend(wedges, labels, loc="outside right center", fontsize=11)

    rows = [[album.label(s)[0], round(s.share, 4), s.percent, s.leads] for s in album.slices]
    header = ["style", "share", "percent", "outfits that it leads in"]
    return Chart(
        f"{album.title}: {count(len(album), 'outfit')} by style", lambda: [header, *rows], draw
    )


def stacks_of(trends: Trends) -> list[tuple[str, str, list[float]]]:
    """Return the name, the colour and the share in each period, for each slice of the pie."""
    album = trends.album
    minor = {style.column for style in album.lookbook.styles if style not in album.dominant}
    return [
        (*album.label(part), trends.shares_of(minor if part.style is None else [part.style]))
        for part in album.slices
    ]


def stacked_chart(trends: Trends) -> Chart:
    stacks, sizes = stacks_of(trends), trends.survey.sizes.tolist()

    def draw(figure: "Figure") -> None:
        axes, below = figure.subplots(), np.zeros(len(sizes))
        for _, colour, shares in stacks:
            axes.bar(range(len(sizes)), shares, widths_of(sizes), below, color=colour)
            below += shares
        _periods(axes, trends.periods, sizes)
        figure.legend(
            axes.patches[:: len(sizes)],
            [shortened(s[0], 28) for s in stacks],
            loc="outside right center",
        )

    rows = [
        [period, size, name, round(share, 4)]
        for name, _, shares in stacks
        for period, size, share in zip(trends.periods, sizes, shares, strict=True)
    ]
    return Chart(
        f"{trends.album.title} over time",
        lambda: [["period", "outfits", "style", "share"], *rows],
        draw,
    )


def widths_of(sizes: Sequence[int]) -> list[float]:
    """So that a thin period looks thin."""
    return [0.8 * max(0.15, min(1, size / FEWEST_TOLD)) for size in sizes]


def comparison_chart(
    compared: Comparison | Trends, rows: Sequence[Difference] | None = None
) -> Chart:
    """The clearest differences. Its numbers are those of every row."""
    every = compared.rows if rows is None else rows
    drawn = every[: min(_ROWS_DRAWN, max(FEWEST_ROWS, sum(row.is_finding for row in every)))]

    def draw(figure: "Figure") -> None:
        figure.set_size_inches(8, 1.7 + 0.36 * len(drawn))
        axes, places, handles = figure.subplots(), np.arange(len(drawn)), []
        for side, colour in enumerate(SIDE_COLOURS):
            counts, totals = (
                np.array([[r.counts[side], r.totals[side]] for r in drawn]).reshape(-1, 2).T
            )
            own = places + (side - 0.5) * 0.3
            axes.hlines(own, *wilson(counts, totals), color=colour, linewidth=1.2)
            faces = [colour if row.is_finding else "white" for row in drawn]
            axes.scatter(
                counts / np.maximum(1, totals), own, 28, faces, edgecolors=colour, zorder=3
            )
            handles += axes.plot([], [], "o-", color=colour)
        axes.set_yticks(
            places, [shortened(row.feature.title, 36) + "*" * bool(row.among) for row in drawn]
        )
        axes.set(ylim=(len(drawn) - 0.4, -0.6), xlim=(-0.005, None))
        axes.xaxis.set_major_formatter("{x:.0%}")
        axes.grid(axis="x", alpha=0.25)
        note = "Share of outfits, with 95% intervals. A hollow pair may be chance."
        axes.set_xlabel(note + " *Where it is in view." * any(r.among for r in drawn), color=FAINT)
        names = [
            f"{shortened(n, 45)} ({size:,})"
            for n, size in zip(compared.names, compared.sizes, strict=True)
        ]
        figure.legend(handles, names, loc="outside lower center", ncols=2)

    def numbers() -> list[list[object]]:
        lines = [
            dict(zip(("a_name", "b_name"), compared.names, strict=True)) | row.to_json()
            for row in every
        ]
        return [list(line) for line in lines[:1]] + [list(line.values()) for line in lines]

    return Chart(compared.title, numbers, draw)


def colours_of(features: Sequence[Feature]) -> list[str]:
    free = free_colours(feature.colour for feature in features)
    return [feature.colour or next(free) for feature in features]


def trend_chart(trends: Trends, features: Sequence[Feature] | None = None) -> Chart:
    drawn = trends.headline if features is None else features

    def draw(figure: "Figure") -> None:
        axes, handles = figure.subplots(), []
        for number, (feature, colour) in enumerate(zip(drawn, colours_of(drawn), strict=True)):
            points = trends.series(feature)
            places = np.arange(len(points)) + nudge(number, len(drawn))
            shares = np.array([point.share for point in points], float)
            thin = np.array([point.is_thin for point in points])
            axes.plot(places, shares, ":", color=colour, linewidth=0.8)
            handles += axes.plot(
                places, np.where(thin, np.nan, shares), "o-", color=colour, markersize=5
            )
            axes.plot(
                places[thin], shares[thin], "o", color=colour, markerfacecolor="white", markersize=4
            )
            for place, point in zip(places, points, strict=True):
                if point.total:
                    axes.vlines(
                        place, point.low, point.high, colour, alpha=0.2 if point.is_thin else 0.6
                    )
        _periods(axes, trends.periods, trends.survey.sizes.tolist())
        axes.set_xlabel(
            f"Share of outfits, with 95% intervals. Hollow: under {FEWEST_TOLD} outfits.",
            color=FAINT,
        )
        figure.legend(
            handles,
            [shortened(trends.label(f), 60) for f in drawn],
            loc="outside lower center",
            ncols=2,
        )

    def numbers() -> list[list[object]]:
        header: list[object] = ["name", "period", "with it", "outfits", "share", "low", "high"]
        return [header] + [
            [
                feature.title,
                *p[:3],
                *(round(x, 4) if p.total and x is not None else None for x in (p.share, *p[3:])),
            ]
            for feature in drawn
            for p in trends.series(feature)
        ]

    return Chart(trends.title, numbers, draw)


def nudge(number: int, lines: int) -> float:
    """Sideways, so that the lines' intervals do not cover each other."""
    return (number - (lines - 1) / 2) * min(0.06, 0.4 / lines)


def map_chart(drawn: Map) -> Chart:
    book = drawn.lookbook

    def draw(figure: "Figure") -> None:
        figure.set_size_inches(8, 7)
        (axes := figure.subplots()).set_axis_off()
        colours = np.array([*(style.colour for style in book.styles), OTHER_COLOUR])[drawn.columns]
        size = np.clip(20_000 / len(drawn.rows), 0.3, 30)
        axes.scatter(
            drawn.places[:, 0],
            drawn.places[:, 1],
            s=size,
            c=colours,
            linewidths=0,
            rasterized=len(drawn.rows) > 5000,
        )
        for style, place in drawn.labels().items():
            frame = {"facecolor": "white", "edgecolor": style.colour, "alpha": 0.85}
            axes.text(*place, shortened(style.name, 28), ha="center", color=INK, bbox=frame)

    def numbers() -> list[list[object]]:
        names = [*(style.name for style in book.styles), FITS_NONE]
        own = zip(drawn.columns.tolist(), drawn.places.astype(float).round(1).tolist(), strict=True)
        return [["style", "x", "y"], *([names[column], *place] for column, place in own)]

    return Chart(f"Map of {book.name}", numbers, draw)


def _periods(axes: "Axes", periods: Sequence[str], sizes: Sequence[int]) -> None:
    step = 1 + (len(periods) - 1) // _MOST_TICKS
    labels = [
        f"{name.replace(' ', chr(10), 1)}\n({size:,})"
        for name, size in zip(periods, sizes, strict=True)
    ]
    axes.set_xticks(range(0, len(periods), step), labels[::step])
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter("{x:.0%}")
