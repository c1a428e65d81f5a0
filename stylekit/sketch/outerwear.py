"""Drawings of coats, jackets and capes."""

from typing import NamedTuple

from stylekit.sketch.accessories import draw_belt
from stylekit.sketch.canvas import Canvas
from stylekit.sketch.colours import mix
from stylekit.sketch.costume import GarmentSpec
from stylekit.sketch.curves import Shape, Vertex, mirrored, moved, pair, shape, symmetric, value_at
from stylekit.sketch.fabrics import Fabric
from stylekit.sketch.figure import HIP, TORSO, WAIST
from stylekit.sketch.tops import draw_hood, draw_sleeve, ribbing


class OuterCut(NamedTuple):
    """How an article is drawn where its words say nothing else."""

    collar: str = "turned"
    hems: tuple[int, int, int] = (126, 132, 176)  # short, usual and long
    front: str = "open"
    waist: float = 20.4
    ease: float = 2.2
    ribbed: bool = False


CUTS = {
    "coat": OuterCut("lapels", (158, 200, 214), ease=2.6),
    "trench coat": OuterCut("lapels", (160, 206, 216), "belted", ease=2.6),
    "parka": OuterCut("hood", (152, 172, 194), waist=22.6, ease=3.2),
    "biker jacket": OuterCut("wide lapels", (120, 123, 156), waist=19, ease=1.8),
    "bomber jacket": OuterCut("band", (126, 129, 162), waist=23.6, ease=3.4, ribbed=True),
    "puffer jacket": OuterCut("funnel", (134, 140, 200), "zipped", 25, 4.6),
    "blazer": OuterCut("lapels", (143, 147, 170), waist=18.4, ease=1.9),
    "cardigan": OuterCut("none", (134, 146, 190), ease=2, ribbed=True),
    "vest": OuterCut("none", (126, 130, 176), waist=18.4),
    "cape": OuterCut("funnel", (138, 156, 196), "buttoned"),
    "hoodie": OuterCut("hood", (136, 140, 174), "zipped", 22, 2.8, ribbed=True),
}
COLLARS = {
    "turned": "5.2,46! 10.6,50! 15,62.6! 7,58!",
    "band": "5.2,46.6! 8.6,48.4! 9.6,54 6.6,62! 5,55",
    "funnel": "5.4,41.6! 10.4,43 12,52.6! 6,57!",
}
SILVER = "#c4c6ca"


def _cut(outer: GarmentSpec) -> OuterCut:
    return CUTS.get(outer.article, OuterCut())


def outer_hem(outer: GarmentSpec) -> float:
    """Return the height of the garment's hem."""
    short, usual, long = _cut(outer).hems
    return {"short": short, "long": long}.get(outer.word("length"), usual)


def _front(outer: GarmentSpec) -> str:
    return outer.word("front", _cut(outer).front)


def _looseness(outer: GarmentSpec) -> float:
    return {"fitted": -0.7, "loose": 1.7}.get(outer.word("shape"), 0)


def sleeve_length(outer: GarmentSpec) -> str:
    """Return the sleeve word to draw: "sleeveless", "short" or "long"."""
    # A waistcoat often borrows the sleeve word of the shirt beneath it.
    return "sleeveless" if outer.article in ("vest", "cape") else outer.word("sleeve", "long")


def _half_width(outer: GarmentSpec, y: float) -> float:
    if outer.article == "cape":
        return value_at(((62, 28), (86, 38), (WAIST, 44), (200, 54)), y) + _looseness(outer)
    waist = _cut(outer).waist + _looseness(outer) * 2.2
    if _front(outer) == "belted" and y == WAIST:
        return 17.6
    return max(value_at(TORSO, y) + 2.4, waist) + max(0, y - HIP) * 0.1


def _side(outer: GarmentSpec) -> Shape:
    """Return the outer edge of one panel, from the neck over the shoulder to the hem."""
    hem, looseness = outer_hem(outer), _looseness(outer)
    tip = f"{23.4 + looseness},{56.4 + looseness * 0.5}!"
    shoulder = f"{tip} {21.8 + looseness},68 {_half_width(outer, 80)},80"
    if outer.article == "cape":
        shoulder = "21,54.4 29,63"
    elif sleeve_length(outer) == "sleeveless":
        shoulder = "18.4,53.8! 17.4,69 21.2,81!"
    rows = [y for y in (WAIST, HIP, 170) if y < hem - 11]
    side = tuple(Vertex(_half_width(outer, y), y) for y in rows)
    end = Vertex(_half_width(outer, hem), hem, True)
    if outer.article == "puffer jacket":
        bulges = [(y + step, step) for y in _quilting(hem) for step in (0, 6) if y > 80]
        side = tuple(Vertex(_half_width(outer, y) + step / 4, y, not step) for y, step in bulges)
    elif _cut(outer).ribbed:
        side += (Vertex(end.x, hem - 7),)
        end = end._replace(x=min(end.x, value_at(TORSO, hem) + 2 + max(0, hem - HIP) * 0.1))
    return (*shape(f"6,47.6! {shoulder}"), *side, end)


def _quilting(hem: float) -> range:
    """Return the heights of a puffer jacket's seams."""
    return range(int(hem) % 12 + 60, int(hem), 12)


def _fastens_at(outer: GarmentSpec) -> float:
    """Return the height at which the two fronts meet, or at which open lapels end."""
    if _front(outer) == "zipped":
        return 76 if "lapels" in _cut(outer).collar else 56
    if outer.article == "blazer":
        return 102
    return {"lapels": 90, "wide lapels": 92, "none": 88}.get(_cut(outer).collar, 57)


def _opening(outer: GarmentSpec) -> Shape:
    """Return the front edge of one panel, from the hem up to the neck."""
    hem = outer_hem(outer) + (8 if outer.article == "cape" else 2)
    if _front(outer) == "open":
        if outer.article == "vest":
            return shape(f"11,{hem + 5}! 7.4,{hem - 8}! 7.4,92 6.4,62")
        return shape(f"{9.4 + (hem - 120) * 0.04},{hem}! 8,{WAIST} 7.4,84 6.2,60")
    meeting = f"0,{_fastens_at(outer)}!"
    if outer.article in ("blazer", "vest"):
        return shape(f"7,{hem + (4 if outer.article == 'vest' else 0)}! 0,{hem - 18}! {meeting}")
    return shape(f"0,{hem}! 0,{min(HIP, hem - 8)} {meeting}")


def _seams(outer: GarmentSpec) -> list[Shape]:
    hem = outer_hem(outer)
    if outer.article == "puffer jacket":
        return [shape(f"-34,{y - 1} 0,{y + 2} 34,{y - 1}") for y in _quilting(hem)]
    details = {
        "coat": ("15.6,128 19,143",),
        "trench coat": ("15.6,128 19,143", "12,79 23,76"),
        "blazer": ("11.6,125! 21,124! 21.6,128.4! 11.8,129.4! 11.6,125!", "13.6,92 12.6,118"),
        "parka": ("11,129! 22,128! 23,146! 12,147! 11,129!", "11.2,134 22.4,133", "0,113 26,111"),
        "bomber jacket": ("15,102 18,114",),
        "biker jacket": (f"0,{hem - 3} 26,{hem - 5}",),
        "hoodie": ("11,108 13,117 19,122",),
        "vest": ("10.6,112 17,111",),
        "cape": (f"18,74 25,110 29,{hem + 6}", f"28,84 35,112 40,{hem + 4}"),
        "cardigan": (),
    }
    jacket = (
        "0,68 24,67",
        "10,74! 18,73.6! 18,82! 14,84! 10,82! 10,74!",
        f"0,{hem - 3} 30,{hem - 5}",
    )
    seams = [line for half in details.get(outer.article, jacket) for line in pair(half)]
    return seams + ribbing(hem + 1) if _cut(outer).ribbed else seams


def _draw_collar(canvas: Canvas, outer: GarmentSpec) -> None:
    fabric, collar, is_open = outer.fabric, _cut(outer).collar, _front(outer) == "open"
    if fabric.material == "fur" and collar != "none":
        end = "7.6,84!" if is_open else f"1,{_fastens_at(outer) + 4}!"
        canvas.cloth(fabric, *pair(f"6.6,47! 14,49 18,60 {end}"))
    elif "lapels" in collar:
        reach = 20 if collar == "wide lapels" else 15.4 if outer.article == "blazer" else 17.6
        end = f"{7.7 if is_open else 0},{_fastens_at(outer)}!"
        notch = f"{reach - 1.6},59! {reach - 5},61.4! {reach},64!"
        lapels = pair(f"5.2,46.4! 9.4,49.4! {notch} {end} {6.2 if is_open else 4.4},61")
        canvas.trim(fabric, *lapels)
        if collar == "wide lapels":
            canvas.dots(SILVER, shape("-16.6,65.6 16.6,65.6"), 1.3)
    elif collar == "hood":
        if outer.article == "parka":
            ruff = Fabric(mix(fabric.colour, "#d8c8ac", 0.7), material="fur")
            canvas.cloth(ruff, *pair("7,63! 9,53 9.6,44! 14.6,44 18,52 14,59"))
        else:
            draw_hood(canvas, fabric)
    elif collar in COLLARS:
        right = shape(COLLARS[collar])
        if not is_open:
            right = (*right[:3], Vertex(0, 57, True), Vertex(1, 47 if collar == "funnel" else 55))
        canvas.trim(fabric.deepened(0.3) if collar == "band" else fabric, *pair(right))


def _draw_fastening(canvas: Canvas, outer: GarmentSpec) -> None:
    fabric, front = outer.fabric, _front(outer)
    start, hem = _fastens_at(outer), outer_hem(outer)
    if outer.article == "biker jacket":
        canvas.stitches(SILVER, *pair("12,108 17,99"), width=1)
    if outer.article == "trench coat":
        canvas.trim(fabric, *pair("12,50! 22.6,54.2! 21.8,56.8! 11.4,52.8!"))
    if front == "zipped":
        canvas.stitches(SILVER, shape(f"0,{start} 0,{WAIST} 0,{hem}"), width=1.2)
    elif front != "open":
        last = min(hem - 14, start + 20 if outer.article == "blazer" else 142)
        columns = (-6, 6) if outer.article in ("coat", "trench coat") else (-1.8,)
        heights = range(int(start) + 4, int(last), 13)
        canvas.dots(fabric.line, tuple(Vertex(x, y) for y in heights for x in columns), 2.2)
    if front == "belted":
        knot = shape("1,0! 5,0! 11,24! 6.6,25! 3.4,8! 1.6,29! -2.6,28!")
        canvas.trim(fabric, moved(knot, 0, WAIST))
        draw_belt(canvas, fabric.deepened(0.1), WAIST - 2.4, 18)


def draw_lining(canvas: Canvas, outer: GarmentSpec) -> None:
    """Draw the inside of the back, which shows behind the legs when a long coat hangs open."""
    hem = outer_hem(outer) - 2
    back = symmetric(f"0,{WAIST}! 15,{WAIST}! {_half_width(outer, hem) - 3},{hem}! 0,{hem}!")
    canvas.fill(outer.fabric.deepened(0.35).colour, back)


def draw_outer_sleeve(canvas: Canvas, arm: int, outer: GarmentSpec) -> None:
    """Draw the outer layer's sleeve on one arm."""
    cut, quilted = _cut(outer), outer.article == "puffer jacket"
    ease = cut.ease + _looseness(outer)
    length, cuffed = sleeve_length(outer), cut.ribbed or quilted
    draw_sleeve(canvas, arm, outer.fabric, length, ease, cuffed=cuffed, quilted=quilted)


def draw_outer(canvas: Canvas, outer: GarmentSpec) -> None:
    """Draw the outer layer's two front panels, its collar and its fastening."""
    panel = _side(outer) + _opening(outer)
    lights = pair(f"16.6,76 15,96 15.6,{outer_hem(outer) - 10}")
    canvas.cloth(outer.fabric, panel, mirrored(panel), seams=_seams(outer), lights=lights)
    _draw_collar(canvas, outer)
    _draw_fastening(canvas, outer)
