"""Reading the sample's index, which is shipped in assets/sample."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import ACCEPTED, Analysis, Box
from stylekit.core.fit import Copies, Features, Fit
from stylekit.core.looks import unpack_looks
from stylekit.core.pieces import Pieces
from stylekit.core.style import StyleModel
from stylekit.locations import bundled, datasets
from stylekit.photos.decoding import digest_of
from stylekit.store.models import read_model_folder

NAME = "Sample"
CREDIT = "Clothing Co-Parsing, by Wei Yang, Ping Luo and Liang Lin (CVPR 2014), Apache-2.0"

FOLDER = bundled("assets", "sample")
MAP_FILE = "map.safetensors"  # as `maps` caches it in the folder of any fit
_EDITION_FILES = ("styles.json", "model.safetensors")
LEVELS = 255  # a probability of 1, as it is stored in a byte


def photo_folder() -> Path:
    """Return the folder that the sample's photos are downloaded to."""
    return datasets() / "ccp" / "photos"


@cache
def model() -> StyleModel:
    """Return the sample's style model."""
    return read_model_folder(FOLDER)


@cache
def manifest() -> dict[str, tuple[str, int]]:
    """Return each photo's (digest, size in bytes), by file name."""
    with np.load(FOLDER / "outfits.npz") as shipped:
        return {name: (digest, size) for name, digest, size in json.loads(shipped["files"].item())}


def looks() -> NDArray[np.int8]:
    """Return the packed look vectors, (outfits, look)."""
    with np.load(FOLDER / "outfits.npz") as shipped:
        return shipped["looks"]


def outfits() -> dict[str, NDArray[Any]]:
    """Return all the shipped arrays by name. Outfits are sorted by digest."""
    with np.load(FOLDER / "outfits.npz") as file:
        return dict(file)


def fit(shipped: Mapping[str, NDArray[Any]], read: Mapping[str, Analysis] | None = None) -> Fit:
    """Rebuild the sample's fit from what `outfits` returns, and its `analyses` if at hand."""
    pieces = Pieces.of(list((read or analyses(shipped)).values()))
    word_bits = np.packbits(shipped["probabilities"] >= ACCEPTED * LEVELS, axis=1)
    features = Features(word_bits, shipped["looks"], pieces)
    piece_theta, copies = shipped["piece_theta"], Copies(shipped["original"], shipped["rank"])
    theta = pieces.theta(piece_theta)
    return Fit(model(), shipped["digests"], theta, piece_theta, features, copies)


def analyses(shipped: Mapping[str, NDArray[Any]]) -> dict[str, Analysis]:
    """Rebuild each outfit's analysis, by digest, from the arrays that `outfits` returns."""
    swatches = json.loads(shipped["swatches"].item())
    vectors, areas = iter(shipped["pieces"]), iter(shipped["piece_areas"].tolist())
    columns = (
        (Box(*edges) for edges in shipped["wearers"].tolist()),
        (mask.tobytes() for mask in np.split(shipped["masks"], shipped["mask_ends"])),
        swatches,
        (shipped["probabilities"] / LEVELS).astype(np.float16),
        unpack_looks(shipped["looks"]).astype(np.float16),
        ({region: next(vectors) for region in regions} for regions in swatches),
        shipped["turns"].tolist(),
        (tuple(Box(*edges) for edges in boxes) for boxes in json.loads(shipped["others"].item())),
        ({region: next(areas) for region in regions} for regions in swatches),
    )
    return dict(zip(shipped["digests"].astype(str).tolist(), map(Analysis, *columns), strict=True))


def edition() -> str:
    """Return a hash that changes with the shipped styles."""
    return digest_of(b"".join((FOLDER / name).read_bytes() for name in _EDITION_FILES))
