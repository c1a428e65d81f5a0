"""The names that people give to looks, from assets/aesthetics.toml, and the evidence for each."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from stylekit.core.looks import Looks
from stylekit.locations import bundled

FILE = bundled("assets", "aesthetics.safetensors")

_STREET_OUTFITS = 100  # that join a collection, which may be too small to tell what is usual
_MAX_COLLECTION_WEIGHT = 0.4  # or the least plain of some plain outfits would be maximalist


@dataclass(frozen=True)
class Aesthetics:
    """Names such as "boho", each with a text vector that looks are scored against."""

    names: list[str]
    vectors: NDArray[np.float32]  # (names, look): text vectors, less what they have in common
    handicaps: NDArray[np.float32]  # the further evidence that each name needs
    common: NDArray[np.float32]  # what all names' text vectors have
    street_mean: NDArray[np.float32]  # of the sample's packed looks
    street_spreads: NDArray[np.float32]  # of their scores for each name

    def evidence(self, looks: Looks) -> NDArray[np.float32]:
        """Score each look for each name: (outfits, names), in standard deviations from usual."""
        scores = (looks - self.street_mean) @ self.vectors.T
        weight = min(_MAX_COLLECTION_WEIGHT, len(looks) / (len(looks) + _STREET_OUTFITS))
        spreads = weight * scores.std(0) + (1 - weight) * self.street_spreads
        return (scores - weight * scores.mean(0)) / spreads - self.handicaps

    def vector_of(self, name: str) -> NDArray[np.float32] | None:
        """Return the text vector of a name, in any case, or None if it is not listed."""
        folded = [listed.casefold() for listed in self.names]
        return self.vectors[folded.index(name.casefold())] if name.casefold() in folded else None


def prompts(name: str) -> list[str]:
    """Return the sentences that the text encoder reads to make a name's vector."""
    return [f"{name} aesthetic outfit", f"a photo of an outfit in {name} style."]


@cache
def load_aesthetics() -> Aesthetics:
    """Load the shipped names and their vectors."""
    with safe_open(FILE, "numpy") as file:
        arrays = {key: file.get_tensor(key).astype(np.float32) for key in file.keys()}  # noqa: SIM118
        return Aesthetics(json.loads(file.metadata()["names"]), **arrays)
