"""Short vectors sorted into cells, so that a search reads only the cells near its query.

A graph, as styles have, serves badly here: a sentence's vector lies far from every photo's, and
a filter cuts a graph's paths. Cells are simply read on until enough allowed rows have been seen.
"""

import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from stylekit.core.looks import dot_products
from stylekit.core.ranking import Flags, Rows, top_k
from stylekit.errors import UnwritableError
from stylekit.store.disk import write_whole

Codes = NDArray[np.int8]
IndexArrays = dict[str, NDArray[Any]]

FEWEST_INDEXED = 20_000  # below this, reading everything is as quick

_PER_CELL, _TRAINED_PER_CELL = 500, 40
_CHUNK = 20_000


@dataclass(frozen=True)
class IVFIndex:
    centres: NDArray[np.float32]
    starts: Rows  # cell k has the entries starts[k]:starts[k + 1]
    rows: NDArray[np.int32]  # of the fit, for each entry
    codes: Codes

    @classmethod
    def of(cls, codes: Codes, rows: Rows) -> Self:
        centres = np.zeros((1, codes.shape[1]), np.float32)
        if len(codes) >= FEWEST_INDEXED:
            from sklearn.cluster import KMeans

            count = len(codes) // _PER_CELL
            some = codes[:: _PER_CELL // _TRAINED_PER_CELL].astype(np.float32)
            means = KMeans(count, init="random", n_init=1, max_iter=8, random_state=0)
            centres = means.fit(some).cluster_centers_
        empty = cls(centres, np.zeros(len(centres) + 1, int), np.empty(0, np.int32), codes[:0])
        return empty.with_more(codes, rows)

    def with_more(self, codes: Codes, rows: Rows) -> Self:
        halves = (self.centres**2).sum(1) / 2
        chunks = (codes[at : at + _CHUNK].astype("f4") for at in range(0, len(codes), _CHUNK))
        old = np.repeat(np.arange(len(self.centres)), np.diff(self.starts))
        cells = np.concatenate(
            [old, *((own @ self.centres.T - halves).argmax(1) for own in chunks)]
        )
        order = np.argsort(cells, kind="stable")
        starts = np.searchsorted(cells[order], np.arange(len(self.centres) + 1))
        every_row = np.concatenate([self.rows, rows], dtype=np.int32)
        return type(self)(
            self.centres, starts, every_row[order], np.vstack([self.codes, codes])[order]
        )

    def nearest(self, query: NDArray[np.float32], count: int, allowed: Flags, budget: int) -> Rows:
        """The largest products, among the `budget` allowed entries whose cells come first."""
        if len(self.centres) == 1:
            return self.nearest_exactly(query, count, allowed)
        from stylekit.index.ivf_scan import scan  # a small collection is searched without Numba

        cells, budget = np.argsort(self.centres @ -query), max(budget, 4 * count)
        rows, scores = scan(self.codes, self.rows, self.starts, cells, allowed, query, budget)
        return rows[top_k(scores, count)]

    def nearest_exactly(self, query: NDArray[np.float32], count: int, allowed: Flags) -> Rows:
        entries = np.flatnonzero(allowed[self.rows])
        scores = dot_products(self.codes, query, entries)
        return self.rows[entries[top_k(scores, count)]].astype(np.int64)


def save_index(path: Path, arrays: IndexArrays) -> None:
    """It is made again when needed, so a failure to write costs only time."""
    data = save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
    with suppress(UnwritableError):
        write_whole(path, zlib.crc32(data).to_bytes(4) + data)


def load_index(path: Path) -> IndexArrays | None:
    """None if it is missing or damaged, which the scan would not survive."""
    with suppress(OSError), path.open("rb") as file:
        checksum, data = file.read(4), file.read()
        if data and checksum == zlib.crc32(data).to_bytes(4):
            return load(data)
    return None
