"""Downloads of what is on the screen. Each is made at the click, and kept until fetched.

Such a download takes two requests. The first names the button's callable, which makes the file,
and the second fetches that file. Streamlit sweeps its media store after every rerun of any tab,
which a progress bar causes each second. It drops a made file at the second sweep, and a callable
as soon as its page starts to rerun. `keep_until_fetched` makes both go by the clock instead.
"""

import mimetypes
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileKind

from stylekit.core.ranking import Rows
from stylekit.core.spreadsheets import TABLE_FORMATS, csv_bytes
from stylekit.handover.figures import CHART_FORMATS, Chart, file_name
from stylekit.handover.moodboard import moodboard
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import Tile
from stylekit.ui import access

KEPT_SECONDS = 60

_TABLE_TITLES = {ending: form.title for ending, form in TABLE_FORMATS.items() if form.is_in_app}
_TABLES = {"outfits": "A row per {}", "words": "A row per {} and word"}


def offer(
    label: str,
    make: Callable[[], bytes | str],
    name: str,
    key: str,
    look: Literal["secondary", "tertiary"] = "secondary",
    icon: str | None = None,
) -> None:
    """Show a button that saves what `make` returns as a file called `name`."""
    mime = mimetypes.guess_type(name)[0] or "application/octet-stream"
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


def menu(key: str, title: str = "Download") -> DeltaGenerator | None:
    """Draw a button that opens a menu, and return the menu to fill with downloads.

    Return None while it is closed, since its buttons would slow every turn of a page.
    """
    box = st.popover(
        title, icon=":material/download:", type="tertiary", key=f"download-{key}", on_change="rerun"
    )
    return box if box.open else None


def chart(drawn: Chart, key: str) -> None:
    """Offer a chart as PNG and SVG, and its numbers as CSV."""
    for form, label in CHART_FORMATS.items():
        _offer(label, partial(drawn.file, form), file_name(drawn.title, form), f"{key}-{form}")


def gallery(
    tiles: Sequence[Tile],
    title: str,
    key: str,
    listed: Callable[[], Iterable[Sequence[object]]] | None = None,
) -> None:
    """Offer tiles as a moodboard and, to the owner, as a list of files.

    `listed` gives that list's header and rows, in place of the tiles' own files.
    """

    def tile_files() -> Iterable[Sequence[object]]:
        return [
            ["collection", "path"],
            *([t.collection, t.files[0].path] for t in tiles if t.files),
        ]

    board = partial(moodboard(tiles, title).file, "png")
    _offer(
        "These photos as a moodboard", board, file_name(f"{title} moodboard", "png"), f"{key}-board"
    )
    # A visitor sees no file's name.
    if access.is_owner() and (listed or any(tile.files for tile in tiles)):
        _offer(
            "The list of files",
            lambda: csv_bytes((listed or tile_files)()),
            file_name(f"{title} files", "csv"),
            f"{key}-list",
        )


def listing(lookbook: Lookbook, rows: Rows) -> Callable[[], Iterable[Sequence[object]]]:
    """Return a function that lists these outfits' paths under a header, for `gallery`."""
    return lambda: [["path"], *zip(lookbook.files.first_paths(rows))]


def tables(lookbook: Lookbook, rows: Rows | None, title: str, key: str) -> None:
    """Offer the tables of these outfits, or of all. Only the owner gets them: they name files."""

    def file(kind: str, form: Any) -> bytes:
        from stylekit.lookbook import frames  # browsing starts without pandas

        return TABLE_FORMATS[form].encode(frames.table_parts(lookbook, kind == "words", rows))

    if not access.is_owner():
        return
    for kind, label in _TABLES.items():
        subject = f"{lookbook.noun}s" if kind == "outfits" else kind
        with st.container(horizontal=True, vertical_alignment="center", gap="small", wrap=False):
            st.caption(label.format(lookbook.noun), width=170)
            for form, name in _TABLE_TITLES.items():
                _offer(
                    name,
                    partial(file, kind, form),
                    file_name(f"{title} {subject}", form),
                    f"{key}-{kind}-{form}",
                )


def _offer(label: str, make: Callable[[], bytes], name: str, key: str) -> None:
    offer(label, make, name, f"take-{key}", look="tertiary")
