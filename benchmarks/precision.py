"""How many words the 8-bit nets share with the same nets in fp32.

python -m benchmarks.precision

Words are compared as intersection over union. The products are exact, and the same with and without
VNNI. A processor with bf16 uses it for attention.
"""

from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray

from benchmarks.common import analyse, show, with_interval
from stylekit.core.analysis import ACCEPTED
from stylekit.core.vocabulary import load_vocabulary
from stylekit.locations import datasets
from stylekit.vision.hardware import CPU_HAS

FASHIONPEDIA_STEP = 6


def words(paths: Sequence[Path], device: str) -> NDArray[np.bool_]:
    """A photo that is rejected has none."""
    none = np.zeros(len(load_vocabulary().words), bool)
    return np.array([a.probabilities >= ACCEPTED if a else none for a in analyse(paths, device)])


def shared(ours: NDArray[np.bool_], reference: NDArray[np.bool_]) -> float:
    return float((ours & reference).sum() / (ours | reference).sum())


def main() -> None:
    rows = []
    for name, step in (("wild", 1), ("fashionpedia", FASHIONPEDIA_STEP)):
        paths = sorted((datasets() / name / "images").iterdir())[::step]
        reference, figures = words(paths, "cpu-fp32"), []
        # The products are the same on every x86 processor. Attention is in bf16 where there is one.
        for has_bfloat in (False, True):
            with patch.dict(CPU_HAS, avx512_bf16=has_bfloat):
                figures.append(with_interval(shared, words(paths, "cpu"), reference))
        rows.append([f"{name}, {len(paths)} photos", *figures])
    show("Words shared with fp32, intersection over union", ["", "8-bit", "with bf16"], rows)


if __name__ == "__main__":
    main()
