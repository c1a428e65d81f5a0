"""An outfit's full photo, in which each piece is a link that searches by it."""

from dataclasses import replace
from functools import cached_property, partial

import streamlit as st
from PIL import Image

from stylekit.core.analysis import PART_COLOURS
from stylekit.core.outfit import Outfit, phrase_for, pieces_of
from stylekit.core.wording import REGION_TITLES
from stylekit.lookbook.tiles import Tile
from stylekit.photos.thumbnails import jpeg_bytes
from stylekit.ui import address, session, text
from stylekit.ui.views import MatchView, View

_SIDE = 1100


class Portrait:
    """The pictures that a page makes from one upright photo, as data URLs.

    They go inside the page, since Streamlit would serve a file to anyone who had its address.
    """

    def __init__(self, outfit: Outfit, image: Image.Image) -> None:
        from stylekit.photos.overlays import Overlay  # browsing starts without SciPy

        self._outfit, self.overlay = outfit, Overlay(image, outfit.analysis)
        self.aspect = image.width / image.height
        (reduced := image.copy()).thumbnail((_SIDE, _SIDE))
        self.plain = self._url(reduced)
        self.close_ups = {
            region: self._url(close_up)
            for region, part in pieces_of(outfit).items()
            if (close_up := self.overlay.close_up(part))
        }

    @cached_property
    def outlined(self) -> str:
        """The photo with its pieces outlined."""
        return self._url(self.overlay.drawn)

    def _url(self, image: Image.Image) -> str:
        return Tile(self._outfit, jpeg_bytes(image, 88)).data_url


def portrait_of(tile: Tile, image: Image.Image | None, key: str) -> Portrait | None:
    """Return the portrait of an upright photo, which this tab keeps, or None without a photo."""
    if image is None:
        return None
    # Another person in the same photo has the same digest, and another mask.
    shown = tile.outfit.digest, tile.outfit.analysis.mask_png, image.size
    return session.cached(f"portrait-{key}", shown, partial(Portrait, tile.outfit, image))


def original(tile: Tile) -> Image.Image | None:
    """Return a stored tile's upright photo, if its file is in reach."""
    if not tile.collection:
        return None
    return session.open_collection(tile.collection).images.original(tile.outfit)


def show(
    tile: Tile, portrait: Portrait | None, view: View, key: str, match_view: MatchView
) -> None:
    """Draw a portrait or, without one, the tile's thumbnail. `match_view` searches by the photo."""
    with st.container(key=f"portrait-{key}"):
        if portrait:
            source = portrait.outlined if view.regions == "on" else portrait.plain
            st.html(
                f'<div class="portrait" style="--aspect:{portrait.aspect:.4f}">'
                f'<img src="{source}" alt="The photo that was read">'
                f"{_piece_areas(tile.outfit, portrait, match_view)}</div>"
            )
            return
        st.image(tile.data_url, width="stretch")
        caption = (
            "Its file is out of reach or only in the cloud, or has changed since the last scan."
            if tile.collection
            else "A small copy of it."
        )
        st.caption(caption if tile.photo else "A sketch of the photo.")


def offer_outlines(portrait: Portrait | None, view: View, key: str) -> None:
    """Draw the switch that outlines a portrait's pieces and, while it is on, their legend."""
    if not portrait:
        return
    binding = address.control(
        f"regions-{key}",
        view.regions == "on",
        lambda on: replace(view, regions="on" if on else "off"),
    )
    if st.toggle("Outline the pieces", **binding):
        legend = (
            f"<span>{text.dot(f'rgb{PART_COLOURS[part]}')}"
            f"{REGION_TITLES.get(part.name.lower(), part.name.capitalize())}</span>"
            for part in portrait.overlay.mattes
        )
        st.html(f'<p class="note">{" ".join(legend)}</p>')


def _piece_areas(outfit: Outfit, portrait: Portrait, match_view: MatchView) -> str:
    """Return HTML links in the shapes of the garments. The list of pieces serves a keyboard."""
    links = []
    for region, part in pieces_of(outfit).items():
        if corners := ",".join(f"{x:.2%} {y:.2%}" for x, y in portrait.overlay.outline(part)):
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
