"""The parts of a collection's card: its state, its settings, and removing it."""

from dataclasses import replace

import streamlit as st

from stylekit.collection import Collection
from stylekit.core.style import MOST_STYLES
from stylekit.core.text import printable
from stylekit.core.wording import count, folder_unknown
from stylekit.filters.listing import EVERYTHING
from stylekit.store import removed
from stylekit.store.layout import folder_of
from stylekit.ui import address, grids, jobs, text
from stylekit.ui.views import WHOLE_COLLECTION, CollectionsView

_LEFT_OUT_SHOWN, _FOLDERS_SHOWN = 24, 3


def listing() -> dict[str, str | removed.Removed]:
    """Return each collection's name, and each removed collection, under a key for its widgets.

    A removed one keeps its place, so that nothing else slides under the pointer.
    """
    *names, sample = Collection.names()
    entries: list[str | removed.Removed] = [*names, *removed.restorable()]
    entries.sort(key=lambda entry: (entry if isinstance(entry, str) else entry.name).casefold())
    return {
        (folder_of(entry) if isinstance(entry, str) else entry.folder).name: entry
        for entry in [*entries, sample]
    }


def summary(collection: Collection) -> str:
    """Return a line that says where a collection's photos are, and what was found in them."""
    origin = "Dropped in" if collection.holds_copies else collection.folder
    facts = ["Shipped with Latent Look" if collection.is_sample else str(origin or "")]
    if collection.has_styles:
        lookbook = collection.lookbook()
        styles = count(len(lookbook.by_share), "style")
        if lookbook.model.origin == "borrowed":
            styles += " borrowed from the sample"
        facts += [collection.tally(), styles]
    return " · ".join(filter(None, facts))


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
    folders = (EVERYTHING, *collection.lookbook().folders.names)
    st.multiselect(
        "Offer as a source of suggestions",
        folders,
        format_func=lambda folder: f"{printable(folder)}/" if folder else WHOLE_COLLECTION,
        placeholder="Nothing: no other album shows these photos",
        help="What you mark can appear in any album's suggestions and report. Never mark a client.",
        select_all=False,
        # Other folders need another widget, or a late rerun's old marks would count as a choice.
        **address.showing(
            f"sources-{key}-{hash(folders)}", collection.sources(), collection.set_sources
        ),
    )


def _confirm_removal(collection: Collection, key: str) -> None:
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
            _confirm_removal(collection, key)


def show_scan_state(collection: Collection) -> None:
    name = collection.name
    state = "finished" if jobs.is_running(name) else collection.scan_state  # a job has its bar
    place = st.empty()  # always there, so that the controls below keep their place
    if state == "running":
        place.info("Another run of Latent Look is scanning it.")
    elif state == "stopped":
        unfinished = "Not finished: Rescan carries on where it stopped."
        place.warning(text.plain(unfinished if collection.folder else folder_unknown(name)))


def show_exceptions(collection: Collection, key: str) -> None:
    for path, why in (warned := collection.folders_out_of_reach()[:_FOLDERS_SHOWN]):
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
            -(-len(left_out) // _LEFT_OUT_SHOWN),
        )
        page = st.pagination(pages, key=f"left-out-page-{key}") if pages > 1 else 1
        rows = left_out[(page - 1) * _LEFT_OUT_SHOWN :][:_LEFT_OUT_SHOWN]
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


def show_removed(gone: removed.Removed, key: str, view: CollectionsView) -> None:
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
