"""Near copies among photos that are in no collection."""

from collections.abc import Sequence

import numpy as np

from stylekit.copies.finding import Photos, find_copies
from stylekit.core.looks import pack_looks
from stylekit.outfit import Description


def best_copies(photos: Sequence[Description]) -> list[Description]:
    """Those that show an outfit, with each picture once."""
    read = [(photo, photo.outfit.analysis) for photo in photos if photo.outfit]
    seen = Photos(
        pack_looks(np.array([analysis.look for _, analysis in read])),
        np.array([photo.thumbnail is not None for photo, _ in read], bool),
        lambda row: read[row][0].thumbnail,
        lambda row: read[row][1].wearer,
        lambda row: read[row][0].condition,
    )
    return [read[row][0] for row in find_copies(seen).best_of(np.arange(len(read)))]
