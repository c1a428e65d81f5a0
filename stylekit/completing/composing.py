"""Puts complete, varied outfits together from a rack, by beam search."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from stylekit.compatibility.scorer import OutfitScorer
from stylekit.compatibility.traits import WARMTH, Floats
from stylekit.completing.ensembles import USUAL_AREAS
from stylekit.completing.rack import CLEAR_PHOTO, Rack
from stylekit.core.pieces import BAG, DRESS, KINDS, LOWER, OUTER, SHOES, UPPER
from stylekit.core.ranking import Flags, Rows, top_k

GOOD_ENOUGH = 0.4  # a pair's value past which more is no better, or all would match head to toe

_PER_KIND, _BEAM, _FEW = 80, 40, 3
_IN_STYLE, _LEAST_IN_STYLE = 2.0, 0.4  # the weight of MixRelevance, and the least that is offered
_REPEAT, _RESEMBLANCE = 0.25, 0.12  # the cost of a piece that was used, and of one like it
_FIRST_PURCHASE, _MORE_PURCHASES = 0.5, -0.15
_SAME_PHOTO = -0.5  # which would only give the photographed outfit back
_WITHOUT = {OUTER: 0.22, BAG: 0.05}  # the mean value that a piece must beat to be added
_COAT_WEATHER = 1.7  # the warmth from which an outfit is better for an outer layer
_CORES = (UPPER, LOWER), (DRESS,)  # what an outfit is built on
_CORE_COST, _RAREST_CORE = 0.1, 0.05  # each use of one costs the first, over its share of the rack
_CORE_KINDS = {UPPER, LOWER, DRESS}
_NONE = -1

_Core = tuple[int, ...]


@dataclass(frozen=True)
class _Beam:
    """Some outfits in the making."""

    pieces: Rows  # (outfits, steps); _NONE where an optional piece was left out
    merits: Floats

    def __len__(self) -> int:
        return len(self.merits)

    def __getitem__(self, rows: Rows) -> "_Beam":
        return _Beam(self.pieces[rows], self.merits[rows])


def compose(
    rack: Rack, given: int, scorer: OutfitScorer, styles: Floats | None = None
) -> Iterator[Rack]:
    """Yield outfits, each the best that is unlike those before it, until no more can be made.

    The first `given` pieces of the rack are in every one. `styles` are (styles,) weights.
    """
    needs_shoes = bool((rack.kinds == SHOES).any())
    shortlist = _shortlist(rack, given, scorer, styles)
    search = _Search(shortlist, given, scorer, styles, needs_shoes, _core_costs(rack))
    while (pieces := search.next_outfit()) is not None:
        yield shortlist[pieces]


def _core_costs(rack: Rack) -> dict[_Core, float]:
    """Return the cost of each use of a core, so that dresses come about as often as they occur."""
    counts = np.bincount(rack.kinds, minlength=len(KINDS))
    sizes = {core: counts[list(core)].min() for core in _CORES}
    total = max(1, sum(sizes.values()))
    return {core: _CORE_COST / max(size / total, _RAREST_CORE) for core, size in sizes.items()}


def _shortlist(rack: Rack, given: int, scorer: OutfitScorer, styles: Floats | None) -> Rack:
    """Return the given pieces, and then the best of each kind that go with all of them."""
    merits = CLEAR_PHOTO * rack.clarity
    if styles is not None:
        merits += _IN_STYLE * (rack.theta[:, styles > 0] / styles[styles > 0]).max(1).clip(max=1)
    if given:
        pairs = scorer.pairs(rack.traits[range(given)], rack.traits)
        merits += pairs.values.clip(max=GOOD_ENOUGH).mean(0)
        merits[~pairs.go.all(0)] = merits[:given] = -np.inf
    return rack[np.append(np.arange(given), rack.best(merits, _PER_KIND))]


class _Search:
    """The search for one outfit after another. It remembers which pieces it has used."""

    def __init__(
        self,
        rack: Rack,
        given: int,
        scorer: OutfitScorer,
        styles: Floats | None,
        needs_shoes: bool,
        core_costs: dict[_Core, float],
    ) -> None:
        self._rack, self._given, self._styles = rack, given, styles
        pairs = scorer.pairs(rack.traits, rack.traits)
        values = pairs.values.clip(max=GOOD_ENOUGH)
        values += np.float32(_SAME_PHOTO) * (rack.digests[:, None] == rack.digests)
        # A last row that goes with anything, which _NONE indexes.
        self._values = np.pad(values, ((0, 1), (0, 0)))
        self._go = np.pad(pairs.go, ((0, 1), (0, 0)), constant_values=True)
        self._is_new = np.append(~rack.owned, False)
        self._counts_purchases = bool(rack.owned.any() and not rack.owned.all())
        self._costs = CLEAR_PHOTO * (1 - rack.clarity)
        self._made: set[frozenset[int]] = set()
        self._without = dict(_WITHOUT)
        self._worn = set(rack.kinds[:given].tolist())
        self._rest = [k for k in (SHOES, OUTER, BAG) if k != SHOES or needs_shoes]
        fitting = [core for core in _CORES if self._worn & set(core)] or list(_CORES)
        self._core_costs = core_costs
        self._spent = {core: core_costs[core] / 2 for core in fitting}

    def next_outfit(self) -> Rows | None:
        """Return the pieces of the best outfit that has not been made, if there is one."""
        beams = {core: beam for core in self._spent if len(beam := self._finished(core))}
        if not beams:
            return None
        core = max(beams, key=lambda core: beams[core].merits[0] - self._spent[core])
        self._spent[core] += self._core_costs[core]
        pieces = beams[core].pieces[0]
        self._remember(pieces := pieces[pieces != _NONE])
        return pieces

    def _finished(self, core: _Core) -> _Beam:
        """Return the best new outfits round a dress, or a top and a bottom, the best first."""
        beam = _Beam(np.arange(self._given)[None], np.zeros(1, np.float32))
        garments, rest = ([k for k in kinds if k not in self._worn] for kinds in (core, self._rest))
        # An outfit is new by its garments or, if they were given, by any piece.
        for kind in garments or rest:
            beam = self._extended(beam, kind, _BEAM + len(self._made))
        beam = beam[np.flatnonzero([self._key(row) not in self._made for row in beam.pieces])]
        for kind in rest if garments else ():
            beam = self._extended(beam, kind, _BEAM)
        return beam[np.flatnonzero(self._relevance(beam.pieces) >= _LEAST_IN_STYLE)]

    def _extended(self, beam: _Beam, kind: int, width: int) -> _Beam:
        """Return the best ways to add a piece of one kind, or to do without if it is optional."""
        options = self._given + np.flatnonzero(self._rack.kinds[self._given :] == kind)
        worn = (beam.pieces != _NONE).sum(1, keepdims=True)
        gains = self._values[:, options][beam.pieces].sum(1) / worn.clip(min=1)
        gains -= self._costs[options]
        if self._counts_purchases:
            has_new = self._is_new[beam.pieces].any(1, keepdims=True)
            first = _FIRST_PURCHASE * (kind != BAG)
            gains += np.where(has_new, _MORE_PURCHASES, first) * self._is_new[options]
        gains[~self._go[:, options][beam.pieces].all(1)] = -np.inf
        if kind in self._without:
            without = np.full(len(gains), self._without[kind])
            if kind == OUTER:
                without[self._is_cold(beam.pieces)] = -GOOD_ENOUGH
            options, gains = np.append(options, _NONE), np.column_stack([gains, without])
        rows, columns = np.nonzero(np.isfinite(gains))
        pieces = np.column_stack([beam.pieces[rows], options[columns]])
        merits = beam.merits[rows] + gains[rows, columns]
        if self._styles is not None:
            merits += _IN_STYLE * (self._relevance(pieces) - self._relevance(beam.pieces)[rows])
        return _Beam(pieces, merits)[top_k(merits, width)]

    def _relevance(self, pieces: Rows) -> Floats:
        """Return each outfit's MixRelevance, by its garments. With no styles, it is 1."""
        if self._styles is None:
            return np.ones(len(pieces), np.float32)
        rack, asked = self._rack, self._styles > 0
        areas = np.append(USUAL_AREAS[rack.kinds] * rack.is_garment, 0)[pieces]
        shares = np.einsum("op,ops->os", areas, rack.theta[:, asked][pieces])
        return (shares / self._styles[asked]).min(1) / areas.sum(1).clip(min=1e-9)

    def _is_cold(self, pieces: Rows) -> Flags:
        """Flag the outfits that have a piece which suits only cool weather."""
        return (
            np.append(self._rack.traits.ranges[:, WARMTH, 0], 0)[pieces].max(1, initial=0)
            >= _COAT_WEATHER
        )

    def _key(self, pieces: Rows) -> frozenset[int]:
        """Return the pieces by which an outfit differs from another."""
        worn = pieces[pieces != _NONE]
        garments = [p for p in worn[self._given :].tolist() if self._rack.kinds[p] in _CORE_KINDS]
        return frozenset(garments or worn.tolist())

    def _remember(self, pieces: Rows) -> None:
        """Make an outfit's pieces, and those like them, cost more from now on."""
        self._made.add(self._key(pieces))
        rack, chosen = self._rack, pieces[self._given :]
        traits = rack.traits
        is_like = (traits.articles[chosen, None] == traits.articles) / 2
        is_like += (traits.vectors[chosen] @ traits.vectors.T).clip(min=0)
        is_like += (traits.colours[chosen] @ traits.colours.T).clip(max=1) / 2
        self._costs += _RESEMBLANCE * (is_like * (rack.kinds[chosen, None] == rack.kinds)).sum(0)
        self._costs[chosen] += _REPEAT
        # What is usual for a kind stays free, or outer layers and bags would soon be left out.
        # One of only a few is left out, since it would be in every outfit.
        for kind in np.unique(rack.kinds[self._given :]):
            of_kind = np.flatnonzero(rack.kinds == kind)
            if kind not in _WITHOUT or len(of_kind) > _FEW:
                self._costs[of_kind] -= np.quantile(self._costs[of_kind], 0.25)
        has_outer = OUTER in rack.kinds[chosen]
        self._without[OUTER] = np.clip(self._without[OUTER] + (0.1 if has_outer else -0.07), 0, 1)
