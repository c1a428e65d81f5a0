"""The bar that offers to take back what was just done, or says why it could not be done.

Streamlit runs callbacks before the page, and draws no page after one of them has raised.
"""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.state.session_state import SessionState

from stylekit.errors import StylekitError
from stylekit.ui import access, text
from stylekit.ui.views import View

_ERROR_KEY = "failed callback"

# Every kind of callback goes through this one method. Streamlit has no public hook that does.
_run_callback = SessionState._run_callback_and_record_rerun


def catch_callback_errors() -> None:
    """Make every callback of this process leave its error for `take_error`, and not raise it."""
    SessionState._run_callback_and_record_rerun = _run_guarded  # type: ignore[method-assign]


def report_error(error: Exception) -> None:
    """Leave an error's message to be shown with the next page."""
    if not isinstance(error, StylekitError):
        logging.getLogger(__name__).error("A callback failed", exc_info=error)
    st.session_state[_ERROR_KEY] = access.message_of(error)


def take_error() -> str | None:
    """Return the message that is waiting to be shown, once."""
    return st.session_state.pop(_ERROR_KEY, None)


def _run_guarded(self: SessionState, votes: Any, run: Callable[[], None]) -> None:
    def guarded() -> None:
        try:
            run()
        except Exception as error:
            report_error(error)
            st.rerun()  # the whole page, since the message may be outside the widget's fragment

    _run_callback(self, votes, guarded)


_UNDO_KEY = "undo"


def offer_undo(view: View, message: str, undo: Callable[[], object]) -> None:
    """It stands until the user leaves this view."""
    st.session_state[_UNDO_KEY] = replace(view, outfit=""), message, undo


def withdraw_undo() -> None:
    st.session_state.pop(_UNDO_KEY, None)


def show(view: View) -> None:
    where, *_ = st.session_state.get(_UNDO_KEY, [None])
    if where != replace(view, outfit=""):
        withdraw_undo()
    # Always there, so that the page below keeps its place.
    with st.container(key="undo", horizontal=True, vertical_alignment="center", wrap=False):
        if not view.outfit:
            _offer()


def show_in_dialog() -> None:
    """The bar would be behind it, and out of reach."""
    with st.container(key="undo-in-dialog", horizontal=True, vertical_alignment="center"):
        _offer()


def _offer() -> None:
    if problem := take_error():
        st.error(text.plain(problem))
        st.button("Dismiss", "dismiss the error")
    elif offered := st.session_state.get(_UNDO_KEY):
        st.markdown(text.plain(offered[1]))
        st.button("Undo", on_click=_take_back, args=(offered[2],))


def _take_back(undo: Callable[[], object]) -> None:
    withdraw_undo()
    undo()
