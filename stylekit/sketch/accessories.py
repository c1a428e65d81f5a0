"""Drawings of hosiery, shoes, bags, hats and the small things."""

from typing import NamedTuple

from stylekit.sketch.canvas import Canvas
from stylekit.sketch.colours import GOLD, NAMED, brightness, mix
from stylekit.sketch.costume import Costume, GarmentSpec
from stylekit.sketch.curves import Vertex, pair, shape, symmetric
from stylekit.sketch.fabrics import Fabric
from stylekit.sketch.figure import HIP, legs, on_feet


class ShoeShape(NamedTuple):
    """The parts of a shoe, measured from the ankle."""

    upper: str
    sole: str = ""
    straps: tuple[str, ...] = ()
    seams: tuple[str, ...] = ()


CLOSED = "-3.8,4! -4.4,11 1.4,18 8,21.4 13.4,20.6 10.4,14 4.2,4.4! 0.6,7"
FLAT_SOLE = "-4.6,10! -4.4,14.6! -1.6,16.6! 2,19.6 8,22.6 13.8,21.8! 13.4,19!"
PUMP = "-3.5,4.4! -4,9 -0.6,14 3,19.6 8,21.6 14,22! 8.2,13.4! 4.4,14.4 0,10.6"
THIN_HEEL = "-4,8! -0.8,13! -2,15 -2.2,21! -3.2,21!"
HEELS = {"boots": "-4.6,9! 0,14! -0.6,20! -4,19!", "sandals": THIN_HEEL}
SHOE_SHAPES = {
    "boots": ShoeShape(
        "-5.4,-21! -3.9,0 -4.6,9 -0.4,15 3,19.8 8,21.8 13.8,21.2 9.6,13.6 4.8,5.6 3.9,-3 4.9,-21!",
        FLAT_SOLE,
    ),
    "heels": ShoeShape(PUMP, THIN_HEEL),
    "wedges": ShoeShape(PUMP, "-4,8! -3.6,21! 4,23.6 14,24! 14,21!", ("-2.9,1.4 0,2.2 3,1.4",)),
    "flats": ShoeShape("-3.6,7! -3.4,12 2,17.8 7.6,21 12.4,20.4 8.8,14.4! 5,15.6 0,12"),
    "sandals": ShoeShape(
        "-3.7,10! -3,13.4 2,18.4 7,21.4 12.2,21! 7,19.8 2,16.6!",
        straps=(
            "-2.9,2 0,2.8 3,2",
            "-1.6,12.6 1.4,9 4.6,8",
            "3,17.4 5.4,14.8 8.2,14.4",
            "1,3 5.4,14.8",
        ),
    ),
    "loafers": ShoeShape(
        "-3.8,6! -4.4,11 1.4,18 8,21.4 13.4,20.6 10.4,14 5.6,7.8! 1.6,10.4",
        FLAT_SOLE,
        seams=("1.4,14 4,11.8 7.6,11", "3.6,15 8,18.4 10.6,17.6 8,13"),
    ),
    "brogues": ShoeShape(
        CLOSED,
        FLAT_SOLE,
        seams=("5.6,20 7.4,16.6 11,15.4", "2,8.6 5,7.2", "3.2,10.8 6.2,9.4", "4.4,13 7.4,11.6"),
    ),
    "sneakers": ShoeShape(
        "-4,2! -5,11 1,18 8,21.4 13.8,20.4 11,13 4.2,1.6! 0.4,4.6",
        "-5.2,10! -5,14.6! 1,20.4 8,23.8 14.6,22.4! 14,18!",
        seams=("1.4,7 5,5.4", "2.6,9.6 6.4,7.8", "4,12.2 8,10.2", "6.4,20 8,16.4 11.6,14.6"),
    ),
}
PLAIN_SHOE = ShoeShape(CLOSED)
LEATHER = Fabric("#4a3226")
SOLE_COLOURS = {"sneakers": "#f7f5f0", "wedges": "#c7a577"}


def draw_hosiery(canvas: Canvas, hosiery: GarmentSpec) -> None:
    """Draw leggings, socks or tights on both legs."""
    if hosiery.article == "leggings":
        outer = "21.2,136! 21.6,152 19,178 15.7,204 17.4,224 15.8,248 15.2,260!"
        inner = "8.4,260! 7.4,248 4.8,224 4.3,204 2.2,178 0.8,150!"
        canvas.cloth(hosiery.fabric, *pair(f"{outer} {inner}"))
    else:
        canvas.cloth(hosiery.fabric, *legs(236 if hosiery.article == "socks" else HIP, 0.3))


def draw_shoes(canvas: Canvas, shoes: GarmentSpec) -> None:
    """Draw both shoes, each on its sole or heel."""
    fabric = shoes.fabric
    parts = SHOE_SHAPES.get(shoes.article, PLAIN_SHOE)
    under = HEELS.get(shoes.article, parts.sole) if shoes.word("heel") else parts.sole
    if under:
        sole = SOLE_COLOURS.get(shoes.article)
        canvas.trim(Fabric(sole) if sole else fabric.deepened(0.3), *on_feet(under))
    seams = [line for seam in parts.seams for line in on_feet(seam)]
    canvas.cloth(fabric, *on_feet(parts.upper), seams=seams)
    straps = [line for strap in parts.straps for line in on_feet(strap)]
    canvas.lines(fabric.colour, *straps, width=1.5)


def draw_belt(canvas: Canvas, fabric: Fabric, top: float, half: float) -> None:
    """Draw a buckled belt at the height `top`, reaching `half` to each side."""
    strap = symmetric(f"0,{top + 1.2} {half},{top}! {half + 0.5},{top + 4}! 0,{top + 5.2}")
    canvas.trim(fabric, strap)
    buckle = f"-2.4,{top + 1}! 2.4,{top + 1}! 2.4,{top + 5.4}! -2.4,{top + 5.4}! -2.4,{top + 1}!"
    canvas.lines(GOLD, shape(buckle), width=0.9)


def neutral_against(fabric: Fabric) -> Fabric:
    """Return a tone for an accessory of unknown colour: it shows, but adds no new hue."""
    contrast = "#e6dfd2" if brightness(fabric.colour) < 0.45 else "#35343c"
    return Fabric(mix(fabric.colour, contrast, 0.8))


def draw_neckwear(canvas: Canvas, costume: Costume) -> None:
    """Draw any tie and necklace, which lie on the top and under a jacket."""
    if "tie" in costume.accessories:
        blade = symmetric("0,58! 1.3,59! 3.2,101! 0,106!")
        knot = symmetric("0,55.4! 2.3,55.8! 1.3,60.4! 0,60.4!")
        canvas.trim(neutral_against(costume.upper.fabric), blade, knot)
    if "necklace" in costume.accessories:
        canvas.lines(GOLD, shape("-5.6,49.6 -5,58 0,65 5,58 5.6,49.6"), width=0.9)
        canvas.dots(GOLD, (Vertex(0, 66.6),), 3.2)


def draw_scarf(canvas: Canvas, costume: Costume) -> None:
    """Draw a scarf round the neck, with one fringed end hanging."""
    fabric = neutral_against((costume.outer or costume.upper).fabric)
    canvas.cloth(fabric, shape("2,56! 10.6,54! 12,80 11.6,106! 2.6,107! 3.6,80"))
    fringe = [shape(f"{x},106 {x},111") for x in (3.4, 5.9, 8.4, 10.9)]
    canvas.lines(fabric.colour, *fringe, width=0.8)
    folds = [shape("-10,49 -2,54.4 10,51"), shape("-9,55 0,58 8,56.6")]
    canvas.cloth(fabric, symmetric("0,46.6 6.4,44! 11,50 9.6,58 0,62.6"), seams=folds)


def draw_backpack(canvas: Canvas, costume: Costume) -> None:
    """Draw the part of a backpack that shows behind the figure."""
    if costume.bag and "backpack" in costume.accessories:
        canvas.cloth(costume.bag.fabric, shape("0,60! 26,59 34.6,68 38,100 32,112 0,112!"))


def draw_bag(canvas: Canvas, fabric: Fabric, names: frozenset[str]) -> None:
    """Draw a backpack's straps, a shoulder bag or a clutch if in `names`, or else a handbag."""
    if "backpack" in names:
        canvas.trim(fabric, *pair("12,51! 16,52.6! 16.6,72 21,92! 18.4,94! 13,73"))
    elif "shoulder bag" in names:
        canvas.lines(fabric.colour, shape("-13,52.6 2,88 22,130"), width=1.5)
        body = shape("12,128! 35,127! 35.6,141 31,146.4 17,147 12.4,142")
        canvas.cloth(fabric, body, seams=[shape("12,136 24,140 36,135")])
        canvas.dots(GOLD, shape("24,139.6"), 2.2)
    elif "clutch" in names:
        body = shape("24,158! 48,153! 50.8,166.6! 26.8,171.6!")
        canvas.cloth(fabric, body, seams=[shape("24,158! 37.6,163.6! 48,153!")])
        canvas.dots(GOLD, shape("37.6,163.4"), 2)
    else:
        handle = shape("28.6,175 30.4,164 35,159.6 39.6,164 41.4,175")
        canvas.lines(fabric.colour, handle, width=1.3)
        body = shape("23,173! 47,173! 50,195 47,198! 23,198! 20,195")
        canvas.cloth(fabric, body, seams=[shape("21,180 35,182 49,180")])
        canvas.dots(GOLD, shape("35,182"), 2.2)


def draw_sunglasses(canvas: Canvas) -> None:
    """Draw black sunglasses on the face."""
    lenses = pair("1,27! 5,26.2 9.4,26.4! 8.2,31.2 4.6,32.4 1.8,30.6")
    canvas.fill(NAMED["black"], *lenses)
    canvas.lines(NAMED["black"], shape("-2,27.6 2,27.6"), width=0.9)


def draw_watch(canvas: Canvas) -> None:
    """Draw a watch on the wrist of the hanging arm."""
    canvas.lines(LEATHER.colour, shape("31.2,145 36,144.6"), width=2)
    canvas.dots(GOLD, shape("33.6,144.8"), 3.4)


def draw_hat(canvas: Canvas, fabric: Fabric, names: frozenset[str]) -> None:
    """Draw a beanie or a cap if it is in `names`, or else a hat with a brim."""
    if "beanie" in names:
        canvas.cloth(fabric, symmetric("0,8.4 7.4,11.6 10.2,21! 0,20"))
        ribs = [shape(f"{x},17 {x},26") for x in range(-8, 9, 2)]
        canvas.cloth(fabric, symmetric("0,18 10.6,19.6! 10.8,25.4! 0,23.8"), seams=ribs)
    elif "cap" in names:
        crown = symmetric("0,11.6 7.8,14.4 10.4,23.4! 0,22")
        canvas.cloth(fabric, crown, seams=pair("0,11.6 4,16 5,22"))
        canvas.cloth(fabric, shape("-10.4,22! 1,19.6 10.4,21.4 18,25.6! 6,25 -4,23.8"))
    else:
        canvas.cloth(fabric, symmetric("0,18.4 11,19.4 21.6,24.6! 11,26 0,25.2"))
        canvas.cloth(fabric, symmetric("0,10.4 6.4,11.2 9,14.6 10.2,21.4! 0,22.4"))
        canvas.fill(fabric.line, symmetric("0,19.6 9.9,18.6! 10.2,21.4! 0,22.4"))
