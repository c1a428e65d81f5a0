"""The names that fit one gallery, ranked: plain descriptions, and looks that are evident."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.fit import Features
from stylekit.core.ranking import Flags, top_k, weighted_lift
from stylekit.core.vocabulary import Word
from stylekit.styles.aesthetics import least_evidence, load_aesthetics, occasions, signs_of
from stylekit.styles.phrases import (
    AND_MORE,
    JOIN,
    MIXED,
    MOSTLY,
    OCCASIONS,
    OFTEN,
    both,
    either,
    phrases_of,
    share_claimed_by,
)

_TRUE_WITH_A_MARGIN = 0.64  # for a new name, since words err and galleries change
_MOST_WITH_A_MARGIN = 0.54
_EITHER_TRUE_OF, _EACH_TRUE_OF = 0.7, 0.2  # for "red or pink", and for each of the two
_MOST_TOGETHER = 0.1  # of a gallery, that wear both of two alternatives
_EITHER_WEIGHT, _MOSTLY_WEIGHT = 0.6, 0.4  # of their scores, since they say less
_SECOND_PHRASE = 0.5  # of the first one's score, for a name to state both
_MIN_SCORE = 0.05  # of a description; with less, it is as true of the whole collection
_MOST_PHRASES = 12  # that are tried in pairs
_MAX_LENGTH = 28

_PER_EVIDENCE = 0.45  # a look's score, on the scale of the descriptions'
_MAX_LOOK_SCORE = 0.9  # so that a gallery of hoodies is called Hoodies, and not Streetwear
_OCCASION_WEIGHT = 1.5  # of a description's score, when it names an occasion too
_MIN_OUTFITS = 5  # for a gallery to show a look
_MAX_BEHIND = 0.25  # the evidence by which a clear look may trail the strongest


class Bar(NamedTuple):
    """The least that a gallery must have of each kind of evidence for a look."""

    evidence: float  # in standard deviations from what is usual
    votes: float  # the share of its outfits that have the look among their nearest
    signs: float  # the share of them whose words bear it out


_CLEAR, _STRONG = Bar(0.95, 0.4, 0.7), Bar(2, 0.6, 0.6)  # a look that passes either may be a name
_OCCASION = Bar(0.8, 0.4, 0.6)  # for a word such as "party" in a description
_PLAUSIBLE = Bar(0.7, 0.25, 0.5)  # for a look to be offered to the user


class Candidate(NamedTuple):
    """A name that fits a gallery, and how well it sets that apart from the rest."""

    name: str
    score: float


class Background:
    """What is usual in a collection, against which its galleries are measured."""

    def __init__(self, features: Features, words: Sequence[Word]) -> None:
        self.words, self.phrases = tuple(words), phrases_of(tuple(words))
        self.truth = self.in_view(features.indicators(len(words)))  # (outfits, phrases)
        self.shares = self.truth.mean(0)
        self.aesthetics = load_aesthetics().within(features.looks)

    def in_view(self, accepted: Flags) -> Flags:
        """Return which phrases are true of what each photo is of, as (outfits, phrases).

        A shop's photo of a shirt shows the edge of some jeans, which must not name its style. Such
        a photo has sleeves, but no dress, no shoes, and neither the bottom's length nor its shape.
        """
        sleeves, below, lower = self._framing_words
        truth = self.phrases.truth(accepted)
        hem_only = accepted[:, sleeves].any(1) & ~accepted[:, below].any(1)
        truth[hem_only] &= self.phrases.truth(accepted[hem_only] & ~lower)
        return truth

    @cached_property
    def _framing_words(self) -> Flags:
        """Which words are of sleeves, show that a bottom is in view, and are of it: (3, words)."""
        dresses = {word[1:] for word in self.words if word[:2] == ("upper", "article")}
        sleeves = [word.group == "sleeve" for word in self.words]
        lower = [word.region == "lower" for word in self.words]
        below = [
            word.region == "shoes"
            or (
                word.region == "lower"
                and (word.group in ("length", "shape") or word[1:] in dresses)
            )
            for word in self.words
        ]
        return np.array([sleeves, below, lower])


class GalleryNames:
    """The evidence for each name that one gallery could have."""

    def __init__(self, gallery: Features, background: Background) -> None:
        self._background, self._phrases = background, background.phrases
        self._looks, self._accepted = gallery.looks, gallery.indicators(len(background.words))
        self._truth = background.in_view(self._accepted)
        self._shares = self._truth.sum(0) / max(1, len(self._truth))
        self._scores = weighted_lift(self._shares, background.shares) * self._phrases.weights

    @cached_property
    def ranked(self) -> list[Candidate]:
        """The names that it could be given, the best first. The last ones say that it is mixed."""
        found = [*self._descriptions(), *self._alternatives(), *self._mostly(), *self._clear_looks]
        found = [candidate for candidate in found if candidate.score >= _MIN_SCORE]
        found.sort(key=lambda candidate: -candidate.score)
        found += [Candidate(name, 0) for name in self._last_resorts()]
        return [Candidate(name[0].upper() + name[1:], score) for name, score in found]

    def runners_up(self) -> list[str]:
        """Return names to offer the user: descriptions in turn with looks that are plausible."""
        described = [name for name, score in self.ranked if score]
        looks = list(self._looks_over(_PLAUSIBLE))
        in_turn = itertools.chain(*itertools.zip_longest(described, looks))
        return list(dict.fromkeys(filter(None, in_turn)))

    def still_fits(self, name: str) -> bool:
        """Tell whether an earlier name is a description that is true or a look that is clear."""
        stated = self._phrases.stated_by(name)
        if not stated or share_claimed_by(name) == OFTEN:
            return name in (candidate.name for candidate in self._clear_looks)
        occasion = {*name.lower().split()} & {*OCCASIONS}
        return self._phrases.is_true(self._accepted, name) and occasion <= {*self._occasions}

    def _descriptions(self) -> Iterator[Candidate]:
        """Yield each phrase that is true enough, after the best pair that it leads."""
        phrases, scores = self._phrases.all, self._scores
        best = self._best(self._shares >= _TRUE_WITH_A_MARGIN)
        for place, lead in enumerate(best):
            score = float(scores[lead])
            for other in best[place + 1 :]:
                text = both(phrases[lead], phrases[other]) or ""
                is_telling = scores[other] >= _SECOND_PHRASE * score or JOIN not in text
                if (
                    0 < len(text) <= _MAX_LENGTH
                    and is_telling
                    and scores[other] >= _MIN_SCORE
                    and (self._truth[:, lead] & self._truth[:, other]).mean() >= _TRUE_WITH_A_MARGIN
                ):
                    yield self._with_occasion(text, phrases[lead].noun, score)
                    break
            yield self._with_occasion(phrases[lead].text, phrases[lead].noun, score)

    def _alternatives(self) -> Iterator[Candidate]:
        """Yield names such as "red or pink dresses", of which neither half is true enough."""
        phrases = self._phrases.all
        partly = (self._shares >= _EACH_TRUE_OF) & (self._shares < _TRUE_WITH_A_MARGIN)
        for pair in itertools.combinations(self._best(partly), 2):
            text = either(*(phrases[number] for number in pair))
            if not text or len(text) > _MAX_LENGTH:
                continue
            share, together = self._truth[:, pair].any(1).mean(), self._truth[:, pair].all(1).mean()
            if share >= _EITHER_TRUE_OF and together <= _MOST_TOGETHER:
                lift = weighted_lift(share, self._background.truth[:, pair].any(1).mean())
                weight = _EITHER_WEIGHT * min(phrases[number].weight for number in pair)
                yield Candidate(text, float(lift * weight))

    def _mostly(self) -> Iterator[Candidate]:
        """Yield names such as "mostly coats", for phrases that are true of just over half."""
        nearly = (self._shares >= _MOST_WITH_A_MARGIN) & (self._shares < _TRUE_WITH_A_MARGIN)
        for number in self._best(nearly):
            phrase = self._phrases.all[number]
            score = _MOSTLY_WEIGHT * float(self._scores[number])
            yield self._with_occasion(MOSTLY + phrase.text, phrase.noun, score)

    def _last_resorts(self) -> Iterator[str]:
        """Yield what is often worn, and then what is true but no less so of the collection."""
        is_true = self._shares >= _TRUE_WITH_A_MARGIN
        is_often = (self._shares >= OFTEN) & (self._truth.sum(0) > 1)
        for number in self._best(is_often & ~is_true):
            yield self._phrases.all[number].text + AND_MORE
        numbers = np.flatnonzero(is_true)
        for number in numbers[top_k(self._phrases.weights[numbers], _MOST_PHRASES)]:
            yield self._phrases.all[number].text
        yield MIXED

    def _best(self, allowed: Flags) -> list[int]:
        """Return the numbers of the best of the allowed phrases, in order."""
        numbers = np.flatnonzero(allowed & (self._scores > 0))
        return numbers[top_k(self._scores[numbers], _MOST_PHRASES)].tolist()

    def _with_occasion(self, text: str, noun: str, score: float) -> Candidate:
        """Put an evident occasion before the noun that a text ends in, where there is room."""
        for occasion in self._occasions:
            longer = f"{text.removesuffix(noun)}{occasion} {noun}"
            suits = JOIN not in text and noun in occasions()[occasion]["nouns"]
            if suits and len(longer) <= _MAX_LENGTH:
                return Candidate(longer, _OCCASION_WEIGHT * score)
        return Candidate(text, score)

    @cached_property
    def _occasions(self) -> list[str]:
        """The words such as "party" that are evident, the clearest first."""
        looks = self._looks_over(_OCCASION)
        return [word for look in looks for word in OCCASIONS if look in occasions()[word]["looks"]]

    @cached_property
    def _clear_looks(self) -> list[Candidate]:
        """The looks that may name it: those that pass a bar, unless another is far stronger."""
        near_the_best = self._look_evidence[0].max() - _MAX_BEHIND
        return [
            Candidate(look, min(_MAX_LOOK_SCORE, _PER_EVIDENCE * evidence))
            for look, evidence in (self._looks_over(_CLEAR) | self._looks_over(_STRONG)).items()
            if evidence >= max(near_the_best, least_evidence()[look])
        ]

    def _looks_over(self, bar: Bar) -> dict[str, float]:
        """Return the evidence for each look that passes a bar, the strongest first."""
        table, names = self._look_evidence, self._background.aesthetics.names
        passed = np.flatnonzero((bar <= table.T).all(1))
        return {names[n]: float(table[0, n]) for n in passed[top_k(table[0, passed], len(passed))]}

    @cached_property
    def _look_evidence(self) -> NDArray[np.float64]:
        """A row for each field of `Bar`, and a column for each look."""
        aesthetics, signs = self._background.aesthetics, signs_of(self._background.words)
        if len(self._looks) < _MIN_OUTFITS:
            return np.zeros((len(Bar._fields), len(aesthetics.names)))
        shares = signs.truth(self._accepted).mean(0)
        by_name = {sign.text: share for sign, share in zip(signs.all, shares, strict=True)}
        borne_out = [by_name.get(name, 0) for name in aesthetics.names]
        return np.array(
            [aesthetics.evidence(self._looks), aesthetics.votes(self._looks), borne_out]
        )
