"""One outfit, whether stored or just uploaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import ACCEPTED, Analysis
from stylekit.core.notebook import Pictured
from stylekit.core.vocabulary import Word


@dataclass(frozen=True)
class Outfit(Pictured):
    digest: str
    analysis: Analysis
    theta: NDArray[np.float32]
    vocabulary: Sequence[Word]

    @cached_property
    def words(self) -> list[Word]:
        """The accepted words."""
        accepted = np.flatnonzero(self.analysis.probabilities >= ACCEPTED)
        return [self.vocabulary[column] for column in accepted.tolist()]

    @property
    def regions(self) -> list[str]:
        """The regions that are visible."""
        asked = compress(self.vocabulary, self.analysis.probabilities)
        return list(dict.fromkeys(word.region for word in asked))

    @property
    def top_only(self) -> bool:
        regions = set(self.regions)
        return bool(regions & {"outer", "upper"}) and not regions & {"lower", "shoes"}

    @property
    def caveats(self) -> list[str]:
        """What someone should know before they trust its styles."""
        swatches = self.analysis.swatches
        holds = {
            "Only the top of this outfit is in the photo, so it is matched on that.": self.top_only,
            "This is one piece, and styles describe whole outfits, so its styles are a rough "
            "guide.": len(swatches) == 1 and not self.top_only,
            "This photo is black and white, so it has no colour words. Go by the cut of its "
            "styles, not by the colours in their names.": swatches and not any(swatches.values()),
        }
        return [caveat for caveat, applies in holds.items() if applies]

    def attributes(self, every_word: bool = False) -> list[dict[str, Any]]:
        visible = set(self.regions)
        return [
            word._asdict() | {"probability": round(probability, 4)}
            for word, probability in zip(
                self.vocabulary, self.analysis.probabilities.tolist(), strict=True
            )
            if probability >= ACCEPTED or (every_word and word.region in visible)
        ]
