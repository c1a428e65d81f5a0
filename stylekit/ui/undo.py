"""The offer to take back what was just done."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from stylekit.ui import text
from stylekit.ui.views import View

_KEY = "undo"


def offer(view: View, message: str, undo: Callable[[], object]) -> None:
    """It stands until the user leaves this view."""
    st.session_state[_KEY] = replace(view, outfit=""), message, undo


def withdraw() -> None:
    st.session_state.pop(_KEY, None)


def show(view: View) -> None:
    where, message, undo = st.session_state.get(_KEY, (None, "", None))
    if where != replace(view, outfit=""):
        withdraw()
    # Always there, so that the page below keeps its place.
    with st.container(key="undo", horizontal=True, vertical_alignment="center", wrap=False):
        if _KEY in st.session_state:
            st.markdown(text.plain(message))
            st.button("Undo", on_click=_take_back, args=(undo,))


def _take_back(undo: Callable[[], object]) -> None:
    withdraw()
    undo()
