"""Outfits that go with a photo or a sentence."""

from dataclasses import replace
from typing import Any, get_args

import streamlit as st
from PIL import Image

from stylekit.core.analysis import rotated
from stylekit.core.outfit import Outfit, phrase_for, pieces_of
from stylekit.core.wording import shared_phrases
from stylekit.index.reranking import ALIKE_STEPS, CANDIDATES
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import Tile
from stylekit.photos.decoding import decode
from stylekit.searching import Query, Results, another_style_for
from stylekit.searching.sentence import LONGEST_SENTENCE, Sentence
from stylekit.ui import address, details, dialog, downloads, grids, search, session, text, uploads
from stylekit.ui.views import Alike, MatchView, Use, Way
from stylekit.vision.analyser import get_analyser
from stylekit.vision.card import CARD

RESULTS, EXAMPLES = 12, 8
HINTS = {
    "": "This, but in green. Or click the photo's words.",
    "Goes with": "What to complete it with, such as: in brown, under 150",
}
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
        **address.control("alike", view.alike, lambda alike: view.at_start(alike=alike)),
    )
    return ALIKE[view.alike]


def run_search(lookbook: Lookbook, query: Query) -> Results:
    with st.spinner("Searching. The first time takes a moment."):
        if query.text.strip():
            uploads.require_weights_or_owner()
            get_analyser().fetch(uploads.progress_in(st.empty()))
        return Results(lookbook, query)


def toward(outfit: Outfit, piece: str) -> dict[str, Any]:
    lookbook = scope.lookbook
    styles = {style.name: style for style in lookbook.by_share}
    style = lookbook.style(view.toward) or another_style_for(lookbook, outfit, piece)
    styles[style.name] = style
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        shown = address.control(
            "toward", style.name, lambda name: view.at_start(toward=styles[name].id)
        )
        st.selectbox("Toward the style", styles, width=240, **shown)
        shown = address.control(
            "amount", min(100, view.amount), lambda amount: view.at_start(amount=amount)
        )
        st.slider("How far", 0, 100, step=10, format="%d%%", width=320, **shown)
    return {"toward": style, "amount": min(100, view.amount) / 100}


def how_to_use(outfit: Outfit, piece: str) -> tuple[str, Query]:
    uses = [use for use in get_args(Use) if scope.is_stored or not use.startswith("Keep")]
    use = view.use if view.use in uses else uses[0]
    shown = address.control("use", use, lambda use: view.at_start(use=use))
    st.segmented_control(
        text.plain(f"The {phrase_for(outfit, piece)}"), uses, required=True, wrap=True, **shown
    )
    return use, Query(
        view.text, outfit, piece, **toward(outfit, piece) if use.startswith("Keep") else {}
    )


def show_matches(outfit: Outfit) -> Sentence | None:
    """Returns what was understood of the text beside it."""
    use, query = "", Query(view.text, outfit)
    if piece := view.piece * (view.piece in pieces_of(outfit)):
        use, query = how_to_use(outfit, piece)
    else:
        query = replace(query, alike=how_alike())
    lookbook = (
        scope.stock
        if use in ("Pieces like it", "Goes with") or not scope.is_stored
        else scope.lookbook
    )
    found = None
    if lookbook and (piece or scope.is_stored):
        st.text_input(
            "This, but",
            max_chars=LONGEST_SENTENCE,
            placeholder=HINTS.get(use, HINTS[""]),
            label_visibility="collapsed",
            **address.control("but", view.text, lambda typed: view.at_start(text=typed)),
        )
        found = run_search(lookbook, query)
        if view.text.strip():
            search.show_chips(found.sentence, view, lookbook.words)
    if use == "Pieces like it":
        session.choose_source(view, scope, "Look in", "The photos that are open")
    if use == "Goes with":
        for notice in found.sentence.notices if found is not None else ():
            st.info(text.plain(notice))
        search.show_what_goes_with(query, scope, view)
    elif found is not None and (piece or view.text.strip() or not scope.source):
        search.show(found, view, RESULTS, 4)
    elif piece:
        st.info("Choose a source to look for this piece in.")
    else:
        match_album_and_source(outfit, query.alike)
    return found.sentence if found is not None else None


def match_album_and_source(outfit: Outfit, alike: float) -> None:
    def caption(tile: Tile) -> str:
        common = ", ".join(shared_phrases(outfit.words, tile.outfit.words))
        return text.note(f"Shares {common}" if common else "No piece in common")

    shown, most = st.container(), len(scope.album) + len(scope.source or ()) - 1
    on_page = grids.turn_page(
        "page", min(most, CANDIDATES), RESULTS, view.page, lambda n: replace(view, page=n)
    )
    with shown:
        found = scope.similar(outfit, on_page.stop, alike)[on_page]
        grids.gallery(found, view, "matches", caption, 4)
        if box := downloads.menu("results"):
            with box:
                downloads.gallery(found, "Matches", "results")
        if not found:
            st.info("There is no other outfit here to compare with.")


def match_outfit(tile: Tile, image: Image.Image | None = None) -> None:
    if image is None and tile.collection:
        image = session.open_collection(tile.collection).images.original(tile.outfit)
    query, found = st.columns([1, 2.3], gap="medium")
    with query:
        if image and tile.outfit.analysis.others:
            tile = details.choose_person(tile, image, view, scope.collection)
        outfit, sentence = tile.outfit, None
        details.show_portrait(tile, image, view, "query", view)
        for caveat in outfit.caveats:
            st.info(caveat)
    with found, text.errors_in_place():
        sentence = show_matches(outfit)
    with query:
        details.show_words(
            outfit, None if sentence is None else search.chips_of_photo(outfit, sentence, view)
        )
        details.show_mixture(outfit, scope, view)


def match_upload(batch: uploads.Batch) -> None:
    photo, data = batch.read(scope.collection)[0], batch.uploads[0].data
    if photo.outfit:
        image = rotated(decode(data).image, photo.outfit.analysis.turn) if data else None
        match_outfit(Tile(photo.outfit, photo.thumbnail), image)
    elif photo.reason:
        st.error(text.plain(f"Could not read {photo.path}: {photo.reason}. Try another photo."))
    else:
        st.warning("No outfit was found in this photo. Try one in which the clothes are larger.")


def match_sentence() -> None:
    above = st.container()
    found = run_search(scope.lookbook, Query(view.text, alike=how_alike()))
    with above:
        search.show_chips(found.sentence, view, scope.lookbook.words)
    search.show(found, view, 2 * RESULTS, 6)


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
            placeholder="black top, white skirt, no heels",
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
