"""The order in which the mannequin is dressed, layer by layer."""

from collections.abc import Iterable

from stylekit.core.vocabulary import Word
from stylekit.sketch import accessories, attire, bottoms, outerwear, tops
from stylekit.sketch.canvas import Canvas
from stylekit.sketch.costume import Costume, RegionSwatches, build_costume
from stylekit.sketch.curves import value_at
from stylekit.sketch.figure import BENT_ARM, HANGING_ARM, TORSO, draw_hanging_arm, draw_mannequin


def draw_outfit(words: Iterable[Word], swatches: RegionSwatches) -> str:
    """Draw an outfit as one self-contained SVG, 200 by 300, on a transparent background.

    `swatches` maps each worn region, and `bag` and `hat`, to its ("#rrggbb", share) pairs, largest
    first. Missing words get plain defaults, and unknown words are ignored.
    """
    costume, canvas = build_costume(words, swatches), Canvas()
    _draw_behind(canvas, costume)
    draw_mannequin(canvas)
    _draw_sleeves(canvas, BENT_ARM, costume)
    _draw_lower_half(canvas, costume)
    draw_hanging_arm(canvas)
    _draw_sleeves(canvas, HANGING_ARM, costume)
    _draw_upper_half(canvas, costume)
    _draw_in_front(canvas, costume)
    return canvas.svg()


def _draw_behind(canvas: Canvas, costume: Costume) -> None:
    accessories.draw_backpack(canvas, costume)
    if costume.outer:
        outerwear.draw_lining(canvas, costume.outer)
    for garment in (costume.outer, costume.upper):
        if garment and garment.article in ("hoodie", "parka"):
            canvas.trim(garment.fabric.deepened(0.25), tops.HOOD)


def _draw_sleeves(canvas: Canvas, arm: int, costume: Costume) -> None:
    if not costume.outer or outerwear.sleeve_length(costume.outer) != "long":
        tops.draw_top_sleeve(canvas, arm, costume)
    if costume.outer:
        outerwear.draw_outer_sleeve(canvas, arm, costume.outer)


def _draw_lower_half(canvas: Canvas, costume: Costume) -> None:
    covered_to = max(
        tops.top_hem(costume, bottoms.waistline(costume.lower)),
        outerwear.outer_hem(costume.outer) if costume.outer else 0,
    )
    if costume.hosiery:
        accessories.draw_hosiery(canvas, costume.hosiery)
    boots_outside = bottoms.hugs_ankles(costume.lower)
    if costume.shoes and not boots_outside:
        accessories.draw_shoes(canvas, costume.shoes)
    bottoms.draw_bottom(canvas, costume.lower, covered_to)
    if costume.shoes and boots_outside:
        accessories.draw_shoes(canvas, costume.shoes)


def _draw_upper_half(canvas: Canvas, costume: Costume) -> None:
    waistline = bottoms.waistline(costume.lower)
    tops.draw_top(canvas, costume, waistline)
    bibbed = [half for half in (costume.upper, costume.lower) if half.article == "dungarees"]
    if bibbed:
        tops.draw_bib(canvas, bibbed[0].fabric, waistline)
    if "belt" in costume.accessories:
        half_width = value_at(TORSO, waistline) + 1.2
        accessories.draw_belt(canvas, accessories.LEATHER, waistline, half_width)


def _draw_in_front(canvas: Canvas, costume: Costume) -> None:
    attire.draw_attire(canvas, costume)
    accessories.draw_neckwear(canvas, costume)
    if costume.outer and "poncho" in costume.attire:
        attire.draw_poncho(canvas, costume.outer.fabric)
    elif costume.outer:
        outerwear.draw_outer(canvas, costume.outer)
    if costume.bag:
        accessories.draw_bag(canvas, costume.bag.fabric, costume.accessories)
    if "scarf" in costume.accessories:
        accessories.draw_scarf(canvas, costume)
    is_wrapped = costume.accessories & {"headscarf", "turban"}
    if is_wrapped:
        attire.draw_head_wrap(canvas, costume)
    if "watch" in costume.accessories:
        accessories.draw_watch(canvas)
    if "sunglasses" in costume.accessories:
        accessories.draw_sunglasses(canvas)
    if costume.hat and not is_wrapped:
        accessories.draw_hat(canvas, costume.hat.fabric, costume.accessories)
