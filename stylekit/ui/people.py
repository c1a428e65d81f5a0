"""Choosing another of the people in a photo."""

import streamlit as st
from PIL import Image

from stylekit.collection import Collection
from stylekit.lookbook.tiles import Tile
from stylekit.photos.thumbnails import make_tile
from stylekit.ui import address, grids, text, uploads
from stylekit.ui.views import MatchView
from stylekit.vision.analyser import get_analyser

_LAST = "the person last read"


def choose(tile: Tile, image: Image.Image, view: MatchView, collection: Collection) -> Tile:
    """Shows everyone in the upright photo, and returns the view's own person."""
    analysis = tile.outfit.analysis
    crops = [make_tile(image, box) for box in (analysis.wearer, *analysis.others)]
    chosen = view.person if view.person < len(crops) else 0
    cells = [
        address.link(
            view.at_start(person=number, piece=""),
            f'<span class="tile"><img src="{url}" alt="Person {number + 1}"></span>',
            aria_current=str(number == chosen).lower(),
        )
        + text.note("Matched" * (number == chosen))
        for number, url in enumerate(Tile(tile.outfit, crop).data_url for crop in crops)
    ]
    st.caption("There are several people. Click one to match their outfit.")
    grids.grid(cells, "people")
    if not chosen:
        return tile
    key = tile.outfit.digest, chosen, id(collection.lookbook().scheme)
    if st.session_state.get(_LAST, [None])[0] != key:
        uploads.require_weights_or_owner()
        get_analyser().fetch(uploads.progress_in(st.empty()))
        with st.spinner("Reading that outfit"):
            st.session_state[_LAST] = (
                key,
                collection.describe_person(tile.outfit, image, chosen - 1),
            )
    if outfit := st.session_state[_LAST][1]:
        return Tile(outfit, crops[chosen])
    st.warning("No outfit could be read there, so the first person is matched.")
    return tile
