"""How styles are presented: their cards, and the facts and words beside a gallery."""

from concurrent.futures import ThreadPoolExecutor
from html import escape

import streamlit as st

from stylekit.albums.selling import style_palette
from stylekit.core.style import Style
from stylekit.core.vocabulary import Word
from stylekit.core.wording import (
    FITS_NONE,
    REGION_TITLES,
    SHAKY,
    Noun,
    count,
    key_of,
    label,
    title_of,
    unstyled_count,
)
from stylekit.lookbook import Lookbook
from stylekit.lookbook.topics import RECIPE_TITLES, Topic, recipe_of, topic_of
from stylekit.sample import shipped
from stylekit.scope import Scope
from stylekit.ui import address, grids, mixing, palettes, text
from stylekit.ui.views import MixView, StylesView

_PER_CARD = 3
_FIRST_CARDS = 6  # fill the screen, in one, two or three columns, and are sent before the others


def title(lookbook: Lookbook, name: str) -> str:
    """Return the Markdown that heads the cards of the collection or album called `name`."""
    return f"{count(len(lookbook.by_share), 'style')} in {text.plain(name)}"


def show_all(scope: Scope, view: StylesView) -> None:
    """Draw a card per style, the largest first, and a link to the outfits that fit none."""
    lookbook = scope.lookbook
    styles = _largest_first(lookbook)
    for some in filter(None, [styles[:_FIRST_CARDS], styles[_FIRST_CARDS:]]):
        st.html(f'<ul class="cards">{"".join(_card(lookbook, style, view) for style in some)}</ul>')
    if unstyled := len(lookbook.unstyled):
        title = f"See {unstyled_count(unstyled, lookbook.noun)}"
        address.button(view.to(StylesView, unstyled="yes"), title)
    if scope.collection.is_sample:
        st.caption(f"Photos: {shipped.CREDIT}.")


def prepare_first(lookbook: Lookbook) -> None:
    """Fill the caches that the first cards are drawn from."""
    styles = _largest_first(lookbook)[:_FIRST_CARDS]
    with ThreadPoolExecutor(2, "tiles") as pool:  # the sample's are made from its photos
        for style in styles:
            pool.submit(lookbook.tiles, lookbook.gallery(style)[:_PER_CARD])
        for style in styles:
            style_palette(lookbook, style)
            subtitle(lookbook, style)


def _largest_first(lookbook: Lookbook) -> list[Style]:
    return sorted(lookbook.by_share, key=lambda style: -style.size)


def show_unstyled(scope: Scope, view: StylesView) -> None:
    """Draw the gallery of the outfits that fit no style."""
    rows = scope.lookbook.unstyled
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(unstyled_count(len(rows), scope.noun))
        address.button(view.to(StylesView), "All styles")
    st.caption(
        "They are unlike every style, or a little of many, so no gallery or pie counts them."
    )
    grids.paged_gallery(scope, rows, view, "unstyled", FITS_NONE, columns=8)


def subtitle(lookbook: Lookbook, style: Style) -> str:
    """Return the line under a style's name: any former name, and what is worn in it."""
    former = lookbook.former_name(style)
    parts = [former and f"Nearest to {former}", lookbook.galleries.subtitle(style)]
    return " · ".join(filter(None, parts))


def show_facts(lookbook: Lookbook, style: Style, view: StylesView) -> None:
    """Draw a style's palette, telling words and related styles, and its topic folded away."""
    st.html(palettes.full(style_palette(lookbook, style)))
    topic = topic_of(lookbook, style)
    if telling := _telling_words(topic, view):
        st.html(f'<h2 class="aside">What sets it apart</h2><dl class="words">{telling}</dl>')
    if style.is_shaky:
        st.caption("A loose grouping: slightly different photos would sort these differently.")
    related = []
    for other, blends in lookbook.related(style, 3):
        mix = mixing.evenly(view.to(MixView), style, other)
        tip = f"Mix with {other.name}: {count(blends, lookbook.noun)} with both"
        button = address.link(mix, "Mix", "button small", title=tip)
        related.append(f"<li>{_gallery_link(other, view)}{button}")
    if related:
        st.html(f'<h2 class="aside">Related styles</h2><ul class="related">{"".join(related)}</ul>')
    figures = _stability_note(style)
    if topic.regions:
        table = _topic_table(topic, lookbook.noun)
        figures = table + _topic_note(lookbook, style, topic) + figures
    if figures:
        st.html(text.folded("The numbers behind it", figures))


def choose_words(lookbook: Lookbook, style: Style, view: StylesView) -> list[Word]:
    """Draw the control that filters a style's gallery by words, and return those chosen."""
    words = {key_of(word): word for word in lookbook.words}
    chosen = [key for key in view.words if key in words]
    st.multiselect(
        "Filter by words",
        dict.fromkeys([*map(key_of, lookbook.galleries.words_in(style)), *chosen]),
        format_func=lambda key: title_of(words[key]),
        placeholder="Filter by words, such as leather",
        label_visibility="collapsed",
        select_all=False,
        **address.control(
            f"words {view.collection} {style.id}",
            chosen,
            lambda new: view.at_start(words=tuple(new)),
        ),
    )
    return [words[key] for key in chosen]


def _gallery_link(style: Style, view: StylesView, css_class: str = "") -> str:
    return address.link(view.to(StylesView, style=style.id), text.named(style), css_class)


def _card(lookbook: Lookbook, style: Style, view: StylesView) -> str:
    """Return a style's card, as HTML: three photos, its palette, name and size."""
    tiles = lookbook.tiles(lookbook.gallery(style)[:_PER_CARD])
    pictures = (grids.tile_link(tile, view) for tile in tiles)
    remarks = "Taught" if style.origin == "taught" else "", subtitle(lookbook, style)
    return (
        f'<li class="card"><div>{"".join(pictures)}</div>'
        f"{palettes.compact(style_palette(lookbook, style))}<p>{_gallery_link(style, view, 'name')}"
        f"<small>{count(style.size, lookbook.noun)}</small></p>"
        f"{text.note(' · '.join(filter(None, remarks)))}</li>"
    )


def _telling_words(topic: Topic, view: StylesView) -> str:
    """Return the HTML of a topic's telling words by region. Each narrows the gallery to it."""

    def chip(word: Word) -> str:
        key = key_of(word)
        is_chosen = key in view.words
        words = tuple(w for w in view.words if w != key) if is_chosen else (*view.words, key)
        current = str(is_chosen).lower()
        return address.link(
            view.at_start(words=words), escape(label(word)), "chip", aria_current=current
        )

    return "".join(
        f"<dt>{REGION_TITLES[region]}</dt><dd>{chips}</dd>"
        for region, entries in topic.regions.items()
        if (chips := "".join(chip(entry.word) for entry in entries if entry.is_telling))
    )


def _stability_note(style: Style) -> str:
    """Return the HTML of how much of a style other fits find again, if that was measured."""
    if style.stability is None or style.origin == "taught":
        return ""
    if style.is_shaky:
        return text.note(SHAKY.format(style.stability))
    return text.note(
        f"Stability: {style.stability:.0%} of it comes back when styles are found again."
    )


def _topic_table(topic: Topic, noun: Noun) -> str:
    """Return the HTML of a topic's words by region, in which the telling ones stand out."""
    lines = []
    for region, words in topic.regions.items():
        lines.append(f"<tr><th colspan=4 scope=rowgroup>{REGION_TITLES[region]}")
        for word, phi, share, overall, is_telling in words:
            name = text.chip(label(word)) if is_telling else escape(label(word))
            lines.append(
                f'<tr class="{"telling" if is_telling else "common"}"><td>{name}'
                f"<td>{share:.0%}<td>{overall:.0%}<td>{'' if phi is None else f'{phi:.2f}'}"
            )
    head = f"<thead><tr><td><th>This style<th>All {noun}s<th>Topic φ</thead>"
    return f'<table class="topic">{head}{"".join(lines)}</table>'


def _topic_note(lookbook: Lookbook, style: Style, topic: Topic) -> str:
    """Return the HTML of the small print that says what a topic's table shows."""
    if topic.is_fitted:
        photos = " in the sample" if lookbook.model.origin == "borrowed" else ""
        source = f"as {RECIPE_TITLES[recipe_of(lookbook.model)]} found it{photos}"
    else:
        source = f"counted from its {lookbook.noun}s, since a {style.origin} style is not fitted"
    return text.note(
        "Highlighted words set this style apart. φ is a word's probability among those of its "
        f"region, {source}."
    )
