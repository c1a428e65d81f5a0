"""The photos of a store, as the search for copies sees them."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stylekit.copies.finding import Photos
from stylekit.core.looks import Looks
from stylekit.photos.thumbnails import Edges
from stylekit.pictures import Pictures
from stylekit.store.analyses import Analyses, get_thumbnail, with_thumbnails
from stylekit.store.database import Database
from stylekit.vision.card import nets_version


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
