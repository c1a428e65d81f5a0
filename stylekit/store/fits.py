"""A fit on disk: its rows, in files that are only appended to, and its near copies."""

import math
import os
import shutil
import uuid
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stylekit.core.fit import UNCOMPARED, Copies, DigestIndex, Digests, Features, Fit
from stylekit.core.looks import LOOK_SIZE
from stylekit.core.ranking import Rows
from stylekit.core.style import StyleModel
from stylekit.errors import DamagedFitError
from stylekit.store.database import Database
from stylekit.store.disk import write_at, writing_to
from stylekit.store.edits import Edits
from stylekit.store.files import Pictures
from stylekit.store.layout import damaged
from stylekit.store.models import put_model, stored_model

_QUERY = "SELECT picture, original, rank FROM copies"


def stored_copies(database: Database, digests: Digests, compared: bool) -> Copies:
    """With a row for each of `digests`."""
    copies = Copies.unknown(len(digests))
    if stored := database.rows(_QUERY):
        pictures, originals, ranks = map(np.array, zip(*stored, strict=True))
        rows = DigestIndex(digests).find(pictures)
        here = rows >= 0
        _, firsts, group = np.unique(originals[here], return_index=True, return_inverse=True)
        copies.original[rows[here]], copies.rank[rows[here]] = (
            rows[here][firsts][group],
            ranks[here],
        )
    copies.rank[:] = copies.rank.clip(min=0) if compared else UNCOMPARED
    return copies


def put_copies(database: Database, digests: Digests, copies: Copies) -> None:
    """In place of those stored. Only what differs is written."""
    rows = np.flatnonzero(np.bincount(copies.original)[copies.original] > 1)
    columns = digests[rows].astype(str), digests[copies.original[rows]].astype(str)
    wanted = set(zip(*(c.tolist() for c in (*columns, copies.rank[rows])), strict=True))
    stored = set(database.rows(_QUERY))
    database.run_many("DELETE FROM copies WHERE picture = ?", [row[:1] for row in stored - wanted])
    database.run_many("INSERT INTO copies VALUES (?, ?, ?)", wanted - stored)


def different_outfits(database: Database, digests: Digests, copies: Copies) -> Rows:
    """The rows that styles are found in: present, not left out, and with near copies once."""
    index, edits = DigestIndex(digests), Edits(database).state()
    copies = copies.parted(index.rows_of(edits.not_copies))
    wanted = ~copies.of(index.rows_of(edits.left_out))
    wanted[index.rows_of(Pictures(database).gone())] = False
    return copies.best_of(np.flatnonzero(wanted))


Column = tuple[str, tuple[int, ...]]  # its type, and the shape of a row

_FILES = {"digests": "S32", "theta": "<f4", "words": "u1", "looks": "i1"}
# Windows cannot delete or move a mapped file, and we cannot unmap what a caller still holds.
_MAPPED_BYTES = math.inf if os.name == "nt" else 16_000_000


@dataclass(frozen=True)
class Extent:
    """The current fit holds every outfit of its nets up to the id `last_outfit`."""

    folder: str
    rows: int
    last_outfit: int
    compared: bool  # whether its near copies were found by comparing pictures


def extent_of(database: Database) -> Extent | None:
    saved = database.setting("fit")
    return Extent(**saved) if saved else None


def current_fit(database: Database) -> Fit | None:
    with database.read_transaction():  # so that no writer replaces the files meanwhile
        extent, model = extent_of(database), stored_model(database)
        if not extent or not model:
            return None
        folder = _fits(database) / extent.folder
        try:
            digests, theta, word_bits, looks = (
                read_rows(folder / name, column, extent.rows)
                for name, column in _columns(model).items()
            )
        except (FileNotFoundError, ValueError) as error:
            problem = damaged(database.folder, "A file of its styles is missing or cut off")
            raise DamagedFitError(problem) from error
        fit = Fit(model, digests, theta, Features(word_bits, looks), Copies.unknown(0), folder)
        return replace(fit, copies=stored_copies(database, digests, extent.compared))


def fit_state(database: Database) -> object:
    """Changes with the fit, and when one of its files does: a cut-off file must not stay mapped."""
    if extent := extent_of(database):
        with suppress(OSError):
            return extent, [
                (_fits(database) / extent.folder / name).stat().st_size for name in _FILES
            ]
    return None


def publish(database: Database, fit: Fit, last_outfit: int | None = None) -> Path:
    """Write a fit in full, and then make it the current one in one step.

    It must hold every outfit of its nets up to `last_outfit`, which is the latest unless given.
    """
    folder = _fits(database) / uuid.uuid4().hex
    with writing_to(database.folder):
        folder.mkdir(parents=True)
    with database.transaction():
        _write(database, folder, 0, fit, fit.copies.are_compared, last_outfit)
        put_model(database, fit.model)
        put_copies(database, fit.digests, fit.copies)
    return folder


def append(database: Database, fit: Fit, new: Fit, copies: Copies) -> None:
    """Add the outfits that `fit` lacks to its files. `copies` is of the rows of both."""
    assert fit.folder
    with database.transaction():
        _write(database, fit.folder, len(fit.digests), new, compared=True)
        put_copies(database, np.concatenate([fit.digests, new.digests]), copies)


def delete_old_fits(database: Database) -> None:
    """Also what a killed run left. The caller is the sole writer."""
    extent = extent_of(database)
    for folder in _fits(database).glob("*"):
        if not extent or folder.name != extent.folder:
            shutil.rmtree(folder, ignore_errors=True)


def read_rows(path: Path, column: Column, rows: int) -> NDArray[Any]:
    """The first rows of a file. ValueError if it has fewer."""
    kind, shape = column[0], (rows, *column[1])
    if math.prod(shape) * np.dtype(kind).itemsize >= _MAPPED_BYTES:
        return np.asarray(np.memmap(path, kind, "r", shape=shape))
    return (
        np.fromfile(path, kind, math.prod(shape)).reshape(shape) if rows else np.empty(shape, kind)
    )


def write_rows(path: Path, first: int, rows: NDArray[Any]) -> None:
    write_at(path, first * rows.itemsize * math.prod(rows.shape[1:]), rows)


def _write(
    database: Database,
    folder: Path,
    first: int,
    fit: Fit,
    compared: bool,
    last_outfit: int | None = None,
) -> None:
    arrays = fit.digests, fit.theta, fit.features.word_bits, fit.features.looks
    with writing_to(database.folder):
        for (name, (kind, _)), rows in zip(_columns(fit.model).items(), arrays, strict=True):
            write_rows(folder / name, first, np.asarray(rows, kind))
    if last_outfit is None:
        last_outfit = database.value("SELECT coalesce(max(id), 0) FROM outfits")
    extent = Extent(folder.name, first + len(fit.digests), last_outfit, compared)
    database.set_setting("fit", asdict(extent))


def _columns(model: StyleModel) -> dict[str, Column]:
    shapes = (), (len(model.styles),), (-(-len(model.words) // 8),), (LOOK_SIZE,)
    return {name: (kind, shape) for (name, kind), shape in zip(_FILES.items(), shapes, strict=True)}


def _fits(database: Database) -> Path:
    return database.folder / "fits"
