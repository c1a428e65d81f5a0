"""Look vectors, which are kept as bytes."""

import numpy as np
from numpy.typing import NDArray

LOOK_SIZE = 768
Looks = NDArray[np.int8]
LOOK_SCALE = 254  # no entry of a unit look vector reaches a half
_CHUNK = 4096


def pack_looks(looks: NDArray[np.floating]) -> NDArray[np.int8]:
    return (looks.astype(np.float32) * LOOK_SCALE).round().clip(-127, 127).astype(np.int8)


def unpack_looks(looks: NDArray[np.int8]) -> NDArray[np.float32]:
    return np.divide(looks, LOOK_SCALE, dtype=np.float32)


def likeness(looks: NDArray[np.int8], vector: NDArray[np.floating]) -> NDArray[np.float32]:
    """The cosine of each packed look with a unit vector."""
    scaled = vector.astype(np.float32) / LOOK_SCALE
    starts = range(0, max(1, len(looks)), _CHUNK)
    return np.concatenate([looks[i : i + _CHUNK].astype(np.float32) @ scaled for i in starts])
