"""Outfits that go with a photo or a sentence."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import streamlit as st
from PIL import Image

from stylekit.browse.matching import ALIKE_STEPS
from stylekit.browse.tiles import Tile
from stylekit.core.analysis import turned
from stylekit.core.vocabulary import Word
from stylekit.core.wording import shared
from stylekit.photos.decoding import decode
from stylekit.sentences import LONGEST_SENTENCE
from stylekit.ui import address, details, dialog, grids, people, session, text, uploads
from stylekit.ui.views import Alike, MatchView, Way
from stylekit.vision.analyser import get_analyser
from stylekit.vision.card import CARD

RESULTS, EXAMPLES = 12, 8
ALIKE = dict(zip(get_args(Alike), ALIKE_STEPS, strict=True))

view = address.read(MatchView)
scope = session.browse(view)


def asking(**query: str) -> MatchView:
    """A view of one new query, which replaces any other."""
    return view.to(MatchView, **{"way": view.way, "alike": view.alike, **query})


def how_alike() -> float:
    st.select_slider(
        "From the same style in varied pieces, to what looks most alike",
        list(ALIKE),
        width=520,
        **address.control("alike", view.alike, lambda alike: replace(view, alike=alike)),
    )
    return ALIKE[view.alike]


def show_results(found: Sequence[Tile], query: list[Word], columns: int) -> None:
    def caption(tile: Tile) -> str:
        common = ", ".join(shared(query, tile.outfit.words))
        return text.note(f"Shares {common}" if common else "No piece in common")

    if not found:
        st.info("There is no other outfit here to compare with.")
    grids.gallery(found, view, "matches", caption, columns)


def match_outfit(tile: Tile, image: Image.Image | None = None) -> None:
    if image is None and tile.collection:
        image = session.open_collection(tile.collection).images.original(tile.outfit)
    query, results = st.columns([1, 2.3], gap="medium")
    with query:
        if image and tile.outfit.analysis.others:
            tile = people.choose(tile, image, view, scope.collection)
        outfit = tile.outfit
        details.show_portrait(tile, image, view, "query")
        for caveat in outfit.caveats:
            st.info(caveat)
        details.show_words(outfit)
        details.show_mixture(outfit, scope, view)
    with results:
        show_results(scope.similar(outfit, RESULTS, how_alike()), outfit.words, 4)


def match_upload(batch: uploads.Batch) -> None:
    photo, data = batch.read(scope.collection)[0], batch.uploads[0].data
    if photo.outfit:
        image = turned(decode(data).image, photo.outfit.analysis.turn) if data else None
        match_outfit(Tile(photo.outfit, photo.thumbnail), image)
    elif photo.reason:
        st.error(text.plain(f"Could not read {photo.path}: {photo.reason}. Try another photo."))
    else:
        st.warning("No outfit was found in this photo. Try one in which the clothes are larger.")


def match_sentence() -> None:
    uploads.require_weights_or_owner()
    slot = st.empty()
    get_analyser().fetch(uploads.progress_in(slot))
    alike = how_alike()
    with slot, st.spinner("Reading the sentence. The first one takes a moment."):
        words, found = scope.search(view.text, RESULTS, alike)
    show_results(found, words, 6)


def examples() -> None:
    st.subheader("Or try one of these")
    shown = scope.examples(EXAMPLES)
    links = [
        address.link(asking(way="Photo", like=t.outfit.digest), grids.picture(t)) for t in shown
    ]
    grids.grid(links, "examples", EXAMPLES)


def ask(way: str) -> None:
    file = None
    if way == "Sentence":
        st.text_input(
            "Describe an outfit",
            max_chars=LONGEST_SENTENCE,
            placeholder="camel coat with black boots",
            **address.control("sentence", view.text, lambda typed: asking(text=typed)),
        )
        if CARD.siglip.cached() and not CARD.siglip.cached("tokenizer.json"):
            st.caption("The first sentence downloads a 34 MB tokenizer from huggingface.co.")
    elif way == "Camera" and view.photo:
        address.button(asking(), "Take another photo")
    elif way == "Camera":
        file = st.camera_input("Take a photo of an outfit", uploads.key("camera"), width=520)
    else:
        file = st.file_uploader("Drag in a photo of an outfit", key=uploads.key("query"))
    if file:
        uploads.take([file], lambda token: asking(photo=token))


st.title("Match")
ways = [way for way in get_args(Way) if scope.is_stored or way != "Sentence"]
chosen = view.way if view.way in ways else ways[0]
st.segmented_control(
    "Start from",
    ways,
    required=True,
    label_visibility="collapsed",
    **address.control("way", chosen, lambda way: asking(way=way)),
)
uploads.announce_download()
ask(chosen)
with text.errors_in_place():
    if chosen == "Sentence" and view.text.strip():
        match_sentence()
    elif sent := uploads.find(view.photo):
        match_upload(sent)
    elif view.like and (liked := scope.find(view.like)):
        match_outfit(liked)
    else:
        if view.photo or view.like:
            gone = "That photo is not here. It may have been left out or deleted."
            st.info(uploads.GONE if view.photo else gone)
        examples()
dialog.show(view, scope)
