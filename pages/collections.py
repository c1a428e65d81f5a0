"""Adding, rescanning, refitting and removing collections."""

from dataclasses import replace
from typing import get_args

import streamlit as st

from stylekit import Collection, DamagedError, UnwritableError
from stylekit.ui import access, address, jobs, manage, session, table, text, uploads
from stylekit.ui.views import AddingTab, CollectionsView, StylesView

access.require_owner()
view = address.read(CollectionsView)


def add_folder() -> None:
    """Draw the form that makes a collection of a folder."""
    with st.form("add_folder", border=False):
        typed = st.text_input("Folder", placeholder="~/Pictures/outfits")
        name = st.text_input("Name", max_chars=100, placeholder="The folder's name")
        st.caption("Subfolders become albums. Your files are read, and never changed or moved.")
        if not st.form_submit_button("Find its styles", type="primary"):
            return
    address.go(replace(view, collection=jobs.add_folder(typed, name)))


def drop_photos() -> None:
    """Draw the form that makes a collection of uploaded photos, or adds them to one."""
    with st.form("drop_photos", border=False):
        files = st.file_uploader("Photos", accept_multiple_files=True, key=uploads.key("dropped"))
        name = st.text_input("Collection name", "Dropped photos", 100)
        st.caption(f"Up to {uploads.MOST_UPLOADS} at once. Copies are kept inside the collection.")
        if not st.form_submit_button("Add the photos", type="primary"):
            return
    uploads.check_count(len(files))
    name = jobs.add_photos([(file.name, file.getvalue()) for file in files], name)
    uploads.clear_widgets()
    address.go(replace(view, collection=name))


def show_actions(collection: Collection, key: str) -> None:
    """Draw a collection's row of buttons."""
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
                manage.choose_number(collection, f"{key}-{collection.settings.n_styles}")
            with st.popover("Recipe", disabled=busy, key=f"recipe-{key}-{busy}"):
                manage.choose_recipe(collection, key)
        manage.offer_removal(collection, key)


def show_collection(name: str, key: str) -> None:
    """Draw a collection's card or, if it cannot be read, what can be done about that."""
    st.subheader(text.plain(name))
    collection = session.open_collection(name)
    try:
        show_contents(collection, key)
    except (DamagedError, UnwritableError) as error:
        st.warning(text.plain(str(error)))
        show_remedies(collection, f"{key}-remedy", isinstance(error, DamagedError))


def show_remedies(collection: Collection, key: str, is_damaged: bool) -> None:
    """Draw the buttons of a collection that is damaged or cannot be written."""
    name, busy = collection.name, jobs.is_running(collection.name)
    with st.container(horizontal=True, gap="xsmall"):
        if is_damaged and st.button("Repair", f"repair-{key}", type="primary", disabled=busy):
            jobs.repair(name)
            st.rerun()
        manage.offer_removal(collection, key)


def show_contents(collection: Collection, key: str) -> None:
    """Draw a collection's facts, buttons and settings."""
    st.caption(text.plain(manage.summary(collection)))
    manage.show_scan_state(collection)
    show_actions(collection, key)
    if collection.has_styles and not collection.is_sample:
        lookbook = collection.lookbook()
        if lookbook.nets_notice:
            st.info(text.plain(lookbook.nets_notice))
        elif not lookbook.copies.are_compared:
            st.info("Rescan once to have its near copies compared anew. No photo is read again.")
        manage.mark_sources(collection, key)
        manage.declare_product_folders(collection, key)
    if collection.has_styles:
        st.toggle(
            "Visitors can see it",
            help="All its photos and albums, once you serve the app to others. They can only look.",
            **address.showing(f"shared-{key}", collection.shared, collection.set_shared),
        )
        table.manage(collection, key)
    manage.show_skipped(collection, key)
    if collection.has_styles:
        manage.show_left_out(collection, key)
    if collection.is_sample:
        jobs.offer_sample_photos()


st.title("Collections")
adding, listing = st.columns([2, 3], gap="large")
with adding:
    tabs = st.tabs(
        get_args(AddingTab),
        **address.control("adding", view.adding, lambda tab: replace(view, adding=tab)),
    )
    for tab, form in zip(tabs, (add_folder, drop_photos), strict=True):
        with tab, text.errors_in_place():
            form()
    uploads.announce_download()
with listing:
    for key, entry in manage.listing().items():
        with st.container(border=True, key=f"collection-{key}"), text.errors_in_place():
            if isinstance(entry, str):
                show_collection(entry, key)
            else:
                manage.show_removed(entry, key, view)
