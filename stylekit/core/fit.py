"""A model of styles, and the arrays that hold a collection's outfits under it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stylekit.core.analysis import ACCEPTED, Analysis
from stylekit.core.looks import LOOK_SIZE, Looks, pack_looks
from stylekit.core.ranking import Rows, Theta
from stylekit.core.style import StyleModel

DIGEST = np.dtype("S32")
Digests = NDArray[np.bytes_]


class DigestIndex:
    def __init__(self, digests: Digests) -> None:
        self._digests = digests
        self._order = np.argsort(digests, kind="stable")  # which is quick on nearly sorted rows

    def find(self, digests: ArrayLike) -> Rows:
        """The row of each digest, or -1."""
        wanted = np.asarray(digests, DIGEST)
        if not len(self._digests):
            return np.full(len(wanted), -1)
        at = np.searchsorted(self._digests, wanted, sorter=self._order)
        rows = self._order[at.clip(max=len(self._order) - 1)]
        return np.where(self._digests[rows] == wanted, rows, -1)

    def rows_of(self, digests: ArrayLike) -> Rows:
        """Of those that it has."""
        rows = self.find(digests)
        return rows[rows >= 0]


def checksum_of(digests: Digests) -> str:
    """Of a set of pictures."""
    return hashlib.sha256(np.sort(digests).tobytes()).hexdigest()


@dataclass(frozen=True)
class Features:
    """A row per outfit."""

    word_bits: NDArray[np.uint8]  # set for each accepted word, packed
    looks: Looks

    @classmethod
    def empty(cls, outfits: int, words: int) -> "Features":
        word_bits = np.zeros((outfits, -(-words // 8)), np.uint8)
        return cls(word_bits, np.zeros((outfits, LOOK_SIZE), np.int8))

    @classmethod
    def pack(cls, probabilities: ArrayLike, looks: ArrayLike) -> "Features":
        accepted = np.asarray(probabilities) >= ACCEPTED
        return cls(np.packbits(accepted, axis=1), pack_looks(np.asarray(looks)))

    @classmethod
    def of(cls, analyses: Sequence[Analysis]) -> "Features":
        return cls.pack([a.probabilities for a in analyses], [a.look for a in analyses])

    def __len__(self) -> int:
        return len(self.word_bits)

    def __getitem__(self, rows: slice | Rows) -> "Features":
        return Features(self.word_bits[rows], self.looks[rows])

    def __setitem__(self, rows: slice | Rows, other: "Features") -> None:
        self.word_bits[rows], self.looks[rows] = other.word_bits, other.looks

    def indicators(self, words: int) -> NDArray[np.bool_]:
        """(outfits, words)."""
        return np.unpackbits(self.word_bits, axis=1, count=words).view(bool)


UNCOMPARED = -1


@dataclass(frozen=True)
class Copies:
    """A row per outfit."""

    original: NDArray[np.int32]  # one row among its near copies, the same for them all
    rank: NDArray[np.int32]  # among them, from 0 for the best; or UNCOMPARED

    @classmethod
    def unknown(cls, count: int) -> "Copies":
        return cls(np.arange(count, dtype=np.int32), np.full(count, UNCOMPARED, np.int32))

    @property
    def are_compared(self) -> bool:
        return not (self.rank == UNCOMPARED).any()

    def moved(self, then: Rows, now: Rows, count: int) -> "Copies":
        """For `count` outfits, among which those that were at `then` are at `now`."""
        moved = self.unknown(count)
        _, firsts, group = np.unique(self.original[then], return_index=True, return_inverse=True)
        moved.original[now], moved.rank[now] = now[firsts][group], self.rank[then]
        return moved

    def parted(self, rows: Rows) -> "Copies":
        """With each of `rows` as a picture of its own."""
        if not len(rows):
            return self
        labels = self.original.copy()
        labels[rows] = len(labels) + rows
        _, firsts, group = np.unique(labels, return_index=True, return_inverse=True)
        return Copies(firsts[group].astype(np.int32), self.rank)

    def of(self, rows: Rows) -> NDArray[np.bool_]:
        """A flag for each outfit that is one of `rows` or a copy of one."""
        return np.isin(self.original, self.original[rows])

    def group(self, row: int) -> Rows:
        """An outfit and its copies."""
        original = self.original[row]
        joined = self._joined[self.original[self._joined] == original]
        return np.union1d(joined, [original, row]) if len(joined) else np.array([row])

    @cached_property
    def _joined(self) -> Rows:
        return np.flatnonzero(self.original != np.arange(len(self.original)))

    def best_first(self, rows: Rows) -> Rows:
        return rows[np.lexsort((rows, self.rank[rows]))]

    def best_of(self, rows: Rows) -> Rows:
        """The best of each picture's copies that are among `rows`, in the order of the fit."""
        ranked = self.best_first(rows)
        return np.sort(ranked[np.unique(self.original[ranked], return_index=True)[1]])


@dataclass(frozen=True)
class Fit:
    """A row per outfit: sorted by digest when it is made, with later outfits at the end."""

    model: StyleModel
    digests: Digests
    theta: Theta
    features: Features
    copies: Copies
    folder: Path | None = None  # of its files, once it is stored

    def subset(self, rows: Rows) -> "Fit":
        copies = self.copies.moved(rows, np.arange(len(rows)), len(rows))
        return Fit(self.model, self.digests[rows], self.theta[rows], self.features[rows], copies)

    @cached_property
    def index(self) -> DigestIndex:
        return DigestIndex(self.digests)
