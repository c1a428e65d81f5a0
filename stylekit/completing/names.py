"""Short names for pieces and outfits, which an address can hold.

A name has no collection in it, so it can mean only a piece that a stylist is allowed to find.
"""

import re
from collections.abc import Iterable

from stylekit.compatibility.photos import in_full_view
from stylekit.completing.stock import OFFERED
from stylekit.completing.stylist import Stylist
from stylekit.core.fit import Features
from stylekit.core.items import ItemKey
from stylekit.core.outfit import Outfit
from stylekit.core.pieces import region_of
from stylekit.lookbook.items import Item

_REGIONS = "|".join(dict.fromkeys(map(region_of, OFFERED)))
_NAME = re.compile(rf"([0-9a-f]{{32}})-({_REGIONS})")


def name_of(*items: Item) -> str:
    """Return the name of a piece, or of an outfit of several."""
    return "_".join(f"{item.key.digest}-{item.region}" for item in items)


def names_in(outfit: Outfit) -> dict[str, str]:
    """Return, by region, the name of each piece of a photo that outfits can be built round."""
    pieces = Features.of([outfit.analysis]).pieces
    regions = (region_of(kind) for kind in pieces.kinds[in_full_view(pieces)] if kind in OFFERED)
    return {region: f"{outfit.digest}-{region}" for region in regions}


def items_named(stylist: Stylist, names: Iterable[str]) -> list[Item]:
    """Return the named pieces that the stylist can find, and of each kind only the last."""
    homes = [book.name for book in (stylist.lookbook, stylist.source) if book]
    by_kind = {}
    for digest, region in _NAME.findall("_".join(names)):
        found = (stylist.find(ItemKey(home, digest, region)) for home in ["", *homes])
        if item := next(filter(None, found), None):
            by_kind[item.kind] = item
    return list(by_kind.values())
