"""A capsule on Outfits: its pieces, its shopping list and its outfits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape

import streamlit as st

from stylekit.completing import Capsule, Stylist
from stylekit.completing.deck import why_no_outfits
from stylekit.completing.names import name_of
from stylekit.completing.shopping import NOTHING_TO_BUY
from stylekit.completing.stylist import FEWEST_IN_CAPSULE, MOST_IN_CAPSULE
from stylekit.core.spreadsheets import csv_bytes
from stylekit.core.wording import count
from stylekit.handover.boards import prepare
from stylekit.handover.figures import file_name
from stylekit.scope import Scope
from stylekit.ui import address, boards, clients, downloads, grids, session, text
from stylekit.ui.mixing import Mix
from stylekit.ui.views import OutfitsView

_LARGEST_BUDGET = 10**9 - 1  # that an address holds


def choose_limits(stylist: Stylist, view: OutfitsView) -> tuple[int, int | None]:
    """Draw the number of pieces and, if there are prices, the budget. Return both."""
    size = min(max(view.size, FEWEST_IN_CAPSULE), MOST_IN_CAPSULE)
    binding = address.control("size", size, lambda size: view.at_start(size=size))
    st.number_input("Pieces", FEWEST_IN_CAPSULE, MOST_IN_CAPSULE, width=150, **binding)
    if not ((stylist.source or stylist.is_shop) and stylist.price_text(0)):
        return size, None
    binding = address.control("budget", view.budget, lambda budget: view.at_start(budget=budget))
    st.number_input(
        "Budget", 0, _LARGEST_BUDGET, None, 50, placeholder="No limit", width=190, **binding
    )
    return size, view.budget


def show(
    scope: Scope, stylist: Stylist, size: int, budget: int | None, mix: Mix, view: OutfitsView
) -> None:
    """Draw the capsule, which stays as it is while its outfits are saved."""
    asked = boards.stock_key(stylist, view), size, budget, mix
    with st.spinner("Choosing the pieces"):
        capsule = session.cached("capsule", asked, lambda: stylist.capsule(size, mix, budget))
    if not capsule.items:
        is_budget = budget is not None and stylist.outfits(count=1)
        why = "Try a larger budget." if is_budget else why_no_outfits(stylist, [], mix)
        st.info(text.plain(f"{capsule.sentence} {why}"))
        return
    text.heading(capsule.sentence, "")
    prepare(capsule.items)
    cells = [
        boards.opening(item, view, boards.cut_out(item))
        + text.note(boards.title_of(item))
        + boards.offer_of(item, stylist)
        for item in capsule.items
    ]
    grids.grid(cells, "capsule", 6 if len(cells) in (6, 11, 12) else 8)
    boards.offer_picture(capsule.items, "capsule", "Capsule")
    if capsule.purchases:
        _show_purchases(capsule, scope, stylist, budget, view)
    elif stylist.source:
        st.caption(NOTHING_TO_BUY)
    _show_outfits(capsule, scope, stylist, view)


def _show_purchases(
    capsule: Capsule, scope: Scope, stylist: Stylist, budget: int | None, view: OutfitsView
) -> None:
    """Draw the shopping list, with what each purchase adds and the running total."""
    st.subheader("Shopping list")
    with st.container(key="purchases", gap="xsmall"):
        for purchase in capsule.purchases:
            item, total = purchase.item, escape(stylist.price_text(purchase.total))
            more = f'<span class="adds">{escape(purchase.sentence)}'
            more += f"{text.note(f'Code {item.code}') if item.code else ''}</span>"
            more += f'<span class="so-far"><small>So far</small> {total}</span>' if total else ""
            key = f"purchase-{name_of(item)}"
            with st.container(key=key, horizontal=True, vertical_alignment="center"):
                st.html(f'<ul class="worn">{boards.piece_row(item, stylist, view, more)}</ul>')
                clients.add_to_client([item], scope, key)
        with boards.buttons():
            with st.container(horizontal=True, vertical_alignment="center", width="content"):
                if len(items := [purchase.item for purchase in capsule.purchases]) > 1:
                    clients.add_each_to_client(items, scope, f"purchases {name_of(*items)}")
                downloads.offer(
                    f"List of {count(len(capsule.purchases), 'piece')} to buy (CSV)",
                    lambda: csv_bytes(_shopping_list(capsule, stylist)),
                    file_name("Shopping list", "csv"),
                    "shopping list",
                    icon=":material/download:",
                )
            if capsule.price:
                of = "" if budget is None else f" of {escape(stylist.price_text(budget))}"
                amount = escape(stylist.price_text(capsule.price))
                st.html(f'<p class="total">Total <b>{amount}</b>{of}</p>')


def _shopping_list(capsule: Capsule, stylist: Stylist) -> Iterator[Sequence[object]]:
    """Yield the shopping list's header and rows."""
    yield "piece", "code", "price", "total", "what it adds", "link"
    for purchase in capsule.purchases:
        item = purchase.item
        price, total = stylist.price_text(item.price), stylist.price_text(purchase.total)
        yield (
            boards.title_of(item),
            item.code,
            price,
            total,
            purchase.sentence,
            item.tile.about.link,
        )


def _show_outfits(capsule: Capsule, scope: Scope, stylist: Stylist, view: OutfitsView) -> None:
    st.subheader("Its outfits")
    slot, per_page = st.container(), 8
    on_page = grids.turn_page(
        "page", len(capsule.outfits), per_page, view.page, lambda n: replace(view, page=n)
    )
    verdicts = boards.Verdicts(stylist, scope.is_stored)
    with slot, boards.cards("capsule", per_page // 2) as card:
        for indices in capsule.outfits[on_page]:
            items, key = [capsule.items[i] for i in indices], "-".join(map(str, indices))
            with card(key):
                st.html(boards.picture(items))
                with boards.buttons():
                    verdicts.offer(items, key)
                    clients.add_to_client(items, scope, f"capsule {name_of(*items)}")
                    boards.offer_picture(items, key)
