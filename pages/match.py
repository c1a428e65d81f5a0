"""The style of a photo or of several, and the outfits that go with a photo or a sentence."""

from typing import get_args

import streamlit as st
from PIL import Image

from stylekit import Outfit, Query, Results, Tile
from stylekit.ui import (
    address,
    details,
    dialog,
    dropzone,
    grids,
    jobs,
    portraits,
    restyling,
    search,
    session,
    text,
    uploads,
    verdicts,
)
from stylekit.ui.views import MatchView, StartFrom

RESULTS, EXAMPLES = 12, 8
HINTS = {
    "": "This, but in green, or with no jacket",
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
    with st.container(
        key="match-controls", horizontal=True, vertical_alignment="bottom", gap="medium"
    ):
        st.html("<h2>Matches</h2>", width="content")
        use, query = search.choose_query(outfit, scope, view)
        results = search_with_sentence(use, query)
    if results is not None and view.text.strip():
        search.show_chips(results.sentence, view, results.lookbook.words)
    if use == "Pieces like it":
        session.choose_source(view, scope, "Look in", "The photos that are open")
    if use == "Goes with":
        for notice in results.sentence.notices if results is not None else ():
            st.info(text.plain(notice))
        search.show_what_goes_with(query, scope, view)
    elif results is not None and (query.piece or view.text.strip() or not scope.source):
        search.show(results, view, RESULTS, 6)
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
    return search.run(lookbook, query)


def match_outfit(tile: Tile, image: Image.Image | None) -> None:
    """Draw a photo with its style and matches or, if a style is chosen, the changes toward that."""
    lookbook = scope.collection.lookbook()
    if style := lookbook.style(view.more):
        restyling.choose_style(scope, view)
        restyling.show(person_in(tile, image), style, scope, view)
        return
    with st.container(key="answer"):  # which sheets/match.css lays out
        photo, sentence, styles, matches, words = (
            st.container(key=f"answer-{part}")
            for part in ("photo", "sentence", "styles", "matches", "words")
        )
    figure = photo.container()
    with photo:
        tile = person_in(tile, image)
    outfit, results = tile.outfit, None
    with sentence:
        verdicts.show_sentence(outfit, scope)
    portrait = portraits.portrait_of(tile, image, "query")
    with figure:
        portraits.show(tile, portrait, view, "query", view)
    with styles:
        verdicts.show_mixture(outfit, scope, view)
        verdicts.show_pieces(outfit, portrait, scope, view)
        if caveats := lookbook.caveats(outfit):
            st.caption(" ".join(caveats))
        restyling.choose_style(scope, view)
    with matches, text.errors_in_place():
        results = show_matches(outfit)
    if scope.collection.is_sample:
        with matches:
            jobs.offer_sample_photos()
    with words:
        details.show_words(
            outfit,
            None if results is None else search.chips_of_photo(outfit, results.sentence, view),
        )
        portraits.offer_outlines(portrait, view, "query")


def person_in(tile: Tile, image: Image.Image | None) -> Tile:
    """Draw the choice among a photo's people, if it has several, and return the one's tile."""
    if image and tile.outfit.analysis.others:
        return details.choose_person(tile, image, view, scope.collection)
    return tile


def match_uploads(batch: uploads.Batch) -> None:
    """Match the uploaded photo, or the one that is picked, or else sum up several."""
    verdicts.wait_for(batch, scope)
    is_several = len(batch.uploads) > 1 and not view.pick
    if is_several and len(album := batch.album(scope.collection)) > 1:
        verdicts.show_several(album, scope, view)
    else:
        match_one(batch)
    if is_several:
        batch.show_uncounted(scope.collection)


def match_one(batch: uploads.Batch) -> None:
    """Match the picked upload or else the first with an outfit, or say why there is none."""
    photos = batch.read(scope.collection)
    for number, photo in enumerate(photos):
        if photo.outfit and view.pick in ("", photo.outfit.digest):
            match_outfit(Tile(photo.outfit, photo.thumbnail), batch.image(number))
            return
    if view.pick:
        st.info("That photo is not among these.")
    elif len(photos) > 1:
        st.warning("No clothes were found in these photos.")
    elif (photo := photos[0]).reason:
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


def search_by_uploads(token: str) -> MatchView:
    """Return the view of photos that have just been taken in."""
    return new_search(photo=token)


def choose_way(has_photo: bool) -> str:
    """Draw the choice of what to start from and, beside it, the ways on from a photo."""
    ways = [way for way in get_args(StartFrom) if scope.is_stored or way != "Sentence"]
    way = view.way if view.way in ways else ways[0]
    with st.container(key="ways", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.segmented_control(
            "Start from",
            ways,
            required=True,
            label_visibility="collapsed",
            **address.control("way", way, lambda way: new_search(way=way)),
        )
        if has_photo and way == "Photo":
            dropzone.show("Another photo", search_by_uploads)
        elif has_photo and way == "Camera":
            address.button(new_search(), "Take another photo")
        if has_photo and view.pick:
            address.button(new_search(photo=view.photo), "Back to all your photos")
    return way


def ask_for_query(way: str) -> None:
    """Draw the sentence box, the camera or the drop zone, and go to the search for any photo."""
    subject = "a piece" if scope.noun == "piece" else "an outfit"
    if way == "Photo":
        dropzone.invite(search_by_uploads)
    elif way == "Sentence":
        search.sentence_box(
            search.sentence_label(subject, scope.lookbook),
            "sentence",
            view,
            lambda typed: new_search(text=typed),
            placeholder="black top, white skirt, no heels",
        )
        uploads.announce_tokenizer_download()
    elif file := st.camera_input(f"Take a photo of {subject}", uploads.key("camera"), width=520):
        uploads.take([file], search_by_uploads)
    uploads.announce_download()


batch = uploads.find(view.photo)
liked = scope.find(view.like) if view.like else None
chosen = choose_way(has_photo=bool(batch or liked))
if chosen == "Sentence" or not (batch or liked):
    ask_for_query(chosen)
with text.errors_in_place():
    if chosen == "Sentence" and view.text.strip():
        match_sentence()
    elif batch:
        match_uploads(batch)
    elif liked:
        match_outfit(liked, portraits.original(liked))
    else:
        if view.photo or view.like:
            gone = "That photo is not here. It may have been left out or deleted."
            st.info(uploads.GONE if view.photo else gone)
        show_examples()
        uploads.warm_up()
dialog.show(view, scope)
