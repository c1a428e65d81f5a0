"""The controls that reword or strike each line and photo of a client's report."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape

import streamlit as st

from stylekit.albums.clients import Client
from stylekit.albums.drafts import Drafts
from stylekit.core.draft import LONGEST_LINE, Draft
from stylekit.core.text import listed
from stylekit.core.wording import count
from stylekit.handover.boards import board_url
from stylekit.lookbook.items import Item
from stylekit.report import SECTIONS, Report, usual_title
from stylekit.report.casting import photo_key
from stylekit.report.parts import Board, Entry, Line, ReportPhoto, Section
from stylekit.scope import Scope
from stylekit.ui import address, autosave, boards, drafting, grids, text
from stylekit.ui.views import ReportView

_TABS = {
    "cover": "Cover",
    "about": "In short",
    "pie": "Mix",
    "styles": "Styles",
    "palette": "Palette",
    "signatures": "Signatures",
    "outfits": "Outfits",
    "pieces": "Added pieces",
    "suggestions": "Suggestions",
    "shopping": "Shopping",
}
_IF_EMPTY = {
    "about": "No style, piece or colour recurs clearly enough to be described.",
    "styles": "No photo is left to show a style with.",
    "palette": "No colour could be read in these photos.",
    "signatures": "No piece, such as black boots, clearly recurs in these photos.",
    "outfits": "Save outfits on the Outfits page, or use “Add to a client” under any.",
    "pieces": "Open any photo, and use “Add to a client”.",
    "suggestions": "Choose a source above.",
    "shopping": "It lists what can be bought, and no piece here has a shop's name, price or link.",
}
_BOARD_SIZE = (160, 200)


def edit(report: Report, drafts: Drafts, view: ReportView, scope: Scope) -> str:
    """Draw the choice of a section and that section's controls, and return its name."""
    editor = _Editor(report, drafts, view, scope)
    editor.show_incomplete()
    name = st.pills(
        "Edit",
        _TABS,
        default="cover",
        required=True,
        wrap=True,
        format_func=_TABS.__getitem__,
        key="report-section",
        label_visibility="collapsed",
    )
    with st.container(key=f"editing-{name}", gap="xsmall"):
        if section := next((s for s in report.sections if s.name == name), None):
            editor.show_section(section)
            autosave.listen()
        else:
            drafting.edit(drafts, usual_title(report.album), SECTIONS)
            editor.show_cover()
        editor.offer_photos_back()
    return str(name)


class _Editor:
    """Draws the controls for the parts of one report. Each change is kept at once."""

    def __init__(self, report: Report, drafts: Drafts, view: ReportView, scope: Scope) -> None:
        self._report, self._drafts, self._view, self._scope = report, drafts, view, scope

    def show_cover(self) -> None:
        """Name the sections that are switched on but empty, and draw the cover's controls."""
        report = self._report
        empty = [
            s.name for s in report.sections if s.is_empty and s.name not in report.draft.hidden
        ]
        names = listed([f"“{SECTIONS[name]}”" for name in empty]) if empty else ""
        with st.container():  # always there, so that the controls below keep their place
            if names:
                st.caption(
                    f"Switched on, but empty and so left out: {names}. "
                    "Open a section at the top to see why."
                )
        self._line(self._report.cover.heading, "Heading")
        for line in self._report.cover.lines:
            self._line(line, "Under the photos")
        self._pictures(self._report.cover_photos)

    def show_section(self, section: Section) -> None:
        """Draw a section's heading, lines and entries."""
        if not (section.lines or section.entries):
            why = section.why_empty or _IF_EMPTY[section.name]
            if section.name == "suggestions" and self._scope.source:
                why = "There is nothing from this source yet."
            st.caption(f"**“{SECTIONS[section.name]}” is left out of the report.** {why}")
        elif section.name in self._report.draft.hidden:
            st.caption("This section is switched off, under Cover.")
        else:
            st.caption("Rewrite any line, or untick it to leave it out. We can misread a photo.")
            if section.name == "shopping":
                st.caption("It lists what you add or pin or, until you do, the suggestions.")
            self._line(section.heading, "Heading")
            for line in section.lines:
                self._line(line, "Sentence", is_long=True)
            for entry in section.entries:
                self._entry(entry)
        if section.name == "suggestions" and self._report.draft.changes:
            label = "Bring back what was dropped or swapped"
            self._button(label, "changes", lambda draft: replace(draft, changes=()))

    def show_incomplete(self) -> None:
        """Say what was added and cannot be shown, with a button that forgets what is all gone."""
        with st.container():  # always there, so that the controls below keep their place
            if self._report.notice:
                st.warning(self._report.notice)
            if gone := [outfit.number for outfit in self._report.incomplete if not outfit.items]:
                st.button("Forget what is missing", on_click=self._remove, args=gone, size="small")

    def offer_photos_back(self) -> None:
        """Draw a button that undoes every strike of a photo, if there is any."""
        if struck := {key for key in self._report.draft.struck if key.startswith(photo_key(""))}:
            self._button(
                f"Bring back {count(len(struck), 'photo')}",
                "photos",
                lambda d: replace(d, struck=tuple(key for key in d.struck if key not in struck)),
            )

    def _entry(self, entry: Entry) -> None:
        """Draw an entry. A style's photos go under its lines, and a single picture beside them."""
        is_beside = len(entry.pictures) == 1
        with st.container(key=f"entry-{entry.title.key}", horizontal=is_beside, gap="xsmall"):
            if is_beside:
                self._pictures(entry.pictures, width=96)
            with st.container(gap="xxsmall"):
                self._line(entry.title, "Name", swatch=entry.colour)
                if not entry.title.is_struck:
                    for note in entry.notes:
                        self._line(note, "Caption", is_long=True)
                self._actions(entry)
            if not (is_beside or entry.title.is_struck):
                self._pictures(entry.pictures)

    def _actions(self, entry: Entry) -> None:
        """Draw Pin, Swap and Drop for a suggestion, and Remove for what the user added."""
        if entry.added:
            key = f"remove {entry.added}"
            st.button("Remove", key, on_click=self._remove, args=(entry.added,), size="small")
        if not entry.suggested:
            return
        digest = entry.suggested.outfit.digest
        with st.container(horizontal=True, gap="xxsmall"):
            if digest in self._report.draft.pins:
                self._button("Pinned", digest, lambda draft: draft.unpin(digest), is_on=True)
            else:
                self._button("Pin", digest, lambda draft: draft.pin(digest))
            self._button("Swap", digest, lambda draft: draft.swap(digest))
            self._button("Drop", digest, lambda draft: draft.drop(digest))

    def _line(self, line: Line, role: str, is_long: bool = False, swatch: str = "") -> None:
        """Draw a line's tick and its text box, and a way back to our wording."""

        def keep(is_kept: bool) -> None:
            self._drafts.update(lambda draft: draft.strike(line.key, not is_kept))

        tick = address.showing(
            f"line {line.key} {hash(self._drafts.key)}", not line.is_struck, keep
        )
        row = st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False)
        with row:
            label = f"Keep {text.plain(line.usual or role)}"
            st.checkbox(label, label_visibility="collapsed", **tick)
            if swatch:
                st.html(
                    f'<span class="swatch" style="background:{swatch}"></span>', width="content"
                )
            with autosave.line(self._drafts, line.key, line.usual) as shown:
                shown |= {
                    "max_chars": LONGEST_LINE,
                    "disabled": line.is_struck,
                    "label_visibility": "collapsed",
                }
                if is_long:
                    st.text_area(role, height="content", **shown)
                else:
                    st.text_input(role, live=True, **shown)
            if line.wording != line.usual:
                self._button("Undo", line.key, lambda draft: draft.reword(line.key, None))

    def _pictures(self, pictures: Sequence[ReportPhoto | Board], width: int | None = None) -> None:
        """Draw small pictures. A photo that another can replace has a button that strikes it."""
        if pictures:
            with st.container(horizontal=True, gap="xsmall", width=width or "stretch"):
                for picture in pictures:
                    self._picture(picture)

    def _picture(self, picture: ReportPhoto | Board) -> None:
        with st.container(width=96, gap="xxsmall"):
            if isinstance(picture, Board):
                st.html(_board(picture.items))
                return
            tile, piece = picture.tile, picture.cut_out
            worn = _board([piece]) if piece and not tile.outfit.is_alone else ""
            if not self._scope.find(tile.outfit.digest):
                st.html(worn or grids.picture(tile))
            elif worn and piece:
                st.html(boards.opening(piece, self._view, worn))
            else:
                st.html(grids.tile_link(tile, self._view))
            if picture.key:
                self._button("Not this", picture.key, lambda draft: draft.strike(picture.key))

    def _button(
        self, label: str, key: str, change: Callable[[Draft], Draft], is_on: bool = False
    ) -> None:
        st.button(
            label,
            f"{label} {key}",
            on_click=self._drafts.update,
            args=(change,),
            size="small",
            type="primary" if is_on else "secondary",
        )

    def _remove(self, *numbers: int) -> None:
        client = Client.of(self._scope.collection, self._scope.lookbook.selection)
        for number in numbers:
            client.remove(number)


def _board(items: Sequence[Item]) -> str:
    alt = escape(", ".join(item.phrase for item in items))
    return f'<img class="board" src="{board_url(items, _BOARD_SIZE)}" alt="{alt}">'
