"""Finding near copies: the same picture resized, saved again or slightly retouched."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

_MOST_BITS_APART = 12
_LEAST_COSINE = 0.93
_NEIGHBOURS = 12
_ROTATIONS = range(0, 64, 4)
_CHUNK = 10_000


def find_originals(fingerprints: NDArray[np.int64], looks: NDArray[np.int8]) -> NDArray[np.int32]:
    """For each outfit, the first outfit among its near copies, which may be itself.

    Both the whole picture and the clothes must agree: a shop's photos share their composition.
    """
    bits, count = fingerprints.view(np.uint64), len(fingerprints)
    found = [np.empty(0, np.int64)]
    for turn in _ROTATIONS:
        # Copies share most bits, so they sort close together under some rotation.
        order = np.argsort(bits << np.uint64(turn) | bits >> np.uint64(-turn % 64), kind="stable")
        in_order = bits[order]
        for step in range(1, _NEIGHBOURS + 1):
            apart = np.bitwise_count(in_order[step:] ^ in_order[:-step])
            close = np.flatnonzero(apart <= _MOST_BITS_APART)
            found.append(order[close] * count + order[close + step])
        found = [np.unique(np.concatenate(found))]
    first, second = np.divmod(found[0], max(1, count))
    same = np.zeros(len(first), bool)
    for start in range(0, len(first), _CHUNK):
        part = slice(start, start + _CHUNK)
        a, b = looks[first[part]].astype(np.float32), looks[second[part]].astype(np.float32)
        lengths = np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)
        same[part] = (a * b).sum(1) >= _LEAST_COSINE * lengths
    links = sparse.coo_array((np.ones(same.sum()), (first[same], second[same])), (count, count))
    group = connected_components(links, directed=False)[1]
    return np.unique(group, return_index=True)[1][group].astype(np.int32)
