"""Outfits grouped by their picture."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Rows

UNCOMPARED = -1


@dataclass(frozen=True)
class Copies:
    """A row per outfit."""

    original: NDArray[np.int32]  # one row among its near copies, the same for them all
    rank: NDArray[np.int32]  # among them, from 0 for the best; or UNCOMPARED

    @classmethod
    def unknown(cls, count: int) -> "Copies":
        return cls(np.arange(count, dtype=np.int32), np.full(count, UNCOMPARED, np.int32))

    @property
    def are_compared(self) -> bool:
        return not (self.rank == UNCOMPARED).any()

    def moved(self, then: Rows, now: Rows, count: int) -> "Copies":
        """For `count` outfits, among which those that were at `then` are at `now`."""
        moved = self.unknown(count)
        _, firsts, group = np.unique(self.original[then], return_index=True, return_inverse=True)
        moved.original[now], moved.rank[now] = now[firsts][group], self.rank[then]
        return moved

    def parted(self, rows: Rows) -> "Copies":
        """With each of `rows` as a picture of its own."""
        if not len(rows):
            return self
        labels = self.original.copy()
        labels[rows] = len(labels) + rows
        _, firsts, group = np.unique(labels, return_index=True, return_inverse=True)
        return Copies(firsts[group].astype(np.int32), self.rank)

    def of(self, rows: Rows) -> NDArray[np.bool_]:
        """A flag for each outfit that is one of `rows` or a copy of one."""
        return np.isin(self.original, self.original[rows])

    def group(self, row: int) -> Rows:
        """An outfit and its copies."""
        original = self.original[row]
        joined = self._joined[self.original[self._joined] == original]
        return np.union1d(joined, [original, row]) if len(joined) else np.array([row])

    @cached_property
    def _joined(self) -> Rows:
        return np.flatnonzero(self.original != np.arange(len(self.original)))

    def best_first(self, rows: Rows) -> Rows:
        return rows[np.lexsort((rows, self.rank[rows]))]

    def best_of(self, rows: Rows) -> Rows:
        """The best of each picture's copies that are among `rows`, in the order of the fit."""
        ranked = self.best_first(rows)
        return np.sort(ranked[np.unique(self.original[ranked], return_index=True)[1]])
