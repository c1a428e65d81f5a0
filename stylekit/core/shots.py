"""The groups of photos that count as one look: a product's shots, or the takes of a burst."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Flags, RowMask, Rows


@dataclass(frozen=True)
class Shots:
    """The looks of a fit. Each array is (outfits,), and most looks have a single shot.

    The shot that is shown for a look is its *cover*: the most useful one of those selected.
    """

    look: Rows  # a row that all the shots of a look share, with their near copies
    view: NDArray[np.int8]  # how little it shows, from 0 for the piece or the outfit in full
    rank: Rows  # lower for the more useful shot; no two of a look are equal

    def with_shots(self, rows: Rows) -> Flags:
        """Return, for every outfit, whether it is of the same look as one of `rows`."""
        is_among = np.zeros(len(self.look), bool)
        is_among[self.look[rows]] = True
        return is_among[self.look]

    def of(self, row: int) -> Rows:
        """Return all the rows of an outfit's look, the most useful first."""
        order, looks = self._by_look
        return order[slice(*looks.searchsorted([self.look[row], self.look[row] + 1]))]

    def covers(self, rows: Rows) -> Rows:
        """Return the most useful of `rows` for each look, in the order given."""
        return rows[self._is_least(self.rank, rows)]

    def fullest(self, rows: Rows) -> Rows:
        """Return those of `rows` that show as much as any other of them does of their look."""
        return rows[self._is_least(self.view, rows)]

    def count(self, mask: RowMask) -> int:
        """Count the looks that have a shot in `mask`."""
        return len(self.covers(mask.rows)) if self._has_groups else len(mask)

    def once_each(self, ranked: Callable[[int], Rows], mask: RowMask, count: int) -> Rows:
        """Return `count` looks, each in the place of its best-ranked shot.

        `ranked` gives the best so many rows of `mask`. That shot is the one returned, unless it
        shows less than its cover within `mask`, as a close-up does.
        """
        looks = self.count(mask)
        if looks == len(mask):
            return ranked(count)
        asked = -(-count * len(mask) // looks)
        while True:
            rows = ranked(min(asked, len(mask)))
            rows = rows[np.sort(np.unique(self.look[rows], return_index=True)[1])][:count]
            if len(rows) == count or asked >= len(mask):
                break
            asked *= 2
        covers = self.cover_of(mask.rows)[rows]
        return np.where(self.view[rows] > self.view[covers], covers, rows)

    def cover_of(self, rows: Rows) -> Rows:
        """Return, for every outfit, the most useful of `rows` that is of its look, or -1."""
        covers, by_look = self.covers(rows), np.full(len(self.look), -1)
        by_look[self.look[covers]] = covers
        return by_look[self.look]

    def _is_least(self, values: NDArray[np.integer], rows: Rows) -> Flags:
        """Flag those of `rows` whose value is the least that `rows` have in their look."""
        if not self._has_groups:
            return np.ones(len(rows), bool)
        least = np.full(len(values), np.iinfo(values.dtype).max, values.dtype)
        np.minimum.at(least, self.look[rows], values[rows])
        return values[rows] == least[self.look[rows]]

    @cached_property
    def _has_groups(self) -> bool:
        return bool((self.look != np.arange(len(self.look))).any())

    @cached_property
    def _by_look(self) -> tuple[Rows, Rows]:
        """The rows sorted by look and then by rank, and the look of each."""
        order = np.lexsort((self.rank, self.look))
        return order, self.look[order]


def linked(labels: Rows, first: Rows, second: Rows) -> Rows:
    """Merge the groups of each pair of rows, and return every row's new label.

    A label is the row that stands for a group. This finds connected components by hooking and
    pointer jumping, since browsing starts without SciPy.
    """
    parent, first, second = np.arange(len(labels)), labels[first], labels[second]
    while (parent[first] != parent[second]).any():
        ends = parent[first], parent[second]
        np.minimum.at(parent, np.maximum(*ends), np.minimum(*ends))
        while (parent != parent[parent]).any():
            parent = parent[parent]
    return parent[labels]
