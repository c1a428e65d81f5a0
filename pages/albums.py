"""An album as a pie of styles, beside another one, over time, and with suggestions."""

from dataclasses import replace

import streamlit as st

from stylekit import Album, Draft, Drafts
from stylekit.handover.charts import pie_chart
from stylekit.handover.titles import album_title
from stylekit.report import report_file_name
from stylekit.scope import Scope
from stylekit.ui import (
    access,
    address,
    dialog,
    downloads,
    drafting,
    findings,
    grids,
    palettes,
    session,
    text,
    uploads,
)
from stylekit.ui.pies import Side, explain, show_pie, show_slices
from stylekit.ui.views import (
    FAVOURITES,
    UPLOADS,
    WHOLE_COLLECTION,
    AlbumsView,
    CompareView,
    FindingsView,
    OutfitsView,
    ReportView,
    TrendsView,
)

view = address.read(AlbumsView)
collection = session.collection_of(view)
lookbook = collection.lookbook()
choices = [WHOLE_COLLECTION, FAVOURITES, UPLOADS, *session.folder_albums(collection)]


def take_uploads(side: Side) -> None:
    """Show the box that takes an album's photos."""
    uploads.announce_download()
    label = "Add more photos" if side.alone.uploads else "Drag in an album's photos"
    if files := st.file_uploader(label, accept_multiple_files=True, key=uploads.key(side.key)):
        with text.errors_in_place():
            uploads.take(files, lambda t: side.at(uploads=t, slice="", page=1), side.alone.uploads)
    if side.alone.uploads:
        address.button(side.at(uploads="", slice="", page=1), "Start again", "small")


def open_album(side: Side) -> tuple[Scope, Album] | None:
    """Return a side's scope and album or, if it has no outfits, say why."""
    name, batch = side.alone.album, uploads.find(side.alone.uploads)
    if name == UPLOADS:
        take_uploads(side)
    with st.container():
        scope = session.scope_of(side.alone, collection)
        album = scope.album if scope else None
        if batch and name == UPLOADS:
            batch.show_uncounted(collection)
        elif scope and album:
            session.show_left_out(scope)
    if scope and album:
        return scope, album
    if name == UPLOADS:
        hint = f"Add up to {uploads.MOST_UPLOADS} photos. They are not saved."
        st.info(uploads.GONE if side.alone.uploads and not batch else hint)
    elif scope and view.where:
        st.info("Nothing in this album meets the filter.")
    elif name == FAVOURITES:
        st.info("There are no favourites yet. Open any photo and give it a heart.")
    elif scope:
        st.info("All of this album's photos are left out. Collections can bring them back.")
    else:
        st.info(f"{session.FOLDER_GONE} Choose another album.")
    return None


def show_actions(scope: Scope, album: Album, side: Side) -> None:
    """Show an album's downloads, and the buttons that lead on from it."""

    def summary() -> str:
        return drafting.report_of(scope, draft_of(album, is_owner))

    is_owner = access.is_owner()
    draft = draft_of(album, is_owner)
    if problem := drafting.source_problem(scope, draft):
        st.warning(text.plain(f"{problem} Edit the report to take the condition away."))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        address.button(side.alone.to(FindingsView), "Findings")
        if not view.versus:
            other = WHOLE_COLLECTION if view.album == WHOLE_COLLECTION else ""
            address.button(view.to(CompareView, versus=other), "Compare")
        address.button(side.alone.to(TrendsView), "Trends")
        address.button(side.alone.to(OutfitsView), "Make outfits")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if album.may_be_one_wardrobe and not problem:
            name = report_file_name(album, draft)
            drafting.download(summary, name, f"report-{side.key}", downloads.report_label(album))
        if is_owner:
            label = "Edit it" if album.may_be_one_wardrobe else "Client's report"
            address.button(side.alone.to(ReportView), label)
        if box := downloads.menu(side.key, "Chart and tables"):
            with box:
                if album.slices:
                    downloads.chart(pie_chart(album), f"pie-{side.key}")
                if album.stored:
                    downloads.tables(album.stored, None, album_title(album), side.key)


def draft_of(album: Album, is_owner: bool) -> Draft:
    """Return an album's draft. A visitor gets a blank one, with none of the owner's notes."""
    return Drafts(album).load() if is_owner else Draft()


def show_suggestions(scope: Scope, album: Album) -> None:
    """Show the choice of source, and the suggestions under their headings."""
    st.header(text.plain(f"Suggestions for {album.name}") if view.versus else "Suggestions")
    if not session.choose_source(view, scope, "Suggest from", "Choose a source"):
        st.caption("No source of suggestions is shared.")
    if (draft := draft_of(album, access.is_owner())).sources and draft.source != view.supply:
        kept = f"those that you chose from {draft.source[0]}" if draft.source else "none"
        st.caption(text.plain(f"For suggestions, its report has {kept}. Edit it to change that."))
    suggestions = drafting.suggestions(scope, view, draft)
    for number, (title, tiles) in enumerate(suggestions.items()):
        st.subheader(text.plain(title))
        grids.gallery(tiles, view, f"suggested-{number}", lambda tile: text.note(tile.reason))
        if not tiles:
            st.caption("Nothing there fits this. Try another source.")
    suggested = [tile for tiles in suggestions.values() for tile in tiles]
    if suggested and (box := downloads.menu("suggestions")):
        with box:
            downloads.gallery(suggested, f"Suggestions for {album_title(album)}", "suggestions")


def choose_albums() -> None:
    """Show the boxes that choose the album, and another to set beside it."""

    def first(name: str | None) -> AlbumsView:
        where = view.where if name != UPLOADS else ()
        fresh = AlbumsView(view.collection, name or WHOLE_COLLECTION, where=where)
        return replace(fresh, versus=view.versus, versus_uploads=view.versus_uploads)

    def second(name: str | None) -> AlbumsView:
        return replace(view, versus=name or "", versus_uploads="", versus_slice="", versus_page=1)

    left, right = st.columns(2)
    shown = [name if name in choices else None for name in (view.album, view.versus)]
    left.selectbox("Album", choices, None, **address.control("album", shown[0], first))
    right.selectbox(
        "Compare with",
        choices,
        None,
        placeholder="Another album",
        **address.control("versus", shown[1], second),
    )


session.show_conditions(view, collection)
st.title("Albums")
choose_albums()
if lookbook.nets_notice and access.is_owner():  # who alone can mend it
    st.info(text.plain(lookbook.nets_notice))
if lookbook.origin_notice and lookbook.model.origin == "provisional":
    st.info(text.plain(lookbook.origin_notice))
sides = [Side(view, view, "")]
if view.versus:
    other = AlbumsView(view.collection, view.versus, view.versus_uploads, where=view.where)
    sides.append(
        Side(view, replace(other, slice=view.versus_slice, page=view.versus_page), "versus_")
    )
    sides_of = {
        "versus": view.versus,
        "versus_uploads": view.versus_uploads,
        "versus_where": view.where,
    }
    address.button(view.to(CompareView, **sides_of), "What sets them apart?")
opened = {}
for side, column in zip(sides, st.columns(len(sides), gap="medium"), strict=True):
    with column:
        if view.versus:
            st.subheader(text.plain(side.alone.album.rstrip("/")))
        if not (found := open_album(side)):
            continue
        its_scope, its_album = found
        opened[side] = its_scope, its_album
        chart, photos_shown = [column] * 2 if view.versus else st.columns([1, 2], gap="medium")
        with chart:
            show_pie(its_album, side)
            show_actions(its_scope, its_album, side)
            if its_album.palette:
                st.html(palettes.full(its_album.palette))
            explain(its_album)
        with photos_shown:
            findings.shares_over_time(its_album, view, side.key)
            show_slices(its_scope, its_album, side)
if sides[0] in opened:
    show_suggestions(*opened[sides[0]])
if view.outfit and opened:
    holder = min(opened, key=lambda side: not opened[side][0].find(view.outfit))
    dialog.show(view, opened[holder][0], holder.alone)
