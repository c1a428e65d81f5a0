"""The vectors that an analysis keeps, beside its words."""

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.special import softmax

from stylekit.core.analysis import PIECE_SIZE, Part
from stylekit.core.vocabulary import BODY
from stylekit.vision.areas import Vector
from stylekit.vision.card import CARD
from stylekit.vision.questions import Questions, Seen

VECTORS_FILE = CARD.heads / "vectors.safetensors"

_KIND_WEIGHT = 2.0


class Vectors:
    def __init__(self, questions: Questions) -> None:
        self._questions, every = questions, questions.vocabulary.questions
        self._articles = [q for q in every if q.group == "article" and q.garment != BODY]
        self._weights = {
            name: array.astype(np.float32) for name, array in load_file(VECTORS_FILE).items()
        }

    def piece(self, part: Part, seen: Seen) -> NDArray[np.int8]:
        """How it looks, and then which article it is: a number for each article of any part."""
        kinds = np.concatenate(
            [
                np.sqrt(softmax(self._questions.logits(question, seen)))
                if question.garment == part.name.lower()
                else np.zeros(len(question.answers))
                for question in self._articles
            ]
        )
        centred = seen[part.name.lower()] - self._weights["piece.mean"]
        looks = centred @ self._weights["piece.axes"][:, : PIECE_SIZE - len(kinds)]
        small = np.concatenate([looks / np.linalg.norm(looks), _KIND_WEIGHT * kinds])
        return (127 * small / np.linalg.norm(small)).round().astype(np.int8)

    def as_in_colour(self, look: Vector) -> Vector:
        """A grey photo's, moved by as much as such looks lose when their colour goes."""
        weights = self._weights
        look = look + look @ weights["grey.axes"] @ weights["grey.moves"] + weights["grey.offset"]
        return look / np.linalg.norm(look)
