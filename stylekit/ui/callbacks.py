"""Keeps the page on the screen when a widget's callback fails.

Streamlit runs callbacks before the page, and draws no page after one of them has raised.
"""

import logging
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.state.session_state import SessionState

from stylekit.errors import StylekitError
from stylekit.ui import safety

_KEY = "failed callback"

# Every kind of callback goes through this one method. Streamlit has no public hook that does.
_run_callback = SessionState._run_callback_and_record_rerun


def catch_errors() -> None:
    """Make every callback of this process leave its error for `take_error`, and not raise it."""
    SessionState._run_callback_and_record_rerun = _run_guarded  # type: ignore[method-assign]


def report(error: Exception) -> None:
    """Leave an error's message to be shown with the next page."""
    if not isinstance(error, StylekitError):
        logging.getLogger(__name__).error("A callback failed", exc_info=error)
    st.session_state[_KEY] = safety.message_of(error)


def take_error() -> str | None:
    """Return the message that is waiting to be shown, once."""
    return st.session_state.pop(_KEY, None)


def _run_guarded(self: SessionState, votes: Any, run: Callable[[], None]) -> None:
    def guarded() -> None:
        try:
            run()
        except Exception as error:
            report(error)
            st.rerun()  # the whole page, since the message may be outside the widget's fragment

    _run_callback(self, votes, guarded)
