"""Latent Look's navigation and collection picker. Run it with: streamlit run app.py"""

import streamlit as st

from stylekit.errors import StylekitError
from stylekit.ui import jobs, safety, session, text, theme


def main() -> None:
    theme.apply()
    pages = [
        st.Page("pages/styles.py", title="Styles", default=True),
        st.Page("pages/match.py", title="Match a photo"),
        st.Page("pages/mix.py", title="Mix"),
        st.Page("pages/albums.py", title="Albums"),
    ]
    if safety.is_owner():
        pages.append(st.Page("pages/collections.py", title="Collections"))
    page = st.navigation(pages, position="top")
    session.pick_collection()
    jobs.show_progress()
    theme.scroll_up_on_change("page", [page.title, *map(st.query_params.get, ("style", "like"))])
    page.run()


def explain(error: Exception) -> bool:
    """In place of a traceback, which still goes to the terminal."""
    if isinstance(error, StylekitError) and (safety.is_owner() or "/" not in str(error)):
        st.error(text.plain(str(error)))
    else:
        st.error("Something went wrong. Reload the page; the terminal that runs the app says more.")
    return True


# A callable, not a script: with a script, a server first opened at /mix would skip this file.
app = st.App(main, middleware=safety.middleware(), on_script_error=explain)

if __name__ == "__main__":
    app.run()
