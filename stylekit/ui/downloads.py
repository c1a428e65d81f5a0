"""Offer a download that is made at the click, and keep it until the browser has fetched it.

Such a download takes two requests. The first names the button's callable, which makes the file,
and the second fetches that file. Streamlit sweeps its media store after every rerun of any tab,
which a progress bar causes each second. It drops a made file at the second sweep, and a callable
as soon as its page starts to rerun. `keep_until_fetched` makes both go by the clock instead.
"""

import time
from collections.abc import Callable
from typing import Literal

import streamlit as st
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileKind

from stylekit.handover.figures import FORMS

KEPT_SECONDS = 60

_TYPES = FORMS | {"html": "text/html"}


def offer(
    label: str,
    make: Callable[[], bytes | str],
    name: str,
    key: str,
    look: Literal["secondary", "tertiary"] = "secondary",
    icon: str | None = None,
) -> None:
    """Show a button that saves what `make` returns as a file called `name`."""
    mime = _TYPES.get(name.rpartition(".")[2], "application/octet-stream")
    st.download_button(label, make, name, mime, key, on_click="ignore", type=look, icon=icon)


def keep_until_fetched(store: MediaFileManager) -> None:
    """Replace the store's sweep with one that spares a download for `KEPT_SECONDS`."""
    # By id, the store's entry and when it was first found unused. Making the same file again
    # gives it the same id but a new entry, and so starts its time anew.
    unused_since: dict[str, tuple[object, float]] = {}

    def sweep() -> None:
        with store._lock:
            now, before = time.monotonic(), unused_since.copy()
            unused_since.clear()
            for file_id, entry in _unused_entries(store).items():
                known_entry, since = before.get(file_id, (entry, now))
                if known_entry is not entry:
                    since = now
                file = store._file_metadata.get(file_id)
                is_download = not file or file.kind == MediaFileKind.DOWNLOADABLE
                if is_download and now - since < KEPT_SECONDS:
                    unused_since[file_id] = entry, since
                elif file:
                    store._delete_file(file_id)
                else:
                    store._drop_deferred_id(file_id)

    vars(store).update(remove_orphaned_files=sweep)


def _unused_entries(store: MediaFileManager) -> dict[str, object]:
    """Return the files and callables that no tab shows, by id."""
    entries: dict[str, object] = {**store._file_metadata, **store._deferred_callables}
    for shown in store._files_by_session_and_coord.values():
        for file_id in shown.values():
            entries.pop(file_id, None)
    return entries
