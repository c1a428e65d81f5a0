"""The pieces of many outfits as arrays, and how an outfit follows from its pieces."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import Analysis
from stylekit.core.ranking import Flags, Rows, Theta

# An outfit has at most one piece of each kind. "whole" stands in for one that has no vectors.
KINDS = (
    "outer", "upper", "lower", "dress", "hosiery", "shoes", "bag", "hat", "accessory", "whole",
)  # fmt: skip
OUTER, UPPER, LOWER, DRESS, HOSIERY, SHOES, BAG, HAT, ACCESSORY, WHOLE = range(len(KINDS))
GARMENT_KINDS = (OUTER, UPPER, LOWER, DRESS)
STYLE_SIZE = 128  # the first numbers of a piece's vector, which hold nearly all of its style

_AREA_POWER = 0.6  # a piece counts for less than its area alone would say
# The weight of what is no garment, or only the edge of a bottom in a photo of a top. It says less
# of the style, and its few pixels are easily misread.
_MINOR = 0.3
_EDGE = 0.5  # of the tops' area, in a photo with no legs or shoes


def region_of(kind: int) -> str:
    """Return the region that a kind of piece is under in an analysis. A dress is under "lower"."""
    return KINDS[LOWER if kind == DRESS else kind]


@dataclass(frozen=True)
class Pieces:
    """The pieces of some outfits in one flat list: outfit by outfit, in the order of KINDS.

    Every outfit has at least one.
    """

    worn: Flags  # (outfits, kinds)
    vectors: NDArray[np.int8]  # (pieces, STYLE_SIZE)
    areas: NDArray[np.float32]  # (pieces,), in pixels of their outfit's mask

    @classmethod
    def whole(cls, outfits: int) -> "Pieces":
        """Return outfits that are each one undivided piece."""
        worn = np.tile(np.arange(len(KINDS)) == WHOLE, (outfits, 1))
        return cls(worn, np.zeros((outfits, STYLE_SIZE), np.int8), np.ones(outfits, np.float32))

    @classmethod
    def of(cls, analyses: Sequence[Analysis]) -> "Pieces":
        """Return the pieces of these analyses. Those of older nets, with no areas, give none."""
        found = [
            (row, region, area, analysis.pieces[region][:STYLE_SIZE].tobytes())
            for row, analysis in enumerate(analyses)
            for region, area in analysis.piece_areas.items()
        ]
        return cls.gather(len(analyses), found)

    @classmethod
    def gather(cls, outfits: int, found: Sequence[tuple[int, str, int, bytes]]) -> "Pieces":
        """Build the list from each piece's (outfit's row, region, area, vector), in any order.

        A dress is given as equal vectors for the upper and the lower region.
        """
        cells = [row for row, *_ in found], [KINDS.index(region) for _, region, *_ in found]
        codes, shape = b"".join(vector for *_, vector in found), (outfits, len(KINDS))
        vectors, areas = np.zeros((*shape, STYLE_SIZE), np.int8), np.zeros(shape, np.float32)
        vectors[cells] = np.frombuffer(codes, np.int8).reshape(-1, STYLE_SIZE)
        areas[cells] = [max(1, area) for _, _, area, _ in found]
        dresses = np.flatnonzero((vectors[:, UPPER] == vectors[:, LOWER]).all(1))
        vectors[dresses, DRESS], areas[dresses, DRESS] = (
            vectors[dresses, LOWER],
            areas[dresses, LOWER],
        )
        areas[dresses, UPPER] = areas[dresses, LOWER] = 0
        areas[:, WHOLE] = ~areas.any(1)
        worn = areas > 0
        return cls(worn, vectors[worn], areas[worn])

    @classmethod
    def joined(cls, parts: Iterable["Pieces"]) -> "Pieces":
        """Return the outfits of several lists, one list after the other."""
        arrays = [(part.worn, part.vectors, part.areas) for part in (cls.whole(0), *parts)]
        worn, vectors, areas = (np.concatenate(same) for same in zip(*arrays, strict=True))
        return cls(worn, vectors, areas)

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, outfits: slice | Rows) -> "Pieces":
        indices = self.indices(outfits)
        return Pieces(self.worn[outfits], self.vectors[indices], self.areas[indices])

    @cached_property
    def starts(self) -> Rows:
        """Where each outfit's pieces begin: outfit i has those at starts[i]:starts[i + 1]."""
        return np.append(0, np.count_nonzero(self.worn, axis=1).cumsum())

    @cached_property
    def outfits(self) -> Rows:
        """The row of each piece's outfit, (pieces,)."""
        return np.repeat(np.arange(len(self.worn)), np.diff(self.starts))

    @cached_property
    def kinds(self) -> Rows:
        """Each piece's index in KINDS, (pieces,)."""
        return np.nonzero(self.worn)[1]

    @cached_property
    def are_alone(self) -> Flags:
        """Whether each piece is the only one in its photo, (pieces,)."""
        return (np.diff(self.starts) == 1)[self.outfits]

    @cached_property
    def areas_by_kind(self) -> NDArray[np.float32]:
        """The areas as (outfits, kinds), with 0 for what is not worn."""
        areas = np.zeros(self.worn.shape, np.float32)
        areas[self.worn] = self.areas
        return areas

    @cached_property
    def sizes(self) -> NDArray[np.float32]:
        """Each piece's share of its outfit's look vector, (pieces,)."""
        return self._as_shares(self.areas**_AREA_POWER)

    @cached_property
    def weights(self) -> NDArray[np.float32]:
        """Each piece's share of its outfit's mixture of styles, (pieces,)."""
        areas = self.areas_by_kind
        tops, legs = areas[:, [OUTER, UPPER]].sum(1), areas[:, [HOSIERY, SHOES]].any(1)
        is_cropped = ~legs & (areas[:, LOWER] < _EDGE * tops)
        is_edge = (self.kinds == LOWER) & is_cropped[self.outfits]
        is_minor = is_edge | ((self.kinds >= HOSIERY) & (self.kinds != WHOLE))
        return self._as_shares(np.where(is_minor, _MINOR * self.sizes, self.sizes))

    def indices(self, outfits: slice | Rows) -> Rows:
        """Return the places in the list of these outfits' pieces."""
        firsts, ends = self.starts[:-1][outfits], self.starts[1:][outfits]
        counts = ends - firsts
        return np.arange(counts.sum()) + np.repeat(ends - counts.cumsum(), counts)

    def span(self, outfit: int) -> slice:
        """Return the places in the list of one outfit's pieces."""
        return slice(self.starts[outfit], self.starts[outfit + 1])

    def totals(self, values: NDArray[Any]) -> NDArray[Any]:
        """Sum (pieces, ...) values within each outfit, to (outfits, ...)."""
        return np.add.reduceat(values, self.starts[:-1]) if len(self) else values

    def theta(self, piece_theta: Theta) -> Theta:
        """Return the outfits' mixtures, which are the weighted means of their pieces'."""
        return np.ascontiguousarray(self.totals(piece_theta * self.weights[:, None]))

    def by_region(self, outfit: int, piece_theta: Theta) -> dict[str, Theta]:
        """Return one outfit's rows of `piece_theta` by region. A dress is under "lower"."""
        kinds, mixtures = np.flatnonzero(self.worn[outfit]).tolist(), piece_theta[self.span(outfit)]
        return {
            region_of(kind): mixture
            for kind, mixture in zip(kinds, mixtures, strict=True)
            if kind != WHOLE
        }

    def _as_shares(self, amounts: NDArray[np.float32]) -> NDArray[np.float32]:
        return amounts / self.totals(amounts)[self.outfits]
