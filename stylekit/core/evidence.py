"""All that styles are made from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stylekit.core.analysis import ACCEPTED, Analysis
from stylekit.core.looks import LOOK_SIZE, Looks, pack_looks
from stylekit.core.ranking import Rows


@dataclass(frozen=True)
class Evidence:
    """A row per outfit."""

    word_bits: NDArray[np.uint8]  # set for each accepted word, packed
    looks: Looks

    @classmethod
    def empty(cls, outfits: int, words: int) -> "Evidence":
        word_bits = np.zeros((outfits, -(-words // 8)), np.uint8)
        return cls(word_bits, np.zeros((outfits, LOOK_SIZE), np.int8))

    @classmethod
    def pack(cls, probabilities: ArrayLike, looks: ArrayLike) -> "Evidence":
        accepted = np.asarray(probabilities) >= ACCEPTED
        return cls(np.packbits(accepted, axis=1), pack_looks(np.asarray(looks)))

    @classmethod
    def of(cls, analyses: Sequence[Analysis]) -> "Evidence":
        return cls.pack([a.probabilities for a in analyses], [a.look for a in analyses])

    def __len__(self) -> int:
        return len(self.word_bits)

    def __getitem__(self, rows: slice | Rows) -> "Evidence":
        return Evidence(self.word_bits[rows], self.looks[rows])

    def __setitem__(self, rows: slice | Rows, other: "Evidence") -> None:
        self.word_bits[rows], self.looks[rows] = other.word_bits, other.looks

    def indicators(self, words: int) -> NDArray[np.bool_]:
        """(outfits, words)."""
        return np.unpackbits(self.word_bits, axis=1, count=words).view(bool)
