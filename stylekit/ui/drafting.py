"""The controls of a report's draft, and its preview. Every change is kept at once."""

import json
import time
import weakref
from collections.abc import Callable, Mapping
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from stylekit.advice import advise, departments_of
from stylekit.albums import Album
from stylekit.albums.drafts import Drafts, logo_of
from stylekit.core.draft import LONGEST_NOTES, LONGEST_TITLE, Draft
from stylekit.errors import StylekitError
from stylekit.lookbook.tiles import Tile
from stylekit.report import album_report
from stylekit.scope import Scope
from stylekit.store.outfits import StoredOutfits
from stylekit.ui import address, autosave, downloads, layout, session, text, uploads
from stylekit.ui.views import View

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_LAST_EDIT_SECONDS = 0.4


def edit(drafts: Drafts, usual_title: str, sections: Mapping[str, str]) -> Draft:
    """Show the controls for a draft's title, name, logo, notes and sections, and return it."""
    draft = drafts.load()

    def change(**changed: Any) -> None:
        drafts.update(lambda draft: replace(draft, **changed))

    with autosave.field(drafts, "title") as shown:
        st.text_input("Title", max_chars=LONGEST_TITLE, placeholder=usual_title, live=True, **shown)
    with autosave.field(drafts, "author") as shown:
        st.text_input("Your name", max_chars=LONGEST_TITLE, live=True, **shown)
    if draft.logo:
        st.html(f'<img class="logo" alt="Your logo" src="data:image/png;base64,{draft.logo}">')
        st.button("Remove the logo", on_click=lambda: change(logo=""))
    elif file := st.file_uploader("Your logo", key=uploads.key("logo"), max_upload_size=20):
        with text.errors_in_place():
            change(logo=logo_of(file.getvalue()))
            uploads.clear_widgets()
            st.rerun()
    with autosave.field(drafts, "notes") as shown:
        st.text_area("Notes", max_chars=LONGEST_NOTES, height=150, **shown)
    autosave.listen()
    st.pills(
        "Sections",
        sections,
        selection_mode="multi",
        wrap=True,
        format_func=sections.__getitem__,
        **address.showing(
            f"sections-{hash(drafts.key)}",
            [key for key in sections if key not in draft.hidden],
            lambda shown: change(hidden=tuple(key for key in sections if key not in shown)),
        ),
    )
    st.caption("The draft is kept as you go.")
    return draft


def source_problem(scope: Scope, draft: Draft) -> str:
    """Say why the filter on a draft's source no longer works, or return "" if it does."""
    try:
        if draft.source[2:]:
            scope.supplied_as(draft)
    except StylekitError as error:
        return str(error)
    return ""


def suggestions(scope: Scope, view: View, draft: Draft) -> dict[str, list[Tile]]:
    """Return the suggestions from a scope's source. If it has several departments, ask which."""
    if not scope.source:
        return {}
    if not (departments := departments_of(scope.source)):
        return _advice(scope.album, scope.source, view, draft)
    chips = "".join(
        address.link(
            view.with_source(view.source, view.source_folder, (*view.source_where, str(condition))),
            escape(name),
            "button",
        )
        for name, condition in departments.items()
    )
    st.html(f'<p>Which department should they come from?</p><div class="legend">{chips}</div>')
    return {}


def _advice(album: Album, source: Album, view: View, draft: Draft) -> dict[str, list[Tile]]:
    """Return `advise`'s answer, which is kept while the report's words are being edited."""
    books = [book for book in (album.stored or album.lookbook, source.stored) if book]
    states = [(weakref.ref(book), StoredOutfits(book.snapshot.database).state) for book in books]
    key = states, view.uploads, len(album), draft.pins, draft.changes
    return session.cached(
        "advice", key, lambda: advise(album, source, draft, session.open_collection)
    )


def report_of(scope: Scope, draft: Draft) -> str:
    """Return an album's report with the suggestions of its draft's source, as it is downloaded.

    It has none while that source's department is still to be chosen.
    """
    album, source = scope.album, scope.supplied_as(draft).source
    advice = advise(album, source, draft) if source and not departments_of(source) else {}
    return album_report(album, advice, draft)


def download(
    make: Callable[[], str], name: str, key: str, label: str = "Download the report"
) -> None:
    """Show a download button. `make` runs at the click, once any typed text has been kept."""

    def made() -> str:
        time.sleep(_LAST_EDIT_SECONDS)  # the last keys may still be on their way
        return make()

    downloads.offer(label, made, name, key, icon=":material/download:")


def preview(page: str, section: str = "") -> None:
    """Show a report in a frame, which keeps its place, and turns to a `section` that is new.

    The frame shares the app's origin, so it may run and fetch nothing.
    """
    policy = f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    with st.container(key="preview"):
        st.iframe(page.replace("<title>", policy + "<title>", 1), height=900, alt="The report")
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    layout.run_script("preview", f"{script}\nturnPreviewTo({json.dumps(section)})")
