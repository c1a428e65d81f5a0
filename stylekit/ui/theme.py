"""The page's frame. Colours and fonts are in .streamlit/config.toml."""

from pathlib import Path

import streamlit as st

_HERE = Path(__file__).parent


def apply() -> None:
    # Our own icon: one of Streamlit's Material icons would be fetched from Google.
    st.set_page_config("Latent Look", (_HERE / "icon.svg").read_text(encoding="utf-8"), "wide")
    st.html(_HERE / "theme.css")
    for name in ("history", "clicks"):
        run(name, (_HERE / f"{name}.js").read_text(encoding="utf-8"))


def scroll_up_on_change(name: str, view: object, target: str) -> None:
    """Streamlit keeps the scroll position, which would open a new view halfway down."""
    # Even if the target is in sight: a page that is still growing drags any offset along with it.
    run(
        name,
        f"const views = window.views ??= {{}}, view = '{hash(repr(view))}';"
        f"const target = document.querySelector('{target}');"
        f"if (views.{name} !== view && innerHeight / 2 > target?.getBoundingClientRect().top)"
        "  target.scrollIntoView({block: 'center'});"
        f"views.{name} = view",
    )


def run(name: str, script: str) -> None:
    with st.container(key=f"script-{name}"):
        st.html(f"<script>{{\n{script}\n}}</script>", unsafe_allow_javascript=True)
