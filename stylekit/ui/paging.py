"""Pages of a long list."""

from collections.abc import Callable

import streamlit as st

from stylekit.ui import address
from stylekit.ui.views import View


def turn(key: str, count: int, per_page: int, page: int, at: Callable[[int], View]) -> slice:
    """Draws the control, and returns what is on the page. `at` gives the view of another one."""
    pages = max(1, -(-count // per_page))
    page = min(max(1, page), pages)
    if pages > 1:
        with st.container(horizontal_alignment="center"):
            st.pagination(pages, **address.control(key, page, at))
    return slice((page - 1) * per_page, page * per_page)
