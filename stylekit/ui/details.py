"""One outfit in full: its regions, words and styles, on a page or in a dialog."""

from collections.abc import Sequence

import streamlit as st
from PIL import Image

from stylekit.albums import Entry
from stylekit.lookbook import Lookbook
from stylekit.outfit import Outfit
from stylekit.photos.thumbnails import jpeg_bytes
from stylekit.ui import safety, session, text, tiles
from stylekit.vision.overlay import draw_regions
from stylekit.vision.regions import PART_COLOURS, Part
from stylekit.wording import REGION_TITLES, label

_SHOWN = "outfit_in_dialog"


def show_portrait(entry: Entry, image: Image.Image | None, key: str) -> None:
    if image is None and entry.collection:
        image = entry.collection.pictures.original(entry.outfit.digest)
    with st.container(key=f"portrait-{key}"):
        if image is None:
            st.image(entry.photo or entry.sketch, width="stretch", output_format="JPEG")
            st.caption(
                "The full photo is not at hand." if entry.photo else "A sketch of the photo."
            )
            return
        picture = st.empty()
        if st.toggle("Show regions", True, key=f"regions-{key}"):
            image = draw_regions(image, entry.outfit.analysis)
            seen = entry.outfit.analysis.mask((200, 300)).histogram()
            marks = (
                f"<span>{text.dot(f'rgb{PART_COLOURS[part]}')}{part.name.lower()}</span>"
                for part in Part
                if part >= Part.OUTER and seen[part]
            )
            st.html(f'<p class="note">{" ".join(marks)}</p>')
        picture.image(jpeg_bytes(image, 88), width="stretch", alt="The photo that was read")


def show_words(outfit: Outfit) -> None:
    rows = []
    for region in outfit.regions:
        words = [word for word in outfit.words if word.region == region]
        swatches = "".join(
            f'<span class="swatch" style="background:{colour}"></span>'
            for colour, _ in outfit.analysis.swatches.get(region, [])
        )
        if region != "global":
            rows.append((REGION_TITLES[region], swatches, [label(word) for word in words]))
        elif accessories := [word.name for word in words if word.group == "accessory"]:
            rows.append(("Accessories", "", accessories))
    text.word_table(rows)


def show_mixture(outfit: Outfit, lookbook: Lookbook, key: str, linked: bool = True) -> None:
    mixture = lookbook.mixture(outfit.theta)
    st.html(text.bar(((style.colour, share) for style, share in mixture), "palette"))
    with st.container(key=f"mixture-{key}", gap=None):
        for style, share in mixture:
            name = f"{text.dotted(style.name, style.colour)}, {share:.0%}"
            if st.button(name, f"{key}-{style.id}", type="tertiary", disabled=not linked):
                session.go("styles", style=style.id)


def gallery(
    shown: Sequence[Entry], key: str, captions: Sequence[str] = (), columns: int = 6
) -> None:
    """A grid whose tiles open their details."""
    if clicked := tiles.grid(shown, key, captions, columns):
        open_details(clicked)


def open_details(entry: Entry) -> None:
    st.session_state[_SHOWN] = entry
    _dialog()


@st.dialog("Outfit", width="large", on_dismiss="rerun")
def _dialog() -> None:
    entry: Entry = st.session_state[_SHOWN]
    collection = entry.collection or session.current()
    lookbook, outfit = collection.lookbook(), entry.outfit
    for row in lookbook.rows_of([outfit.digest]):
        outfit = lookbook.outfit(row)  # a refit may have finished since the dialog opened
    is_open = collection.name == session.current().name
    picture, about = st.columns([2, 3], gap="medium")
    with picture:
        show_portrait(entry, None, "dialog")
    with about:
        show_mixture(outfit, lookbook, "dialog", linked=is_open)
        show_words(outfit)
        if entry.collection:
            _actions(entry, lookbook, is_open)
        st.subheader("More in this style")
        more = tiles.entries(collection, lookbook, lookbook.similar(outfit, 6, alike=0.1))
        if clicked := tiles.grid(more, "more"):
            st.session_state[_SHOWN] = clicked
            st.rerun(scope="fragment")


def _actions(entry: Entry, lookbook: Lookbook, is_open: bool) -> None:
    collection, digest = entry.collection, entry.outfit.digest
    assert collection
    with st.container(horizontal=True, gap="xsmall"):
        if is_open and st.button("Find matches", icon=":material/search:"):
            session.go("match", like=digest)
        if not safety.is_owner():
            return
        loved = digest in collection.favourites()
        st.button(
            "Favourite" if loved else "Add to favourites",
            icon=":material/favorite:",
            type="primary" if loved else "secondary",
            on_click=collection.set_favourite,
            args=(digest, not loved),
        )
        undo = "It stays on your disk. Collections can bring it back."
        if st.button("Leave this photo out", icon=":material/visibility_off:", help=undo):
            collection.set_left_out(digest)
            st.rerun()
    for row in lookbook.rows_of([digest]):
        st.caption(text.plain(", ".join(lookbook.paths(row)[:3])))
