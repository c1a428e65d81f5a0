"""The form that teaches a style or a word, wherever its examples come from."""

import threading
from collections.abc import Callable, Sequence

import streamlit as st

from stylekit.collection import Collection
from stylekit.core.style import Style
from stylekit.core.text import LONGEST_NAME
from stylekit.core.vocabulary import Word
from stylekit.lookbook import Lookbook
from stylekit.teaching import Teacher, effect_of
from stylekit.teaching.examples import Example
from stylekit.teaching.probes import style_learner
from stylekit.ui import lessons, text, uploads
from stylekit.ui.views import TeachView, View
from stylekit.vision.analyser import get_analyser

_KINDS = "A style", "A word"


def view_of(view: View, taught: Style | Word) -> TeachView:
    if isinstance(taught, Style):
        return view.to(TeachView, style=taught.id)
    return view.to(TeachView, word=taught.name)


def form(collection: Collection, view: View, examples: Callable[[], Sequence[Example]]) -> None:
    """`examples` may draw widgets of its own."""
    with st.form(f"teach {collection.name}", border=False):
        about = "A style takes a share of each outfit. A word marks a detail, such as smocking."
        kind = st.radio("What it is", _KINDS, horizontal=True, help=about)
        name = st.text_input("Its name", max_chars=LONGEST_NAME, placeholder="Techwear")
        chosen = examples()
        uploads.announce_download()
        is_sent = st.form_submit_button("Teach it", type="primary")
    if not is_sent:
        threading.Timer(0.3, _warm_up, [collection.lookbook()]).start()
    if is_sent:
        teacher, before = Teacher(collection), collection.lookbook()
        teach = teacher.teach_style if kind == _KINDS[0] else teacher.teach_word
        with text.errors_in_place():
            with st.spinner("Learning it"):
                taught = teach(name, chosen, (), uploads.progress_in(st.empty()))
            uploads.clear_widgets()
            if (after := collection.lookbook()) is not before:
                lessons.done(collection, view_of(view, taught), effect_of(before, after, taught))
            st.info(text.plain(f"{taught.name} is there already. Add new photos to refine it."))


def _warm_up(lookbook: Lookbook) -> None:
    """These take some seconds the first time, which pass while the user types."""
    style_learner(lookbook)
    get_analyser().prepare_for_text()
