"""What every request passes through before it reaches Streamlit."""

import secrets
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Send

from stylekit.scope import Scope
from stylekit.ui.safety import BROWSER_COOKIE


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
                cookie = f"{BROWSER_COOKIE}={secrets.token_hex(16)}; HttpOnly; Path=/; SameSite=Lax"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        is_new = scope["type"] == "http" and BROWSER_COOKIE not in HTTPConnection(scope).cookies
        await app(scope, receive, with_cookie if is_new else send)

    return marking


def _is_allowed(host_header: str) -> bool:
    try:
        host = urlsplit(f"//{host_header}").hostname or ""
    except ValueError:
        return False
    allowed = st.get_option("server.allowedHosts") or ["*"]
    return any(host == one or (one[:1] == "*" and host.endswith(one[1:])) for one in allowed)
