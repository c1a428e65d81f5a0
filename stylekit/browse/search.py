"""Nearest outfits by style: hnswlib over the square roots of theta (Hellinger distance)."""

import json
import zlib

import hnswlib
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from stylekit.core.ranking import Rows, Theta, best

# hnswlib's graph breaks up among equal or nearly equal points. So it holds one point for each
# cell of a fine grid, and the outfits of the cells that it finds are ranked exactly.
_GRID = 255
_LINKS = 16
_BUILD_BREADTH = 100
_SEARCH_BREADTH = 100
_SPARE_CELLS = 4
_ONE_THREAD_BELOW = 20_000  # which makes the graph the same every time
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

    def to_bytes(self) -> bytes:
        # hnswlib's own save_index neither reports a full disk nor takes every path on Windows.
        state = self._graph.__getstate__()[0]
        arrays = {key: state.pop(key) for key in list(state) if isinstance(state[key], np.ndarray)}
        arrays["scalars"] = np.frombuffer(json.dumps(state).encode(), np.uint8)
        body = save(arrays | {"cell_of_row": self._cell_of_row})
        return zlib.crc32(body).to_bytes(_CHECKSUM_BYTES) + body

    @classmethod
    def from_bytes(cls, theta: Theta, saved: bytes) -> "StyleSearch | None":
        """None if the bytes are damaged, which hnswlib itself might not survive."""
        body = saved[_CHECKSUM_BYTES:]
        if not body or zlib.crc32(body).to_bytes(_CHECKSUM_BYTES) != saved[:_CHECKSUM_BYTES]:
            return None
        arrays = load(body)
        cell_of_row, scalars = (
            arrays.pop("cell_of_row"),
            json.loads(arrays.pop("scalars").tobytes()),
        )
        return cls(theta, hnswlib.Index(arrays | scalars), cell_of_row)

    def nearest(self, theta: Theta, count: int, allowed: NDArray[np.bool_] | None = None) -> Rows:
        """The `count` nearest rows among those allowed, the nearest first."""
        root = np.sqrt(theta)
        cells = _SPARE_CELLS * count
        # Past a small part of the graph, looking at everything is quicker, and cannot fail.
        while 0 < cells < self._graph.element_count / 20:
            try:
                found = self._graph.knn_query(root, cells, num_threads=1)[0][0].astype(np.int64)
            except RuntimeError:  # it could not reach that many points
                break
            sizes = self._starts[found + 1] - self._starts[found]
            indices = np.repeat(self._starts[found + 1] - sizes.cumsum(), sizes)
            rows = self._by_cell[indices + np.arange(len(indices))]
            if allowed is not None:
                rows = rows[allowed[rows]]
            if len(rows) >= 2 * count:
                return rows[best(self._roots[rows] @ root, count)]
            cells *= 4
        return self.nearest_exactly(theta, count, allowed)

    def nearest_exactly(
        self, theta: Theta, count: int, allowed: NDArray[np.bool_] | None = None
    ) -> Rows:
        closeness = self._roots @ np.sqrt(theta)
        if allowed is None:
            return best(closeness, count)
        rows = np.flatnonzero(allowed)
        return rows[best(closeness[rows], count)]
