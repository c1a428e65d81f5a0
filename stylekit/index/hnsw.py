"""Nearest outfits by style: hnswlib over the square roots of theta (Hellinger distance).

`search.graph` is hnswlib's own file. `search.cells` has a CRC-32 of both, and then each row's point
in the graph as an int32. Later rows are searched exactly, until they are a tenth of the fit. So are
narrow filters, and styles that lessons have changed.
"""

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
_LINKS = 16  # hnswlib's M
_EF_CONSTRUCTION = 100
_EF_SEARCH = 100
_CELLS_PER_RESULT = 4
_ROWS_PER_CELL = 200  # so many rows are read in the time that the graph takes to find one cell
_ONE_THREAD_BELOW = 20_000  # cells; one thread builds the same graph every time
_GRAPH_FILE, _CELLS_FILE = "search.graph", "search.cells"
_CHECKSUM_BYTES = 4


class StyleSearch:
    """An HNSW index of a fit's theta, of shape (outfits, styles).

    The graph covers the first `len(cell_of_row)` rows. Rows added since are searched exactly.
    """

    def __init__(self, theta: Theta, graph: hnswlib.Index, cell_of_row: NDArray[np.int32]) -> None:
        self._roots, self._graph, self._cell_of_row = np.sqrt(theta), graph, cell_of_row
        self._by_cell = np.argsort(cell_of_row, kind="stable")
        self._starts = np.concatenate([[0], np.bincount(cell_of_row).cumsum()])
        graph.set_ef(_EF_SEARCH)

    @classmethod
    def build(cls, theta: Theta) -> "StyleSearch":
        """Index all the rows of theta."""
        roots = np.sqrt(theta)
        cells = np.ascontiguousarray((roots * _GRID).round(), np.uint8).view(f"V{theta.shape[1]}")
        _, firsts, cell_of_row = np.unique(cells.ravel(), return_index=True, return_inverse=True)
        graph = hnswlib.Index("l2", theta.shape[1])
        graph.init_index(max(1, len(firsts)), _LINKS, _EF_CONSTRUCTION)
        if len(firsts):
            order = np.random.default_rng(0).permutation(len(firsts))
            threads = 1 if len(firsts) < _ONE_THREAD_BELOW else -1
            graph.add_items(roots[firsts[order]], order, num_threads=threads)
        return cls(theta, graph, cell_of_row.astype(np.int32))

    @classmethod
    def exact(cls, theta: Theta) -> "StyleSearch":
        """Return a search with an empty graph, which reads every row."""
        empty = cls.build(theta[:0])
        return cls(theta, empty._graph, empty._cell_of_row)

    def save(self, folder: Path) -> None:
        """Write the index to a fit's folder.

        A failure is left for `load` to find: hnswlib reports none, and search works unsaved.
        """
        with suppress(OSError):
            (folder / _CELLS_FILE).unlink(missing_ok=True)
            self._graph.save_index(_native_path(folder / _GRAPH_FILE))
            if (folder / _GRAPH_FILE).stat().st_size == self._graph.index_file_size():
                cells = self._cell_of_row.astype("<i4").tobytes()
                (folder / _CELLS_FILE).write_bytes(_checksum(folder, cells) + cells)

    @classmethod
    def load(cls, theta: Theta, folder: Path) -> "StyleSearch | None":
        """Read a saved index, or return None if it is missing or damaged.

        The checksum is tested first, since hnswlib might crash on a damaged file.
        """
        with suppress(OSError, RuntimeError):
            saved = (folder / _CELLS_FILE).read_bytes()
            cells = saved[_CHECKSUM_BYTES:]
            if len(cells) <= 4 * len(theta) and saved[:_CHECKSUM_BYTES] == _checksum(folder, cells):
                graph = hnswlib.Index("l2", theta.shape[1])
                graph.load_index(_native_path(folder / _GRAPH_FILE))
                return cls(theta, graph, np.frombuffer(cells, "<i4"))
        return None

    def nearest(self, theta: Theta, count: int, mask: RowMask) -> Rows:
        """Return the `count` rows of `mask` nearest to a (styles,) mixture, the nearest first."""
        root, allowed = np.sqrt(theta), mask.flags
        cells = _CELLS_PER_RESULT * count
        # Past a small part of the rows, looking at them all is quicker, and cannot fail.
        while 0 < cells < min(self._graph.element_count / 20, len(mask) / _ROWS_PER_CELL):
            try:
                near = self._graph.knn_query(root, cells, num_threads=1)[0][0].astype(np.int64)
            except RuntimeError:  # it could not reach that many points
                break
            # Gather the rows of all those cells without a loop.
            sizes = self._starts[near + 1] - self._starts[near]
            indices = np.repeat(self._starts[near + 1] - sizes.cumsum(), sizes)
            rows = self._by_cell[indices + np.arange(len(indices))]
            newer = np.arange(len(self._cell_of_row), len(self._roots))
            rows, newer = rows[allowed[rows]], newer[allowed[newer]]
            if len(rows) >= 2 * count:
                rows = np.concatenate([rows, newer])
                return rows[top_k(self._roots[rows] @ root, count)]
            cells *= 4
        rows = mask.rows
        is_narrow = 4 * len(rows) < len(self._roots)
        closeness = self._roots[rows] @ root if is_narrow else (self._roots @ root)[rows]
        return rows[top_k(closeness, count)]


def saved_rows(folder: Path) -> int:
    """Return how many rows the index in this folder covers, without loading it."""
    cells = folder / _CELLS_FILE
    return max(0, cells.stat().st_size - _CHECKSUM_BYTES) // 4 if cells.exists() else 0


def _checksum(folder: Path, cells: bytes) -> bytes:
    """Return one checksum for the folder's graph file and these cells."""
    graph = (folder / _GRAPH_FILE).read_bytes()
    return zlib.crc32(cells, zlib.crc32(graph)).to_bytes(_CHECKSUM_BYTES)


def _native_path(path: Path) -> bytes:
    """Encode a path for hnswlib, whose C++ takes the locale's code page on Windows, not UTF-8."""
    return str(path).encode(locale.getencoding(), "replace")
