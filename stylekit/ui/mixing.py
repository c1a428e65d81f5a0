"""The controls that choose styles to mix, and their weights."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import streamlit as st

from stylekit.core.style import Style
from stylekit.core.wording import count
from stylekit.lookbook import Lookbook
from stylekit.lookbook.mixing import EVEN_WEIGHT, MOST_MIXED
from stylekit.ui import address, text
from stylekit.ui.views import MixView

Mix = dict[Style, int]  # weights from 0 to 100

_HERE = Path(__file__).parent


def view_of(view: MixView, mix: Mix) -> MixView:
    """Return the view with another mix."""
    return replace(view, outfit="", mix=tuple((style.id, weight) for style, weight in mix.items()))


def evenly(view: MixView, *styles: Style) -> MixView:
    """Return the view with these styles mixed in equal parts."""
    return view_of(view, dict.fromkeys(styles, EVEN_WEIGHT))


def choose_styles(lookbook: Lookbook, mix: Mix, view: MixView) -> None:
    """Draw the choice of styles and, while there are few, links to the first one's partners."""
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
    if not 0 < len(mix) < 3:
        return
    first = next(iter(mix))
    links = "".join(
        address.link(
            evenly(view, first, partner),
            f"{text.named(partner)} · {blends:,}",
            "button small",
            title=f"{count(blends, lookbook.noun)} with both",
        )
        for partner, blends in lookbook.related(first, 4)
    )
    if links:
        st.html(f'<div class="partners">{text.note(f"{first.name} goes with")}{links}</div>')


def blend_slider(first: Style, second: Style, settled: int, settle: Callable[[int], None]) -> int:
    """Draw a slider between two styles, and return the second one's percentage.

    It reports while it is being dragged, where Streamlit's own reports only on release. `settled`
    is its resting place, and `settle` is told where it was let go.
    """
    key = f"blend {first.id} {second.id}"

    def on_move() -> None:
        move = st.session_state[key]["move"]
        if move and not move["dragging"]:
            settle(int(move["position"]))

    component = st.components.v2.component(
        "blend_slider",
        html='<input type="range" min="0" max="100" step="5">',
        css=(_HERE / "slider.css").read_text(encoding="utf-8"),
        js=(_HERE / "slider.js").read_text(encoding="utf-8"),
    )
    latest = (st.session_state.get(key) or {}).get("move")
    data = {
        "settled": settled,
        "answered": latest["at"] if latest else 0,
        "label": f"From {first.name} to {second.name}",
        "colours": [first.colour, second.colour],
    }
    move = component(key=key, data=data, on_move_change=on_move).get("move")
    return min(100, max(0, int(move["position"]))) if move and move["dragging"] else settled
