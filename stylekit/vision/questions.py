"""The linear classifiers that answer the vocabulary's questions from the areas' vectors."""

from collections.abc import Mapping

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from stylekit.core.analysis import JUST_REJECTED
from stylekit.core.vocabulary import Question, load_vocabulary
from stylekit.errors import StylekitError
from stylekit.vision import Float32s
from stylekit.vision.areas import POOLED
from stylekit.vision.card import CARD

WORDS_FILE = CARD.heads / "words.safetensors"

AreaVectors = Mapping[str, Float32s]  # by the area's name


class QuestionHeads:
    """The shipped weights of a linear classifier for each question of the vocabulary."""

    def __init__(self) -> None:
        self.vocabulary = load_vocabulary()
        shipped = load_file(WORDS_FILE)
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
        features = np.hstack([vectors[area] for area in question.areas])
        return weights @ features[: weights.shape[1]] + self.weights[f"{number}.biases"]

    def apply_thresholds(self, question: Question, probabilities: Float32s) -> Float32s:
        """Rescale each answer's odds so that its probability is a half at its threshold.

        `probabilities` is (answers,). An answer with a threshold of 1 never reaches a half.
        """
        thresholds = self.weights[f"{self._number[id(question)]}.bars"]
        yes, no = probabilities * (1 - thresholds), (1 - probabilities) * thresholds
        return np.where(thresholds < 1, yes / (yes + no + 1e-9), JUST_REJECTED * probabilities)

    def likeliest(self, question: Question, vectors: AreaVectors) -> tuple[str, float]:
        """Return the likeliest answer and its probability."""
        probabilities = softmax(self.logits(question, vectors))
        return list(question.answers)[probabilities.argmax()], float(probabilities.max())

    def classify(self, table: str, vectors: AreaVectors) -> dict[str, float]:
        """Return the probability of each kind in the vocabulary's `subject` or `unworn` table."""
        kinds: dict[str, list[str]] = getattr(self.vocabulary, table)
        probabilities = softmax(self.weights[table] @ vectors["figure"][POOLED])
        starts = np.cumsum([0, *map(len, kinds.values())])[:-1]
        return dict(zip(kinds, np.add.reduceat(probabilities, starts).tolist(), strict=True))
