"""Downloads of what is on the screen. Each one's label says what it holds, and how many.

A download is made at the click, in two requests. The first names the button's callable, which
makes the file, and the second fetches it.
Streamlit sweeps its media store after every rerun of any tab,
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

from stylekit.albums import Album
from stylekit.core.ranking import Rows
from stylekit.core.spreadsheets import TABLE_FORMATS, csv_bytes
from stylekit.core.wording import count
from stylekit.handover import slide_layout
from stylekit.handover.figures import CHART_FORMATS, Chart, file_name
from stylekit.handover.moodboard import MOST_TILES, moodboard
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import Tile
from stylekit.ui import access

KEPT_SECONDS = 60

_ICON = ":material/download:"
_TABLE_TITLES = {ending: form.title for ending, form in TABLE_FORMATS.items() if form.is_in_app}
_TABLES = {"outfits": "Table of {}", "words": "Every word read in {}"}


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
    box = st.popover(title, icon=_ICON, type="tertiary", key=f"download-{key}", on_change="rerun")
    return box if box.open else None


def chart(drawn: Chart, key: str) -> None:
    """Offer a chart as PNG and SVG, and its numbers as CSV."""
    for form in CHART_FORMATS:
        holds = drawn.holds
        if form == "csv":
            holds = f"The numbers, in {count(len(drawn.numbers()) - 1, 'row')}"
        _offer(holds, form, partial(drawn.file, form), drawn.title, f"{key}-{form}")


def slide(drawn: Chart, key: str, label: str = "Slide") -> None:
    """Show a button that saves one 16:9 slide."""
    make, name = partial(drawn.file, "png"), file_name(drawn.title, "png")
    offer(f"{label} (PNG)", make, name, f"slide-{key}", "tertiary", _ICON)


def deck(slides: Sequence[Chart], title: str) -> None:
    """Show a button that saves all of a page's slides."""
    label = f"{'All ' if slides[1:] else ''}{count(len(slides), 'slide')} (PDF)"
    offer(label, partial(slide_layout.deck, slides), file_name(title, "pdf"), "deck", icon=_ICON)


def report_label(album: Album) -> str:
    """Return the label of the download of an album's personal report."""
    whose = "Client's" if album.stored and access.is_owner() else "Personal"
    return f"{whose} report on {count(len(album), album.noun)} (HTML)"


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

    shown = min(len(tiles), MOST_TILES)
    holds = _these(shown, "photo") if shown == len(tiles) else f"the first {shown} photos"
    board = partial(moodboard(tiles, title).file, "png")
    _offer(f"Moodboard of {holds}", "png", board, f"{title} moodboard", f"{key}-board")
    if not access.is_owner():  # a visitor sees no file's name
        return
    lines = list((listed or tile_files)())
    files = len(lines) - 1
    holds = _these(files, "file") if files == len(tiles) else count(files, "file")
    if files > len(tiles) > 0:
        holds += f", with {_these(len(tiles), 'photo')} among them"
    if files:
        _offer(f"List of {holds}", "csv", lambda: csv_bytes(lines), f"{title} files", f"{key}-list")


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
    number = len(lookbook.shown if rows is None else rows)
    outfits = f"{'all ' if number > 1 else ''}{count(number, lookbook.noun)}"
    for kind, label in _TABLES.items():
        name = f"{title} {lookbook.noun}s" if kind == "outfits" else f"{title} {kind}"
        for form in _TABLE_TITLES:
            make = partial(file, kind, form)
            _offer(label.format(outfits), form, make, name, f"{key}-{kind}-{form}")


def _these(number: int, noun: str) -> str:
    return f"this {noun}" if number == 1 else f"these {count(number, noun)}"


def _offer(holds: str, form: str, make: Callable[[], bytes], title: str, key: str) -> None:
    """Show a line of a menu, which says what the file holds and its format."""
    label = f"{holds} ({_TABLE_TITLES.get(form, form.upper())})"
    offer(label, make, file_name(title, form), f"take-{key}", look="tertiary")
