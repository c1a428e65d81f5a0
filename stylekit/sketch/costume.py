"""Sorts words and swatches into garments. Only checked colours pass on into the markup."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from stylekit.core.vocabulary import Word
from stylekit.sketch.colours import NAMED, brightness, cloth_colour, ink_colours, is_colour
from stylekit.sketch.fabrics import DRAWN_MATERIALS, NOT_SEEN, Fabric

Swatches = Mapping[str, Sequence[tuple[str, float]]]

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
# Each is drawn as a garment of this cut, to which `attire.py` adds what is its own.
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
USUAL_MATERIAL = {
    "jeans": "denim",
    "dungarees": "denim",
    "sweater": "knit",
    "cardigan": "knit",
    "biker jacket": "leather",
}


@dataclass(frozen=True)
class Garment:
    fabric: Fabric
    words: Mapping[str, str] = field(default_factory=dict)

    @property
    def article(self) -> str:
        return self.word("article")

    def word(self, group: str, default: str = "") -> str:
        return self.words.get(group, default)


@dataclass(frozen=True)
class Costume:
    """There is always a top and a bottom, so that a cropped photo never looks undressed."""

    upper: Garment
    lower: Garment
    outer: Garment | None
    hosiery: Garment | None
    shoes: Garment | None
    bag: Garment | None
    hat: Garment | None
    accessories: frozenset[str]
    attire: frozenset[str]  # the keys of `DRAWN_AS` that it has


def _garment(words: Mapping[str, str], swatches: Sequence[tuple[str, float]]) -> Garment:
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
    return Garment(Fabric(cloth, inks, pattern, material), words)


def read_outfit(words: Iterable[Word], swatches: Swatches) -> Costume:
    by_region: defaultdict[str, dict[str, str]] = defaultdict(dict)
    accessories = set()
    # Sorted, so that the choice between rival words does not depend on their order.
    for region, group, name in sorted(words):
        if (region, group) == ("global", "accessory"):
            accessories.add(name)
        elif group not in CUT_WORDS or name in CUT_WORDS[group].split():
            by_region[region][group] = name

    def worn(region: str) -> Garment | None:
        own = by_region[region] | DRAWN_AS.get(by_region[region].get("article", ""), {})
        return _garment(own, swatches[region]) if region in swatches else None

    # What a coat hides is drawn as more coat. What the photo cuts off is drawn in plain grey.
    outer = worn("outer")
    upper = worn("upper") or Garment(outer.fabric if outer else NOT_SEEN)
    unseen = Garment(NOT_SEEN, {"article": upper.article} if upper.article in ONE_PIECES else {})
    if outer and (worn("hosiery") or worn("shoes")):
        unseen = Garment(outer.fabric, {"article": "skirt", "length": "mini", "shape": "pencil"})
    return Costume(
        upper=upper,
        lower=worn("lower") or unseen,
        outer=outer,
        hosiery=worn("hosiery"),
        shoes=worn("shoes"),
        bag=worn("bag"),
        hat=worn("hat"),
        accessories=frozenset(accessories),
        attire=frozenset(DRAWN_AS) & {own.get("article") for own in by_region.values()},
    )
