"""The place that takes photos to match: dropped anywhere on the page, pasted or chosen."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from stylekit.ui import layout, text, uploads
from stylekit.ui.views import View

_SCRIPT = Path(__file__).with_suffix(".js")


def invite(view_of: Callable[[str], View]) -> None:
    """Ask "What's your style?" beside a large drop zone. `view_of` is as for `show`."""
    with st.container(key="invitation", horizontal=True, vertical_alignment="center"):
        st.html(
            "<h1>What's your style?</h1>"
            "<p>Show an outfit to see its style, the pieces that bring it, and more like it.</p>"
        )
        show("**Drop or paste a photo, or choose several**  \nThey are not saved.", view_of)


def show(label: str, view_of: Callable[[str], View]) -> None:
    """Draw the drop zone and, once it has photos, go to `view_of` their batch's token."""
    with st.container(key="dropzone", gap=None):
        files = st.file_uploader(label, accept_multiple_files=True, key=uploads.key("query"))
        layout.run_script("dropzone", _SCRIPT.read_text(encoding="utf-8"))
        _listen_for_intent()
        if files:
            with text.errors_in_place():
                uploads.take(files, view_of)


@st.fragment
def _listen_for_intent() -> None:
    """Draw a hidden button, which the script presses when a photo seems to be on its way."""
    with st.container(key="script-intent"):
        st.button("Get ready", "photo-is-coming", on_click=uploads.warm_up)
