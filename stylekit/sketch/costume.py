"""The garments to draw, sorted out of an outfit's words and swatches.

Only colours that have been checked pass on into the markup.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from stylekit.core.vocabulary import Word
from stylekit.sketch.colours import NAMED, brightness, cloth_colour, ink_colours, is_colour
from stylekit.sketch.fabrics import DRAWN_MATERIALS, NOT_SEEN, Fabric

RegionSwatches = Mapping[str, Sequence[tuple[str, float]]]

ONE_PIECES = ("dress", "jumpsuit", "dungarees")
# Any other word in these groups is dropped, so that it cannot displace an article's default.
CUT_WORDS = {
    "sleeve": "sleeveless short long",
    "collar": "shirt V crew scoop square sweetheart turtleneck off-shoulder asymmetric straight "
    "boat halter",
    "front": "open buttoned pullover zipped belted",
    "length": "short long mini midi maxi",
    "shape": "fitted loose pencil straight A-line full skinny wide-leg flared cargo",
    "drape": "flat pleated flowing ruffled",
    "rise": "high-rise low-rise",
}
_ROBE = {
    "article": "dress",
    "collar": "crew",
    "sleeve": "long",
    "length": "maxi",
    "shape": "straight",
    "drape": "flat",
    "front": "pullover",
}
# Each is drawn as a garment of this cut, to which `attire.py` adds its details.
DRAWN_AS = {
    "sari": _ROBE | {"collar": "scoop", "sleeve": "short"},
    "kurta": {"article": "t-shirt", "collar": "crew", "sleeve": "long"},
    "salwar kameez": _ROBE | {"article": "jumpsuit"},
    "lehenga": _ROBE | {"collar": "scoop", "sleeve": "short", "shape": "full"},
    "kimono": _ROBE | {"collar": "V"},
    "hanbok": _ROBE | {"collar": "V", "shape": "full"},
    "qipao": _ROBE | {"sleeve": "short", "length": "midi", "shape": "pencil"},
    "ao dai": _ROBE | {"article": "jumpsuit", "shape": "wide-leg"},
    "abaya": _ROBE | {"shape": "A-line"},
    "kaftan": _ROBE | {"collar": "V"},
    "thobe": _ROBE,
    "kilt": {"article": "skirt", "length": "", "shape": "A-line", "drape": "pleated"},
    "poncho": {"article": "vest", "length": "short"},
}
_UNDER_A_COAT = {"article": "skirt", "length": "mini", "shape": "pencil"}
USUAL_MATERIAL = {
    "jeans": "denim",
    "dungarees": "denim",
    "sweater": "knit",
    "cardigan": "knit",
    "biker jacket": "leather",
}


@dataclass(frozen=True)
class GarmentSpec:
    """One garment to draw: its fabric, and its word in each group."""

    fabric: Fabric
    words: Mapping[str, str] = field(default_factory=dict)

    @property
    def article(self) -> str:
        """What the garment is, such as "skirt", or "" if that is unknown."""
        return self.word("article")

    def word(self, group: str, default: str = "") -> str:
        """Return the garment's word in a group, such as "sleeve"."""
        return self.words.get(group, default)


@dataclass(frozen=True)
class Costume:
    """All that the figure wears.

    There is always a top and a bottom, so that a cropped photo never looks undressed.
    """

    upper: GarmentSpec
    lower: GarmentSpec
    outer: GarmentSpec | None
    hosiery: GarmentSpec | None
    shoes: GarmentSpec | None
    bag: GarmentSpec | None
    hat: GarmentSpec | None
    accessories: frozenset[str]
    attire: frozenset[str]  # the keys of `DRAWN_AS` that it has


def _garment(words: Mapping[str, str], swatches: Sequence[tuple[str, float]]) -> GarmentSpec:
    """Build a garment, choosing its fabric from its words and measured colours."""
    measured = [colour for colour, _ in swatches if is_colour(colour)]
    named, pattern = words.get("colour", ""), words.get("pattern", "")
    cloth = cloth_colour(measured[0], named) if measured else NAMED.get(named, NAMED["grey"])
    inks = ink_colours(cloth, measured[1:], named)
    if pattern == "leopard":
        # The spots are the dark part, whichever colour covers more of the photo.
        cloth, inks = cloth if brightness(cloth) > 0.35 else inks[0], ("#2b1d14", "#2b1d14")
    material = words.get("material", "")
    if material not in DRAWN_MATERIALS:
        material = USUAL_MATERIAL.get(words.get("article", ""), "")
    return GarmentSpec(Fabric(cloth, inks, pattern, material), words)


def build_costume(words: Iterable[Word], swatches: RegionSwatches) -> Costume:
    """Sort an outfit's words and swatches into garments, and fill in a missing top or bottom."""
    by_region: defaultdict[str, dict[str, str]] = defaultdict(dict)
    accessories = set()
    # Sorted, so that the choice between rival words does not depend on their order.
    for region, group, name in sorted(words):
        if (region, group) == ("global", "accessory"):
            accessories.add(name)
        elif group not in CUT_WORDS or name in CUT_WORDS[group].split():
            by_region[region][group] = name

    def worn(region: str) -> GarmentSpec | None:
        by_group = by_region[region] | DRAWN_AS.get(by_region[region].get("article", ""), {})
        return _garment(by_group, swatches[region]) if region in swatches else None

    # What a coat hides is drawn as more coat. What the photo cuts off is drawn in plain grey.
    outer = worn("outer")
    upper = worn("upper") or GarmentSpec(outer.fabric if outer else NOT_SEEN)
    lower_words = {"article": upper.article} if upper.article in ONE_PIECES else {}
    unseen = GarmentSpec(NOT_SEEN, lower_words)
    if outer and (worn("hosiery") or worn("shoes")):
        unseen = GarmentSpec(outer.fabric, _UNDER_A_COAT)
    return Costume(
        upper=upper,
        lower=worn("lower") or unseen,
        outer=outer,
        hosiery=worn("hosiery"),
        shoes=worn("shoes"),
        bag=worn("bag"),
        hat=worn("hat"),
        accessories=frozenset(accessories),
        attire=frozenset(DRAWN_AS) & {groups.get("article") for groups in by_region.values()},
    )
