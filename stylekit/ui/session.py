"""Opens the collection, album and source that a view names, and says when they are not there."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from html import escape
from typing import NoReturn, TypeVar

import streamlit as st

from stylekit.albums import Album
from stylekit.albums.sources import Source
from stylekit.collection import Collection
from stylekit.core.text import printable
from stylekit.core.wording import count
from stylekit.errors import DamagedError, StylekitError, UnwritableError
from stylekit.filters.selection import WHOLE, Selection
from stylekit.lookbook import Lookbook, notices
from stylekit.scope import Scope
from stylekit.store import removed
from stylekit.store.layout import is_shared
from stylekit.ui import access, address, filters, jobs, text, uploads
from stylekit.ui.views import (
    FAVOURITES,
    UPLOADS,
    WHOLE_COLLECTION,
    AlbumsView,
    CollectionsView,
    ReportView,
    Strings,
    View,
)

T = TypeVar("T")

FOLDER_GONE = "That folder was not found. It may have been moved, renamed or emptied."

_opened: dict[tuple[str, bool], Collection] = {}
_opening = threading.RLock()


def open_collection(name: str) -> Collection:
    """Return a collection that this browser may see, after deleting what is overdue in it.

    All tabs share it, so it is loaded once.
    """
    if not (access.is_owner() or is_shared(name)):
        raise StylekitError("There is no collection of this name.")
    collection = _open(name, for_visitors=not access.is_owner())
    collection.tidy()
    return collection


def _open(name: str, for_visitors: bool) -> Collection:
    with _opening:
        key = name, for_visitors
        if key not in _opened or not _opened[key].exists:
            _opened[key] = Collection(name, for_visitors=for_visitors)
        return _opened[key]


def clean_up() -> None:
    """Delete the removed collections and the uploads whose time is up."""
    removed.delete_due()
    uploads.forget_old()


def prepare_first_screen(prepare: Callable[[Lookbook], None]) -> None:
    """Open the first collection and `prepare` it. The page tells of any problem.

    A page that comes meanwhile waits, since doing the same work beside it would slow both.
    """
    with _opening, suppress(StylekitError):
        prepare(_open(Collection.names()[0], for_visitors=False).lookbook())


def collection_of(view: View) -> Collection:
    """Return a view's collection. If it has nothing to show, say why and end the page."""
    if view.collection not in access.visible_names():
        _stop_page(view, "There is no collection of this name. Choose another above.")
    try:
        collection = open_collection(view.collection)
        if collection.has_styles:
            _show_unfinished_scan(collection)
        _require_outfits(view, collection)
        return collection
    except (DamagedError, UnwritableError) as error:
        _stop_page(view, access.message_of(error))


def _show_unfinished_scan(collection: Collection) -> None:
    """Say if the scan has not come to its end, and let the owner carry it on."""
    name, state = collection.name, collection.scan_state
    slot = st.empty()  # always there, so that the page below keeps its place
    is_shown_above = access.is_owner() and (jobs.is_running(name) or jobs.can_carry_on(name))
    if state == "finished" or is_shown_above:
        return
    with slot.container(horizontal=True, vertical_alignment="center"):
        st.warning(text.plain(notices.of_scan(name, is_running=state == "running")))
        if state == "stopped" and access.is_owner() and st.button("Finish the scan"):
            jobs.rescan(name)
            st.rerun()


def _require_outfits(view: View, collection: Collection) -> None:
    if not collection.has_styles and jobs.is_running(collection.name):
        _stop_page(view, "Its first styles appear within about two minutes of reading.")
    if not collection.has_styles:
        _stop_page(view, "Its photos have not all been read. Rescan, on Collections, carries on.")
    if not len(collection.lookbook().shown):
        _stop_page(view, f"It has nothing to show ({collection.tally()}). Collections lists them.")


def _stop_page(view: View, why: str) -> NoReturn:
    st.title(text.plain(view.collection))
    st.info(text.plain(why))
    if access.is_owner():
        address.button(CollectionsView(view.collection), "Go to Collections")
    st.stop()


def selection_of(album: str, collection: Collection) -> Selection | None:
    """Return the selection that an album's name means, or None for uploads or a missing folder."""
    fixed = {WHOLE_COLLECTION: WHOLE, FAVOURITES: Selection(favourites=True), UPLOADS: None}
    return fixed[album] if album in fixed else folder_albums(collection).get(album)


def folder_albums(collection: Collection) -> dict[str, Selection]:
    """Return the album of each folder, by name.

    The names end in a slash, which tells a folder called "Favourites" from that album.
    """
    return {f"{printable(name)}/": Selection(name) for name in collection.lookbook().folders.names}


def named_source(view: View, offered: Sequence[Source]) -> Source | None:
    """Return the source that a view names, if it is among those offered."""
    wanted = view.source, view.source_folder
    return next((s for s in offered if (s.collection.name, printable(s.folder)) == wanted), None)


def scope_of(view: View, collection: Collection) -> Scope | None:
    """Return what a view may show: its album, and the source of suggestions that it names.

    A folder that has gone gives None. Falling back to the whole collection would show all clients.
    """
    selection = selection_of(view.album, collection)
    within: Selection | Album | None = selection and selection.where(*view.where)
    if view.album == UPLOADS and (batch := uploads.find(view.uploads)):
        within = batch.album(collection)
    if within is None:
        return None
    scope = Scope(collection, within)
    source = named_source(view, scope.sources(open_collection)) if view.source else None
    return scope.supplied_by(source, *view.source_where) if source else scope


def collection_and_selection(view: View) -> tuple[Collection, Selection]:
    """Return a view's collection, and the selection of its album and conditions."""
    collection = open_collection(view.collection)
    if (album := selection_of(view.album, collection)) is None:
        raise StylekitError(FOLDER_GONE)
    return collection, album.where(*view.where)


def show_conditions(view: View, collection: Collection) -> None:
    """Draw a view's conditions. If one is wrong, or nothing meets them, say so and end the page."""
    with st.container(key="conditions"):  # always there, so that the page below keeps its place
        problem = _condition_chips(view, collection) if view.where or view.source_where else ""
    if problem:
        st.info(text.plain(problem))
        st.stop()


def _condition_chips(view: View, collection: Collection) -> str:
    """Draw the conditions with how many outfits meet them, and return any problem, or ""."""
    chips = filters.chips(view.where, lambda where: view.at_start(where=where))
    problem, size = "Nothing here meets all of these. Take one away.", ""
    try:
        if (scope := scope_of(view, collection)) is None or not scope.is_stored:
            return ""
        if matching := len(scope.lookbook.shown):
            album = collection.lookbook(scope.lookbook.selection.album)
            problem, size = "", f"{matching:,} of {count(len(album.shown), album.noun)}"
    except StylekitError as error:
        problem = access.message_of(error)
        chips += filters.chips(view.source_where, lambda where: view.at_start(source_where=where))
    if chips:
        clear = address.link(view.at_start(where=()), "Clear") if len(view.where) > 1 else ""
        st.html(f'<p class="scope conditions"><span>{chips}</span>{size}{clear}</p>')
    return problem


def browse(view: View) -> Scope:
    """Return a view's scope, after drawing its conditions and which album and source it is in.

    If there is nothing to show, say why and end the page.
    """
    collection = collection_of(view)
    show_conditions(view, collection)
    scope = scope_of(view, collection)
    if scope is None or not (len(scope.lookbook.shown) if scope.is_stored else len(scope.album)):
        missing = uploads.GONE if view.album == UPLOADS else FOLDER_GONE
        st.info(missing if scope is None else "That album has nothing to show.")
        address.button(AlbumsView(collection.name), "Go to Albums")
        st.stop()
    source = ""
    if scope.source and (stock := scope.source.stored):
        source = " / ".join(filter(None, [stock.name, printable(stock.selection.folder)]))
    if view.album != WHOLE_COLLECTION:
        name = "your uploads" if view.album == UPLOADS else view.album.rstrip("/")
        html = f"Within <b>{escape(name)}</b>"
        if source:
            html += f", with suggestions from {escape(source)}"
        links = address.link(view.to(AlbumsView), "Back to the album")
        links += address.link(type(view)(collection.name, where=view.where), "Leave the album")
        st.html(f'<p class="scope"><span>{html}</span>{links}</p>')
    elif source and not isinstance(view, ReportView):
        alone = view.with_source("", "")
        html = f"With suggestions from <b>{escape(source)}</b>"
        st.html(f'<p class="scope"><span>{html}</span>{address.link(alone, "Leave them out")}</p>')
    return scope


def cached(name: str, key: object, make: Callable[[], T]) -> T:
    """Return what `make` gives, and keep it for this tab under `name` until `key` changes."""
    slot = f"kept {name}"
    if slot not in st.session_state or st.session_state[slot][0] != key:
        st.session_state[slot] = key, make()
    return st.session_state[slot][1]


def choose_source(view: View, scope: Scope, title: str, placeholder: str) -> bool:
    """Draw the choice of a source and its filter, and return whether any source is offered."""
    if not (offered := scope.sources(open_collection)):
        _say_how_to_add_a_source(view)
        return False
    chosen, sources = named_source(view, offered), {source.name: source for source in offered}

    def changed(name: str | None) -> View:
        home, folder = (sources[name].collection.name, sources[name].folder) if name else ("", "")
        return view.with_source(home, printable(folder))

    def narrowed(where: Strings) -> View:
        return view.with_source(view.source, view.source_folder, where)

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        binding = address.control("source", chosen and chosen.name, changed)
        st.selectbox(title, sources, None, placeholder=placeholder, width=340, **binding)
        if chosen and scope.source and (stock := scope.source.stored):
            filters.control(
                "Filter the source",
                "source",
                lambda: (chosen.collection, stock.selection),
                narrowed,
            )
            if view.source_where:
                st.html(
                    f'<div class="legend">{filters.chips(view.source_where, narrowed)}</div>',
                    width="content",
                )
        else:
            _say_how_to_add_a_source(view)
    return True


def _say_how_to_add_a_source(view: View) -> None:
    if access.is_owner():
        link = address.link(CollectionsView(view.collection), "Mark it as a source", "inline")
        st.html(f'<p class="note">Shop or folder missing?<br>{link}</p>', width="content")


def show_left_out(scope: Scope) -> None:
    """Say how many of a stored album's photos are left out, if any are."""
    if left_out := len(scope.lookbook.left_out):
        st.caption(f"Not counted: {count(left_out, 'photo')} left out.")
