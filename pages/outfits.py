"""Outfits that are put together from an album's pieces, a capsule of them, and the saved ones."""

from typing import get_args

import streamlit as st

from stylekit.completing import Stylist
from stylekit.ui import (
    access,
    address,
    boards,
    capsules,
    composing,
    dialog,
    jobs,
    saved,
    session,
    text,
)
from stylekit.ui.mixing import Mix
from stylekit.ui.views import OutfitsTab, OutfitsView

view = address.read(OutfitsView)
scope = session.browse(view)


def show_controls(stylist: Stylist) -> Mix:
    """Draw the controls that outfits and capsules share, and return the chosen styles."""
    composing.choose_wardrobe(scope, view)
    mix = composing.choose_styles(stylist.lookbook, view)
    with st.container(width="content"):
        session.choose_source(view, scope, "Buy from", "Nowhere: use what is here")
    composing.choose_department(stylist, view)
    return mix


def show_outfits(stylist: Stylist) -> None:
    """Draw the boards, under the choice of what they are built round."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        mix = show_controls(stylist)
    composing.show_weights(mix)
    locked = composing.locked_in(view, stylist)
    if locked or stylist.department or not stylist.departments:
        composing.choose_pieces(stylist, locked, view)
    composing.show_locked(stylist, locked, view)
    with boards.asking_for_department():
        composing.show_outfits(scope, stylist, locked, mix, view)


def show_capsule(stylist: Stylist) -> None:
    """Draw a capsule, under the choice of its size and budget."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        mix = show_controls(stylist)
        size, budget = capsules.choose_limits(stylist, view)
    composing.show_weights(mix)
    with boards.asking_for_department():
        capsules.show(scope, stylist, size, budget, mix, view)


st.title("Outfits")
if scope.collection.is_sample and scope.is_stored:
    jobs.offer_sample_photos()
can_save = access.is_owner() and scope.is_stored
tabs = [tab for tab in get_args(OutfitsTab) if can_save or tab != "Saved"]
tab = view.tab if view.tab in tabs else tabs[0]
st.segmented_control(
    "Show",
    tabs,
    required=True,
    label_visibility="collapsed",
    **address.control("tab", tab, lambda tab: view.at_start(tab=tab, swapping="", picking="")),
)
with st.container(key=f"tab-{tabs.index(tab)}"), text.errors_in_place():
    if tab == "Saved":
        saved.show_outfits(scope, view)
        saved.show_learning(scope, view)
    elif tab == "Capsule":
        show_capsule(scope.stylist(view.department))
    else:
        show_outfits(scope.stylist(view.department))
dialog.show(view, scope)
