"""Rows of a fit: their array types, masks and rankings."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]
Flags = NDArray[np.bool_]
Bits = NDArray[np.uint8]  # flags, packed
Theta = NDArray[np.float32]


def top_k(scores: NDArray[Any], count: int) -> Rows:
    """The indices of the highest scores, the highest first; among equals, the earliest."""
    if not 0 < count < len(scores):
        return np.argsort(-scores, kind="stable")[:count]
    enough = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return enough[np.argsort(-scores[enough], kind="stable")[:count]]


def weighted_lift(
    share: NDArray[np.floating], overall: NDArray[np.floating]
) -> NDArray[np.floating]:
    """Probability weighed with lift: high for what is common here and rare elsewhere."""
    return share * np.log((share + 1e-3) / (overall + 1e-3))


class RowMask:
    """A flag for each row of a fit."""

    def __init__(self, flags: Flags) -> None:
        self.flags, self._count = flags, int(np.count_nonzero(flags))

    def __len__(self) -> int:
        return self._count

    @cached_property
    def rows(self) -> Rows:
        return np.flatnonzero(self.flags)

    def first(self, count: int) -> Rows:
        """A fair sample, since rows are in the order of their digests."""
        enough = 2 * count * len(self.flags) // max(1, len(self))
        rows = np.flatnonzero(self.flags[:enough])
        return (rows if len(rows) >= count else self.rows)[:count]
