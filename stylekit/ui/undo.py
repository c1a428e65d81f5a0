"""The bar that offers to take back what was just done, or says why it could not be done."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from stylekit.ui import callbacks, text
from stylekit.ui.views import View

_KEY = "undo"


def offer(view: View, message: str, undo: Callable[[], object]) -> None:
    """It stands until the user leaves this view."""
    st.session_state[_KEY] = replace(view, outfit=""), message, undo


def withdraw() -> None:
    st.session_state.pop(_KEY, None)


def show(view: View) -> None:
    where, *_ = st.session_state.get(_KEY, [None])
    if where != replace(view, outfit=""):
        withdraw()
    # Always there, so that the page below keeps its place.
    with st.container(key="undo", horizontal=True, vertical_alignment="center", wrap=False):
        if not view.outfit:
            _offer()


def show_in_dialog() -> None:
    """The bar would be behind it, and out of reach."""
    with st.container(key="undo-in-dialog", horizontal=True, vertical_alignment="center"):
        _offer()


def _offer() -> None:
    if problem := callbacks.take_error():
        st.error(text.plain(problem))
        st.button("Dismiss", "dismiss the error")
    elif offered := st.session_state.get(_KEY):
        st.markdown(text.plain(offered[1]))
        st.button("Undo", on_click=_take_back, args=(offered[2],))


def _take_back(undo: Callable[[], object]) -> None:
    withdraw()
    undo()
