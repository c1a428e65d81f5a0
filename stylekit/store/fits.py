"""A fit on disk: its rows, in files that are only appended to, and its near copies."""

import math
import os
import shutil
import uuid
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stylekit.core.fit import UNCOMPARED, Copies, DigestIndex, Digests, Features, Fit
from stylekit.core.looks import LOOK_SIZE
from stylekit.core.pieces import KINDS, STYLE_SIZE, Pieces
from stylekit.core.ranking import Rows
from stylekit.core.style import StyleModel
from stylekit.errors import DamagedFitError
from stylekit.store.database import Database
from stylekit.store.disk import write_at, writing_to
from stylekit.store.edits import Edits
from stylekit.store.files import Pictures
from stylekit.store.layout import damaged_error
from stylekit.store.models import put_model, stored_model

RowType = tuple[str, tuple[int, ...]]  # the dtype and the shape of one row of a file

_COPIES = "SELECT picture, original, rank FROM copies"
# A fit's files, with the dtype of each. The first have a row per outfit, and the rest per piece.
_OUTFIT_FILES = {"digests": "S32", "theta": "<f4", "words": "u1", "looks": "i1", "worn": "?"}
_PIECE_FILES = {"piece_theta": "<f4", "piece_vectors": "i1", "piece_areas": "<f4"}
_FILES = _OUTFIT_FILES | _PIECE_FILES
# Windows cannot delete or move a mapped file, and we cannot unmap what a caller still holds.
_MAPPED_BYTES = math.inf if os.name == "nt" else 16_000_000


def stored_copies(database: Database, digests: Digests, compared: bool) -> Copies:
    """Read the near copies, with a row for each of `digests`."""
    copies = Copies.unknown(len(digests))
    if stored := database.rows(_COPIES):
        pictures, originals, ranks = map(np.array, zip(*stored, strict=True))
        rows = DigestIndex(digests).find(pictures)
        here = rows >= 0
        _, firsts, group = np.unique(originals[here], return_index=True, return_inverse=True)
        copies.original[rows[here]] = rows[here][firsts][group]
        copies.rank[rows[here]] = ranks[here]
    copies.rank[:] = copies.rank.clip(min=0) if compared else UNCOMPARED
    return copies


def put_copies(database: Database, digests: Digests, copies: Copies) -> None:
    """Replace the stored near copies. Only what differs is written."""
    rows = np.flatnonzero(np.bincount(copies.original)[copies.original] > 1)
    columns = digests[rows].astype(str), digests[copies.original[rows]].astype(str)
    wanted = set(zip(*(c.tolist() for c in (*columns, copies.rank[rows])), strict=True))
    stored = set(database.rows(_COPIES))
    database.run_many("DELETE FROM copies WHERE picture = ?", [row[:1] for row in stored - wanted])
    database.run_many("INSERT INTO copies VALUES (?, ?, ?)", wanted - stored)


def distinct_rows(database: Database, digests: Digests, copies: Copies) -> Rows:
    """Return the rows that styles are found in: present, not left out, and near copies once."""
    index, edits = DigestIndex(digests), Edits(database).state()
    copies = copies.separated(index.rows_of(edits.not_copies))
    wanted = ~copies.with_copies(index.rows_of(edits.left_out))
    wanted[index.rows_of(Pictures(database).gone())] = False
    return copies.best_of(np.flatnonzero(wanted))


@dataclass(frozen=True)
class Extent:
    """Where the current fit is. It holds every outfit of its nets up to the id `last_outfit`."""

    folder: str
    rows: int
    last_outfit: int
    compared: bool  # whether its near copies were found by comparing pictures


def extent_of(database: Database) -> Extent | None:
    """Return the current fit's extent, or None if there is no fit."""
    saved = database.setting("fit")
    return Extent(**saved) if saved else None


def current_fit(database: Database) -> Fit | None:
    """Read the current fit, if any. Raises `DamagedFitError` if a file is missing or cut off."""
    with database.read_transaction():  # so that no writer replaces the files meanwhile
        extent, model = extent_of(database), stored_model(database)
        if not extent or not model:
            return None
        folder = _fits_folder(database) / extent.folder
        row_types = _row_types(model)
        try:
            digests, theta, word_bits, looks, worn = (
                read_rows(folder / name, row_types[name], extent.rows) for name in _OUTFIT_FILES
            )
            piece_theta, vectors, areas = (
                read_rows(folder / name, row_types[name], int(np.count_nonzero(worn)))
                for name in _PIECE_FILES
            )
        except (FileNotFoundError, ValueError) as error:
            problem = damaged_error(database.folder, "A file of its styles is missing or cut off")
            raise DamagedFitError(problem) from error
        features = Features(word_bits, looks, Pieces(worn, vectors, areas))
        copies = stored_copies(database, digests, extent.compared)
        return Fit(model, digests, theta, piece_theta, features, copies, folder)


def fit_state(database: Database) -> object:
    """Return a value that changes with the fit, and with the size of any of its files.

    A file that has been cut off must not stay mapped.
    """
    if extent := extent_of(database):
        with suppress(OSError):
            folder = _fits_folder(database) / extent.folder
            return extent, [(folder / name).stat().st_size for name in _FILES]
    return None


def publish(database: Database, fit: Fit, last_outfit: int | None = None) -> Path:
    """Write a fit in full, and then make it the current one in one step.

    It must hold every outfit of its nets up to `last_outfit`, which is the latest unless given.
    """
    folder = _fits_folder(database) / uuid.uuid4().hex
    with writing_to(database.folder):
        folder.mkdir(parents=True)
    with database.transaction():
        _write(database, folder, None, fit, fit.copies.are_compared, last_outfit)
        put_model(database, fit.model)
        put_copies(database, fit.digests, fit.copies)
    return folder


def append(database: Database, fit: Fit, new: Fit, copies: Copies) -> None:
    """Add the outfits that `fit` lacks to its files. `copies` is of the rows of both."""
    assert fit.folder
    with database.transaction():
        _write(database, fit.folder, fit, new, compared=True)
        put_copies(database, np.concatenate([fit.digests, new.digests]), copies)


def delete_old_fits(database: Database) -> None:
    """Delete old fits, and what a killed run left. The caller is the sole writer."""
    extent = extent_of(database)
    for folder in _fits_folder(database).glob("*"):
        if not extent or folder.name != extent.folder:
            shutil.rmtree(folder, ignore_errors=True)


def read_rows(path: Path, row_type: RowType, rows: int) -> NDArray[Any]:
    """Read or map the first rows of a file. Raises ValueError if it has fewer."""
    kind, shape = row_type[0], (rows, *row_type[1])
    if math.prod(shape) * np.dtype(kind).itemsize >= _MAPPED_BYTES:
        return np.asarray(np.memmap(path, kind, "r", shape=shape))
    if not rows:
        return np.empty(shape, kind)
    return np.fromfile(path, kind, math.prod(shape)).reshape(shape)


def write_rows(path: Path, first: int, rows: NDArray[Any]) -> None:
    """Replace a file's rows from row `first` on."""
    write_at(path, first * rows.itemsize * math.prod(rows.shape[1:]), rows)


def _write(
    database: Database,
    folder: Path,
    before: Fit | None,
    fit: Fit,
    compared: bool,
    last_outfit: int | None = None,
) -> None:
    """Write a fit's rows to the files, after those of `before`, and record the new extent."""
    first, first_piece = (len(before.digests), len(before.piece_theta)) if before else (0, 0)
    features, pieces = fit.features, fit.features.pieces
    of_outfits = fit.digests, fit.theta, features.word_bits, features.looks, pieces.worn
    of_pieces = fit.piece_theta, pieces.vectors, pieces.areas
    with writing_to(database.folder):
        for name, rows in zip(_FILES, (*of_outfits, *of_pieces), strict=True):
            start = first if name in _OUTFIT_FILES else first_piece
            write_rows(folder / name, start, np.asarray(rows, _FILES[name]))
    if last_outfit is None:
        last_outfit = database.value("SELECT coalesce(max(id), 0) FROM outfits")
    extent = Extent(folder.name, first + len(fit.digests), last_outfit, compared)
    database.set_setting("fit", asdict(extent))


def _row_types(model: StyleModel) -> dict[str, RowType]:
    """Return the row type of each of a fit's files, by name."""
    styles, word_bytes = (len(model.styles),), (-(-len(model.words) // 8),)
    shapes = (), styles, word_bytes, (LOOK_SIZE,), (len(KINDS),), styles, (STYLE_SIZE,), ()
    return {name: (kind, shape) for (name, kind), shape in zip(_FILES.items(), shapes, strict=True)}


def _fits_folder(database: Database) -> Path:
    return database.folder / "fits"
