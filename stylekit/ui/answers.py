"""The "Yes" and "Not this" buttons under photos. No answer is lost, and no photo moves."""

import threading
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import streamlit as st

from stylekit.collection import Collection
from stylekit.core.fit import DIGEST, Digests
from stylekit.core.lessons import Lesson
from stylekit.core.style import Style
from stylekit.core.vocabulary import Word
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import Tile
from stylekit.scope import Scope
from stylekit.teaching import Teacher, effect_of, least_sure, outfits_with
from stylekit.teaching.refining import members, subject_of
from stylekit.ui import grids, messages, teaching
from stylekit.ui.views import TeachView

QUESTIONS = 6

_HERE = Path(__file__).parent
_KEY = "answer sheet"


@dataclass
class AnswerSheet:
    """The photos that one tab has laid out to be judged, and how far its answers have got.

    The photos keep their places while they are answered. Streamlit starts a run for each answer
    without waiting for the last, so lessons are given under `lock`.
    """

    collection: Collection
    taught: Style | Word
    view: TeachView
    lock: threading.Lock = field(default_factory=threading.Lock)
    questions: Digests | None = None
    gallery: Digests | None = None
    lessons_state: str | None = None  # when the gallery was laid out, or last answered
    confirmed: int = 0  # the id of the last answer that was taken
    outcome: tuple[Lesson, str] | None = None  # of that answer, until it has been shown
    error: StylekitError | None = None

    def take(self, answers: list[dict[str, object]]) -> None:
        """Give a lesson for each answer that has not been taken yet, in order."""
        with self.lock:
            for answer in answers:
                number = answer["id"]
                if isinstance(number, int) and number > self.confirmed:
                    self.confirmed = number
                    try:
                        self._teach(str(answer["photo"]), bool(answer["yes"]))
                    except StylekitError as error:
                        self.error = error

    def lay_out(self, lookbook: Lookbook, taught: Style | Word) -> tuple[Digests, Digests]:
        """Return the questions and the gallery. Any lesson but an answer renews the gallery."""
        with self.lock:
            if self.questions is None:
                self.questions = lookbook.digests[least_sure(lookbook, taught, QUESTIONS)]
            if self.gallery is None or self.lessons_state != self.collection.lessons.state:
                self.gallery = lookbook.digests[outfits_with(lookbook, taught)]
                self.lessons_state = self.collection.lessons.state
            return self.questions, self.gallery

    def next_questions(self, lookbook: Lookbook, taught: Style | Word) -> None:
        """Ask about other photos than those that are there, and renew the gallery."""
        with self.lock:
            unsure = lookbook.digests[least_sure(lookbook, taught, 2 * QUESTIONS)]
            asked = np.array([], DIGEST) if self.questions is None else self.questions
            fresh = unsure[~np.isin(unsure, asked)]
            self.questions, self.gallery = (fresh if len(fresh) else unsure)[:QUESTIONS], None

    def _teach(self, photo: str, yes: bool) -> None:
        before, state = self.collection.lookbook(), self.collection.lessons.state
        outfits = [before.outfit(row) for row in before.rows_of([photo])]
        if not outfits:
            raise StylekitError("That photo is no longer in the collection.")
        sides = (outfits, []) if yes else ([], outfits)
        Teacher(self.collection).refine(self.taught, *sides)
        if self.collection.lessons.state != state:
            self.lessons_state = self.collection.lessons.state
            after = self.collection.lookbook()
            self.outcome = after.scheme.lessons[-1], effect_of(before, after, self.taught)


def open_sheet(collection: Collection, taught: Style | Word, view: TeachView) -> AnswerSheet:
    """Return this tab's sheet, once all the answers that the browser has sent are lessons."""
    view = replace(view, outfit="")
    key = f"answers {hash((replace(view, page=1), subject_of(taught)))}"
    if key not in st.session_state or _KEY not in st.session_state:  # the page was just opened
        st.session_state[_KEY] = AnswerSheet(collection, taught, view)
    sheet: AnswerSheet = st.session_state[_KEY]
    sheet.view = view

    def take() -> None:
        sheet.take((st.session_state.get(key) or {}).get("answers") or [])
        _show_outcome(sheet)

    # The callback takes answers before the page is drawn. One that a later run cut short did not.
    sheet.take((st.session_state.get(key) or {}).get("answers") or [])
    if _show_outcome(sheet):
        st.rerun()
    st.html(_HERE / "answers.css")
    component = st.components.v2.component(
        "answers", js=(_HERE / "answers.js").read_text(encoding="utf-8")
    )
    with st.container(key="script-answers"):
        component(key=key, data={"confirmed": sheet.confirmed}, on_answers_change=take)
    return sheet


def show_photos(
    scope: Scope, taught: Style | Word, digests: Digests, view: TeachView, are_questions: bool
) -> None:
    """Draw a grid of photos with their buttons. Those of a gallery fade once they are out of it."""
    lookbook, key = scope.lookbook, "unsure" if are_questions else "taught"
    rows = lookbook.rows_of(digests.astype(str))
    rows = rows[lookbook.mask.flags[rows]]
    given = {label.picture: label.yes for label in lookbook.scheme.labels(subject_of(taught))}
    inside = members(lookbook, taught)[rows]
    with st.container(key=f"grid-{key}"), st.grid(QUESTIONS, min_column_width=140, gap="xsmall"):
        for tile, is_in in zip(scope.tiles(rows), inside, strict=True):
            answer = given.get(tile.outfit.digest)
            buttons = _button(tile, False, answer)
            if are_questions:
                buttons = _button(tile, True, answer) + buttons
            elif not is_in:
                buttons += "<small>Out</small>"
            with st.container(key=f"{key}-{tile.outfit.digest}", gap="xxsmall"):
                st.html(grids.tile_link(tile, view))
                st.html(f'<div class="answers">{buttons}</div>')


def _button(tile: Tile, yes: bool, answer: bool | None) -> str:
    return (
        f'<button type="button" data-photo="{tile.outfit.digest}" data-yes="{str(yes).lower()}" '
        f'aria-pressed="{str(answer is yes).lower()}">{"Yes" if yes else "Not this"}</button>'
    )


def _show_outcome(sheet: AnswerSheet) -> bool:
    """Put what came of the last answers in the bar. Return whether there was anything to tell."""
    outcome, error = sheet.outcome, sheet.error
    if outcome:
        teaching.offer_undo(sheet.collection, outcome[0], sheet.view, outcome[1])
    if error:
        messages.report_error(error)
    # Only now, since Streamlit can end a run at any of its calls.
    with sheet.lock:
        if (sheet.outcome, sheet.error) == (outcome, error):
            sheet.outcome = sheet.error = None
    return bool(outcome or error)
