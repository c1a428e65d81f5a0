"""A client's report, edited beside its preview."""

from dataclasses import replace

import streamlit as st

from stylekit import Drafts
from stylekit.report import Report, page_of, report_file_name
from stylekit.scope import Scope
from stylekit.ui import access, address, dialog, drafting, filters, report_editor, session, text
from stylekit.ui.views import WHOLE_COLLECTION, AlbumsView, ReportView

access.require_owner()
view = address.read(ReportView)
scope = session.browse(view)
album = scope.album
drafts = Drafts(album)


def with_kept_source() -> tuple[ReportView, Scope]:
    """Keep the source that the view names, and return the view and scope with the draft's source.

    An older view, as Back gives, or one from another page, must not undo a choice.
    """
    draft = drafts.load()
    if view.step == len(draft.sources) and draft.supplied_from(view.supply) != draft:
        drafts.update(lambda kept: kept.supplied_from(view.supply))
        draft = drafts.load()
    problem = drafting.source_problem(scope, draft)
    supplied = replace(scope, source=None) if problem else scope.supplied_as(draft)
    name, folder, *where = draft.source if supplied.source or problem else ("", "")
    step = len(draft.sources)
    kept = replace(view, source=name, source_folder=folder, source_where=tuple(where), step=step)
    if problem:
        st.warning(text.plain(f"{problem} Take the condition away to go on. The draft is safe."))
        chips = filters.chips(where, lambda rest: replace(kept, source_where=rest))
        st.html(f'<div class="legend">{chips}</div>')
        st.stop()
    return kept, supplied


view, scope = with_kept_source()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Report for {text.plain(album.title)}")
    if view.album == WHOLE_COLLECTION:  # or else the bar above has it
        address.button(view.to(AlbumsView), "Back to the album")
    name = report_file_name(album, drafts.load())
    drafting.download(lambda: drafting.report_of(scope, drafts.load()), name, "report")
editing, page = st.columns([1, 1.25], gap="large")
with editing:
    if view.where:
        st.caption("This filter has its own draft, apart from the whole album's.")
    draft = drafts.load()
    with st.container(gap="xsmall"):
        session.choose_source(view, scope, "Suggest from", "Choose a source")
        advice = drafting.suggestions(scope, view, draft)
    report = Report(album, advice, draft, session.open_collection)
    section = report_editor.edit(report, drafts, view, scope)
with page:
    drafting.preview(page_of(report), section)
dialog.show(view, scope)
