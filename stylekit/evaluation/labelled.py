"""A folder with a subfolder per style label, read by our nets and by the baselines."""

import tempfile
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from stylekit.copies.detect import find_copies
from stylekit.copies.neighbours import Whitening
from stylekit.core.analysis import WHOLE_PHOTO, Box, rotated
from stylekit.core.fit import DIGEST, Features
from stylekit.core.ranking import Rows
from stylekit.core.text import printable
from stylekit.errors import StylekitError
from stylekit.evaluation.baselines import RESNET, Vectors, embed
from stylekit.photos.cloud import IN_CLOUD, is_evicted
from stylekit.photos.decoding import decode
from stylekit.photos.thumbnails import TILE_SIZE, tile_window
from stylekit.photos.walk import find_photos
from stylekit.pipeline.copies import stored_photos
from stylekit.pipeline.indexing import Indexer
from stylekit.progress import Progress
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.files import Files
from stylekit.store.images import Images
from stylekit.store.opening import open_database
from stylekit.vision.analyser import nets_version

_MIN_PHOTOS = 20
_BATCH = 8


@dataclass(frozen=True)
class PhotoSource:
    """The file of a labelled photo, and where in it the outfit is."""

    folder: Path
    path: str  # within the folder
    wearer: Box = WHOLE_PHOTO
    turn: int = 0

    def tile(self) -> Image.Image:
        """Read the photo again, and return it cropped to its wearer as a gallery has it."""
        upright = rotated(decode(self.folder / self.path).image, self.turn)
        return upright.resize(TILE_SIZE, box=tile_window(upright.size, self.wearer))


@dataclass(frozen=True)
class LabelledSet:
    """A labelled set, with a row per different photo.

    A photo in which we found no outfit stays in, with no words.
    """

    names: list[str]  # of the labels
    labels: NDArray[np.bool_]  # (photos, labels)
    features: Features
    has_outfit: NDArray[np.bool_]  # (photos,)
    original: NDArray[np.int32]  # (photos,): the row that each is a copy of, or else itself
    siglip: Vectors  # (photos, dimensions), of the whole photo
    resnet: Vectors
    unreadable: list[tuple[str, str]]  # path and reason
    sources: list[PhotoSource]  # (photos,)

    @property
    def distinct(self) -> Rows:
        """The rows that have an outfit, with near copies once."""
        return np.unique(self.original[self.has_outfit]).astype(np.int64)


def read_labelled(
    folder: Path, device: str, progress: Progress, cache: Path | None = None
) -> LabelledSet:
    """Analyse a folder that has a subfolder per label. `cache` keeps the results for next time."""
    paths = [file.path for file in find_photos(folder) if "/" in file.path and not file.problem]
    if len({path.split("/")[0] for path in paths}) < 2 or len(paths) < _MIN_PHOTOS:
        raise StylekitError(
            f"{folder} needs a subfolder of photos for each style label: two labels or more, "
            f"and {_MIN_PHOTOS} photos or more in all."
        )
    with tempfile.TemporaryDirectory() as scratch:
        database = open_database(cache or Path(scratch, "store"))
        try:
            Indexer(database, folder, progress).run(device)
            return _collect(database, folder, progress)
        finally:
            database.close()


def _collect(database: Database, folder: Path, progress: Progress) -> LabelledSet:
    """Build the labelled set from a database in which the folder has been indexed."""
    copies, unreadable = defaultdict(list), []
    for path, digest, problem, _ in Files(database):
        # A cache keeps the analysis of a photo that was evicted since, but its pixels are needed.
        if digest and is_evicted(folder / path):
            problem = IN_CLOUD
        if problem:
            unreadable.append((printable(path), problem))
        elif digest and "/" in path:
            copies[digest].append(path)
    label_sets = [{path.split("/")[0] for path in paths} for paths in copies.values()]
    names = sorted(set().union(*label_sets))
    store = Analyses(database, nets_version())
    analyses = [store.get(digest) for digest in copies]
    has_outfit = np.array([analysis is not None for analysis in analyses], bool)
    sources = [PhotoSource(folder, paths[0]) for paths in copies.values()]
    for row, analysis in enumerate(analyses):
        if analysis:
            sources[row] = replace(sources[row], wearer=analysis.wearer, turn=analysis.turn)
    outfits = has_outfit.sum()
    if len(names) < 2 or outfits < _MIN_PHOTOS:
        raise StylekitError(f"Only {outfits} different outfits were found, which is too few.")
    features = Features.of(analyses)
    files = {digest: folder / paths[0] for digest, paths in copies.items()}
    digests, images = np.array(list(copies), DIGEST), Images(database, folder)
    points = Whitening.fit(features.looks)(features.looks)
    photos = stored_photos(images, store, digests, points, images.have_thumbnails(digests))
    return LabelledSet(
        [printable(name) for name in names],
        np.array([[name in labels for name in names] for labels in label_sets]),
        features,
        has_outfit,
        find_copies(photos, progress=progress).original,
        whole_photo_vectors("siglip", files, database.folder, progress),
        whole_photo_vectors("resnet", files, database.folder, progress),
        unreadable,
        sources,
    )


def whole_photo_vectors(
    model: str, files: dict[str, Path], cache: Path, progress: Progress
) -> Vectors:
    """Return a baseline's vectors, (files, dimensions), cached under the keys of `files`."""
    saved = cache / f"{model}.npz"
    known = dict(np.load(saved)) if saved.exists() else {}
    new = [key for key in files if key not in known]
    if new and model == "resnet":
        RESNET.folder(progress)
    source = "ResNet-50" if model == "resnet" else "SigLIP 2"
    for start in range(0, len(new), _BATCH):
        progress(f"Embedding whole photos with {source}", start, len(new))
        batch = new[start : start + _BATCH]
        images = [decode(files[key]).image for key in batch]
        known |= zip(batch, embed(model, images), strict=True)
    if new:
        np.savez(saved, **known)
    return np.array([known[key] for key in files])
