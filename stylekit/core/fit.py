"""A model of styles, and the arrays that hold a collection's outfits under it."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stylekit.core.analysis import ACCEPTED, Analysis
from stylekit.core.looks import LOOK_SIZE, Looks, pack_looks
from stylekit.core.pieces import Pieces
from stylekit.core.ranking import Rows, Theta
from stylekit.core.style import StyleModel

DIGEST = np.dtype("S32")
Digests = NDArray[np.bytes_]

UNCOMPARED = -1  # the rank of an outfit that has not been checked for near copies


class DigestIndex:
    """A lookup from a photo's digest to its row."""

    def __init__(self, digests: Digests) -> None:
        self._digests = digests
        self._order = np.argsort(digests, kind="stable")  # which is quick on nearly sorted rows

    def find(self, digests: ArrayLike) -> Rows:
        """Return the row of each digest, or -1 for one that is not there."""
        wanted = np.asarray(digests, DIGEST)
        if not len(self._digests):
            return np.full(len(wanted), -1)
        positions = np.searchsorted(self._digests, wanted, sorter=self._order)
        rows = self._order[positions.clip(max=len(self._order) - 1)]
        return np.where(self._digests[rows] == wanted, rows, -1)

    def rows_of(self, digests: ArrayLike) -> Rows:
        """Return the rows of these digests, skipping those that are not there."""
        rows = self.find(digests)
        return rows[rows >= 0]


def checksum_of(digests: Digests) -> str:
    """Return a hash of a set of photos, whatever their order."""
    return hashlib.sha256(np.sort(digests).tobytes()).hexdigest()


@dataclass(frozen=True)
class Features:
    """The words, look vectors and pieces that styles are found from, for each of some outfits."""

    word_bits: NDArray[np.uint8]  # (outfits, words / 8), a bit set for each accepted word
    looks: Looks  # (outfits, 768)
    pieces: Pieces

    @classmethod
    def pack(cls, probabilities: ArrayLike, looks: ArrayLike, pieces: Pieces) -> "Features":
        """Pack (outfits, words) probabilities and (outfits, 768) unit look vectors."""
        accepted = np.asarray(probabilities) >= ACCEPTED
        return cls(np.packbits(accepted, axis=1), pack_looks(np.asarray(looks)), pieces)

    @classmethod
    def of(cls, analyses: Sequence[Analysis | None]) -> "Features":
        """Return the features of these analyses, not all None. None gets zeros."""
        first = next(filter(None, analyses))
        zeros = 0 * first.probabilities, 0 * first.look
        filled = [analysis or Analysis(first.wearer, b"", {}, *zeros) for analysis in analyses]
        pieces = Pieces.of(filled)
        return cls.pack([a.probabilities for a in filled], [a.look for a in filled], pieces)

    @classmethod
    def joined(cls, parts: Iterable["Features"], outfits: int, words: int) -> "Features":
        """Return the features of so many outfits and words, which come a few outfits at a time."""
        word_bits = np.zeros((outfits, -(-words // 8)), np.uint8)
        looks, pieces, start = np.zeros((outfits, LOOK_SIZE), np.int8), [], 0
        for part in parts:
            rows = slice(start, start := start + len(part))
            word_bits[rows], looks[rows] = part.word_bits, part.looks
            pieces.append(part.pieces)
        return cls(word_bits, looks, Pieces.joined(pieces))

    def __len__(self) -> int:
        return len(self.word_bits)

    def __getitem__(self, rows: slice | Rows) -> "Features":
        return Features(self.word_bits[rows], self.looks[rows], self.pieces[rows])

    def indicators(self, words: int) -> NDArray[np.bool_]:
        """Return whether each outfit has each word, as (outfits, words)."""
        return np.unpackbits(self.word_bits, axis=1, count=words).view(bool)


@dataclass(frozen=True)
class Copies:
    """The groups of near copies in a fit. Both arrays are (outfits,)."""

    original: NDArray[np.int32]  # the row that stands for the outfit's group
    rank: NDArray[np.int32]  # within the group, from 0 for the best copy; or UNCOMPARED

    @classmethod
    def unknown(cls, count: int) -> "Copies":
        """Return `count` outfits that have not been compared, each in a group by itself."""
        return cls(np.arange(count, dtype=np.int32), np.full(count, UNCOMPARED, np.int32))

    @property
    def are_compared(self) -> bool:
        """Whether every outfit has been checked for near copies."""
        return not (self.rank == UNCOMPARED).any()

    def reindexed(self, old_rows: Rows, new_rows: Rows, count: int) -> "Copies":
        """Carry the groups over to a fit of `count` rows, where `old_rows` are at `new_rows`."""
        moved = self.unknown(count)
        _, firsts, group = np.unique(
            self.original[old_rows], return_index=True, return_inverse=True
        )
        moved.original[new_rows], moved.rank[new_rows] = (
            new_rows[firsts][group],
            self.rank[old_rows],
        )
        return moved

    def separated(self, rows: Rows) -> "Copies":
        """Return the groups with each of `rows` split off into a group by itself."""
        if not len(rows):
            return self
        labels = self.original.copy()
        labels[rows] = len(labels) + rows
        _, firsts, group = np.unique(labels, return_index=True, return_inverse=True)
        return Copies(firsts[group].astype(np.int32), self.rank)

    def with_copies(self, rows: Rows) -> NDArray[np.bool_]:
        """Return, for every outfit, whether it is one of `rows` or a near copy of one."""
        return np.isin(self.original, self.original[rows])

    def group(self, row: int) -> Rows:
        """Return the rows of an outfit and its near copies."""
        original = self.original[row]
        joined = self._joined[self.original[self._joined] == original]
        return np.union1d(joined, [original, row]) if len(joined) else np.array([row])

    @cached_property
    def _joined(self) -> Rows:
        """The rows for which another row stands."""
        return np.flatnonzero(self.original != np.arange(len(self.original)))

    def best_first(self, rows: Rows) -> Rows:
        """Sort rows by their rank, the best copies first."""
        return rows[np.lexsort((rows, self.rank[rows]))]

    def best_of(self, rows: Rows) -> Rows:
        """Return the best copy of each group among `rows`, in the order of the fit."""
        ranked = self.best_first(rows)
        return np.sort(ranked[np.unique(self.original[ranked], return_index=True)[1]])


@dataclass(frozen=True)
class Fit:
    """A style model, and a collection's outfits under it.

    The rows are sorted by digest when the fit is made. Later outfits are added at the end.
    """

    model: StyleModel
    digests: Digests  # (outfits,)
    theta: Theta  # (outfits, styles)
    piece_theta: Theta  # (pieces, styles); each its outfit's, unless the model reads pieces
    features: Features
    copies: Copies
    folder: Path | None = None  # of its files, once it is stored

    def subset(self, rows: Rows) -> "Fit":
        """Return an unstored fit of these rows alone."""
        copies = self.copies.reindexed(rows, np.arange(len(rows)), len(rows))
        mixtures = self.theta[rows], self.piece_theta[self.features.pieces.indices(rows)]
        return Fit(self.model, self.digests[rows], *mixtures, self.features[rows], copies)

    def pieces_of(self, row: int) -> dict[str, Theta]:
        """Return the mixture of each piece of an outfit, by region, if the model tells them."""
        pieces = self.features.pieces
        return pieces.by_region(row, self.piece_theta) if self.model.reads_pieces else {}

    @cached_property
    def index(self) -> DigestIndex:
        """The lookup from digests to rows."""
        return DigestIndex(self.digests)
