"""An outfit's words, and the other people in its photo."""

from collections.abc import Callable

import streamlit as st
from PIL import Image

from stylekit.collection import Collection
from stylekit.core.lessons import TAUGHT
from stylekit.core.outfit import Outfit
from stylekit.core.vocabulary import Word
from stylekit.core.wording import REGION_TITLES, label
from stylekit.lookbook.tiles import Tile
from stylekit.photos.thumbnails import make_tile
from stylekit.ui import address, grids, session, text, uploads
from stylekit.ui.views import MatchView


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
