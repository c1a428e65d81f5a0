"""The outfits whose look, or whose piece, is nearest to a vector."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stylekit.core.looks import Looks, cosine_similarity
from stylekit.core.ranking import RowMask, Rows, top_k
from stylekit.index.ivf import FEWEST_INDEXED, Codes, IVFIndex, load_index, save_index

Vector = NDArray[np.float32]

_DIMENSIONS = 128
_FITTED_ON, _CHUNK = 20_000, 10_000
_SHORTLIST = 2000  # by the short vectors; the full ones then decide
_SHARE_OF_LOOKS, _SHARE_OF_PIECES = 0.2, 0.015  # of the allowed rows, which are read
_FEWEST_LOOKS, _FEWEST_PIECES = 40_000, 20_000


class LookSearch:
    """With no `folder` for its index, or with few looks, it is exact."""

    def __init__(self, looks: Looks, folder: Path | None = None) -> None:
        self._looks, self._cells = looks, None
        if not folder or len(looks) < FEWEST_INDEXED:
            return
        path = folder / "search.looks"
        saved = load_index(path)
        if saved and len(saved["rows"]) <= len(looks):
            self._axes, self._mean = saved.pop("axes"), saved.pop("mean")
            self._cells = IVFIndex(**saved)
        else:
            self._fit_axes(looks[:: len(looks) // _FITTED_ON or 1].astype(np.float32))
        if len(new := np.arange(len(self._cells.rows) if self._cells else 0, len(looks))):
            codes = np.vstack([self._codes(looks[at : at + _CHUNK]) for at in new[::_CHUNK]])
            self._cells = (
                self._cells.with_more(codes, new) if self._cells else IVFIndex.of(codes, new)
            )
            save_index(path, vars(self._cells) | {"axes": self._axes, "mean": self._mean})

    def nearest(self, vector: Vector, count: int, among: RowMask) -> Rows:
        shortlist = max(_SHORTLIST, 4 * count)
        if self._cells and len(among) > max(FEWEST_INDEXED, 4 * shortlist):
            query = (vector @ self._axes).astype("f4")
            budget = max(_FEWEST_LOOKS, int(_SHARE_OF_LOOKS * len(among)))
            rows = np.sort(self._cells.nearest(query, shortlist, among.flags, budget))
        else:
            rows = among.rows
        return rows[top_k(cosine_similarity(self._looks, vector, rows), count)]

    def _fit_axes(self, looks: Vector) -> None:
        """Principal components, scaled so that a code fills its byte."""
        self._mean = looks.mean(0)
        centred = looks - self._mean
        axes = np.linalg.eigh(centred.T @ centred)[1][:, -_DIMENSIONS:]
        self._axes = axes * np.float32(127 / max(1e-6, np.abs(centred @ axes).max()))

    def _codes(self, looks: Looks) -> Codes:
        return ((looks - self._mean) @ self._axes).round().clip(-127, 127).astype(np.int8)


class PieceSearch:
    """Of one region. `read` gives the rows from one on that have the piece, and its vectors."""

    def __init__(self, outfits: int, read: Callable[[int], tuple[Rows, Codes]], path: Path) -> None:
        saved = load_index(path) if outfits >= FEWEST_INDEXED else None
        covered = int(saved.pop("covered")[0]) if saved else 0
        if saved and covered == outfits:
            self.cells = IVFIndex(**saved)
        else:
            goes_on = saved and covered < outfits < 2 * covered
            rows, codes = read(covered if goes_on else 0)
            self.cells = (
                IVFIndex(**saved).with_more(codes, rows)
                if saved and goes_on
                else IVFIndex.of(codes, rows)
            )
            if outfits >= FEWEST_INDEXED:
                save_index(path, vars(self.cells) | {"covered": np.array([outfits])})
        self._entry_of = np.full(outfits, -1, np.int32)
        self._entry_of[self.cells.rows] = np.arange(len(self.cells.rows))
        self.has = self._entry_of >= 0

    def nearest(self, vector: Vector, count: int, among: RowMask) -> Rows:
        if len(among) <= FEWEST_INDEXED // 4:
            rows = among.rows[self.has[among.rows]]
            return rows[top_k(self.vectors(rows) @ vector, count)]
        budget = max(_FEWEST_PIECES, int(_SHARE_OF_PIECES * len(among)))
        return self.cells.nearest(vector, count, among.flags, budget)

    def vectors(self, rows: Rows) -> Vector:
        """Unit vectors, or zeros for an outfit without the piece."""
        found = np.zeros((len(rows), self.cells.codes.shape[1]), np.float32)
        found[self.has[rows]] = self.cells.codes[self._entry_of[rows[self.has[rows]]]] / 127
        return found
