"""Adding, rescanning, refitting and removing collections."""

from dataclasses import replace

import streamlit as st

from stylekit.albums import Entry
from stylekit.collection import Collection
from stylekit.errors import StylekitError
from stylekit.photos.finding import typed_folder
from stylekit.store.fits import MOST_STYLES
from stylekit.store.shelf import printable
from stylekit.ui import jobs, safety, sample_photos, session, text, tiles, uploads
from stylekit.wording import count

LEFT_OUT_SHOWN = 48


def add_folder() -> None:
    with st.form("add_folder", border=False):
        typed = st.text_input("Folder", placeholder="~/Pictures/outfits")
        name = st.text_input("Name", max_chars=100, placeholder="The folder's name")
        st.caption("Subfolders become albums. Your files are read, and never changed or moved.")
        if st.form_submit_button("Find its styles", type="primary"):
            folder = typed_folder(typed)
            new = Collection(name.strip() or Collection.name_for(folder), create=True)
            session.switch_to(new.name)
            jobs.start(
                new.name, lambda progress: new.index(folder, None, progress, provisional=True)
            )


def drop_photos() -> None:
    with st.form("drop_photos", border=False, clear_on_submit=True):
        files = st.file_uploader("Photos", accept_multiple_files=True)
        name = st.text_input("Collection name", "Dropped photos", 100)
        st.caption(f"Up to {uploads.MOST_UPLOADS} at once. Copies are kept inside the collection.")
        if st.form_submit_button("Add the photos", type="primary"):
            if not files:
                raise StylekitError("Drag some photos in first.")
            uploads.check_count(files)
            new, photos = Collection(name, create=True), [(f.name, f.getvalue()) for f in files]
            session.switch_to(new.name)
            jobs.start(new.name, lambda progress: new.add_photos(photos, progress))


def show_actions(collection: Collection) -> None:
    name, busy = collection.name, jobs.is_running(collection.name)
    with st.container(horizontal=True, gap="xsmall"):
        if st.button(
            "Browse", f"browse {name}", type="primary", disabled=not collection.has_styles
        ):
            session.switch_to(name)
            st.switch_page("pages/styles.py")
        if not collection.is_sample and st.button("Rescan", f"rescan {name}", disabled=busy):
            jobs.start(
                name, lambda progress: Collection(name).index(progress=progress, provisional=True)
            )
        with (
            st.popover("Number of styles", disabled=busy or not collection.has_styles),
            st.form(f"refit {name}", border=False),
        ):
            wanted = st.number_input(
                "Styles",
                2,
                MOST_STYLES,
                collection.settings.n_styles,
                placeholder="Let the photos decide",
            )
            st.caption("Names and colours carry over to the styles that remain.")
            if st.form_submit_button("Find styles again", type="primary"):
                settings = replace(collection.settings, n_styles=wanted)
                jobs.start(name, lambda progress: Collection(name).fit(settings, progress))
        if not collection.is_sample:
            with st.popover("Remove", disabled=busy):
                copies = (
                    ", and its copies of the photos that were dropped in" * collection.holds_copies
                )
                st.write(
                    f"This deletes its styles, names and favourites{copies}. Your own files stay."
                )
                if st.button("Remove for good", f"remove {name}", type="primary"):
                    collection.remove()
                    st.rerun()


def show_exceptions(collection: Collection, key: int) -> None:
    if skipped := collection.skipped():
        with st.expander(f"{count(len(skipped), 'file')} skipped"):
            table = [{"File": printable(path), "Why": why} for path, why in skipped]
            st.dataframe(table, hide_index=True)
    if collection.has_styles and (left_out := collection.left_out()):
        lookbook = collection.lookbook()
        rows = lookbook.rows_of(left_out)[:LEFT_OUT_SHOWN]
        with st.expander(f"{count(len(left_out), 'photo')} left out. Click one to bring it back"):
            shown = [Entry.of(collection, lookbook.outfit(row)) for row in rows]
            if clicked := tiles.grid(shown, f"left-out-{key}", action="Bring back"):
                collection.set_left_out(clicked.outfit.digest, False)
                st.rerun()


def show_collection(name: str, key: int) -> None:
    st.subheader(text.plain(name))
    collection = session.open_collection(name)
    size = "No styles yet"
    if collection.has_styles:
        lookbook = collection.lookbook()
        outfits, styles = len(lookbook.shown), len(lookbook.by_share)
        size = f"{count(outfits, 'outfit')}, {count(styles, 'style')}"
    place = (
        "shipped with Latent Look"
        if collection.is_sample
        else "dropped in"
        if collection.holds_copies
        else collection.folder
    )
    st.caption(text.plain(f"{size} · {place}" if place else size))
    show_actions(collection)
    show_exceptions(collection, key)
    if collection.is_sample:
        sample_photos.offer_download()


safety.require_owner()
st.title("Collections")
adding, listing = st.columns([2, 3], gap="large")
with adding:
    for tab, form in zip(
        st.tabs(["Add a folder", "Drop in photos"]), (add_folder, drop_photos), strict=True
    ):
        with tab, text.errors_in_place():
            form()
    uploads.announce_download()
with listing:
    for number, each in enumerate(Collection.names()):
        with st.container(border=True, key=f"collection-{number}"), text.errors_in_place():
            show_collection(each, number)
