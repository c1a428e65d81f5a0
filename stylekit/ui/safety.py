"""Who may do what, and what reaches the app at all."""

import secrets
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stylekit.errors import StylekitError

_LOCAL = {"localhost", "127.0.0.1", "::1"}
_COOKIE = "latent_look_browser"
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
    return st.context.cookies.get(_COOKIE, "")


def middleware() -> list[Middleware]:
    # Starlette would move an upload of over 1 MB to a temporary file. At 0, it stays in memory.
    MultiPartParser.spool_max_size = 0
    return [Middleware(_allowed_hosts_only), Middleware(_mark_browsers)]


def _allowed_hosts_only(app: ASGIApp) -> ASGIApp:
    """Streamlit checks the host of its WebSocket alone, which leaves out the pictures."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not _is_allowed(Headers(scope=scope).get("host", "")):
            refusal = "This host name is not in Latent Look's server.allowedHosts."
            await PlainTextResponse(refusal, 403)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return guarded


def _mark_browsers(app: ASGIApp) -> ASGIApp:
    async def marking(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{_COOKIE}={secrets.token_hex(16)}; HttpOnly; Path=/; SameSite=Lax"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        is_new = scope["type"] == "http" and _COOKIE not in HTTPConnection(scope).cookies
        await app(scope, receive, with_cookie if is_new else send)

    return marking


def _is_allowed(host_header: str) -> bool:
    try:
        host = urlsplit(f"//{host_header}").hostname or ""
    except ValueError:
        return False
    allowed = st.get_option("server.allowedHosts") or ["*"]
    return any(host == one or (one[:1] == "*" and host.endswith(one[1:])) for one in allowed)
