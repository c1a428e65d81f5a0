"""What a sentence asks for, and which outfits meet it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Bits
from stylekit.core.vocabulary import Word
from stylekit.filters.conditions import Condition
from stylekit.filters.fields import label_of

Words = frozenset[Word]
Term = Words | Condition  # of words, any one will do

MET = 5  # beside the points of a near miss
_SECOND_BEST = 0.75


class Way(NamedTuple):
    """One way to meet a wish: every term, and none of the words in `unless`."""

    terms: tuple[Term, ...]
    unless: Words = frozenset()


@dataclass(frozen=True)
class Wish:
    """Such as "black top", "no heels" or "price<150". Its `text` reads as the same wish."""

    subject: str
    ways: tuple[Way, ...]
    is_wanted: bool = True
    near: tuple[tuple[int, Way], ...] = ()  # ways to come close, each with its points
    second_best: Words = frozenset()  # as navy is for blue

    @property
    def text(self) -> str:
        denial = "nothing" if self.subject.endswith(("ed", "less", "neutral", "dark")) else "no"
        denial = "not" if self.subject.startswith("all ") else denial
        return self.subject if self.is_wanted else f"{denial} {self.subject}"

    @property
    def label(self) -> str:
        """For people."""
        return " or ".join(map(label_of, self.conditions)) or self.text

    @property
    def conditions(self) -> list[Condition]:
        return [term for way in self.ways for term in way.terms if isinstance(term, Condition)]

    @property
    def wants_a_garment(self) -> bool:
        terms = [way.terms[0] for way in self.ways]
        return self.is_wanted and all(
            isinstance(term, frozenset) and any(w.group in ("article", "accessory") for w in term)
            for term in terms
        )

    @property
    def wants_a_bottom(self) -> bool:
        terms = [way.terms[0] for way in self.ways]
        is_below = all(
            isinstance(t, frozenset) and all(w.region == "lower" for w in t) for t in terms
        )
        return self.is_wanted and is_below

    def flipped(self) -> list["Wish"]:
        opposites = [wish_of(own.opposite) for own in self.conditions]
        return opposites or [replace(self, is_wanted=not self.is_wanted)]

    def met_by(self, having: Callable[[Term], Bits]) -> Bits:
        met = reduce(np.bitwise_or, (bits_of(way, having) for way in self.ways))
        return met if self.is_wanted else ~met

    def chance(
        self, of_word: Callable[[Iterable[Word]], NDArray[np.float32]]
    ) -> NDArray[np.float32] | float:
        """How sure the nets are that it is met. `of_word` gives that for any of some words."""

        def of_term(words: Words) -> NDArray[np.float32]:
            lesser = _SECOND_BEST if self.is_wanted else 1
            return np.maximum(of_word(words - self.second_best), lesser * of_word(words))

        if self.conditions:
            return 1.0
        each = [
            np.prod([of_term(t) for t in way.terms if not isinstance(t, Condition)], 0)
            * (1 - of_word(way.unless))
            for way in self.ways
        ]
        return np.max(each, 0) if self.is_wanted else 1 - np.max(each, 0)


def wish_of(*either: Condition) -> Wish:
    return Wish(" | ".join(map(str, either)), tuple(Way((own,)) for own in either))


def bits_of(way: Way, having: Callable[[Term], Bits]) -> Bits:
    return reduce(np.bitwise_and, map(having, way.terms), ~having(way.unless))
