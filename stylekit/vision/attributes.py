"""Asking the vocabulary's questions of the garments that are visible."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from stylekit.core.analysis import ACCEPTED, OUTDONE, Part
from stylekit.core.vocabulary import ARMS, BODY, GLOBAL_GROUPS, Question, Word
from stylekit.vision import colour
from stylekit.vision.areas import Vector
from stylekit.vision.garments import Garments
from stylekit.vision.questions import Questions, Seen
from stylekit.vision.subject import Subject

_LEAST = 1e-4  # of a word that was considered; 0 is for one whose question did not arise
# A top that is partly hidden is read less surely: its probabilities fall with its share of the
# top half, to these powers. A sliver shows its colour well, and its pattern badly.
_IN_FULL_VIEW = 0.6
_GLIMPSE = {"colour": 0.3, "pattern": 0.5, "material": 0.5, "shape": 0.5}
_SLEEVELESS_OUTER = "vest"
_WRAPS = ("headscarf", "turban")
_FIRST = {"article": 0, "pattern": 1}


class WordReader:
    def __init__(self, questions: Questions) -> None:
        self._questions, vocabulary = questions, questions.vocabulary
        self._colour_table = colour.name_colours(colour.cell_colours(), questions.weights)
        self._column = {word: column for column, word in enumerate(vocabulary.words)}
        # Other questions depend on the article, and the colour on the pattern.
        asked = (question for question in vocabulary.questions if question.garment != BODY)
        self._in_order = sorted(asked, key=lambda q: _FIRST.get(q.group, len(_FIRST)))

    def __call__(
        self,
        subject: Subject,
        garments: Garments,
        seen: Seen,
        pixels: Mapping[Part, list[colour.Colours]],
    ) -> NDArray[np.float16]:
        """A probability for every word of the vocabulary. A part with no `pixels` has no colour."""
        said: dict[Word, float] = {}
        answered: dict[tuple[str, str], str] = {}  # (garment, group) -> the accepted answer

        def say(regions: list[str], group: str, chances: Mapping[str, float]) -> None:
            for region in {*regions, *["global"] * (group in GLOBAL_GROUPS)}:
                for name, chance in chances.items():
                    word = Word(region, group, name)
                    said[word] = max(said.get(word, 0), chance)

        named, sureness = subject.named or ("", 0)
        named_garment = self._questions.find(BODY, "article").worn_as.get(named)
        for question in self._in_order:
            garment, group = question.garment, question.group
            regions = _regions_for(question, garments, answered, subject.is_alone)
            if not regions or (group == "colour" and Part[garment.upper()] not in pixels):
                continue
            belief = self._belief(question, garments, seen, pixels, answered)
            if (garment, group) == (named_garment, "article"):
                belief *= min(1 - sureness, OUTDONE)
                say(regions, group, {named: sureness})
                answered[garment, group] = named
            belief = belief.astype(np.float16).clip(min=_LEAST)
            if belief.max() >= ACCEPTED:
                answered[garment, group] = list(question.answers)[belief.argmax()]
            say(regions, group, dict(zip(question.words, belief.tolist(), strict=False)))
        _one_thing_on_the_head(said, self._questions.find("hat", "accessory"))
        probabilities = np.zeros(len(self._column), np.float16)
        probabilities[[self._column[word] for word in said]] = list(said.values())
        return probabilities

    def _belief(
        self,
        question: Question,
        garments: Garments,
        seen: Seen,
        pixels: Mapping[Part, list[colour.Colours]],
        answered: Mapping[tuple[str, str], str],
    ) -> Vector:
        garment, group, answers = question.garment, question.group, list(question.answers)
        part, logits = Part.__members__.get(garment.upper()), self._questions.logits(question, seen)
        for impossible in question.never_on.get(answered.get((garment, "article"), ""), []):
            logits[answers.index(impossible)] = -np.inf
        if part and group == "colour":
            plain = answered.get((garment, "pattern"), "plain") == "plain"
            belief = colour.colour_chances(pixels[part], self._colour_table, logits, plain)
        else:
            belief = self._questions.held_to_bars(question, softmax(logits))
        if group == "article":
            _fall_back_to_kind(belief, question)
        elif part:
            in_view = min(1, garments.share_of_top(part) / _IN_FULL_VIEW)
            belief *= in_view ** _GLIMPSE.get(group, 0.2)
        return belief


def _one_thing_on_the_head(said: dict[Word, float], hats: Question) -> None:
    if any(said.get(Word("global", "accessory", name), 0) >= ACCEPTED for name in _WRAPS):
        for word in set(hats.sayable) & set(said):
            said[word] = min(said[word], OUTDONE)


def _fall_back_to_kind(belief: Vector, question: Question) -> None:
    """Where it is unsure which jacket this is, it may still be sure that it is a jacket."""
    if belief.max() < ACCEPTED:
        column = {answer: number for number, answer in enumerate(question.answers)}
        kinds = {
            column[kind]: sum(belief[column[word]] for word in words)
            for kind, words in question.tags.items()
            if kind in column
        }
        for likeliest in sorted(kinds, key=kinds.__getitem__)[-1:]:
            belief[likeliest] = kinds[likeliest]


def _regions_for(
    question: Question, garments: Garments, answered: Mapping[tuple[str, str], str], is_alone: bool
) -> list[str]:
    """The regions that get the question's words. With none, it is not asked."""
    if question.garment == "outfit":
        lacks_a_waist = "waist" in question.looks_at and "lower" not in garments.worn
        return ["global"] * (not is_alone and not lacks_a_waist)
    if question.garment == ARMS:
        if "outer" in garments.worn and answered.get(("outer", "article")) != _SLEEVELESS_OUTER:
            return ["outer"]
        return ["upper"] * ("upper" in garments.worn)
    part = Part[question.garment.upper()]
    if question.group == "colour" and question.regions == ("global",) and not is_alone:
        return []  # it would be taken for the colour of the clothes
    if question.only_on and answered.get((question.garment, "article")) not in question.only_on:
        return []
    if not garments.shows_its_cut(part, question.group):
        return []
    return [
        region
        for region in question.regions
        if garments.worn.get(question.garment if region == "global" else region) == part
    ]
