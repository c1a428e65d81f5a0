"""What was understood of a sentence, as chips. Changing one rewrites the sentence."""

from collections.abc import Callable, Sequence
from html import escape

import streamlit as st

from stylekit.core.outfit import Outfit
from stylekit.core.vocabulary import Word
from stylekit.core.wording import label
from stylekit.searching.lexicon import lexicon_of
from stylekit.searching.parsing import phrase_asking_for
from stylekit.searching.sentence import Sentence
from stylekit.ui import address, text
from stylekit.ui.views import MatchView


def show(sentence: Sentence, view: MatchView, vocabulary: Sequence[Word]) -> None:
    parts = sentence.parsed.parts
    chips = [
        *(
            (w.label, "on" if w.is_wanted else "off", [own.text for own in w.flipped()])
            for w in sentence.wishes
        ),
        *((f"looks like “{own}”", "look", [f'not "{own}"']) for own in sentence.like),
        *((f"unlike “{own}”", "look", [f'"{own}"']) for own in sentence.parsed.unlike),
        *((f"not checked: “{part.typed}”", "look lacks", []) for part in sentence.parsed.unclear),
    ]
    drawn = []
    for at, (title, kind, opposite) in enumerate(chips):
        flipped, removed = (
            _saying(view, [*parts[:at], *own, *parts[at + 1 :]]) for own in (opposite, [])
        )
        flip = address.link(flipped, "⇄", aria_label=f"Flip {title}", title="The opposite")
        drawn.append(
            f'<span class="chip wish {kind}">{escape(title)}'
            f"{flip if opposite else ''}"
            f"{address.link(removed, '✕', aria_label=f'Remove {title}', title='Remove')}</span>"
        )
    with st.container(key="wishes", horizontal=True, vertical_alignment="center", gap="xsmall"):
        if drawn:
            st.html(f'<div class="legend">{"".join(drawn)}</div>', width="content")
        st.selectbox(
            "Add a word",
            lexicon_of(tuple(vocabulary)).offered,
            None,
            placeholder="Add a word",
            label_visibility="collapsed",
            accept_new_options=True,
            width=170,
            **address.control("add", None, lambda new: _saying(view, [*parts, new or ""])),
        )


def of_photo(outfit: Outfit, sentence: Sentence, view: MatchView) -> Callable[[Word], str]:
    """A click on one of its words asks for that, or stops asking."""
    lexicon, parts = lexicon_of(tuple(outfit.vocabulary)), sentence.parsed.parts

    def chip(word: Word) -> str:
        if not (phrase := phrase_asking_for(word, outfit.words, lexicon)):
            return text.chip(label(word))
        is_asked = phrase in parts
        new = [own for own in parts if own != phrase] if is_asked else [*parts, phrase]
        more = {"aria_current": str(is_asked).lower(), "title": f"Ask for: {phrase}"}
        return address.link(_saying(view, new), escape(label(word)), "chip", **more)

    return chip


def _saying(view: MatchView, parts: Sequence[str]) -> MatchView:
    return view.at_start(text="; ".join(filter(None, parts)))
