"""The server lets go of downloads and of garbage, though no longer after every rerun."""

import gc
import weakref

import pytest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileStorageError
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from stylekit.ui import downloads, server
from tests.support import wait_until


def test_a_download_is_kept_for_a_minute_from_its_last_use(monkeypatch):
    store = MediaFileManager(MemoryMediaFileStorage("/media"))
    downloads.keep_until_fetched(store)

    def sweep_at(second):
        with monkeypatch.context() as patch:
            patch.setattr(downloads.time, "monotonic", lambda: second)
            store.remove_orphaned_files()

    def is_kept(url):
        return store.read_file(url.rpartition("/")[2]) is not None

    button = store.add_deferred(lambda: b"a,b", "text/csv", "place")
    image = store.add(b"pixels", "image/png", "other place")
    file = store.execute_deferred(button)
    for second in (0, 1, 2, 59):
        sweep_at(second)
    assert is_kept(file)
    assert store.execute_deferred(button) == file  # a second click
    sweep_at(61)
    assert is_kept(file)
    sweep_at(500)
    assert (is_kept(file), is_kept(image)) == (False, True)

    store.clear_session_refs()  # as when the page reruns, or its tab is closed
    sweep_at(501)
    assert not is_kept(image)
    store.execute_deferred(button)
    sweep_at(562)
    with pytest.raises(MediaFileStorageError):
        store.execute_deferred(button)


def test_cycles_that_python_would_leave_are_collected(monkeypatch):
    class Cycle:
        def __init__(self):
            self.itself = self

    monkeypatch.setattr(server, "_SHORTEST_PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(server, "_IDLE_CPU_SECONDS", 0)
    gc.disable()
    try:
        cycle = weakref.ref(Cycle())
        assert cycle()
        with server.collecting():
            wait_until(lambda: cycle() is None)
    finally:
        gc.enable()
