"""Near copies among stored photos, and among those that are in no collection."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stylekit.copies.finding import Photos, find_copies
from stylekit.core.looks import Looks, pack_looks
from stylekit.core.reading import Reading
from stylekit.photos.thumbnails import Edges
from stylekit.store.analyses import Analyses, get_thumbnail, with_thumbnails
from stylekit.store.database import Database
from stylekit.store.pictures import Pictures
from stylekit.vision.analyser import nets_version


def stored_photos(
    database: Database, folder: Path | None, digests: NDArray[np.bytes_], looks: Looks
) -> Photos:
    def wearer(row: int) -> Edges:
        analysis = Analyses(database, nets_version()).get(digests[row].decode())
        assert analysis, "only an outfit has a tile"
        return analysis.wearer

    return Photos(
        looks,
        np.isin(digests, with_thumbnails(database)),
        lambda row: get_thumbnail(database, digests[row].decode()),
        wearer,
        lambda row: Pictures(database, folder).condition(digests[row].decode()),
    )


def best_copies(photos: Sequence[Reading]) -> list[Reading]:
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
