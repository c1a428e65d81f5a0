"""Outfits that blend two or more styles."""

import streamlit as st

from stylekit import Style, Tile
from stylekit.ui import address, cards, dialog, downloads, grids, mixing, session, text
from stylekit.ui.views import MixView

RESULTS = 12

view = address.read(MixView)
scope = session.browse(view)
lookbook = scope.lookbook


def show_outfits(tiles: list[Tile], mix: mixing.Mix, key: str, columns: int = 6) -> None:
    """Draw outfits with their shares of the mixed styles, and a menu to download them."""

    def caption(tile: Tile) -> str:
        return text.shares([(style, tile.outfit.theta[style.column]) for style in mix])

    grids.gallery(tiles, mixing.view_of(view, mix), key, caption, columns)
    if box := downloads.menu(key):
        with box:
            downloads.gallery(
                tiles, (" to " if key == "walk" else " with ").join(s.name for s in mix), key
            )


def show_blend(mix: mixing.Mix) -> None:
    """Draw the outfits that best match a mix, and say so if none really blends it."""
    with st.container():
        if not any(mix.values()):
            st.info("Every style is at 0. Raise one of them.")
            return
        if not lookbook.any_blends(mix):
            st.info(
                f"No {lookbook.noun} here really blends these styles. These come closest; "
                "try another mix."
            )
    show_outfits(scope.tiles(lookbook.mix(mix, RESULTS)), mix, "mix")


@st.fragment
def blend_two(first: Style, second: Style) -> None:
    """Draw the slider between two styles, and their blend. Only this reruns during a drag."""

    def mix_at(share: int) -> mixing.Mix:
        return {first: 100 - share, second: share}

    mix = lookbook.weights(address.read(MixView).mix)  # the slider changes it, with no page rerun
    total = sum(mix.values())
    settled = 5 * round(20 * mix.get(second, 0) / total) if total else 50
    with st.container(key="blend"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            with st.container(width=84, key="slider-end-first"):
                st.html(cards.emblem(lookbook, first))
            with st.container(key="blend-slider", gap=None):
                ends = st.empty()
                share = mixing.blend_slider(
                    first,
                    second,
                    settled,
                    lambda percent: address.write(mixing.view_of(view, mix_at(percent))),
                )
                ends.html(text.slider_ends((first, 100 - share), (second, share)))
            with st.container(width=84, key="slider-end-second"):
                st.html(cards.emblem(lookbook, second))
        show_blend(mix_at(share))


def blend_several(mix: mixing.Mix) -> None:
    """Draw a slider for each style, and their blend."""
    keys = {style: f"weight {style.id}" for style in mix}

    def moved(_: int) -> MixView:
        return mixing.view_of(view, {style: st.session_state[key] for style, key in keys.items()})

    with st.grid(len(mix), min_column_width=200, gap="medium"):
        for style, key in keys.items():
            name = text.named_in_markdown(style.name, style.colour)
            st.slider(name, 0, 100, step=5, **address.control(key, mix[style], moved))
    show_blend(mix)


st.title("Mix")
chosen = lookbook.weights(view.mix)
mixing.choose_styles(lookbook, chosen, view)
if len(chosen) == 2:
    start, end = chosen
    blend_two(start, end)
    st.subheader(text.plain(f"From {start.name} to {end.name}"))
    show_outfits(scope.tiles(lookbook.walk(start, end)), chosen, "walk", columns=8)
elif len(chosen) > 2:
    blend_several(chosen)
else:
    st.info(f"Choose two or more styles above to see the {lookbook.noun}s that blend them.")
dialog.show(view, scope)
