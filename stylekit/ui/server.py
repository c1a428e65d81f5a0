"""The server around Streamlit: its middleware, its start and end, and its garbage collection.

A full collection holds the GIL while it visits every object, and torch brings very many.
Streamlit makes one after every rerun, so a progress bar that ticks each second starves its own
scan on a busy machine. Python's own collector is not enough either: it counts objects, not bytes,
so large arrays that are caught in a cycle could stay for a long time.
"""

import gc
import secrets
import sys
import threading
import time
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from pathlib import Path

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config, delta_generator, net_util, runtime, url_util
from streamlit.web.server.server_util import get_url
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from stylekit.ui import access, downloads, jobs, session
from stylekit.ui.access import BROWSER_COOKIE, LOCAL

_KNOCK, _KNOCKED = Path(__file__).with_name("knock.html"), "latent_look_knocked"
_EVERY_ADDRESS = {"", "0.0.0.0", "::"}

_SWITCH_SECONDS = 0.0002
_SHORTEST_PAUSE_SECONDS = 5
_PAUSE_PER_SECOND_SPENT = 50  # so collecting takes 2% of the time, however slow the machine is
_IDLE_CPU_SECONDS = 0.1


def middleware() -> list[Middleware]:
    """Return what every request passes through before it reaches Streamlit."""
    # Starlette would move an upload of over 1 MB to a temporary file. At 0, it stays in memory.
    MultiPartParser.spool_max_size = 0
    return [Middleware(wrap) for wrap in (_allowed_hosts_only, _find_owner, _mark_browsers)]


def _allowed_hosts_only(app: ASGIApp) -> ASGIApp:
    """Refuse other host names. Streamlit checks only its WebSocket's, and not the pictures'."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not is_host_allowed(Headers(scope=scope).get("host")):
            refusal = "This host name is not in Latent Look's server.allowedHosts."
            await PlainTextResponse(refusal, 403)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return guarded


def _find_owner(app: ASGIApp) -> ASGIApp:
    """Let a browser that opens a page try for the owner's pass first, while the door is open."""

    async def finding(scope: Scope, receive: Receive, send: Send) -> None:
        answer = None
        if (
            access.door_port
            and scope["type"] == "http"
            and _opens_a_page(request := HTTPConnection(scope))
        ):
            answer = _way_to_a_pass(request)
            send = _with_cookie(send, f"{_KNOCKED}=; Max-Age=0; Path=/")  # it is good for one load
        await (answer or app)(scope, receive, send)

    return finding


def _way_to_a_pass(request: HTTPConnection) -> Response | None:
    """Return a redirect that sets the pass, a page that asks the door for it, or None to go on."""
    site = request.headers.get("host", "")
    if access.is_key(request.query_params.get("owner", "")):
        plain = request.url.remove_query_params("owner")
        return RedirectResponse(str(plain), headers={"set-cookie": access.pass_cookie(site)})
    if access.has_pass(request.cookies, site) or _KNOCKED in request.cookies:
        return None
    page = _KNOCK.read_text(encoding="utf-8").replace("DOOR_PORT", str(access.door_port))
    return HTMLResponse(page.replace("KNOCKED", _KNOCKED), headers={"cache-control": "no-store"})


def _opens_a_page(request: HTTPConnection) -> bool:
    is_file = any(part in request.scope["path"] for part in ("/media/", "/_stcore/"))
    return "text/html" in request.headers.get("accept", "") and not is_file


def _mark_browsers(app: ASGIApp) -> ASGIApp:
    """Give each browser a secret cookie, which its uploads are tied to."""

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


@contextmanager
def collecting() -> Iterator[None]:
    """Run full garbage collections in a background thread until the block ends."""
    stop = threading.Event()
    threading.Thread(target=_collect_until, args=(stop,), name="garbage", daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def _collect_until(stop: threading.Event) -> None:
    spent, cpu_at_last_collection = 0.0, time.process_time()
    while not stop.wait(max(_SHORTEST_PAUSE_SECONDS, _PAUSE_PER_SECOND_SPENT * spent)):
        if time.process_time() - cpu_at_last_collection < _IDLE_CPU_SECONDS:
            continue  # an idle server makes no garbage
        start = time.perf_counter()
        gc.collect()
        spent, cpu_at_last_collection = time.perf_counter() - start, time.process_time()


def _prepare_first_screen() -> None:
    """Do the first page's slow work while the browser starts."""
    from stylekit.ui import cards  # late, so that the server listens sooner

    # The server waits for the GIL after every read and write, by default for 5 ms each time.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        session.prepare_first_screen(cards.prepare_first)
    finally:
        sys.setswitchinterval(usual)


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Prepare the server, print its address and open a browser. At the end, stop its jobs."""
    # Streamlit would ask a web service for our public address, to check a foreign origin against.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    # At its first element it would look up every module's file, to see if this is a REPL.
    vars(delta_generator).update(_use_warning_has_been_displayed=True)
    address = (st.get_option("server.address") or "").lower()
    hosts = [host.lower() for host in st.get_option("server.allowedHosts")]
    shared = not (address in LOCAL and hosts and set(hosts) <= LOCAL)
    bound = [] if address in _EVERY_ADDRESS else [address]
    if hosts:  # a proxy may pass its public name on
        proxies = map(url_util.get_hostname, st.get_option("server.corsAllowedOrigins"))
        config.set_option("server.allowedHosts", [*hosts, *bound, *LOCAL, *filter(None, proxies)])
    named = [host for host in hosts if host not in LOCAL and "*" not in host]
    host = [*named, *bound, "localhost"][0]
    url = get_url(f"[{host}]" if ":" in host else host)
    downloads.keep_until_fetched(runtime.get_instance().media_file_mgr)
    with collecting(), nullcontext() if shared else access.open_door():
        print(f"\n  Latent Look is at {url}\n", flush=True)
        if shared:
            print(
                "  Everyone is a visitor, and sees what `stylekit share` has shared.\n", flush=True
            )
        else:
            threading.Thread(target=_prepare_first_screen, daemon=True).start()
        if not st.get_option("server.headless"):
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        try:
            yield
        finally:
            jobs.stop_all()
