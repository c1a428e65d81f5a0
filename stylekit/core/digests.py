"""The names of pictures, as arrays."""

import hashlib

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stylekit.core.ranking import Rows

DIGEST = np.dtype("S32")
Digests = NDArray[np.bytes_]


class DigestIndex:
    def __init__(self, digests: Digests) -> None:
        self._digests = digests
        self._order = np.argsort(digests, kind="stable")  # which is quick on nearly sorted rows

    def find(self, digests: ArrayLike) -> Rows:
        """The row of each digest, or -1."""
        wanted = np.asarray(digests, DIGEST)
        if not len(self._digests):
            return np.full(len(wanted), -1)
        at = np.searchsorted(self._digests, wanted, sorter=self._order)
        rows = self._order[at.clip(max=len(self._order) - 1)]
        return np.where(self._digests[rows] == wanted, rows, -1)

    def rows_of(self, digests: ArrayLike) -> Rows:
        """Of those that it has."""
        rows = self.find(digests)
        return rows[rows >= 0]


def checksum_of(digests: Digests) -> str:
    """Of a set of pictures."""
    return hashlib.sha256(np.sort(digests).tobytes()).hexdigest()
