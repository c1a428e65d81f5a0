"""The dialog of the outfit that a view has open, with what can be done to it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape

import streamlit as st

from stylekit.completing.names import names_in
from stylekit.core.outfit import Outfit, phrase_for
from stylekit.core.wording import count
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import File, Tile
from stylekit.scope import Scope
from stylekit.shots.products import records_of_product
from stylekit.tables.describing import describe
from stylekit.ui import (
    access,
    address,
    clients,
    details,
    grids,
    layout,
    messages,
    portraits,
    session,
    shots,
    teaching,
    text,
    verdicts,
)
from stylekit.ui.views import MatchView, OutfitsView, View

_MORE = 6
_COPIES_SHOWN = 24


def show(view: View, scope: Scope, within: View | None = None) -> None:
    """Open the dialog if the view names an outfit.

    Its links lead on from `within`, if the outfit is not of the view's own album.
    """
    if view.outfit:
        closed = replace(view, outfit="")
        title = scope.noun.capitalize()
        dialog = st.dialog(title, width="large", on_dismiss=lambda: address.write(closed))
        dialog(_show_outfit)(view, scope, within or view)


def _show_outfit(view: View, scope: Scope, within: View) -> None:
    if not (tile := scope.find(view.outfit)):
        st.info("That photo is not here. It may have been left out or deleted.")
        return
    match_view = within.to(MatchView, like=view.outfit)
    picture, about = st.columns([2, 3], gap="medium")
    with picture:
        if tile.shots:
            shots.show_pager(tile, scope.lookbook_of(tile), view)
        portrait = portraits.portrait_of(tile, portraits.original(tile), "dialog")
        latest = address.read(type(view))  # a switch redraws only the dialog, with the old `view`
        portraits.show(tile, portrait, latest, "dialog", match_view)
        portraits.offer_outlines(portrait, latest, "dialog")
    with about:
        verdicts.show_sentence(tile.outfit, scope)
        verdicts.show_mixture(tile.outfit, scope, within)
        verdicts.show_pieces(tile.outfit, portrait, scope, match_view)
        details.show_words(tile.outfit)
        _offer_outfits(tile.outfit, within)
        with st.container(horizontal=True, gap="xsmall"):
            address.button(match_view, "Find matches")
            if access.is_owner():
                _offer_edits(tile, view, scope)
                with st.container(width="content"):
                    clients.add_photo_to_client(tile, scope, "dialog")
        if access.is_owner() and tile.collection:
            collection = session.open_collection(tile.collection)
            shots.offer_edits(tile, collection, scope.lookbook_of(tile), view)
        messages.show_in_dialog()
        if tile.collection and tile.collection != scope.collection.name:
            home = text.plain(tile.collection)
            st.caption(f"From {home}. A heart puts it among that collection's favourites.")
        _show_files(tile, scope)
        if more := scope.more_in_style(tile.outfit, _MORE):
            st.subheader("More in this style")
            grids.gallery(more, view, "more")
    layout.scroll_up_on_change("dialog", view.outfit, "[role=dialog] h2")


def _offer_outfits(outfit: Outfit, within: View) -> None:
    """Draw a link to Outfits for each piece of a photo that outfits can be built round."""
    links = "".join(
        address.link(
            within.to(OutfitsView, locked=(name,), department=getattr(within, "department", "")),
            escape(phrase_for(outfit, region)),
            "chip",
        )
        for region, name in names_in(outfit).items()
    )
    if links:
        st.html(f'<div class="partners kinds">{text.note("Make outfits with")}{links}</div>')


def _offer_edits(tile: Tile, view: View, scope: Scope) -> None:
    """Draw the owner's buttons: favourite, leave out, correct, and rejoin its copies."""
    if not tile.collection:
        return
    collection, digest = session.open_collection(tile.collection), tile.outfit.digest
    # A heart redraws only the dialog, since a rerun of the page would reopen one being closed.
    leaves_album = scope.is_stored and scope.lookbook.selection.goes_by_hearts and tile.favourite
    leaves_album &= not scope.source or not scope.source.find(digest)
    toggle = partial(collection.set_tile_favourite, tile, not tile.favourite)
    pressed = st.button(
        "Favourite" if tile.favourite else "Add to favourites",
        f"heart {digest}",
        icon=":material/favorite:",
        type="primary" if tile.favourite else "secondary",
        on_click=None if leaves_album else toggle,
    )
    if pressed and leaves_album:
        toggle()
        _close_with_undo(
            view, "It is no longer a favourite.", partial(collection.set_tile_favourite, tile, True)
        )
    if st.button("Leave this photo out", f"leave {digest}", icon=":material/visibility_off:"):
        whole = collection.lookbook()
        elsewhere = len(whole.files_of(whole.rows_of([digest])[0])) > len(tile.files)
        collection.set_left_out(digest)
        also = ", in its other folders too" if elsewhere else ""
        message = f"Left out of {collection.name}{also}. "
        message += "It stays on your disk, and Collections can bring it back."
        _close_with_undo(view, message, partial(collection.set_left_out, digest, False))
    if tile.shots and st.button(f"Leave all {len(tile.shots):,} out", f"leave all {digest}"):
        collection.set_left_out(tile.shots)
        message = f"Left out of {collection.name}. Collections can bring them back."
        _close_with_undo(view, message, partial(collection.set_left_out, tile.shots, False))
    if tile.collection == scope.collection.name:
        teaching.offer_corrections(collection, tile.outfit, view)
    if digest in collection.not_copies():
        st.button(
            "It is a copy after all",
            f"join {digest}",
            on_click=collection.set_not_a_copy,
            args=(digest, False),
        )


def _close_with_undo(view: View, message: str, undo: Callable[[], None]) -> None:
    """Close the dialog of an outfit that has just left the album, and offer to undo that."""
    messages.offer_undo(view, message, undo)
    address.go(replace(view, outfit=""))


def _show_product(lookbook: Lookbook, file: File) -> None:
    """Draw what the user's table says of a file's product, in all its rows."""
    if not lookbook.table:
        return
    records = records_of_product(lookbook.files, lookbook.rows_of([file.digest])[0])
    lines = [
        f"<dt>{escape(name)}</dt><dd>{' · '.join(map(text.web_link, values))}</dd>"
        for name, values in describe(lookbook.table, records).items()
    ]
    if lines:
        st.html(f'<dl class="words cells">{"".join(lines)}</dl>')


def _show_files(tile: Tile, scope: Scope) -> None:
    """Draw an outfit's file, date, product and copies. Visitors see no file's name."""
    if not tile.collection or not tile.files:
        return
    collection, is_owner = session.open_collection(tile.collection), access.is_owner()
    first, *others = tile.files
    if is_owner:
        st.caption(text.plain(first.path))
    taken = collection.date_of(tile)
    st.caption(text.plain(f"Dated {taken}." if taken else "It has no date."))
    lookbook = scope.lookbook_of(tile)
    _show_product(lookbook, first)
    if not others:
        return
    st.subheader(f"It also stands for {count(len(others), 'other file')}")
    paths_of = dict[str, list[str]]()
    for path, digest in others:
        paths_of.setdefault(digest, []).append(path)
    with st.container(key="copies"), st.grid(6, min_column_width=100, gap="xsmall"):
        for digest, paths in list(paths_of.items())[:_COPIES_SHOWN]:
            (copy,) = lookbook.tiles(lookbook.rows_of([digest]))
            with st.container(key=f"copy-{digest}", gap="xxsmall"):
                note = ", ".join(paths) if is_owner else ""
                if digest == first.digest:
                    note += " (identical)"
                st.html(grids.picture(Tile(copy.outfit, copy.photo)) + text.note(note))
                if is_owner and digest != first.digest:
                    st.button(
                        "Not a copy",
                        f"part {digest}",
                        size="small",
                        on_click=collection.set_not_a_copy,
                        args=(digest,),
                    )
