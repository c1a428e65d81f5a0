"""Keeps an address useful after the styles that it names have been merged, hidden or lost."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.ui import access, address, session, text
from stylekit.ui.views import View, ViewT

# The fields of any view that can hold a style's id, and what stands before the id there.
_PREFIXES = {
    "style": "",
    "toward": "",
    "more": "",
    "slice": "",
    "versus_slice": "",
    "row": "style ",
    "lines": "style ",
}


def follow(page: type[View]) -> str:
    """Make `address.read` follow merges. Return a notice of what became of the address's styles."""
    address.translate(None)
    view = address.read(page)
    with suppress(StylekitError):  # the page says what is wrong with its collection
        if ids := style_ids(view):
            lookbook = session.open_collection(view.collection).lookbook()
            address.translate(lambda old: after_merges(old, lookbook))
            notice = " ".join(dict.fromkeys(filter(None, map(lookbook.what_became_of, ids))))
            if notice and not access.is_owner():  # names that are no longer shown stay private
                return "A style in this link has since been merged, hidden or replaced."
            return notice
    return ""


def show(notice: str) -> None:
    """Draw the notice that `follow` returned, if there is one."""
    with st.container(key="changed-styles"):  # always there, so that the page keeps its place
        if notice:
            st.info(text.plain(notice))


def style_ids(view: View) -> list[int]:
    """Return the id of each style that a view names."""
    ids = [style_id for style_id, _ in getattr(view, "mix", None) or ()]
    for name, prefix in _PREFIXES.items():
        value = getattr(view, name, None)
        named = (_id_in(item, prefix) for item in (value if isinstance(value, tuple) else [value]))
        ids += [style_id for style_id in named if style_id is not None]
    return ids


def after_merges(view: ViewT, lookbook: Lookbook) -> ViewT:
    """Return the view with each merged style replaced. `Lookbook.weights` does that for a mix."""

    def followed(value: Any, prefix: str) -> Any:
        if isinstance(value, tuple):
            return tuple(dict.fromkeys(followed(item, prefix) for item in value))
        if not (style := lookbook.successor(_id_in(value, prefix))):
            return value
        return style.id if isinstance(value, int) else f"{prefix}{style.id}"

    fields = {name: prefix for name, prefix in _PREFIXES.items() if hasattr(view, name)}
    return replace(view, **{n: followed(getattr(view, n), prefix) for n, prefix in fields.items()})


def _id_in(value: object, prefix: str) -> int | None:
    """Return the style id in a field's value, such as 7 in "style 7", or None."""
    match = re.fullmatch(rf"{prefix}([0-9]{{1,9}})", str(value))
    return int(match[1]) if match else None
