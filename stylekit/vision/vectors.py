"""The vectors that an analysis keeps, beside its words."""

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from stylekit.vision.areas import Vector
from stylekit.vision.card import CARD

VECTORS_FILE = CARD.heads / "vectors.safetensors"


class Vectors:
    def __init__(self) -> None:
        self._weights = {
            name: array.astype(np.float32) for name, array in load_file(VECTORS_FILE).items()
        }

    def piece(self, seen: Vector) -> NDArray[np.int8]:
        small = (seen - self._weights["piece.mean"]) @ self._weights["piece.axes"]
        return (127 * small / np.linalg.norm(small)).round().astype(np.int8)

    def without_colour(self, look: Vector) -> Vector:
        """An average outfit's, along the directions in which a look moves when colour goes."""
        axes = self._weights["grey.axes"]
        look = look - axes @ (axes.T @ (look - self._weights["grey.usual"]))
        return look / np.linalg.norm(look)
