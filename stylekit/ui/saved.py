"""An album's saved outfits, and the tables of outfits that it learns from. For the owner alone."""

from dataclasses import replace
from functools import partial

import streamlit as st

from stylekit.albums.sources import Source
from stylekit.completing import Saved
from stylekit.completing.importing import ImportedOutfits
from stylekit.completing.saving import SavedOutfit
from stylekit.core.text import printable
from stylekit.core.wording import count
from stylekit.scope import Scope
from stylekit.store.outfits import Verdict
from stylekit.tables.sheets import MOST_MEGABYTES
from stylekit.ui import boards, clients, grids, messages, session, text, uploads
from stylekit.ui.views import OutfitsView

_IMPORTED_KEY = "imported outfits"
_UNUSED_SHOWN = 20


def show_outfits(scope: Scope, view: OutfitsView) -> None:
    """Draw the view's page of saved outfits, the latest first."""
    outfits = scope.saved_outfits(session.open_collection)
    if not outfits:
        st.info("No outfit is saved here yet. Press Save under one that you like.")
        return
    slot = st.container()
    on_page = grids.turn_page(
        "page", len(outfits), boards.PER_PAGE, view.page, lambda n: replace(view, page=n)
    )
    with slot, boards.cards("saved") as card:
        for outfit, source in outfits[on_page]:
            with card(outfit.number):
                _show_outfit(outfit, source, scope, view)


def _show_outfit(
    outfit: SavedOutfit, source: Source | None, scope: Scope, view: OutfitsView
) -> None:
    scope, within = replace(scope, source=None), view
    if source:
        scope = scope.supplied_by(source)
        supplied = view.with_source(source.collection.name, printable(source.folder))
        within = replace(supplied, page=view.page)
    stylist, key = scope.stylist(), f"saved {outfit.number}"
    saved, items = Saved(stylist), outfit.ensemble.items if outfit.ensemble else ()

    def remove() -> None:
        saved.remove(outfit.number)
        if not outfit.missing:
            messages.offer_undo(view, "It is no longer saved.", partial(saved.add, items))

    if items:
        st.html(boards.picture(items))
    with boards.buttons():
        st.button("Remove", f"remove {key}", on_click=remove, size="small")
        if items:
            clients.add_to_client(items, scope, key)
            boards.offer_picture(items, key)
    if items:
        boards.show_pieces(items, "", stylist, within)
    if outfit.missing:
        gone = f"{len(outfit.missing)} of its pieces cannot be shown."
        st.caption(f"{gone} A photo may have been deleted, left out or filtered out.")


def show_learning(scope: Scope, view: OutfitsView) -> None:
    """Draw the box that takes a table of outfits, and buttons that forget what was learned."""
    saved, album = Saved(scope.stylist()), (view.collection, view.album)
    st.subheader("Learn from your own outfits")
    st.caption(
        "New outfits lean toward those that you save or import, and away from those that you "
        "reject. To import some, give a table with a row for each piece, and the columns "
        "*outfit* and *file*."
    )
    label, key = "Import a CSV or Excel file", uploads.key("outfits")
    if file := st.file_uploader(label, key=key, max_upload_size=MOST_MEGABYTES, width=520):
        with text.errors_in_place():
            st.session_state[_IMPORTED_KEY] = album, saved.learn((file.name, file.getvalue()))
            uploads.clear_widgets()
            st.rerun()
    counts = saved.counts()
    imported_in, imported = st.session_state.get(_IMPORTED_KEY, (None, None))
    if imported_in == album and "imported" in counts:
        _show_imported(imported)
    forgettable: tuple[Verdict, ...] = "imported", "rejected"
    with boards.buttons():
        for verdict in filter(counts.__contains__, forgettable):
            label = f"Forget {count(counts[verdict], f'{verdict} outfit')}"
            st.button(label, f"forget {verdict}", on_click=saved.forget, args=(verdict,))


def _show_imported(imported: ImportedOutfits) -> None:
    st.success(text.plain(imported.summary))
    rows = imported.unused[:_UNUSED_SHOWN]
    lines = [text.note(f"Row {row.line}, {row.file}: {row.why}.") for row in rows]
    if more := len(imported.unused) - len(rows):
        lines.append(text.note(f"And {more:,} more."))
    if lines:
        st.html("".join(lines))
