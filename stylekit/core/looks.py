"""Look vectors: unit embeddings of an outfit's clothes, packed into a byte per dimension."""

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Rows

Looks = NDArray[np.int8]  # (outfits, LOOK_SIZE), or (LOOK_SIZE,) for one

LOOK_SIZE = 768
LOOK_SCALE = 254  # no entry of a unit look vector reaches a half
_CHUNK = 100_000  # array entries that are multiplied at a time, to stay in the processor's cache


def pack_looks(looks: NDArray[np.floating]) -> NDArray[np.int8]:
    """Quantise unit look vectors to int8, keeping their shape."""
    return (looks.astype(np.float32) * LOOK_SCALE).round().clip(-127, 127).astype(np.int8)


def unpack_looks(looks: NDArray[np.int8]) -> NDArray[np.float32]:
    """Turn packed looks back into unit vectors, keeping their shape."""
    return np.divide(looks, LOOK_SCALE, dtype=np.float32)


def cosine_similarity(
    looks: Looks, vector: NDArray[np.floating], rows: Rows | None = None
) -> NDArray[np.float32]:
    """Return the cosine of each packed look, or of those at `rows`, with a (768,) unit vector."""
    return dot_products(looks, np.divide(vector, LOOK_SCALE, dtype=np.float32), rows)


def cosines_with_packed(looks: Looks, look: Looks) -> NDArray[np.float32]:
    """Return the cosine of each packed look with one that is packed too."""
    return cosine_similarity(looks, unpack_looks(look))


def dot_products(
    codes: NDArray[np.int8], vector: NDArray[np.float32], rows: Rows | None = None
) -> NDArray[np.float32]:
    """Return `codes[rows] @ vector` for int8 codes of shape (n, d). No `rows` means all."""
    if rows is not None and 2 * len(rows) > len(codes):
        return dot_products(codes, vector)[rows]
    step = _CHUNK // codes.shape[1]
    starts = range(0, max(1, len(codes if rows is None else rows)), step)
    chunks = (codes[i : i + step] if rows is None else codes[rows[i : i + step]] for i in starts)
    return np.concatenate([chunk.astype(np.float32) @ vector for chunk in chunks])
