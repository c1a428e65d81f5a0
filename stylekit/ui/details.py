"""One outfit in full: its regions, words and styles, and the other people in its photo."""

from collections.abc import Callable
from dataclasses import replace
from html import escape

import streamlit as st
from PIL import Image

from stylekit.collection import Collection
from stylekit.core.analysis import PART_COLOURS, Part
from stylekit.core.lessons import TAUGHT
from stylekit.core.outfit import Outfit, phrase_for, pieces_of
from stylekit.core.vocabulary import Word
from stylekit.core.wording import REGION_TITLES, label
from stylekit.lookbook.tiles import Tile
from stylekit.photos.thumbnails import draw_regions, jpeg_bytes, make_tile, outline
from stylekit.scope import Scope
from stylekit.ui import address, grids, session, text, uploads
from stylekit.ui.views import MatchView, StylesView, View

_CLICKED_GRID = (100, 125)


def show_portrait(
    tile: Tile, image: Image.Image | None, view: View, key: str, asking: MatchView
) -> None:
    """`asking` is the view that searches by this photo."""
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
            _piece_buttons(tile.outfit, asking)
            return
        picture = st.empty()
        _piece_buttons(tile.outfit, asking)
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
        areas = _piece_areas(tile.outfit, asking)
        picture.html(
            f'<div class="portrait" style="--aspect:{image.width / image.height:.4f}">'
            f'<img src="{inline}" alt="The photo that was read">{areas}</div>'
        )


def _piece_areas(outfit: Outfit, asking: MatchView) -> str:
    """Links in the shapes of the garments. The buttons below do the same for a keyboard."""
    mask, links = outfit.analysis.mask(_CLICKED_GRID), []
    for region, part in pieces_of(outfit).items():
        if corners := ",".join(f"{x:.1%} {y:.1%}" for x, y in outline(mask, part)):
            links.append(
                address.link(
                    _by_piece(asking, region),
                    "",
                    "area",
                    style=f"clip-path:polygon({corners})",
                    title=f"Search by the {phrase_for(outfit, region)}",
                    data_piece=region,
                    tabindex="-1",
                    aria_hidden="true",
                )
            )
    return "".join(links)


def _piece_buttons(outfit: Outfit, asking: MatchView) -> None:
    names = {region: phrase_for(outfit, region) for region in pieces_of(outfit)}
    links = (
        address.link(
            _by_piece(asking, region),
            escape(name),
            "chip",
            aria_current=str(region == asking.piece).lower(),
        )
        for region, name in (names | ({"": "whole outfit"} if asking.piece else {})).items()
    )
    if names:
        st.html(
            text.note("Click a piece to search by it.")
            + f'<div class="legend pieces">{"".join(links)}</div>'
        )


def _by_piece(asking: MatchView, region: str) -> MatchView:
    return asking.at_start(piece=region)


def show_words(outfit: Outfit, chip: Callable[[Word], str] | None = None) -> None:
    """`chip` gives HTML."""
    chip = chip or (lambda word: text.chip(label(word)))
    rows = []
    for region in outfit.regions:
        words = [word for word in outfit.words if word.region == region]
        swatches = "".join(
            f'<span class="swatch" style="background:{colour}"></span>'
            for piece in (("bag", "hat", "accessory") if region == "global" else [region])
            for colour, _ in outfit.analysis.swatches.get(piece, [])
        )
        if region != "global":
            rows.append((REGION_TITLES[region], swatches, words))
        elif accessories := [word for word in words if word.group == "accessory"]:
            # With clothes in the photo, these would be the clothes' colours.
            alone = [w for w in words if w.group == "colour" and outfit.regions == [region]]
            rows.append(("Accessories", swatches, alone + accessories))
    if taught := [word for word in outfit.words if word.group == TAUGHT]:
        rows.append(("Your words", "", taught))
    text.word_table((title, lead + "".join(map(chip, own))) for title, lead, own in rows)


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


_LAST = "the person last read"


def choose_person(tile: Tile, image: Image.Image, view: MatchView, collection: Collection) -> Tile:
    """Shows everyone in the upright photo, and returns the view's own person."""
    analysis = tile.outfit.analysis
    crops = [make_tile(image, box) for box in (analysis.wearer, *analysis.others)]
    chosen = view.person if view.person < len(crops) else 0
    cells = [
        address.link(
            view.at_start(person=number, piece=""),
            f'<span class="tile"><img src="{url}" alt="Person {number + 1}"></span>',
            aria_current=str(number == chosen).lower(),
        )
        + text.note("Matched" * (number == chosen))
        for number, url in enumerate(Tile(tile.outfit, crop).data_url for crop in crops)
    ]
    st.caption("There are several people. Click one to match their outfit.")
    grids.grid(cells, "people")
    if not chosen:
        return tile
    key = tile.outfit.digest, chosen, id(collection.lookbook().scheme)
    if st.session_state.get(_LAST, [None])[0] != key:
        uploads.fetch_weights()
        with st.spinner("Reading that outfit"):
            st.session_state[_LAST] = (
                key,
                collection.describe_person(tile.outfit, image, chosen - 1),
            )
    if outfit := st.session_state[_LAST][1]:
        return Tile(outfit, crops[chosen])
    st.warning("No outfit could be read there, so the first person is matched.")
    return tile
