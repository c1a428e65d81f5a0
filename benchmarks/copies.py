"""Near copies, beside a perceptual hash: products wrongly hidden, and reposts found.

python -m benchmarks.copies

The hash has 64 bits, and meets the reposts among no other photos. Our large collection is the real
outfits and look vectors drawn around them, with other photos' tiles. Some products of `catalogue`
share one file, byte for byte, and those show once.
"""

import csv
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.fft import dctn
from scipy.sparse.csgraph import connected_components

from benchmarks.common import show
from benchmarks.reposts import KINDS, repost
from stylekit import Collection
from stylekit.copies.detect import PhotoAccess, find_copies
from stylekit.copies.neighbours import Whitening
from stylekit.core.fit import Copies
from stylekit.core.looks import Looks, pack_looks, unpack_looks
from stylekit.core.reading import Reading
from stylekit.locations import datasets
from stylekit.photos.decoding import decode
from stylekit.pipeline.reading import read_batch

ORIGINALS, SIZES = 100, (2000, 200_000)
KINSHIP = 0.5  # the correlation of a made-up look with the real one that it is drawn around
HASH_BITS, HASH_COSINE = 12, 0.93


def read(files: Sequence[bytes]) -> list[Reading]:
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda data: read_batch([data], "cpu")[0], files))


def looks_of(readings: Sequence[Reading]) -> Looks:
    return pack_looks(np.array([r.analysis.look for r in readings if r.analysis]))


def ours(readings: Sequence[Reading], crowd: Looks, crowd_tiles: Sequence[bytes]) -> Copies:
    """The copies among outfits that join a collection of `crowd`. Their rows come first."""
    count, total = len(readings), len(readings) + len(crowd)
    known = Copies.unknown(total)
    known.rank[count:] = 0
    wearers = [reading.analysis.wearer for reading in readings if reading.analysis]
    looks = np.vstack([looks_of(readings), crowd])
    photos = PhotoAccess(
        Whitening.fit(looks)(looks),
        np.ones(total, bool),
        lambda row: readings[row].thumbnail if row < count else crowd_tiles[row % len(crowd_tiles)],
        wearers.__getitem__,
        lambda row: readings[row].quality if row < count else None,
    )
    return find_copies(photos, known)


def by_hash(files: Sequence[bytes], readings: Sequence[Reading]) -> NDArray[np.int32]:
    """The baseline's groups. It compares every pair, mirrored too, and checks the look vectors."""
    images = (decode(data).image.resize((32, 32), Image.Resampling.BOX) for data in files)
    greys = np.array([image.convert("L") for image in images], float)

    def bits(pictures: NDArray[np.float64]) -> NDArray[np.bool_]:
        low = dctn(pictures, axes=(1, 2))[:, 1:9, 1:9].reshape(-1, 64)
        return low > np.median(low, axis=1, keepdims=True)

    apart = [(bits(greys)[:, None] != bits(own)).sum(2) for own in (greys, greys[..., ::-1])]
    looks = unpack_looks(looks_of(readings))
    linked = (np.minimum(*apart) <= HASH_BITS) & (looks @ looks.T >= HASH_COSINE)
    return connected_components(linked)[1]


def catalogue() -> None:
    paths = sorted((datasets() / "catalogue" / "images").iterdir())
    different = list(dict.fromkeys(path.read_bytes() for path in paths))
    outfits = [pair for pair in zip(different, read(different), strict=True) if pair[1].analysis]
    files, readings = zip(*outfits, strict=True)
    groups = ours(readings, looks_of(readings)[:0], []).original, by_hash(files, readings)
    hidden = [len(files) - len(set(group.tolist())) for group in groups]
    header = ["different files with an outfit", "hidden by Latent Look", "hidden by the hash"]
    show("Shop products", header, [[len(files), *hidden]])


def made_up_looks(real: Looks, count: int) -> Looks:
    """Look-alikes of the real outfits, with their mean and covariance."""
    random, looks = np.random.default_rng(0), unpack_looks(real)
    mean = looks.mean(0)
    spread = np.linalg.cholesky(np.cov(looks.T) + 1e-8 * np.eye(len(mean))).astype(np.float32)
    drawn = random.standard_normal((count, len(mean)), np.float32) @ spread.T
    drawn *= np.sqrt(1 - KINSHIP**2)
    drawn += mean + KINSHIP * (looks - mean)[random.integers(len(looks), size=count)]
    return pack_looks(drawn / np.linalg.norm(drawn, axis=1, keepdims=True))


def originals() -> list[Path]:
    folder = datasets() / "fashionpedia"
    with (folder / "answers.csv").open() as file:
        names = [row["file"] for row in csv.DictReader(file) if row["split"] == "test"]
    return [folder / "images" / name for name in sorted(names)[:ORIGINALS]]


def reposts() -> None:
    files = {}
    for number, path in enumerate(originals()):
        files["original", number] = data = path.read_bytes()
        files |= {(kind, number): repost(decode(data).image, kind, number) for kind in KINDS}
    read_as = dict(zip(files, read(list(files.values())), strict=True))
    outfits = [key for key in files if read_as[key].analysis]
    readings, row_of = [read_as[key] for key in outfits], {k: r for r, k in enumerate(outfits)}
    numbers = [number for kind, number in outfits if kind == "original"]

    def found(group: NDArray[np.int32]) -> list[float]:
        """A repost in which no outfit is seen counts as missed."""
        hits = [
            [
                (kind, n) in row_of and group[row_of[kind, n]] == group[row_of["original", n]]
                for n in numbers
            ]
            for kind in KINDS
        ]
        return [*np.mean(hits, axis=1), np.mean(hits)]

    def wrong(group: NDArray[np.int32]) -> int:
        """The groups that hold more than one picture."""
        picture = np.array([n for _, n in outfits] + [-1] * (len(group) - len(outfits)))
        return sum(len(set(picture[group == g])) > 1 for g in set(group[: len(outfits)]))

    sample = Collection()
    lookbook = sample.lookbook()
    tiles = [t for row in lookbook.shown if (t := sample.images.thumbnail(lookbook.outfit(row)))]
    street, rows, best = lookbook.looks[lookbook.shown], [], []
    real = np.vstack([street, looks_of([read_as["original", number] for number in numbers])])
    for size in SIZES:
        crowd = np.vstack([street, made_up_looks(real, size)])[: size - len(outfits)]
        start, copies = time.perf_counter(), ours(readings, crowd, tiles)
        each = f"{(time.perf_counter() - start) / len(outfits) * 1000:.0f}"
        rows.append([f"{size:,} outfits", *found(copies.original), wrong(copies.original), each])
        shown = [
            outfits[copies.best_first(np.flatnonzero(copies.with_copies(np.array([row]))))[0]][0]
            for row in (row_of["original", number] for number in numbers)
        ]
        best.append([f"{size:,} outfits", *map(shown.count, ["original", *KINDS])])
    group = by_hash([files[key] for key in outfits], readings)
    rows.append(["the hash, with no other outfits", *found(group), wrong(group), ""])
    header = ["", *KINDS, "all", "wrong groups", "ms per new photo"]
    show(f"Reposts of {len(numbers)} photos that are found", header, rows)
    show("The copy that is shown", ["", "original", *KINDS], best)


if __name__ == "__main__":
    catalogue()
    reposts()
