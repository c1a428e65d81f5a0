"""The shots of one product or burst in the dialog: paging through them, parting and joining."""

from dataclasses import replace
from functools import partial

import streamlit as st

from stylekit.collection import Collection
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import Tile
from stylekit.searching import Query
from stylekit.searching.sentence import LONGEST_SENTENCE
from stylekit.ui import address, grids, messages, search, text
from stylekit.ui.views import View

_IN_STRIP, _OFFERED = 6, 6


def show_pager(tile: Tile, lookbook: Lookbook, view: View) -> None:
    """Draw links to the previous and the next shot, and a strip of the shots around this one."""
    shots, here = tile.shots, {file.digest for file in tile.files}
    place = next(place for place, digest in enumerate(shots) if digest in here)
    previous, following = (
        address.link(
            replace(view, outfit=shots[(place + step) % len(shots)]),
            arrow,
            "button small",
            aria_label=name,
        )
        for step, arrow, name in ((-1, "←", "Previous shot"), (1, "→", "Next shot"))
    )
    position = f"<span>Shot {place + 1:,} of {len(shots):,}</span>"
    st.html(f'<p class="pager">{previous}{position}{following}</p>')
    first = place - place % _IN_STRIP
    strip = lookbook.tiles(lookbook.rows_of(shots[first : first + _IN_STRIP]))
    cells = (
        address.link(
            replace(view, outfit=shot.outfit.digest),
            grids.picture(Tile(shot.outfit, shot.photo)),
            aria_current=str(number == place).lower(),
        )
        for number, shot in enumerate(strip, first)
    )
    grids.grid(list(cells), "shots")


def offer_edits(tile: Tile, collection: Collection, lookbook: Lookbook, view: View) -> None:
    """Draw the owner's controls that part a shot from its group, and join other groups to it."""
    digest = tile.outfit.digest
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if tile.shots:
            part = partial(_part, collection, view, tile.shots)
            st.button("Part this shot", f"part-shot {digest}", on_click=part, args=([digest],))
            if len(tile.shots) > 2:
                label = f"Part all {len(tile.shots):,}"
                st.button(label, f"part-shots {digest}", on_click=part, args=(tile.shots,))
        elif digest in collection.parted_shots():
            put_back = partial(collection.part_shots, [digest], False)
            st.button("Put this shot back", f"put-back {digest}", on_click=put_back)
        is_joining = st.toggle("Join with another", key=f"joining {digest}")
    if is_joining:
        _offer_joins(tile, collection, lookbook)


def _part(collection: Collection, view: View, shots: tuple[str, ...], parted: list[str]) -> None:
    collection.part_shots(parted)
    message = "It now counts by itself." if len(parted) == 1 else "Each now counts by itself."
    messages.offer_undo(view, message, partial(collection.join_shots, shots))


def _offer_joins(tile: Tile, collection: Collection, lookbook: Lookbook) -> None:
    """Draw the album's most alike outfits, or those that a text finds, each with a Join button."""
    digest = tile.outfit.digest
    typed = st.text_input(
        "Find the other photo",
        key=f"join-with {digest}",
        placeholder="Its file name, title or code",
        max_chars=LONGEST_SENTENCE,
    )
    with text.errors_in_place():
        (row,) = lookbook.rows_of([digest])
        if typed.strip():
            rows = search.run(lookbook, Query(typed)).rows(_OFFERED + 1)
            rows = rows[~lookbook.shots.with_shots(lookbook.rows_of([digest]))[rows]][:_OFFERED]
        else:
            rows = lookbook.similar(lookbook.outfit(row), _OFFERED, alike=1)
        if not len(rows):
            st.caption("No other photo here fits.")
        with st.container(key="joins"), st.grid(_OFFERED, min_column_width=80, gap="xsmall"):
            for other in lookbook.tiles(rows):
                pair = [digest, other.outfit.digest]
                with st.container(key=f"join-{pair[1]}", gap="xxsmall"):
                    st.html(grids.picture(other) + grids.caption_of(other))
                    join = partial(collection.join_shots, pair)
                    st.button("Join", f"join-shot {pair}", size="small", on_click=join)
