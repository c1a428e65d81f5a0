"""The slider between two styles, and its grid. All its stops are sent to the browser ahead.

slider.js draws a stop without asking the server. Each outfit's cell is sent once, in a parcel. The
first parcel has the opening stop, so that it is painted before the others are made. A parcel does
not change from run to run, so Streamlit's message cache spares sending it again.
"""

import uuid
import weakref
from pathlib import Path

import streamlit as st

from stylekit.core.style import Style
from stylekit.lookbook import Lookbook
from stylekit.lookbook.mixing import RESULTS, STOPS
from stylekit.ui import grids, mixing, session
from stylekit.ui.views import MixView

_HERE = Path(__file__).parent
_PER_PARCEL = 48  # cells, which the browser takes in without a noticeable pause

# The grid has the class that `grids.grid` would give it.
_HTML = """<div class="blend">
<div class="blend-slider">
<div class="end"></div>
<div><div class="ends"><div><b></b><br><span></span></div><div><b></b><br><span></span></div></div>
<input type="range" min="0" max="100"></div>
<div class="end"></div>
</div>
<p class="summary"></p>
<div class="st-key-grid-mix"><ul class="grid" style="--columns:6"></ul></div>
</div>"""
_PARCEL_JS = """export default function ({ parentElement, data }) {
  parentElement.querySelector(".parcel").contents = data
  dispatchEvent(new Event("parcel"))
}"""


class Slider:
    """The results at every stop between two styles, and the parcels of their cells."""

    def __init__(
        self, lookbook: Lookbook, first: Style, second: Style, share: int, view: MixView
    ) -> None:
        self._view = view
        self._token = uuid.uuid4().hex  # tells its parcels from those of the slider before
        stops = lookbook.slider_stops(first, second)
        self._described = {
            "token": self._token,
            "step": STOPS.step,
            "styles": [
                {"name": s.name, "colour": s.colour, "photo": _typical_photo(lookbook, s)}
                for s in (first, second)
            ],
            "stops": {
                percent: {
                    "mix": mixing.view_of(view, results.weights).parameters()["mix"][0],
                    "rows": results.rows.tolist(),
                    "blends": results.blend_count,
                    "summary": results.summary(lookbook.noun),
                    "end": results.end_notice,
                }
                for percent, results in stops.items()
            },
        }
        nearest_first = sorted(stops, key=lambda percent: abs(percent - share))
        hits = list({h.row: h for percent in nearest_first for h in stops[percent].hits}.values())
        starts = range(RESULTS, len(hits), _PER_PARCEL)
        self._batches = [hits[:RESULTS], *(hits[at : at + _PER_PARCEL] for at in starts)]
        self._parcels: dict[int, dict[int, str]] = {}  # the HTML of each one's cells, by row

    @classmethod
    def between(
        cls, lookbook: Lookbook, first: Style, second: Style, share: int, view: MixView
    ) -> "Slider":
        """Return this tab's slider, which is made anew only if its outfits may have changed."""
        view = view.at_start(mix=None, blends="best")
        key = weakref.ref(lookbook), first, second, view
        return session.cached("slider", key, lambda: cls(lookbook, first, second, share, view))

    def show(self, lookbook: Lookbook, share: int) -> None:
        """Draw the slider at the second style's percentage, with the opening stop's cells."""
        component = st.components.v2.component(
            "blend_slider",
            html=_HTML,
            css=(_HERE / "slider.css").read_text(encoding="utf-8"),
            js=(_HERE / "slider.js").read_text(encoding="utf-8"),
            isolate_styles=False,  # tiles need the theme's styles, and history.js their clicks
        )
        component(key="blend", data=self._described | {"share": share})
        self._send(lookbook, range(1), "first")

    def send_ahead(self, lookbook: Lookbook) -> None:
        """Send the cells of the other stops. Call it last, so that nothing waits for them."""
        self._send(lookbook, range(1, len(self._batches)), "ahead")

    def _send(self, lookbook: Lookbook, numbers: range, name: str) -> None:
        component = st.components.v2.component(
            "parcel", html='<i class="parcel"></i>', js=_PARCEL_JS, isolate_styles=False
        )
        with st.container(key=f"script-parcels-{name}"):
            for number in numbers:
                if number not in self._parcels:
                    hits = self._batches[number]
                    cells = mixing.cells(lookbook, hits, self._view)
                    self._parcels[number] = {h.row: c for h, c in zip(hits, cells, strict=True)}
                data = {"token": self._token, "cells": self._parcels[number]}
                component(key=f"parcel {number}", data=data)


def _typical_photo(lookbook: Lookbook, style: Style) -> str:
    """Return the HTML of a style's most typical outfit, or "" if it leads in none."""
    return "".join(map(grids.picture, lookbook.tiles(lookbook.gallery(style)[:1])))
