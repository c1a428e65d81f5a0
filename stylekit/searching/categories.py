"""Works out which of our garments a shop's category, such as "Casual Shoes", stands for."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from stylekit.searching.lexicon import (
    KINDS,
    Description,
    FreeText,
    GarmentNoun,
    Lexicon,
    Phrase,
    entries,
    phrase_of,
)
from stylekit.searching.requirements import Words

_LEVELS = re.compile(r"[>\u203a\u00bb\u2192\\:]| [-\u2013] ")
_LIST_ITEMS = re.compile(r"[,;&+/|]|\b(?:and|or)\b")
_AFTER_THE_NOUN = re.compile(r"\(.*|\b(?:with|without|for|in|by|under)\b.*")


class Category(NamedTuple):
    """What a category says of its products. Both sets are empty if it says nothing we know.

    An article comes in each region that it covers, and in the global one.
    """

    named: Words = frozenset()  # each product can be called one of these
    possible: Words = frozenset()  # those, and what shops file with them, as polos with T-shirts


@lru_cache(maxsize=8192)
def read_category(category: str, lexicon: Lexicon) -> Category:
    """Read a category, or several from one root, as "Clothing > Dresses, Clothing > Sale"."""
    root = category.partition(" > ")[0]
    first, *others = category.split(f", {root} > ")
    paths = [first, *(f"{root} > {other}" for other in others)]
    return _any_of([_read_path(path, lexicon) for path in paths])


def _any_of(categories: Sequence[Category]) -> Category:
    return Category(
        frozenset().union(*(category.named for category in categories)),
        frozenset().union(*(category.possible for category in categories)),
    )


def _read_path(path: str, lexicon: Lexicon) -> Category:
    """Read the most specific level of a path such as "Clothing > Dresses > Maxi"."""
    for level in reversed(_LEVELS.split(path.casefold().replace("_", " "))):
        items = [_read_item(item, lexicon) for item in _LIST_ITEMS.split(level)]
        if garments := [item for item in items if item is not None]:
            if not all(item.named for item in garments):  # as in "Bags & Gifts"
                return Category()
            return _any_of(garments)
    return Category()


def _read_item(text: str, lexicon: Lexicon) -> Category | None:
    """Read one noun phrase by its last noun. Return None if it has none, as "Women" or "Maxi"."""
    tokens = phrase_of(_AFTER_THE_NOUN.sub("", text))
    skipped = entries()["category_fillers"].split()
    while tokens and tokens[-1] in skipped:
        tokens = tokens[:-1]
    for start in range(len(tokens)):
        if category := _listed_category(tokens[start:], lexicon):
            return category
        meanings = lexicon.read(tokens[start:])
        garments = [meaning for meaning in meanings if isinstance(meaning, GarmentNoun)]
        is_one_phrase = not any(isinstance(meaning, str) for meaning in meanings)
        if len(garments) == 1 and meanings[-1] is garments[0] and is_one_phrase:
            return _of_garment(garments[0], lexicon)
    meanings = [meaning for meaning in lexicon.read(tokens) if not isinstance(meaning, FreeText)]
    while meanings and isinstance(meanings[-1], Description):  # as in "Jeans skinny"
        meanings.pop()
    if not meanings:
        return None
    return (
        _of_garment(meanings[-1], lexicon) if isinstance(meanings[-1], GarmentNoun) else Category()
    )


def _listed_category(phrase: Phrase, lexicon: Lexicon) -> Category | None:
    """Look up a phrase that means something else as a category than in a sentence."""
    categories, text = entries()["categories"], " ".join(phrase)
    forms = (text, text.removesuffix("s"), text.removesuffix("es"), text + "s")
    if (entry := next((categories[form] for form in forms if form in categories), None)) is None:
        return None
    named = _called(entry["is"], lexicon)
    return Category(named, named | _called(entry.get("also", []), lexicon))


def _of_garment(garment: GarmentNoun, lexicon: Lexicon) -> Category:
    """Return the category that a garment's name stands for."""
    if category := _listed_category(phrase_of(garment.label), lexicon):
        return category
    possible = _called([word.name for word in garment.words - garment.unless], lexicon)
    return Category(_called([garment.label], lexicon) or possible, possible)


def _called(names: Sequence[str], lexicon: Lexicon) -> Words:
    """Return the article and accessory words that have these names, in every region."""
    return frozenset(
        word for word in lexicon.vocabulary if word.group in KINDS and word.name in names
    )
