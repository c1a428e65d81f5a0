"""Look vectors, which are kept as bytes."""

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Rows

LOOK_SIZE = 768
Looks = NDArray[np.int8]
LOOK_SCALE = 254  # no entry of a unit look vector reaches a half
_CHUNK = 100_000  # numbers


def pack_looks(looks: NDArray[np.floating]) -> NDArray[np.int8]:
    return (looks.astype(np.float32) * LOOK_SCALE).round().clip(-127, 127).astype(np.int8)


def unpack_looks(looks: NDArray[np.int8]) -> NDArray[np.float32]:
    return np.divide(looks, LOOK_SCALE, dtype=np.float32)


def cosine_similarity(
    looks: Looks, vector: NDArray[np.floating], rows: Rows | None = None
) -> NDArray[np.float32]:
    """The cosine of each packed look, or of those at `rows`, with a unit vector."""
    return dot_products(looks, np.divide(vector, LOOK_SCALE, dtype=np.float32), rows)


def cosines(looks: Looks, look: Looks) -> NDArray[np.float32]:
    """Return the cosine of each packed look with one that is packed too."""
    return cosine_similarity(looks, unpack_looks(look))


def dot_products(
    codes: NDArray[np.int8], vector: NDArray[np.float32], rows: Rows | None = None
) -> NDArray[np.float32]:
    """In chunks that stay in the processor's cache."""
    if rows is not None and 2 * len(rows) > len(codes):
        return dot_products(codes, vector)[rows]
    step = _CHUNK // codes.shape[1]
    starts = range(0, max(1, len(codes if rows is None else rows)), step)
    chunks = (
        codes[at : at + step] if rows is None else codes[rows[at : at + step]] for at in starts
    )
    return np.concatenate([chunk.astype(np.float32) @ vector for chunk in chunks])
