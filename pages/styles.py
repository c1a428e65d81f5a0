"""Every style as a card, and a gallery per style."""

import streamlit as st

from stylekit.core.style import Style
from stylekit.core.wording import FITS_NONE, SHAKY, count, fit_none, key_of, title_of
from stylekit.filters.selection import WHOLE
from stylekit.lookbook.mixing import EVEN_WEIGHT
from stylekit.sample import shipped
from stylekit.ui import access, address, dialog, grids, jobs, layout, session, teaching, text
from stylekit.ui.views import CollectionsView, MapView, MixView, StylesView, TeachView

view = address.read(StylesView)
scope = session.browse(view)
collection, lookbook = scope.collection, scope.lookbook
whole = lookbook.selection.album == WHOLE


def named(style: Style, kind: str = "") -> str:
    return address.link(view.to(StylesView, style=style.id), text.named(style), kind)


def subtitle(style: Style) -> str:
    former = lookbook.former_name(style)
    return " · ".join(
        filter(None, [former and f"Nearest to {former}", lookbook.galleries.subtitle(style)])
    )


def card(style: Style) -> str:
    gallery, sketch = view.to(StylesView, style=style.id), grids.emblem(lookbook, style)
    pictures = [
        address.link(gallery, sketch, aria_label=f"Sketch of {style.name}"),
        *(grids.tile_link(tile, view) for tile in scope.tiles(lookbook.gallery(style)[:3][-2:])),
    ]
    remarks = (
        "Taught" * (style.origin == "taught"),
        "Shaky" * style.is_shaky,
        subtitle(style),
    )
    return (
        f'<li class="card"><div>{"".join(pictures)}</div>'
        f"{text.bar(lookbook.palette(style), 'palette')}<p>{named(style, 'name')}"
        f"<small>{count(style.size, 'outfit')}</small></p>"
        f"{text.note(' · '.join(filter(None, remarks)))}</li>"
    )


def overview() -> None:
    styles = sorted(lookbook.by_share, key=lambda style: -style.size)
    name = collection.name if whole else scope.album.name
    st.title(f"{count(len(styles), 'style')} in {text.plain(name)}")
    for notice in lookbook.notices:
        st.info(text.plain(notice))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if whole and not view.where:
            st.caption(f"{collection.tally()}.", width="content")
        if whole and collection.is_sample and access.is_owner():
            address.button(CollectionsView(view.collection), "Add your own photos", "small")
        address.button(view.to(MapView), "Map", "small")
        if whole and access.is_owner():
            address.button(view.to(TeachView), "Teach a style or word", "small")
    if collection.is_sample:
        jobs.offer_sample_photos()
    st.html(f'<ul class="cards">{"".join(map(card, styles))}</ul>')
    if len(lookbook.unstyled):
        address.button(
            view.to(StylesView, unstyled="yes"), f"See {fit_none(len(lookbook.unstyled))}"
        )
    if collection.is_sample:
        st.caption(f"Photos: {shipped.CREDIT}.")


def rename(style: Style) -> None:
    key = f"{collection.name} {style.id} {style.name}"  # a new name closes it
    with (
        st.popover("Rename", icon=":material/edit:", key=f"rename {key}"),
        st.form(f"name {key}", border=False),
    ):
        name = st.text_input("Name", style.name, 100, help="Leave it empty for the name we found.")
        st.caption("Every album and report of this collection shows the name.")
        spare = None
        if lookbook.spare_names:
            spare = st.pills("Or one of yours", lookbook.spare_names, format_func=text.plain)
        if st.form_submit_button("Save", type="primary"):
            with text.errors_in_place():
                collection.rename_style(style.id, spare or name)
                st.rerun()


def introduce(style: Style) -> None:
    palette = text.bar(lookbook.palette(style), "palette")
    st.html(f'<div class="emblem">{grids.emblem(lookbook, style)}{palette}</div>')
    text.telling_table(lookbook.galleries.telling_words(style))
    if style.is_shaky:
        st.warning(SHAKY.format(style.stability))
    elif style.stability is not None and style.origin != "taught":
        st.caption(
            f"Stability: {style.stability:.0%} of it comes back when styles are found again."
        )
    related = []
    for other, blends in lookbook.related(style, 3):
        mix = view.to(MixView, mix=((style.id, EVEN_WEIGHT), (other.id, EVEN_WEIGHT)))
        tip = f"Mix with {other.name}: {count(blends, 'outfit')} with both"
        related.append(f"<li>{named(other)}{address.link(mix, 'Mix', 'button small', title=tip)}")
    if related:
        st.html(f'{text.note("Related styles")}<ul class="related">{"".join(related)}</ul>')


def gallery(style: Style) -> None:
    words = {key_of(word): word for word in lookbook.words}
    chosen = [key for key in view.words if key in words]
    offered = dict.fromkeys([*map(key_of, lookbook.galleries.words_in(style)), *chosen])
    rows = lookbook.gallery(style, [words[key] for key in chosen])
    with st.container(key="filter", horizontal=True, vertical_alignment="center"):
        st.multiselect(
            "Filter by words",
            offered,
            format_func=lambda key: title_of(words[key]),
            placeholder="Filter by words, such as leather",
            label_visibility="collapsed",
            select_all=False,
            **address.control(
                f"words {collection.name} {style.id}",
                chosen,
                lambda new: view.at_start(words=tuple(new)),
            ),
        )
        st.caption(count(len(rows), "outfit"), width="content")
    grids.paged_gallery(scope, rows, view, "gallery", style.name)
    if not len(rows) and (chosen or view.where):
        st.info("No outfit of this style meets all of those. Take one away.")
    elif not len(rows):
        st.info("This style leads in no outfit here. It is only a smaller part of some.")
    layout.scroll_up_on_change("gallery", view.page, ".st-key-filter")


def one_style(style: Style) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = "selection" if view.where else "collection" if whole else "album"
        share = f"{style.percent}% of the {shown}, blends included"
        text.heading(style.name, style.colour, share, level=1)
        address.button(view.to(StylesView), "All styles")
        if access.is_owner() and whole:
            rename(style)
            address.button(view.to(TeachView, style=style.id), "Refine")
            teaching.offer_changes(collection, style, view)
    st.html(text.note(subtitle(style)))
    about, photos = st.columns([1, 3], gap="medium")
    with about, st.container(key="about"):
        introduce(style)
    with photos:
        gallery(style)


def unstyled() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(fit_none(len(rows := lookbook.unstyled)))
        address.button(view.to(StylesView), "All styles")
    st.caption(
        "They are unlike every style, or a little of many, so no gallery or pie counts them."
    )
    grids.paged_gallery(scope, rows, view, "unstyled", FITS_NONE, columns=8)


if chosen_style := lookbook.style(view.style):
    one_style(chosen_style)
elif view.unstyled == "yes":
    unstyled()
else:
    overview()
dialog.show(view, scope)
