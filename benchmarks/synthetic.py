"""Collections of any size, drawn from planted styles and written straight to the store."""

import itertools
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.planted import Planted, plant
from stylekit import Collection
from stylekit.core.analysis import Analysis
from stylekit.core.looks import LOOK_SIZE
from stylekit.core.vocabulary import load_vocabulary
from stylekit.photos.decoding import digest_of
from stylekit.photos.walk import FoundFile
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.files import Files, Pictures
from stylekit.store.images import Images
from stylekit.store.layout import folder_of
from stylekit.vision.analyser import nets_version

STYLES, ALPHA, BETA = 25, 0.1, 0.05
TOKENS = {"outer": 5, "upper": 7, "lower": 6, "hosiery": 1, "shoes": 2, "global": 9}

_CHUNK, _PER_FOLDER = 20_000, 200


def planted_outfits(count: int) -> Planted:
    """30 words each, from the real vocabulary."""
    sizes = Counter(word.region for word in load_vocabulary().words)
    languages = {region: (sizes[region], tokens) for region, tokens in TOKENS.items()}
    return plant(count, np.full(STYLES, ALPHA), languages, BETA)


def planted_collection(name: str, count: int, folder: Path | None = None) -> Collection:
    """Not yet fitted. Masks and swatches are borrowed from the sample.

    With `folder`, each outfit has a real, empty file there, which a rescan finds unchanged.
    """
    collection, planted = Collection(name, create=True), planted_outfits(count)
    database, random = Database(folder_of(name)), np.random.default_rng(0)
    database.set_setting("folder", str(folder or "planted"))
    analyses, files = Analyses(database, nets_version()), Files(database)
    models = itertools.cycle([Collection().lookbook().outfit(row).analysis for row in range(500)])
    directions = random.normal(size=(STYLES, LOOK_SIZE))
    for start in range(0, count, _CHUNK):
        rows = slice(start, start + _CHUNK)
        accepted = sparse.hstack([counts[rows] for counts in planted.counts.values()]).toarray() > 0
        looks = planted.theta[rows] @ directions + random.normal(0, 0.7, (len(accepted), LOOK_SIZE))
        looks /= np.linalg.norm(looks, axis=1, keepdims=True)
        with database.transaction():
            for number, (words, look, model) in enumerate(
                zip(accepted, looks, models, strict=False), start
            ):
                digest, path = _digest(number), f"{number // _PER_FOLDER}/{number}.jpg"
                analysis = Analysis(model.wearer, model.mask_png, model.swatches, words, look)
                Pictures(database).add(digest, 1)
                analyses.put({digest: analysis})
                files.put(_touch(folder, path) if folder else FoundFile(path), digest)
    database.close()
    return collection


def give_tiles(name: str, count: int, tiles: Sequence[bytes]) -> None:
    """To a planted collection, after its fit, which would take the repeats for copies."""
    with closing(Database(folder_of(name))) as database, database.transaction():
        for number in range(count):
            Images(database, None).put_thumbnail(_digest(number), tiles[number % len(tiles)])


def _digest(number: int) -> str:
    return digest_of(str(number).encode())


def _touch(folder: Path, path: str) -> FoundFile:
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).touch()
    return FoundFile(path, 0, (folder / path).stat().st_mtime_ns)
