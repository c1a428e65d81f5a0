"""Dresses the mannequin, layer by layer."""

from collections.abc import Iterable

from stylekit.core.vocabulary import Word
from stylekit.sketch import accessories, bottoms, footwear, outerwear, tops
from stylekit.sketch.curves import value_at
from stylekit.sketch.figure import BENT_ARM, HANGING_ARM, TORSO, draw_hanging_arm, draw_mannequin
from stylekit.sketch.outfit import Outfit, Swatches, read_outfit
from stylekit.sketch.sheet import Sheet


def draw_outfit(words: Iterable[Word], swatches: Swatches) -> str:
    """One self-contained SVG, 200 by 300, on a transparent background.

    `swatches` maps each worn region, and `bag` and `hat`, to its ("#rrggbb", share) pairs, largest
    first. Missing words get plain defaults, and unknown words are ignored.
    """
    outfit, sheet = read_outfit(words, swatches), Sheet()
    _draw_behind(sheet, outfit)
    draw_mannequin(sheet)
    _draw_sleeves(sheet, BENT_ARM, outfit)
    _draw_lower_half(sheet, outfit)
    draw_hanging_arm(sheet)
    _draw_sleeves(sheet, HANGING_ARM, outfit)
    _draw_upper_half(sheet, outfit)
    _draw_in_front(sheet, outfit)
    return sheet.svg()


def _draw_behind(sheet: Sheet, outfit: Outfit) -> None:
    accessories.draw_backpack(sheet, outfit)
    if outfit.outer:
        outerwear.draw_lining(sheet, outfit.outer)
    for garment in (outfit.outer, outfit.upper):
        if garment and garment.article in ("hoodie", "parka"):
            sheet.trim(garment.fabric.deepened(0.25), tops.HOOD)


def _draw_sleeves(sheet: Sheet, arm: int, outfit: Outfit) -> None:
    if not outfit.outer or outerwear.sleeve_length(outfit.outer) != "long":
        tops.draw_top_sleeve(sheet, arm, outfit)
    if outfit.outer:
        outerwear.draw_outer_sleeve(sheet, arm, outfit.outer)


def _draw_lower_half(sheet: Sheet, outfit: Outfit) -> None:
    covered_to = max(
        tops.top_hem(outfit, bottoms.waistline(outfit.lower)),
        outerwear.outer_hem(outfit.outer) if outfit.outer else 0,
    )
    if outfit.hosiery:
        footwear.draw_hosiery(sheet, outfit.hosiery)
    boots_outside = bottoms.hugs_ankles(outfit.lower)
    if outfit.shoes and not boots_outside:
        footwear.draw_shoes(sheet, outfit.shoes)
    bottoms.draw_bottom(sheet, outfit.lower, covered_to)
    if outfit.shoes and boots_outside:
        footwear.draw_shoes(sheet, outfit.shoes)


def _draw_upper_half(sheet: Sheet, outfit: Outfit) -> None:
    waistline = bottoms.waistline(outfit.lower)
    tops.draw_top(sheet, outfit, waistline)
    bibbed = [half for half in (outfit.upper, outfit.lower) if half.article == "dungarees"]
    if bibbed:
        tops.draw_bib(sheet, bibbed[0].fabric, waistline)
    if "belt" in outfit.accessories:
        half_width = value_at(TORSO, waistline) + 1.2
        accessories.draw_belt(sheet, accessories.LEATHER, waistline, half_width)


def _draw_in_front(sheet: Sheet, outfit: Outfit) -> None:
    accessories.draw_neckwear(sheet, outfit)
    if outfit.outer:
        outerwear.draw_outer(sheet, outfit.outer)
    if outfit.bag:
        accessories.draw_bag(sheet, outfit.bag.fabric, outfit.accessories)
    if "scarf" in outfit.accessories:
        accessories.draw_scarf(sheet, outfit)
    if "sunglasses" in outfit.accessories:
        accessories.draw_sunglasses(sheet)
    if outfit.hat:
        accessories.draw_hat(sheet, outfit.hat.fabric, outfit.accessories)
