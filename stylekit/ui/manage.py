"""The parts of a collection's card: its state, its settings, and removing it."""

import math
from dataclasses import replace

import streamlit as st

from stylekit.collection import Collection
from stylekit.core.style import MOST_STYLES
from stylekit.core.text import printable
from stylekit.core.wording import count, folder_unknown
from stylekit.filters.listing import EVERYTHING
from stylekit.lookbook.topics import RECIPE_TITLES, recipe_of
from stylekit.store import removed
from stylekit.store.layout import folder_of
from stylekit.ui import address, grids, jobs, text
from stylekit.ui.views import WHOLE_COLLECTION, CollectionsView

_LEFT_OUT_SHOWN, _FOLDERS_SHOWN = 24, 3
_RECIPES = {
    "default": "goes by how the clothes look, as well as by the words for them.",
    "paper": "goes by the words alone, in five regions, as Hsiao and Grauman published it.",
}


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
        else:
            recipe = RECIPE_TITLES[recipe_of(lookbook.model)]
            is_edited = any(style.origin != "found" for style in lookbook.by_share)
            styles += (
                f", your own and those found by {recipe}" if is_edited else f" found by {recipe}"
            )
        facts += [collection.tally(), styles]
    return " · ".join(filter(None, facts))


def choose_number(collection: Collection, key: str) -> None:
    """Draw the form that finds a collection's styles again, with a given number or any."""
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
            new = replace(settings, n_styles=wanted if fixed else None)
            new.require_enough(len(collection.lookbook().photos))
            jobs.refit(collection.name, new)
            st.rerun()


def choose_recipe(collection: Collection, key: str) -> None:
    """Say which recipe a collection uses, and draw the button that switches to the other."""
    settings, lookbook = collection.settings, collection.lookbook()
    for recipe, about in _RECIPES.items():
        chosen = " (chosen)" if recipe == settings.recipe else ""
        st.markdown(f"**{RECIPE_TITLES[recipe].capitalize()}{chosen}** {about}")
    if len(lookbook.photos) >= settings.fewest_outfits:
        st.caption(
            "Switching finds the styles again, and reads no photo again. What you have taught, "
            "merged, split or hidden is kept, though every gallery may change. Any other style "
            "keeps its name if one much like it is found. If not, a name of yours is offered "
            "under Rename. Switching back may not give the same styles as now."
        )
    else:
        verb = "keeps" if lookbook.model.origin == "borrowed" else "would get"
        st.caption(
            f"This collection is too small for {settings.request_phrase}. With either recipe it "
            f"{verb} the sample's styles, which the default recipe found. Your choice applies "
            "once it has grown, or when you ask for a number of styles that it has enough for."
        )
    (other,) = _RECIPES.keys() - {settings.recipe}
    if st.button(f"Switch to {RECIPE_TITLES[other]}", f"switch-{key}-{other}", type="primary"):
        with text.errors_in_place():
            jobs.refit(collection.name, replace(settings, recipe=other))
            st.rerun()


def mark_sources(collection: Collection, key: str) -> None:
    """Draw the choice of the folders that may supply suggestions to albums."""
    folders = (EVERYTHING, *collection.lookbook().folders.names)
    st.multiselect(
        "Offer as a source to buy or suggest from",
        folders,
        format_func=lambda folder: f"{printable(folder)}/" if folder else WHOLE_COLLECTION,
        placeholder="Not a source. If it is a shop, choose it or a folder.",
        help="What you mark can appear in any album's suggestions and report. Never mark a client.",
        select_all=False,
        # Other folders need another widget, or a late rerun's old marks would count as a choice.
        **address.showing(
            f"sources-{key}-{hash(folders)}", collection.sources(), collection.set_sources
        ),
    )


def declare_product_folders(collection: Collection, key: str) -> None:
    """Draw the switch that makes one group of each folder, if the collection has folders."""
    is_on = collection.product_folders
    if is_on or collection.lookbook().folders.names:
        st.toggle(
            "Each folder is one product",
            help="Its photos count once. A folder with others inside it is no product.",
            **address.showing(f"product-folders-{key}", is_on, collection.set_product_folders),
        )


def _confirm_removal(collection: Collection, key: str) -> None:
    copies = (
        ", and its copies of the photos that were dropped in" if collection.holds_copies else ""
    )
    st.markdown(
        f"Remove **{text.plain(collection.name)}**, with its styles, names and favourites{copies}? "
        f"Your own files stay. You can undo this for {removed.KEPT_DAYS} days."
    )
    if st.button("Remove this collection", f"remove-{key}", type="primary"):
        collection.set_aside()
        jobs.forget(collection.name)
        st.rerun()


def offer_removal(collection: Collection, key: str) -> None:
    """Draw the button that removes a collection after asking, unless it is the sample."""
    busy = jobs.is_running(collection.name)
    if not collection.is_sample:
        with st.popover("Remove", disabled=busy, key=f"removal-{key}-{busy}"):
            _confirm_removal(collection, key)


def show_scan_state(collection: Collection) -> None:
    """Say so if a collection's scan is unfinished, or is running in another process."""
    name = collection.name
    state = "finished" if jobs.is_running(name) else collection.scan_state  # a job has its bar
    slot = st.empty()  # always there, so that the controls below keep their place
    if state == "running":
        slot.info("Another run of Latent Look is scanning it.")
    elif state == "stopped":
        unfinished = "Not finished: Rescan carries on where it stopped."
        slot.warning(text.plain(unfinished if collection.folder else folder_unknown(name)))


def show_skipped(collection: Collection, key: str) -> None:
    """Warn of folders that are out of reach, and list the files that gave no outfit."""
    folders = collection.folders_out_of_reach()[:_FOLDERS_SHOWN]
    for path, why in folders:
        st.warning(text.plain(f"{path}: {why}."))
    if skipped := [file for file in collection.skipped() if file not in folders]:
        with st.expander(f"{count(len(skipped), 'file')} skipped", key=f"skipped-{key}"):
            table = [{"File": printable(path), "Why": why} for path, why in skipped]
            st.dataframe(table, hide_index=True)


def show_left_out(collection: Collection, key: str) -> None:
    """List the photos that were left out, each with a button that brings it back."""
    lookbook = collection.lookbook()
    rows = lookbook.left_out
    if not len(rows):
        return
    title = f"{count(len(rows), 'photo')} left out"
    if (files := lookbook.files.count_unshown()[1]) > len(rows):
        title += f", in {files:,} files"
    with st.expander(title, key=f"left-out-{key}"):
        grid = st.grid(6, min_column_width=96, gap="xsmall")
        pages = math.ceil(len(rows) / _LEFT_OUT_SHOWN)
        page = st.pagination(pages, key=f"left-out-page-{key}") if pages > 1 else 1
        for tile in lookbook.tiles(rows[(page - 1) * _LEFT_OUT_SHOWN :][:_LEFT_OUT_SHOWN]):
            digest = tile.outfit.digest
            with grid.container(gap="xxsmall"):
                st.html(grids.picture(tile))
                st.button(
                    "Bring back",
                    f"back-{key}-{digest}",
                    size="small",
                    on_click=collection.set_left_out,
                    args=(digest, False),
                )


def show_removed(entry: removed.Removed, key: str, view: CollectionsView) -> None:
    """Draw the card of a removed collection, which can be restored or deleted for good."""
    name, day = f"**{text.plain(entry.name)}**", entry.last_day
    st.markdown(
        f"{name} was removed. You can undo that until {day.day} {day:%B}, when it is deleted."
    )
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("Undo", f"restore-{key}"):
            address.go(replace(view, collection=entry.restore()))
        with st.popover("Delete now", key=f"deletion-{key}"):
            st.markdown(f"Delete {name} now? This cannot be undone.")
            if st.button("Delete for good", f"delete-{key}", type="primary"):
                entry.delete()
                st.rerun()
