"""The page's frame. Colours and fonts are in .streamlit/config.toml."""

from pathlib import Path

import streamlit as st

_HERE = Path(__file__).parent


def apply() -> None:
    # Our own icon: one of Streamlit's Material icons would be fetched from Google.
    st.set_page_config("Latent Look", (_HERE / "icon.svg").read_text(encoding="utf-8"), "wide")
    st.html(_HERE / "theme.css")
