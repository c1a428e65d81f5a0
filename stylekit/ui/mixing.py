"""The choice of styles to mix, and the tiles of a mix."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape

import numpy as np
import streamlit as st

from stylekit.core.outfit import Outfit, phrase_for
from stylekit.core.style import Style
from stylekit.core.wording import count
from stylekit.lookbook import Lookbook
from stylekit.lookbook.blends import MixHit, MixResults
from stylekit.lookbook.mixing import EVEN_WEIGHT, MOST_MIXED, RESULTS, STOPS
from stylekit.ui import address, grids, layout, text
from stylekit.ui.views import MixView

Mix = dict[Style, int]  # weights from 0 to 100

_PARTNERS_SHOWN = 6  # for each style of a pair


def view_of(view: MixView, mix: Mapping[Style, float]) -> MixView:
    """Return the view with another mix."""
    return view.at_start(mix=tuple((s.id, round(weight)) for s, weight in mix.items()))


def nearest_stop(mix: Mix) -> int:
    """Return the slider's stop that is nearest to a mix of two styles."""
    first, second = mix.values()
    share = 100 * second / (first + second) if first + second else EVEN_WEIGHT
    return STOPS.step * round(share / STOPS.step)


def evenly(view: MixView, *styles: Style) -> MixView:
    """Return the view with these styles mixed in equal parts."""
    return view_of(view, dict.fromkeys(styles, EVEN_WEIGHT))


def choose_styles(lookbook: Lookbook, mix: Mix, view: MixView) -> None:
    """Draw the choice of styles and, while there are one or two, links to their partners."""
    by_id = {style.id: style for style in [*lookbook.by_share, *mix]}
    st.multiselect(
        "Styles to mix",
        by_id,
        format_func=lambda style_id: by_id[style_id].name,
        max_selections=MOST_MIXED,
        placeholder="Choose two or more styles",
        label_visibility="collapsed",
        select_all=False,
        # The browser knows an option by its label, so other names need another widget.
        **address.control(
            f"styles {hash(tuple(style.name for style in lookbook.styles))}",
            [style.id for style in mix],
            lambda ids: evenly(view, *(by_id[style_id] for style_id in ids)),
        ),
    )
    if len(mix) > 2:
        return
    html = "".join(_partners(lookbook, style, mix, view) for style in mix)
    if len(mix) == 1:
        partners = lookbook.partners(*mix)
        if strangers := ", ".join(other.name for other, blends in partners if not blends):
            html += text.note(f"No {lookbook.noun} here blends it with {strangers}.")
    # It is there even when empty, so that the slider keeps its place in the page.
    st.html(f'<div class="{"pair" if len(mix) == 2 else "single"}">{html}</div>')


def _partners(lookbook: Lookbook, style: Style, mix: Mix, view: MixView) -> str:
    """Return the HTML of links to the styles that blend with one of a mix, with their counts."""
    partners = lookbook.related(style, len(lookbook.styles))
    if not partners:
        return ""
    shown = partners if len(mix) == 1 else partners[:_PARTNERS_SHOWN]
    is_first = style == next(iter(mix))  # it keeps its end of the slider
    links = [
        address.link(
            evenly(view, style, partner) if is_first else evenly(view, partner, style),
            f"{text.named(partner)} · {blends:,}",
            "chip",
            title=f"{count(blends, lookbook.noun)} with both",
            aria_current=str(partner in mix).lower(),
        )
        for partner, blends in shown
    ]
    if len(shown) < len(partners):
        links.append(address.link(evenly(view, style), f"All {len(partners)}", "chip"))
    title = f"{style.name} goes with" if is_first else f"and {style.name} with"
    return f'<div class="partners">{text.note(title)}{"".join(links)}</div>'


def show_results(lookbook: Lookbook, results: MixResults, view: MixView) -> None:
    """Draw a mix's outfits, and where its blends end, as slider.js draws those of a stop."""
    shown = cells(lookbook, results.hits, view)
    if results.end_notice:
        shown.insert(results.blend_count, f'<p class="blends-end">{results.end_notice}</p>')
    kind = "summary" if results.blend_count else "summary none"
    st.html(f'<p class="{kind}">{escape(results.summary(lookbook.noun))}</p>')
    grids.grid(shown, "mix")


def show_the_rest(lookbook: Lookbook, mix: Mix, view: MixView) -> None:
    """Offer the blends that come after the best ones and, if the view asks, draw a page of them."""
    total = lookbook.mix_results(mix).blend_count
    if total <= RESULTS:
        return
    if view.blends == "best":
        address.button(view.at_start(blends="all"), f"See the other {total - RESULTS:,}")
        return
    slot = st.container()
    on_page = grids.turn_page(
        "page", total - RESULTS, grids.PER_PAGE, view.page, lambda n: replace(view, page=n)
    )
    hits = lookbook.mix_results(mix, min(total, RESULTS + on_page.stop)).hits[RESULTS:][on_page]
    with slot:
        grids.grid(cells(lookbook, hits, view), "rest")
    layout.scroll_up_on_change("rest", view.page, ".st-key-grid-rest li")


def cells(lookbook: Lookbook, hits: Sequence[MixHit], view: MixView) -> list[str]:
    """Return the HTML of each hit's tile, with what it holds of each style."""
    tiles = lookbook.tiles(np.array([hit.row for hit in hits], np.int64))
    return [
        grids.captioned(tile, view) + _brought(tile.outfit, hit.brings)
        for tile, hit in zip(tiles, hits, strict=True)
    ]


def _brought(outfit: Outfit, brings: Mapping[Style, Sequence[str]]) -> str:
    """Return the HTML of an outfit's share of each style, and of the main piece that brings it."""
    lines = []
    for style, regions in brings.items():
        piece = escape(phrase_for(outfit, regions[0])) if regions else ""
        lines.append(
            f'<dt><span title="{escape(style.name)}">{text.named(style)}</span> '
            f"{outfit.theta[style.column]:.0%}</dt><dd>{piece}</dd>"
        )
    bar = text.bar((style.colour, outfit.theta[style.column]) for style in brings)
    return f'{bar}<dl class="brings">{"".join(lines)}</dl>'
