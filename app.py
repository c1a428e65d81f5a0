"""The pages of Latent Look, and their frame. Run it with `streamlit run app.py`."""

import streamlit as st

from stylekit.ui import (
    access,
    address,
    autosave,
    bookmarks,
    jobs,
    layout,
    messages,
    session,
    text,
    views,
)
from stylekit.ui.server import lifespan, middleware

IN_MENU: dict[str, type[views.View]] = {
    "Styles": views.StylesView,
    "Match a photo": views.MatchView,
    "Mix": views.MixView,
    "Outfits": views.OutfitsView,
    "Albums": views.AlbumsView,
    "Collections": views.CollectionsView,
}
NOT_IN_MENU: dict[str, type[views.View]] = {
    "Map": views.MapView,
    "Teach": views.TeachView,
    "Findings": views.FindingsView,
    "Compare": views.CompareView,
    "Trends": views.TrendsView,
    "Report": views.ReportView,
}
OWNER_ONLY = ("Collections", "Teach", "Report")


def main() -> None:
    """Draw the frame, and then the page that the address names."""
    layout.apply_theme()
    session.clean_up()
    owner = access.is_owner()
    pages = {
        title: view
        for title, view in (IN_MENU | NOT_IN_MENU).items()
        if owner or title not in OWNER_ONLY
    }
    page = st.navigation(
        [
            st.Page(view.script(), title=title, default=not view.PATH)
            for title, view in pages.items()
        ],
        position="hidden",
    )
    if not access.visible_names():
        st.title("Latent Look")
        st.info("Nothing is shared here yet. Its owner can share a collection on Collections.")
        st.stop()
    address.arrive(pages[page.title])
    notice = bookmarks.follow(pages[page.title])
    view = address.read(pages[page.title])
    layout.show_menu({title: page for title, page in pages.items() if title in IN_MENU}, view)
    jobs.show_progress(view)
    messages.show(view)
    bookmarks.show(notice)
    layout.scroll_up_on_change("page", view.subject, ".brand")
    page.run()


def explain(error: Exception) -> bool:
    """Show a message in place of a traceback, which still goes to the terminal."""
    st.error(text.plain(access.message_of(error)))
    return True


messages.catch_callback_errors()
# A callable, not a script: with a script, a server first opened at /mix would skip this file.
app = st.App(
    main,
    routes=[autosave.ROUTE],
    lifespan=lifespan,
    middleware=middleware(),
    on_script_error=explain,
)

if __name__ == "__main__":
    app.run()
