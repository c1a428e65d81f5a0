"""The message bar, which offers to undo what was just done, or says why it could not be done.

Streamlit runs callbacks before the page, and draws no page after one of them has raised. So their
errors are caught, and shown here.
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

_ERROR_KEY, _UNDO_KEY = "failed callback", "undo"

# Every kind of callback goes through this one method. Streamlit has no public hook that does.
_run_callback = SessionState._run_callback_and_record_rerun


def catch_callback_errors() -> None:
    """Make every callback of this process leave its error for the bar, and not raise it."""
    SessionState._run_callback_and_record_rerun = _run_guarded  # type: ignore[method-assign]


def report_error(error: Exception) -> None:
    """Leave an error's message to be shown with the next page."""
    if not isinstance(error, StylekitError):
        logging.getLogger(__name__).error("A callback failed", exc_info=error)
    st.session_state[_ERROR_KEY] = access.message_of(error)


def _run_guarded(self: SessionState, votes: Any, run: Callable[[], None]) -> None:
    def guarded() -> None:
        try:
            run()
        except Exception as error:
            report_error(error)
            st.rerun()  # the whole page, since the message may be outside the widget's fragment

    _run_callback(self, votes, guarded)


def offer_undo(view: View, message: str, undo: Callable[[], object]) -> None:
    """Show a message with an Undo button, until the user leaves this view."""
    st.session_state[_UNDO_KEY] = replace(view, outfit=""), message, undo


def withdraw_undo() -> None:
    """Take away any offer to undo."""
    st.session_state.pop(_UNDO_KEY, None)


def show(view: View) -> None:
    """Draw the bar, unless a dialog is open."""
    offered_in, *_ = st.session_state.get(_UNDO_KEY, [None])
    if offered_in != replace(view, outfit=""):
        withdraw_undo()
    # Always there, so that the page below keeps its place.
    with st.container(key="undo", horizontal=True, vertical_alignment="center", wrap=False):
        if not view.outfit:
            _show_message()


def show_in_dialog() -> None:
    """Draw the bar inside a dialog, behind which it would be out of reach."""
    with st.container(key="undo-in-dialog", horizontal=True, vertical_alignment="center"):
        _show_message()


def _show_message() -> None:
    if problem := st.session_state.pop(_ERROR_KEY, None):
        st.error(text.plain(problem))
        st.button("Dismiss", "dismiss the error")
    elif offered := st.session_state.get(_UNDO_KEY):
        _, message, undo = offered
        st.markdown(text.plain(message))
        st.button("Undo", on_click=_undo, args=(undo,))


def _undo(undo: Callable[[], object]) -> None:
    withdraw_undo()
    undo()
