"""An outfit that is put together from pieces of several photos."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from stylekit.compatibility.reasons import reason_for
from stylekit.compatibility.scorer import OutfitScorer, as_score
from stylekit.completing.rack import Rack
from stylekit.core.pieces import KINDS, Pieces
from stylekit.core.ranking import Theta
from stylekit.lookbook.items import Item

# The usual area of each kind of piece when it is worn, which decides its share of the mixture.
USUAL_AREAS = np.array([90, 60, 80, 130, 30, 12, 18, 8, 5, 1], np.float32)


class Match(NamedTuple):
    """Two pieces of an outfit, and why they go together."""

    first: Item
    second: Item
    reason: str  # empty if they do not


@dataclass(frozen=True)
class Ensemble:
    """Some pieces that are worn together, from the outer layer down to the bag."""

    items: tuple[Item, ...]
    score: float  # from 0 to 1; pieces taken at random get about 0.5
    theta: Theta  # (styles,)
    matches: tuple[Match, ...]  # every pair: the garments first, and among them the best first

    @classmethod
    def of(cls, rack: Rack, scorer: OutfitScorer, items: Sequence[Item] = ()) -> "Ensemble":
        """Score all the pieces of a rack as one outfit. `items` are theirs, if already read."""
        order = np.argsort(rack.kinds, kind="stable")
        items, rack = [items[i] if items else rack.item(i) for i in order], rack[order]
        pairs, is_garment = scorer.pairs(rack.traits, rack.traits), rack.is_garment
        each = sorted(
            combinations(range(len(rack)), 2),
            key=lambda pair: (not is_garment[list(pair)].all(), -pairs.values[pair]),
        )

        def match(i: int, j: int) -> Match:
            reason = reason_for(rack.traits[[i]], rack.traits[[j]], pairs.are_liked[i, j])
            return Match(items[i], items[j], reason if pairs.go[i, j] else "")

        mean = np.mean([pairs.values[pair] for pair in each] or [0])
        theta = shares_of(rack.kinds, USUAL_AREAS[rack.kinds]) @ rack.theta
        return cls(tuple(items), as_score(float(mean)), theta, tuple(match(*p) for p in each))

    @property
    def reason(self) -> str:
        """Why its garments go together, or else its first two pieces that do."""
        return next((match.reason for match in self.matches if match.reason), "")

    @property
    def price(self) -> float | None:
        """What its pieces that are not owned cost, or None if one of them has no price."""
        return total_price(self.items)

    def to_json(self) -> dict[str, Any]:
        """Return it as `stylekit outfits` prints it."""
        pieces = [item.to_json() for item in self.items]
        return {"pieces": pieces, "score": round(self.score, 4), "price": self.price} | {
            "reason": self.reason
        }


def total_price(items: Sequence[Item]) -> float | None:
    """Return the sum for the items that are not owned, or None if one of them has no price."""
    prices = [item.price for item in items if not item.owned]
    return None if None in prices else round(sum(filter(None, prices)), 2)


def shares_of(kinds: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """Return each piece's share of its outfit's mixture, as if it had been photographed."""
    by_kind = np.bincount(kinds, areas, len(KINDS)).astype(np.float32)
    worn = by_kind > 0
    outfit = Pieces(worn[None], np.zeros((worn.sum(), 0), np.int8), by_kind[worn])
    weights = np.zeros(len(KINDS), np.float32)
    weights[worn] = outfit.weights
    return weights[kinds] * areas / by_kind[kinds]
