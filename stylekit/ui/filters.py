"""The one control that narrows a selection, and the chips that show what it holds."""

from collections.abc import Callable, Sequence
from html import escape

import streamlit as st

from stylekit.collection import Collection
from stylekit.errors import StylekitError
from stylekit.filters.conditions import Condition
from stylekit.filters.fields import field_called, fields_of, label_of
from stylekit.filters.selection import Selection
from stylekit.ui import address, text
from stylekit.ui.views import Strings, View

_SHOWN = 30

ViewOf = Callable[[Strings], View]  # gives the view that has these conditions


def control(
    title: str, key: str, get_selection: Callable[[], tuple[Collection, Selection]], view_of: ViewOf
) -> None:
    """Draw a button that opens the filters. Nothing is counted until it is opened."""
    box = st.popover(title, icon=":material/filter_list:", key=f"narrow-{key}", on_change="rerun")
    if box.open:
        with box, st.container(width=400, key=f"facets-{key}"), text.errors_in_place():
            _choose(key, *get_selection(), view_of)


def chips(conditions: Sequence[str], view_of: ViewOf) -> str:
    """Return the HTML of a chip for each condition. A click on one takes it away."""
    links = []
    for condition in conditions:
        try:
            label = label_of(Condition.parse(condition))
        except StylekitError:
            label = condition
        without = view_of(tuple(other for other in conditions if other != condition))
        links.append(
            address.link(without, f"{escape(label)} ✕", "chip on", aria_label=f"Remove {label}")
        )
    return "".join(links)


def _choose(key: str, collection: Collection, selection: Selection, view_of: ViewOf) -> None:
    """Draw the choice of a field, its values with their counts, and its limits if it has order."""

    def view_for(new: Selection) -> View:
        return view_of(tuple(map(str, new.conditions)))

    lookbook = collection.lookbook(selection)
    fields = {field.name: field.title for field in fields_of(lookbook)}
    field = st.selectbox(
        "Narrow by",
        fields,
        format_func=fields.__getitem__,
        key=f"field {key} {hash(tuple(fields))}",
    )
    facets = field_called(field).facets(collection.lookbook(selection.for_facets(field)))
    if len(facets) > _SHOWN:
        wanted = st.text_input(
            "Find a value", placeholder=f"Among {len(facets):,}", key=f"find {key} {field}"
        )
        facets = [facet for facet in facets if wanted.strip().casefold() in facet.label.casefold()]
    links = (
        address.link(
            view_for(selection.toggled(facet)),
            f"{escape(facet.label)} <small>({facet.outfits:,})</small>",
            "chip",
            aria_current=str(set(facet.conditions) <= set(selection.conditions)).lower(),
        )
        for facet in facets[:_SHOWN]
    )
    legend = "".join(links) or text.note("There is nothing to choose here.")
    st.html(f'<div class="legend">{legend}</div>')
    if field_called(field).is_ordered(lookbook):
        with (
            st.form(f"range {key} {field}", border=False),
            st.container(horizontal=True, vertical_alignment="bottom", wrap=False),
        ):
            low, high = (st.text_input(title).strip() for title in ("From", "Up to"))
            if not st.form_submit_button("Apply"):
                return
        new = selection.with_limits(field, low, high)
        collection.lookbook(new)  # which refuses a bad limit
        address.go(view_for(new))
