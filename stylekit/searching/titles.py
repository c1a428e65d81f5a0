"""Reads the article and the colour that a product's title states, as in "Men Check Red Shirt".

A title is believed only where it is plain: it ends in one garment, with a colour next to that.
So "Red Tape Shoes" are not red, and a "Red Shirt Hanger" is no shirt.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Bits
from stylekit.searching.categories import read_category
from stylekit.searching.lexicon import (
    KINDS,
    SUIT,
    Description,
    FreeText,
    GarmentNoun,
    Lexicon,
    Meaning,
    phrase_of,
    word_list,
)
from stylekit.searching.requirements import Alternative, Requirement, Term, Words
from stylekit.tables.table import Column

_EXTRAS = re.compile(r"\b(?:with|without|for|by)\b.*|\bw/.*")
_SEGMENTS = re.compile(r"[,()|]| [-\u2013] |\bin\b")
_COLOUR_BRANDS = ("old navy", "off-white", "boss black", "boss green", "boss orange")
_OF_A_PART = ("collared", "sleeved")  # a "red collar shirt" need not be red


class Title(NamedTuple):
    """What a title states. Both are empty if it states nothing plainly."""

    articles: tuple[Words, ...] = ()  # for each of its nouns, the articles that it can mean
    colours: frozenset[str] = frozenset()


class Titles:
    """Looks up requirements in the titles of a lookbook's outfits."""

    def __init__(
        self, column: Column, records: NDArray[np.int64], brands: Sequence[str], lexicon: Lexicon
    ) -> None:
        """Read the title `column`. `records` holds each outfit's row in the table."""
        self._titles, codes = _read_column(column, tuple(brands), lexicon)
        self._codes = codes[column.codes_at(records)]

    def meeting(self, requirement: Requirement, having: Callable[[Term], Bits]) -> Bits:
        """Find the outfits that have one of a requirement's alternatives, given their titles.

        `having` finds those that have a term by the nets, for whatever the title does not state.
        """
        met = (self._having(o, requirement.second_best, having) for o in requirement.alternatives)
        return reduce(np.bitwise_or, met)

    def _having(
        self, option: Alternative, second_best: Words, having: Callable[[Term], Bits]
    ) -> Bits:
        first, *rest = terms = [term for term in option.terms if isinstance(term, frozenset)]
        if articles := _very_articles(first, second_best) - {word.name for word in option.unless}:
            met = self._where(
                lambda title: any({w.name for w in noun} <= articles for noun in title.articles)
            )
            terms = rest
        else:
            met = self._where(lambda title: bool(title.articles)) & ~having(option.unless)
        for term in terms:
            met &= having(term) | self._coloured(term)
        return met

    def _coloured(self, term: Words) -> Bits:
        """Find the outfits whose title gives the product one of a term's colours."""
        colours = {(word.region, word.name) for word in term if word.group == "colour"}
        return self._where(
            lambda title: any(
                (word.region, colour) in colours
                for colour in title.colours
                for word in title.articles[0]
            )
        )

    def _where(self, holds: Callable[[Title], bool]) -> Bits:
        return np.packbits(np.array(list(map(holds, self._titles))).take(self._codes))


def _very_articles(term: Words, second_best: Words) -> set[str]:
    """Return the articles that are the very thing asked for.

    A trench coat is a coat. Search also lets a T-shirt pass for a shirt, but its title says not.
    """
    names = {word.name for word in term if word.group in KINDS}
    best = {word.name for word in term - second_best} & names or names
    return {name for name in names if name in best or name.split()[-1] in best}


@lru_cache(maxsize=2)
def _read_column(
    column: Column, brands: tuple[str, ...], lexicon: Lexicon
) -> tuple[list[Title], NDArray[np.int64]]:
    """Return the distinct readings, and the place among them of each value and of an empty cell."""
    colours = {word.name for word in lexicon.vocabulary if word.group == "colour"}
    named = [brand.casefold() for brand in brands if colours & set(phrase_of(brand))]
    brand_pattern = re.compile("|".join(map(re.escape, [*named, *_COLOUR_BRANDS])))

    @cache
    def is_known(word: str) -> bool:
        return all(lexicon.knows(token) or token in _neutral_words() for token in phrase_of(word))

    def ending(segment: str) -> str:
        # Nothing before an unknown word counts, and without it most titles of a shop are alike.
        words = segment.split()
        start = len(words)
        while start and is_known(words[start - 1]):
            start -= 1
        return " ".join(["?", *words[start:]] if start else words)

    read = lru_cache(maxsize=None)(lambda segments: _read_title(segments, lexicon))
    places: dict[Title, int] = {}
    codes = []
    for value in [*column.values, ""]:
        text = _EXTRAS.sub("", brand_pattern.sub("brand", str(value).casefold()))
        title = read(tuple(map(ending, _SEGMENTS.split(text))))
        codes.append(places.setdefault(title, len(places)))
    return list(places), np.array(codes)


def _read_title(segments: Sequence[str], lexicon: Lexicon) -> Title:
    """Read a title's parts, such as "shirt" and "red" of "Shirt - Red". One must be the garment."""
    parts = [lexicon.read(phrase_of(segment)) for segment in segments]
    garments = [part for part in parts if any(isinstance(m, GarmentNoun) for m in part)]
    if len(garments) != 1:
        return Title()
    before, after = list(garments[0]), list[Meaning]()
    while isinstance(before[-1], Description) or before[-1] in ("and", "or"):  # as in "Shirt Red"
        after.append(before.pop())
    noun = before.pop()
    if not isinstance(noun, GarmentNoun) or noun.label == SUIT:  # there are many kinds of suit
        return Title()
    # Read as a category, a noun has the meanings that shops give it: a jersey may be a T-shirt.
    typed = _as_typed(noun, segments[parts.index(garments[0])], lexicon)
    category = read_category(typed, lexicon)
    if not category.named:
        return Title()
    articles = [category.named]
    if before and isinstance(before[-1], GarmentNoun):
        modifier = read_category(before[-1].label, lexicon).named
        if modifier and modifier <= category.possible:  # a "Polo T-shirt" is both
            articles.append(modifier)
    colours = _nearest_colours(reversed(before)) | _nearest_colours(after)
    for part in parts:
        if all(_is_colour(meaning) or meaning in ("and", "or") for meaning in part):
            colours |= _nearest_colours(part)
    # A name with no colour is often a model's name, such as "Henry Oxford" for a shirt.
    return Title(tuple(articles), colours) if colours else Title()


def _as_typed(noun: GarmentNoun, text: str, lexicon: Lexicon) -> str:
    """Return the fewest tokens of a text that mean a noun: "jersey", of "red jersey"."""
    tokens = phrase_of(text)
    runs = (tokens[start:end] for start, end in combinations(range(len(tokens) + 1), 2))
    shortest = min((run for run in runs if noun in lexicon.read(run)), key=len)
    return " ".join(shortest)


def _nearest_colours(meanings: Iterable[Meaning]) -> frozenset[str]:
    """Return the first run of colours, unless a word comes first that they may belong to."""
    colours: set[str] = set()
    for meaning in meanings:
        if isinstance(meaning, Description) and _is_colour(meaning):
            colours.add(meaning.label)
        elif colours:
            if meaning not in ("and", "or"):
                break
        elif isinstance(meaning, Description):
            if meaning.label in _OF_A_PART:
                break
        elif not isinstance(meaning, GarmentNoun | FreeText) and meaning not in _neutral_words():
            break
    return frozenset(colours)


def _is_colour(meaning: Meaning) -> bool:
    return isinstance(meaning, Description) and meaning.group == "colour"


@lru_cache(maxsize=1)
def _neutral_words() -> frozenset[str]:
    """Return the words that may part a colour from its garment, as in "Black Casual Shoes"."""
    return word_list("moods", "category_fillers")
