"""Near copies among stored photos, and among those that are in no collection."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from stylekit.copies.detect import PhotoAccess, find_copies
from stylekit.copies.neighbours import DIMENSIONS, WhitenedLooks, Whitening
from stylekit.core.fit import Copies, DigestIndex, Digests, Fit
from stylekit.core.looks import LOOK_SIZE, Looks, pack_looks
from stylekit.core.ranking import Rows
from stylekit.core.reading import Reading
from stylekit.photos.thumbnails import Edges
from stylekit.shots.uploads import one_per_burst
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.disk import write_atomic, writing_to
from stylekit.store.edits import Edits
from stylekit.store.fits import read_rows, write_rows
from stylekit.store.images import Images
from stylekit.store.models import UNPARSABLE

_POINTS, _WHITENING = "points", "whitening.safetensors"
_POINT = "i1", (DIMENSIONS,)


def stored_photos(
    images: Images,
    analyses: Analyses,
    digests: Digests,
    points: WhitenedLooks,
    has_tile: NDArray[np.bool_],
) -> PhotoAccess:
    """Return what `find_copies` needs to know of stored outfits, with a row per digest."""

    def wearer(row: int) -> Edges:
        analysis = analyses.get(digests[row].decode())
        assert analysis, "only an outfit has a tile"
        return analysis.wearer

    return PhotoAccess(
        points,
        has_tile,
        lambda row: images.stored_thumbnail(digests[row].decode()),
        wearer,
        lambda row: images.quality(digests[row].decode()),
    )


def best_copies(photos: Sequence[Reading]) -> list[Reading]:
    """Return the readings that show an outfit, with each picture and each burst once."""
    read = [(photo, photo.outfit.analysis) for photo in photos if photo.outfit]
    looks = pack_looks(np.array([analysis.look for _, analysis in read]).reshape(-1, LOOK_SIZE))
    access = PhotoAccess(
        Whitening.fit(looks)(looks),
        np.array([photo.thumbnail is not None for photo, _ in read], bool),
        lambda row: read[row][0].thumbnail,
        lambda row: read[row][1].wearer,
        lambda row: read[row][0].quality,
    )
    best = [read[row] for row in find_copies(access).best_of(np.arange(len(read)))]
    return [best[row][0] for row in one_per_burst(best)]


def save_points(folder: Path, looks: Looks) -> None:
    """Save a fit's whitened looks, so that a new photo is compared without making them again."""
    whitening = Whitening.fit(looks)
    with writing_to(folder):
        (folder / _WHITENING).unlink(missing_ok=True)
        write_rows(folder / _POINTS, 0, whitening(looks))
    write_atomic(folder / _WHITENING, save(vars(whitening)))


def extend_points(fit: Fit, looks: Looks) -> WhitenedLooks:
    """Append `looks` to a fit's whitened looks, and return them all, (outfits, DIMENSIONS)."""
    assert fit.folder
    path, known = fit.folder / _POINTS, len(fit.digests)
    try:
        read_rows(path, _POINT, known)
        whitening = Whitening(**load_file(fit.folder / _WHITENING))
    except UNPARSABLE:
        save_points(fit.folder, fit.features.looks)
        whitening = Whitening(**load_file(fit.folder / _WHITENING))
    with writing_to(fit.folder):
        write_rows(path, known, whitening(looks))
    return read_rows(path, _POINT, known + len(looks))


def pass_marks_on(database: Database, digests: Digests, copies: Copies, new: Rows) -> None:
    """Give each `new` row the marks of any near copy that has gone, as when it is saved again."""
    edits = Edits(database)
    if orphaned := edits.edited_and_gone():
        gone = DigestIndex(digests).rows_of(orphaned)
        for row in new[copies.with_copies(gone)[new]]:
            same = gone[copies.original[gone] == copies.original[row]]
            edits.inherit(digests[row].decode(), digests[same].astype(str))
