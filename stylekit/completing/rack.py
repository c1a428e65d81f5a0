"""A rack: some pieces, from any collections, with all that is needed to choose among them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylekit.compatibility.traits import Baseline, Floats, Traits, traits_of
from stylekit.core.fit import DIGEST, Digests, Features
from stylekit.core.pieces import GARMENT_KINDS, KINDS
from stylekit.core.ranking import Flags, Rows, Theta, top_k
from stylekit.core.style import Style
from stylekit.lookbook.items import Item

StyleMix = Mapping[Style, float]

CLEAR_PHOTO = 0.4  # what a clear photo adds to a piece's merit, beside 1 for a pair's value

_SAME_PIECE = 0.8  # a cosine from which two pieces are as good as one, whatever their words


@dataclass(frozen=True)
class Rack:
    """A row in each array for each piece. Its `Item`, which takes a read of the store, is lazy."""

    traits: Traits
    theta: Theta  # (pieces, styles)
    clarity: Floats  # how well its photo shows it, and how surely it was read, from 0 to 1
    digests: Digests  # of their photos
    owned: Flags
    prices: NDArray[np.float64]  # 0 for what is owned, and NaN where the table gives none
    readers: NDArray[np.object_]  # each a function that makes an `Item` of its entry in `places`
    places: Rows

    @classmethod
    def of_items(cls, items: Sequence[Item], baseline: Callable[[Item], Baseline]) -> "Rack":
        """Put one or more items on a rack. `baseline` gives that of an item's collection."""
        traits = []
        for item in items:
            features = Features.of([item.tile.outfit.analysis])
            place = np.flatnonzero(features.pieces.kinds == KINDS.index(item.kind))
            traits.append(traits_of(features, baseline(item))[place])
        return cls(
            Traits.joined(traits),
            np.array([item.theta for item in items]),
            np.ones(len(items), np.float32),
            np.array([item.key.digest for item in items], DIGEST),
            np.array([item.owned for item in items]),
            np.array([0 if item.owned else item.price for item in items], float),
            np.full(len(items), list(items).__getitem__, object),
            np.arange(len(items)),
        )

    @classmethod
    def joined(cls, racks: Sequence["Rack"]) -> "Rack":
        """Return the pieces of one or more racks, one rack after the other."""
        traits, *arrays = zip(*(vars(rack).values() for rack in racks), strict=True)
        return cls(Traits.joined(traits), *map(np.concatenate, arrays))

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, indices: Rows | Sequence[int]) -> "Rack":
        rows = np.asarray(indices, np.int64)
        return Rack(*(array[rows] for array in vars(self).values()))

    @property
    def kinds(self) -> Rows:
        """Each piece's index in KINDS."""
        return self.traits.kinds

    @property
    def is_garment(self) -> Flags:
        """Whether each piece is a garment, and not shoes, a bag or the like."""
        return np.isin(self.kinds, GARMENT_KINDS)

    def item(self, index: int | np.integer) -> Item:
        """Return a piece with its photo and what the table says of it."""
        return self.readers[index](int(self.places[index]))

    def best(self, merits: NDArray[np.floating], per_kind: int) -> Rows:
        """Return the pieces of highest finite merit: so many of each kind, owned and not."""
        groups = np.where(np.isfinite(merits), 2 * self.kinds + self.owned, -1)
        members = (np.flatnonzero(groups == group) for group in range(2 * len(KINDS)))
        return np.concatenate([rows[top_k(merits[rows], per_kind)] for rows in members])

    def twins(self, other: "Rack") -> Flags:
        """Flag the (these, other) pairs that are one piece, or would be described alike."""
        first, second = self.traits, other.traits
        same_words = (
            (first.articles[:, None] == second.articles)
            & (first.prints[:, None] == second.prints)
            & (first.is_denim[:, None] == second.is_denim)
            & (_colour_codes(first)[:, None] == _colour_codes(second))
        )
        cosines = first.vectors @ second.vectors.T
        # Without colour words, as on blue jeans or a worn bag, only the vectors tell two apart.
        same_words &= first.colours.any(1, keepdims=True) | (cosines > _SAME_PIECE / 2)
        return (self.kinds[:, None] == other.kinds) & (same_words | (cosines > _SAME_PIECE))


def style_weights(styles: StyleMix, columns: int) -> Floats:
    """Return a mix of styles as (columns,) weights that sum to 1."""
    weights = np.zeros(columns, np.float32)
    weights[[style.column for style in styles]] = list(styles.values())
    return weights / weights.sum()


def _colour_codes(pieces: Traits) -> NDArray[np.float64]:
    """Return a number for each piece, which is equal for those with just the same colours."""
    return pieces.colours @ 2.0 ** np.arange(pieces.colours.shape[1])
