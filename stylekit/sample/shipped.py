"""What assets/sample holds."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import ACCEPTED, Analysis
from stylekit.core.boxes import Box
from stylekit.core.looks import unpack_looks
from stylekit.core.style import StyleModel
from stylekit.locations import bundled, datasets
from stylekit.photos.decoding import digest_of
from stylekit.photos.finding import Found
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.files import TRY_AGAIN, Files
from stylekit.store.fits import Outfits, current_fit, publish
from stylekit.store.shelf import sole_writer

NAME = "Sample"
CREDIT = "Clothing Co-Parsing, by Wei Yang, Ping Luo and Liang Lin (CVPR 2014), Apache-2.0"

FOLDER = bundled("assets", "sample")
_EDITION_FILES = ("styles.json", "model.safetensors")
LEVELS = 255


def photo_folder() -> Path:
    return datasets() / "ccp" / "photos"


@cache
def model() -> StyleModel:
    return StyleModel.load(FOLDER)


@cache
def manifest() -> dict[str, tuple[str, int]]:
    """File name -> (digest, size in bytes), for every photo."""
    with np.load(FOLDER / "outfits.npz") as shipped:
        return {name: (digest, size) for name, digest, size in json.loads(shipped["files"].item())}


def looks() -> NDArray[np.int8]:
    with np.load(FOLDER / "outfits.npz") as shipped:
        return shipped["looks"]


def keep_installed(database: Database) -> None:
    """Copy the shipped index into a store, once. There it is a collection like any other."""
    edition = digest_of(b"".join((FOLDER / name).read_bytes() for name in _EDITION_FILES))
    if database.setting("edition") != edition:
        with sole_writer(database.path.parent, wait=60):
            if database.setting("edition") != edition:
                _install(database)
                database.set_setting("edition", edition)


def _install(database: Database) -> None:
    with np.load(FOLDER / "outfits.npz") as file:
        shipped = dict(file)
    analyses, files = Analyses(database, model().nets), Files(database)
    probabilities = (shipped["probabilities"] / LEVELS).astype(np.float16)
    looks = unpack_looks(shipped["looks"]).astype(np.float16)
    masks = np.split(shipped["masks"], shipped["mask_ends"])
    swatches = json.loads(shipped["swatches"].item())
    row_of = {digest: row for row, digest in enumerate(shipped["digests"].astype(str).tolist())}
    with database.transaction():
        for name, (digest, size) in manifest().items():
            analysis = None
            if (row := row_of.get(digest)) is not None:
                analysis = Analysis(
                    Box(*shipped["wearers"][row].tolist()),
                    masks[row].tobytes(),
                    swatches[row],
                    probabilities[row],
                    looks[row],
                )
            analyses.put(digest, size, None, analysis)
            files.put(Found(name, size, TRY_AGAIN), digest)
    word_bits, theta = np.packbits(probabilities >= ACCEPTED, axis=1), shipped["theta"]
    copies = shipped["original"], shipped["rank"]
    outfits = Outfits(shipped["digests"], theta, word_bits, shipped["looks"], *copies)
    styles = model()
    if previous := current_fit(database):  # of an earlier edition; the user's names carry over
        from stylekit.styles.lineage import continue_styles

        styles = continue_styles(styles, outfits, previous)
    publish(database, styles, outfits, b"")  # the first search builds its index, not the first page
