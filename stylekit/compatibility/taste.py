"""What the scorer learns from the outfits that a user has saved, imported or rejected."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from stylekit.compatibility.traits import Floats, Traits, unit
from stylekit.core.ranking import Flags

_WIDTH = 0.1  # a known piece counts 1/e as much for each such step down in cosine
_NEIGHBOURS = 32  # the known pieces that speak for a piece
_SMOOTHING = 0.002  # added to both counts, so that pieces unlike any known one are not moved
_PRIOR_OUTFITS = 20  # without them, one saved outfit would be no more than is expected
_RIDGE, _DIMENSIONS = 1, 64  # of the axes that the outfits share
_HALF_TRUSTED = 100  # the number of outfits at which those axes count for half
_ITSELF = 0.99  # the resemblance of a piece to itself, less room for rounding


class Evidence(NamedTuple):
    """What some outfits say of each pair of pieces, as (first, second) arrays."""

    log_lift: Floats  # of how often such pieces were together, over what chance would give
    were_together: Flags  # these very two


class Taste:
    """Counts of which pieces were worn together, which also hold for pieces that resemble them.

    `outfits` are lists of indices in `known`. Nothing is trained, so a verdict counts at once.
    """

    def __init__(self, known: Traits, outfits: Sequence[Sequence[int]]) -> None:
        self._known, self._outfits = known, len(outfits) + _PRIOR_OUTFITS
        cells = np.repeat(np.arange(len(outfits)), list(map(len, outfits))), np.hstack(outfits)
        worn = sparse.csr_array((np.ones(len(cells[0]), "f4"), cells), (len(outfits), len(known)))
        self._worn, self._uses = worn, worn.sum(0)
        self._together = (worn.T @ worn - sparse.diags_array(self._uses)).tocsr()
        self._of_kind = {kind: np.flatnonzero(known.kinds == kind) for kind in set(known.kinds)}
        self._vectors = {kind: known.vectors[rows] for kind, rows in self._of_kind.items()}

    def evidence(self, first: Traits, second: Traits) -> Evidence:
        """Return what the outfits say of each of `first` with each of `second`."""
        near_first = self._near(first)
        near_second = near_first if second is first else self._near(second)
        seen = self._count(near_first, near_second)
        expected = np.outer(near_first @ self._uses, near_second @ self._uses) / self._outfits
        log_lift = np.log((seen + _SMOOTHING) / (expected + _SMOOTHING))
        return Evidence(log_lift, self._count(near_first > _ITSELF, near_second > _ITSELF) > 0)

    def agreement(self, first: Traits, second: Traits) -> Floats:
        """Return each pair's cosine along what the outfits' pieces share, less for few outfits."""
        trust = self._worn.shape[0] / (self._worn.shape[0] + _HALF_TRUSTED)
        return trust * unit(first.vectors @ self._axes) @ unit(second.vectors @ self._axes).T

    @cached_property
    def _axes(self) -> Floats:
        return shared_axes(self._known.vectors, self._worn, _RIDGE, _DIMENSIONS)

    def _count(self, first: sparse.csr_array, second: sparse.csr_array) -> Floats:
        """Count the outfits with both, for two (pieces, known) arrays of weights."""
        return (second @ (first @ self._together).T.toarray()).T

    def _near(self, pieces: Traits) -> sparse.csr_array:
        """Return how much each piece resembles its nearest known ones of its kind, from 0 to 1."""
        shape = len(pieces), _NEIGHBOURS
        columns, weights = np.zeros(shape, int), np.zeros(shape, np.float32)
        for kind, known in self._of_kind.items():
            rows, count = np.flatnonzero(pieces.kinds == kind), min(_NEIGHBOURS, len(known))
            cosines = pieces.vectors[rows] @ self._vectors[kind].T
            nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
            columns[rows, :count] = known[nearest]
            weights[rows, :count] = np.exp((np.take_along_axis(cosines, nearest, 1) - 1) / _WIDTH)
        cells = np.repeat(np.arange(len(pieces)), _NEIGHBOURS), columns.ravel()
        return sparse.csr_array((weights.ravel(), cells), (len(pieces), len(self._known)))


def shared_axes(vectors: Floats, worn: sparse.csr_array, ridge: float, count: int) -> Floats:
    """Return the canonical axes of two pieces of one outfit, whichever kinds they are.

    `vectors` are centred, `worn` is (outfits, pieces), and `ridge` is in mean variances.
    """
    uses = worn.sum(0)[:, None]
    variances, axes = np.linalg.eigh((uses * vectors).T @ vectors / uses.sum())
    whitening = axes / np.sqrt(variances + ridge * variances.mean())
    points = vectors @ whitening
    totals = worn @ points
    # The sum over every pair in an outfit, without each piece's product with itself.
    shared, axes = np.linalg.eigh(totals.T @ totals - (uses * points).T @ points)
    return whitening @ axes[:, -count:] * np.sqrt(shared[-count:].clip(min=0) / uses.sum())
