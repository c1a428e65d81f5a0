"""What a search found."""

import re
from collections.abc import Sequence
from dataclasses import replace
from html import escape

import streamlit as st

from stylekit.completing import completions, how_it_is_worn
from stylekit.core.outfit import PLURALS, phrase_for
from stylekit.core.wording import count, pieces
from stylekit.scope import Scope
from stylekit.searching import Hit, Query, Results
from stylekit.ui import grids, paging, supply, takeaway, text, theme
from stylekit.ui.views import MatchView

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
    on_page = paging.turn(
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
    if box := takeaway.menu("results"):
        with box:
            takeaway.gallery(
                [hit.tile for hit in hits], title, "results", lambda: results.listed(on_page.stop)
            )
    if view.page > 1:
        theme.scroll_up_on_change("results", view.at_start(page=view.page), ".st-key-results li")


def show_what_goes_with(query: Query, scope: Scope, view: MatchView) -> None:
    worn = how_it_is_worn(scope.lookbook, query, _WORN) if scope.is_stored else []
    if not worn and scope.source and scope.stock:
        worn = how_it_is_worn(scope.stock, query, _WORN)
    st.subheader("How it is worn")
    grids.gallery(
        [hit.tile for hit in worn],
        view,
        "worn",
        lambda t: text.note(", ".join(pieces(t.outfit.words, 1))),
        4,
    )
    if not worn:
        st.caption("No whole outfit here has such a piece. Choose a source that has outfits.")
    st.subheader("To complete it")
    supply.choose(view, scope, "Take the pieces from", "The photos that are open")
    found = completions(scope.stock, query, _PER_REGION) if scope.stock else {}
    for region, hits in found.items():
        text.heading(PLURALS[region], "", level=4)
        cells = (
            grids.captioned(hit.tile, view) + text.note(phrase_for(hit.tile.outfit, region))
            for hit in hits
        )
        grids.grid(list(cells), f"with-{region}", 4)
    if (every := [hit.tile for hits in (worn, *found.values()) for hit in hits]) and (
        box := takeaway.menu("with")
    ):
        with box:
            takeaway.gallery(every, "Goes with", "with")
    if not found:
        st.caption("There are no other pieces here to go with it.")


def _grid(hits: Sequence[Hit], results: Results, view: MatchView, key: str, columns: int) -> None:
    cells = [grids.captioned(hit.tile, view) + _reasons(hit, results) for hit in hits]
    grids.grid(cells, key, columns)


def _reasons(hit: Hit, results: Results) -> str:
    query, outfit = results.query, hit.tile.outfit
    if query.toward:
        said = text.shares([(query.toward, outfit.theta[query.toward.column])])
        said += text.note(", ".join(pieces(outfit.words, 1)))
    elif results.piece:
        said = text.note(phrase_for(outfit, results.piece))
    elif hit.shares:
        said = text.note(f"{'Shares' if query.outfit else 'Meets:'} {', '.join(hit.shares)}")
    else:
        said = text.note(
            "No piece in common" if query.outfit else ", ".join(pieces(outfit.words, 1))
        )
    if hit.lacks:
        missed = "; ".join(
            re.sub("^Lacks (no|nothing) ", "Has ", f"Lacks {own}") for own in hit.lacks
        )
        said += f'<p class="note lacks">{escape(missed)}</p>'
    return said
