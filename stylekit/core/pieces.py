"""An outfit's pieces, as a user points at them."""

import numpy as np

from stylekit.core.outfit import Outfit
from stylekit.core.regions import Part
from stylekit.core.wording import REGION_TITLES, pieces
from stylekit.errors import StylekitError

DRESS = "dress"
TITLES = REGION_TITLES | {DRESS: "Dress", "bag": "Bag", "hat": "Hat", "accessory": "Accessory"}

PLURALS = {
    "outer": "Outer layers",
    "upper": "Tops",
    "lower": "Bottoms and dresses",
    "shoes": "Shoes",
    "bag": "Bags",
}

_OTHER_NAMES = {"top": "upper", "bottom": "lower", "bottoms": "lower"}
_ACCESSORIES = {
    "bag": ("handbag", "shoulder bag", "clutch", "backpack"),
    "hat": ("hat", "cap", "beanie", "headscarf", "turban"),
}


def pieces_of(outfit: Outfit) -> dict[str, Part]:
    """By region. A dress that is all there is of both halves is one piece, the lower."""
    vectors = outfit.analysis.pieces
    parts = {region: Part[region.upper()] for region in vectors}
    seen = outfit.analysis.areas()
    for half in ("upper", "lower"):
        if half in parts and seen[Part.DRESS] > seen[parts[half]]:
            parts[half] = Part.DRESS
    if "lower" in vectors and np.array_equal(vectors.get("upper", []), vectors["lower"]):
        parts["lower"] = Part.DRESS
        del parts["upper"]
    return parts


def region_called(name: str, outfit: Outfit) -> str:
    """One that the outfit has a vector for."""
    region, parts = name.strip().casefold(), pieces_of(outfit)
    dresses = [own for own, part in parts.items() if part == Part.DRESS]
    region = dresses[-1] if region == DRESS and dresses else _OTHER_NAMES.get(region, region)
    if region not in outfit.analysis.pieces:
        has = ", ".join(f"{own} ({phrase_for(outfit, own)})" for own in parts)
        hint = f"It has: {has}." if has else "Rescan its collection to have its pieces read."
        raise StylekitError(f"No piece {name!r} was found in this photo. {hint}")
    return region if region in parts else "lower"


def only_piece(outfit: Outfit | None) -> str:
    """Of a product's photo: the one that it is of."""
    if not outfit:
        raise StylekitError("Give a photo and the piece of it that is meant.")
    meant = [region for region in pieces_of(outfit) if is_in_full_view(outfit, region)]
    if len(meant) != 1:
        raise StylekitError(f"Say which piece is meant: {', '.join(meant)}.")
    return meant[0]


def phrase_for(outfit: Outfit, region: str) -> str:
    """Such as "red leather jacket"."""
    if region in REGION_TITLES:
        named = pieces([word for word in outfit.words if word.region == region])
        return named[0] if named else TITLES[region].lower()
    worn = [word.name for word in outfit.words if word.group == "accessory"]
    kinds = [name for name in worn if name in _ACCESSORIES.get(region, worn)]
    is_alone = len(outfit.analysis.swatches) == 1
    colours = [word.name for word in outfit.words if word.group == "colour" and is_alone]
    return " ".join([*colours[:1], *(kinds[:1] or [region])])


def is_in_full_view(outfit: Outfit, region: str, is_for_sale: bool = False) -> bool:
    """Not the edge of the jeans under a shirt, nor the shoes under a dress that has a price."""
    seen, parts = outfit.analysis.areas(), pieces_of(outfit)
    area = seen[parts.get(region, Part.DRESS)]
    is_covered = region == "upper" and 2 * area < seen[Part.OUTER]
    is_largest = area >= max(seen[part] for part in parts.values())
    return is_largest or (is_whole_figure(outfit) and not is_covered and not is_for_sale)


def is_whole_figure(outfit: Outfit) -> bool:
    seen = outfit.analysis.areas()
    above = seen[Part.OUTER] + seen[Part.UPPER] + seen[Part.DRESS]
    return bool("shoes" in outfit.analysis.swatches and 2 * above > seen[Part.LOWER] and above)
