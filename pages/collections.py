"""Adding, rescanning, refitting and removing collections."""

from dataclasses import replace
from typing import get_args

import streamlit as st

from stylekit.collection import Collection
from stylekit.core.style import MOST_STYLES
from stylekit.core.text import printable
from stylekit.core.wording import count, folder_unknown
from stylekit.errors import DamagedError, StylekitError, UnwritableError
from stylekit.filters.listing import EVERYTHING
from stylekit.photos.dropped import not_added
from stylekit.photos.walk import typed_folder
from stylekit.progress import Progress
from stylekit.store import removed
from stylekit.store.layout import folder_of
from stylekit.ui import access, address, grids, jobs, session, table, text, uploads
from stylekit.ui.views import WHOLE_COLLECTION, Adding, CollectionsView, StylesView

LEFT_OUT_SHOWN, FOLDERS_SHOWN = 24, 3

access.require_owner()
view = address.read(CollectionsView)


def add_folder() -> None:
    with st.form("add_folder", border=False):
        typed = st.text_input("Folder", placeholder="~/Pictures/outfits")
        name = st.text_input("Name", max_chars=100, placeholder="The folder's name")
        st.caption("Subfolders become albums. Your files are read, and never changed or moved.")
        if not st.form_submit_button("Find its styles", type="primary"):
            return
    folder = typed_folder(typed)
    name = Collection(name.strip() or Collection.name_for(folder), create=True).name

    def index(progress: Progress) -> str:
        report = Collection(name, create=True).index(folder, None, progress, provisional=True)
        return " ".join(report.lost)

    jobs.start(name, index)
    address.go(replace(view, collection=name))


def drop_photos() -> None:
    with st.form("drop_photos", border=False):
        files = st.file_uploader("Photos", accept_multiple_files=True, key=uploads.key("dropped"))
        name = st.text_input("Collection name", "Dropped photos", 100)
        st.caption(f"Up to {uploads.MOST_UPLOADS} at once. Copies are kept inside the collection.")
        if not st.form_submit_button("Add the photos", type="primary"):
            return
    if not files:
        raise StylekitError("Drag some photos in first.")
    uploads.check_count(len(files))
    new, photos = Collection(name, create=True), [(file.name, file.getvalue()) for file in files]
    new.require_room_for_photos()

    def add(progress: Progress) -> str:
        return not_added(Collection(new.name, create=True).add_photos(photos, progress).refused)

    jobs.start(new.name, add)
    uploads.clear_widgets()
    address.go(replace(view, collection=new.name))


def choose_number(collection: Collection, key: str) -> None:
    settings = collection.settings
    with st.form(f"refit-{key}", border=False):
        st.caption(f"Now: {settings.n_styles or 'the photos decide'}.")
        wanted: int | None = st.number_input(
            "Styles", 2, MOST_STYLES, settings.n_styles or len(collection.lookbook().model.styles)
        )
        st.caption(
            "Names and colours carry over to the styles that remain. What you have taught, "
            "merged, split or hidden is then done again, which changes the number."
        )
        with st.container(horizontal=True, gap="xsmall"):
            fixed = st.form_submit_button("Find this many", type="primary")
            automatic = st.form_submit_button("Let the photos decide")
    if fixed or automatic:
        with text.errors_in_place():
            new, name = replace(settings, n_styles=wanted if fixed else None), collection.name
            new.require_enough(len(collection.lookbook().shown))
            jobs.start(name, lambda progress: Collection(name).fit(new, progress))
            st.rerun()


def mark_sources(collection: Collection, key: str) -> None:
    st.multiselect(
        "Offer as a source of suggestions",
        [EVERYTHING, *collection.lookbook().folders.names],
        format_func=lambda folder: f"{printable(folder)}/" if folder else WHOLE_COLLECTION,
        placeholder="Nothing: no other album shows these photos",
        help="What you mark can appear in any album's suggestions and report. Never mark a client.",
        select_all=False,
        **address.showing(f"sources-{key}", collection.sources(), collection.set_sources),
    )


def confirm_removal(collection: Collection, key: str) -> None:
    copies = ", and its copies of the photos that were dropped in" * collection.holds_copies
    st.markdown(
        f"Remove **{text.plain(collection.name)}**, with its styles, names and favourites{copies}? "
        f"Your own files stay. You can undo this for {removed.KEPT_DAYS} days."
    )
    if st.button("Remove this collection", f"remove-{key}", type="primary"):
        collection.set_aside()
        jobs.forget(collection.name)
        st.rerun()


def offer_removal(collection: Collection, key: str) -> None:
    busy = jobs.is_running(collection.name)
    if not collection.is_sample:
        with st.popover("Remove", disabled=busy, key=f"removal-{key}-{busy}"):
            confirm_removal(collection, key)


def show_actions(collection: Collection, key: str) -> None:
    name, busy = collection.name, jobs.is_running(collection.name)
    with st.container(horizontal=True, gap="xsmall"):
        if collection.has_styles:
            address.button(StylesView(name), "Browse", "primary")
        if not collection.is_sample and st.button("Rescan", f"rescan-{key}", disabled=busy):
            jobs.rescan(name)
            st.rerun()
        # A job changes these keys, which closes what is open.
        if collection.has_styles:
            with st.popover("Number of styles", disabled=busy, key=f"number-{key}-{busy}"):
                choose_number(collection, f"{key}-{collection.settings.n_styles}")
        offer_removal(collection, key)


def show_exceptions(collection: Collection, key: str) -> None:
    for path, why in (warned := collection.folders_out_of_reach()[:FOLDERS_SHOWN]):
        st.warning(text.plain(f"{path}: {why}."))
    if skipped := [file for file in collection.skipped() if file not in warned]:
        with st.expander(f"{count(len(skipped), 'file')} skipped", key=f"skipped-{key}"):
            table = [{"File": printable(path), "Why": why} for path, why in skipped]
            st.dataframe(table, hide_index=True)
    if not (collection.has_styles and len(left_out := collection.lookbook().left_out)):
        return
    lookbook, title = collection.lookbook(), f"{count(len(left_out), 'photo')} left out"
    if (files := lookbook.files.count_unshown()[1]) > len(left_out):
        title += f", in {files:,} files"
    with st.expander(title, key=f"left-out-{key}"):
        shown, pages = (
            st.grid(6, min_column_width=96, gap="xsmall"),
            -(-len(left_out) // LEFT_OUT_SHOWN),
        )
        page = st.pagination(pages, key=f"left-out-page-{key}") if pages > 1 else 1
        rows = left_out[(page - 1) * LEFT_OUT_SHOWN :][:LEFT_OUT_SHOWN]
        for tile in lookbook.tiles(rows):
            digest = tile.outfit.digest
            with shown.container(gap="xxsmall"):
                st.html(grids.picture(tile))
                st.button(
                    "Bring back",
                    f"back-{key}-{digest}",
                    size="small",
                    on_click=collection.set_left_out,
                    args=(digest, False),
                )


def show_collection(name: str, key: str) -> None:
    st.subheader(text.plain(name))
    collection = session.open_collection(name)
    try:
        show_contents(collection, key)
    except (DamagedError, UnwritableError) as error:
        st.warning(text.plain(str(error)))
        show_remedies(collection, f"{key}-remedy", isinstance(error, DamagedError))


def show_remedies(collection: Collection, key: str, is_damaged: bool) -> None:
    name, busy = collection.name, jobs.is_running(collection.name)
    with st.container(horizontal=True, gap="xsmall"):
        if is_damaged and st.button("Repair", f"repair-{key}", type="primary", disabled=busy):
            jobs.start(name, lambda progress: " ".join(Collection(name).repair(progress)))
            st.rerun()
        offer_removal(collection, key)


def show_scan_state(collection: Collection) -> None:
    name = collection.name
    state = "finished" if jobs.is_running(name) else collection.scan_state  # a job has its bar
    place = st.empty()  # always there, so that the controls below keep their place
    if state == "running":
        place.info("Another run of Latent Look is scanning it.")
    elif state == "stopped":
        unfinished = "Not finished: Rescan carries on where it stopped."
        place.warning(text.plain(unfinished if collection.folder else folder_unknown(name)))


def show_contents(collection: Collection, key: str) -> None:
    origin = "Dropped in" if collection.holds_copies else collection.folder
    facts = ["Shipped with Latent Look" if collection.is_sample else str(origin or "")]
    if collection.has_styles:
        lookbook = collection.lookbook()
        borrowed = " borrowed from the sample" * (lookbook.model.origin == "borrowed")
        facts += [collection.tally(), count(len(lookbook.by_share), "style") + borrowed]
    st.caption(text.plain(" · ".join(filter(None, facts))))
    show_scan_state(collection)
    show_actions(collection, key)
    if collection.has_styles and not collection.is_sample:
        if lookbook.nets_notice:
            st.info(text.plain(lookbook.nets_notice))
        elif not lookbook.copies.are_compared:
            st.info("Rescan once to have its near copies compared anew. No photo is read again.")
        mark_sources(collection, key)
    if collection.has_styles:
        st.toggle(
            "Visitors can see it",
            help="All its photos and albums, once you serve the app to others. They can only look.",
            **address.showing(f"shared-{key}", collection.shared, collection.set_shared),
        )
        table.manage(collection, key)
    show_exceptions(collection, key)
    if collection.is_sample:
        jobs.offer_sample_photos()


def show_removed(gone: removed.Removed, key: str) -> None:
    name, day = f"**{text.plain(gone.name)}**", gone.last_day
    st.markdown(
        f"{name} was removed. You can undo that until {day.day} {day:%B}, when it is deleted."
    )
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("Undo", f"restore-{key}"):
            address.go(replace(view, collection=gone.restore()))
        with st.popover("Delete now", key=f"deletion-{key}"):
            st.markdown(f"Delete {name} now? This cannot be undone.")
            if st.button("Delete for good", f"delete-{key}", type="primary"):
                gone.delete()
                st.rerun()


st.title("Collections")
adding, listing = st.columns([2, 3], gap="large")
with adding:
    tabs = st.tabs(
        get_args(Adding),
        **address.control("adding", view.adding, lambda tab: replace(view, adding=tab)),
    )
    for tab, form in zip(tabs, (add_folder, drop_photos), strict=True):
        with tab, text.errors_in_place():
            form()
    uploads.announce_download()
with listing:
    # A removed one keeps its place, so that nothing else slides under the pointer.
    *own, shipped = Collection.names()
    cards: list[str | removed.Removed] = [*own, *removed.restorable()]
    cards.sort(key=lambda card: (card if isinstance(card, str) else card.name).casefold())
    cards.append(shipped)
    for card in cards:
        identity = (folder_of(card) if isinstance(card, str) else card.folder).name
        with st.container(border=True, key=f"collection-{identity}"), text.errors_in_place():
            if isinstance(card, str):
                show_collection(card, identity)
            else:
                show_removed(card, identity)
