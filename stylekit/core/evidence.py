"""All that styles are made from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylekit.core.looks import LOOK_SIZE


@dataclass(frozen=True)
class Evidence:
    """What styles are found in, a row per outfit."""

    said: NDArray[np.uint8]  # a bit per word, packed
    looks: NDArray[np.int8]

    @classmethod
    def empty(cls, outfits: int, words: int) -> "Evidence":
        said = np.zeros((outfits, -(-words // 8)), np.uint8)
        return cls(said, np.zeros((outfits, LOOK_SIZE), np.int8))

    def __len__(self) -> int:
        return len(self.said)

    def __getitem__(self, rows: slice | NDArray[np.int64]) -> "Evidence":
        return Evidence(self.said[rows], self.looks[rows])
