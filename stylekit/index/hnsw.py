"""Nearest outfits by style: hnswlib over the square roots of theta (Hellinger distance)."""

import locale
import zlib
from contextlib import suppress
from pathlib import Path

import hnswlib
import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import RowMask, Rows, Theta, top_k

# hnswlib's graph breaks up among equal or nearly equal points. So it holds one point for each
# cell of a fine grid, and the outfits of the cells that it finds are ranked exactly.
_GRID = 255
_LINKS = 16
_BUILD_BREADTH = 100
_SEARCH_BREADTH = 100
_SPARE_CELLS = 4
_ROWS_PER_CELL = 200  # that are read in the time that the graph takes to find one cell
_ONE_THREAD_BELOW = 20_000  # which makes the graph the same every time
_GRAPH, _CELLS = "search.graph", "search.cells"
_CHECKSUM_BYTES = 4


class StyleSearch:
    def __init__(self, theta: Theta, graph: hnswlib.Index, cell_of_row: NDArray[np.int32]) -> None:
        self._roots, self._graph, self._cell_of_row = np.sqrt(theta), graph, cell_of_row
        self._by_cell = np.argsort(cell_of_row, kind="stable")
        self._starts = np.concatenate([[0], np.bincount(cell_of_row).cumsum()])
        graph.set_ef(_SEARCH_BREADTH)

    @classmethod
    def build(cls, theta: Theta) -> "StyleSearch":
        roots = np.sqrt(theta)
        cells = np.ascontiguousarray((roots * _GRID).round(), np.uint8).view(f"V{theta.shape[1]}")
        _, firsts, cell_of_row = np.unique(cells.ravel(), return_index=True, return_inverse=True)
        graph = hnswlib.Index("l2", theta.shape[1])
        graph.init_index(max(1, len(firsts)), _LINKS, _BUILD_BREADTH)
        if len(firsts):
            order = np.random.default_rng(0).permutation(len(firsts))
            threads = 1 if len(firsts) < _ONE_THREAD_BELOW else -1
            graph.add_items(roots[firsts[order]], order, num_threads=threads)
        return cls(theta, graph, cell_of_row.astype(np.int32))

    @classmethod
    def exact(cls, theta: Theta) -> "StyleSearch":
        """With an empty graph."""
        empty = cls.build(theta[:0])
        return cls(theta, empty._graph, empty._cell_of_row)

    @property
    def covered(self) -> int:
        """The first rows, which the graph holds. Later ones are searched exactly."""
        return len(self._cell_of_row)

    def save(self, folder: Path) -> None:
        """A failure is left for `load` to find: hnswlib reports none, and search works unsaved."""
        with suppress(OSError):
            (folder / _CELLS).unlink(missing_ok=True)
            self._graph.save_index(_native(folder / _GRAPH))
            if (folder / _GRAPH).stat().st_size == self._graph.index_file_size():
                cells = self._cell_of_row.astype("<i4").tobytes()
                (folder / _CELLS).write_bytes(_checksum(folder, cells) + cells)

    @classmethod
    def load(cls, theta: Theta, folder: Path) -> "StyleSearch | None":
        """None if it is missing or damaged, which hnswlib itself might not survive."""
        with suppress(OSError, RuntimeError):
            saved = (folder / _CELLS).read_bytes()
            cells = saved[_CHECKSUM_BYTES:]
            if len(cells) <= 4 * len(theta) and saved[:_CHECKSUM_BYTES] == _checksum(folder, cells):
                graph = hnswlib.Index("l2", theta.shape[1])
                graph.load_index(_native(folder / _GRAPH))
                return cls(theta, graph, np.frombuffer(cells, "<i4"))
        return None

    def nearest(self, theta: Theta, count: int, among: RowMask) -> Rows:
        """The `count` nearest rows, the nearest first."""
        root, allowed = np.sqrt(theta), among.flags
        cells = _SPARE_CELLS * count
        # Past a small part of the rows, looking at them all is quicker, and cannot fail.
        while 0 < cells < min(self._graph.element_count / 20, len(among) / _ROWS_PER_CELL):
            try:
                found = self._graph.knn_query(root, cells, num_threads=1)[0][0].astype(np.int64)
            except RuntimeError:  # it could not reach that many points
                break
            sizes = self._starts[found + 1] - self._starts[found]
            indices = np.repeat(self._starts[found + 1] - sizes.cumsum(), sizes)
            rows = self._by_cell[indices + np.arange(len(indices))]
            later = np.arange(self.covered, len(self._roots))
            rows, later = rows[allowed[rows]], later[allowed[later]]
            if len(rows) >= 2 * count:
                rows = np.concatenate([rows, later])
                return rows[top_k(self._roots[rows] @ root, count)]
            cells *= 4
        rows = among.rows
        is_narrow = 4 * len(rows) < len(self._roots)
        closeness = self._roots[rows] @ root if is_narrow else (self._roots @ root)[rows]
        return rows[top_k(closeness, count)]


def saved_rows(folder: Path) -> int:
    """How many rows the search in this folder covers, without loading it."""
    cells = folder / _CELLS
    return max(0, cells.stat().st_size - _CHECKSUM_BYTES) // 4 if cells.exists() else 0


def _checksum(folder: Path, cells: bytes) -> bytes:
    return zlib.crc32(cells, zlib.crc32((folder / _GRAPH).read_bytes())).to_bytes(_CHECKSUM_BYTES)


def _native(path: Path) -> bytes:
    """hnswlib opens files in C++, which on Windows takes the locale's code page and not UTF-8."""
    return str(path).encode(locale.getencoding(), "replace")
