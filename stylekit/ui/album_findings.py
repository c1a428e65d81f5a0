"""An album's findings on the screen: its styles, its rankings and its unusual outfits."""

from dataclasses import replace
from html import escape

import streamlit as st

from stylekit.comparing.findings import Findings, Ranking, StyleFinding
from stylekit.comparing.pieces import Fact
from stylekit.core.wording import count
from stylekit.handover import slides
from stylekit.handover.figures import Chart
from stylekit.handover.titles import album_title
from stylekit.ui import address, downloads, grids, palettes, text
from stylekit.ui.findings import swatch
from stylekit.ui.views import FindingsView, StylesView

_STYLES_PER_PAGE, _STYLES_PER_ROW, _PHOTOS_PER_PAGE = 6, 3, 12


def show_overview(findings: Findings) -> None:
    """Draw the headline, the palette and the downloads of all the slides."""
    words, colours = st.columns(2, gap="medium")
    with words:
        st.html(
            f'<p class="headline main" role="heading" aria-level="2">{escape(findings.headline)}'
            f"</p><p>{findings.colours}</p>"
        )
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            downloads.deck(slides.slides_of(findings), f"Findings in {album_title(findings.album)}")
            downloads.slide(slides.overview_slide(findings), "overview", "Overview slide")
    if findings.album.palette:
        colours.html(palettes.full(findings.album.palette))


def show_styles(findings: Findings, view: FindingsView) -> None:
    """Draw the view's page of styles, each with its share, photos, palette and key pieces."""
    if not (styles := list(findings.sizes)):
        return
    st.html(f'<h3 class="kicker">{count(len(styles), "style")}</h3>')
    slot = st.container(key="found-styles")
    on_page = grids.turn_page(
        "page", len(styles), _STYLES_PER_PAGE, view.page, lambda page: replace(view, page=page)
    )
    styles = styles[on_page]
    for start in range(0, len(styles), _STYLES_PER_ROW):
        columns = slot.columns(_STYLES_PER_ROW, gap="medium")
        for style, column in zip(styles[start:], columns, strict=False):
            with column.container(key=f"found-style-{style.id}", gap="xxsmall"):
                st.html(_style_card(findings, findings.of_style(style), view))
                downloads.slide(slides.style_slide(findings, style), f"style-{style.id}")


def show_ranking(findings: Findings, ranking: Ranking, view: FindingsView) -> None:
    """Draw a ranking's photos and figures. A click on a figure opens all of its photos."""
    _heading(ranking.title, ranking.headline, slides.ranking_slide(findings, ranking), ranking.key)
    cells = []
    for fact, tiles in zip(ranking.facts, ranking.tiles, strict=True):
        photos = "".join(grids.tile_link(tile, view) for tile in tiles)
        span = f'style="--photos:{ranking.photos_each}"'
        cells.append(f"<li {span}><div>{photos}</div>{_figure(fact, ranking, view)}</li>")
    st.html(f'<ul class="ranking">{"".join(cells)}</ul>')
    with st.container(key=f"behind-{ranking.key}"):
        for fact in ranking.facts:
            if view.row == _row_of(fact, ranking):
                _show_photos(findings, fact, view)


def show_unusual(findings: Findings, view: FindingsView) -> None:
    """Draw the most unusual outfits, if there are any."""
    if not findings.unusual:
        return
    _heading(
        "Most unusual outfits", findings.unusual_headline, slides.unusual_slide(findings), "odd"
    )
    cells = (
        f"<li><div>{grids.tile_link(tile, view)}</div><p>{escape(caption)}</p></li>"
        for tile, caption in findings.unusual
    )
    st.html(f'<ul class="ranking">{"".join(cells)}</ul>')


def _heading(title: str, headline: str, slide: Chart, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", key=f"heading-{key}"):
        st.html(f'<h3 class="kicker">{title}</h3><p class="headline">{escape(headline)}</p>')
        downloads.slide(slide, key)


def _style_card(findings: Findings, found: StyleFinding, view: FindingsView) -> str:
    tiles = findings.album.tiles(found.indices[:3])
    name = escape(found.style.name)
    if findings.album.stored:
        name = address.link(view.to(StylesView, style=found.style.id), name)
    pieces = "".join(
        f"<tr><td>{escape(fact.feature.title)}<td>{fact.figures[0]}<td>{fact.figures[1]} of all"
        for fact in found.key_pieces
    )
    return (
        f'<div class="found-style"><div>{"".join(grids.tile_link(t, view) for t in tiles)}</div>'
        f'{palettes.compact(found.palette)}<p class="headline"><span>{name}</span>'
        f"<span><small>{found.tally}</small></span></p><table>{pieces}</table></div>"
    )


def _row_of(fact: Fact, ranking: Ranking) -> str:
    return f"{ranking.key} {fact.feature.key}"


def _figure(fact: Fact, ranking: Ranking, view: FindingsView) -> str:
    """Return a fact's share, name and count, as a link that opens or closes its photos."""
    is_open = view.row == _row_of(fact, ranking)
    share, usual = fact.figures
    against = f"<small>{usual} {escape(ranking.against)}</small>" if usual else ""
    return address.link(
        replace(view, row="" if is_open else _row_of(fact, ranking), photos_page=1),
        f"<b>{share}</b><span>{swatch(fact.feature)}{escape(fact.feature.title)}</span>"
        f"{against}<small>{fact.footnote}</small>",
        "figure",
        aria_expanded=str(is_open).lower(),
    )


def _show_photos(findings: Findings, fact: Fact, view: FindingsView) -> None:
    indices = findings.outfits_with(fact.feature)
    text.heading(fact.feature.title, "", count(len(indices), findings.noun), level=4)
    slot = st.container()
    on_page = grids.turn_page(
        "photos",
        len(indices),
        _PHOTOS_PER_PAGE,
        view.photos_page,
        lambda page: replace(view, photos_page=page),
    )
    with slot:
        grids.gallery(tiles := findings.album.tiles(indices[on_page]), view, "behind", columns=12)
    if box := downloads.menu("behind"):
        with box:
            book = findings.album.stored
            listed = downloads.listing(book, book.shown[indices]) if book else None
            downloads.gallery(tiles, fact.feature.title, "behind", listed)
