"""The findings of a collection or an album: its styles, pieces, combinations and outliers."""

import streamlit as st

from stylekit import Findings
from stylekit.ui import address, album_findings, dialog, session, text
from stylekit.ui.views import WHOLE_COLLECTION, AlbumsView, FindingsView

view = address.read(FindingsView)
scope = session.browse(view)
album = scope.album

with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Findings in {text.plain(album.name)}")
    if view.album == WHOLE_COLLECTION:  # or else the bar above has it
        address.button(view.to(AlbumsView), "Back to the album")
findings = session.cached("findings", (scope.within, album.lookbook), lambda: Findings(album))
album_findings.show_overview(findings)
album_findings.show_styles(findings, view)
for ranking in findings.rankings:
    album_findings.show_ranking(findings, ranking, view)
album_findings.show_unusual(findings, view)
if findings.notices:
    st.caption(text.plain(" ".join(findings.notices)))
with st.expander("How these are found"):
    st.markdown(text.plain(findings.how_to_read))
dialog.show(view, scope)
