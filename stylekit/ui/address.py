"""The address bar, which is the only place where a view is kept.

Going to a view is a link. A control that edits the view shows it, and writes it back.
"""

from collections.abc import Callable
from dataclasses import replace
from html import escape
from typing import Any, NoReturn
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state.common import user_key_from_element_id

from stylekit.ui import access
from stylekit.ui.views import CollectionsView, View, ViewT

_NEXT, _WRITTEN, _SHOWN = "next view", "written view", "shown values"
_TRANSLATION = "view translation"


def read(page: type[ViewT]) -> ViewT:
    """Return the view that the address holds.

    Its collection's name is spelt as it is stored, or is the first one's if none is named.
    """
    view = page.parse(_parameters())
    names = access.visible_names()
    known = next((name for name in names if name.casefold() == view.collection.casefold()), None)
    # One client's address must not open another's photos, but Collections shows none.
    fallback = names[0] if page is CollectionsView else view.collection or names[0]
    view = replace(view, collection=known or fallback)
    translation = st.session_state.get(_TRANSLATION)
    return translation(view) if translation else view


def translate(translation: Callable[[View], View] | None) -> None:
    """Pass every view that is read through this function. The address itself stays as it is."""
    # Writing it would add to the history, and Back could then never get past the old address.
    st.session_state[_TRANSLATION] = translation


def write(view: View) -> None:
    """Put a view of the open page in the address. It is for use in a callback."""
    st.session_state[_WRITTEN] = _parameters(), view
    st.query_params.from_dict(view.parameters())


def go(view: View) -> NoReturn:
    """Go to any view from the body of a page. A plain rerun would drop an unsent change."""
    st.session_state[_NEXT] = view
    st.rerun()


def arrive(page: type[View]) -> None:
    """Finish any `go`, and repeat a `write` that the browser missed. Call it before `read`."""
    context = get_script_run_ctx()
    if context and context.is_history_navigation:
        st.session_state.pop(_WRITTEN, None)
    replaced, written = st.session_state.get(_WRITTEN, (None, None))
    if view := st.session_state.pop(_NEXT, None):
        if type(view) is not page:
            st.session_state.pop(_WRITTEN, None)
            st.switch_page(view.script(), query_params=view.parameters())
        write(view)
    elif written and replaced == _parameters():
        # The browser asked again before it had heard of the change.
        write(written)


def _parameters() -> dict[str, list[str]]:
    return {key: st.query_params.get_all(key) for key in st.query_params}


def link(view: View, content: str, css_class: str = "", **attributes: str) -> str:
    """Return the HTML of a link to a view. `content` is HTML too."""
    path = "/".join(filter(None, [st.get_option("server.baseUrlPath").strip("/"), view.PATH]))
    attributes["href"] = f"/{path}?{urlencode(view.parameters(), doseq=True)}"
    markup = "".join(f' {k.replace("_", "-")}="{escape(v)}"' for k, v in attributes.items())
    return f'<a class="view {css_class}"{markup}>{content}</a>'


def button(view: View, label: str, css_class: str = "") -> None:
    """Draw a link to a view that looks like a button."""
    st.html(link(view, escape(label), f"button {css_class}"), width="content")


def control(key: str, value: object, changed: Callable[[Any], View]) -> dict[str, Any]:
    """Return the arguments for a widget that shows `value`, and edits the address.

    `changed` gives the view for a new value.
    """
    return showing(key, value, lambda new: write(changed(new)))


def showing(key: str, value: object, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Return the arguments for a widget that shows a value which is kept elsewhere.

    `on_change` is called with a new value when the user changes it.
    """
    # Setting it needlessly would undo a key press that is still on its way.
    if key not in st.session_state or st.session_state[key] != value or not _is_drawn(key):
        st.session_state[key] = value
    shown = st.session_state.setdefault(_SHOWN, {})
    shown[key] = value

    def callback() -> None:
        # Streamlit also calls back for a widget that has just gone, if the browser still had it.
        if (new := st.session_state[key]) != shown[key]:
            shown[key] = new
            on_change(new)

    return {"key": key, "on_change": callback}


def _is_drawn(key: str) -> bool:
    """Tell whether the browser had the widget when it last asked.

    A value is sent only in the run that sets it. A widget that appears after a later run would
    show its default, and report that as the user's choice.
    """
    context = get_script_run_ctx()
    reported = context.session_state.get_widget_states() if context else []
    return any(user_key_from_element_id(widget.id) == key for widget in reported)
