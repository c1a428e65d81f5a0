"""An album as a pie of styles, beside another one, over time, and with suggestions."""

from dataclasses import dataclass, replace
from html import escape
from typing import Any

import streamlit as st

from stylekit.advice import advise
from stylekit.albums import FAVOURITES, Album
from stylekit.browse.conditions import TAKEN
from stylekit.browse.summary import Slice
from stylekit.browse.tiles import Tile
from stylekit.core.draft import BLANK, Draft
from stylekit.core.wording import FITS_NONE, NO_OUTFIT, count, fit_none, slice_count
from stylekit.drafts import Drafts
from stylekit.handover.charts import pie_chart, stacked_chart
from stylekit.report import album_report, report_file_name
from stylekit.scope import Scope
from stylekit.ui import (
    address,
    charts,
    dialog,
    drafting,
    grids,
    paging,
    safety,
    session,
    supply,
    takeaway,
    text,
    uploads,
)
from stylekit.ui.views import (
    OTHER_SLICE,
    UNSTYLED_SLICE,
    UPLOADS,
    WHOLE_COLLECTION,
    AlbumsView,
    CompareView,
    ReportView,
    StylesView,
    TrendsView,
)

PREVIEW, PER_PAGE = 6, 18

view = address.read(AlbumsView)
collection = session.collection_of(view)
lookbook = collection.lookbook()
choices = [WHOLE_COLLECTION, FAVOURITES, UPLOADS, *session.folder_albums(collection)]


@dataclass(frozen=True)
class Side:
    """One of the two albums. `own` is the view that would show it alone."""

    own: AlbumsView
    prefix: str  # of its fields in the page's view

    @property
    def key(self) -> str:
        return self.prefix.rstrip("_") or "first"

    def at(self, **fields: Any) -> AlbumsView:
        return replace(view, outfit="", **{self.prefix + k: v for k, v in fields.items()})


def slice_id(part: Slice) -> str:
    return OTHER_SLICE if part.style is None else str(lookbook.styles[part.style].id)


def take_uploads(side: Side) -> None:
    uploads.announce_download()
    label = "Add more photos" if side.own.uploads else "Drag in an album's photos"
    if files := st.file_uploader(label, accept_multiple_files=True, key=uploads.key(side.key)):
        with text.errors_in_place():
            uploads.take(files, lambda t: side.at(uploads=t, slice="", page=1), side.own.uploads)
    if side.own.uploads:
        address.button(side.at(uploads="", slice="", page=1), "Start again", "small")


def open_album(side: Side) -> tuple[Scope, Album] | None:
    name, batch = side.own.album, uploads.find(side.own.uploads)
    if name == UPLOADS:
        take_uploads(side)
    with st.container():
        scope = session.scope_of(side.own, collection)
        album = scope.album if scope else None
        photos = batch.read(collection) if batch and name == UPLOADS else []
        for photo in (photo for photo in photos if not photo.outfit):
            st.caption(text.plain(f"Skipped {photo.path}: {photo.reason or NO_OUTFIT}"))
        if album and (copies := sum(bool(photo.outfit) for photo in photos) - len(album)) > 0:
            st.caption(f"Not counted: {count(copies, 'near copy', 'near copies')}.")
        if scope and scope.is_stored and album and (out := len(scope.lookbook.left_out)):
            st.caption(f"Not counted: {count(out, 'photo')} left out.")
    if scope and album:
        return scope, album
    if name == UPLOADS:
        hint = f"Add up to {uploads.MOST_UPLOADS} photos. They are not saved."
        st.info(uploads.GONE if side.own.uploads and not batch else hint)
    elif scope and view.where:
        st.info("None of this album's outfits meets the filter.")
    elif name == FAVOURITES:
        st.info("There are no favourites yet. Open any photo and give it a heart.")
    elif scope:
        st.info("All of this album's photos are left out. Collections can bring them back.")
    else:
        st.info("That folder has no outfits any longer. Choose another album.")
    return None


def show_pie(album: Album, side: Side) -> None:
    def toggled(part: Slice) -> AlbumsView:
        return side.at(slice="" if slice_id(part) == side.own.slice else slice_id(part), page=1)

    def on_click() -> None:
        for point in st.session_state[key]["selection"]["points"][:1]:
            address.write(toggled(album.slices[int(point["id"])]))
        st.session_state["pie clicks"] = clicks + 1

    if not album.slices:
        st.info("None of these outfits fits a style, so there is no pie.")
        return
    # A chart remembers its last click and ignores the same one again, so it is drawn anew.
    clicks = st.session_state.get("pie clicks", 0)
    key = f"pie {side.key} {clicks}"
    st.plotly_chart(charts.pie(album), key=key, on_select=on_click, config=charts.CONFIG)
    rest = f" The pie leaves out {fit_none(len(album.unstyled))}." * bool(len(album.unstyled))
    st.caption(f"{count(len(album), 'outfit')}. Click a slice to see its photos.{rest}")
    legend = []
    for part in album.slices:
        name, colour = album.label(part)
        picked = str(slice_id(part) == side.own.slice).lower()
        label = f"{text.dot(colour)}{escape(name)} {part.percent}%"
        legend.append(address.link(toggled(part), label, "button small", aria_current=picked))
    st.html(f'<div class="legend">{"".join(legend)}</div>')


def show_slices(scope: Scope, album: Album, side: Side) -> None:
    picked = [part for part in album.slices if slice_id(part) == side.own.slice]
    if side.own.slice == UNSTYLED_SLICE and len(album.unstyled):
        show_unstyled(album, side)
        return
    for part in picked or album.slices:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            size = f"{part.percent}% · {slice_count(part.leads, len(part.members))}"
            text.heading(*album.label(part), size)
            if picked:
                address.button(side.at(slice="", page=1), "All slices", "small")
            elif len(part.members) > PREVIEW:
                everything = side.at(slice=slice_id(part), page=1)
                address.button(everything, f"All {len(part.members):,}", "small")
            if part.style is not None and part.leads and scope.is_stored:
                gallery = side.own.to(StylesView, style=lookbook.styles[part.style].id)
                address.button(gallery, "See the style", "small")
        shown, on_page = st.container(), slice(PREVIEW)
        if picked:
            key, members = f"page {side.key}", len(part.members)
            on_page = paging.turn(key, members, PER_PAGE, side.own.page, lambda n: side.at(page=n))
        tiles = album.tiles(part.members[on_page])
        cells = (
            grids.captioned(tile, view) + text.note(f"{share:.0%} of this outfit")
            for tile, share in zip(tiles, part.parts[on_page], strict=True)
        )
        with shown:
            grids.grid(list(cells), f"{side.key}-{slice_id(part)}")
        if picked:
            with takeaway.menu(f"slice-{side.key}"):
                book = album.stored
                listed = takeaway.listing(book, book.shown[part.members]) if book else None
                takeaway.gallery(
                    tiles, f"{album.title}, {album.label(part)[0]}", f"slice-{side.key}", listed
                )
    if len(album.unstyled) and not picked:
        show_unstyled(album, side)


def show_unstyled(album: Album, side: Side) -> None:
    is_picked, indices = side.own.slice == UNSTYLED_SLICE, album.unstyled
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        text.heading(FITS_NONE, "transparent", count(len(indices), "outfit"))
        if is_picked:
            address.button(side.at(slice="", page=1), "All slices", "small")
        elif len(indices) > PREVIEW:
            address.button(side.at(slice=UNSTYLED_SLICE, page=1), f"All {len(indices):,}", "small")
    shown, on_page = st.container(), slice(PREVIEW)
    if is_picked:
        key = f"page {side.key}"
        on_page = paging.turn(key, len(indices), PER_PAGE, side.own.page, lambda n: side.at(page=n))
    with shown:
        grids.gallery(album.tiles(indices[on_page]), view, f"{side.key}-unstyled")


def show_trend(album: Album, side: Side) -> None:
    fields = album.date_fields
    field = view.dated_by if view.dated_by in fields else next(iter(fields), TAKEN)
    trend = album.trend_by(field)
    if trend or len(fields) > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("Over time")
            if list(fields) != [TAKEN]:
                shown = address.control(
                    f"dated-{side.key}", field, lambda new: replace(view, dated_by=new)
                )
                st.selectbox(
                    "Dated by",
                    fields,
                    format_func=fields.__getitem__,
                    label_visibility="collapsed",
                    width=190,
                    **shown,
                )
            if trend:
                with takeaway.menu(f"time-{side.key}"):
                    takeaway.chart(stacked_chart(album, trend), f"time-{side.key}")
    if trend:
        chart = charts.shares_over_time(album, trend)
        st.plotly_chart(chart, key=f"trend-{side.key}", config=charts.CONFIG)
        if undated := len(album) - len(album.unstyled) - int(trend.counts.sum()):
            st.caption(f"{count(undated, 'outfit')} with no date, not charted.")


def offer_more(album: Album, source: Album | None, side: Side) -> None:
    def summary() -> str:
        draft = draft_of(album, is_owner)
        return album_report(album, advise(album, source, draft) if source else {}, draft=draft)

    is_owner = safety.is_owner()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        name = report_file_name(album, draft_of(album, is_owner))
        drafting.download(summary, name, f"report-{side.key}", "Download the summary")
        if is_owner:
            address.button(side.own.to(ReportView), "Edit it")
        address.button(side.own.to(TrendsView), "Trends")
        if not view.versus:
            other = WHOLE_COLLECTION * (view.album == WHOLE_COLLECTION)
            address.button(view.to(CompareView, versus=other), "Compare")
        with takeaway.menu(side.key, "Chart and tables"):
            if album.slices:
                takeaway.chart(pie_chart(album), f"pie-{side.key}")
            if album.stored:
                takeaway.tables(album.stored, None, album.title, side.key)


def draft_of(album: Album, is_owner: bool) -> Draft:
    """A visitor gets none of the owner's notes."""
    return Drafts(album).load() if is_owner else BLANK


def show_suggestions(scope: Scope, album: Album, suggestions: dict[str, list[Tile]]) -> None:
    st.header(text.plain(f"Suggestions for {album.name}") if view.versus else "Suggestions")
    if not supply.choose(view, scope, "Suggest outfits from", "Choose a source"):
        st.caption("No source of suggestions is shared.")
    if safety.is_owner():
        st.caption("To offer a folder or collection of yours here, mark it on Collections.")
    for number, (title, tiles) in enumerate(suggestions.items()):
        st.subheader(text.plain(title))
        grids.gallery(tiles, view, f"suggested-{number}", lambda tile: text.note(tile.reason))
        if not tiles:
            st.caption("Nothing there fits this. Try another source.")
    if every := [tile for tiles in suggestions.values() for tile in tiles]:
        with takeaway.menu("suggestions"):
            takeaway.gallery(every, f"Suggestions for {album.title}", "suggestions")


def choose_albums() -> None:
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
for notice in filter(None, (lookbook.nets_notice, lookbook.origin_notice)):
    st.info(text.plain(notice))
sides = [Side(view, "")]
if view.versus:
    other = AlbumsView(view.collection, view.versus, view.versus_uploads, where=view.where)
    sides.append(Side(replace(other, slice=view.versus_slice, page=view.versus_page), "versus_"))
    sides_of = {
        "versus": view.versus,
        "versus_uploads": view.versus_uploads,
        "versus_where": view.where,
    }
    address.button(view.to(CompareView, **sides_of), "Which differences are more than chance?")
opened = {}
for each, column in zip(sides, st.columns(len(sides), gap="medium"), strict=True):
    with column:
        if view.versus:
            st.subheader(text.plain(each.own.album.rstrip("/")))
        if not (found := open_album(each)):
            continue
        its_scope, its_album = found
        draft = draft_of(its_album, safety.is_owner())
        ideas = advise(its_album, its_scope.source, draft) if its_scope.source else {}
        opened[each] = its_scope, its_album, ideas
        chart, photos_shown = [column] * 2 if view.versus else st.columns([1, 2], gap="medium")
        with chart:
            show_pie(its_album, each)
            offer_more(its_album, its_scope.source, each)
        with photos_shown:
            show_trend(its_album, each)
            show_slices(its_scope, its_album, each)
if sides[0] in opened:
    show_suggestions(*opened[sides[0]])
if view.outfit and opened:
    holder = min(opened, key=lambda side: not opened[side][0].find(view.outfit))
    dialog.show(view, opened[holder][0], holder.own)
