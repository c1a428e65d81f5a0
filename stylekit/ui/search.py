"""The controls of a search, what it understood, as chips, and what it found."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape
from typing import Any, get_args

import streamlit as st

from stylekit.completing import Stylist, completions, how_it_is_worn
from stylekit.core.outfit import PIECE_TITLES, Outfit, phrase_for, piece_to_search_by, pieces_of
from stylekit.core.vocabulary import Word
from stylekit.core.wording import count, label, piece_phrases
from stylekit.handover.boards import prepare
from stylekit.handover.titles import search_board
from stylekit.index.reranking import ALIKE_STEPS, CANDIDATES
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import Tile
from stylekit.scope import Scope
from stylekit.searching import Hit, Query, Results, another_style_for
from stylekit.searching.captions import particulars
from stylekit.searching.lexicon import lexicon_of
from stylekit.searching.lookup import names_offered
from stylekit.searching.parsing import phrase_asking_for
from stylekit.searching.sentence import LONGEST_SENTENCE, Sentence
from stylekit.ui import address, boards, downloads, grids, layout, session, text, uploads
from stylekit.ui.views import AlikeStep, MatchView, PieceUse, View

_WORN, _PER_REGION = 8, 4
_ALIKE = dict(zip(get_args(AlikeStep), ALIKE_STEPS, strict=True))


def run(lookbook: Lookbook, query: Query) -> Results:
    """Search under a spinner, after downloading the weights if the query's text needs them."""
    with st.spinner("Searching. The first time takes a moment."):
        if query.text.strip():
            uploads.fetch_weights()
        return Results(lookbook, query)


def sentence_label(subject: str, lookbook: Lookbook) -> str:
    """Return the label of the sentence box, which says if it takes a code or a title too."""
    names = " or ".join(names_offered(lookbook.table))
    return f"Describe {subject}" + (f", or type a product's {names}" if names else "")


def sentence_box(
    label: str, key: str, view: MatchView, changed: Callable[[str], View], **options: Any
) -> None:
    """Draw a box for the view's sentence. `changed` gives the view for a new one."""
    binding = address.control(key, view.text, changed)
    st.text_input(label, max_chars=LONGEST_SENTENCE, **options, **binding)


def choose_alike(view: MatchView) -> float:
    """Draw the slider from "same style" to "looks alike", and return its value from 0 to 1."""
    st.select_slider(
        "From varied pieces to the most alike",
        list(_ALIKE),
        width=280,
        **address.control("alike", view.alike, lambda alike: view.at_start(alike=alike)),
    )
    return _ALIKE[view.alike]


def choose_query(outfit: Outfit, scope: Scope, view: MatchView) -> tuple[str, Query]:
    """Draw the controls of a search by photo, and return (the `PieceUse` of its piece, the query).

    The use is "" for a search by the whole outfit.
    """
    if view.piece not in pieces_of(outfit):
        if not (scope.is_stored and (alone := piece_to_search_by(outfit))):
            return "", Query(view.text, outfit, alike=choose_alike(view))
        view = replace(view, piece=alone)
    has_a_rest = scope.is_stored and scope.noun != "piece"
    uses = [use for use in get_args(PieceUse) if has_a_rest or not use.startswith("Keep")]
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
    binding = address.control(
        "toward", style.name, lambda name: view.at_start(toward=styles[name].id)
    )
    st.selectbox("Toward the style", styles, width=180, **binding)
    binding = address.control("amount", percent, lambda amount: view.at_start(amount=amount))
    st.slider("How far", 0, 100, step=10, format="%d%%", width=160, **binding)
    return {"toward": style, "amount": percent / 100}


def show_similar(
    outfit: Outfit, alike: float, scope: Scope, view: MatchView, per_page: int
) -> None:
    """Draw the outfits of an album and its source that are most like this one."""

    slot, others = st.container(), len(scope.album) + len(scope.source or ()) - 1
    on_page = grids.turn_page(
        "page", min(others, CANDIDATES), per_page, view.page, lambda n: replace(view, page=n)
    )
    with slot:
        tiles = scope.similar(outfit, on_page.stop, alike)[on_page]
        notes = _particulars(outfit, tiles)
        cells = [grids.captioned(t, view) + note for t, note in zip(tiles, notes, strict=True)]
        grids.grid(cells, "matches")
        if box := downloads.menu("results"):
            with box:
                downloads.gallery(tiles, "Matches", "results")
        if not tiles:
            st.info(f"There is no other {scope.noun} here to compare with.")


def show_chips(sentence: Sentence, view: MatchView, vocabulary: Sequence[Word]) -> None:
    """Draw a chip for each part of a sentence, to flip or remove it, and a box to add a word."""
    parts = sentence.parsed.parts
    chips = [  # (title, CSS class, the parts of a sentence that say the opposite)
        *(
            (
                asked.label,
                "on" if asked.is_wanted else "off",
                [part.text for part in asked.flipped()],
            )
            for asked in sentence.requirements
        ),
        *((f"looks like “{phrase}”", "look", [f'not "{phrase}"']) for phrase in sentence.like),
        *((f"unlike “{phrase}”", "look", [f'"{phrase}"']) for phrase in sentence.parsed.unlike),
        *((f"not checked: “{part.typed}”", "look lacks", []) for part in sentence.parsed.unclear),
    ]
    markup = []
    for index, (title, kind, opposite) in enumerate(chips):
        flipped = _with_sentence(view, [*parts[:index], *opposite, *parts[index + 1 :]])
        removed = _with_sentence(view, [*parts[:index], *parts[index + 1 :]])
        flip = address.link(flipped, "⇄", aria_label=f"Flip {title}", title="The opposite")
        markup.append(
            f'<span class="chip wish {kind}">{escape(title)}'
            f"{flip if opposite else ''}"
            f"{address.link(removed, '✕', aria_label=f'Remove {title}', title='Remove')}</span>"
        )
    with st.container(key="wishes", horizontal=True, vertical_alignment="center", gap="xsmall"):
        if markup:
            st.html(f'<div class="legend">{"".join(markup)}</div>', width="content")
        st.selectbox(
            "Add a word",
            lexicon_of(tuple(vocabulary)).offered,
            None,
            placeholder="Add a word",
            label_visibility="collapsed",
            accept_new_options=True,
            width=170,
            **address.control("add", None, lambda new: _with_sentence(view, [*parts, new or ""])),
        )


def chips_of_photo(outfit: Outfit, sentence: Sentence, view: MatchView) -> Callable[[Word], str]:
    """Return a function that gives the HTML chip for each of a photo's words.

    A click on a chip adds that word to the sentence, or takes it out.
    """
    lexicon, parts = lexicon_of(tuple(outfit.vocabulary)), sentence.parsed.parts

    def chip(word: Word) -> str:
        if not (phrase := phrase_asking_for(word, outfit.words, lexicon)):
            return text.chip(label(word))
        is_asked = phrase in parts
        new = [part for part in parts if part != phrase] if is_asked else [*parts, phrase]
        attributes = {"aria_current": str(is_asked).lower(), "title": f"Ask for: {phrase}"}
        return address.link(_with_sentence(view, new), escape(label(word)), "chip", **attributes)

    return chip


def _with_sentence(view: MatchView, parts: Sequence[str]) -> MatchView:
    """Return the view whose sentence is made of these parts."""
    return view.at_start(text="; ".join(filter(None, parts)))


def show(results: Results, view: MatchView, per_page: int, columns: int) -> None:
    """Draw the view's page of results. Those that meet only some conditions are set apart."""
    for notice in results.notices:
        st.info(text.plain(notice))
    if not len(results):
        return
    if named := results.lookbook.shots.count(results.named):
        first = ", shown first" if results.sentence else ""
        st.caption(f"Found by name: {count(named, results.lookbook.noun)}{first}.")
    if results.sentence.requirements and results.full:
        partly = f", and {results.partial:,} some" if results.partial else ""
        meet = "meets" if results.full == 1 else "meet"
        st.caption(f"{count(results.full, results.lookbook.noun)} {meet} every condition{partly}.")
    slot = st.container(key="results")
    on_page = grids.turn_page(
        "page", len(results), per_page, view.page, lambda n: replace(view, page=n)
    )
    hits = results[on_page]
    full, partial = ([hit for hit in hits if hit.fit == fit] for fit in ("full", "partial"))
    with slot:
        if full:
            _show_hits(full, results, view, "matches", columns)
        if partial:
            st.subheader("Not fully checked" if results.unchecked else "These meet only some")
            _show_hits(partial, results, view, "partial", columns)
    if box := downloads.menu("results"):
        on_board, title = search_board(results, hits)
        tiles = [hit.tile for hit in on_board]
        with box:
            downloads.gallery(tiles, title, "results", lambda: results.listed(on_page.stop))
    if view.page > 1:
        layout.scroll_up_on_change("results", view.at_start(page=view.page), ".st-key-results li")


def show_what_goes_with(query: Query, scope: Scope, view: MatchView) -> None:
    """Draw outfits in which the query's piece is worn, and pieces that would complete it."""
    worn = how_it_is_worn(scope.lookbook, query, _WORN) if scope.is_stored else []
    if not worn and scope.source and scope.stock:
        worn = how_it_is_worn(scope.stock, query, _WORN)
    st.subheader("How it is worn")
    grids.gallery(
        [hit.tile for hit in worn],
        view,
        "worn",
        lambda tile: text.note(", ".join(piece_phrases(tile.outfit.words, 1))),
        4,
    )
    if not worn:
        st.caption("No photo of a whole outfit here has such a piece.")
    st.subheader("To complete it")
    session.choose_source(view, scope, "Take the pieces from", "The photos that are open")
    by_region = completions(scope.stock, query, _PER_REGION) if scope.stock else {}
    for region, hits in by_region.items():
        text.heading(PIECE_TITLES[region], "", level=4)
        _show_completions(hits, region, scope, view)
    tiles = [hit.tile for hits in (worn, *by_region.values()) for hit in hits]
    if tiles and (box := downloads.menu("with")):
        with box:
            downloads.gallery(tiles, "Goes with", "with")
    if not by_region:
        st.caption("There are no other pieces here to go with it.")


def _show_completions(hits: Sequence[Hit], region: str, scope: Scope, view: MatchView) -> None:
    """Draw the piece that is meant of each hit, cut out of its photo, and why it goes."""
    assert scope.stock
    stylist = Stylist(scope.stock)
    prepare(items := [item for hit in hits for item in stylist.items_in(hit.tile, region)])
    cells = [
        boards.opening(item, view, boards.cut_out(item))
        + (grids.caption_of(hit.tile) or f'<p class="caption">{escape(item.phrase)}</p>')
        + text.note(hit.tile.reason)
        for hit, item in zip(hits, items, strict=True)
    ]
    grids.grid(cells, f"with-{region}", 4)


def _show_hits(
    hits: Sequence[Hit], results: Results, view: MatchView, key: str, columns: int
) -> None:
    notes = _particulars(results.query.outfit, [hit.tile for hit in hits])
    cells = [
        grids.captioned(hit.tile, view) + _why_it_matches(hit, results, note)
        for hit, note in zip(hits, notes, strict=True)
    ]
    grids.grid(cells, key, columns)


def _particulars(query: Outfit | None, tiles: Sequence[Tile]) -> list[str]:
    """Return the HTML of what is particular to each match. A product's own caption says that."""
    captions = particulars(query.words if query else [], [tile.outfit.words for tile in tiles])
    return [
        "" if _has_own_caption(tile) else text.note(caption)
        for tile, caption in zip(tiles, captions, strict=True)
    ]


def _has_own_caption(tile: Tile) -> bool:
    return bool(tile.about.category and tile.about.caption)


def _why_it_matches(hit: Hit, results: Results, particular: str) -> str:
    """Return the HTML below a hit: what it has, and what it lacks of the query."""
    query, outfit = results.query, hit.tile.outfit
    if query.toward:
        html = text.shares([(query.toward, outfit.theta[query.toward.column])])
        html += text.note(", ".join(piece_phrases(outfit.words, 1)))
    elif results.piece and not _has_own_caption(hit.tile):
        html = text.note(phrase_for(outfit, results.piece))
    elif hit.lacks and hit.shares and not query.outfit:
        html = text.note(f"Meets: {', '.join(hit.shares)}")
    else:
        html = particular
    if hit.lacks:
        missed = "; ".join(
            re.sub("^Lacks (no|nothing) ", "Has ", f"Lacks {wish}") for wish in hit.lacks
        )
        html += f'<p class="note lacks">{escape(missed)}</p>'
    return html
