"""One outfit in full: its regions, words and styles, and the other people in its photo."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from typing import TYPE_CHECKING

import streamlit as st
from PIL import Image

from stylekit.collection import Collection
from stylekit.core.analysis import PART_COLOURS
from stylekit.core.lessons import TAUGHT
from stylekit.core.outfit import Outfit, phrase_for, pieces_of
from stylekit.core.style import Style
from stylekit.core.vocabulary import Word
from stylekit.core.wording import REGION_TITLES, label
from stylekit.lookbook.pieces import styles_of_pieces
from stylekit.lookbook.tiles import Tile
from stylekit.photos.thumbnails import jpeg_bytes, make_tile
from stylekit.scope import Scope
from stylekit.ui import address, grids, session, text, uploads
from stylekit.ui.views import MatchView, StylesView, View

if TYPE_CHECKING:
    from stylekit.photos.overlays import Overlay


def show_portrait(
    tile: Tile, image: Image.Image | None, view: View, key: str, match_view: MatchView
) -> None:
    """Draw an outfit's full photo, with its regions and with links that search by each piece.

    `match_view` searches by this photo. With no `image`, the tile's file is read, or else its
    thumbnail is shown.
    """
    from stylekit.photos.overlays import Overlay  # browsing starts without SciPy

    if image is None and tile.collection:
        image = session.open_collection(tile.collection).images.original(tile.outfit)
    with st.container(key=f"portrait-{key}"):
        if image is None:
            st.image(tile.data_url, width="stretch")
            caption = (
                "Its file is out of reach or only in the cloud, or has changed since the last scan."
                if tile.collection
                else "A small copy of it."
            )
            st.caption(caption if tile.photo else "A sketch of the photo.")
            _piece_buttons(tile.outfit, match_view)
            return
        slot, analysis = st.empty(), tile.outfit.analysis
        # Another person in the same photo has the same digest, and another mask.
        shown = tile.outfit.digest, analysis.mask_png, image.size
        overlay = session.cached(f"overlay-{key}", shown, partial(Overlay, image, analysis))
        _piece_buttons(tile.outfit, match_view)
        binding = address.control(
            f"regions-{key}",
            view.regions == "on",
            lambda on: replace(view, regions="on" if on else "off"),
        )
        if st.toggle("Show regions", **binding):
            image = overlay.drawn
            legend = (
                f"<span>{text.dot(f'rgb{PART_COLOURS[part]}')}"
                f"{REGION_TITLES.get(part.name.lower(), part.name.capitalize())}</span>"
                for part in overlay.mattes
            )
            st.html(f'<p class="note">{" ".join(legend)}</p>')
        # Inside the page: Streamlit would serve it as a file to anyone who had its address.
        inline = Tile(tile.outfit, jpeg_bytes(image, 88)).data_url
        areas = _piece_areas(tile.outfit, overlay, match_view)
        slot.html(
            f'<div class="portrait" style="--aspect:{image.width / image.height:.4f}">'
            f'<img src="{inline}" alt="The photo that was read">{areas}</div>'
        )


def _piece_areas(outfit: Outfit, overlay: "Overlay", match_view: MatchView) -> str:
    """Return HTML links in the shapes of the garments. `_piece_buttons` serves a keyboard."""
    links = []
    for region, part in pieces_of(outfit).items():
        if corners := ",".join(f"{x:.2%} {y:.2%}" for x, y in overlay.outline(part)):
            links.append(
                address.link(
                    match_view.at_start(piece=region),
                    "",
                    "area",
                    style=f"clip-path:polygon(evenodd,{corners})",
                    title=f"Search by the {phrase_for(outfit, region)}",
                    data_piece=region,
                    tabindex="-1",
                    aria_hidden="true",
                )
            )
    return "".join(links)


def _piece_buttons(outfit: Outfit, match_view: MatchView) -> None:
    """Draw a chip for each piece, which searches by it."""
    names = {region: phrase_for(outfit, region) for region in pieces_of(outfit)}
    if match_view.piece and not outfit.is_alone:
        names[""] = "whole outfit"
    links = (
        address.link(
            match_view.at_start(piece=region),
            escape(name),
            "chip",
            aria_current=str(region == match_view.piece).lower(),
        )
        for region, name in names.items()
    )
    if pieces_of(outfit):
        st.html(
            text.note("Click a piece to search by it.")
            + f'<div class="legend pieces">{"".join(links)}</div>'
        )


def show_words(outfit: Outfit, chip: Callable[[Word], str] | None = None) -> None:
    """Draw an outfit's colours and words by region. `chip` gives a word's HTML."""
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
    text.word_table((title, lead + "".join(map(chip, words))) for title, lead, words in rows)


def show_mixture(outfit: Outfit, scope: Scope, view: View) -> None:
    """Draw an outfit's shares of styles, as a bar and a list, and the style of each piece."""
    lookbook = scope.collection.lookbook()

    def linked(style: Style, html: str) -> str:
        return address.link(view.to(StylesView, style=style.id), html) if scope.is_stored else html

    if mixture := lookbook.mixture(outfit.theta):
        lines = (linked(style, f"{text.named(style)}, {share:.0%}") for style, share in mixture)
        bar = text.bar(((style.colour, share) for style, share in mixture), "palette")
        st.html(f'{bar}<ul class="mixture">{"".join(f"<li>{line}</li>" for line in lines)}</ul>')
    pieces = styles_of_pieces(outfit, lookbook.styles)
    if not mixture:
        st.caption("No one style leads here." if pieces else "It is unlike all the styles here.")
    if pieces and len(outfit.piece_theta) > 1:
        items = "".join(
            f"<li>{escape(piece.phrase)}: {linked(piece.style, text.named(piece.style))}</li>"
            for piece in pieces
        )
        st.html(f'{text.note("By piece")}<ul class="mixture by-piece">{items}</ul>')


def choose_person(tile: Tile, image: Image.Image, view: MatchView, collection: Collection) -> Tile:
    """Draw everyone in the upright photo, and return the tile of the one whom the view names."""
    analysis = tile.outfit.analysis
    crops = [make_tile(image, box) for box in (analysis.wearer, *analysis.others)]
    chosen = view.person if view.person < len(crops) else 0
    cells = [
        address.link(
            view.at_start(person=number, piece=""),
            f'<span class="tile"><img src="{url}" alt="Person {number + 1}"></span>',
            aria_current=str(number == chosen).lower(),
        )
        + text.note("Matched" if number == chosen else "")
        for number, url in enumerate(Tile(tile.outfit, crop).data_url for crop in crops)
    ]
    st.caption("There are several people. Click one to match their outfit.")
    grids.grid(cells, "people")
    if not chosen:
        return tile

    def read() -> Outfit | None:
        uploads.fetch_weights()
        with st.spinner("Reading that outfit"):
            return collection.describe_person(tile.outfit, image, chosen - 1)

    key = tile.outfit.digest, chosen, id(collection.lookbook().scheme)
    if outfit := session.cached("person", key, read):
        return Tile(outfit, crops[chosen])
    st.warning("No outfit could be read there, so the first person is matched.")
    return tile
