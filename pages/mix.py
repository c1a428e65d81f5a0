"""Outfits that blend two or more styles."""

from dataclasses import replace

import streamlit as st

from stylekit.core.ranking import Rows
from stylekit.core.style import Style
from stylekit.core.wording import count
from stylekit.lookbook.mixing import EVEN_WEIGHT, MOST_MIXED
from stylekit.lookbook.tiles import Tile
from stylekit.ui import address, dialog, downloads, grids, session, text
from stylekit.ui.mixing import blend_slider
from stylekit.ui.views import MixView

RESULTS = 12

Mix = dict[Style, int]

view = address.read(MixView)
scope = session.browse(view)
lookbook = scope.lookbook


def view_of(mix: Mix) -> MixView:
    return replace(view, outfit="", mix=tuple((style.id, weight) for style, weight in mix.items()))


def choose_styles(mix: Mix) -> None:
    cards = {style.id: style for style in [*lookbook.by_share, *mix]}
    st.multiselect(
        "Styles to mix",
        cards,
        format_func=lambda style_id: cards[style_id].name,
        max_selections=MOST_MIXED,
        placeholder="Choose two or more styles",
        label_visibility="collapsed",
        select_all=False,
        # The browser knows an option by its label, so other names need another widget.
        **address.control(
            f"styles {hash(tuple(style.name for style in lookbook.styles))}",
            [style.id for style in mix],
            lambda ids: view_of({cards[i]: EVEN_WEIGHT for i in ids}),
        ),
    )
    if not 0 < len(mix) < 3:
        return
    first = next(iter(mix))
    if partners := lookbook.related(first, 4):
        links = (
            address.link(
                view_of(dict.fromkeys((first, other), EVEN_WEIGHT)),
                f"{text.named(other)} · {blends:,}",
                "button small",
                title=f"{count(blends, 'outfit')} with both",
            )
            for other, blends in partners
        )
        st.html(
            f'<div class="partners">{text.note(f"{first.name} goes with")}{"".join(links)}</div>'
        )


def show_outfits(rows: Rows, mix: Mix, key: str, columns: int = 6) -> None:
    def caption(tile: Tile) -> str:
        return text.shares([(style, tile.outfit.theta[style.column]) for style in mix])

    grids.gallery(tiles := scope.tiles(rows), view_of(mix), key, caption, columns)
    if box := downloads.menu(key):
        with box:
            downloads.gallery(
                tiles, (" to " if key == "walk" else " with ").join(s.name for s in mix), key
            )


def show_blend(mix: Mix) -> None:
    with st.container():
        if not any(mix.values()):
            st.info("Every style is at 0. Raise one of them.")
            return
        if not lookbook.any_blends(mix):
            st.info(
                "No outfit here really blends these styles. These come closest; try another mix."
            )
    show_outfits(lookbook.mix(mix, RESULTS), mix, "mix")


@st.fragment
def two_styles(first: Style, second: Style) -> None:
    def mix_at(share: int) -> Mix:
        return {first: 100 - share, second: share}

    mix = lookbook.weights(address.read(MixView).mix)  # the slider changes it, with no page rerun
    total = sum(mix.values())
    settled = 5 * round(20 * mix.get(second, 0) / total) if total else 50
    with st.container(key="blend"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            with st.container(width=84, key="slider-end-first"):
                st.html(grids.emblem(lookbook, first))
            with st.container(key="blend-slider", gap=None):
                ends = st.empty()
                share = blend_slider(
                    first, second, settled, lambda at: address.write(view_of(mix_at(at)))
                )
                ends.html(text.ends((first, 100 - share), (second, share)))
            with st.container(width=84, key="slider-end-second"):
                st.html(grids.emblem(lookbook, second))
        show_blend(mix_at(share))


def several_styles(mix: Mix) -> None:
    keys = {style: f"weight {style.id}" for style in mix}

    def moved(_: int) -> MixView:
        return view_of({style: st.session_state[key] for style, key in keys.items()})

    with st.grid(len(mix), min_column_width=200, gap="medium"):
        for style, key in keys.items():
            name = text.dotted(style.name, style.colour)
            st.slider(name, 0, 100, step=5, **address.control(key, mix[style], moved))
    show_blend(mix)


st.title("Mix")
chosen = lookbook.weights(view.mix)
choose_styles(chosen)
if len(chosen) == 2:
    start, end = chosen
    two_styles(start, end)
    st.subheader(text.plain(f"From {start.name} to {end.name}"))
    show_outfits(lookbook.walk(start, end), chosen, "walk", columns=8)
elif len(chosen) > 2:
    several_styles(chosen)
else:
    st.info("Choose two or more styles above to see the outfits that blend them.")
dialog.show(view, scope)
