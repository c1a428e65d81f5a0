"""The linear classifiers that answer the vocabulary's questions from the areas' vectors."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from stylekit.core.analysis import JUST_REJECTED
from stylekit.core.vocabulary import Question, load_vocabulary
from stylekit.errors import StylekitError
from stylekit.vision import Float32s
from stylekit.vision.areas import POOLED
from stylekit.vision.card import CARD

WORN_FILE, ALONE_FILE = CARD.heads / "words.safetensors", CARD.heads / "words_alone.safetensors"
PIECE_AREAS = ("figure", "proportions")  # what tells which piece a garment alone is

AreaVectors = Mapping[str, Float32s]  # by the area's name


class QuestionHeads:
    """A linear classifier for each of the vocabulary's questions, of outfits or of pieces alone."""

    def __init__(self, file: Path, is_alone: bool) -> None:
        self.vocabulary, self.is_alone = load_vocabulary(), is_alone
        shipped = load_file(file)
        if shipped.pop("vocabulary").tobytes().hex() != self.vocabulary.digest:
            raise StylekitError("The vocabulary has changed. Run: python -m training.words")
        self.weights = {name: array.astype(np.float32) for name, array in shipped.items()}
        self._number = {id(question): n for n, question in enumerate(self.vocabulary.questions)}

    def find(self, garment: str, group: str) -> Question:
        """Return the question about this garment and group of words."""
        questions = self.vocabulary.questions
        return next(q for q in questions if (q.garment, q.group) == (garment, group))

    def logits(self, question: Question, vectors: AreaVectors) -> Float32s:
        """Return the logit of each answer, (answers,).

        A question that had no labels reads only the features that can be compared with text.
        """
        number = self._number[id(question)]
        weights = self.weights[f"{number}.weights"]
        features = np.hstack([vectors[area] for area in question.areas(self.is_alone)])
        return weights @ features[: weights.shape[1]] + self.weights[f"{number}.biases"]

    def apply_thresholds(self, question: Question, probabilities: Float32s) -> Float32s:
        """Rescale each answer's odds so that its probability is a half at its threshold.

        `probabilities` is (answers,). Only the likeliest answer can reach a half, and never one
        with a threshold of 1.
        """
        thresholds = self.weights[f"{self._number[id(question)]}.bars"]
        yes, no = probabilities * (1 - thresholds), (1 - probabilities) * thresholds
        rescaled = np.where(thresholds < 1, yes / (yes + no + 1e-9), JUST_REJECTED * probabilities)
        return np.where(
            probabilities < probabilities.max(), rescaled.clip(max=JUST_REJECTED), rescaled
        )

    def likeliest(self, question: Question, vectors: AreaVectors) -> tuple[str, float]:
        """Return the likeliest answer and its probability."""
        probabilities = softmax(self.logits(question, vectors))
        return list(question.answers)[probabilities.argmax()], float(probabilities.max())

    def subjects(self, vectors: AreaVectors) -> dict[str, float]:
        """Return the probability of each kind in the vocabulary's `subject` table."""
        logits = self.weights["subject"] @ vectors["figure"][POOLED]
        return _by_kind(self.vocabulary.subject, logits)

    def chances_of_a_phone(self, pooled: Float32s) -> Float32s:
        """Return the probability that each of some pooled vectors, (n, 768), shows a phone."""
        probabilities = softmax(pooled @ self.weights["held"].T, axis=1)
        return probabilities[:, : len(self.vocabulary.held["phone"])].sum(1)

    def pieces(self, vectors: AreaVectors) -> dict[str, float]:
        """Return the probability that a garment alone is each part of the `piece` table."""
        features = np.hstack([vectors[area] for area in PIECE_AREAS])
        logits = self.weights["piece.weights"] @ features + self.weights["piece.biases"]
        return _by_kind(self.vocabulary.piece, logits)


def _by_kind(kinds: Mapping[str, list[str]], logits: Float32s) -> dict[str, float]:
    """Turn the logits of all the kinds' phrases into a probability for each kind."""
    starts = np.cumsum([0, *map(len, kinds.values())])[:-1]
    return dict(zip(kinds, np.add.reduceat(softmax(logits), starts).tolist(), strict=True))
