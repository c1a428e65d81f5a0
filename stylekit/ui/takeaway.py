"""Downloads of what is on the screen. Each is made only when it is asked for."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from stylekit.core.ranking import Rows
from stylekit.core.spreadsheets import csv_bytes
from stylekit.handover.figures import Chart, file_name
from stylekit.handover.moodboard import moodboard
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import Tile
from stylekit.ui import downloads, safety

_CHART_FORMS = {"png": "Chart as PNG", "svg": "Chart as SVG", "csv": "Its numbers as CSV"}
_TABLES = {"outfits": "A row per outfit", "words": "A row per outfit and word"}


def menu(key: str, title: str = "Download") -> DeltaGenerator | None:
    """None while it is closed, since its buttons would slow every turn of a page."""
    box = st.popover(
        title, icon=":material/download:", type="tertiary", key=f"download-{key}", on_change="rerun"
    )
    return box if box.open else None


def chart(drawn: Chart, key: str) -> None:
    for form, label in _CHART_FORMS.items():
        _offer(label, partial(drawn.file, form), file_name(drawn.title, form), f"{key}-{form}")


def gallery(
    tiles: Sequence[Tile],
    title: str,
    key: str,
    listed: Callable[[], Iterable[Sequence[object]]] | None = None,
) -> None:
    """`listed` gives a header and rows, in place of the tiles' own files."""

    def own() -> Iterable[Sequence[object]]:
        return [
            ["collection", "path"],
            *([t.collection, t.files[0].path] for t in tiles if t.files),
        ]

    board = partial(moodboard(tiles, title).file, "png")
    _offer(
        "These photos as a moodboard", board, file_name(f"{title} moodboard", "png"), f"{key}-board"
    )
    if safety.is_owner() and (
        listed or any(tile.files for tile in tiles)
    ):  # a visitor sees no file's name
        _offer(
            "The list of files",
            lambda: csv_bytes((listed or own)()),
            file_name(f"{title} files", "csv"),
            f"{key}-list",
        )


def listing(lookbook: Lookbook, rows: Rows) -> Callable[[], Iterable[Sequence[object]]]:
    return lambda: [["path"], *zip(lookbook.first_paths(rows))]


def tables(lookbook: Lookbook, rows: Rows | None, title: str, key: str) -> None:
    """For the owner, since they name files."""

    def file(kind: str, form: Any) -> bytes:
        from stylekit.lookbook import frames  # browsing starts without pandas

        make = frames.word_frame if kind == "words" else frames.outfit_frame
        return frames.file_of(make(lookbook, rows), form)

    for kind, label in _TABLES.items() if safety.is_owner() else ():
        with st.container(horizontal=True, vertical_alignment="center", gap="small", wrap=False):
            st.caption(label, width=170)
            for form, name in (("csv", "CSV"), ("parquet", "Parquet")):
                _offer(
                    name,
                    partial(file, kind, form),
                    file_name(f"{title} {kind}", form),
                    f"{key}-{kind}-{form}",
                )


def _offer(label: str, make: Callable[[], bytes], name: str, key: str) -> None:
    downloads.offer(label, make, name, f"take-{key}", look="tertiary")
