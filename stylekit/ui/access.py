"""Who may see and do what: telling the owner's browser from a visitor's.

A proxy can make any request look local, so nothing in a request is believed. The owner has a pass,
in a cookie. It comes from the *door*: a second port on loopback, which a proxy does not forward.
"""

import hmac
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import urlsplit

import streamlit as st

from stylekit.collection import Collection
from stylekit.errors import StylekitError
from stylekit.store.layout import owner_key

LOCAL = {"localhost", "127.0.0.1", "::1"}
BROWSER_COOKIE = "latent_look_browser"

door_port: int | None = None  # while the app is served to others there is none, and no owner


def has_pass(cookies: Mapping[str, str], site: str) -> bool:
    """Tell whether cookies hold the owner's pass for `site`, the browser's host and port."""
    name, value = _pass_for(site)
    return hmac.compare_digest(cookies.get(name, "").encode(), value.encode())


def pass_cookie(site: str) -> str:
    """Return the Set-Cookie header that gives a browser the owner's pass for a site."""
    return "{}={}; HttpOnly; Path=/; SameSite=Lax".format(*_pass_for(site))


def is_key(offered: str) -> bool:
    """Tell whether some text is the owner's secret key."""
    return hmac.compare_digest(offered.encode(), owner_key().encode())


@contextmanager
def open_door() -> Iterator[None]:
    """Serve passes on a free loopback port, `door_port`, until the block ends."""
    global door_port
    is_ipv6 = st.get_option("server.address") == "::1"

    class Server(ThreadingTCPServer):
        address_family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
        daemon_threads = True

    with Server(("::1" if is_ipv6 else "127.0.0.1", 0), _Door) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        door_port = server.server_address[1]
        try:
            yield
        finally:
            server.shutdown()


def _pass_for(site: str) -> tuple[str, str]:
    """Return a pass's cookie name and value, per site, since all ports of a host share cookies."""
    site = site.lower()
    value = hmac.new(owner_key().encode(), site.encode(), "sha256").hexdigest()
    return f"latent_look_owner_{site.rpartition(':')[2].strip(']')}", value


class _Door(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        """Give a pass to the app's own page only, since any site can make a browser ask."""
        origin = self.headers.get("Origin", "")
        site = urlsplit(origin)
        is_our_page = site.hostname in LOCAL and (site.port or 80) == st.get_option("server.port")
        self.send_response(204 if is_our_page else 403)
        if is_our_page:
            self.send_header("Set-Cookie", pass_cookie(site.netloc))
            self.send_header("Access-Control-Allow-Origin", origin)
            self.send_header("Access-Control-Allow-Credentials", "true")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Keep requests out of the terminal."""


def is_owner() -> bool:
    """Tell whether the browser of this run is the owner's."""
    site = st.context.headers.get("origin", "").partition("//")[2]
    return bool(door_port) and has_pass(st.context.cookies, site)


def visible_names() -> list[str]:
    """Return the names of the collections that this browser may see."""
    return Collection.names(shared_only=not is_owner())


def require_owner() -> None:
    """Refuse unless this browser is the owner's."""
    if not is_owner():
        raise StylekitError("Only the owner can do this, on the machine that runs Latent Look.")


def message_of(error: Exception) -> str:
    """Return what to show for an error. A visitor is told of no path on the server."""
    if isinstance(error, StylekitError) and (is_owner() or "/" not in str(error)):
        return str(error)
    return "Something went wrong. Reload the page; the terminal that runs the app says more."


def browser() -> str:
    """Return a secret of this browser, so that an address alone shows nobody's uploads."""
    return st.context.cookies.get(BROWSER_COOKIE, "")
