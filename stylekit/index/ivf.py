"""An inverted-file (IVF) index: vectors sorted into cells, of which a search reads the nearest.

A graph, as styles have, serves badly here: a sentence's vector lies far from every photo's, and a
filter cuts a graph's paths. Cells are simply read on until enough allowed rows have been seen.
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
from stylekit.store.disk import write_atomic

Codes = NDArray[np.int8]  # quantised vectors, as (entries, dimensions)

FEWEST_INDEXED = 20_000  # below this, reading everything is as quick

_PER_CELL, _TRAINED_PER_CELL = 500, 40
_CHUNK = 20_000


@dataclass(frozen=True)
class IVFIndex:
    """Quantised vectors, grouped into cells by their nearest k-means centre."""

    centres: NDArray[np.float32]  # (cells, dimensions)
    starts: Rows  # cell k has the entries starts[k]:starts[k + 1]
    rows: NDArray[np.int32]  # each entry's row in the fit
    codes: Codes

    @classmethod
    def of(cls, codes: Codes, rows: Rows) -> Self:
        """Index the codes of these rows. With few of them, there is only one cell."""
        centres = np.zeros((1, codes.shape[1]), np.float32)
        if len(codes) >= FEWEST_INDEXED:
            from sklearn.cluster import KMeans

            count = len(codes) // _PER_CELL
            sample = codes[:: _PER_CELL // _TRAINED_PER_CELL].astype(np.float32)
            kmeans = KMeans(count, init="random", n_init=1, max_iter=8, random_state=0)
            centres = kmeans.fit(sample).cluster_centers_
        empty = cls(centres, np.zeros(len(centres) + 1, int), np.empty(0, np.int32), codes[:0])
        return empty.with_more(codes, rows)

    def with_more(self, codes: Codes, rows: Rows) -> Self:
        """Return the index with these entries added, each to the cell of its nearest centre."""
        half_norms = (self.centres**2).sum(1) / 2
        chunks = (codes[i : i + _CHUNK].astype("f4") for i in range(0, len(codes), _CHUNK))
        old_cells = np.repeat(np.arange(len(self.centres)), np.diff(self.starts))
        new_cells = [(chunk @ self.centres.T - half_norms).argmax(1) for chunk in chunks]
        cells = np.concatenate([old_cells, *new_cells])
        order = np.argsort(cells, kind="stable")
        starts = np.searchsorted(cells[order], np.arange(len(self.centres) + 1))
        all_rows = np.concatenate([self.rows, rows], dtype=np.int32)
        all_codes = np.vstack([self.codes, codes])
        return type(self)(self.centres, starts, all_rows[order], all_codes[order])

    def nearest(self, query: NDArray[np.float32], count: int, allowed: Flags, budget: int) -> Rows:
        """Return the `count` rows whose codes have the largest dot product with a query.

        `allowed` has a flag for each row of the fit. Cells are read, the nearest first, until
        `budget` allowed entries have been scored.
        """
        if len(self.centres) == 1:
            entries = np.flatnonzero(allowed[self.rows])
            scores = dot_products(self.codes, query, entries)
            return self.rows[entries[top_k(scores, count)]].astype(np.int64)
        from stylekit.index.ivf_scan import scan  # a small collection is searched without Numba

        cells, budget = np.argsort(self.centres @ -query), max(budget, 4 * count)
        rows, scores = scan(self.codes, self.rows, self.starts, cells, allowed, query, budget)
        return rows[top_k(scores, count)]


def save_index(path: Path, arrays: dict[str, NDArray[Any]]) -> None:
    """Write arrays with a checksum. A failure is ignored, since an index can be made again."""
    data = save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
    with suppress(UnwritableError):
        write_atomic(path, zlib.crc32(data).to_bytes(4) + data)


def load_index(path: Path) -> dict[str, NDArray[Any]] | None:
    """Read what `save_index` wrote, or return None if it is missing or damaged.

    The compiled scan checks no bounds, so it must never get a damaged index.
    """
    with suppress(OSError), path.open("rb") as file:
        checksum, data = file.read(4), file.read()
        if data and checksum == zlib.crc32(data).to_bytes(4):
            return load(data)
    return None
