"""Outfits that go with a photo or a sentence."""

from typing import get_args

import streamlit as st
from PIL import Image

from stylekit import Outfit, Query, Results, Tile
from stylekit.ui import address, details, dialog, grids, restyling, search, session, text, uploads
from stylekit.ui.views import MatchView, StartFrom

RESULTS, EXAMPLES = 12, 8
HINTS = {
    "": "This, but in green. Or click the photo's words.",
    "Goes with": "What to complete it with, such as: in brown, under 150",
}

view = address.read(MatchView)
scope = session.browse(view)


def new_search(**query: str) -> MatchView:
    """Return the view of a new query, which replaces any other."""
    return view.to(MatchView, **{"way": view.way, "alike": view.alike, **query})


def show_matches(outfit: Outfit) -> Results | None:
    """Draw the controls and the matches of a photo, and return the results of any search.

    With no piece clicked, whole outfits are matched. With one, `use` is the user's choice of
    "Pieces like it", "Goes with" or "Keep this, change the rest".
    """
    use, query = search.choose_query(outfit, scope, view)
    results = search_with_sentence(use, query)
    if use == "Pieces like it":
        session.choose_source(view, scope, "Look in", "The photos that are open")
    if use == "Goes with":
        for notice in results.sentence.notices if results is not None else ():
            st.info(text.plain(notice))
        search.show_what_goes_with(query, scope, view)
    elif results is not None and (query.piece or view.text.strip() or not scope.source):
        search.show(results, view, RESULTS, 4)
    elif query.piece:  # uploads have no pieces to search among
        st.info("Choose a source to look for this piece in.")
    else:  # a whole outfit, matched among uploads, or in an album and its source together
        search.show_similar(outfit, query.alike, scope, view, RESULTS)
    return results


def search_with_sentence(use: str, query: Query) -> Results | None:
    """Draw the box for a change to the query, and search. Return None if nothing is searchable."""
    looks_for_pieces = use in ("Pieces like it", "Goes with")
    lookbook = scope.stock if looks_for_pieces or not scope.is_stored else scope.lookbook
    if not lookbook or not (query.piece or scope.is_stored):
        return None
    search.sentence_box(
        "This, but",
        "but",
        view,
        lambda typed: restyling.asked_in(typed, scope, view) or view.at_start(text=typed),
        placeholder=HINTS.get(use, HINTS[""]),
        label_visibility="collapsed",
    )
    results = search.run(lookbook, query)
    if view.text.strip():
        search.show_chips(results.sentence, view, lookbook.words)
    return results


def match_outfit(tile: Tile, image: Image.Image | None = None) -> None:
    """Draw a photo beside its matches or, if a style is chosen, the changes toward that."""
    if image is None and tile.collection:
        image = session.open_collection(tile.collection).images.original(tile.outfit)
    if style := restyling.choose_style(scope, view):
        restyling.show(person_in(tile, image), style, scope, view)
        return
    left, right = st.columns([1, 2.3], gap="medium")
    with left:
        tile = person_in(tile, image)
        outfit, results = tile.outfit, None
        details.show_portrait(tile, image, view, "query", view)
        for caveat in scope.collection.lookbook().caveats(outfit):
            st.info(caveat)
    with right, text.errors_in_place():
        results = show_matches(outfit)
    with left:
        details.show_words(
            outfit,
            None if results is None else search.chips_of_photo(outfit, results.sentence, view),
        )
        details.show_mixture(outfit, scope, view)


def person_in(tile: Tile, image: Image.Image | None) -> Tile:
    """Draw the choice among a photo's people, if it has several, and return the one's tile."""
    if image and tile.outfit.analysis.others:
        return details.choose_person(tile, image, view, scope.collection)
    return tile


def match_upload(batch: uploads.Batch) -> None:
    """Match an uploaded photo, or say why it cannot be matched."""
    photo = batch.read(scope.collection)[0]
    if photo.outfit:
        match_outfit(Tile(photo.outfit, photo.thumbnail), batch.first_image())
    elif photo.reason:
        st.error(text.plain(f"Could not read {photo.path}: {photo.reason}. Try another photo."))
    else:
        st.warning("No clothes were found in this photo. Try one in which they are larger.")


def match_sentence() -> None:
    """Draw what was understood of the view's sentence, and its results."""
    above = st.container()
    results = search.run(scope.lookbook, Query(view.text, alike=search.choose_alike(view)))
    with above:
        search.show_chips(results.sentence, view, scope.lookbook.words)
    search.show(results, view, 2 * RESULTS, 6)


def show_examples() -> None:
    """Draw some typical outfits, each of which starts a search."""
    st.subheader("Or try one of these")
    tiles = scope.examples(EXAMPLES)
    links = [
        address.link(new_search(way="Photo", like=tile.outfit.digest), grids.picture(tile))
        for tile in tiles
    ]
    grids.grid(links, "examples", EXAMPLES)


def ask_for_query(way: str) -> None:
    """Draw the sentence box, the camera or the uploader, and go to the search for any photo."""
    file, subject = None, "a piece" if scope.noun == "piece" else "an outfit"
    if way == "Sentence":
        search.sentence_box(
            f"Describe {subject}",
            "sentence",
            view,
            lambda typed: new_search(text=typed),
            placeholder="black top, white skirt, no heels, or a product's code or title",
        )
        uploads.announce_tokenizer_download()
    elif way == "Camera" and view.photo:
        address.button(new_search(), "Take another photo")
    elif way == "Camera":
        file = st.camera_input(f"Take a photo of {subject}", uploads.key("camera"), width=520)
    else:
        file = st.file_uploader(f"Drag in a photo of {subject}", key=uploads.key("query"))
    if file:
        uploads.take([file], lambda token: new_search(photo=token))


st.title("Match")
ways = [way for way in get_args(StartFrom) if scope.is_stored or way != "Sentence"]
chosen = view.way if view.way in ways else ways[0]
st.segmented_control(
    "Start from",
    ways,
    required=True,
    label_visibility="collapsed",
    **address.control("way", chosen, lambda way: new_search(way=way)),
)
uploads.announce_download()
ask_for_query(chosen)
with text.errors_in_place():
    if chosen == "Sentence" and view.text.strip():
        match_sentence()
    elif batch := uploads.find(view.photo):
        match_upload(batch)
    elif view.like and (liked := scope.find(view.like)):
        match_outfit(liked)
    else:
        if view.photo or view.like:
            gone = "That photo is not here. It may have been left out or deleted."
            st.info(uploads.GONE if view.photo else gone)
        show_examples()
dialog.show(view, scope)
