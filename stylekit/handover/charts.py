"""The app's charts, drawn for paper and slides."""

from collections.abc import Sequence
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np

from stylekit.albums import OTHER_COLOUR, Album
from stylekit.comparing import MIN_GROUP_SIZE, Comparison
from stylekit.comparing.statistics import wilson
from stylekit.comparing.survey import Difference, Feature
from stylekit.comparing.trends import Trends
from stylekit.core.style import free_colours
from stylekit.core.wording import FITS_NONE, count
from stylekit.filters.buckets import NO_GROUP
from stylekit.handover.figures import FAINT, INK, Chart, shortened
from stylekit.handover.pie import pie_note, wedges_of
from stylekit.handover.titles import album_title, findings_title, side_names
from stylekit.maps import LONGEST_LABEL, Map
from stylekit.sketch.colours import brightness

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SIDE_COLOURS = "#c8553d", "#2f6f8f"

FEWEST_ROWS = 6  # that are shown of a comparison, clear or not

_ROWS_DRAWN, _MOST_TICKS = 15, 12
_NOTE_COLUMNS = 80
_DARKEST_LINE, _PALEST_LINE = 0.2, 0.8  # that shows on both the light and the dark page


def pie_chart(album: Album) -> Chart:
    """Return an album's pie, with its legend."""
    wedges = wedges_of(album)

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        patches = axes.pie(
            [wedge.share for wedge in wedges],
            colors=[wedge.colour for wedge in wedges],
            startangle=90,
            wedgeprops={"edgecolor": "white"},
        )[0]
        labels = [f"{wedge.percent}%  {shortened(wedge.name, 40)}" for wedge in wedges]
        figure.legend(patches, labels, loc="outside right center", fontsize=11)
        figure.supxlabel(pie_note(album), fontsize=9, color=FAINT)

    header = ["style", "share of the mix", "percent", "outfits that it leads in"]
    rows = [[wedge.name, round(wedge.share, 4), wedge.percent, wedge.leads] for wedge in wedges]
    if len(album.unstyled):
        rows.append([FITS_NONE, None, None, len(album.unstyled)])
    title = f"{album_title(album)}: {count(len(album), album.noun)} by style"
    return Chart(title, lambda: [header, *rows], draw, f"Pie of {count(len(album), album.noun)}")


def stacks_of(trends: Trends) -> list[tuple[str, str, list[float]]]:
    """Return the name, the colour and the share in each period, for each wedge of the pie."""
    return [(w.name, w.colour, trends.shares_of(w.columns)) for w in wedges_of(trends.album)]


def stacked_chart(trends: Trends) -> Chart:
    """Return a chart with a bar for each period, divided among the styles."""
    stacks, sizes = stacks_of(trends), trends.survey.sizes.tolist()

    def draw(figure: "Figure") -> None:
        axes, below = figure.subplots(), np.zeros(len(sizes))
        for _, colour, shares in stacks:
            axes.bar(range(len(sizes)), shares, widths_of(sizes), below, color=colour)
            below += shares
        _label_periods(axes, trends.periods, sizes)
        figure.supxlabel("\n".join(stack_notes(trends)), fontsize=9, color=FAINT)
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
        f"{album_title(trends.album)} over time",
        lambda: [["period", "outfits", "style", "share that it leads in"], *rows],
        draw,
        f"Chart of the styles in {count(len(sizes), 'period')}",
    )


def stack_notes(trends: Trends) -> list[str]:
    """Return the sentences that say how to read the bars of the styles over time."""
    album, outfits = trends.album, f"{trends.noun}s"
    notes = [f"Share of {outfits} in which each style leads."]
    if min(filter(None, trends.survey.sizes.tolist())) < MIN_GROUP_SIZE:
        notes[0] += f" A thin bar has under {MIN_GROUP_SIZE}."
    if (trends.survey.group_of[album.unstyled] != NO_GROUP).any():
        notes.append(f"The space above a bar is the {outfits} that are hard to place.")
    if undated := len(album) - sum(trends.sizes):
        notes.append(f"{count(undated, trends.noun)} with no {trends.step}, not charted.")
    return notes


def widths_of(sizes: Sequence[int]) -> list[float]:
    """Return the width of each period's bar, so that one with few outfits looks thin."""
    return [0.8 * max(0.15, min(1, size / MIN_GROUP_SIZE)) for size in sizes]


def comparison_chart(
    compared: Comparison | Trends, rows: Sequence[Difference] | None = None
) -> Chart:
    """Return a chart of the main findings, or of the first of `rows`, with every row's numbers."""
    all_rows = compared.rows if rows is None else rows
    clear = sum(row.is_finding for row in all_rows)
    drawn = all_rows[: min(_ROWS_DRAWN, max(FEWEST_ROWS, clear))]
    if rows is None and clear:
        drawn = [finding.lead for finding in compared.main_findings]

    def draw(figure: "Figure") -> None:
        figure.set_size_inches(8, 1.7 + 0.36 * len(drawn))
        axes, places, handles = figure.subplots(), np.arange(len(drawn)), []
        for side, colour in enumerate(SIDE_COLOURS):
            counts, totals = (
                np.array([[r.counts[side], r.totals[side]] for r in drawn]).reshape(-1, 2).T
            )
            heights = places + (side - 0.5) * 0.3
            axes.hlines(heights, *wilson(counts, totals), color=colour, linewidth=1.2)
            faces = [colour if row.is_finding else "white" for row in drawn]
            axes.scatter(
                counts / np.maximum(1, totals), heights, 28, faces, edgecolors=colour, zorder=3
            )
            handles += axes.plot([], [], "o-", color=colour)
        labels = [shortened(row.feature.name, 36) + ("*" if row.among else "") for row in drawn]
        axes.set_yticks(places, labels)
        axes.set(ylim=(len(drawn) - 0.4, -0.6), xlim=(-0.005, None))
        axes.xaxis.set_major_formatter("{x:.0%}")
        axes.grid(axis="x", alpha=0.25)
        for place, row in enumerate(drawn):
            if swatch := row.feature.swatch:
                at: dict[str, Any] = {"transform": axes.get_yaxis_transform(), "clip_on": False}
                axes.scatter(-0.02, place, 60, swatch, marker="s", edgecolors=FAINT, **at)
        axes.tick_params(axis="y", length=0, pad=18 if any(r.feature.swatch for r in drawn) else 4)
        note = f"Share of {compared.noun}s, with 95% intervals."
        if not all(row.feature.word for row in drawn):
            note += " A style counts where it leads."
        if not all(row.is_finding for row in drawn):
            note += " A hollow pair may be chance."
        if any(row.among for row in drawn):
            note += " *Where it is in view."
        axes.set_xlabel(fill(note, _NOTE_COLUMNS), color=FAINT)
        names = [
            f"{shortened(n, 45)} ({size:,})"
            for n, size in zip(side_names(compared), compared.sizes, strict=True)
        ]
        figure.legend(handles, names, loc="outside lower center", ncols=2)

    def numbers() -> list[list[object]]:
        a_name, b_name = side_names(compared)
        lines = [{"a_name": a_name, "b_name": b_name} | row.to_json() for row in all_rows]
        return [list(line) for line in lines[:1]] + [list(line.values()) for line in lines]

    holds = f"Chart of {count(len(drawn), 'row')}"
    return Chart(findings_title(compared), numbers, draw, holds)


def colours_of(features: Sequence[Feature]) -> list[str]:
    """Return a colour for each feature's line: a style's, a colour word's, or an unused one."""
    free, colours = free_colours(feature.colour for feature in features), list[str]()
    for feature in features:
        shows = feature.swatch and _DARKEST_LINE < brightness(feature.swatch) < _PALEST_LINE
        natural = feature.colour or (feature.swatch if shows else "")
        colours.append(natural if natural and natural not in colours else next(free))
    return colours


def trend_chart(trends: Trends, features: Sequence[Feature] | None = None) -> Chart:
    """Return a chart with a line for each feature, or else for the clearest changes."""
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
        _label_periods(axes, trends.periods, trends.survey.sizes.tolist())
        axes.set_xlabel(trend_note(trends), color=FAINT)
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

    holds = f"Chart of {count(len(drawn), 'line')} over {count(len(trends.periods), 'period')}"
    return Chart(findings_title(trends), numbers, draw, holds)


def trend_note(trends: Trends) -> str:
    """Return the caption that says how to read a trend's lines."""
    outfits = f"{trends.noun}s"
    return (
        f"Share of {outfits} with a word, or in which a style leads, with 95% intervals. "
        f"Hollow: under {MIN_GROUP_SIZE} {outfits}."
    )


def nudge(number: int, lines: int) -> float:
    """Return a line's sideways offset, so that the lines' intervals do not cover each other."""
    return (number - (lines - 1) / 2) * min(0.06, 0.4 / lines)


def map_chart(drawn: Map, names_files: bool = False) -> Chart:
    """Return the map as a scatter plot. With `names_files`, its numbers give each photo's path."""
    book = drawn.lookbook

    def draw(figure: "Figure") -> None:
        figure.set_size_inches(8, 7)
        axes = figure.subplots()
        axes.set_axis_off()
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
            axes.text(
                *place,
                shortened(style.name, LONGEST_LABEL),
                ha="center",
                va="center",
                color=INK,
                bbox=frame,
            )

    def numbers() -> list[list[object]]:
        names = [*(style.name for style in book.styles), FITS_NONE]
        places = drawn.places.astype(float).round(1).tolist()
        points = zip(drawn.columns.tolist(), places, strict=True)
        rows: list[list[object]] = [
            ["style", "x", "y"],
            *([names[column], *place] for column, place in points),
        ]
        if not names_files:
            return rows
        paths = ["path", *book.files.first_paths(drawn.rows)]
        return [[path, *row] for path, row in zip(paths, rows, strict=True)]

    holds = f"Map of {count(len(drawn.rows), book.noun)}"
    return Chart(f"Map of {book.name}", numbers, draw, holds)


def _label_periods(axes: "Axes", periods: Sequence[str], sizes: Sequence[int]) -> None:
    """Put the periods and their sizes on the x axis, and percentages on the y axis."""
    step = 1 + (len(periods) - 1) // _MOST_TICKS
    labels = [
        f"{name.replace(' ', chr(10), 1)}\n({size:,})"
        for name, size in zip(periods, sizes, strict=True)
    ]
    axes.set_xticks(range(0, len(periods), step), labels[::step])
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter("{x:.0%}")
