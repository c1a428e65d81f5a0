"""One outfit, whether stored or just uploaded, and its pieces."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import ACCEPTED, Analysis, Part
from stylekit.core.notebook import NotebookDisplay
from stylekit.core.vocabulary import Word
from stylekit.core.wording import REGION_TITLES, piece_phrases
from stylekit.errors import StylekitError


@dataclass(frozen=True)
class Outfit(NotebookDisplay):
    digest: str
    analysis: Analysis
    theta: NDArray[np.float32]
    vocabulary: Sequence[Word]

    @cached_property
    def words(self) -> list[Word]:
        """The accepted words."""
        accepted = np.flatnonzero(self.analysis.probabilities >= ACCEPTED)
        return [self.vocabulary[column] for column in accepted.tolist()]

    @property
    def regions(self) -> list[str]:
        """The regions that are visible."""
        asked = compress(self.vocabulary, self.analysis.probabilities)
        return list(dict.fromkeys(word.region for word in asked))

    @property
    def top_only(self) -> bool:
        regions = set(self.regions)
        return bool(regions & {"outer", "upper"}) and not regions & {"lower", "shoes"}

    @property
    def caveats(self) -> list[str]:
        """What someone should know before they trust its styles."""
        swatches = self.analysis.swatches
        holds = {
            "Only the top of this outfit is in the photo, so it is matched on that.": self.top_only,
            "This is one piece, and styles describe whole outfits, so its styles are a rough "
            "guide.": len(swatches) == 1 and not self.top_only,
            "This photo is black and white, so it has no colour words. Go by the cut of its "
            "styles, not by the colours in their names.": swatches and not any(swatches.values()),
        }
        return [caveat for caveat, applies in holds.items() if applies]

    def attributes(self, every_word: bool = False) -> list[dict[str, Any]]:
        visible = set(self.regions)
        return [
            word._asdict() | {"probability": round(probability, 4)}
            for word, probability in zip(
                self.vocabulary, self.analysis.probabilities.tolist(), strict=True
            )
            if probability >= ACCEPTED or (every_word and word.region in visible)
        ]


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
        named = piece_phrases([word for word in outfit.words if word.region == region])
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
