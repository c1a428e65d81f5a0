"""The shipped weights of the scorer, which `training.compatibility` makes."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from stylekit.locations import bundled

FILE = bundled("assets", "compatibility.safetensors")


@dataclass(frozen=True)
class Weights:
    """Linear maps from a piece's vectors to what decides its partners."""

    mood_axes: NDArray[np.float32]  # (STYLE_SIZE, d): the moods that styles are found by
    worn_axes: NDArray[np.float32]  # (STYLE_SIZE, d): what pieces of one real outfit share
    level_axes: NDArray[np.float32]  # (look, 4): formality, warmth, print and smallness
    usual_levels: NDArray[np.float32]  # (articles, 4), in the order of the dress code's ranges
    family_phrases: NDArray[np.float16]  # (phrases, look): the dress code's families, in order


@cache
def shipped_weights() -> Weights:
    """Load the weights for today's nets."""
    return Weights(**load_file(FILE))
