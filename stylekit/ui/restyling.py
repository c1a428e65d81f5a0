"""Shows the fewest changes that move a photo's outfit toward a style."""

import re
from contextlib import suppress
from dataclasses import replace
from html import escape

import streamlit as st

from stylekit.completing import Restyling, Stylist
from stylekit.completing.names import name_of
from stylekit.completing.restyling import MOST_CHANGES, Change
from stylekit.core.ranking import Theta
from stylekit.core.style import Style
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import Tile
from stylekit.scope import Scope
from stylekit.ui import address, boards, clients, grids, session, text
from stylekit.ui.views import MatchView

_ASKS_FOR_MORE = re.compile(r"\bmore\s", re.IGNORECASE)
_STYLES_LISTED = 3


def asked_in(typed: str, scope: Scope, view: MatchView) -> MatchView | None:
    """Return the view for a sentence such as "more edgy", if that names a style."""
    if _ASKS_FOR_MORE.search(typed):
        with suppress(StylekitError):  # it is an ordinary search, such as "more colourful"
            return _toward(scope.stylist().style_meant(typed), view)
    return None


def choose_style(scope: Scope, view: MatchView) -> Style | None:
    """Draw the box in which a style is chosen or typed, and return the view's style, if any."""
    lookbook = scope.collection.lookbook()
    style = lookbook.style(view.more)

    def changed(name: str | None) -> MatchView:
        return _toward(scope.stylist().style_meant(name) if name else None, view)

    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.html('<span class="style-heading">Make it more</span>', width="content")
        st.selectbox(
            "Make it more",
            list(dict.fromkeys(s.name for s in [*lookbook.by_share, style] if s)),
            None,
            placeholder="Choose or type a style",
            label_visibility="collapsed",
            accept_new_options=True,
            width=210,
            **address.control("more", style and style.name, changed),
        )
        if style:
            address.button(_toward(None, view), "Back to the matches", "small")
    return style


def _toward(style: Style | None, view: MatchView) -> MatchView:
    return view.at_start(more=style.id if style else None, changes=0, piece="")


def show(tile: Tile, style: Style, scope: Scope, view: MatchView) -> None:
    """Draw the changes that move a photo's outfit toward a style, and the outfit after them."""
    controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    with controls:
        with st.container(width="content"):
            session.choose_source(view, scope, "Take the pieces from", "The photos that are open")
        stylist = scope.stylist(view.department)
        boards.choose_department(stylist, lambda name: view.at_start(department=name))
    asked = boards.stock_key(stylist, view), tile.outfit.digest, view.person, style
    with boards.asking_for_department():
        most = session.cached("restyle", asked, lambda: stylist.restyle(tile, style, MOST_CHANGES))
        with controls:
            number = _choose_count(most, view)
        if number:
            _show_result(tile, most.first(number), scope, stylist, view)
            return
        st.info(text.plain(f"{most.sentence} Try another style or source."))
    st.html(grids.picture(tile), width=220)


def _choose_count(most: Restyling, view: MatchView) -> int:
    """Draw the slider from one change to several, if there are several, and return its value."""
    number = min(view.changes, len(most.changes)) or most.enough
    if len(most.changes) > 1:
        binding = address.control("changes", number, lambda n: replace(view, changes=n))
        st.slider("Number of changes", 1, len(most.changes), width=260, **binding)
    return number


def _show_result(
    tile: Tile, result: Restyling, scope: Scope, stylist: Stylist, view: MatchView
) -> None:
    text.heading(result.sentence, "")
    photo = f'<img class="board" src="{tile.data_url}" alt="{escape(tile.description)}">'
    before = photo + _mixture("Before", result.theta, result.style, stylist.lookbook)
    after = boards.picture(result.items)
    after += _mixture("After", result.after, result.style, stylist.lookbook)
    with st.container(key="restyled", horizontal=True, gap="medium"):
        st.html(
            f'<div class="restyled"><div class="before">{before}</div>'
            f'<div class="after">{after}</div></div>'
        )
        with st.container(gap="xsmall"):
            changes = "".join(_change(c, result.style, stylist, view) for c in result.changes)
            new = [change.new for change in result.changes if change.new]
            st.html(changes + boards.total(new, stylist))
            with boards.buttons():
                # An upload is not kept, so only what is new can go into a report.
                if items := (result.items if tile.collection else new):
                    clients.add_to_client(items, scope, f"restyled {name_of(*items)}")
                boards.offer_picture(result.items, "restyled", f"More {result.style.name}")


def _mixture(title: str, theta: Theta, wanted: Style, lookbook: Lookbook) -> str:
    """Return the HTML of a mixture's bar and its main styles, with the wanted one first."""
    others = [part for part in lookbook.mixture(theta) if part[0] != wanted]
    parts = [(wanted, float(theta[wanted.column])), *others]
    lines = (f"<li>{text.named(s)}, {share:.0%}</li>" for s, share in parts[:_STYLES_LISTED])
    bar = text.bar(((style.colour, share) for style, share in parts), "palette")
    return f'{bar}<ul class="mixture"><li><b>{title}</b></li>{"".join(lines)}</ul>'


def _change(change: Change, style: Style, stylist: Stylist, view: MatchView) -> str:
    """Return the HTML of one change: the piece, what to do with it, why, and what it costs."""
    item = change.new or change.old
    assert item
    picture = boards.cut_out(item)
    lines = f"<p><b>{escape(change.phrase[:1].upper() + change.phrase[1:])}</b></p>"
    if new := change.new:
        picture = boards.opening(new, view, picture)
        if not new.owned and new.tile.about.name:
            lines += f'<p class="caption">{escape(new.tile.about.name)}</p>'
        lines += boards.offer_of(new, stylist) + text.note(change.reason)
    before, after = change.before[style.column], change.after[style.column]
    lines += f'<p class="note">{text.named(style)}, from {before:.0%} to {after:.0%}</p>'
    return f'<div class="change {change.action}">{picture}<div>{lines}</div></div>'
