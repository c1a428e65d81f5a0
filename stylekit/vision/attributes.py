"""Asking the vocabulary's questions of the garments that are visible."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.special import softmax

from stylekit.core.analysis import ACCEPTED
from stylekit.core.regions import Part
from stylekit.core.vocabulary import ARMS, GLOBAL_GROUPS, Question, Word, load_vocabulary
from stylekit.errors import StylekitError
from stylekit.vision import colour
from stylekit.vision.card import CARD
from stylekit.vision.garments import Garments, Vector, area_name

WORDS_FILE = CARD.heads / "words.safetensors"

_LEAST = 1e-4  # of a word that was considered; 0 is for one whose question did not arise
# A top that is partly hidden is read less surely: its probabilities fall with its share of the
# top half, to these powers. A sliver shows its colour well, and its pattern badly.
_IN_FULL_VIEW = 0.6
_GLIMPSE = {"colour": 0.3, "pattern": 0.5, "material": 0.5, "shape": 0.5}
_SLEEVELESS_OUTER = "vest"
_FIRST = {"article": 0, "pattern": 1}


class WordReader:
    def __init__(self) -> None:
        self.vocabulary = vocabulary = load_vocabulary()
        shipped = load_file(WORDS_FILE)
        if shipped.pop("vocabulary").tobytes().hex() != vocabulary.digest:
            raise StylekitError("The vocabulary has changed. Run: python -m training.words")
        self._weights = {name: array.astype(np.float32) for name, array in shipped.items()}
        self._colour_table = colour.name_colours(colour.cell_colours(), self._weights)
        self._column = {word: column for column, word in enumerate(vocabulary.words)}
        asked = zip(vocabulary.questions, vocabulary.answer_slices, strict=True)
        # Other questions depend on the article, and the colour on the pattern.
        self._questions = sorted(asked, key=lambda pair: _FIRST.get(pair[0].group, len(_FIRST)))

    def shows_clothes(self, figure: Vector) -> bool:
        """The wearer's head takes any object that stands out for a wearer. SigLIP knows better."""
        belief = softmax(self._weights["subject"] @ figure)
        return bool(belief[: len(self.vocabulary.subject["outfit"])].sum() >= 0.5)

    def has_bare_arms(self, figure: Vector) -> bool:
        question, rows = next(pair for pair in self._questions if pair[0].garment == ARMS)
        return list(question.answers)[self._logits(rows, figure).argmax()] == "sleeveless"

    def __call__(
        self,
        garments: Garments,
        vectors: Mapping[str, Vector],
        pixels: Mapping[Part, list[colour.Colours]],
    ) -> NDArray[np.float16]:
        """A probability for every word of the vocabulary."""
        probabilities = np.zeros(len(self._column), np.float32)
        answered: dict[tuple[str, str], str] = {}  # (garment, group) -> the accepted answer
        for question, rows in self._questions:
            if not (regions := _regions_for(question, garments, answered)):
                continue
            garment, group, answers = question.garment, question.group, list(question.answers)
            part = Part.__members__.get(garment.upper())
            logits = self._logits(rows, vectors[area_name(question)])
            for impossible in question.never_on.get(answered.get((garment, "article"), ""), []):
                logits[answers.index(impossible)] = -np.inf
            if part and group == "colour":
                plain = answered.get((garment, "pattern"), "plain") == "plain"
                belief = colour.colour_chances(pixels[part], self._colour_table, logits, plain)
            else:
                belief = softmax(logits)
            if group == "article":
                _fall_back_to_kind(belief, question)
            elif part:
                in_view = min(1, garments.share_of_top(part) / _IN_FULL_VIEW)
                belief *= in_view ** _GLIMPSE.get(group, 0.2)
            belief = belief.astype(np.float16).clip(min=_LEAST)
            if belief.max() >= ACCEPTED:
                answered[garment, group] = answers[belief.argmax()]
            for region in {*regions, *["global"] * (group in GLOBAL_GROUPS)}:
                columns = [self._column[Word(region, group, name)] for name in question.words]
                probabilities[columns] = np.maximum(probabilities[columns], belief[: len(columns)])
        return probabilities.astype(np.float16)

    def _logits(self, rows: slice, vector: Vector) -> Vector:
        return self._weights["answers"][rows] @ vector + self._weights["biases"][rows]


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
    question: Question, garments: Garments, answered: Mapping[tuple[str, str], str]
) -> list[str]:
    """The regions that get the question's words. With none, it is not asked."""
    if question.garment == "outfit":
        return ["global"] * bool(garments.cover[Part.ACCESSORY].any())
    if question.garment == ARMS:
        if "outer" in garments.worn and answered.get(("outer", "article")) != _SLEEVELESS_OUTER:
            return ["outer"]
        return ["upper"] * ("upper" in garments.worn)
    part = Part[question.garment.upper()]
    if question.only_on and answered.get((question.garment, "article")) not in question.only_on:
        return []
    if not garments.shows_its_cut(part, question.group):
        return []
    return [
        region
        for region in question.regions
        if garments.worn.get(question.garment if region == "global" else region) == part
    ]
