"""Fits: styles and each outfit's share in them. A fit never changes once it is published."""

import os
import shutil
import uuid
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stylekit.core.copies import Copies
from stylekit.core.style import StyleModel
from stylekit.errors import StylekitError
from stylekit.store.database import Database

SEARCH_FILE = "search.hnsw"


@dataclass(frozen=True)
class Outfits:
    """A row per outfit, sorted by digest."""

    digests: NDArray[np.bytes_]
    theta: NDArray[np.float32]
    word_bits: NDArray[np.uint8]  # a bit per word, packed
    looks: NDArray[np.int8]
    original: NDArray[np.int32]  # these two are those of `Copies`
    rank: NDArray[np.int32]

    @property
    def copies(self) -> Copies:
        return Copies(self.original, self.rank)


@dataclass(frozen=True)
class Fit:
    folder: Path
    model: StyleModel
    outfits: Outfits


def _file_name(field: str) -> str:
    return "said.npy" if field == "word_bits" else f"{field}.npy"


def _fits(database: Database) -> Path:
    return database.path.parent / "fits"


def current_fit(database: Database) -> Fit | None:
    if not (name := database.setting("fit")):
        return None
    folder = _fits(database) / name
    paths = {field.name: folder / _file_name(field.name) for field in fields(Outfits)}
    if not paths["rank"].exists():  # 0.1.0 wrote none, so its copies are yet to be compared
        del paths["rank"]
    arrays = {name: np.asarray(np.load(path, mmap_mode="r")) for name, path in paths.items()}
    arrays.setdefault("rank", Copies.unknown(len(arrays["digests"])).rank)
    return Fit(folder, StyleModel.load(folder), Outfits(**arrays))


def publish(database: Database, model: StyleModel, outfits: Outfits, search: bytes) -> None:
    """Write a fit in full, and only then make it the current one, in one step."""
    folder, previous = _fits(database) / uuid.uuid4().hex, database.setting("fit")
    try:
        folder.mkdir(parents=True)
        model.save(folder)
        for field in fields(Outfits):
            np.save(folder / _file_name(field.name), getattr(outfits, field.name))
        (folder / SEARCH_FILE).write_bytes(search)
        for path in folder.iterdir():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
    except Exception as error:  # safetensors has its own type for a failed write
        shutil.rmtree(folder, ignore_errors=True)
        raise StylekitError(
            f"Could not save the styles: {error}. If the disk is full, free some space and try "
            "again; what was saved before is kept."
        ) from error
    with database.transaction():
        database.set_setting("fit", folder.name)
    # The previous fit stays for a reader that is opening it at this moment.
    for other in folder.parent.iterdir():
        if other.name not in (folder.name, previous):
            shutil.rmtree(other, ignore_errors=True)
