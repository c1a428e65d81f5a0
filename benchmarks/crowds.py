"""A large collection whose looks and pieces are spread as real ones are.

Each outfit is one of the sample's, moved by noise with the covariance of the sample's own vectors.
It keeps that outfit's words, and gets its styles as any photo does.
"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from stylekit import Collection
from stylekit.core.analysis import Analysis
from stylekit.core.fit import Copies, Features
from stylekit.photos.walk import FoundFile
from stylekit.pipeline.assigning import publish_indexed
from stylekit.sample import shipped
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.files import Files, Pictures
from stylekit.store.layout import folder_of
from stylekit.styles.recipes import assign

KEPT, NOISE = 0.8, 0.6  # their squares sum to 1, so the spread stays the same
FOLDERS = 1000
_CHUNK = 20_000

Vectors = NDArray[np.float32]


class Spread:
    def __init__(self, vectors: Sequence[NDArray[np.generic]]) -> None:
        real = _unit(np.array(vectors, np.float32))
        self._mean = real.mean(0)
        _, sizes, axes = np.linalg.svd(real - self._mean, full_matrices=False)
        self._axes = sizes[:, None] * axes / len(real) ** 0.5

    def near(self, vectors: Sequence[NDArray[np.generic]], random: np.random.Generator) -> Vectors:
        noise = random.standard_normal((len(vectors), len(self._axes)), np.float32) @ self._axes
        own = _unit(np.array(vectors, np.float32)) - self._mean
        return _unit(self._mean + KEPT * own + NOISE * noise)


def crowd(count: int, models: Sequence[Analysis]) -> Collection:
    """Made once, and then opened."""
    collection = Collection(name := f"crowd of {count}", create=True)
    if collection.has_styles:
        return collection
    model, random = shipped.model(), np.random.default_rng(0)
    digests = np.array([f"{number:032x}" for number in range(count)], "S32")
    parts, looks = [], Spread([a.look for a in models])
    regions = {region for analysis in models for region in analysis.pieces}
    spreads = {r: Spread([a.pieces[r] for a in models if r in a.pieces]) for r in sorted(regions)}
    with closing(Database(folder_of(name))) as database:
        database.set_setting("folder", "crowd")
        for start in range(0, count, _CHUNK):
            chosen = [
                models[at] for at in random.integers(len(models), size=min(_CHUNK, count - start))
            ]
            pieces = {
                region: iter((127 * spread.near(own, random)).round().astype(np.int8))
                for region, spread in spreads.items()
                if (own := [a.pieces[region] for a in chosen if region in a.pieces])
            }
            made = [
                replace(a, look=look, pieces={region: next(pieces[region]) for region in a.pieces})
                for a, look in zip(
                    chosen, looks.near([a.look for a in chosen], random).astype("f2"), strict=True
                )
            ]
            parts.append(Features.of(made))
            names = digests[start : start + _CHUNK].astype(str).tolist()
            with database.transaction():
                for number, digest in enumerate(names, start):
                    Pictures(database).add(digest, 1)
                    Files(database).put(FoundFile(f"{number % FOLDERS}/{number}.jpg"), digest)
                Analyses(database, model.nets).put(dict(zip(names, made, strict=True)))
        copies = Copies(np.arange(count, dtype=np.int32), np.zeros(count, np.int32))
        features = Features.joined(parts, count, len(model.words))
        publish_indexed(database, assign(model, digests, features, copies))
    return collection


def _unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
