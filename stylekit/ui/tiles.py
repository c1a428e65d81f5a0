"""Grids of outfits. Every tile can be clicked."""

from collections.abc import Sequence
from contextlib import nullcontext

import streamlit as st

from stylekit.albums import Entry
from stylekit.browse.ranking import Rows
from stylekit.collection import Collection
from stylekit.lookbook import Lookbook, StyleCard
from stylekit.wording import pieces


def entries(collection: Collection, lookbook: Lookbook, rows: Rows) -> list[Entry]:
    return [Entry.of(collection, lookbook.outfit(row)) for row in rows]


def tile(entry: Entry, key: str, action: str = "Open", as_sketch: bool = False) -> bool:
    """Whether it was clicked."""
    about = ", ".join(pieces(entry.outfit.words)) or "outfit"
    entry = Entry(entry.outfit, None) if as_sketch else entry
    with st.container(key=f"tile-{'photo' if entry.photo else 'sketch'}-{key}", gap=None):
        # Pages turn faster with no request per picture, and with labels that do not change.
        st.image(entry.data_url, width="stretch", alt=about if entry.photo else f"Sketch: {about}")
        return st.button(action, key=f"open-{key}", type="tertiary")


def grid(
    shown: Sequence[Entry],
    key: str,
    captions: Sequence[str] = (),
    columns: int = 6,
    action: str = "Open",
) -> Entry | None:
    """The entry that was clicked, if any. `captions` are HTML."""
    clicked = None
    with st.container(key=f"grid-{key}"), st.grid(columns, min_column_width=96, gap="xsmall"):
        for place, entry in enumerate(shown):
            with st.container(gap="xxsmall") if captions else nullcontext():
                if tile(entry, f"{key}-{place}", action):
                    clicked = entry
                if captions:
                    st.html(captions[place])
    return clicked


def emblem(lookbook: Lookbook, style: StyleCard, key: str) -> None:
    """The sketch of a style's most typical outfit."""
    with st.container(key=f"emblem-{key}"):
        for row in lookbook.gallery(style)[:1]:
            st.image(Entry(lookbook.outfit(row), None).sketch, width="stretch", alt="Emblem")
