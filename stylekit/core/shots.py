"""The groups of photos that count once: a product's shots, or the takes of a burst."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Flags, RowMask, Rows


@dataclass(frozen=True)
class Shots:
    """The groups of a fit. Each array is (outfits,), and most groups have a single shot.

    The shot that is shown for a group is its *cover*: the most useful one of those selected.
    """

    group: Rows  # a row that all the shots of a group share, with their near copies
    view: NDArray[np.int8]  # how little it shows, from 0 for the piece or the outfit in full
    rank: Rows  # lower for the more useful shot; no two of a group are equal

    def with_shots(self, rows: Rows) -> Flags:
        """Return, for every outfit, whether it is of the same group as one of `rows`."""
        is_among = np.zeros(len(self.group), bool)
        is_among[self.group[rows]] = True
        return is_among[self.group]

    def of(self, row: int) -> Rows:
        """Return all the rows of an outfit's group, the most useful first."""
        order, groups = self._by_group
        return order[slice(*groups.searchsorted([self.group[row], self.group[row] + 1]))]

    def covers(self, rows: Rows) -> Rows:
        """Return the most useful of `rows` for each group, in the order given."""
        return rows[self._is_least(self.rank, rows)]

    def fullest(self, rows: Rows) -> Rows:
        """Return those of `rows` that show as much as any other of them does of their group."""
        return rows[self._is_least(self.view, rows)]

    def count(self, mask: RowMask) -> int:
        """Count the groups that have a shot in `mask`."""
        return len(self.covers(mask.rows)) if self._has_groups else len(mask)

    def once_each(self, ranked: Callable[[int], Rows], mask: RowMask, count: int) -> Rows:
        """Return `count` groups, each in the place of its best-ranked shot.

        `ranked` gives the best so many rows of `mask`. That shot is the one returned, unless it
        shows less than its cover within `mask`, as a close-up does.
        """
        groups = self.count(mask)
        if groups == len(mask):
            return ranked(count)
        asked = -(-count * len(mask) // groups)
        while True:
            rows = ranked(min(asked, len(mask)))
            rows = rows[np.sort(np.unique(self.group[rows], return_index=True)[1])][:count]
            if len(rows) == count or asked >= len(mask):
                break
            asked *= 2
        covers = self.cover_of(mask.rows)[rows]
        return np.where(self.view[rows] > self.view[covers], covers, rows)

    def cover_of(self, rows: Rows) -> Rows:
        """Return, for every outfit, the most useful of `rows` that is of its group, or -1."""
        covers, by_group = self.covers(rows), np.full(len(self.group), -1)
        by_group[self.group[covers]] = covers
        return by_group[self.group]

    def _is_least(self, values: NDArray[np.integer], rows: Rows) -> Flags:
        """Flag those of `rows` whose value is the least that `rows` have in their group."""
        if not self._has_groups:
            return np.ones(len(rows), bool)
        least = np.full(len(values), np.iinfo(values.dtype).max, values.dtype)
        np.minimum.at(least, self.group[rows], values[rows])
        return values[rows] == least[self.group[rows]]

    @cached_property
    def _has_groups(self) -> bool:
        return bool((self.group != np.arange(len(self.group))).any())

    @cached_property
    def _by_group(self) -> tuple[Rows, Rows]:
        """The rows sorted by group and then by rank, and the group of each."""
        order = np.lexsort((self.rank, self.group))
        return order, self.group[order]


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
