"""An outfit that is put together, as a card: its board, its pieces, and the owner's buttons."""

import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from stylekit.completing import Saved, Stylist
from stylekit.completing.deck import keys_of, verdicts_by_pieces
from stylekit.completing.ensembles import total_price
from stylekit.completing.names import name_of
from stylekit.errors import DepartmentNeededError
from stylekit.handover.boards import board_png, board_url, item_url
from stylekit.handover.figures import file_name
from stylekit.lookbook.items import Item
from stylekit.store.outfits import StoredOutfit
from stylekit.ui import access, address, downloads, text
from stylekit.ui.views import View

PER_PAGE = 6

_THUMBNAIL = 96, 120


def stock_key(stylist: Stylist, view: View) -> object:
    """Return a cache key that changes with the pieces on offer, but not when an outfit is saved."""
    books = [weakref.ref(book) for book in (stylist.lookbook, stylist.source) if book]
    return books, view.uploads, stylist.department


def picture(items: Sequence[Item]) -> str:
    """Return the HTML of an outfit's board."""
    alt = escape(", ".join(item.phrase for item in items))
    return f'<img class="board" src="{board_url(items)}" alt="{alt}">'


def cut_out(item: Item) -> str:
    """Return the HTML of one piece's picture."""
    return f'<img class="board" src="{item_url(item)}" alt="{escape(item.phrase)}">'


def opening(item: Item, view: View, content: str) -> str:
    """Return HTML that opens a piece's photo over this view."""
    return address.link(replace(view, outfit=item.key.digest), content)


def title_of(item: Item) -> str:
    """Return the table's name for a piece that is for sale, or else what the nets see."""
    return (not item.owned and item.tile.about.name) or item.phrase[:1].upper() + item.phrase[1:]


def price_of(item: Item, stylist: Stylist) -> str:
    """Return the price of a piece that is not owned, or else what sets it apart from the owned."""
    if item.owned:
        return ""
    return stylist.price_text(item.price) or ("" if stylist.is_shop else "To buy")


def offer_of(item: Item, stylist: Stylist) -> str:
    """Return the HTML of the price and link of a piece that is not owned, or else ""."""
    if item.owned:
        return ""
    price, link = price_of(item, stylist), item.tile.about.link
    shop = f'<a href="{escape(link)}" target="_blank" rel="noopener noreferrer">Shop</a>'
    return f'<span class="offer"><b>{escape(price)}</b> {shop if link else ""}</span>'


def piece_row(item: Item, stylist: Stylist, view: View, links: str = "") -> str:
    """Return the HTML of a list item with a piece's picture, name and price, and then `links`."""
    thumbnail = f'<img src="{item_url(item, _THUMBNAIL)}" alt="">'
    name = opening(item, view, escape(title_of(item)))
    about = f'<span class="about">{name}{offer_of(item, stylist)}</span>'
    return f'<li class="piece">{thumbnail}{about}{links}</li>'


def total(items: Sequence[Item], stylist: Stylist) -> str:
    """Return the HTML of what the pieces that are not owned cost, if all of them have a price."""
    if not (price := total_price(items)):
        return ""
    amount = escape(stylist.price_text(price))
    return f'<p class="total">{"Total" if stylist.is_shop else "To buy"} <b>{amount}</b></p>'


def show_pieces(
    items: Sequence[Item], reason: str, stylist: Stylist, view: View, rows: str = ""
) -> None:
    """Draw an outfit's reason, pieces and total. `rows` is HTML in place of the plain list."""
    rows = rows or "".join(piece_row(item, stylist, view) for item in items)
    why = f'<p class="reason">{escape(reason)}</p>' if reason else ""
    st.html(f'{why}<ul class="worn">{rows}</ul>{total(items, stylist)}')


@contextmanager
def cards(key: str, columns: int = 3) -> Iterator[Callable[[object], DeltaGenerator]]:
    """Draw a grid, and provide a function that adds a card to it, under a name."""
    with st.grid(columns, min_column_width=260, gap="medium", key=f"boards-{key}"):
        yield lambda name: st.container(key=f"board-{key}-{name}", gap="xsmall")


class Verdicts:
    """What the owner has made of an album's outfits, and the buttons that change it."""

    def __init__(self, stylist: Stylist, can_keep: bool) -> None:
        self._saved = Saved(stylist) if can_keep and access.is_owner() else None
        self._known = verdicts_by_pieces(stylist) if self._saved else {}

    def _of(self, items: Sequence[Item], verdict: str) -> StoredOutfit | None:
        outfit = self._known.get(keys_of(items))
        return outfit if outfit and outfit.verdict == verdict else None

    def show_if_rejected(self, items: Sequence[Item], key: str) -> bool:
        """Draw a rejected outfit faintly, with a button to undo that. Tell whether it is one."""
        if not (self._saved and (rejected := self._of(items, "rejected"))):
            return False
        st.html(f'<div class="rejected">{picture(items)}</div>')
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption("It will not be offered again.", width="content")
            undo = partial(self._saved.remove, rejected.number)
            st.button("Undo", f"unreject {key}", on_click=undo, size="small")
        return True

    def offer(self, items: Sequence[Item], key: str, can_reject: bool = False) -> None:
        """Draw the button that saves an outfit or undoes that and, if wanted, that to reject it."""
        if not (saved := self._saved):
            return
        key, kept = f"{key} {name_of(*items)}", self._of(items, "saved")

        def toggle() -> None:
            if kept:
                saved.remove(kept.number)
            else:
                saved.add(items)

        def reject() -> None:
            saved.reject(items)

        st.button(
            "Saved" if kept else "Save",
            f"save {key}",
            help="Saved outfits are in this album's report.",
            on_click=toggle,
            type="primary" if kept else "secondary",
            icon=":material/bookmark:",
            size="small",
        )
        if can_reject and not kept:  # undoing that would not bring the saved one back
            st.button("Not this", f"reject {key}", on_click=reject, size="small")


def buttons() -> DeltaGenerator:
    """Return the row for a card's buttons."""
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall")


def offer_picture(items: Sequence[Item], key: str, title: str = "") -> None:
    """Draw a button that downloads a board."""
    name = file_name(title or " and ".join(item.phrase for item in items[:2]), "png")
    make = partial(board_png, items)
    downloads.offer(
        "Board (PNG)", make, name, f"board file {key}", "tertiary", ":material/download:"
    )


def choose_department(stylist: Stylist, changed: Callable[[str], View]) -> None:
    """Draw the choice of a department, if there are several. `changed` gives the view for one."""
    if stylist.departments:
        chosen = stylist.department or None
        binding = address.control("department", chosen, lambda name: changed(name or ""))
        st.segmented_control("Department", stylist.departments, format_func=text.plain, **binding)


@contextmanager
def asking_for_department() -> Iterator[None]:
    """Ask for a department in place of whatever cannot be drawn without one."""
    try:
        yield
    except DepartmentNeededError:
        st.info("Choose a department above. An outfit never mixes them.")
