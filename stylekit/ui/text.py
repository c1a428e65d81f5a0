"""Showing users' text as text, and the small marks that go with it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape

import streamlit as st

from stylekit.core.style import Style
from stylekit.core.text import printable
from stylekit.core.wording import count
from stylekit.errors import StylekitError
from stylekit.tables.table import WEB_ADDRESS
from stylekit.ui import access

_WORD_JOINER = "\u2060"


def plain(text: str) -> str:
    """For anything that reads Markdown: labels, captions, headings and messages."""
    # Streamlit finds links, emoji codes and arrows after Markdown's escapes have been undone.
    unlinked = re.sub(
        r"(:(?=\S)|@|\bwww|-(?=[->])|<(?=[-=]))", rf"\1{_WORD_JOINER}", printable(text)
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", unlinked)


def outfits(number: int) -> str:
    """Return a number of outfits in words, such as "1 outfit" or "1,200 outfits"."""
    return count(number, "outfit")


def dot(colour: str) -> str:
    return f'<span class="dot" style="background:{colour}"></span>'


def named(style: Style) -> str:
    return dot(style.colour) + escape(style.name)


def heading(name: str, colour: str, note: str = "", level: int = 3) -> None:
    st.html(
        f'<div class="style-heading level-{level}" role="heading" aria-level="{level}">'
        f"{dot(colour) * bool(colour)}{escape(name)} <small>{escape(note)}</small></div>"
    )


def bar(parts: Iterable[tuple[str, float]], kind: str = "", whole: float = 1.0) -> str:
    """Colours side by side, each as wide as its share."""
    spans = (
        f'<span style="background:{c};width:{share / whole:.1%}"></span>' for c, share in parts
    )
    return f'<div class="bar {kind}">{"".join(spans)}</div>'


def shares(mixture: Sequence[tuple[Style, float]]) -> str:
    """A bar with the figures under it."""
    figures = (
        f'<span title="{escape(style.name)}">{dot(style.colour)}{share:.0%}</span>'
        for style, share in mixture
    )
    return (
        bar((s.colour, share) for s, share in mixture) + f'<p class="note">{" ".join(figures)}</p>'
    )


def web_link(address: str) -> str:
    """HTML. Anything but a web address stays text."""
    if not WEB_ADDRESS.fullmatch(address):
        return escape(address)
    safe = escape(address)
    return f'<a href="{safe}" target="_blank" rel="noopener noreferrer">{safe}</a>'


def note(words: str) -> str:
    return f'<p class="note">{escape(printable(words))}</p>'


def chip(words: str) -> str:
    return f"<span class=chip>{escape(words)}</span>"


def word_table(rows: Iterable[tuple[str, str]]) -> None:
    """Each row is a title and HTML."""
    lines = (f"<dt>{escape(title)}</dt><dd>{words}</dd>" for title, words in rows)
    st.html(f'<dl class="words">{"".join(lines)}</dl>')


def dotted(name: str, colour: str) -> str:
    """A style's name after its dot, in Markdown."""
    return f':color[●]{{foreground="{colour}"}} {plain(name)}'


def ends(*sides: tuple[Style, int]) -> str:
    """The names and percentages at the two ends of a slider."""
    labels = (f"<div><b>{percent}%</b><br>{escape(style.name)}</div>" for style, percent in sides)
    return f'<div class="ends">{"".join(labels)}</div>'


@contextmanager
def errors_in_place() -> Iterator[None]:
    """Shows a message where it arose, and lets the rest of the page be drawn."""
    try:
        yield
    except StylekitError as error:
        st.error(plain(access.message_of(error)))
