"""A lookbook as tidy tables and labelled arrays."""

from collections.abc import Iterator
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
_CHUNK, _WORDS_CHUNK = 10_000, 2000  # outfits in one part of a table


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


def whole_table(lookbook: Lookbook, words: bool) -> pd.DataFrame:
    """Return all of `table_parts` as one frame."""
    return pd.concat(table_parts(lookbook, words), ignore_index=True)


def table_parts(
    lookbook: Lookbook, words: bool, rows: Rows | None = None
) -> Iterator[pd.DataFrame]:
    """Yield a tidy table in parts: a row per outfit or, with `words`, per outfit and word.

    The outfits are in the order of `rows`, or else by path. Each product or burst counts once.
    """
    rows = lookbook.files.by_path if rows is None else rows
    basics, columns = _basics(lookbook, rows), lookbook.table.columns if lookbook.table else []
    values = [_values(column) for column in columns]
    size = _WORDS_CHUNK if words else _CHUNK
    for start in range(0, max(1, len(rows)), size):  # an empty table still has its columns
        chunk = rows[start : start + size]
        outfits, middle = _words(lookbook, chunk) if words else _shares(lookbook, chunk)
        ours = pd.concat([basics.iloc[start + outfits].reset_index(drop=True), middle], axis=1)
        names = distinct_names(list(ours.columns), (column.name for column in columns))
        cells = {
            name: array[column.codes_at(lookbook.files.records[chunk])][outfits]
            for name, array, column in zip(names, values, columns, strict=True)
        }
        yield pd.concat([ours, pd.DataFrame(cells, ours.index)], axis=1)


def _shares(lookbook: Lookbook, rows: Rows) -> tuple[Rows, pd.DataFrame]:
    """Return a frame of each outfit's heart and mixture, after each line's index in `rows`."""
    names = [f"share: {style.name}" for style in lookbook.styles]
    frame = pd.DataFrame(lookbook.theta[rows].astype(float).round(6), columns=names)
    frame.insert(0, "favourite", lookbook.hearts[rows])
    return np.arange(len(rows)), frame


def _words(lookbook: Lookbook, rows: Rows) -> tuple[Rows, pd.DataFrame]:
    """Return a frame of the outfits' accepted words, after each line's index in `rows`."""
    outfits, words = np.nonzero(lookbook.galleries.indicators(rows))
    probabilities = lookbook.snapshot.probabilities(rows).reshape(len(rows), len(lookbook.words))
    vocabulary = pd.DataFrame(lookbook.words, columns=["region", "group", "word"])
    frame = vocabulary.iloc[words].reset_index(drop=True)
    return outfits, frame.assign(probability=probabilities[outfits, words].astype(float).round(4))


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


def _values(column: Column) -> Any:
    """Return a column's values, and last an empty one. Numbers with text among them stay text."""
    kind = "string"
    if column.kind == "number" and not np.isnan(column.numbers).any():
        kind = "Int64" if all(isinstance(value, int) for value in column.values) else "Float64"
    values = list(map(str, column.values)) if kind == "string" else column.values
    return pd.array([*values, None], kind)
