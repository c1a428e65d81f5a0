"""The boards of Outfits: choosing what they are built round, and locking or swapping pieces."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

import streamlit as st

from stylekit.completing import Ensemble, Stylist
from stylekit.completing.deck import OPTIONAL_KINDS, Deck, keys_of, why_no_outfits, with_piece
from stylekit.completing.names import items_named, name_of
from stylekit.handover.boards import prepare
from stylekit.lookbook import Lookbook
from stylekit.lookbook.items import Item
from stylekit.lookbook.mixing import EVEN_WEIGHT, MOST_MIXED
from stylekit.scope import Scope
from stylekit.ui import address, boards, clients, grids, layout, session, text
from stylekit.ui.mixing import Mix
from stylekit.ui.views import WHOLE_COLLECTION, OutfitsView

KIND_TITLES = {
    "upper": "Tops",
    "lower": "Bottoms",
    "dress": "Dresses",
    "outer": "Outer layers",
    "shoes": "Shoes",
    "bag": "Bags",
}
_ONE_OF = {"outer": "an outer layer", "shoes": "shoes", "bag": "a bag"}
_PIECES_PER_PAGE = 20
_DECKS_KEPT = 20  # for each tab, so that Back shows the same boards


def choose_wardrobe(scope: Scope, view: OutfitsView) -> None:
    """Draw the choice of one folder, such as a client's. Within one, no other is named."""
    if view.album != WHOLE_COLLECTION or not (albums := session.folder_albums(scope.collection)):
        return

    def opened(album: str) -> OutfitsView:
        return OutfitsView(view.collection, album, tab=view.tab)

    binding = address.control("wardrobe", None, opened)
    st.selectbox("Whose pieces", albums, None, placeholder="All folders", width=220, **binding)


def choose_styles(lookbook: Lookbook, view: OutfitsView) -> Mix:
    """Draw the choice of a style or a mix of styles, and return those that have a weight."""
    is_known = any(lookbook.successor(style_id) for style_id, _ in view.mix or ())
    mix = {s: w for s, w in lookbook.weights(view.mix).items() if w} if is_known else {}
    by_id = {style.id: style for style in [*lookbook.by_share, *mix]}
    st.multiselect(
        "Style",
        by_id,
        format_func=lambda style_id: by_id[style_id].name,
        max_selections=MOST_MIXED,
        placeholder="Any, or choose one or more",
        select_all=False,
        width=340,
        # The browser knows an option by its label, so other names need another widget.
        **address.control(
            f"outfit styles {hash(tuple(style.name for style in lookbook.styles))}",
            [style.id for style in mix],
            lambda ids: view.afresh(mix=tuple((i, EVEN_WEIGHT) for i in ids) or None),
        ),
    )
    return mix


def show_weights(mix: Mix) -> None:
    """Draw the share of each style in a mix that came from Mix with unequal weights."""
    if len(set(mix.values())) > 1:
        whole = sum(mix.values())
        parts = (f"<span>{text.named(s)} {weight / whole:.0%}</span>" for s, weight in mix.items())
        st.html(f'<p class="note">{" ".join(parts)}</p>')


def locked_in(view: OutfitsView, stylist: Stylist) -> list[Item]:
    """Return those of the view's locked pieces that are in its album or source."""
    return items_named(stylist, view.locked)


def choose_department(stylist: Stylist, view: OutfitsView) -> None:
    """Draw the choice of a department. Another one unlocks the pieces that are for sale."""
    owned = tuple(name_of(item) for item in locked_in(view, stylist) if item.owned)
    boards.choose_department(stylist, lambda name: view.afresh(department=name, locked=owned))


def choose_pieces(stylist: Stylist, locked: Sequence[Item], view: OutfitsView) -> None:
    """Draw the locked pieces, a chip for each kind, and the pieces of the kind that is open."""
    tally = stylist.tally()
    chips = "".join(
        address.link(
            replace(view, picking="" if kind == view.picking else kind, pieces_page=1),
            f"{title} <small>{tally[kind]:,}</small>",
            "chip",
            aria_current=str(kind == view.picking).lower(),
        )
        for kind, title in KIND_TITLES.items()
        if kind in tally
    )
    lead = "Lock another piece" if locked else "Build round a piece"
    st.html(f'<div class="partners kinds">{text.note(lead)}{chips}</div>')
    with st.container(key="picker"):  # always there, so that the boards keep their place
        if view.picking in tally:
            _show_picker(stylist, locked, tally[view.picking], view)


def _show_picker(stylist: Stylist, locked: Sequence[Item], count: int, view: OutfitsView) -> None:
    slot = st.container()
    on_page = grids.turn_page(
        "pieces page",
        count,
        _PIECES_PER_PAGE,
        view.pieces_page,
        lambda number: replace(view, pieces_page=number),
    )
    prepare(items := stylist.pieces(view.picking, _PIECES_PER_PAGE, on_page.start))
    closed = replace(view, picking="")
    cells = [
        address.link(
            _locking(closed, with_piece(locked, item)), boards.cut_out(item), title=item.phrase
        )
        for item in items
    ]
    with slot:
        grids.grid(cells, "pieces", _PIECES_PER_PAGE // 2)


def show_locked(stylist: Stylist, locked: Sequence[Item], view: OutfitsView) -> None:
    """Draw the pieces that every outfit has, each with a link that unlocks it."""
    rows = "".join(
        boards.piece_row(
            item,
            stylist,
            view,
            address.link(
                _locking(view, [other for other in locked if other is not item]),
                "✕",
                "act",
                aria_label=f"Unlock the {item.phrase}",
            ),
        )
        for item in locked
    )
    html = f'{text.note("In every outfit")}<ul class="worn">{rows}</ul>' if locked else ""
    if len(locked) < len(view.locked):
        html += text.note("A piece in this link is in neither this album nor its source.")
    with st.container(key="locked"):  # always there, so that the boards keep their place
        if html:
            st.html(html)


def show_outfits(
    scope: Scope, stylist: Stylist, locked: Sequence[Item], mix: Mix, view: OutfitsView
) -> None:
    """Draw the view's page of boards, one by one as they are made, or say why there are none."""
    page = max(1, view.page)
    # One more than is shown tells whether there is another page.
    dealt = _deck(stylist, locked, mix, view).deal(stylist, page * boards.PER_PAGE + 1)
    if not dealt:
        st.info(text.plain(why_no_outfits(stylist, locked, mix)))
        return
    page = min(page, (len(dealt) - 1) // boards.PER_PAGE + 1)
    start, stop = (page - 1) * boards.PER_PAGE, page * boards.PER_PAGE
    verdicts = boards.Verdicts(stylist, scope.is_stored)
    with boards.cards("made") as card:
        for number, outfit in enumerate(dealt[start:stop], start + 1):
            with card(number):
                _Board(number, outfit, stylist, locked, mix, view).show(scope, verdicts)
    turned = replace(view, swapping="", picking="")
    with st.container(horizontal=True, horizontal_alignment="center", vertical_alignment="center"):
        if page > 1:
            address.button(replace(turned, page=page - 1), "Previous outfits")
        if len(dealt) > stop:
            address.button(replace(turned, page=page + 1), "More outfits", "primary")
        else:
            st.caption("That is all. Lock a piece or change the style for others.", width="content")
    layout.scroll_up_on_change("boards", page, ".brand")


def _deck(stylist: Stylist, locked: Sequence[Item], mix: Mix, view: OutfitsView) -> Deck:
    """Return this tab's deck for a view. It is made anew only if the pieces may have changed."""
    asked = name_of(*locked), tuple(mix.items()), view.first
    decks: dict[object, Deck] = session.cached("decks", boards.stock_key(stylist, view), dict)
    if asked not in decks:
        if len(decks) == _DECKS_KEPT:
            del decks[next(iter(decks))]
        first = items_named(stylist, [view.first])
        has_locked = first and keys_of(locked) <= keys_of(first)
        decks[asked] = Deck(locked, mix, stylist.ensemble(first) if has_locked else None)
    return decks[asked]


def _locking(view: OutfitsView, locked: Sequence[Item], first: Sequence[Item] = ()) -> OutfitsView:
    """Return the view whose outfits all have the `locked` pieces, and begin with `first`."""
    return view.afresh(locked=tuple(map(name_of, locked)), first=name_of(*first))


class _Board:
    """One numbered board of the page, with any swaps that the view has made in it."""

    def __init__(
        self,
        number: int,
        dealt: Ensemble,
        stylist: Stylist,
        locked: Sequence[Item],
        mix: Mix,
        view: OutfitsView,
    ) -> None:
        self._prefix, self._stylist, self._view = f"{number}:", stylist, view
        self._locked, self._mix = locked, mix
        self._others = tuple(name for name in view.edited if not name.startswith(self._prefix))
        edited = items_named(stylist, (name for name in view.edited if name not in self._others))
        self._outfit = stylist.ensemble(edited) if edited else dealt
        self._items = self._outfit.items

    def show(self, scope: Scope, verdicts: boards.Verdicts) -> None:
        """Draw its card."""
        if verdicts.show_if_rejected(self._items, self._prefix):
            return
        st.html(boards.picture(self._items))
        with boards.buttons():
            verdicts.offer(self._items, self._prefix, can_reject=True)
            clients.add_to_client(
                self._items, scope, f"board {name_of(*self._items)} {self._prefix}"
            )
            boards.offer_picture(self._items, self._prefix)
        rows = "".join(self._row(item) + self._choices(item.kind) for item in self._items)
        rows += self._additions()
        boards.show_pieces(self._items, self._outfit.reason, self._stylist, self._view, rows)

    def _row(self, item: Item) -> str:
        """Return the HTML of a piece, with the links that lock and swap it."""
        others = [piece for piece in self._locked if piece.key != item.key]
        if len(others) < len(self._locked):
            links = address.link(
                _locking(self._view, others, self._items),
                "Locked",
                "act",
                aria_current="true",
                aria_label=f"Unlock the {item.phrase}",
            )
        else:
            locking = _locking(self._view, [*others, item], self._items)
            links = address.link(locking, "Lock", "act", aria_label=f"Lock the {item.phrase}")
            links += self._opener(item.kind, "Swap", f"Swap the {item.phrase}")
        return boards.piece_row(item, self._stylist, self._view, links)

    def _additions(self) -> str:
        """Return the HTML of links that add a kind which the outfit lacks and may be had."""
        worn, owned = {item.kind for item in self._items}, self._stylist.tally()
        lacking = [
            kind
            for kind in OPTIONAL_KINDS
            if kind not in worn and (kind in owned or self._stylist.source)
        ]
        links = "".join(self._opener(k, f"+ {_ONE_OF[k]}", f"Add {_ONE_OF[k]}") for k in lacking)
        return f'<li class="adding">{links}</li>{"".join(map(self._choices, lacking))}'

    def _opener(self, kind: str, label: str, spoken: str) -> str:
        """Return the HTML of a link that opens or closes the choices of a kind."""
        is_open = self._view.swapping == self._prefix + kind
        view = replace(self._view, swapping="" if is_open else self._prefix + kind)
        return address.link(
            view, label, "act", aria_label=spoken, aria_current=str(is_open).lower()
        )

    def _choices(self, kind: str) -> str:
        """Return the HTML of the other pieces of a kind that suit the outfit, if they are open."""
        if self._view.swapping != self._prefix + kind:
            return ""
        prepare(choices := self._stylist.alternatives(self._items, kind, self._mix))
        links = "".join(
            address.link(
                self._wearing(with_piece(self._items, item)),
                boards.cut_out(item) + escape(boards.price_of(item, self._stylist)),
                title=boards.title_of(item),
            )
            for item in choices
        )
        html = f"<div>{links}</div>" if links else text.note("Nothing else goes with the rest.")
        rest = [item for item in self._items if item.kind != kind]
        if kind in OPTIONAL_KINDS and 0 < len(rest) < len(self._items):
            html += address.link(self._wearing(rest), "Go without", "act")
        return f'<li class="choices">{html}</li>'

    def _wearing(self, items: Sequence[Item]) -> OutfitsView:
        """Return the view in which this board has these pieces."""
        edited = *self._others, self._prefix + name_of(*items)
        return replace(self._view, edited=edited, swapping="")
