"""Outfits to look through, which keep their places while some are saved or rejected."""

from collections.abc import Iterable, Sequence

from stylekit.compatibility.stored import folder_of
from stylekit.completing.ensembles import Ensemble
from stylekit.completing.rack import StyleMix
from stylekit.completing.stylist import MOST_OUTFITS, Stylist
from stylekit.core.items import ItemKey
from stylekit.lookbook.blends import MixResults
from stylekit.lookbook.items import Item
from stylekit.lookbook.mixing import blend_threshold
from stylekit.store.outfits import StoredOutfit, StoredOutfits

OPTIONAL_KINDS = ("outer", "shoes", "bag")

_FEW_BLENDS = 6
_CORE_KINDS = {"upper", "lower", "dress"}


class Deck:
    """The outfits round some pieces and in some styles, as far as they have been asked for.

    Each verdict changes what the stylist would make, so those that were dealt are remembered.
    """

    def __init__(self, around: Sequence[Item], styles: StyleMix, first: Ensemble | None) -> None:
        self._around, self._styles, self._most_asked = around, styles, 0
        self._dealt = {keys_of(first.items): first} if first else {}

    def deal(self, stylist: Stylist, count: int) -> list[Ensemble]:
        """Return the first `count` outfits, or all if there are fewer."""
        count = min(count, MOST_OUTFITS)
        if count > self._most_asked:
            for outfit in stylist.outfits(self._around, self._styles, count):
                if len(self._dealt) < count:
                    self._dealt.setdefault(keys_of(outfit.items), outfit)
            self._most_asked = count
        return list(self._dealt.values())[:count]


def keys_of(items: Iterable[Item]) -> frozenset[ItemKey]:
    """Return what is equal for two outfits of the same pieces."""
    return frozenset(item.key for item in items)


def verdicts_by_pieces(stylist: Stylist) -> dict[frozenset[ItemKey], StoredOutfit]:
    """Return the outfits that were saved, rejected or imported in the stylist's album."""
    stored = StoredOutfits(stylist.lookbook.snapshot.database).all()
    folder = folder_of(stylist.lookbook)
    return {frozenset(outfit.keys): outfit for outfit in stored if outfit.folder == folder}


def with_piece(items: Sequence[Item], new: Item) -> list[Item]:
    """Return some pieces with a new one, and without those whose place it takes."""

    def gives_way(item: Item) -> bool:
        kinds = {item.kind, new.kind}
        return len(kinds) == 1 or ("dress" in kinds and kinds <= _CORE_KINDS)

    return [*(item for item in items if not gives_way(item)), new]


def has_few_blends(results: MixResults) -> bool:
    """Tell whether a mix lacks real blends, other than by asking for too little of a style."""
    weights = results.weights.values()
    return results.blend_count < _FEW_BLENDS and all(weights) and blend_threshold(weights) < 1


def why_no_outfits(stylist: Stylist, around: Sequence[Item], styles: StyleMix) -> str:
    """Say why the stylist makes no outfit of these pieces and styles, and what would help."""
    if styles and stylist.outfits(around, count=1):
        names = " and ".join(style.name for style in styles)
        subject = f"No outfit with {_phrases(around)}" if around else "No outfit of these pieces"
        return f"{subject} has enough of {names}. Try another style, or none."
    shop = "Try another source" if stylist.source else "Choose a source to buy from"
    worn, owned = {item.kind for item in around}, set(stylist.tally())
    halves = {"upper": "tops", "lower": "bottoms"}
    needed = {} if "dress" in worn else {k: name for k, name in halves.items() if k not in worn}
    lacking = " or ".join(name for kind, name in needed.items() if kind not in owned)
    if lacking and not stylist.source and ("dress" not in owned or worn & _CORE_KINDS):
        return f"There are no {lacking} in full view here. Add photos of some, or choose a source."
    if around:
        if "dress" in owned and not worn & _CORE_KINDS:
            needed = {}  # a dress could stand in for either half
        if "shoes" in owned - worn:
            needed["shoes"] = "shoes"
        if unmatched := [n for kind, n in needed.items() if not stylist.alternatives(around, kind)]:
            return f"No {' or '.join(unmatched)} here go with {_phrases(around)}. {shop}."
        return f"Nothing here makes a whole outfit with {_phrases(around)}. {shop}."
    return f"No pieces here go together well enough to make a whole outfit. {shop}."


def _phrases(items: Sequence[Item]) -> str:
    return " and ".join(f"the {item.phrase}" for item in items)
