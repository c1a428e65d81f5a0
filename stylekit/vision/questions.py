"""The shipped answers to the vocabulary's questions, as weights on what the areas show."""

from collections.abc import Mapping

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from stylekit.core.analysis import OUTDONE
from stylekit.core.vocabulary import Question, load_vocabulary
from stylekit.errors import StylekitError
from stylekit.vision.areas import POOLED, Vector
from stylekit.vision.card import CARD

WORDS_FILE = CARD.heads / "words.safetensors"

Seen = Mapping[str, Vector]  # by area


class Questions:
    def __init__(self) -> None:
        self.vocabulary = load_vocabulary()
        shipped = load_file(WORDS_FILE)
        if shipped.pop("vocabulary").tobytes().hex() != self.vocabulary.digest:
            raise StylekitError("The vocabulary has changed. Run: python -m training.words")
        self.weights = {name: array.astype(np.float32) for name, array in shipped.items()}
        self._number = {id(question): n for n, question in enumerate(self.vocabulary.questions)}

    def find(self, garment: str, group: str) -> Question:
        return next(
            q for q in self.vocabulary.questions if (q.garment, q.group) == (garment, group)
        )

    def logits(self, question: Question, seen: Seen) -> Vector:
        """A question that had no labels reads only what can be compared with text."""
        number = self._number[id(question)]
        weights, features = (
            self.weights[f"{number}.weights"],
            np.hstack([seen[area] for area in question.areas]),
        )
        return weights @ features[: weights.shape[1]] + self.weights[f"{number}.biases"]

    def held_to_bars(self, question: Question, belief: Vector) -> Vector:
        """Each word's odds are divided so that it reaches a half only at its bar, or never."""
        bars = self.weights[f"{self._number[id(question)]}.bars"]
        held = belief * (1 - bars) / (belief * (1 - bars) + (1 - belief) * bars + 1e-9)
        return np.where(bars < 1, held, OUTDONE * belief)

    def likeliest(self, question: Question, seen: Seen) -> tuple[str, float]:
        belief = softmax(self.logits(question, seen))
        return list(question.answers)[belief.argmax()], float(belief.max())

    def kind(self, table: str, seen: Seen) -> dict[str, float]:
        """The chance of each kind in the vocabulary's `subject` or `unworn`."""
        kinds: dict[str, list[str]] = getattr(self.vocabulary, table)
        belief = softmax(self.weights[table] @ seen["figure"][POOLED])
        starts = np.cumsum([0, *map(len, kinds.values())])[:-1]
        return dict(zip(kinds, np.add.reduceat(belief, starts).tolist(), strict=True))
