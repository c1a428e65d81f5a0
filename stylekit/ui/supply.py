"""Choosing the source that an album is supplied from, and narrowing it."""

from dataclasses import replace

import streamlit as st

from stylekit.core.text import printable
from stylekit.scope import Scope
from stylekit.ui import address, filters, session
from stylekit.ui.views import View, Words


def choose(view: View, scope: Scope, title: str, otherwise: str) -> bool:
    """False if none is offered."""
    if not (offered := scope.sources(session.open_collection)):
        return False
    chosen, sources = session.named_source(view, offered), {own.name: own for own in offered}

    def changed(name: str | None) -> View:
        own, folder = (sources[name].collection.name, sources[name].folder) if name else ("", "")
        return replace(view, source=own, source_folder=printable(folder), source_where=())

    def narrowed(where: Words) -> View:
        return replace(view, source_where=where)

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        shown = address.control("source", chosen and chosen.name, changed)
        st.selectbox(title, sources, None, placeholder=otherwise, width=340, **shown)
        if chosen and scope.source and (stock := scope.source.stored):
            filters.control(
                "Filter the source",
                "source",
                lambda: (chosen.collection, stock.selection),
                narrowed,
            )
            if view.source_where:
                st.html(
                    f'<div class="legend">{filters.chips(view.source_where, narrowed)}</div>',
                    width="content",
                )
    return True
