"""Small helpers for rankings of outfits, which are rows of a fit."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]
Theta = NDArray[np.float32]

_LOOK_SCALE = 254  # no entry of a unit look vector reaches a half
_CHUNK = 4096


def best(scores: NDArray[Any], count: int) -> Rows:
    """The places of the highest scores, the highest first; among equals, the earliest."""
    if not 0 < count < len(scores):
        return np.argsort(-scores, kind="stable")[:count]
    enough = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return enough[np.argsort(-scores[enough], kind="stable")[:count]]


def pack_looks(looks: NDArray[np.floating]) -> NDArray[np.int8]:
    return (looks.astype(np.float32) * _LOOK_SCALE).round().clip(-127, 127).astype(np.int8)


def unpack_looks(looks: NDArray[np.int8]) -> NDArray[np.float32]:
    return np.divide(looks, _LOOK_SCALE, dtype=np.float32)


def likeness(looks: NDArray[np.int8], vector: NDArray[np.floating]) -> NDArray[np.float32]:
    """The cosine of each packed look with a unit vector."""
    scaled = vector.astype(np.float32) / _LOOK_SCALE
    starts = range(0, max(1, len(looks)), _CHUNK)
    return np.concatenate([looks[i : i + _CHUNK].astype(np.float32) @ scaled for i in starts])
