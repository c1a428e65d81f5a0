"""Outfits that blend two or more styles. The address holds the mix as id-weight_id-weight."""

import re

import streamlit as st

from stylekit.browse.mixing import BLEND
from stylekit.browse.ranking import Rows
from stylekit.lookbook import StyleCard
from stylekit.ui import details, session, text, tiles
from stylekit.ui.slider import blend_slider
from stylekit.wording import count

RESULTS = 12
MOST_STYLES = 5

Mix = dict[StyleCard, int]

collection, lookbook = session.browse()


def read_mix() -> Mix:
    pairs = re.findall(r"(\d+)-(\d{1,3})", st.query_params.get("mix", ""))[:MOST_STYLES]
    mix = {s: min(100, int(w)) for i, w in pairs if (s := session.style_of(lookbook, i))}
    return (
        mix
        if mix or st.query_params.get("mix") == "none"
        else dict.fromkeys(lookbook.best_pair(), 50)
    )


def write_mix(mix: Mix) -> None:
    st.query_params["mix"] = "_".join(f"{s.id}-{weight}" for s, weight in mix.items()) or "none"


def choose_styles(mix: Mix) -> None:
    cards = {style.id: style for style in [*lookbook.by_share, *mix]}
    key = session.in_address("styles", [style.id for style in mix])
    st.multiselect(
        "Styles to mix",
        cards,
        format_func=lambda style_id: cards[style_id].name,
        key=key,
        on_change=lambda: write_mix({cards[i]: 50 for i in st.session_state[key]}),
        max_selections=MOST_STYLES,
        placeholder="Choose two or more styles",
        label_visibility="collapsed",
        select_all=False,
    )
    if 0 < len(mix) < 3:
        first = next(iter(mix))
        with st.container(
            horizontal=True, vertical_alignment="center", gap="xsmall", key="partners"
        ):
            st.caption(f"{text.plain(first.name)} goes with", width="content")
            for other, blends in lookbook.partners(first)[:4]:
                st.button(
                    f"{text.dotted(other.name, other.colour)} · {blends:,}",
                    f"partner-{other.id}",
                    f"{count(blends, 'outfit')} blend the two",
                    on_click=write_mix,
                    args=({first: 50, other: 50},),
                    size="small",
                )


def show_outfits(rows: Rows, styles: list[StyleCard], key: str, columns: int = 6) -> None:
    captions = [text.shares([(s, lookbook.theta[row, s.place]) for s in styles]) for row in rows]
    details.gallery(tiles.entries(collection, lookbook, rows), key, captions, columns)


def show_blend(mix: Mix) -> None:
    wanted = [style.place for style, weight in mix.items() if weight]
    with st.container():
        if not wanted:
            st.info("Every style is at 0. Raise one of them.")
            return
        if (
            len(wanted) > 1
            and not (lookbook.theta[:, wanted].min(1)[lookbook.shown] >= BLEND).any()
        ):
            st.info(
                "No outfit here really blends these styles. These come closest; try another mix."
            )
    show_outfits(lookbook.mix(mix, RESULTS), list(mix), "mix")


@st.fragment
def two_styles(first: StyleCard, second: StyleCard) -> None:
    mix = read_mix()
    total = sum(mix.values())
    settled = 5 * round(20 * mix.get(second, 0) / total) if total else 50
    with st.container(key="blend"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            with st.container(width=84, key="slider-end-first"):
                tiles.emblem(lookbook, first, "first")
            with st.container(gap=None):
                ends = st.empty()
                share = blend_slider(
                    first, second, settled, lambda at: write_mix({first: 100 - at, second: at})
                )
                ends.html(text.ends((first, 100 - share), (second, share)))
            with st.container(width=84, key="slider-end-second"):
                tiles.emblem(lookbook, second, "second")
        show_blend({first: 100 - share, second: share})


def several_styles(mix: Mix) -> None:
    keys = {
        style: session.in_address(f"weight_{style.id}", weight) for style, weight in mix.items()
    }
    with st.grid(len(mix), min_column_width=200, gap="medium"):
        for style, key in keys.items():
            st.slider(
                text.dotted(style.name, style.colour),
                0,
                100,
                step=5,
                key=key,
                on_change=lambda: write_mix({s: st.session_state[k] for s, k in keys.items()}),
            )
    show_blend(mix)


st.title("Mix")
chosen = read_mix()
choose_styles(chosen)
if len(chosen) == 2:
    start, end = chosen
    two_styles(start, end)
    st.subheader(text.plain(f"From {start.name} to {end.name}"))
    show_outfits(lookbook.walk(start, end), [start, end], "walk", columns=8)
elif len(chosen) > 2:
    several_styles(chosen)
else:
    st.info("Choose two or more styles above to see the outfits that blend them.")
