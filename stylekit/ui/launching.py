"""Starting to serve: the address that is printed, and the browser that opens on it."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

import streamlit as st
from streamlit import config, net_util
from streamlit.web.server.server_util import get_url
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from stylekit.ui import ownership

_EVERY_ADDRESS = {"", "0.0.0.0", "::"}


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # Streamlit would ask a web service for our public address, to check a foreign origin against.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    address, hosts = st.get_option("server.address") or "", st.get_option("server.allowedHosts")
    if address not in _EVERY_ADDRESS and hosts and set(hosts) <= ownership.LOCAL:
        config.set_option("server.allowedHosts", [*hosts, address])
    shared, url = ownership.is_served_to_others(), get_url(_accepted_host(address))
    with nullcontext() if shared else ownership.open_door():
        print(f"\n  Latent Look is at {url}\n", flush=True)
        if shared:
            print(
                "  Everyone is a visitor, and sees what `stylekit share` has shared.\n", flush=True
            )
        if not st.get_option("server.headless"):
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        yield


def _accepted_host(address: str) -> str:
    """A name that others can use comes first."""
    listed = [
        host.replace("*.", "www.") for host in st.get_option("server.allowedHosts") if host != "*"
    ]
    named = [host for host in listed if host.lower() not in ownership.LOCAL]
    own = [address] * (address not in _EVERY_ADDRESS)
    hosts = (
        f"[{host}]" if ":" in host else host.lower()
        for host in (*named, *own, "localhost", *listed)
    )
    return next(filter(is_host_allowed, hosts), "localhost")
