"""Whether some text is about clothes at all. training/sentences.py makes the probe."""

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from stylekit.locations import bundled

PROBE_FILE = bundled("assets", "sentences.safetensors")
PROMPT = "an outfit: {}."


def is_about_clothes(vector: NDArray[np.float32]) -> bool:
    """`vector` is of the text in PROMPT."""
    probe = load_file(PROBE_FILE)
    return bool(vector @ probe["weights"] + probe["bias"][0] >= 0)
