"""The words and colours to count in a shop's photos: the product's, and no other piece's."""

from collections import defaultdict
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Flags, Rows
from stylekit.core.style import Style
from stylekit.core.vocabulary import Word
from stylekit.lookbook import Lookbook
from stylekit.lookbook.palettes import Palette, palette_of
from stylekit.searching.products import is_shop, products_of
from stylekit.tables.table import EMPTY

_CACHE: "WeakKeyDictionary[Lookbook, NDArray[np.uint8]]" = WeakKeyDictionary()
_PALETTES: "WeakKeyDictionary[Lookbook, dict[int, Palette]]" = WeakKeyDictionary()


def for_sale(lookbook: Lookbook, rows: Rows) -> Flags:
    """Return whether each of these outfits has a row in a shop's table."""
    if not is_shop(lookbook):
        return np.zeros(len(rows), bool)
    return lookbook.files.records[rows] != EMPTY


def counted_words(lookbook: Lookbook, rows: Rows) -> NDArray[np.uint8]:
    """Return the packed words of these outfits. One that is for sale has its product's alone."""
    bits, is_sold = lookbook.features.word_bits[rows], for_sale(lookbook, rows)
    if is_sold.any():
        bits[is_sold] = _sold_words(lookbook)[rows[is_sold]]
    return bits


def counted_palette(lookbook: Lookbook, rows: Rows) -> Palette:
    """Return the colours of these outfits. One that is for sale gives its product's alone."""
    return palette_of(
        counted_words(lookbook, rows),
        lookbook.words,
        lambda indices: lookbook.snapshot.analyses.swatches(lookbook.digests[rows[indices]]),
        hem_only(lookbook, rows),
    )


def style_palette(lookbook: Lookbook, style: Style) -> Palette:
    """Return the colours of a style's gallery. In a shop, they are the products' alone."""
    if not is_shop(lookbook):
        return lookbook.palette(style)
    palettes = _PALETTES.setdefault(lookbook, {})
    if style.column not in palettes:
        palettes[style.column] = counted_palette(lookbook, lookbook.gallery(style))
    return palettes[style.column]


def hem_only(lookbook: Lookbook, rows: Rows) -> Flags:
    """Flag the outfits that show only the edge of a bottom. In a shop it may be the product."""
    return np.unpackbits(lookbook.snapshot.hem_only).view(bool)[rows] & ~for_sale(lookbook, rows)


def _sold_words(lookbook: Lookbook) -> NDArray[np.uint8]:
    """Return the packed words of every outfit's product, which are worked out once."""
    if lookbook not in _CACHE:
        products, outfits = products_of(lookbook), len(lookbook.theta)
        anywhere = defaultdict[tuple[str, str], set[Word]](set)
        for word in lookbook.words:
            anywhere[word.group, word.name].add(word)
        packed = np.zeros((-(-len(lookbook.words) // 8), outfits), np.uint8)
        for column, word in enumerate(lookbook.words):
            # A global word repeats those of every piece, so it is the product's in any region.
            meant = anywhere[word.group, word.name] if word.region == "global" else {word}
            flags = np.unpackbits(products.sold(frozenset(meant)), count=outfits)
            packed[column // 8] |= flags << 7 - column % 8
        _CACHE[lookbook] = packed.T
    return _CACHE[lookbook]
