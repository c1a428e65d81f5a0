"""Finding the outfits whose look, or whose piece, is nearest to a vector."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stylekit.core.looks import Looks, cosine_similarity
from stylekit.core.ranking import RowMask, Rows, top_k
from stylekit.index.ivf import FEWEST_INDEXED, Codes, IVFIndex, load_index, save_index

Vector = NDArray[np.float32]

_DIMENSIONS = 128
_PCA_SAMPLE, _CHUNK = 20_000, 10_000
_SHORTLIST = 2000  # rows found by the short codes, which the full vectors then rank
# A search reads this share of the allowed rows, and no fewer than these numbers.
_SHARE_OF_LOOKS, _SHARE_OF_PIECES = 0.2, 0.015
_FEWEST_LOOKS, _FEWEST_PIECES = 40_000, 20_000


class LookSearch:
    """A search of (outfits, 768) looks, through an IVF index of their principal components.

    The index is kept in `folder`. With no folder, or with few looks, the search is exact.
    """

    def __init__(self, looks: Looks, folder: Path | None = None) -> None:
        self._looks, self._index = looks, None
        if not folder or len(looks) < FEWEST_INDEXED:
            return
        path = folder / "search.looks"
        saved = load_index(path)
        if saved and len(saved["rows"]) <= len(looks):
            self._axes, self._mean = saved.pop("axes"), saved.pop("mean")
            self._index = IVFIndex(**saved)
        else:
            self._fit_axes(looks[:: len(looks) // _PCA_SAMPLE or 1].astype(np.float32))
        new = np.arange(len(self._index.rows) if self._index else 0, len(looks))
        if len(new):
            codes = np.vstack([self._codes(looks[i : i + _CHUNK]) for i in new[::_CHUNK]])
            add = self._index.with_more if self._index else IVFIndex.of
            self._index = add(codes, new)
            save_index(path, vars(self._index) | {"axes": self._axes, "mean": self._mean})

    def nearest(self, vector: Vector, count: int, mask: RowMask) -> Rows:
        """Return the `count` rows of `mask` nearest to a (768,) vector, the nearest first."""
        shortlist = max(_SHORTLIST, 4 * count)
        if self._index and len(mask) > max(FEWEST_INDEXED, 4 * shortlist):
            query = (vector @ self._axes).astype("f4")
            budget = max(_FEWEST_LOOKS, int(_SHARE_OF_LOOKS * len(mask)))
            rows = np.sort(self._index.nearest(query, shortlist, mask.flags, budget))
        else:
            rows = mask.rows
        return rows[top_k(cosine_similarity(self._looks, vector, rows), count)]

    def _fit_axes(self, looks: NDArray[np.float32]) -> None:
        """Find the principal components of some looks, scaled so that a code fills its byte."""
        self._mean = looks.mean(0)
        centred = looks - self._mean
        axes = np.linalg.eigh(centred.T @ centred)[1][:, -_DIMENSIONS:]
        self._axes = axes * np.float32(127 / max(1e-6, np.abs(centred @ axes).max()))

    def _codes(self, looks: Looks) -> Codes:
        """Project packed looks on the components, giving (outfits, 128) codes."""
        return ((looks - self._mean) @ self._axes).round().clip(-127, 127).astype(np.int8)


class PieceSearch:
    """A search of the pieces of one region, such as all shoes, with its index kept at `path`.

    `read(first)` returns the rows from `first` on that have such a piece, and their (rows, size)
    codes. `has` flags every outfit that has one.
    """

    def __init__(self, outfits: int, read: Callable[[int], tuple[Rows, Codes]], path: Path) -> None:
        saved = load_index(path) if outfits >= FEWEST_INDEXED else None
        covered = int(saved.pop("covered")[0]) if saved else 0
        if saved and covered == outfits:
            self.index = IVFIndex(**saved)
        else:
            if saved and covered < outfits < 2 * covered:  # the saved centres still serve
                rows, codes = read(covered)
                self.index = IVFIndex(**saved).with_more(codes, rows)
            else:
                rows, codes = read(0)
                self.index = IVFIndex.of(codes, rows)
            if outfits >= FEWEST_INDEXED:
                save_index(path, vars(self.index) | {"covered": np.array([outfits])})
        self._entry_of = np.full(outfits, -1, np.int32)
        self._entry_of[self.index.rows] = np.arange(len(self.index.rows))
        self.has_piece = self._entry_of >= 0

    def nearest(self, vector: Vector, count: int, mask: RowMask) -> Rows:
        """Return the `count` rows of `mask` whose piece is nearest to a (size,) vector."""
        if len(mask) <= FEWEST_INDEXED // 4:
            rows = mask.rows[self.has_piece[mask.rows]]
            return rows[top_k(self.vectors(rows) @ vector, count)]
        budget = max(_FEWEST_PIECES, int(_SHARE_OF_PIECES * len(mask)))
        return self.index.nearest(vector, count, mask.flags, budget)

    def vectors(self, rows: Rows) -> NDArray[np.float32]:
        """Return (rows, size) unit vectors, with zeros for an outfit without the piece."""
        vectors = np.zeros((len(rows), self.index.codes.shape[1]), np.float32)
        vectors[self.has_piece[rows]] = (
            self.index.codes[self._entry_of[rows[self.has_piece[rows]]]] / 127
        )
        return vectors
