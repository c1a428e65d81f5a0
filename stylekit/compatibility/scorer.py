"""The one scorer: how well each piece goes with each other one, and so how good an outfit is."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from stylekit.compatibility import clashes
from stylekit.compatibility.dress_code import dress_code
from stylekit.compatibility.traits import FORMALITY, WARMTH, Floats, Traits
from stylekit.core.ranking import Flags

if TYPE_CHECKING:
    from stylekit.compatibility.taste import Taste

# Each term's weight in a pair's value, beside 1 for what the two have in common.
_CLOTH, _SEASON, _OCCASION, _ECHO = 1.5, 0.4, 0.1, 0.2
_CLASH, _RIVALRY, _LIKED, _AGREEMENT, _DISLIKED = -0.15, -0.5, 0.3, 1.2, -0.1
_ALIKE = 0.3  # the cosine from which two pieces' cloths are more alike than chance makes them
_MIDDLE = np.array([1.8, 1.4], np.float32)  # the formality and warmth of an average piece
_LEAST_VALUE = -0.05  # of a pair that is offered; three in four of a stylist's pairs reach it
_STEEPNESS = 4  # of an outfit's score, in its pairs' mean value


class Pairs(NamedTuple):
    """The scorer's verdict on each pair of pieces, as (first, second) arrays."""

    values: Floats  # about 0 for two pieces taken at random
    may_meet: Flags  # they break no rule of the dress code, however little they have in common
    go: Flags  # they may meet, and have enough in common to be offered together
    are_liked: Flags  # the user saved or imported these very two together


@dataclass(frozen=True)
class OutfitScorer:
    """The shipped weights and rules, with what the user has `liked` and `disliked`."""

    liked: "Taste | None" = None
    disliked: "Taste | None" = None

    def pairs(self, first: Traits, second: Traits) -> Pairs:
        """Score each of `first` with each of `second`."""
        rivals = clashes.are_rivals(first, second)
        clash = (
            clashes.miss_in(first, second, FORMALITY)
            | clashes.miss_in(first, second, WARMTH)
            | clashes.differ_in_size(first, second)
            | clashes.fight_in_colour(first, second)
            | clashes.fight_in_pattern(first, second)
            | clashes.layer_badly(first, second)
        )
        values = _affinity(first, second)
        values += np.float32(_CLASH) * clash + np.float32(_RIVALRY) * rivals
        are_liked = np.zeros_like(clash)
        if self.liked:
            log_lift, are_liked = self.liked.evidence(first, second)
            values += _LIKED * log_lift + _AGREEMENT * self.liked.agreement(first, second)
        if self.disliked:
            values += _DISLIKED * self.disliked.evidence(first, second).log_lift.clip(min=0)
        may_meet = ~rivals & (are_liked | ~clash)
        return Pairs(values, may_meet, may_meet & (are_liked | (values >= _LEAST_VALUE)), are_liked)

    def score(self, pieces: Traits) -> float:
        """Return how well two or more pieces go together, from 0 to 1. Chance gives about 0.5."""
        values = self.pairs(pieces, pieces).values
        return as_score(values[np.triu_indices(len(pieces), 1)].mean())


def as_score(mean_value: float) -> float:
    """Turn the mean value of an outfit's pairs into its score."""
    return float(1 / (1 + np.exp(-_STEEPNESS * mean_value)))


def _affinity(first: Traits, second: Traits) -> Floats:
    """Return what speaks for each pair: a shared mood, cloth, occasion, season or accent."""
    weights = np.array([_OCCASION, _SEASON], np.float32)
    leanings = [pieces.ranges.mean(2) - _MIDDLE for pieces in (first, second)]
    accents = first.colours * dress_code().is_accent
    return (
        first.points @ second.points.T
        + _CLOTH * (first.vectors @ second.vectors.T - _ALIKE).clip(min=0)
        + (weights * leanings[0]) @ leanings[1].T
        + _ECHO * (accents @ second.colours.T).clip(max=1)
    )
