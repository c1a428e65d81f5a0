"""A model of styles, and the outfits of a collection under it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from stylekit.core.copies import Copies
from stylekit.core.digests import DigestIndex, Digests
from stylekit.core.evidence import Evidence
from stylekit.core.ranking import Rows, Theta
from stylekit.core.style import StyleModel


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

    @cached_property
    def index(self) -> DigestIndex:
        return DigestIndex(self.digests)
