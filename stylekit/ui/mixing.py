"""A slider that reports while it is being dragged. Streamlit's own reports only on release."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from stylekit.core.style import Style

_HERE = Path(__file__).parent


def blend_slider(first: Style, second: Style, settled: int, settle: Callable[[int], None]) -> int:
    """The second style's percentage. `settle` is told where the slider was let go."""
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
