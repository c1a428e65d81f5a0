"""Outfits that go with a photo or a sentence."""

import streamlit as st
from PIL import Image
from streamlit.runtime.uploaded_file_manager import UploadedFile

from stylekit.albums import Entry
from stylekit.browse.matching import DEFAULT_ALIKE
from stylekit.browse.ranking import Rows
from stylekit.photos.decoding import decode
from stylekit.sentences import LONGEST_SENTENCE, read_sentence
from stylekit.ui import details, session, text, tiles, uploads
from stylekit.vision.backbones import SIGLIP, fetch_backbones
from stylekit.vision.vocabulary import Word
from stylekit.wording import shared

RESULTS = 12
ALIKE = {
    "Same style, varied pieces": 0.0,
    "Varied": DEFAULT_ALIKE / 2,
    "A bit of both": DEFAULT_ALIKE,
    "Alike": 0.7,
    "Looks most alike": 1.0,
}

collection, lookbook = session.browse()


def how_alike() -> float:
    choice = st.select_slider(
        "From the same style in varied pieces, to what looks most alike",
        list(ALIKE),
        "A bit of both",
        key="alike",
        bind="query-params",
        width=520,
    )
    return ALIKE[choice]


def show_results(rows: Rows, query: list[Word], columns: int) -> None:
    found = tiles.entries(collection, lookbook, rows)
    captions = []
    for entry in found:
        common = ", ".join(shared(query, entry.outfit.words))
        captions.append(text.note(f"Shares {common}" if common else "Shares the overall look"))
    if not found:
        st.info("This collection has no other outfit to compare with. Add photos to it.")
    details.gallery(found, "matches", captions, columns)


def match_outfit(entry: Entry, image: Image.Image | None = None) -> None:
    outfit = entry.outfit
    query, results = st.columns([1, 2.3], gap="medium")
    with query:
        details.show_portrait(entry, image, "query")
        if outfit.top_only:
            st.info("Only the top of this outfit is in the photo, so it is matched on that.")
        details.show_words(outfit)
        details.show_mixture(outfit, lookbook, "query")
    with results:
        show_results(lookbook.similar(outfit, RESULTS, how_alike()), outfit.words, 4)


def match_upload(file: UploadedFile) -> None:
    (photo,) = uploads.read([file], collection, "read_query")
    if photo.outfit:
        match_outfit(Entry(photo.outfit, photo.thumbnail), decode(file.getvalue()).image)
    elif photo.reason:
        st.error(text.plain(f"Could not read {file.name}: {photo.reason}. Try another photo."))
    else:
        st.warning("No outfit was found in this photo. Try one in which the clothes are larger.")


def match_sentence(typed: str) -> None:
    uploads.require_weights_or_owner()
    slot = st.empty()
    fetch_backbones(uploads.progress_in(slot))
    with slot, st.spinner("Reading the sentence. The first one takes a moment."):
        sentence = read_sentence(typed, lookbook)
    rows = lookbook.matches(sentence.theta, sentence.same_look, RESULTS, max(0.25, how_alike()))
    show_results(rows, sentence.words, 6)


def examples() -> None:
    st.subheader("Or try one of these")
    rows = [lookbook.gallery(style)[0] for style in lookbook.by_share[:8]]
    shown = [Entry.of(collection, lookbook.outfit(row)) for row in rows]
    if clicked := tiles.grid(shown, "examples", columns=8, action="Match"):
        session.go("match", like=clicked.outfit.digest)


st.title("Match")
way = st.segmented_control(
    "Start from",
    ["Photo", "Camera", "Sentence"],
    default="Photo",
    required=True,
    label_visibility="collapsed",
)
uploads.announce_download()
upload, typed = None, ""
if way == "Sentence":
    typed = st.text_input(
        "Describe an outfit", max_chars=LONGEST_SENTENCE, placeholder="camel coat with black boots"
    )
    if not SIGLIP.cached("tokenizer.json"):
        st.caption("The first sentence downloads a 34 MB tokenizer from huggingface.co.")
elif way == "Camera":
    upload = st.camera_input("Take a photo of an outfit", width=520)
else:
    upload = st.file_uploader("Drag in a photo of an outfit")

liked = lookbook.rows_of([st.query_params.get("like", "").encode("ascii", "ignore").decode()])
if upload:
    match_upload(upload)
elif typed.strip():
    match_sentence(typed)
elif len(liked) and way == "Photo":
    match_outfit(Entry.of(collection, lookbook.outfit(liked[0])))
else:
    examples()
