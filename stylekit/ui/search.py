"""What a search understood, as chips, and what it found."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape
from typing import Any, get_args

import streamlit as st

from stylekit.completing import completions, how_it_is_worn
from stylekit.core.outfit import PLURALS, Outfit, phrase_for, pieces_of
from stylekit.core.vocabulary import Word
from stylekit.core.wording import count, label, piece_phrases, shared_phrases
from stylekit.index.reranking import ALIKE_STEPS, CANDIDATES
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import Tile
from stylekit.scope import Scope
from stylekit.searching import Hit, Query, Results, another_style_for
from stylekit.searching.lexicon import lexicon_of
from stylekit.searching.parsing import phrase_asking_for
from stylekit.searching.sentence import LONGEST_SENTENCE, Sentence
from stylekit.ui import address, downloads, grids, layout, session, text, uploads
from stylekit.ui.views import Alike, MatchView, Use, View

_WORN, _PER_REGION = 8, 4
_ALIKE = dict(zip(get_args(Alike), ALIKE_STEPS, strict=True))


def run(lookbook: Lookbook, query: Query) -> Results:
    """Search under a spinner, after downloading the weights if the query's text needs them."""
    with st.spinner("Searching. The first time takes a moment."):
        if query.text.strip():
            uploads.fetch_weights()
        return Results(lookbook, query)


def sentence_box(
    label: str, key: str, view: MatchView, changed: Callable[[str], View], **options: Any
) -> None:
    """Draw a box for the view's sentence. `changed` gives the view for a new one."""
    binding = address.control(key, view.text, changed)
    st.text_input(label, max_chars=LONGEST_SENTENCE, **options, **binding)


def choose_alike(view: MatchView) -> float:
    """Draw the slider from "same style" to "looks alike", and return its value from 0 to 1."""
    st.select_slider(
        "From the same style in varied pieces, to what looks most alike",
        list(_ALIKE),
        width=520,
        **address.control("alike", view.alike, lambda alike: view.at_start(alike=alike)),
    )
    return _ALIKE[view.alike]


def choose_query(outfit: Outfit, scope: Scope, view: MatchView) -> tuple[str, Query]:
    """Draw the controls of a search by photo, and return (the `Use` of its piece, the query).

    The use is "" for a search by the whole outfit.
    """
    if view.piece not in pieces_of(outfit):
        return "", Query(view.text, outfit, alike=choose_alike(view))
    uses = [use for use in get_args(Use) if scope.is_stored or not use.startswith("Keep")]
    use = view.use if view.use in uses else uses[0]
    st.segmented_control(
        text.plain(f"The {phrase_for(outfit, view.piece)}"),
        uses,
        required=True,
        wrap=True,
        **address.control("use", use, lambda use: view.at_start(use=use)),
    )
    query = Query(view.text, outfit, view.piece)
    if use.startswith("Keep"):
        query = replace(query, **_choose_target(outfit, scope.lookbook, view))
    return use, query


def _choose_target(outfit: Outfit, lookbook: Lookbook, view: MatchView) -> dict[str, Any]:
    """Draw the choice of a style to move toward, and return the `Query` fields that say so."""
    style = lookbook.style(view.toward) or another_style_for(lookbook, outfit, view.piece)
    styles = {style.name: style for style in [*lookbook.by_share, style]}
    percent = min(100, view.amount)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        binding = address.control(
            "toward", style.name, lambda name: view.at_start(toward=styles[name].id)
        )
        st.selectbox("Toward the style", styles, width=240, **binding)
        binding = address.control("amount", percent, lambda amount: view.at_start(amount=amount))
        st.slider("How far", 0, 100, step=10, format="%d%%", width=320, **binding)
    return {"toward": style, "amount": percent / 100}


def show_similar(
    outfit: Outfit, alike: float, scope: Scope, view: MatchView, per_page: int
) -> None:
    """Draw the outfits of an album and its source that are most like this one."""

    def caption(tile: Tile) -> str:
        common = ", ".join(shared_phrases(outfit.words, tile.outfit.words))
        return text.note(f"Shares {common}" if common else "No piece in common")

    slot, others = st.container(), len(scope.album) + len(scope.source or ()) - 1
    on_page = grids.turn_page(
        "page", min(others, CANDIDATES), per_page, view.page, lambda n: replace(view, page=n)
    )
    with slot:
        tiles = scope.similar(outfit, on_page.stop, alike)[on_page]
        grids.gallery(tiles, view, "matches", caption, 4)
        if box := downloads.menu("results"):
            with box:
                downloads.gallery(tiles, "Matches", "results")
        if not tiles:
            st.info("There is no other outfit here to compare with.")


def show_chips(sentence: Sentence, view: MatchView, vocabulary: Sequence[Word]) -> None:
    parts = sentence.parsed.parts
    chips = [
        *(
            (w.label, "on" if w.is_wanted else "off", [own.text for own in w.flipped()])
            for w in sentence.requirements
        ),
        *((f"looks like “{own}”", "look", [f'not "{own}"']) for own in sentence.like),
        *((f"unlike “{own}”", "look", [f'"{own}"']) for own in sentence.parsed.unlike),
        *((f"not checked: “{part.typed}”", "look lacks", []) for part in sentence.parsed.unclear),
    ]
    drawn = []
    for at, (title, kind, opposite) in enumerate(chips):
        flipped, removed = (
            _saying(view, [*parts[:at], *own, *parts[at + 1 :]]) for own in (opposite, [])
        )
        flip = address.link(flipped, "⇄", aria_label=f"Flip {title}", title="The opposite")
        drawn.append(
            f'<span class="chip wish {kind}">{escape(title)}'
            f"{flip if opposite else ''}"
            f"{address.link(removed, '✕', aria_label=f'Remove {title}', title='Remove')}</span>"
        )
    with st.container(key="wishes", horizontal=True, vertical_alignment="center", gap="xsmall"):
        if drawn:
            st.html(f'<div class="legend">{"".join(drawn)}</div>', width="content")
        st.selectbox(
            "Add a word",
            lexicon_of(tuple(vocabulary)).offered,
            None,
            placeholder="Add a word",
            label_visibility="collapsed",
            accept_new_options=True,
            width=170,
            **address.control("add", None, lambda new: _saying(view, [*parts, new or ""])),
        )


def chips_of_photo(outfit: Outfit, sentence: Sentence, view: MatchView) -> Callable[[Word], str]:
    """A click on one of its words asks for that, or stops asking."""
    lexicon, parts = lexicon_of(tuple(outfit.vocabulary)), sentence.parsed.parts

    def chip(word: Word) -> str:
        if not (phrase := phrase_asking_for(word, outfit.words, lexicon)):
            return text.chip(label(word))
        is_asked = phrase in parts
        new = [own for own in parts if own != phrase] if is_asked else [*parts, phrase]
        more = {"aria_current": str(is_asked).lower(), "title": f"Ask for: {phrase}"}
        return address.link(_saying(view, new), escape(label(word)), "chip", **more)

    return chip


def _saying(view: MatchView, parts: Sequence[str]) -> MatchView:
    return view.at_start(text="; ".join(filter(None, parts)))


def show(results: Results, view: MatchView, per_page: int, columns: int) -> None:
    """Those that meet only some conditions are set apart."""
    for notice in results.notices:
        st.info(text.plain(notice))
    if not len(results):
        return
    if results.sentence.requirements and results.full:
        some = f", and {results.partial:,} some" * bool(results.partial)
        meet = "meets" if results.full == 1 else "meet"
        st.caption(f"{count(results.full, 'outfit')} {meet} every condition{some}.")
    shown = st.container(key="results")
    on_page = grids.turn_page(
        "page", len(results), per_page, view.page, lambda n: replace(view, page=n)
    )
    hits = results[on_page]
    full, partial = ([hit for hit in hits if hit.fit == fit] for fit in ("full", "partial"))
    with shown:
        if full:
            _grid(full, results, view, "matches", columns)
        if partial:
            st.subheader("Not fully checked" if results.unchecked else "These meet only some")
            _grid(partial, results, view, "partial", columns)
    title = "; ".join(r.label for r in results.sentence.requirements) or view.text or "Matches"
    if box := downloads.menu("results"):
        with box:
            downloads.gallery(
                [hit.tile for hit in hits], title, "results", lambda: results.listed(on_page.stop)
            )
    if view.page > 1:
        layout.scroll_up_on_change("results", view.at_start(page=view.page), ".st-key-results li")


def show_what_goes_with(query: Query, scope: Scope, view: MatchView) -> None:
    worn = how_it_is_worn(scope.lookbook, query, _WORN) if scope.is_stored else []
    if not worn and scope.source and scope.stock:
        worn = how_it_is_worn(scope.stock, query, _WORN)
    st.subheader("How it is worn")
    grids.gallery(
        [hit.tile for hit in worn],
        view,
        "worn",
        lambda t: text.note(", ".join(piece_phrases(t.outfit.words, 1))),
        4,
    )
    if not worn:
        st.caption("No whole outfit here has such a piece. Choose a source that has outfits.")
    st.subheader("To complete it")
    session.choose_source(view, scope, "Take the pieces from", "The photos that are open")
    found = completions(scope.stock, query, _PER_REGION) if scope.stock else {}
    for region, hits in found.items():
        text.heading(PLURALS[region], "", level=4)
        cells = (
            grids.captioned(hit.tile, view) + text.note(phrase_for(hit.tile.outfit, region))
            for hit in hits
        )
        grids.grid(list(cells), f"with-{region}", 4)
    if (every := [hit.tile for hits in (worn, *found.values()) for hit in hits]) and (
        box := downloads.menu("with")
    ):
        with box:
            downloads.gallery(every, "Goes with", "with")
    if not found:
        st.caption("There are no other pieces here to go with it.")


def _grid(hits: Sequence[Hit], results: Results, view: MatchView, key: str, columns: int) -> None:
    cells = [grids.captioned(hit.tile, view) + _reasons(hit, results) for hit in hits]
    grids.grid(cells, key, columns)


def _reasons(hit: Hit, results: Results) -> str:
    query, outfit = results.query, hit.tile.outfit
    if query.toward:
        said = text.shares([(query.toward, outfit.theta[query.toward.column])])
        said += text.note(", ".join(piece_phrases(outfit.words, 1)))
    elif results.piece:
        said = text.note(phrase_for(outfit, results.piece))
    elif hit.shares:
        said = text.note(f"{'Shares' if query.outfit else 'Meets:'} {', '.join(hit.shares)}")
    else:
        said = text.note(
            "No piece in common" if query.outfit else ", ".join(piece_phrases(outfit.words, 1))
        )
    if hit.lacks:
        missed = "; ".join(
            re.sub("^Lacks (no|nothing) ", "Has ", f"Lacks {own}") for own in hit.lacks
        )
        said += f'<p class="note lacks">{escape(missed)}</p>'
    return said
