"""Works out which of the pieces in a shop's photo is the product, and what it is.

The table's category overrules the nets. Without one, a garment that the photo's edge cuts down to
a sliver is not the product.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from stylekit.core.analysis import REGIONS
from stylekit.core.lessons import TAUGHT
from stylekit.core.ranking import Bits, Flags
from stylekit.core.vocabulary import Word
from stylekit.lookbook import Lookbook
from stylekit.searching.categories import Category, read_category
from stylekit.searching.lexicon import KINDS, entries, lexicon_of
from stylekit.searching.requirements import Words
from stylekit.tables.table import EMPTY

# The nets may read a sweater as an outer layer, or leggings as trousers.
_NEIGHBOUR = {"outer": "upper", "upper": "outer", "lower": "hosiery", "hosiery": "lower"}
_GARMENT_REGIONS = tuple(region for region in REGIONS if region != "global")
_CACHE: "WeakKeyDictionary[Lookbook, Products]" = WeakKeyDictionary()


def is_shop(lookbook: Lookbook) -> bool:
    """Tell whether the table gives prices or categories, so that each photo is of a product."""
    table = lookbook.table
    return bool(table and (table.role("price") or table.role("category")))


def products_of(lookbook: Lookbook) -> "Products":
    """Return the lookbook's products, which are worked out once and kept as long as it is."""
    if lookbook not in _CACHE:
        _CACHE[lookbook] = Products(lookbook)
    return _CACHE[lookbook]


class Products:
    """Looks up words in a shop's photos. Each answer has a bit for each outfit."""

    def __init__(self, lookbook: Lookbook) -> None:
        self._snapshot, self._words = lookbook.snapshot, lookbook.words
        self._categories = [Category()]  # the last is for an empty cell
        self._codes = np.full(len(lookbook.theta), EMPTY)
        if lookbook.table and (column := lookbook.table.role("category")):
            lexicon = lexicon_of(tuple(lookbook.words))
            self._categories[:0] = [read_category(str(value), lexicon) for value in column.values]
            self._codes = column.codes_at(lookbook.files.records)
        self._by_word: dict[Word, Bits] = {}
        self._known = self._where(lambda category: bool(category.named))

    def sold(self, words: Words) -> Bits:
        """Find the photos whose product has any of these words."""
        wearing = self._snapshot.has_any_word
        kinds = {word for word in words if word.group in KINDS}
        names = {word.name for word in kinds}
        bits = self._known & self._where(lambda c: all(word.name in names for word in c.named))
        for word in kinds:
            bits |= wearing([word]) & self._allowing(word)
        for region in _GARMENT_REGIONS:
            in_region = {word for word in words if word.region == region}
            bits |= wearing(in_region) & ~self._known & ~self._not_sold[region]
            bits |= wearing(in_region - kinds) & self._product_in[region]
            if region in _NEIGHBOUR:
                moved = (word._replace(region=_NEIGHBOUR[region]) for word in in_region - kinds)
                bits |= wearing(moved) & self._read_as_neighbour[region]
        overall = {word for word in words if word.region == "global"}
        bits |= wearing(word for word in overall if word.group == TAUGHT)
        bits |= wearing(word for word in overall if word.group == "accessory") & ~self._known
        # The other global words repeat those of every piece, a sliver's included.
        return bits | (wearing(overall - kinds) & self._is_all_product)

    def worn(self, words: Words) -> Bits:
        """Find the photos in which the product, or another piece in full view, has any of them."""
        wearing, bits = self._snapshot.has_any_word, self.sold(words)
        for region in _GARMENT_REGIONS:
            hidden = self._slivers[region] | self._product_in[region]
            if region in _NEIGHBOUR:
                hidden = hidden | self._read_as_neighbour[_NEIGHBOUR[region]]
            in_region = (
                w for w in words if w.region == region and w.name not in entries()["one_piece"]
            )
            bits |= wearing(in_region) & ~hidden
        accessories = (word for word in words if word.group == "accessory")
        return bits | (wearing(accessories) & ~self._is_accessory)

    def may_be_in(self, region: str) -> Flags:
        """Flag the outfits whose category, if it is known, is of this region or is a "bag"."""
        if region == "bag":
            bags = entries()["garments"]["bag"]
            fits = self._where(lambda category: any(word.name in bags for word in category.named))
        else:
            fits = self._product_in[region]
        return np.unpackbits(fits | ~self._known, count=len(self._codes)).view(bool)

    def _where(self, holds: Callable[[Category], bool]) -> Bits:
        """Find the photos whose category passes a test."""
        return np.packbits(np.array(list(map(holds, self._categories))).take(self._codes))

    def _allowing(self, word: Word) -> Bits:
        """Find the photos whose category may hold this article."""
        if word not in self._by_word:
            self._by_word[word] = self._where(lambda category: word in category.possible)
        return self._by_word[word]

    def _named_in(self, region: str) -> Bits:
        """Find the photos whose category names an article of this region."""
        return self._where(lambda category: any(word.region == region for word in category.named))

    def _words_in(self, region: str) -> Iterable[Word]:
        return (word for word in self._words if word.region == region)

    def _nets_agree_in(self, region: str) -> Bits:
        """Find the photos in which the nets see, in a region, what the category allows."""
        bits = np.zeros_like(self._known)
        for word in self._words_in(region):
            if word.group == "article":
                bits |= self._snapshot.has_any_word([word]) & self._allowing(word)
        return bits

    @cached_property
    def _product_in(self) -> dict[str, Bits]:
        """By region, the photos whose product is there."""
        return {r: self._named_in(r) | self._nets_agree_in(r) for r in _GARMENT_REGIONS}

    @cached_property
    def _read_as_neighbour(self) -> dict[str, Bits]:
        """By the product's region, the photos in which the nets put it in the next one."""
        return {
            region: self._named_in(region)
            & (
                ~self._snapshot.has_any_word(self._words_in(region))
                | self._nets_agree_in(neighbour)
            )
            for region, neighbour in _NEIGHBOUR.items()
        }

    @cached_property
    def _is_accessory(self) -> Bits:
        """The photos whose category is an accessory."""
        return self._where(lambda c: any(word.group == "accessory" for word in c.named))

    @cached_property
    def _slivers(self) -> dict[str, Bits]:
        """By region, the photos that show only the edge of a piece there."""
        may_be_bottom = ~self._known | self._named_in("lower") | self._named_in("hosiery")
        tops = self._snapshot.top_edge_only(may_be_bottom)
        bottoms = self._snapshot.hem_only & ~tops
        nothing = np.zeros_like(tops)
        return {
            "outer": tops,
            "upper": tops,
            "lower": bottoms,
            "hosiery": bottoms,
            "shoes": nothing,
        }

    @cached_property
    def _not_sold(self) -> dict[str, Bits]:
        """The slivers, and the shoes in a photo that is cut to show a pair of trousers."""
        return self._slivers | {"shoes": self._slivers["upper"]}

    @cached_property
    def _is_all_product(self) -> Bits:
        """The photos in which all that shows may be the product."""
        is_cut = self._slivers["upper"] | self._slivers["lower"]
        return self._is_accessory | (~self._known & ~is_cut)
