"""Pointing at the map: a hover shows the photo, a click opens it, and a lasso selects."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import streamlit as st

from stylekit.core.ranking import Rows
from stylekit.core.wording import FITS_NONE
from stylekit.maps import SIDE
from stylekit.scope import Scope
from stylekit.ui import address
from stylekit.ui.views import MOST_CORNERS, Corners, MapView

_HERE = Path(__file__).parent
_KEY = "pointing"


@st.fragment
def follow(scope: Scope, view: MapView) -> None:
    """Act on hovers, clicks and lassos. It is a fragment, so a hover does not resend the map."""
    lookbook, data = scope.lookbook, {}

    def shown_rows(row: object) -> Rows:
        """Return the row if the album shows it, or no rows. The browser could name any."""
        return lookbook.shown[lookbook.shown == row] if isinstance(row, int) else lookbook.shown[:0]

    row = (st.session_state.get(_KEY) or {}).get("row")
    for tile in scope.tiles(shown_rows(row)):
        style = lookbook.style_of(tile.outfit.theta)
        data = {"row": row, "photo": tile.data_url, "caption": style.name if style else FITS_NONE}
    component = st.components.v2.component(
        "map_pointing",
        html='<figure hidden><img alt="This photo"><figcaption></figcaption></figure>',
        css=(_HERE / "maps.css").read_text(encoding="utf-8"),
        js=(_HERE / "maps.js").read_text(encoding="utf-8"),
    )
    events = component(
        key=_KEY, data=data, on_row_change=lambda: None, on_chosen_change=lambda: None
    )
    chosen = events.get("chosen") or {}
    for digest in lookbook.digests[shown_rows(chosen.get("row"))]:
        address.go(replace(view, outfit=digest.decode()))
    if "x" in chosen:
        address.go(replace(view, area=_corners(chosen["x"], chosen["y"]), page=1, outfit=""))


def _corners(x: list[float], y: list[float]) -> Corners:
    """Return a lasso's corners, thinned to few enough for an address."""
    kept = np.unique(np.linspace(0, len(x) - 1, MOST_CORNERS).round().astype(int))
    return tuple(np.column_stack([x, y])[kept].round().clip(0, SIDE).astype(int).ravel().tolist())
