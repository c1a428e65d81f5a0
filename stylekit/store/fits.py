"""Fits: styles and each outfit's share in them. A fit never changes once it is published."""

import os
import shutil
import uuid
from pathlib import Path

import numpy as np

from stylekit.core.copies import Copies
from stylekit.core.evidence import Evidence
from stylekit.core.fit import Fit
from stylekit.core.style import StyleModel
from stylekit.errors import StylekitError
from stylekit.store.database import Database

_ARRAYS = ("digests", "theta", "said", "looks", "original", "rank")


def _fits(database: Database) -> Path:
    return database.path.parent / "fits"


def current_fit(database: Database) -> Fit | None:
    if not (name := database.setting("fit")):
        return None
    folder = _fits(database) / name
    paths = [folder / f"{name}.npy" for name in _ARRAYS]
    if not paths[-1].exists():  # 0.1.0 wrote no ranks, so its copies are yet to be compared
        del paths[-1]
    digests, theta, bits, looks, original, *rank = (np.load(p, mmap_mode="r") for p in paths)
    copies = Copies(original, rank[0] if rank else Copies.unknown(len(digests)).rank)
    return Fit(StyleModel.load(folder), digests, theta, Evidence(bits, looks), copies, folder)


def publish(database: Database, fit: Fit) -> Path:
    """Write a fit in full, and only then make it the current one, in one step."""
    folder, previous = _fits(database) / uuid.uuid4().hex, database.setting("fit")
    try:
        folder.mkdir(parents=True)
        fit.model.save(folder)
        arrays = fit.digests, fit.theta, *vars(fit.evidence).values(), *vars(fit.copies).values()
        for name, array in zip(_ARRAYS, arrays, strict=True):
            np.save(folder / f"{name}.npy", array)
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
    return folder
