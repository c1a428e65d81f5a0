"""Works out which pictures are meant when the user parts or joins shots."""

from collections.abc import Iterable
from pathlib import PurePath

import numpy as np

from stylekit.core.ranking import Rows
from stylekit.core.text import printable
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook


def to_join(lookbook: Lookbook, photos: Iterable[str]) -> list[str]:
    """Return the digests of all the shots of these photos, so that a join outlasts any one."""
    rows = rows_called(lookbook, photos)
    if len(set(rows.tolist())) < 2:
        raise StylekitError("Give two photos or more to join.")
    is_meant = lookbook.shots.with_shots(rows) & lookbook.snapshot.present
    return lookbook.digests[is_meant].astype(str).tolist()


def to_part(lookbook: Lookbook, photos: Iterable[str]) -> list[str]:
    """Return the digests of these photos and of their near copies."""
    is_meant = lookbook.copies.with_copies(rows_called(lookbook, photos))
    return lookbook.digests[is_meant].astype(str).tolist()


def rows_called(lookbook: Lookbook, photos: Iterable[str]) -> Rows:
    """Return the rows of photos that are given by digest, or by path within the collection."""
    rows = []
    for photo in photos:
        digest = lookbook.picture_at(PurePath(photo).as_posix()) or printable(photo)
        if not len(found := lookbook.rows_of([digest])):
            raise StylekitError(
                f"{lookbook.name!r} has no photo of clothes at {photo!r}. "
                "Give its path within the collection, as export does."
            )
        rows.append(found[0])
    return np.array(rows, np.int64)
