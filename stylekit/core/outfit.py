"""One outfit, whether stored or just uploaded, and its pieces."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import ACCEPTED, RIVAL_OF_A_DRESS, Analysis, Part
from stylekit.core.notebook import NotebookDisplay
from stylekit.core.vocabulary import Word
from stylekit.core.wording import REGION_TITLES, Noun, piece_phrases
from stylekit.errors import StylekitError

DRESS = "dress"
ONE_PIECE = "This is one piece, and styles describe whole outfits, so its styles are a rough guide."

PIECE_TITLES = {
    "outer": "Outer layers",
    "upper": "Tops",
    "lower": "Bottoms and dresses",
    "shoes": "Shoes",
    "bag": "Bags",
}

_NEARLY_ALL = 0.85  # leaves room for misread photos, and for the luck of a sample
_OTHER_NAMES = {"top": "upper", "bottom": "lower", "bottoms": "lower"}
ACCESSORIES = {
    "bag": ("handbag", "shoulder bag", "clutch", "backpack"),
    "hat": ("hat", "cap", "beanie", "headscarf", "turban"),
}


@dataclass(frozen=True)
class Outfit(NotebookDisplay):
    """A photo's analysis, with its mixture of styles."""

    digest: str
    analysis: Analysis
    theta: NDArray[np.float32]  # (styles,)
    vocabulary: Sequence[Word]
    nets: str = ""  # the version that read it, without which its vectors mean nothing
    # By region, with a dress under "lower". Their weighted mean is `theta`. Empty if the styles'
    # recipe reads an outfit as a whole.
    piece_theta: Mapping[str, NDArray[np.float32]] = field(default_factory=dict)

    @cached_property
    def words(self) -> list[Word]:
        """The words whose probability is high enough to be accepted."""
        accepted = np.flatnonzero(self.analysis.probabilities >= ACCEPTED)
        return [self.vocabulary[column] for column in accepted.tolist()]

    @property
    def regions(self) -> list[str]:
        """The regions that are visible."""
        asked = compress(self.vocabulary, self.analysis.probabilities)
        return list(dict.fromkeys(word.region for word in asked))

    @property
    def is_alone(self) -> bool:
        """Whether the photo shows one piece, with nobody in it."""
        if len(self.analysis.pieces) > 2:  # a dress has two vectors; this spares reading the mask
            return False
        areas = self.analysis.areas()
        return not (areas[Part.SKIN] or areas[Part.HAIR]) and len(pieces_of(self)) == 1

    @property
    def top_only(self) -> bool:
        """Whether the photo shows somebody's top or outer layer, but nothing worn below it."""
        regions = set(self.regions)
        is_cut = bool(regions & {"outer", "upper"}) and not regions & {"lower", "hosiery", "shoes"}
        return is_cut and not self.is_alone

    @property
    def caveats(self) -> list[str]:
        """Sentences that warn why its styles may be unreliable."""
        swatches = self.analysis.swatches
        caveats = {
            "Only the top of this outfit is in the photo, so it is matched on that.": self.top_only,
            ONE_PIECE: self.is_alone or (len(swatches) == 1 and not self.top_only),
            "This photo is black and white, so it has no colour words. Go by the cut of its "
            "styles, not by the colours in their names.": swatches and not any(swatches.values()),
        }
        return [caveat for caveat, applies in caveats.items() if applies]

    def attributes(self, every_word: bool = False) -> list[dict[str, Any]]:
        """Return the accepted words as JSON, or with `every_word` all those of visible regions."""
        visible = set(self.regions)
        return [
            word._asdict() | {"probability": round(probability, 4)}
            for word, probability in zip(
                self.vocabulary, self.analysis.probabilities.tolist(), strict=True
            )
            if probability >= ACCEPTED or (every_word and word.region in visible)
        ]


def pieces_of(outfit: Outfit) -> dict[str, Part]:
    """Return the mask's `Part` for each region that has a piece.

    A dress that is all there is of both halves is one piece, under "lower".
    """
    vectors = outfit.analysis.pieces
    parts = {region: Part[region.upper()] for region in vectors}
    areas = outfit.analysis.areas()
    for half in ("upper", "lower"):
        if half in parts and areas[parts[half]] < RIVAL_OF_A_DRESS * areas[Part.DRESS]:
            parts[half] = Part.DRESS
    if "lower" in vectors and np.array_equal(vectors.get("upper", []), vectors["lower"]):
        parts["lower"] = Part.DRESS
        del parts["upper"]
    return parts


def noun_for(outfits: Iterable[Outfit]) -> Noun:
    """Return what to call these: "piece" or "outfit" if nearly all are that, and else "photo"."""
    alone = [outfit.is_alone for outfit in outfits]
    if alone.count(False) >= _NEARLY_ALL * len(alone):
        return "outfit"
    return "piece" if alone.count(True) >= _NEARLY_ALL * len(alone) else "photo"


def region_called(name: str, outfit: Outfit) -> str:
    """Return the region of the piece that a user named, or raise if the outfit lacks it."""
    region, parts = name.strip().casefold(), pieces_of(outfit)
    dresses = [piece for piece, part in parts.items() if part == Part.DRESS]
    region = dresses[-1] if region == DRESS and dresses else _OTHER_NAMES.get(region, region)
    if region not in outfit.analysis.pieces:
        listed = ", ".join(f"{piece} ({phrase_for(outfit, piece)})" for piece in parts)
        hint = f"It has: {listed}." if listed else "Rescan its collection to have its pieces read."
        raise StylekitError(f"No piece {name!r} was found in this photo. {hint}")
    return region if region in parts else "lower"


def only_piece(outfit: Outfit | None) -> str:
    """Return the region of the one piece that a product photo shows, or raise if in doubt."""
    if not outfit:
        raise StylekitError("Give a photo and the piece of it that is meant.")
    in_view = [region for region in pieces_of(outfit) if is_in_full_view(outfit, region)]
    if len(in_view) != 1:
        raise StylekitError(f"Say which piece is meant: {', '.join(in_view)}.")
    return in_view[0]


def piece_to_search_by(outfit: Outfit) -> str:
    """Return the region of a garment, shoes or a bag that is alone in its photo, or else "".

    Whole outfits in its style would be poor matches for it.
    """
    regions = pieces_of(outfit) if outfit.is_alone else ()
    return next((region for region in regions if region in PIECE_TITLES), "")


def phrase_for(outfit: Outfit, region: str) -> str:
    """Describe the piece in a region, such as "red leather jacket"."""
    if region in REGION_TITLES:
        phrases = piece_phrases([word for word in outfit.words if word.region == region])
        return phrases[0] if phrases else REGION_TITLES[region].lower()
    worn = [word.name for word in outfit.words if word.group == "accessory"]
    kinds = [name for name in worn if name in ACCESSORIES.get(region, worn)]
    is_alone = len(outfit.analysis.swatches) == 1
    colours = [word.name for word in outfit.words if word.group == "colour" and is_alone]
    return " ".join([*colours[:1], *(kinds[:1] or [region])])


def is_in_full_view(outfit: Outfit, region: str, is_for_sale: bool = False) -> bool:
    """Tell whether a piece is the photo's largest, or an uncovered one on a whole figure.

    So the edge of the jeans under a shirt is not, nor the shoes under a dress that is for sale.
    """
    areas, parts = outfit.analysis.areas(), pieces_of(outfit)
    area = areas[parts.get(region, Part.DRESS)]
    is_covered = region == "upper" and 2 * area < areas[Part.OUTER]
    is_largest = area >= max(areas[part] for part in parts.values())
    return is_largest or (is_whole_figure(outfit) and not is_covered and not is_for_sale)


def is_whole_figure(outfit: Outfit) -> bool:
    """Tell whether the photo shows an outfit from the top down to the shoes."""
    areas = outfit.analysis.areas()
    above = areas[Part.OUTER] + areas[Part.UPPER] + areas[Part.DRESS]
    return bool("shoes" in outfit.analysis.swatches and 2 * above > areas[Part.LOWER] and above)
