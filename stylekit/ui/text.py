"""Showing users' text as text, and small pieces of HTML such as dots, bars and chips."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape

import streamlit as st

from stylekit.core.style import Style
from stylekit.core.text import printable
from stylekit.core.wording import count
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.tables.table import WEB_ADDRESS
from stylekit.ui import access

_WORD_JOINER = "\u2060"


def plain(text: str) -> str:
    """Escape text for anything that reads Markdown: labels, captions, headings and messages."""
    # Streamlit finds links, emoji codes and arrows after Markdown's escapes have been undone.
    unlinked = re.sub(
        r"(:(?=\S)|@|\bwww|-(?=[->])|<(?=[-=]))", rf"\1{_WORD_JOINER}", printable(text)
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", unlinked)


def outfits(number: int, lookbook: Lookbook) -> str:
    """Return a number of a lookbook's outfits in words, such as "1 outfit" or "1,200 pieces"."""
    return count(number, lookbook.noun)


def dot(colour: str) -> str:
    """Return the HTML of a coloured dot."""
    return f'<span class="dot" style="background:{colour}"></span>'


def named(style: Style) -> str:
    """Return the HTML of a style's name after its dot."""
    return dot(style.colour) + escape(style.name)


def heading(name: str, colour: str, note: str = "", level: int = 3) -> None:
    """Draw a heading, with a dot unless `colour` is empty, and a small note after it."""
    st.html(
        f'<div class="style-heading level-{level}" role="heading" aria-level="{level}">'
        f"{dot(colour) if colour else ''}{escape(name)} <small>{escape(note)}</small></div>"
    )


def bar(parts: Iterable[tuple[str, float]], css_class: str = "", whole: float = 1.0) -> str:
    """Return the HTML of a bar of (colour, share) parts, which `whole` would fill."""
    spans = (
        f'<span style="background:{colour};width:{share / whole:.1%}"></span>'
        for colour, share in parts
    )
    return f'<div class="bar {css_class}">{"".join(spans)}</div>'


def shares(mixture: Sequence[tuple[Style, float]]) -> str:
    """Return the HTML of a bar of (style, share) parts, with the percentages under it."""
    figures = (
        f'<span title="{escape(style.name)}">{dot(style.colour)}{share:.0%}</span>'
        for style, share in mixture
    )
    return (
        bar((s.colour, share) for s, share in mixture) + f'<p class="note">{" ".join(figures)}</p>'
    )


def web_link(address: str) -> str:
    """Return the HTML of a link to a web address. Anything else stays text."""
    if not WEB_ADDRESS.fullmatch(address):
        return escape(address)
    safe = escape(address)
    return f'<a href="{safe}" target="_blank" rel="noopener noreferrer">{safe}</a>'


def note(words: str) -> str:
    """Return the HTML of a line of small print."""
    return f'<p class="note">{escape(printable(words))}</p>'


def folded(title: str, html: str) -> str:
    """Return HTML that is shown only after a click on its title."""
    return f'<details class="folded"><summary>{escape(title)}</summary>{html}</details>'


def chip(words: str) -> str:
    """Return the HTML of a chip that is not a link."""
    return f"<span class=chip>{escape(words)}</span>"


def word_table(rows: Iterable[tuple[str, str]]) -> None:
    """Draw a table of (title, HTML) rows."""
    lines = (f"<dt>{escape(title)}</dt><dd>{words}</dd>" for title, words in rows)
    st.html(f'<dl class="words">{"".join(lines)}</dl>')


def named_in_markdown(name: str, colour: str) -> str:
    """Return the Markdown of a style's name after its dot."""
    return f':color[●]{{foreground="{colour}"}} {plain(name)}'


@contextmanager
def errors_in_place() -> Iterator[None]:
    """Show a `StylekitError` where it arose, and let the rest of the page be drawn."""
    try:
        yield
    except StylekitError as error:
        st.error(plain(access.message_of(error)))
