"""The menu that adds a piece or an outfit to a client's report."""

from collections.abc import Callable, Sequence
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from stylekit.albums.clients import Client, OpenCollection, clients_for, why_not_offered
from stylekit.core.text import printable
from stylekit.errors import StylekitError
from stylekit.lookbook.items import Item
from stylekit.lookbook.tiles import Tile
from stylekit.scope import Scope
from stylekit.ui import access, address, session, text
from stylekit.ui.views import WHOLE_COLLECTION, ReportView

_Adding = Callable[[Client, Sequence[Item], OpenCollection], object]

_MOST_BUTTONS = 5  # more clients than this are searched for by name


@st.fragment
def add_to_client(items: Sequence[Item], scope: Scope, key: str) -> None:
    """Draw the owner's menu that adds one piece, or several as an outfit, to a client.

    `key` names what the items are on this page. No client is looked up until the menu is opened.
    """
    if box := _menu(key):
        with box:
            _offer_clients(items, scope, key)


@st.fragment
def add_each_to_client(items: Sequence[Item], scope: Scope, key: str) -> None:
    """Draw the owner's menu that adds some pieces to a client, each by itself."""
    if box := _menu(key, f"Add all {len(items)} to a client"):
        with box:
            _offer_clients(items, scope, key, Client.add_each)


@st.fragment
def add_photo_to_client(tile: Tile, scope: Scope, key: str) -> None:
    """Draw the owner's menu that adds a stored photo's whole outfit, or one piece, to a client."""
    if not (tile.collection and (box := _menu(key))):
        return
    with box, text.errors_in_place():
        items = scope.stylist().items_in(tile)
        choices = {"The whole outfit": items} if len(items) > 1 else {}
        choices |= {f"The {item.phrase}": [item] for item in items}
        chosen = st.radio(
            "What to add",
            choices,
            format_func=text.plain,
            key=f"add-{key}-{tile.outfit.digest}",
            label_visibility="collapsed",
        )
        _offer_clients(choices.get(chosen, []), scope, key)


def _menu(key: str, label: str = "Add to a client") -> DeltaGenerator | None:
    """Draw the menu's button, and return the menu while it is open. A visitor has none."""
    if not access.is_owner():
        return None
    box = st.popover(label, icon=":material/person_add:", key=f"client-{key}", on_change="rerun")
    return box if box.open else None


def _offer_clients(
    items: Sequence[Item], scope: Scope, key: str, add: _Adding = Client.add
) -> None:
    """Draw the clients that may have the items, the open one first, and add to the chosen one."""
    try:
        clients = {c.name: c for c in clients_for(items, session.open_collection)}
    except StylekitError as error:
        st.caption(text.plain(str(error)))
        return
    opened = Client.of(scope.collection, scope.lookbook.selection).name if scope.is_stored else ""
    names = sorted(clients, key=lambda name: name != opened)
    buttons = names if len(names) <= _MOST_BUTTONS else [name for name in names if name == opened]
    chosen = None
    for name in buttons:
        if st.button(
            text.plain(name),
            f"client-{key}-{name}",
            type="primary" if name == opened else "secondary",
            width="stretch",
        ):
            chosen = name
    if others := names[len(buttons) :]:
        label = "Another client" if buttons else "Client"
        other = st.selectbox(label, others, None, key=f"other-client-{key}", placeholder="Name")
        if st.button("Add", f"add-to-other-{key}", disabled=not other):
            chosen = other
    if why := why_not_offered(items, session.open_collection):
        st.caption(text.plain(why))
    if chosen:
        with text.errors_in_place():
            add(clients[chosen], items, session.open_collection)
            _confirm(clients[chosen])


def _confirm(client: Client) -> None:
    album = f"{printable(client.folder)}/" if client.folder else WHOLE_COLLECTION
    link = address.link(
        ReportView(client.collection.name, album), "Open the report", "button small"
    )
    st.html(f'<p role="status">Added to <b>{escape(client.name)}</b>.</p>{link}')
