"""Outfits that blend two or more styles."""

import streamlit as st

from stylekit import Style, Tile
from stylekit.ui import address, dialog, downloads, grids, mixing, put_together, session, text
from stylekit.ui.slider import Slider
from stylekit.ui.views import MixView

view = address.read(MixView)
scope = session.browse(view)
lookbook = scope.lookbook


def offer_mix(mix: mixing.Mix) -> None:
    """Draw the way to a mix's further blends, and the menu that downloads its best."""
    with st.container(key="rest"):  # always there, so that the page below keeps its place
        mixing.show_the_rest(lookbook, mix, view)
    if box := downloads.menu("mix"):
        with box:
            tiles = scope.tiles(lookbook.mix_results(mix).rows)
            downloads.gallery(tiles, " with ".join(style.name for style in mix), "mix")


def show_walk(first: Style, second: Style) -> None:
    """Draw outfits that go by degrees from one style to the other, and a menu to download them."""

    def caption(tile: Tile) -> str:
        return text.shares([(style, tile.outfit.theta[style.column]) for style in (first, second)])

    st.subheader(text.plain(f"From {first.name} to {second.name}"))
    tiles = scope.tiles(lookbook.walk(first, second))
    grids.gallery(tiles, mixing.view_of(view, chosen), "walk", caption, columns=8)
    if box := downloads.menu("walk"):
        with box:
            downloads.gallery(tiles, f"{first.name} to {second.name}", "walk")


def blend_two(mix: mixing.Mix) -> Slider:
    """Draw the slider between two styles, and their blends."""
    (first, second), share = mix, mixing.nearest_stop(mix)
    slider = Slider.between(lookbook, first, second, share, view)
    slider.show(lookbook, share)
    offer_mix({first: 100 - share, second: share})
    return slider


def blend_several(mix: mixing.Mix) -> None:
    """Draw a slider for each style, and their blend."""
    keys = {style: f"weight {style.id}" for style in mix}

    def moved(_: int) -> MixView:
        return mixing.view_of(view, {style: st.session_state[key] for style, key in keys.items()})

    with st.grid(len(mix), min_column_width=200, gap="medium"):
        for style, key in keys.items():
            name = text.named_in_markdown(style.name, style.colour)
            st.slider(name, 0, 100, step=5, **address.control(key, mix[style], moved))
    if not any(mix.values()):
        st.info("Every style is at 0. Raise one of them.")
        return
    mixing.show_results(lookbook, lookbook.mix_results(mix), mixing.view_of(view, mix))
    offer_mix(mix)


st.title("Mix")
chosen = lookbook.weights(view.mix)
mixing.choose_styles(lookbook, chosen, view)
slider = None
if len(chosen) == 2:
    slider = blend_two(chosen)
    made_up = st.container(key="put-together")  # filled last, so that the slider does not wait
    show_walk(*chosen)
elif len(chosen) > 2:
    blend_several(chosen)
else:
    st.info(f"Choose two or more styles above to see the {lookbook.noun}s that blend them.")
ahead = st.container(key="script-ahead")  # before the dialog, which comes and goes
dialog.show(view, scope)
if slider:
    with ahead:
        slider.send_ahead(lookbook)
    with made_up:
        put_together.show(scope, chosen, view)
