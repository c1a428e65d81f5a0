"""What a search understood, as chips, and what it found."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape

import streamlit as st

from stylekit.completing import completions, how_it_is_worn
from stylekit.core.outfit import PLURALS, Outfit, phrase_for
from stylekit.core.vocabulary import Word
from stylekit.core.wording import count, label, piece_phrases
from stylekit.scope import Scope
from stylekit.searching import Hit, Query, Results
from stylekit.searching.lexicon import lexicon_of
from stylekit.searching.parsing import phrase_asking_for
from stylekit.searching.sentence import Sentence
from stylekit.ui import address, downloads, grids, layout, session, text
from stylekit.ui.views import MatchView


def show_chips(sentence: Sentence, view: MatchView, vocabulary: Sequence[Word]) -> None:
    parts = sentence.parsed.parts
    chips = [
        *(
            (w.label, "on" if w.is_wanted else "off", [own.text for own in w.flipped()])
            for w in sentence.wishes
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


_WORN, _PER_REGION = 8, 4


def show(results: Results, view: MatchView, per_page: int, columns: int) -> None:
    """Those that meet only some conditions are set apart."""
    for notice in results.notices:
        st.info(text.plain(notice))
    if not len(results):
        return
    if results.sentence.wishes and results.full:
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
    title = "; ".join(wish.label for wish in results.sentence.wishes) or view.text or "Matches"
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
