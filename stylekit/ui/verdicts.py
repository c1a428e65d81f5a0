"""The answer to "What's your style?": a sentence, a mixture or a pie, and what brings it."""

import base64
from html import escape

import numpy as np
import streamlit as st

from stylekit.albums import Album
from stylekit.core.outfit import Outfit, phrase_for, pieces_of
from stylekit.core.style import Style
from stylekit.core.wording import FITS_NONE
from stylekit.lookbook.pieces import styles_of_pieces
from stylekit.lookbook.verdicts import Verdict, verdict_on, verdict_on_several
from stylekit.scope import Scope
from stylekit.ui import address, grids, text, uploads
from stylekit.ui.portraits import Portrait
from stylekit.ui.views import UPLOADS, AlbumsView, MatchView, StylesView, View

_STYLES_LISTED = 4
_PHOTOS_SHOWN = 24


def wait_for(batch: uploads.Batch, scope: Scope) -> None:
    """Read a batch's new photos, and show the first of them meanwhile."""
    slot = st.empty()
    if not (preview := batch.preview()):
        return
    source = f"data:image/jpeg;base64,{base64.b64encode(preview).decode()}"
    doing = f"Looking at your {'photo' if len(batch.uploads) == 1 else 'photos'}…"
    try:
        with slot.container():
            st.html(f'<div class="waiting"><img src="{source}" alt=""><p>{doing}</p></div>')
            batch.read(scope.collection)
    finally:
        slot.empty()


def show_sentence(outfit: Outfit, scope: Scope) -> None:
    """Draw the sentence that says what style an outfit is in."""
    _show(verdict_on(outfit, scope.collection.lookbook()))


def _show(verdict: Verdict) -> None:
    def marked(style: Style) -> str:
        return f'<em style="--style:{style.colour}">{escape(style.name)}</em>'

    st.html(f'<p class="verdict" role="heading" aria-level="1">{verdict.sentence(marked)}</p>')


def _linked(style: Style, html: str, scope: Scope, view: View) -> str:
    """Return HTML as a link to a style's gallery, if the scope has galleries."""
    return address.link(view.to(StylesView, style=style.id), html) if scope.is_stored else html


def show_mixture(outfit: Outfit, scope: Scope, view: View) -> None:
    """Draw an outfit's shares of styles, as a bar and a list."""
    if mixture := scope.collection.lookbook().mixture(outfit.theta)[:_STYLES_LISTED]:
        items = "".join(
            f"<li>{_linked(style, f'{text.named(style)} {share:.0%}', scope, view)}</li>"
            for style, share in mixture
        )
        bar = text.bar(((style.colour, share) for style, share in mixture), "palette")
        st.html(f'{bar}<ul class="mixture in-line">{items}</ul>')


def show_pieces(
    outfit: Outfit, portrait: Portrait | None, scope: Scope, match_view: MatchView
) -> None:
    """Draw each piece with the style that it clearly brings, as a link that searches by it."""
    styles = scope.collection.lookbook().styles
    brought = {piece.region: piece.style for piece in styles_of_pieces(outfit, styles)}
    links = []
    for region in sorted(pieces_of(outfit), key=lambda region: region not in brought):
        close_up = portrait.close_ups.get(region) if portrait else None
        phrase, is_chosen = phrase_for(outfit, region), region == match_view.piece
        html = f'<img src="{close_up}" alt="">' if close_up else ""
        style = f"<b>{text.named(brought[region])}</b>" if region in brought else ""
        links.append(
            address.link(
                match_view.at_start(piece="" if is_chosen else region),
                f"{html}<span>{escape(phrase)} {style}</span>",
                title="Match the whole outfit" if is_chosen else f"Search by the {phrase}",
                aria_current=str(is_chosen).lower(),
            )
        )
    if links:
        st.html(f'<div class="by-piece">{"".join(links)}</div>')


def show_several(album: Album, scope: Scope, view: MatchView) -> None:
    """Draw the sentence, the pie and the photos of the view's uploads, which `album` holds."""
    from stylekit.handover.pie import wedges_of
    from stylekit.ui import charts  # browsing starts without Plotly

    tiles, wedges = album.tiles(np.arange(len(album))), wedges_of(album)
    _show(verdict_on_several([tile.outfit for tile in tiles], album.lookbook))
    chart, photos = st.columns([2, 3], gap="medium")
    if wedges:
        with chart, st.container(key="pie-of-uploads"):
            st.plotly_chart(charts.pie(wedges), config=charts.CONFIG)
            items = []
            for wedge in wedges:
                html = f"{text.dot(wedge.colour)}{escape(wedge.name)} {wedge.percent}%"
                items.append(_linked(wedge.style, html, scope, view) if wedge.style else html)
            st.html(f'<ul class="mixture in-line"><li>{"</li><li>".join(items)}</li></ul>')
    cells, places = [], {wedge.style: place for place, wedge in enumerate(wedges)}
    led = [(album.lookbook.style_of(tile.outfit.theta), tile) for tile in tiles]
    led.sort(key=lambda pair: places.get(pair[0], len(places)))
    for style, tile in led[:_PHOTOS_SHOWN]:
        caption = f'<p class="led">{text.named(style) if style else FITS_NONE}</p>'
        picked = view.at_start(pick=tile.outfit.digest)
        cells.append(address.link(picked, grids.picture(tile)) + caption)
    with photos:
        grids.grid(cells, "uploads", 4 if len(cells) <= 8 else 6)
        first = f"These are the first {len(cells)}. " if len(cells) < len(tiles) else ""
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"{first}Click a photo for its pieces and its matches.")
            address.button(AlbumsView(view.collection, UPLOADS, view.photo), "Open as an album")
