"""Which collection is open, and moving between views. The address bar holds the view."""

import threading

import streamlit as st

from stylekit.collection import Collection
from stylekit.lookbook import Lookbook, StyleCard
from stylekit.ui import safety, text

_PICKER = "collection"
_NEXT = "next_collection"

_opened: dict[str, Collection] = {}
_opening = threading.Lock()


def open_collection(name: str) -> Collection:
    """Shared by all tabs, so that a large one is loaded once."""
    with _opening:
        if name not in _opened or not _opened[name].exists:
            _opened[name] = Collection(name)
        return _opened[name]


def pick_collection() -> None:
    names = Collection.names()
    wanted = st.session_state.pop(_NEXT, None) or st.session_state.get(_PICKER)
    wanted = wanted or st.query_params.get(_PICKER)
    if wanted not in names or wanted != st.session_state.get(_PICKER):
        st.session_state[_PICKER] = wanted if wanted in names else names[0]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.html('<span class="brand">Latent Look</span>')
        st.selectbox(
            "Collection",
            names,
            index=None,
            key=_PICKER,
            bind="query-params",
            on_change=_leave_view,
            required=True,
            label_visibility="collapsed",
            icon=":material/photo_library:",
            width=230,
        )


def _leave_view() -> None:
    for key in set(st.query_params) - {_PICKER}:
        del st.query_params[key]


def switch_to(name: str) -> None:
    """Open this collection at the next run."""
    st.session_state[_NEXT] = name


def current() -> Collection:
    return open_collection(st.session_state[_PICKER])


def browse() -> tuple[Collection, Lookbook]:
    """The open collection. If it has nothing to show, the page says why and ends."""
    collection = current()
    if collection.has_styles and len((lookbook := collection.lookbook()).shown):
        return collection, lookbook
    st.title(text.plain(collection.name))
    if collection.has_styles:
        st.info("This collection has no outfits to show. Collections lists the skipped files.")
    else:
        st.info(
            "This collection has no styles yet. They appear when its photos have been read; "
            "until then, pick another collection above."
        )
    if safety.is_owner():
        st.page_link("pages/collections.py", label="Go to Collections", icon=":material/folder:")
    st.stop()


def style_of(lookbook: Lookbook, style_id: str | None) -> StyleCard | None:
    return next((style for style in lookbook.styles if str(style.id) == style_id), None)


def go(page: str, **view: object) -> None:
    """Go to a page of the open collection."""
    parameters = {key: str(value) for key, value in view.items()}
    st.switch_page(f"pages/{page}.py", query_params=parameters)


def in_address(name: str, value: object) -> str:
    """The key for a widget that shows a value which the address bar holds."""
    st.session_state[key := f"shown_{name}"] = value
    return key
