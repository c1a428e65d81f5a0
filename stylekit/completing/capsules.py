"""Chooses the few pieces that make the most good outfits while covering some styles.

It follows Hsiao and Grauman's "Creating Capsule Wardrobes from Fashion Images" (CVPR 2018) in
weighing compatibility with coverage. Pieces are added greedily from several starts, and swapped
until no swap gains. Where no one piece helps, a whole outfit may: so each start is then tried
in the best capsule, beside it and in place of half of it.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from stylekit.compatibility.traits import Floats
from stylekit.completing.rack import Rack
from stylekit.core.pieces import DRESS, LOWER, OUTER, SHOES, UPPER
from stylekit.core.ranking import Flags, Rows, top_k

_Cliques = Callable[[tuple[int, ...]], Rows]  # from some kinds to (ways, kinds) pieces

_MOST_STARTS = 24
_EFFORT = 500_000  # a start costs about the capsule's size squared, times the rack's
_PER_PURCHASE = 0.97  # so that nothing is bought where an owned piece does as well
_MOST_OF_AN_ARTICLE = 2  # beside a purchase of it, which counts too
_PIECES_PER_SHOES = 5  # more shoes multiply the count, but make no outfit that feels new
_GAIN = 1 + 1e-6


class CapsuleSearch:
    """The capsules of up to `size` pieces. `go` flags pairs, and `styles` are (styles,) weights."""

    def __init__(
        self, rack: Rack, size: int, go: Flags, styles: Floats, budget: float = np.inf
    ) -> None:
        self._rack, self._size, self._go, self._budget = rack, size, go, budget
        self._is_shoes = rack.kinds == SHOES
        self._most_shoes = max(2, size // _PIECES_PER_SHOES)
        self._roots = np.sqrt(styles[styles > 0])
        self._theta = rack.theta * rack.is_garment[:, None]
        self._theta = np.column_stack([self._theta[:, styles > 0], self._theta.sum(1)])
        self._twins = rack.twins(rack)
        self._prices = np.nan_to_num(rack.prices)
        shoes = (SHOES,) if self._is_shoes.any() else ()
        cores = (UPPER, LOWER, *shoes), (DRESS, *shoes)
        self._plans = [(*core, *outer) for core in cores for outer in ((), (OUTER,))]
        kinds = dict.fromkeys(kind for plan in self._plans for kind in plan)
        self._of_kind = {kind: np.flatnonzero(rack.kinds == kind) for kind in kinds}
        self._go_with = {kind: go[:, options].copy() for kind, options in self._of_kind.items()}

    def outfits(self, chosen: Sequence[int]) -> list[list[int]]:
        """Return every complete outfit of these pieces in which all pairs go together."""
        cliques = self._cliques_of(chosen)
        return [row for plan in self._plans for row in cliques(plan).tolist()]

    def value(self, chosen: Sequence[int]) -> float:
        """Return the number of outfits times their coverage of the styles, from 0 to 1."""
        return float(self._values(*self._totals(self._cliques_of(chosen)), self._purchases(chosen)))

    def allowed(self, chosen: Sequence[int]) -> Flags:
        """Flag the pieces that may join these: no twin, no third of a kind, and within budget."""
        rack, chosen = self._rack, list(chosen)
        articles = rack.traits.articles
        same = articles[chosen, None] == articles
        has_purchase = ~rack.owned | same[~rack.owned[chosen]].any(0)
        is_third = has_purchase & (same.sum(0) >= _MOST_OF_AN_ARTICLE)
        is_dear = self._prices + self._prices[chosen].sum() > self._budget + 1e-9
        is_spare = self._is_shoes & (self._is_shoes[chosen].sum() >= self._most_shoes)
        return ~(self._twins[chosen].any(0) | is_third | is_dear | is_spare)

    def best(self) -> list[int]:
        """Return the pieces of the best capsule that is found, each of which is in an outfit."""
        affordable = _EFFORT // (self._size**2 * len(self._rack))
        starts = self._starts(max(2, min(_MOST_STARTS, affordable)))
        best = max(map(self._improved, starts), key=self.value, default=[])
        random = np.random.default_rng(0)
        for start in starts:
            order = random.permutation(best).tolist()
            merged = (self._filled(start, kept) for kept in (order, order[::2]))
            best = max(best, *map(self._improved, merged), key=self.value)
        return sorted({piece for outfit in self.outfits(best) for piece in outfit})

    def _filled(self, chosen: list[int], others: list[int]) -> list[int]:
        """Return some pieces with as many of the others as are allowed and have room."""
        for piece in others:
            if len(chosen) < self._size and self.allowed(chosen)[piece]:
                chosen = [*chosen, piece]
        return chosen

    def _starts(self, count: int) -> list[list[int]]:
        """Return single outfits to grow capsules from, each of other pieces than the last."""
        rack, starts = self._rack, list[list[int]]()
        appeal = self._go.mean(1) * (1 + self._theta[:, :-1] @ self._roots**2 / self._roots.max())
        appeal = appeal * (1 - self._prices / self._budget) * np.where(rack.owned, 1, 0.8)
        plans = [plan for plan in self._plans if OUTER not in plan and len(plan) <= self._size]
        for number in range(count):
            # Dresses get a quarter of the starts, and all of them if nothing else can be worn.
            in_turn = plans[::-1] if number % 4 == 1 else plans
            start = next(filter(None, (self._outfit(plan, [], appeal) for plan in in_turn)), None)
            if start and start not in starts:
                starts.append(start)
            appeal[start or []] *= 0.5
        return starts

    def _outfit(self, plan: Sequence[int], chosen: list[int], appeal: Floats) -> list[int]:
        """Complete some pieces by the most appealing ones of these kinds, or return nothing."""
        if not plan:
            return chosen
        options = self._of_kind[plan[0]]
        options = options[(self.allowed(chosen) & self._go[chosen].all(0))[options]]
        tries = options[top_k(appeal[options], 8)].tolist()
        return next(filter(None, (self._outfit(plan[1:], [*chosen, p], appeal) for p in tries)), [])

    def _improved(self, chosen: list[int]) -> list[int]:
        """Add the best piece until the capsule is full, and swap pieces while that gains."""
        value, unchanged = self.value(chosen), 0
        while unchanged <= len(chosen):
            piece, gained = self._best_addition(chosen) if len(chosen) < self._size else (0, 0)
            if gained > value * _GAIN:
                chosen, value, unchanged = [*chosen, piece], gained, 0
                continue
            piece, gained = self._best_addition(chosen[1:])
            if gained > value * _GAIN:
                chosen, value, unchanged = [*chosen[1:], piece], gained, 0
            else:
                chosen, unchanged = [*chosen[1:], chosen[0]], unchanged + 1
        return chosen

    def _best_addition(self, chosen: list[int]) -> tuple[int, float]:
        """Return the piece that is best added to these, and the capsule's value with it."""
        cliques = self._cliques_of(chosen)
        count, mass = self._totals(cliques)
        counts, masses = np.zeros(len(self._rack)), np.zeros(self._theta.shape)
        for plan in self._plans:
            for kind in plan:
                rest = cliques(tuple(other for other in plan if other != kind))
                options = self._of_kind[kind]
                completes = self._go_with[kind][rest].all(1).astype(np.float32)
                counts[options] += completes.sum(0)
                masses[options] += completes.T @ self._theta[rest].sum(1)
        masses += mass + counts[:, None] * self._theta
        values = self._values(count + counts, masses, self._purchases(chosen) + ~self._rack.owned)
        values[~self.allowed(chosen) | (counts == 0)] = 0
        return int(values.argmax()), float(values.max())

    def _totals(self, cliques: _Cliques) -> tuple[int, Floats]:
        """Return the number of outfits, and the sum of their garments' mixtures."""
        outfits = list(map(cliques, self._plans))
        return sum(map(len, outfits)), self._theta[np.hstack([o.ravel() for o in outfits])].sum(0)

    def _values(
        self, counts: int | NDArray[np.float64], masses: NDArray[np.floating], purchases: int | Rows
    ) -> NDArray[np.float64]:
        """Return capsules' values. Coverage is the squared Bhattacharyya coefficient."""
        shares = masses[..., :-1] / masses[..., -1:].clip(min=1e-9)
        return counts * (np.sqrt(shares) @ self._roots) ** 2 * _PER_PURCHASE**purchases

    def _purchases(self, chosen: Sequence[int]) -> int:
        return int(np.count_nonzero(~self._rack.owned[list(chosen)]))

    def _cliques_of(self, chosen: Sequence[int]) -> _Cliques:
        """Return a function that lists the ways to wear one of these pieces of each given kind."""
        pieces = np.array(chosen, np.int64)
        kinds_of_pieces = self._rack.kinds[pieces]

        @cache
        def cliques(kinds: tuple[int, ...]) -> Rows:
            if not kinds:
                return np.zeros((1, 0), np.int64)
            ways, options = cliques(kinds[:-1]), pieces[kinds_of_pieces == kinds[-1]]
            rows, columns = np.nonzero(self._go[ways[:, :, None], options].all(1))
            return np.concatenate([ways[rows], options[columns, None]], axis=1)

        return cliques
