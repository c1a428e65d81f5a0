"""Capsules as they are shown, and suggestions of what to buy for a whole wardrobe."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb
from typing import Any, NamedTuple

import numpy as np

from stylekit.compatibility.scorer import OutfitScorer
from stylekit.compatibility.traits import Floats
from stylekit.completing.capsules import CapsuleSearch
from stylekit.completing.composing import GOOD_ENOUGH
from stylekit.completing.ensembles import total_price
from stylekit.completing.partners import reason_between
from stylekit.completing.rack import CLEAR_PHOTO, Rack
from stylekit.core.pieces import BAG
from stylekit.core.ranking import Flags
from stylekit.core.wording import count
from stylekit.lookbook.items import Item

NOTHING_TO_BUY = "There is nothing to buy: nothing that is on offer and within budget does better."

_OWNED_PER_KIND, _NEW_PER_KIND = 100, 50
_JUDGES = 60  # pieces of each kind by which a candidate's versatility is measured


class Purchase(NamedTuple):
    """A piece of a capsule that is not owned, and what it adds."""

    item: Item
    with_owned: int  # the capsule's outfits that it makes with owned pieces alone
    outfits: int  # all those that it is in
    total: float | None  # of this purchase and those before it

    @property
    def sentence(self) -> str:
        """Such as "Makes 7 new outfits with what you own."."""
        if not self.with_owned:
            return f"Is in {count(self.outfits, 'outfit')} of the capsule."
        more = self.outfits - self.with_owned
        others = f", and {more:,} more with the other purchases" if more else ""
        return f"Makes {count(self.with_owned, 'new outfit')} with what you own{others}."


@dataclass(frozen=True)
class Capsule:
    """A few pieces, and every good outfit of them, the best first."""

    items: tuple[Item, ...]
    outfits: tuple[tuple[int, ...], ...]  # indices in `items`
    asked: int  # the number of pieces

    @property
    def price(self) -> float | None:
        """What the purchases cost, or None if one of them has no price."""
        return total_price(self.items)

    @property
    def purchases(self) -> list[Purchase]:
        """The shopping list, from the piece that adds most, with a running total."""
        new = {index for index, item in enumerate(self.items) if not item.owned}
        alone = {i: sum(new.intersection(o) == {i} for o in self.outfits) for i in new}
        used = {i: sum(i in outfit for outfit in self.outfits) for i in new}
        order = sorted(new, key=lambda i: (-alone[i], -used[i], i))
        bought = [self.items[i] for i in order]
        return [
            Purchase(self.items[i], alone[i], used[i], total_price(bought[: place + 1]))
            for place, i in enumerate(order)
        ]

    @property
    def sentence(self) -> str:
        """Such as "12 pieces make 96 outfits.", with why there are fewer than were asked for."""
        if not self.items:
            return "No complete outfit can be made of these pieces."
        made = f"{count(len(self.items), 'piece')} make {count(len(self.outfits), 'outfit')}."
        is_short = len(self.items) < self.asked
        return (
            f"{made} No other piece adds one, or differs enough from these." if is_short else made
        )

    def to_json(self) -> dict[str, Any]:
        """Return it as `stylekit capsule` prints it."""
        adds = {purchase.item: {"adds": purchase.sentence} for purchase in self.purchases}
        pieces = [item.to_json() | adds.get(item, {}) for item in self.items]
        return {"pieces": pieces, "outfits": list(map(list, self.outfits)), "price": self.price}


class Suggestion(NamedTuple):
    """A piece to buy, and why."""

    item: Item
    partners: int  # the owned pieces that it goes with
    partner: Item | None  # the best of them
    reason: str  # why those two go together


def capsule_of(
    rack: Rack, size: int, scorer: OutfitScorer, styles: Floats, budget: float
) -> Capsule:
    """Choose `size` pieces of a rack, which cover (styles,) weights and cost at most `budget`."""
    rack = capsule_shortlist(rack, scorer, styles)
    pairs = scorer.pairs(rack.traits, rack.traits)
    search = CapsuleSearch(rack, size, pairs.go, styles, budget)
    chosen = sorted(search.best() if len(rack) else [], key=lambda i: rack.kinds[i])

    def merit(outfit: list[int]) -> float:
        values = pairs.values[np.ix_(outfit, outfit)].clip(max=GOOD_ENOUGH)
        return float(np.triu(values, 1).sum()) / max(1, comb(len(outfit), 2))  # a dress has no pair

    outfits = sorted(search.outfits(chosen), key=merit, reverse=True)
    indices = (tuple(sorted(map(chosen.index, outfit))) for outfit in outfits)
    return Capsule(tuple(map(rack.item, chosen)), tuple(indices), size)


def capsule_shortlist(rack: Rack, scorer: OutfitScorer, styles: Floats) -> Rack:
    """Return the pieces of each kind that go with most others, and are most in the styles."""
    rack = rack[np.flatnonzero((rack.kinds != BAG) & ~_is_owned_already(rack))]
    if not len(rack):
        return rack
    judges = rack[np.flatnonzero(rack.owned)] if rack.owned.any() else rack
    judges = judges[judges.best(np.zeros(len(judges)), _JUDGES)]
    in_style = np.where(rack.is_garment, np.sqrt(rack.theta) @ np.sqrt(styles), 1)
    merits = (0.1 + scorer.pairs(judges.traits, rack.traits).go.mean(0)) * in_style
    merits *= 1 + rack.clarity
    owned = rack.best(np.where(rack.owned, merits, -np.inf), _OWNED_PER_KIND)
    new = rack.best(np.where(rack.owned, -np.inf, merits), _NEW_PER_KIND)
    cheap = rack.best(np.where(rack.owned, -np.inf, merits / (1 + rack.prices)), _NEW_PER_KIND // 2)
    return rack[np.concatenate([owned, np.union1d(new, cheap)])]


def suggestions(
    owned: Rack, offered: Rack, scorer: OutfitScorer, in_style: Floats
) -> Iterator[Suggestion]:
    """Yield the offered pieces that go with what is owned, the best first, and varied.

    `in_style` ranks each offered piece from 0, which leaves it out. None is a twin of an owned
    piece or of an earlier suggestion.
    """
    wanted = np.flatnonzero(in_style > 0)
    offered, in_style = offered[wanted], in_style[wanted]
    judges = owned[owned.best(np.zeros(len(owned)), 5 * _JUDGES)]
    pairs = scorer.pairs(offered.traits, judges.traits)
    go = pairs.go & judges.is_garment
    values = np.where(go, pairs.values, -np.inf)
    versatility = go.sum(1) / max(1, go.sum(1).max(initial=0))
    merits = np.where(
        go.any(1) & ~offered.twins(owned).any(1),
        in_style + versatility / 2 + CLEAR_PHOTO * offered.clarity,
        -np.inf,
    )
    while np.isfinite(merits).any():
        best = int(merits.argmax())
        partner = int(values[best].argmax())
        reason = reason_between(offered[[best]], judges[[partner]], scorer)
        yield Suggestion(offered.item(best), int(go[best].sum()), judges.item(partner), reason)
        merits[offered.kinds == offered.kinds[best]] -= 0.25
        merits[offered[[best]].twins(offered)[0]] = merits[best] = -np.inf


def _is_owned_already(rack: Rack) -> Flags:
    """Flag the pieces for sale that have a twin among the owned ones."""
    owned, new = np.flatnonzero(rack.owned), np.flatnonzero(~rack.owned)
    flags = np.zeros(len(rack), bool)
    for kind in np.unique(rack.kinds[owned]):
        some = new[rack.kinds[new] == kind]
        flags[some] = rack[some].twins(rack[owned[rack.kinds[owned] == kind]]).any(1)
    return flags
