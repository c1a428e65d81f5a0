"""A lookbook as tidy tables and labelled arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stylekit.core.analysis import REGIONS
from stylekit.core.looks import unpack_looks
from stylekit.core.ranking import Rows, Theta
from stylekit.core.spreadsheets import distinct_names
from stylekit.core.wording import key_of
from stylekit.lookbook import Lookbook
from stylekit.tables.table import Column

_PIECES = ("outer", "upper", "lower", "hosiery", "shoes", "bag", "hat", "accessory")
_CHUNK = 5000


@dataclass(frozen=True)
class Arrays:
    """A lookbook's arrays, with a row for each of `paths`.

    `phi` is of the styles as they were found, before any lesson.
    """

    paths: list[str]
    styles: list[str]
    theta: Theta  # (outfits, styles)
    words: list[str]
    worn: NDArray[np.bool_]  # (outfits, words)
    looks: NDArray[np.float32]  # (outfits, 768)
    pieces: dict[str, NDArray[np.float32]]  # region -> (outfits, size), with zeros for no piece
    phi: dict[str, pd.DataFrame]  # language -> styles by words


def outfit_frame(lookbook: Lookbook, rows: Rows | None = None) -> pd.DataFrame:
    """Return a row per outfit, in the order of `rows` or else by path. Near copies count once."""
    rows = lookbook.files.by_path if rows is None else rows
    frame = _basics(lookbook, rows)
    frame["favourite"] = lookbook.copies.with_copies(lookbook.favourites)[rows]
    names = [f"share: {style.name}" for style in lookbook.styles]
    shares = pd.DataFrame(lookbook.theta[rows].astype(float).round(6), columns=names)
    return _with_table(pd.concat([frame, shares], axis=1), lookbook, rows)


def word_frame(lookbook: Lookbook, rows: Rows | None = None) -> pd.DataFrame:
    """Return a row per outfit and word that it has."""
    rows = lookbook.files.by_path if rows is None else rows
    chunks = [np.empty((3, 0))]  # each column is an outfit's index, a word's, and a probability
    for start in range(0, len(rows), _CHUNK):
        chunk = rows[start : start + _CHUNK]
        outfits, words = np.nonzero(lookbook.galleries.indicators(chunk))
        probabilities = lookbook.snapshot.probabilities(chunk)[outfits, words]
        chunks.append(np.array([start + outfits, words, probabilities]))
    outfits, words, probabilities = np.hstack(chunks)
    vocabulary = pd.DataFrame(lookbook.words, columns=["region", "group", "word"])
    parts = (
        _basics(lookbook, rows).iloc[outfits.astype(int)],
        vocabulary.iloc[words.astype(int)].assign(probability=probabilities.round(4)),
    )
    frame = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    return _with_table(frame, lookbook, rows[outfits.astype(int)])


def arrays_of(lookbook: Lookbook) -> Arrays:
    """Return the mixtures, words and vectors of the shown outfits, in the order of the paths."""
    rows, model = lookbook.files.by_path, lookbook.model
    names = {style.id: style.name for style in lookbook.styles}
    fitted_names, phi = [names.get(style.id, style.name) for style in model.styles], {}
    for language in (*REGIONS, "look"):
        if (table := model.arrays.get(f"phi.{language}")) is not None:
            words = [key_of(word) for word in model.words if word.region == language]
            phi[language] = pd.DataFrame(table, fitted_names, words or None)
    return Arrays(
        lookbook.files.first_paths(rows),
        list(names.values()),
        lookbook.theta[rows],
        list(map(key_of, lookbook.words)),
        lookbook.galleries.indicators(rows),
        unpack_looks(lookbook.looks[rows]),
        {region: lookbook.snapshot.piece_search(region).vectors(rows) for region in _PIECES},
        phi,
    )


def _basics(lookbook: Lookbook, rows: Rows) -> pd.DataFrame:
    """Return the columns that every table starts with: path, folder, style and date."""
    names = np.array([*(style.name for style in lookbook.styles), None])
    dates = [lookbook.files.dates[i] for i in np.searchsorted(lookbook.shown, rows).tolist()]
    paths = lookbook.files.first_paths(rows)
    columns = {
        "path": paths,
        "folder": [path.rpartition("/")[0] for path in paths],
        "style": names[lookbook.leading[rows]],
        "taken": [taken.when if taken else None for taken in dates],
    }
    return pd.DataFrame(columns, dtype="string")


def _with_table(frame: pd.DataFrame, lookbook: Lookbook, rows: Rows) -> pd.DataFrame:
    """Append the columns of the user's table to a frame that has a row for each of `rows`."""
    if not lookbook.table:
        return frame
    columns, records = lookbook.table.columns, lookbook.files.records[rows]
    names = distinct_names(list(frame.columns), (column.name for column in columns))
    cells = {name: _cells(column, records) for name, column in zip(names, columns, strict=True)}
    return pd.concat([frame, pd.DataFrame(cells)], axis=1)


def _cells(column: Column, records: Rows) -> Any:
    """Return a column's cells. Numbers with some text among them stay text, so none is lost."""
    kind = "string"
    if column.kind == "number" and not np.isnan(column.numbers).any():
        kind = "Int64" if all(isinstance(value, int) for value in column.values) else "Float64"
    values = list(map(str, column.values)) if kind == "string" else column.values
    return pd.array([*values, None], kind)[column.codes_at(records)]
