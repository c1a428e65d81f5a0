"""A client's report, edited beside its preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from stylekit import Draft, Drafts, Tile
from stylekit.advice import advise
from stylekit.report import (
    SECTIONS,
    album_report,
    lines_of,
    reason_key,
    report_file_name,
)
from stylekit.scope import Scope
from stylekit.ui import (
    access,
    address,
    dialog,
    drafting,
    filters,
    grids,
    session,
    text,
)
from stylekit.ui.views import WHOLE_COLLECTION, AlbumsView, ReportView

access.require_owner()
view = address.read(ReportView)
scope = session.browse(view)
album = scope.album
drafts = Drafts(album)


def suggestions(draft: Draft) -> dict[str, list[Tile]]:
    """Return the suggestions from the chosen source, by heading."""
    return advise(album, scope.source, draft) if scope.source else {}


def with_kept_source() -> tuple[ReportView, Scope]:
    """Keep the source that the view names, and return the view and scope with the draft's source.

    An older view, as Back gives, or one from another page, must not undo a choice.
    """
    draft = drafts.load()
    if view.step == len(draft.sources) and draft.supplied_from(view.supply) != draft:
        drafts.update(lambda kept: kept.supplied_from(view.supply))
        draft = drafts.load()
    problem = drafting.source_problem(scope, draft)
    supplied = replace(scope, source=None) if problem else scope.supplied_as(draft)
    name, folder, *where = draft.source if supplied.source or problem else ("", "")
    step = len(draft.sources)
    kept = replace(view, source=name, source_folder=folder, source_where=tuple(where), step=step)
    if problem:
        st.warning(text.plain(f"{problem} Take the condition away to go on. The draft is safe."))
        chips = filters.chips(where, lambda rest: replace(kept, source_where=rest))
        st.html(f'<div class="legend">{chips}</div>')
        st.stop()
    return kept, supplied


def show_suggestion(tile: Tile, draft: Draft) -> None:
    """Show one suggestion with its buttons and its reason."""
    digest = tile.outfit.digest
    is_pinned = digest in draft.pins
    actions: dict[str, Callable[[Draft], Draft]] = {
        "Pinned" if is_pinned else "Pin": lambda d: d.unpin(digest) if is_pinned else d.pin(digest),
        "Swap": lambda d: d.swap(digest),
        "Drop": lambda d: d.drop(digest),
    }
    st.html(grids.tile_link(tile, view))
    with st.container(horizontal=True, gap="xxsmall"):
        for label, how in actions.items():
            kind: Any = "primary" if label == "Pinned" else "secondary"
            st.button(
                label,
                f"{label} {digest}",
                on_click=drafts.update,
                args=(how,),
                size="small",
                type=kind,
            )
    st.html(grids.caption_of(tile) + text.note(tile.reason))


def edit_suggestions(advice: dict[str, list[Tile]], draft: Draft) -> None:
    """Show the choice of source, and the suggestions under their headings."""
    session.choose_source(view, scope, "Suggest from", "Choose a source")
    if not scope.source:
        st.caption("To offer a folder or collection of yours here, mark it on Collections.")
    elif scope.stock and scope.stock.table and not view.source_where:
        st.caption("Filter the source to this client's department, size or budget.")
    for heading, tiles in advice.items():
        st.subheader(text.plain(heading))
        if not tiles:
            st.caption("Nothing there fits this.")
        with st.grid(4, min_column_width=160, gap="small"):
            for tile in tiles:
                with st.container(key=f"suggestion-{tile.outfit.digest}", gap="xxsmall"):
                    show_suggestion(tile, draft)
    if draft.changes:
        st.button(
            "Bring back what was dropped or swapped",
            on_click=drafts.update,
            args=(lambda d: replace(d, changes=()),),
        )


def edit_lines(advice: dict[str, list[Tile]], draft: Draft) -> None:
    """Show each line of the report with a box that strikes it."""

    def keep(key: str, is_kept: bool) -> None:
        drafts.update(lambda draft: draft.strike(key, not is_kept))

    st.caption("We read these from the photos, and can be wrong. Untick any to leave it out.")
    tiles = {reason_key(tile): tile for row in advice.values() for tile in row}
    for key, line in lines_of(album, advice).items():
        label = f"Under {tiles[key].description}: {line}" if key in tiles else line
        shown = address.showing(
            f"line {key} {hash(drafts.key)}", key not in draft.struck, partial(keep, key)
        )
        st.checkbox(text.plain(label), **shown)


view, scope = with_kept_source()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Report for {text.plain(album.title)}")
    if view.album == WHOLE_COLLECTION:  # or else the bar above has it
        address.button(view.to(AlbumsView), "Back to the album")
settings, content = st.columns([1, 2.2], gap="large")
with settings:
    if view.where:
        st.caption("This filter has its own draft, apart from the whole album's.")
    current = drafting.edit(drafts, album.name, SECTIONS)
    drafting.download(
        lambda: album_report(album, suggestions(drafts.load()), draft=drafts.load()),
        report_file_name(album, current),
        "report",
    )
with content:
    advice = suggestions(current)
    tabs = ["Suggestions", "Lines", "Preview"]
    editing, lines, page = st.tabs(tabs, key="report-tab", on_change="rerun")
    with editing:
        edit_suggestions(advice, current)
    if lines.open:
        with lines:
            edit_lines(advice, current)
    if page.open:
        with page:
            drafting.preview(album_report(album, advice, draft=current))
dialog.show(view, scope)
