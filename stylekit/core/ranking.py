"""Small helpers for rankings of outfits, which are rows of a fit."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]
Flags = NDArray[np.bool_]
Bits = NDArray[np.uint8]  # flags, packed
Theta = NDArray[np.float32]


def best(scores: NDArray[Any], count: int) -> Rows:
    """The indices of the highest scores, the highest first; among equals, the earliest."""
    if not 0 < count < len(scores):
        return np.argsort(-scores, kind="stable")[:count]
    enough = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return enough[np.argsort(-scores[enough], kind="stable")[:count]]


def distinction(share: NDArray[np.floating], overall: NDArray[np.floating]) -> NDArray[np.floating]:
    """Probability weighed with lift: high for what is common here and rare elsewhere."""
    return share * np.log((share + 1e-3) / (overall + 1e-3))
