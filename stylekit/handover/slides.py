"""Findings as 16:9 slides, each with a headline, its figures, photos and a source line."""

from collections.abc import Callable, Sequence

import numpy as np

from stylekit.comparing import Comparison
from stylekit.comparing.findings import Findings, Ranking
from stylekit.comparing.folding import Finding
from stylekit.comparing.phrases import capitalised, quoted
from stylekit.comparing.survey import Difference
from stylekit.comparing.trends import Trends
from stylekit.core.style import Style
from stylekit.core.wording import FITS_NONE, count
from stylekit.handover.charts import SIDE_COLOURS
from stylekit.handover.figures import INK, Chart, shortened
from stylekit.handover.findings import besides, headline_of, order_of, pictured_side
from stylekit.handover.slide_layout import (
    ACCENT,
    BOTTOM,
    LEFT,
    QUIET,
    RIGHT,
    RULE,
    TOP,
    SlideCanvas,
    font,
    slide,
)
from stylekit.handover.titles import album_title, findings_title, side_names
from stylekit.lookbook.tiles import Tile

_MOST_STYLES = 12  # that get a bar in the overview, and a slide in the deck
_FEWEST_FOR_SLIDE = 5  # outfits in which a style leads. A smaller one has only its bar.
_PANEL = 600  # the width of the figures beside the photos
_PHOTO, _GAP, _PHOTOS = 340, 20, 3
_MOST_TICKS = 5
_MARK_SHARE = 0.15  # of a style's outfits, for a piece to be named in its headline
_USUAL_COLOUR = "#b5b0a8"


def slides_of(result: Findings | Comparison | Trends) -> list[Chart]:
    """Return a slide for each main finding and, of an album, for each of its largest styles."""
    if not isinstance(result, Findings):
        return [finding_slide(result, finding) for finding in result.main_findings]
    styles = [style for style, size in result.sizes.items() if size >= _FEWEST_FOR_SLIDE]
    # A style that is the whole album says all that the overview would.
    is_one_style = bool(styles) and result.sizes[styles[0]] == len(result.album)
    return [
        *([] if is_one_style else [overview_slide(result)]),
        *(style_slide(result, style) for style in styles[:_MOST_STYLES]),
        *(ranking_slide(result, ranking) for ranking in result.rankings),
        *([unusual_slide(result)] if result.unusual else []),
    ]


def overview_slide(findings: Findings) -> Chart:
    """Return the slide with an album's styles by size, and its palette."""

    def body(canvas: SlideCanvas) -> None:
        sizes = list(findings.sizes.items())
        drawn, rest = sizes[:_MOST_STYLES], sizes[_MOST_STYLES:]
        others = []
        if rest:
            others.append(f"{count(len(rest), 'smaller style')}: {sum(n for _, n in rest):,}")
        if unstyled := len(findings.album.unstyled):
            others.append(f"{FITS_NONE}: {unstyled:,}")
        pitch = min(76, (BOTTOM - TOP - 30) / (len(drawn) + bool(others) or 1))
        canvas.label(LEFT, TOP - 14, f"{findings.noun}s in which each style leads, in its colours")
        for number, (style, size) in enumerate(drawn):
            y, length = TOP + 28 + number * pitch, 460 * size / drawn[0][1]
            canvas.text(LEFT, y, style.name, 25, width=350)
            canvas.strip(LEFT + 360, y + 3, length, 28, findings.of_style(style).palette)
            canvas.text(LEFT + 374 + length, y, f"{size:,}", 25)
        canvas.text(LEFT, TOP + 28 + len(drawn) * pitch, "  ·  ".join(others), 25, QUIET)
        palette = findings.album.palette
        below = canvas.swatches(1120, TOP - 14, 708, 150, palette)
        canvas.text(1120, below, findings.colours, 25, width=700, lines=3)

    return _album_slide(findings, "Styles and colours", findings.headline, body)


def style_slide(findings: Findings, style: Style) -> Chart:
    """Return the slide of one style: its share, palette, key pieces and photos."""
    found = findings.of_style(style)
    headline = f"{quoted(style.name)} {found.tally} {findings.noun}{'s' * (found.total > 1)}"
    if marks := [fact for fact in found.key_pieces if fact.share >= _MARK_SHARE]:
        headline += f", marked by {marks[0].feature.phrase}"

    def body(canvas: SlideCanvas) -> None:
        y = TOP - 6
        if found.key_pieces:
            canvas.label(LEFT, y, "Key pieces")
            for x, title in ((_PANEL - 100, "Here"), (_PANEL, "In all")):
                canvas.text(LEFT + x, y, title.upper(), 19, QUIET, align="right")
            y += 36
        for fact in found.key_pieces:
            here, in_all = fact.figures
            canvas.box(LEFT, y, _PANEL, 1.5, RULE)
            canvas.text(
                LEFT,
                y + 10,
                fact.feature.title,
                27,
                width=_PANEL - (220 if fact.is_of_few else 170),
            )
            canvas.text(LEFT + _PANEL - 100, y + 10, here, 27, align="right")
            canvas.text(LEFT + _PANEL, y + 10, in_all, 27, QUIET, align="right")
            y += 56
        canvas.swatches(LEFT, y + 30 * bool(found.key_pieces), _PANEL + 8, 90, found.palette)
        tiles = findings.album.tiles(found.indices[:_PHOTOS])
        typical = f"The most typical of its {count(len(found.indices), findings.noun)}"
        _photos_at_right(canvas, tiles, typical if len(found.indices) > _PHOTOS else "")

    return _album_slide(findings, "Style", headline, body)


def ranking_slide(findings: Findings, ranking: Ranking) -> Chart:
    """Return the slide with a photo and a bar for each piece or combination of a ranking."""

    def body(canvas: SlideCanvas) -> None:
        widest = max(fact.share for fact in ranking.facts)
        each, (photo, lefts) = ranking.photos_each, _columns()
        width = each * (photo + _GAP) - _GAP
        for x, fact, tiles in zip(lefts[::each], ranking.facts, ranking.tiles, strict=False):
            wide = (width - 6 * (each - 1)) / each
            for number, tile in enumerate(tiles):
                y = canvas.photo(x + number * (wide + 6), TOP - 10, wide, tile) + 14
            canvas.box(x, y, width * fact.share / widest, 10, ACCENT)
            if fact.usual is not None:
                y += 14
                canvas.box(x, y, width * fact.usual / widest, 10, _USUAL_COLOUR)
            share, usual = fact.figures
            canvas.text(x, y + 14, share, 52, serif=True)
            y = canvas.text(x, y + 76, fact.feature.title, 24, width=width, lines=2) + 2
            for line in (usual and f"{usual} {ranking.against}", fact.footnote):
                y = canvas.text(x, y, line, 19, QUIET, width=width, lines=2)

    test = " Each is clear of chance." if ranking.against else ""
    return _album_slide(findings, ranking.title, ranking.headline, body, test)


def unusual_slide(findings: Findings) -> Chart:
    """Return the slide with an album's most unusual outfits."""

    def body(canvas: SlideCanvas) -> None:
        width, lefts = _columns()
        for x, (tile, caption) in zip(lefts, findings.unusual, strict=False):
            y = canvas.photo(x, TOP + 30, width, tile)
            canvas.text(x, y + 14, caption, 24, width=width, lines=3)

    return _album_slide(findings, "Most unusual outfits", findings.unusual_headline, body)


def finding_slide(result: Comparison | Trends, finding: Finding) -> Chart:
    """Return the slide of one main finding of a comparison or a trend."""
    lead, names = finding.lead, side_names(result)

    def body(canvas: SlideCanvas) -> None:
        if isinstance(result, Trends):
            y = _trend_line(canvas, result, lead)
        else:
            y = TOP - 6
            for side in order_of(result):
                y = canvas.text(LEFT, y, capitalised(names[side]), 27, width=_PANEL, lines=2) + 8
                length = (_PANEL - 150) * lead.share(side) / finding.share
                canvas.box(LEFT, y, length, 64, SIDE_COLOURS[side])
                canvas.text(LEFT + length + 16, y - 8, f"{lead.share(side):.0%}", 60, serif=True)
                tally = f"{lead.tally(side)} {result.noun}s {lead.among}"
                y = canvas.text(LEFT, y + 72, tally, 21, QUIET, width=_PANEL) + 40
        if swatch := lead.feature.swatch:
            canvas.box(LEFT, y, 72, 44, swatch, RULE)
            canvas.text(LEFT + 88, y + 4, capitalised(lead.feature.words[0].name), 25)
            y += 64
        canvas.text(LEFT, y, besides(result, finding), 25, width=_PANEL, lines=4)
        if (pictured := pictured_side(result, finding)) is not None:
            tiles = result.photos(lead.feature, pictured, _PHOTOS)
            _photos_at_right(canvas, tiles, f"Photos from {names[pictured]}")

    sides = " against ".join(f"{names[s]} ({lead.tally(s)})" for s in order_of(result))
    source = (
        f"Source: {sides}, read by Latent Look. {lead.among and f'Of those {lead.among}. '}"
        f"Difference in points, with its 95% interval: {lead.gap}."
    )
    return slide(findings_title(result), headline_of(result, finding, names), source, body)


def _album_slide(
    findings: Findings,
    kind: str,
    headline: str,
    body: Callable[[SlideCanvas], None],
    note: str = "",
) -> Chart:
    title, outfits = album_title(findings.album), count(len(findings.album), findings.noun)
    source = f"Source: {outfits} in {title}, read by Latent Look.{note}"
    return slide(f"{shortened(title, 70)}  ·  {kind}", headline, source, body)


def _columns() -> tuple[float, list[float]]:
    """Return the width of a photo in a row of six, and the left edge of each."""
    width = (RIGHT - LEFT - 5 * _GAP) / 6
    return width, [LEFT + column * (width + _GAP) for column in range(6)]


def _photos_at_right(canvas: SlideCanvas, tiles: Sequence[Tile], caption: str) -> None:
    left = RIGHT - _PHOTOS * (_PHOTO + _GAP) + _GAP
    for number, tile in enumerate(tiles):
        canvas.photo(left + number * (_PHOTO + _GAP), TOP, _PHOTO, tile)
    canvas.text(left, TOP + 1.5 * _PHOTO + 12, caption, 21, QUIET, width=RIGHT - left)


def _trend_line(canvas: SlideCanvas, trends: Trends, row: Difference) -> float:
    """Draw a share by period, with the level of each half, and return where that ends."""
    canvas.label(LEFT, TOP - 6, f"Share of {trends.noun}s; dashed, of each half")
    axes, points = canvas.plot(LEFT + 60, TOP + 44, _PANEL - 70, 350), trends.series(row.feature)
    places, shares = np.arange(len(points)), np.array([point.share for point in points], float)
    is_solid = [not point.is_thin for point in points]
    bounds = [point.low for point in points], [point.high for point in points]
    axes.fill_between(places, *bounds, is_solid, color=ACCENT, alpha=0.12, linewidth=0)
    axes.plot(places, shares, ":", color=ACCENT, linewidth=0.6)
    axes.plot(places, np.where(is_solid, shares, np.nan), color=ACCENT, linewidth=1.6)
    faces = [ACCENT if solid else "white" for solid in is_solid]
    axes.scatter(places, shares, 12, faces, edgecolors=ACCENT, linewidths=0.6, zorder=3)
    for side, half in enumerate(trends.halves):
        level, ends = row.share(side), (half[0] - 0.4, half[-1] + 0.4)
        axes.hlines(level, *ends, color=INK, linewidth=0.7, linestyles="dashed")
        # A rising line leaves room above a level's start, and a falling one above its end.
        x, align = (ends[0], "left") if row.a > row.b else (ends[1], "right")
        label = f"{level:.0%}"
        axes.annotate(label, (x, level), (0, 3), textcoords="offset points", ha=align, **font(30))
    step = 1 + (len(points) - 1) // _MOST_TICKS
    labels = [shortened(point.period, 14).replace(" ", "\n", 1) for point in points[::step]]
    axes.set_xticks(places[::step], labels, color=QUIET, **font(19))
    axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    top = min(1, axes.get_ylim()[1])
    axes.set_ylim(0, top)
    ticks = [tick for tick in axes.get_yticks() if tick <= top]
    axes.set_yticks(ticks, [f"{100 * tick:g}%" for tick in ticks], color=QUIET, **font(19))
    axes.tick_params(length=0)
    axes.grid(axis="y", color=RULE, linewidth=0.4)
    axes.spines["left"].set_visible(False)
    return TOP + 470
