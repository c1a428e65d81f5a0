"""A style as a topic: a distribution over the words of each region (the paper's figure 3)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import REGIONS
from stylekit.core.ranking import Flags, Rows
from stylekit.core.style import Style, StyleModel
from stylekit.core.vocabulary import Word
from stylekit.lookbook import Lookbook

Phi = dict[Word, float]  # each word's probability; those of a region sum to 1

RECIPE_TITLES = {"default": "the default recipe", "paper": "the paper's recipe"}

_MOST_COUNTED = 5000  # outfits
_LIKELIEST = 3  # of a region's words are listed, whether or not they are telling
_MOST_TELLING = 14
_SELDOM = 0.25  # a region that fewer of a style's outfits have lists only its telling words


class TopicWord(NamedTuple):
    """A word of a topic, and how often it is worn."""

    word: Word
    phi: float | None  # None for a word that the topic model does not read
    share: float  # of the style's outfits that have it
    overall: float  # of the collection's
    is_telling: bool


@dataclass(frozen=True)
class Topic:
    """A style's distribution over words, and the words that are worth listing."""

    phi: Phi
    is_fitted: bool  # whether `phi` is the model's, or was counted from the style's outfits
    regions: dict[str, list[TopicWord]]  # the likeliest and the telling words, by falling phi


def recipe_of(model: StyleModel) -> str:
    """Return the recipe that found a model's styles: "default" or "paper".

    Borrowed styles were found by the sample's recipe, whatever the model's settings ask for.
    """
    return "default" if "phi.shoes" in model.arrays else "paper"  # the paper has no such language


def topic_of(lookbook: Lookbook, style: Style) -> Topic:
    """Return a style's topic, with shares that are measured on the lookbook's selection.

    A found style has a row of the model's phi. A taught, merged or split one has none, so its phi
    is each word's part of all that its outfits in the whole collection have in that region.
    """
    model, whole, is_fitted = lookbook.model, lookbook.whole, style.origin == "found"
    tables = {r: model.arrays[f"phi.{r}"] for r in REGIONS if f"phi.{r}" in model.arrays}
    if is_fitted:
        phi = fitted_phi(tables, model.words, [s.id for s in model.styles].index(style.id))
    else:
        counts = _indicators(whole, whole.gallery(style)).sum(0)[: len(model.words)]
        phi = _counted_phi(counts, model.words, list(tables))

    worn = _indicators(lookbook, lookbook.gallery(style))
    shares, overall = _shares(worn), _shares(_indicators(whole, whole.shown))
    telling = [entry.word for entry in lookbook.galleries.telling_words(style)]
    always_listed, regions = _without_repeats(telling)[:_MOST_TELLING], {}
    for region in REGIONS:
        columns = [column for column, word in enumerate(lookbook.words) if word.region == region]
        columns.sort(key=lambda column: (-phi.get(lookbook.words[column], 0), -shares[column]))
        # Phi sums to 1 even in a region that the style leaves bare.
        is_worn = worn[:, columns].any(1).sum() >= _SELDOM * len(worn)
        listed = []
        for rank, column in enumerate(columns):
            word, share = lookbook.words[column], float(shares[column])
            if word in always_listed or (is_worn and rank < _LIKELIEST and phi.get(word)):
                entry = word, phi.get(word), share, float(overall[column]), word in telling
                listed.append(TopicWord(*entry))
        if listed:
            regions[region] = listed
    return Topic(phi, is_fitted, regions)


def fitted_phi(tables: Mapping[str, NDArray[np.float32]], words: Sequence[Word], row: int) -> Phi:
    """Return one topic of a model's (topics, words of the region) tables, by word."""
    phi: Phi = {}
    for region in REGIONS:
        if region in tables:
            in_region = (word for word in words if word.region == region)
            phi |= zip(in_region, tables[region][row].tolist(), strict=True)
    return phi


def _counted_phi(counts: NDArray[np.int64], words: Sequence[Word], regions: Sequence[str]) -> Phi:
    """Turn the (words,) counts of a gallery into a distribution for each of these regions."""
    in_regions = {region: counts[[word.region == region for word in words]] for region in regions}
    tables = {region: (n / n.sum())[None] for region, n in in_regions.items() if n.any()}
    return fitted_phi(tables, words, 0)


def _without_repeats(words: Sequence[Word]) -> list[Word]:
    """Drop the whole-outfit words that repeat a piece's."""
    of_pieces = {word[1:] for word in words if word.region != "global"}
    return [w for w in words if w.region != "global" or w[1:] not in of_pieces]


def _indicators(lookbook: Lookbook, rows: Rows) -> Flags:
    """Return which words an evenly spaced sample of these outfits has, as (sample, words)."""
    return lookbook.galleries.indicators(np.sort(rows)[:: 1 + len(rows) // _MOST_COUNTED])


def _shares(indicators: Flags) -> NDArray[np.float64]:
    return indicators.sum(0) / max(1, len(indicators))
