"""The data sets whose photos have a style, each as a collection."""

import os
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score

from benchmarks.common import cache
from stylekit import Collection, Teacher
from stylekit.core.fit import Features
from stylekit.core.looks import unpack_looks
from stylekit.core.outfit import Outfit
from stylekit.locations import datasets
from stylekit.styles.lens import Lens

STYLE_SETS = ("styles4", "dresses", "catalogue")

_FEWEST_PHOTOS = 20  # of a label

Scores = NDArray[np.floating]


def labels_by_path(name: str) -> dict[str, str]:
    """Return a set's labels: `dresses`' style, the catalogue's usage, or else the folder's name."""
    folder = datasets() / name
    if name == "dresses":
        table = pd.read_csv(folder / "labels.csv")
        labels = table["style"].set_axis("images/" + table["file"])
    elif name == "catalogue":
        labels = pd.read_csv(folder / "products.csv", index_col="image")["usage"]
    else:
        labels = pd.Series({f"{p.parent.name}/{p.name}": p.parent.name for p in folder.glob("*/*")})
    return labels[labels.map(labels.value_counts()) >= _FEWEST_PHOTOS].to_dict()


class LabelledCollection:
    """A set's labelled photos, with near copies once. A photo with no outfit scores least."""

    def __init__(self, name: str) -> None:
        os.environ["STYLEKIT_HOME"] = str(cache("collections"))
        self.collection, labels = (
            Collection.from_folder(datasets() / name, name),
            labels_by_path(name),
        )
        self.forget()
        readings = [r for r in self.collection.export() if r.path in labels and not r.copy_of]
        self.paths = [reading.path for reading in readings]
        self.labels = np.array([labels[path] for path in self.paths])
        self.names = sorted(set(self.labels.tolist()))
        self.found = np.array([reading.outfit is not None for reading in readings])
        self.features = Features.of([r.outfit.analysis if r.outfit else None for r in readings])
        self._digests = [reading.outfit.digest for reading in readings if reading.outfit]
        looks = self.features.looks
        self.looks, self.lensed = unpack_looks(looks), Lens.fit(looks[self.found])(looks)

    @property
    def rows(self) -> NDArray[np.int64]:
        """Each photo's row in the collection's lookbook, or 0 if it has no outfit."""
        rows = np.zeros(len(self.paths), np.int64)
        rows[self.found] = self.collection.lookbook().rows_of(self._digests)
        return rows

    def forget(self) -> None:
        """Undo every lesson."""
        while self.collection.lessons.all():
            Teacher(self.collection).undo()

    def draw(self, seed: int, count: int) -> dict[str, NDArray[np.int64]]:
        """Return some random photos of each label."""
        random = np.random.default_rng(seed)
        photos = {name: np.flatnonzero((self.labels == name) & self.found) for name in self.names}
        return {name: random.choice(some, count, False) for name, some in photos.items()}

    def outfits(self, photos: NDArray[np.int64]) -> list[Outfit]:
        """Return these photos' outfits."""
        return [self.collection.lookbook().outfit(row) for row in self.rows[photos]]

    def precision(self, name: str, scores: Scores, seen: Sequence[NDArray[np.int64]]) -> float:
        """Return the average precision of scores for a label, without the photos that were seen."""
        rest = np.delete(np.arange(len(scores)), np.concatenate(seen))
        scores = np.where(self.found, scores, scores.min() - 1)
        return float(average_precision_score(self.labels[rest] == name, scores[rest]))
