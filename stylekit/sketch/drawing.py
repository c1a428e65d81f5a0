"""Dresses the mannequin, layer by layer."""

from collections.abc import Iterable

from stylekit.core.vocabulary import Word
from stylekit.sketch import accessories, attire, bottoms, outerwear, tops
from stylekit.sketch.canvas import Canvas
from stylekit.sketch.costume import Costume, Swatches, read_outfit
from stylekit.sketch.curves import value_at
from stylekit.sketch.figure import BENT_ARM, HANGING_ARM, TORSO, draw_hanging_arm, draw_mannequin


def draw_outfit(words: Iterable[Word], swatches: Swatches) -> str:
    """One self-contained SVG, 200 by 300, on a transparent background.

    `swatches` maps each worn region, and `bag` and `hat`, to its ("#rrggbb", share) pairs, largest
    first. Missing words get plain defaults, and unknown words are ignored.
    """
    costume, sheet = read_outfit(words, swatches), Canvas()
    _draw_behind(sheet, costume)
    draw_mannequin(sheet)
    _draw_sleeves(sheet, BENT_ARM, costume)
    _draw_lower_half(sheet, costume)
    draw_hanging_arm(sheet)
    _draw_sleeves(sheet, HANGING_ARM, costume)
    _draw_upper_half(sheet, costume)
    _draw_in_front(sheet, costume)
    return sheet.svg()


def _draw_behind(sheet: Canvas, costume: Costume) -> None:
    accessories.draw_backpack(sheet, costume)
    if costume.outer:
        outerwear.draw_lining(sheet, costume.outer)
    for garment in (costume.outer, costume.upper):
        if garment and garment.article in ("hoodie", "parka"):
            sheet.trim(garment.fabric.deepened(0.25), tops.HOOD)


def _draw_sleeves(sheet: Canvas, arm: int, costume: Costume) -> None:
    if not costume.outer or outerwear.sleeve_length(costume.outer) != "long":
        tops.draw_top_sleeve(sheet, arm, costume)
    if costume.outer:
        outerwear.draw_outer_sleeve(sheet, arm, costume.outer)


def _draw_lower_half(sheet: Canvas, costume: Costume) -> None:
    covered_to = max(
        tops.top_hem(costume, bottoms.waistline(costume.lower)),
        outerwear.outer_hem(costume.outer) if costume.outer else 0,
    )
    if costume.hosiery:
        accessories.draw_hosiery(sheet, costume.hosiery)
    boots_outside = bottoms.hugs_ankles(costume.lower)
    if costume.shoes and not boots_outside:
        accessories.draw_shoes(sheet, costume.shoes)
    bottoms.draw_bottom(sheet, costume.lower, covered_to)
    if costume.shoes and boots_outside:
        accessories.draw_shoes(sheet, costume.shoes)


def _draw_upper_half(sheet: Canvas, costume: Costume) -> None:
    waistline = bottoms.waistline(costume.lower)
    tops.draw_top(sheet, costume, waistline)
    bibbed = [half for half in (costume.upper, costume.lower) if half.article == "dungarees"]
    if bibbed:
        tops.draw_bib(sheet, bibbed[0].fabric, waistline)
    if "belt" in costume.accessories:
        half_width = value_at(TORSO, waistline) + 1.2
        accessories.draw_belt(sheet, accessories.LEATHER, waistline, half_width)


def _draw_in_front(sheet: Canvas, costume: Costume) -> None:
    attire.draw_attire(sheet, costume)
    accessories.draw_neckwear(sheet, costume)
    if costume.outer and "poncho" in costume.attire:
        attire.draw_poncho(sheet, costume.outer.fabric)
    elif costume.outer:
        outerwear.draw_outer(sheet, costume.outer)
    if costume.bag:
        accessories.draw_bag(sheet, costume.bag.fabric, costume.accessories)
    if "scarf" in costume.accessories:
        accessories.draw_scarf(sheet, costume)
    is_wrapped = costume.accessories & {"headscarf", "turban"}
    if is_wrapped:
        attire.draw_head_wrap(sheet, costume)
    if "watch" in costume.accessories:
        accessories.draw_watch(sheet)
    if "sunglasses" in costume.accessories:
        accessories.draw_sunglasses(sheet)
    if costume.hat and not is_wrapped:
        accessories.draw_hat(sheet, costume.hat.fabric, costume.accessories)
