"""What every request passes through before it reaches Streamlit."""

import secrets
from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from stylekit.ui import safety
from stylekit.ui.safety import BROWSER_COOKIE

_KNOCK, _KNOCKED = Path(__file__).with_name("knock.html"), "latent_look_knocked"


def middleware() -> list[Middleware]:
    # Starlette would move an upload of over 1 MB to a temporary file. At 0, it stays in memory.
    MultiPartParser.spool_max_size = 0
    return [Middleware(each) for each in (_allowed_hosts_only, _find_owner, _mark_browsers)]


def _allowed_hosts_only(app: ASGIApp) -> ASGIApp:
    """Streamlit checks the host of its WebSocket alone, which leaves out the pictures."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not is_host_allowed(Headers(scope=scope).get("host")):
            refusal = "This host name is not in Latent Look's server.allowedHosts."
            await PlainTextResponse(refusal, 403)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return guarded


def _find_owner(app: ASGIApp) -> ASGIApp:
    async def finding(scope: Scope, receive: Receive, send: Send) -> None:
        answer = None
        if (
            safety.door_port
            and scope["type"] == "http"
            and _opens_a_page(request := HTTPConnection(scope))
        ):
            answer = _way_to_a_pass(request)
            send = _with_cookie(send, f"{_KNOCKED}=; Max-Age=0; Path=/")  # it is good for one load
        await (answer or app)(scope, receive, send)

    return finding


def _way_to_a_pass(request: HTTPConnection) -> Response | None:
    site = request.headers.get("host", "")
    if safety.is_key(request.query_params.get("owner", "")):
        plain = request.url.remove_query_params("owner")
        return RedirectResponse(str(plain), headers={"set-cookie": safety.pass_cookie(site)})
    if safety.has_pass(request.cookies, site) or _KNOCKED in request.cookies:
        return None
    page = _KNOCK.read_text(encoding="utf-8").replace("DOOR_PORT", str(safety.door_port))
    return HTMLResponse(page.replace("KNOCKED", _KNOCKED), headers={"cache-control": "no-store"})


def _opens_a_page(request: HTTPConnection) -> bool:
    is_file = any(part in request.scope["path"] for part in ("/media/", "/_stcore/"))
    return "text/html" in request.headers.get("accept", "") and not is_file


def _mark_browsers(app: ASGIApp) -> ASGIApp:
    async def marking(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and BROWSER_COOKIE not in HTTPConnection(scope).cookies:
            cookie = f"{BROWSER_COOKIE}={secrets.token_hex(16)}; HttpOnly; Path=/; SameSite=Lax"
            send = _with_cookie(send, cookie)
        await app(scope, receive, send)

    return marking


def _with_cookie(send: Send, cookie: str) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).append("set-cookie", cookie)
        await send(message)

    return sending
