"""Who may see and do what."""

import streamlit as st

from stylekit.collection import Collection
from stylekit.errors import StylekitError
from stylekit.ui import ownership

BROWSER_COOKIE = "latent_look_browser"


def is_owner() -> bool:
    site = st.context.headers.get("origin", "").partition("//")[2]
    return bool(ownership.door_port) and ownership.has_pass(st.context.cookies, site)


def visible_names() -> list[str]:
    """The collections that this browser may see."""
    return Collection.names(shared_only=not is_owner())


def require_owner() -> None:
    if not is_owner():
        raise StylekitError("Only the owner can do this, on the machine that runs Latent Look.")


def message_of(error: Exception) -> str:
    """A visitor is told of no path on the server."""
    if isinstance(error, StylekitError) and (is_owner() or "/" not in str(error)):
        return str(error)
    return "Something went wrong. Reload the page; the terminal that runs the app says more."


def browser() -> str:
    """A secret that only this browser has, so that an address alone shows nobody's uploads."""
    return st.context.cookies.get(BROWSER_COOKIE, "")
