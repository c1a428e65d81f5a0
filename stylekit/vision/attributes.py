"""Prediction of an outfit's words, by asking the vocabulary's questions of its garments."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from stylekit.core.analysis import ACCEPTED, JUST_REJECTED, Part
from stylekit.core.vocabulary import ARMS, BODY, GLOBAL_GROUPS, Question, Word
from stylekit.vision import Float32s, colour
from stylekit.vision.garments import Garments
from stylekit.vision.questions import AreaVectors, QuestionHeads
from stylekit.vision.subject import Subject

_MIN_PROBABILITY = 1e-4  # of a word that was considered; 0 is for one whose question did not arise
# A top that is partly hidden is read less surely: its probabilities fall with its share of the
# top half, to these powers. A sliver shows its colour well, and its pattern badly.
_IN_FULL_VIEW = 0.6
_VISIBILITY_POWERS = {"colour": 0.3, "pattern": 0.5, "material": 0.5, "shape": 0.5, "collar": 0}
_SLEEVELESS_OUTER = "vest"
_WRAPS = ("headscarf", "turban")
_GROUP_ORDER = {"article": 0, "pattern": 1}


class WordReader:
    """The predictor of every word's probability for one outfit."""

    def __init__(self, questions: QuestionHeads) -> None:
        self._questions, vocabulary = questions, questions.vocabulary
        self._colour_table = colour.name_colours(colour.cell_colours(), questions.weights)
        self._column = {word: column for column, word in enumerate(vocabulary.words)}
        # Other questions depend on the article, and the colour on the pattern.
        asked = (question for question in vocabulary.questions if question.garment != BODY)
        self._in_order = sorted(asked, key=lambda q: _GROUP_ORDER.get(q.group, len(_GROUP_ORDER)))

    def __call__(
        self,
        subject: Subject,
        garments: Garments,
        vectors: AreaVectors,
        pixels: Mapping[Part, list[colour.Colours]],
    ) -> NDArray[np.float16]:
        """Return every word's probability, (words,). A part with no `pixels` has no colour."""
        scores: dict[Word, float] = {}
        answered: dict[tuple[str, str], str] = {}  # (garment, group) -> the accepted answer

        def record(regions: list[str], group: str, by_name: Mapping[str, float]) -> None:
            for region in [*regions, "global"] if group in GLOBAL_GROUPS else regions:
                for name, probability in by_name.items():
                    word = Word(region, group, name)
                    scores[word] = max(scores.get(word, 0), probability)

        named, confidence = subject.named or ("", 0)
        named_garment = self._questions.find(BODY, "article").worn_as.get(named)
        for question in self._in_order:
            garment, group = question.garment, question.group
            regions = _regions_for(question, garments, answered, self._questions.is_alone)
            if not regions or (group == "colour" and Part[garment.upper()] not in pixels):
                continue
            predicted = self._predict(question, garments, vectors, pixels, answered)
            if (garment, group) == (named_garment, "article"):
                predicted *= min(1 - confidence, JUST_REJECTED)
                record(regions, group, {named: confidence})
                answered[garment, group] = named
            predicted = predicted.astype(np.float16).clip(min=_MIN_PROBABILITY)
            if predicted.max() >= ACCEPTED:
                answered[garment, group] = list(question.answers)[predicted.argmax()]
            record(regions, group, dict(zip(question.words, predicted.tolist(), strict=False)))
        _one_thing_on_the_head(scores, self._questions.find("hat", "accessory"))
        probabilities = np.zeros(len(self._column), np.float16)
        probabilities[[self._column[word] for word in scores]] = list(scores.values())
        return probabilities

    def _predict(
        self,
        question: Question,
        garments: Garments,
        vectors: AreaVectors,
        pixels: Mapping[Part, list[colour.Colours]],
        answered: Mapping[tuple[str, str], str],
    ) -> Float32s:
        """Return the probability of each answer, (answers,), given the answers so far."""
        garment, group, answers = question.garment, question.group, list(question.answers)
        part = Part.__members__.get(garment.upper())
        logits = self._questions.logits(question, vectors)
        for impossible in question.never_on.get(answered.get((garment, "article"), ""), []):
            logits[answers.index(impossible)] = -np.inf
        if part and group == "colour":
            plain = answered.get((garment, "pattern"), "plain") == "plain"
            predicted = colour.colour_probabilities(pixels[part], self._colour_table, logits, plain)
        else:
            predicted = self._questions.apply_thresholds(question, softmax(logits))
        if group == "article":
            _fall_back_to_kind(predicted, question)
        elif part:
            in_view = min(1, garments.share_of_top(part) / _IN_FULL_VIEW)
            predicted *= in_view ** _VISIBILITY_POWERS.get(group, 0.2)
        return predicted


def _one_thing_on_the_head(scores: dict[Word, float], hats: Question) -> None:
    """Keep the words for hats from being accepted beside a headscarf or a turban."""
    if any(scores.get(Word("global", "accessory", name), 0) >= ACCEPTED for name in _WRAPS):
        for word in set(hats.possible_words) & set(scores):
            scores[word] = min(scores[word], JUST_REJECTED)


def _fall_back_to_kind(predicted: Float32s, question: Question) -> None:
    """If no answer is accepted, give the likeliest kind the sum of its articles, in place.

    Where it is unsure which jacket this is, it may still be sure that it is a jacket.
    """
    if predicted.max() < ACCEPTED:
        column = {answer: number for number, answer in enumerate(question.answers)}
        kinds = {
            column[kind]: sum(predicted[column[word]] for word in words)
            for kind, words in question.tags.items()
            if kind in column
        }
        if kinds:
            likeliest = sorted(kinds, key=kinds.__getitem__)[-1]
            predicted[likeliest] = kinds[likeliest]


def _regions_for(
    question: Question, garments: Garments, answered: Mapping[tuple[str, str], str], is_alone: bool
) -> list[str]:
    """Return the regions that get the question's words. With none, it is not asked."""
    if question.garment == "outfit":
        lacks_a_waist = "waist" in question.looks_at and "lower" not in garments.worn
        return [] if is_alone or lacks_a_waist else ["global"]
    if question.garment == ARMS:
        if "outer" in garments.worn and answered.get(("outer", "article")) != _SLEEVELESS_OUTER:
            return ["outer"]
        return ["upper"] if "upper" in garments.worn else []
    part = Part[question.garment.upper()]
    if question.group == "colour" and question.regions == ("global",) and not is_alone:
        return []  # it would be taken for the colour of the clothes
    if question.only_on and answered.get((question.garment, "article")) not in question.only_on:
        return []
    if not garments.shows_enough_for(part, question.group):
        return []
    return [
        region
        for region in question.regions
        if garments.worn.get(question.garment if region == "global" else region) == part
    ]
