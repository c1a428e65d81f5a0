"""The outfits among which a search looks."""

from functools import cached_property

import numpy as np

from stylekit.core.ranking import Flags, Rows


class Among:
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
