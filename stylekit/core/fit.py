"""A model of styles, and the outfits of a collection under it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stylekit.core.copies import Copies
from stylekit.core.evidence import Evidence
from stylekit.core.ranking import Rows, Theta
from stylekit.core.style import StyleModel

DIGEST = np.dtype("S32")
Digests = NDArray[np.bytes_]


@dataclass(frozen=True)
class Fit:
    """A row per outfit: sorted by digest when it is made, with later outfits at the end."""

    model: StyleModel
    digests: Digests
    theta: Theta
    evidence: Evidence
    copies: Copies
    folder: Path | None = None  # of its files, once it is stored

    def subset(self, rows: Rows) -> "Fit":
        copies = self.copies.moved(rows, np.arange(len(rows)), len(rows))
        return Fit(self.model, self.digests[rows], self.theta[rows], self.evidence[rows], copies)

    def find(self, digests: ArrayLike) -> Rows:
        """The row of each digest, or -1."""
        wanted = np.asarray(digests, DIGEST)
        if not len(self.digests):
            return np.full(len(wanted), -1)
        at = np.searchsorted(self.digests, wanted, sorter=self._order)
        rows = self._order[at.clip(max=len(self.digests) - 1)]
        return np.where(self.digests[rows] == wanted, rows, -1)

    def rows_of(self, digests: ArrayLike) -> Rows:
        """Of those that it has."""
        rows = self.find(digests)
        return rows[rows >= 0]

    @cached_property
    def _order(self) -> Rows:
        return np.argsort(self.digests, kind="stable")  # which is quick on nearly sorted rows
