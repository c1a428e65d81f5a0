"""Who may do what, and what reaches the app at all."""

import streamlit as st

from stylekit.errors import StylekitError

_LOCAL = {"localhost", "127.0.0.1", "::1"}
BROWSER_COOKIE = "latent_look_browser"
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


def is_owner() -> bool:
    """Once the app is served beyond this machine, everyone is a visitor who can only look."""
    hosts = st.get_option("server.allowedHosts")
    return (
        st.get_option("server.address") in _LOCAL
        and bool(hosts)
        and set(hosts) <= _LOCAL
        and st.context.ip_address in {None, *_LOCAL}
        and not any(header in st.context.headers for header in _PROXY_HEADERS)
    )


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
