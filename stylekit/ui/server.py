"""Running the server: its address, the browser that opens on it, and its garbage collection.

A full collection holds the GIL while it visits every object, and torch brings very many.
Streamlit makes one after every rerun, so a progress bar that ticks each second starves its own
scan on a busy machine. Python's own collector is not enough either: it counts objects, not bytes,
so large arrays that are caught in a cycle could stay for a long time.
"""

import gc
import threading
import time
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext

import streamlit as st
from streamlit import config, net_util, runtime, url_util
from streamlit.web.server.server_util import get_url

from stylekit.ui import downloads, jobs, safety, session
from stylekit.ui.safety import LOCAL

_SHORTEST_PAUSE_SECONDS = 5
_PAUSE_PER_SECOND_SPENT = 50  # so collecting takes 2% of the time, however slow the machine is
_IDLE_CPU_SECONDS = 0.1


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
    with collecting(), nullcontext() if shared else safety.open_door():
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
