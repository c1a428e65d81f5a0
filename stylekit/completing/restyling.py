"""Finds the smallest changes that move an outfit toward a style, after Fashion++ (ICCV 2019)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from stylekit.compatibility.scorer import OutfitScorer
from stylekit.compatibility.traits import Floats
from stylekit.completing.composing import GOOD_ENOUGH
from stylekit.completing.ensembles import USUAL_AREAS, Ensemble, shares_of
from stylekit.completing.rack import CLEAR_PHOTO, Rack
from stylekit.completing.stock import OFFERED
from stylekit.core.pieces import BAG, DRESS, HOSIERY, KINDS, LOWER, OUTER, SHOES, UPPER
from stylekit.core.ranking import Flags, Theta
from stylekit.core.style import Style
from stylekit.lookbook.items import Item

Action = Literal["swap", "add", "remove"]

MOST_CHANGES = 4

_LEAST_GAIN = 0.02  # in the style's share
_CLEARLY_IN_STYLE = 0.4  # the least share of it in a piece that is brought in
_PLAIN_TO_SEE = 1 / 3  # of an outfit
_GOING = 0.5  # the weight of how a piece goes with the rest, beside 1 for its share of the style
_STILL_SEEN = 0.5  # the part of a top or dress that an outer layer leaves in view


@dataclass(frozen=True)
class Change:
    """One step toward a style, with the outfit's mixtures before and after it."""

    action: Action
    old: Item | None
    new: Item | None
    before: Theta
    after: Theta
    reason: str  # why the new piece goes with the rest

    @property
    def phrase(self) -> str:
        """Such as "swap the grey t-shirt for a leopard blouse"."""
        old, new = (item.phrase if item else "" for item in (self.old, self.new))
        return {
            "swap": f"swap the {old} for the {new}",
            "add": f"add the {new}",
            "remove": f"take off the {old}",
        }[self.action]

    def to_json(self, style: Style) -> dict[str, Any]:
        """Return it as `stylekit restyle` prints it. A removal has no path."""
        item = self.new or self.old
        assert item
        shares = (round(float(theta[style.column]), 4) for theta in (self.before, self.after))
        line = self.new.to_json() if self.new else {"path": None}
        line |= dict(zip(("before", "after"), shares, strict=True))
        return {"change": self.action, "region": item.region} | line | {"reason": self.reason}


@dataclass(frozen=True)
class Restyling:
    """An outfit's pieces, and some changes that are made one after the other."""

    style: Style
    worn: tuple[Item, ...]
    theta: Theta  # as it is worn
    changes: tuple[Change, ...]

    @property
    def kept(self) -> list[Item]:
        """The pieces that no change touches."""
        gone = [change.old for change in self.changes]
        return [item for item in self.worn if item not in gone]

    @property
    def items(self) -> list[Item]:
        """The outfit after all the changes, without accessories, or tights under a skirt."""
        items = [*self.kept, *(change.new for change in self.changes if change.new)]
        has_bottom = any(item.region == "lower" for item in items)
        shown = OFFERED if has_bottom else (*OFFERED, HOSIERY)
        return [item for item in items if KINDS.index(item.kind) in shown]

    @property
    def after(self) -> Theta:
        """Its mixture after all the changes."""
        return self.changes[-1].after if self.changes else self.theta

    @property
    def enough(self) -> int:
        """The fewest of the changes after which the style leads or is plain to see, or else all."""
        column, mixtures = self.style.column, enumerate((c.after for c in self.changes), 1)
        leads = (n for n, theta in mixtures if theta[column] >= min(theta.max(), _PLAIN_TO_SEE))
        return next(leads, len(self.changes))

    @property
    def sentence(self) -> str:
        """Such as "Keep the jeans, swap the t-shirt for the leopard blouse, and add the boots."."""
        if not self.changes:
            is_there = self.theta.argmax() == self.style.column
            nothing = f"Nothing here would make it more {self.style.name} and go with the rest."
            return f"It is mostly {self.style.name} already. {nothing}" if is_there else nothing
        garments = [item for item in self.kept if item.kind in ("outer", "upper", "lower", "dress")]
        kept = " and the ".join(item.phrase for item in (garments or self.kept)[-2:])
        *first, last = f"Keep the {kept}", *(change.phrase for change in self.changes)
        return f"{', '.join(first)}, and {last}."

    def first(self, count: int) -> "Restyling":
        """Return it with only so many of its changes."""
        return Restyling(self.style, self.worn, self.theta, self.changes[:count])


class _Step(NamedTuple):
    """A change that is weighed: which piece goes and which comes, and the areas after it."""

    merit: float
    old: int | None  # in the outfit
    new: int | None  # on the rack
    areas: Floats  # of the pieces that stay, and then of the new one


def restyle(
    items: Sequence[Item], worn: Rack, areas: Floats, rack: Rack, scorer: OutfitScorer, style: Style
) -> Restyling:
    """Change an outfit, a piece at a time, with pieces of `rack`. One of its pieces always stays.

    `worn` has the outfit's `items`, and `areas` are theirs in its photo.
    """
    rack = rack[np.flatnonzero(rack.theta[:, style.column] >= _CLEARLY_IN_STYLE)]
    rack = rack[np.flatnonzero(~np.isin(rack.digests, worn.digests) & ~rack.twins(worn).any(1))]
    start = theta = shares_of(worn.kinds, areas) @ worn.theta
    now, changes = list(items), list[Change]()
    while len(changes) < MOST_CHANGES:
        may_go = np.array([item in items for item in now])
        # An outfit with none of its own garments left would be another outfit.
        essential = may_go & worn.is_garment
        if essential.sum() == 1 and (worn.is_garment.sum() > 1 or changes or len(items) == 1):
            may_go &= ~essential
        may_go &= may_go.sum() > 1 or essential.any()
        # A coat that is all that shows above the legs cannot go, since what is under it is unknown.
        if np.isin(worn.kinds, [SHOES, HOSIERY]).any() and not {LOWER, DRESS} & set(worn.kinds):
            may_go &= worn.kinds != OUTER
        steps = _steps(worn, areas, may_go, rack, scorer, style.column)
        if not (step := max(steps, key=lambda step: step.merit, default=None)):
            break
        old, new = (None if step.old is None else now[step.old]), None
        staying = [index for index in range(len(now)) if index != step.old]
        now, worn, areas, reason = [now[i] for i in staying], worn[staying], step.areas, ""
        if step.new is not None:
            now.append(new := rack.item(step.new))
            worn = Rack.joined([worn, rack[[step.new]]])
            main = np.flatnonzero(np.isin(worn.kinds, OFFERED))
            matches = Ensemble.of(worn[main], scorer, [now[i] for i in main]).matches
            reason = next((m.reason for m in matches if new in m[:2] and m.reason), "")
        before, theta = theta, shares_of(worn.kinds, areas) @ worn.theta
        action: Action = "swap" if old and new else "add" if new else "remove"
        changes.append(Change(action, old, new, before, theta, reason))
    return Restyling(style, tuple(items), start, tuple(changes))


def _steps(
    worn: Rack, areas: Floats, may_go: Flags, rack: Rack, scorer: OutfitScorer, column: int
) -> Iterator[_Step]:
    """Yield the best swap of each piece, the best piece to add of each kind, and a removal."""
    pairs, kinds, shares = scorer.pairs(worn.traits, rack.traits), worn.kinds, worn.theta[:, column]
    before = shares_of(kinds, areas) @ shares
    is_judged = np.isin(kinds, OFFERED)  # a hat or tights do not rule a piece out
    for kind in OFFERED:
        old = next(iter(np.flatnonzero(kinds == kind).tolist()), None)
        if not (_may_add(kind, kinds.tolist()) if old is None else may_go[old]):
            continue
        stays = np.arange(len(worn)) != old
        # A piece of another style has little in common with the rest, so only a clash bars it.
        fits = (rack.kinds == kind) & pairs.may_meet[stays & is_judged].all(0)
        if not fits.any():
            continue
        going = pairs.values[stays].clip(max=GOOD_ENOUGH).mean(0) + CLEAR_PHOTO * rack.clarity
        new = int(np.where(fits, rack.theta[:, column] + _GOING * going, -np.inf).argmax())
        after = (
            _with_added(kinds, areas, kind) if old is None else np.append(areas[stays], areas[old])
        )
        weights = shares_of(np.append(kinds[stays], kind), after)
        gain = weights @ np.append(shares[stays], rack.theta[new, column]) - before
        if gain >= _LEAST_GAIN:
            yield _Step(gain / np.sqrt(weights[-1]), old, new, after)
    is_under = np.isin(kinds, [UPPER, DRESS])
    for old in np.flatnonzero(may_go & (kinds == OUTER) & is_under.any()).tolist():
        after = np.delete(areas + areas[old] * is_under / is_under.sum(), old)
        gain = shares_of(np.delete(kinds, old), after) @ np.delete(shares, old) - before
        if gain >= _LEAST_GAIN:
            yield _Step(gain / np.sqrt(shares_of(kinds, areas)[old]), old, None, after)


def _may_add(kind: int, worn: list[int]) -> bool:
    """Tell whether a kind that the photo lacks may be added. A top may be hidden, not missing."""
    if kind in (OUTER, SHOES, BAG):
        return True
    is_hidden = kind == UPPER and OUTER in worn and LOWER in worn
    return kind != DRESS and DRESS not in worn and not is_hidden


def _with_added(kinds: np.ndarray, areas: Floats, kind: int) -> Floats:
    """Return the areas of an outfit's pieces once it has a new kind, and then the new piece's."""
    area = USUAL_AREAS[kind] * areas.sum() / USUAL_AREAS[kinds].sum()
    if kind == OUTER:
        areas = np.where(np.isin(kinds, [UPPER, DRESS]), _STILL_SEEN * areas, areas)
    return np.append(areas, area).astype(np.float32)
