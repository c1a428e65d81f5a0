"""One outfit in full: its regions, words and styles."""

from dataclasses import replace

import streamlit as st
from PIL import Image

from stylekit.browse.tiles import Tile
from stylekit.core.lessons import TAUGHT
from stylekit.core.outfit import Outfit
from stylekit.core.regions import PART_COLOURS, Part
from stylekit.core.wording import REGION_TITLES, label
from stylekit.photos.overlay import draw_regions
from stylekit.photos.thumbnails import jpeg_bytes
from stylekit.scope import Scope
from stylekit.ui import address, session, text
from stylekit.ui.views import StylesView, View


def show_portrait(tile: Tile, image: Image.Image | None, view: View, key: str) -> None:
    if image is None and tile.collection:
        image = session.open_collection(tile.collection).images.original(tile.outfit)
    with st.container(key=f"portrait-{key}"):
        if image is None:
            st.image(tile.data_url, width="stretch")
            small = (
                "Its file is out of reach, or has changed since the last scan."
                if tile.collection
                else "A small copy of it."
            )
            st.caption(small if tile.photo else "A sketch of the photo.")
            return
        picture = st.empty()
        shown = address.control(
            f"regions-{key}",
            view.regions == "on",
            lambda on: replace(view, regions="on" if on else "off"),
        )
        if st.toggle("Show regions", **shown):
            image = draw_regions(image, tile.outfit.analysis)
            seen = tile.outfit.analysis.mask((200, 300)).histogram()
            marks = (
                f"<span>{text.dot(f'rgb{PART_COLOURS[part]}')}{_title(part)}</span>"
                for part in Part
                if part >= Part.OUTER and seen[part]
            )
            st.html(f'<p class="note">{" ".join(marks)}</p>')
        # Inside the page: Streamlit would serve it as a file to anyone who had its address.
        inline = Tile(tile.outfit, jpeg_bytes(image, 88)).data_url
        picture.image(inline, width="stretch", alt="The photo that was read")


def show_words(outfit: Outfit) -> None:
    rows = []
    for region in outfit.regions:
        words = [word for word in outfit.words if word.region == region]
        swatches = "".join(
            f'<span class="swatch" style="background:{colour}"></span>'
            for piece in (("bag", "hat", "accessory") if region == "global" else [region])
            for colour, _ in outfit.analysis.swatches.get(piece, [])
        )
        if region != "global":
            rows.append((REGION_TITLES[region], swatches, [label(word) for word in words]))
        elif accessories := [word.name for word in words if word.group == "accessory"]:
            # With clothes in the photo, these would be the clothes' colours.
            alone = [w.name for w in words if w.group == "colour" and outfit.regions == [region]]
            rows.append(("Accessories", swatches, alone + accessories))
    if taught := [word.name for word in outfit.words if word.group == TAUGHT]:
        rows.append(("Your words", "", taught))
    text.word_table(rows)


def show_mixture(outfit: Outfit, scope: Scope, view: View) -> None:
    mixture, lines = scope.collection.lookbook().mixture(outfit.theta), []
    if not mixture:
        st.caption("This outfit fits no style here.")
        return
    for style, share in mixture:
        name = f"{text.named(style)}, {share:.0%}"
        gallery = view.to(StylesView, style=style.id)
        lines.append(f"<li>{address.link(gallery, name) if scope.is_stored else name}</li>")
    bar = text.bar(((style.colour, share) for style, share in mixture), "palette")
    st.html(f'{bar}<ul class="mixture">{"".join(lines)}</ul>')


def _title(part: Part) -> str:
    return REGION_TITLES.get(part.name.lower(), part.name.capitalize())
