"""Every style as a card, and a gallery per style."""

import streamlit as st

from stylekit import sample
from stylekit.lookbook import StyleCard
from stylekit.ui import details, safety, sample_photos, session, text, theme, tiles
from stylekit.vision.vocabulary import Word
from stylekit.wording import REGION_TITLES, count, label

PER_PAGE = 24

collection, lookbook = session.browse()


def card(style: StyleCard) -> None:
    typical = tiles.entries(collection, lookbook, lookbook.gallery(style)[:3])
    with st.container(key=f"card-{style.id}", gap="xxsmall"):
        with st.grid(3, min_column_width=50, wrap=False, gap="xxsmall"):
            opened = tiles.tile(typical[0], f"emblem-{style.id}", "See the style", as_sketch=True)
            for place, entry in enumerate(typical[1:]):
                if tiles.tile(entry, f"{style.id}-{place}"):
                    details.open_details(entry)
        st.html(text.bar(lookbook.palette(style), "palette"))
        name = text.dotted(style.name, style.colour)
        with st.container(
            horizontal=True,
            horizontal_alignment="distribute",
            vertical_alignment="center",
            gap="xsmall",
            wrap=False,
        ):
            opened |= st.button(name, f"name-{style.id}", type="tertiary")
            st.caption(f"{style.share:.0%} · {count(style.size, 'outfit')}", width="content")
    if opened:
        session.go("styles", style=style.id)


def overview() -> None:
    styles = lookbook.by_share
    st.title(f"{count(len(styles), 'style')} in {text.plain(collection.name)}")
    if "style" in st.query_params:
        st.info("That style is no longer in this collection. These are the ones that it has now.")
    for notice in lookbook.notices:
        st.info(text.plain(notice))
    if collection.is_sample:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption("Found in 2,098 street photos, with no labels.", width="content")
            if safety.is_owner():
                st.page_link(
                    "pages/collections.py", label="Add your own photos", icon=":material/add:"
                )
        sample_photos.offer_download()
    with st.grid(3, min_column_width=300, gap="medium"):
        for style in styles:
            card(style)
    if collection.is_sample:
        st.caption(f"Photos: {sample.CREDIT}.")


def rename(style: StyleCard) -> None:
    with st.popover("Rename", icon=":material/edit:"), st.form(f"rename-{style.id}", border=False):
        name = st.text_input("Name", style.name, 100, help="Leave it empty for the name we found.")
        spare = None
        if lookbook.spare_names:
            spare = st.pills("Or one of yours", lookbook.spare_names, format_func=text.plain)
        if st.form_submit_button("Save", type="primary"):
            with text.errors_in_place():
                collection.rename_style(style.id, spare or name)
                st.rerun()


def word_option(word: Word) -> str:
    return f"{word.region}: {label(word)}"


def introduce(style: StyleCard) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.heading(style.name, style.colour, f"{style.share:.0%} of the collection", level=1)
        if st.button("All styles", icon=":material/grid_view:"):
            session.go("styles")
        if safety.is_owner():
            rename(style)
    with st.container(horizontal=True, gap="medium"):
        with st.container(width=150, gap="xxsmall"):
            tiles.emblem(lookbook, style, "gallery")
            st.html(text.bar(lookbook.palette(style), "palette"))
        with st.container(width=620):
            telling = lookbook.telling_words(style).items()
            text.word_table((REGION_TITLES[r], "", map(label, words)) for r, words in telling)
        with st.container(width=380, gap="xxsmall"):
            st.caption("Related styles")
            for other, blends in lookbook.partners(style)[:3]:
                with st.container(
                    horizontal=True,
                    horizontal_alignment="distribute",
                    vertical_alignment="center",
                    gap=None,
                ):
                    name = text.dotted(other.name, other.colour)
                    if st.button(name, f"related-{other.id}", type="tertiary"):
                        session.go("styles", style=other.id)
                    tip = f"{count(blends, 'outfit')} blend the two"
                    if st.button("Mix", f"mix-{other.id}", tip, size="small"):
                        session.go("mix", mix=f"{style.id}-50_{other.id}-50")


@st.fragment
def gallery(style: StyleCard) -> None:
    shares = lookbook.word_shares(style)
    options = {
        word_option(lookbook.words[i]): lookbook.words[i] for i in (-shares).argsort() if shares[i]
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = st.multiselect(
            "Filter by words",
            options,
            key="words",
            bind="query-params",
            on_change=st.session_state.update,
            kwargs={"page": 1},
            placeholder="Filter by words, such as outer: leather",
            label_visibility="collapsed",
            select_all=False,
        )
        rows = lookbook.gallery(style, [options[option] for option in chosen])
        st.caption(count(len(rows), "outfit"), width="content")
    shown = st.container()
    if not len(rows):
        st.info("No outfit of this style has all of those words. Take one away.")
        return
    with st.container(horizontal_alignment="center"):
        page = st.pagination(-(-len(rows) // PER_PAGE), key="page", bind="query-params")
    theme.scroll_up_on_change("gallery", page, ".st-key-words")
    with shown:
        on_page = rows[(page - 1) * PER_PAGE : page * PER_PAGE]
        details.gallery(tiles.entries(collection, lookbook, on_page), "gallery")


if chosen_style := session.style_of(lookbook, st.query_params.get("style")):
    introduce(chosen_style)
    gallery(chosen_style)
else:
    overview()
