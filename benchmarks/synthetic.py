"""Collections of any size, drawn from planted styles and written straight to the store."""

import itertools
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.planted import Planted, plant
from stylekit import Collection
from stylekit.compatibility.photos import in_full_view
from stylekit.core.analysis import Analysis
from stylekit.core.fit import Copies
from stylekit.core.looks import LOOK_SIZE
from stylekit.core.pieces import BAG, DRESS, LOWER, OUTER, SHOES, UPPER
from stylekit.core.vocabulary import load_vocabulary
from stylekit.photos.decoding import digest_of
from stylekit.photos.walk import FoundFile
from stylekit.sample import shipped
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.files import Files, Pictures
from stylekit.store.fits import publish
from stylekit.store.images import Images
from stylekit.store.layout import folder_of
from stylekit.styles.recipes import assign
from stylekit.vision.analyser import nets_version

STYLES, ALPHA, BETA = 25, 0.1, 0.05
TOKENS = {"outer": 5, "upper": 7, "lower": 6, "hosiery": 1, "shoes": 2, "global": 9}

_CHUNK, _PER_FOLDER = 20_000, 200
_CATEGORIES = {
    OUTER: "Jackets",
    UPPER: "Tops",
    LOWER: "Bottoms",
    DRESS: "Dresses",
    SHOES: "Shoes",
    BAG: "Bags",
}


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


def lifelike_collection(name: str, count: int, first: int = 0) -> Collection:
    """Return a shop of the sample's outfits, varied, under the sample's styles.

    Unlike planted outfits, these have pieces and real probabilities. One in twenty files is a
    copy, and every file has a row of a table. Its photos are numbered from `first`, so that two
    collections need share none.
    """
    collection, random = Collection(name, create=True), np.random.default_rng(first)
    model, models = shipped.model(), list(shipped.analyses(shipped.outfits()).values())
    paths = [f"{n // _PER_FOLDER}/IMG_{2015 + n % 9}0614_{n:06}.jpg" for n in range(count)]
    with closing(Database(folder_of(name))) as database, database.transaction():
        database.set_setting("folder", "lifelike")
        analyses, files = Analyses(database, model.nets), Files(database)
        for number, path in enumerate(paths, first):
            main, other = (models[n] for n in random.integers(len(models), size=2))
            look = main.look + 0.5 * other.look.astype(float)
            digest = _digest(number)
            Pictures(database).add(digest, 1)
            analyses.put({digest: replace(main, look=look / np.linalg.norm(look))})
            files.put(FoundFile(path), digest)
            if number % 20 == 0:
                files.put(FoundFile(f"reposted/{number}.jpg"), digest)
        digests = analyses.outfits()
        copies = Copies(np.arange(count, dtype=np.int32), np.zeros(count, np.int32))
        features = analyses.features(digests, len(model.words))
        publish(database, assign(model, digests, features, copies))
    rows = (f"{path},Piece {n},Brand {n % 50},{20 + n % 300}.50" for n, path in enumerate(paths))
    collection.attach_table(("shop.csv", "\n".join(["photo,name,brand,price", *rows]).encode()))
    return collection


def lifelike_products(name: str, count: int, first: int = 0) -> Collection:
    """Return a `lifelike_collection` whose table makes one piece of each photo its product.

    Without a category, that would be the largest, and so never shoes or a bag.
    """
    collection, random = lifelike_collection(name, count, first), np.random.default_rng(first)
    book, rows = collection.lookbook(), ["photo,category,price"]
    pieces = book.features.pieces
    may_be = in_full_view(pieces) & np.isin(pieces.kinds, list(_CATEGORIES))
    for row in book.shown:
        if len(kinds := pieces.kinds[pieces.span(row)][may_be[pieces.span(row)]]):
            category, price = _CATEGORIES[random.choice(kinds)], random.integers(20, 320)
            rows += [f"{path},{category},{price}" for path in book.paths(row)]
    collection.attach_table(("products.csv", "\n".join(rows).encode()))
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
