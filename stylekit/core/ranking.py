"""Rows of a fit: their array types, masks and rankings."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]  # indices, mostly of outfits in a fit
Flags = NDArray[np.bool_]
Bits = NDArray[np.uint8]  # flags, packed
Theta = NDArray[np.float32]  # mixtures of styles: (outfits, styles), or (styles,) for one


def top_k(scores: NDArray[Any], count: int) -> Rows:
    """Return the indices of the `count` highest scores, highest first, and earliest among ties."""
    if not 0 < count < len(scores):
        return np.argsort(-scores, kind="stable")[:count]
    enough = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return enough[np.argsort(-scores[enough], kind="stable")[:count]]


def weighted_lift(
    share: NDArray[np.floating], overall: NDArray[np.floating]
) -> NDArray[np.floating]:
    """Return share times log lift, which is high for what is common here and rare overall."""
    return share * np.log((share + 1e-3) / (overall + 1e-3))


class RowMask:
    """A set of a fit's rows, held as (outfits,) flags. Its length is the number of rows in it."""

    def __init__(self, flags: Flags) -> None:
        self.flags, self._count = flags, int(np.count_nonzero(flags))

    def __len__(self) -> int:
        return self._count

    @cached_property
    def rows(self) -> Rows:
        """The rows in the set, in order."""
        return np.flatnonzero(self.flags)

    def only(self, rows: Rows) -> "RowMask":
        """Return the set of these rows, in the same fit."""
        return RowMask(np.bincount(rows, minlength=len(self.flags)) > 0)

    def first(self, count: int) -> Rows:
        """Return the first `count` rows: a fair sample, since rows are sorted by digest."""
        enough = 2 * count * len(self.flags) // max(1, len(self))
        rows = np.flatnonzero(self.flags[:enough])
        return (rows if len(rows) >= count else self.rows)[:count]
