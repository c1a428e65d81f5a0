"""The linear maps that make a piece's vector, and that correct a grey photo's look vector."""

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.special import softmax

from stylekit.core.analysis import PIECE_LOOKS, PIECE_SIZE, Part
from stylekit.vision import Float32s
from stylekit.vision.card import CARD
from stylekit.vision.questions import AreaVectors, QuestionHeads

PIECES_FILE, GREY_FILE = CARD.heads / "pieces.safetensors", CARD.heads / "grey.safetensors"

_ARTICLE_WEIGHT = 0.7  # beside 1 for the looks, so a third of a cosine
# The question that names each part's article. Each has its own run of the vector's last numbers.
_NAMED_BY = dict.fromkeys(["outer", "upper", "dress", "lower", "hosiery", "shoes"], "article")
_NAMED_BY |= dict.fromkeys(["bag", "hat"], "accessory")


class Projections:
    """The shipped weights of both maps."""

    def __init__(self) -> None:
        shipped = load_file(PIECES_FILE) | load_file(GREY_FILE)
        self._weights = {name: array.astype(np.float32) for name, array in shipped.items()}

    def piece(self, questions: QuestionHeads, part: Part, vectors: AreaVectors) -> NDArray[np.int8]:
        """Return a part's piece vector, (PIECE_SIZE,): how it looks, and then which article it is.

        A garment alone is centred on another mean, which takes away what being worn adds.
        """
        mean = self._weights["piece.mean_alone" if questions.is_alone else "piece.mean"]
        # Not `@`: BLAS would wake its threads for this size, and they spin on the other cores.
        looks = np.einsum("f,fl->l", vectors[part.name.lower()] - mean, self._weights["piece.axes"])
        vector, start = np.zeros(PIECE_SIZE, np.float32), PIECE_LOOKS
        vector[:start] = looks / np.linalg.norm(looks)
        for garment, group in _NAMED_BY.items():
            question = questions.find(garment, group)
            if garment == part.name.lower():
                chances = softmax(questions.logits(question, vectors))
                vector[start : start + len(chances)] = _ARTICLE_WEIGHT * np.sqrt(chances)
            start += len(question.answers)
        return (127 * vector / np.linalg.norm(vector)).round().astype(np.int8)

    def as_in_colour(self, look: Float32s) -> Float32s:
        """Return a grey photo's look vector, moved by what such looks lose with their colour."""
        weights = self._weights
        look = look + look @ weights["grey.axes"] @ weights["grey.moves"] + weights["grey.offset"]
        return look / np.linalg.norm(look)
