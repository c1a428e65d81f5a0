"""The requirements that a sentence makes, and which outfits meet them."""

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

FULL_POINTS = 5  # for meeting a requirement; a near miss has fewer
_SECOND_BEST = 0.75  # the weight of a second-best word's probability


class Alternative(NamedTuple):
    """One way to meet a requirement: every term, and none of the words in `unless`."""

    terms: tuple[Term, ...]
    unless: Words = frozenset()


@dataclass(frozen=True)
class Requirement:
    """One thing that a sentence asks for, such as "black top", "no heels" or "price<150".

    An outfit meets it by any of its `alternatives` or, if it is not wanted, by none of them.
    """

    subject: str
    alternatives: tuple[Alternative, ...]
    is_wanted: bool = True
    near_misses: tuple[tuple[int, Alternative], ...] = ()  # with their points
    second_best: Words = frozenset()  # as navy is for blue

    @property
    def text(self) -> str:
        """The requirement as a phrase, which parses to the same requirement."""
        if self.is_wanted:
            return self.subject
        if self.subject.startswith("all "):
            return f"not {self.subject}"
        is_adjective = self.subject.endswith(("ed", "less", "neutral", "dark"))
        return f"{'nothing' if is_adjective else 'no'} {self.subject}"

    @property
    def label(self) -> str:
        """The requirement as chips and captions show it."""
        return " or ".join(map(label_of, self.conditions)) or self.text

    @property
    def conditions(self) -> list[Condition]:
        """Its conditions on fields, such as the price. A requirement of words has none."""
        terms = (term for option in self.alternatives for term in option.terms)
        return [term for term in terms if isinstance(term, Condition)]

    @property
    def wants_words(self) -> bool:
        """Whether it asks for something to be worn, as against a negation or a condition."""
        return self.is_wanted and not self.conditions

    @property
    def wants_a_garment(self) -> bool:
        """Whether it asks for an article or an accessory."""
        terms = [option.terms[0] for option in self.alternatives]
        return self.is_wanted and all(
            isinstance(term, frozenset) and any(w.group in ("article", "accessory") for w in term)
            for term in terms
        )

    @property
    def wants_a_bottom(self) -> bool:
        """Whether it asks only for something on the lower body."""
        terms = [option.terms[0] for option in self.alternatives]
        is_below = all(
            isinstance(t, frozenset) and all(w.region == "lower" for w in t) for t in terms
        )
        return self.is_wanted and is_below

    def flipped(self) -> list["Requirement"]:
        """Return the requirements that together ask for the opposite."""
        opposites = [requirement_of(condition.opposite) for condition in self.conditions]
        return opposites or [replace(self, is_wanted=not self.is_wanted)]

    def probability(
        self, of_any: Callable[[Iterable[Word]], NDArray[np.float32]]
    ) -> NDArray[np.float32] | float:
        """Return each outfit's probability, by the nets, of meeting this.

        `of_any` gives each outfit's probability of having any of some words.
        """

        def of_term(words: Words) -> NDArray[np.float32]:
            lesser = _SECOND_BEST if self.is_wanted else 1
            return np.maximum(of_any(words - self.second_best), lesser * of_any(words))

        if self.conditions:
            return 1.0
        probabilities = [
            np.prod([of_term(t) for t in option.terms if not isinstance(t, Condition)], 0)
            * (1 - of_any(option.unless))
            for option in self.alternatives
        ]
        return np.max(probabilities, 0) if self.is_wanted else 1 - np.max(probabilities, 0)


def requirement_of(*either: Condition) -> Requirement:
    """Return a requirement that any one of these conditions meets."""
    return Requirement(" | ".join(map(str, either)), tuple(Alternative((c,)) for c in either))


def bits_of(option: Alternative, having: Callable[[Term], Bits]) -> Bits:
    """Return a bit per outfit for whether it has every term, and no word of `unless`."""
    return reduce(np.bitwise_and, map(having, option.terms), ~having(option.unless))
