"""Drawings of trousers, shorts and skirts, and of the lower halves of one-piece garments."""

from collections.abc import Callable
from math import inf

from stylekit.sketch.canvas import Canvas
from stylekit.sketch.colours import GOLD
from stylekit.sketch.costume import ONE_PIECES, GarmentSpec
from stylekit.sketch.curves import Profile, Shape, Vertex, pair, shape, symmetric, value_at
from stylekit.sketch.figure import CROTCH, HIP, KNEE, LEG_CENTRE, TORSO, WAIST

# Half the width of a trouser leg, from thigh to hem.
STRAIGHT_LEG: Profile = ((176, 9.7), (KNEE, 8), (236, 7.2), (272, 6.8))
TROUSER_LEGS: dict[str, Profile] = {
    "skinny": ((176, 8.8), (KNEE, 6), (225, 6.4), (248, 4.6), (264, 3.7)),
    "wide-leg": ((176, 11.4), (KNEE, 12), (240, 13.2), (279, 14.6)),
    "flared": ((176, 8.9), (KNEE, 6.3), (240, 8), (279, 13)),
    "cargo": ((176, 11), (KNEE, 9.6), (250, 8.4), (261, 7), (267, 4.6)),
}
SHORTS_LEG: Profile = ((168, 11.2),)

SKIRT_HEMS = {"mini": 170, "midi": 224, "maxi": 276}
KNEE_LENGTH = 198
# Half the width of a skirt, from the waist down.
SMOOTH_HIPS = ((WAIST, 15.6), (120, 18.6))
A_LINE: Profile = (*SMOOTH_HIPS, (HIP, 22.8), (170, 29), (224, 37), (276, 43))
SKIRT_SHAPES: dict[str, Profile] = {
    "pencil": (*SMOOTH_HIPS, (HIP, 21.8), (152, 22.6), (170, 21.4), (KNEE, 18.4), (276, 18.6)),
    "straight": (*SMOOTH_HIPS, (HIP, 22.4), (152, 23.6), (276, 25)),
    "full": ((WAIST, 16.4), (120, 22.4), (HIP, 29), (170, 40), (224, 52), (276, 61)),
}
# How many ripples a hem has, and how deep they are.
RIPPLES = {"pleated": (12, 0.7), "flowing": (8, 1.7), "ruffled": (10, 1.3)}


def waistline(bottom: GarmentSpec) -> float:
    """Return the height of the garment's top edge."""
    if bottom.article in ONE_PIECES:
        return WAIST - 2
    rises = {"high-rise": WAIST - 5, "low-rise": 123}
    return rises.get(bottom.word("rise"), WAIST if is_skirt(bottom) else 114)


def is_skirt(bottom: GarmentSpec) -> bool:
    """Return whether to draw a skirt. With no article, the other words decide."""
    if bottom.article:
        return bottom.article in ("skirt", "dress")
    skirt_words = bottom.word("length") or bottom.word("drape")
    return bool(skirt_words) or bottom.word("shape") in ("pencil", "A-line", "full")


def hugs_ankles(bottom: GarmentSpec) -> bool:
    """Return whether boots go over the trousers instead of under them."""
    return bottom.word("shape") == "skinny"


def _waist(top: float) -> Shape:
    """Return the right half of the top edge, from the centre to the side."""
    return Vertex(0, top + 1.2), Vertex(value_at(TORSO, top) + 1, top, True)


def _band(top: float) -> Shape:
    """Return the seam under the waistband."""
    return shape(f"-22,{top + 3.2} 0,{top + 5} 22,{top + 3.2}")


def _draw_trousers(canvas: Canvas, bottom: GarmentSpec) -> None:
    fabric, top, cut = bottom.fabric, waistline(bottom), bottom.word("shape")
    leg = SHORTS_LEG if bottom.article == "shorts" else TROUSER_LEGS.get(cut, STRAIGHT_LEG)
    hem = leg[-1][0]
    # A wide leg spreads outwards, since the other leg is in its way.
    centres = [(max(value_at(LEG_CENTRE, y), half + 0.7), half, y) for y, half in leg]
    outer = tuple(Vertex(centre + half, y, y == hem) for centre, half, y in centres)
    inner = tuple(Vertex(centre - half, y, y == hem) for centre, half, y in reversed(centres))
    hips = tuple(Vertex(value_at(TORSO, y) + 0.8, y) for y in (120, HIP, CROTCH) if y > top + 7)
    toe = Vertex(centres[-1][0], hem + 1.4)
    outline = symmetric((*_waist(top), *hips, *outer, toe, *inner, Vertex(0, CROTCH, True)))
    crease = (Vertex(11, 150), *(Vertex(centre, y) for centre, _, y in centres))
    edge = value_at(TORSO, top + 14) + 1
    pockets = pair(f"{edge - 8},{top + 5} {edge - 6},{top + 11.6} {edge},{top + 14}")
    seams = [_band(top), shape(f"0,{top + 5} 0,{HIP} 0,{CROTCH}")]
    if bottom.article == "shorts":
        seams += pair(f"0,{hem - 3.6} 12,{hem - 2.6} 24,{hem - 4}")
    elif fabric.material not in ("denim", "leather") and cut != "cargo":
        seams += pair(crease)
    if fabric.material != "denim":
        seams += pair(f"{edge - 5},{top + 4.4} {edge},{top + 16}")
    lights = pair((Vertex(11.6, 130), *crease[:4]))
    canvas.cloth(fabric, outline, seams=seams, lights=lights)
    if fabric.material == "denim":
        fly = shape(f"3.4,{top + 5} 3.2,{top + 17} 0,{top + 21}")
        canvas.stitches(fabric.stitch, *pockets, fly)
        canvas.dots(GOLD, (Vertex(0, top + 3),))
    if cut == "cargo":
        canvas.trim(fabric, *pair("13,171! 23.4,170! 22.2,188! 13,189!"))
        canvas.trim(fabric, *pair("12.6,168! 23.8,167! 23.6,172.4! 12.6,173.4!"))


def _skirt_width(bottom: GarmentSpec, covered_to: float) -> Callable[[float], float]:
    """Return a function from a height to half the skirt's width there."""
    profile = SKIRT_SHAPES.get(bottom.word("shape"), A_LINE)

    def half(y: float) -> float:
        # A skirt cannot flare until it is clear of the jacket or top that hangs over it.
        room = value_at(TORSO, y) + 1 + max(0, y - HIP) * 0.07 + max(0, y - covered_to) * 0.3
        return min(value_at(profile, y), room if covered_to > WAIST + 4 else inf)

    return half


def _draw_tier(
    canvas: Canvas, bottom: GarmentSpec, half: Callable[[float], float], hem: float, frill: float
) -> None:
    """Draw one layer of a skirt from the waist to `hem`, where it is wider by `frill`."""
    top, drape = waistline(bottom), bottom.word("drape")
    if not drape and bottom.word("shape") == "full":
        drape = "flowing"
    width = half(hem) + frill
    ripples, depth = RIPPLES.get(drape, (2, 0))
    shares = [1 - 2 * step / ripples for step in range(ripples + 1)]
    edge = tuple(
        Vertex(
            width * share,
            hem + width * 0.11 * (1 - share**2) + (depth if step % 2 else -depth),
            abs(share) == 1 or drape == "pleated",
        )
        for step, share in enumerate(shares)
    )
    rows = [y for y in (120, HIP, 152, 176, KNEE, 240) if top + 7 < y < hem - 10]
    right, left = pair((_waist(top)[1], *(Vertex(half(y), y) for y in rows)))

    def fold(share: float, start: float, end: float = hem + 8) -> Shape:
        heights = (start, start + (end - start) * 0.3, end)
        return tuple(Vertex(half(y) * share, y) for y in heights)

    seams = [] if bottom.article == "dress" else [_band(top)]
    if drape == "pleated":
        seams += [fold(share, top + 5) for share in shares[1:-1]]
    elif drape == "flowing":
        starts = ((0.52, 0.12), (0.02, 0.4), (-0.48, 0.2), (-0.8, 0.6))
        seams += [fold(share, top + (hem - top) * start) for share, start in starts]
    elif drape == "ruffled":
        seams += [fold(share, hem - 11) for share in shares[2:-1:2]]
    else:
        seams += pair(f"8.4,{top + 5} 10.4,{top + 17}")
    outline = (_waist(top)[0], *right, *edge, *left[::-1])
    lights = [fold(-0.55, top + 16, hem - 8), fold(0.3, top + 34, hem - 4)]
    canvas.cloth(bottom.fabric, outline, seams=seams, lights=lights)


def _draw_skirt(canvas: Canvas, bottom: GarmentSpec, covered_to: float) -> None:
    hem = SKIRT_HEMS.get(bottom.word("length"), KNEE_LENGTH)
    half = _skirt_width(bottom, covered_to)
    _draw_tier(canvas, bottom, half, hem, 0)
    if bottom.word("drape") == "ruffled":
        for share in (0.72, 0.44):
            _draw_tier(canvas, bottom, half, WAIST + (hem - WAIST) * share, 2)
    if bottom.fabric.material == "denim":
        canvas.stitches(bottom.fabric.stitch, shape(f"0,{waistline(bottom) + 5} 0,{HIP} 0,{hem}"))


def draw_bottom(canvas: Canvas, bottom: GarmentSpec, covered_to: float) -> None:
    """Draw a skirt or trousers. Other garments hang over it down to the height `covered_to`."""
    if is_skirt(bottom):
        _draw_skirt(canvas, bottom, covered_to)
    else:
        _draw_trousers(canvas, bottom)
