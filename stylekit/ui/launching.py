"""Starting to serve: the address that is printed, and the browser that opens on it."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

import streamlit as st
from streamlit import config, net_util, runtime, url_util
from streamlit.web.server.server_util import get_url

from stylekit.ui import downloads, garbage, jobs, ownership, session
from stylekit.ui.ownership import LOCAL

_EVERY_ADDRESS = {"", "0.0.0.0", "::"}


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # Streamlit would ask a web service for our public address, to check a foreign origin against.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    address = (st.get_option("server.address") or "").lower()
    hosts = [host.lower() for host in st.get_option("server.allowedHosts")]
    shared = not (address in LOCAL and hosts and set(hosts) <= LOCAL)
    own = [address] * (address not in _EVERY_ADDRESS)
    if hosts:  # a proxy may pass its public name on
        proxies = map(url_util.get_hostname, st.get_option("server.corsAllowedOrigins"))
        config.set_option("server.allowedHosts", [*hosts, *own, *LOCAL, *filter(None, proxies)])
    named = [host for host in hosts if host not in LOCAL and "*" not in host]
    host = [*named, *own, "localhost"][0]
    url = get_url(f"[{host}]" if ":" in host else host)
    downloads.keep_until_fetched(runtime.get_instance().media_file_mgr)
    with garbage.collecting(), nullcontext() if shared else ownership.open_door():
        print(f"\n  Latent Look is at {url}\n", flush=True)
        if shared:
            print(
                "  Everyone is a visitor, and sees what `stylekit share` has shared.\n", flush=True
            )
        else:
            threading.Thread(target=session.prepare_first_screen, daemon=True).start()
        if not st.get_option("server.headless"):
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        try:
            yield
        finally:
            jobs.stop_all()
