"""The outfits that Mix puts together where few photos blend two styles."""

import streamlit as st

from stylekit.completing.deck import has_few_blends
from stylekit.completing.names import name_of
from stylekit.errors import DepartmentNeededError, StylekitError
from stylekit.scope import Scope
from stylekit.ui import address, boards, clients, mixing, session, text
from stylekit.ui.views import MixView, OutfitsView

_SHOWN = 4


def show(scope: Scope, chosen: mixing.Mix, view: MixView) -> None:
    """Draw boards in a mix of two styles, at the slider's stop, if it has few real blends."""
    (first, second), share = chosen, mixing.nearest_stop(chosen)
    mix = {first: 100 - share, second: share}
    if not (scope.lookbook.model.reads_pieces and has_few_blends(scope.lookbook.mix_results(mix))):
        return
    more = view.to(OutfitsView, mix=mixing.view_of(view, mix).mix)
    try:
        stylist = scope.stylist()
        asked = boards.stock_key(stylist, view), mix
        outfits = session.cached("mixed", asked, lambda: stylist.outfits((), mix, _SHOWN))
    except DepartmentNeededError:
        address.button(more, "Put such outfits together")
        return
    except StylekitError:  # Outfits says why; Mix works without them
        return
    if not outfits:
        return
    st.subheader("Put together for this mix")
    st.caption(
        text.plain(
            f"Few photos blend {first.name} and {second.name}, so these outfits are put together "
            "from pieces of several."
        )
    )
    with boards.cards("mixed", _SHOWN) as card:
        for number, outfit in enumerate(outfits):
            link = address.link(more, boards.picture(outfit.items) + "<i>Put together</i>", "made")
            shares = text.shares([(style, outfit.theta[style.column]) for style in mix])
            with card(number):
                st.html(link + shares + text.note(outfit.reason))
                clients.add_to_client(outfit.items, scope, f"mixed {name_of(*outfit.items)}")
    address.button(more, "See more on Outfits")
