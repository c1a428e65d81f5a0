"""Collect the server's garbage now and then, in place of Streamlit's `runner.postScriptGC`.

A full collection holds the GIL while it visits every object, and torch brings very many.
Streamlit makes one after every rerun, so a progress bar that ticks each second starves its own
scan on a busy machine. Python's own collector is not enough either: it counts objects, not bytes,
so large arrays that are caught in a cycle could stay for a long time.
"""

import gc
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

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
