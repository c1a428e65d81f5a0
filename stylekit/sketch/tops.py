"""Drawings of tops and their sleeves, and of the bodices of dresses, jumpsuits and dungarees."""

from dataclasses import replace
from typing import NamedTuple

from stylekit.sketch.canvas import Canvas
from stylekit.sketch.colours import GOLD, WHITE, mix
from stylekit.sketch.costume import ONE_PIECES, Costume, GarmentSpec
from stylekit.sketch.curves import Shape, Vertex, mirrored, pair, shape, symmetric, value_at
from stylekit.sketch.fabrics import Fabric
from stylekit.sketch.figure import BENT_ARM, TORSO, WAIST, arm_edges, on_arm


class TopCut(NamedTuple):
    """How an article is drawn where its words say nothing else."""

    collar: str = "crew"
    sleeve: str = "short"
    hem: int = 130
    fit: str = "regular"
    front: str = "pullover"
    ribbed: bool = False
    tucks_in: bool = False


CUTS = {
    "shirt": TopCut("shirt", "long", 138, front="buttoned", tucks_in=True),
    "blouse": TopCut("V", "long", 132, tucks_in=True),
    "t-shirt": TopCut(hem=133),
    "sweater": TopCut("crew", "long", 132, ribbed=True),
    "sweatshirt": TopCut("crew", "long", 134, ribbed=True),
    "hoodie": TopCut("crew", "long", 137, ribbed=True),
    "tank top": TopCut("scoop", "sleeveless", 128, "fitted", tucks_in=True),
    "crop top": TopCut("scoop", hem=93, fit="fitted"),
    "corset": TopCut("sweetheart", "sleeveless", 120, "fitted"),
    "polo shirt": TopCut("shirt", hem=134),
    "dress": TopCut("scoop", "sleeveless", 152),
    "jumpsuit": TopCut("V", "sleeveless", tucks_in=True),
}
# From the centre of the neckline to the shoulder seam.
NECKLINES = {
    "crew": "0,56 4.6,54.4 6.8,50!",
    "shirt": "0,58! 5.6,48.6!",
    "turtleneck": "0,51 6,49.4!",
    "V": "0,74! 4.8,62 8,50.6!",
    "scoop": "0,68 8,64 11,52!",
    "square": "0,68 11,67.6! 11.6,52.2!",
    "boat": "0,57 9,56 15,53.6!",
}
# From the centre of the neckline to the armpit.
STRAPLESS = {
    "sweetheart": "0,75! 5,70.6 12,69.6 19.6,75!",
    "off-shoulder": "0,68.6 11,68 20.4,66.4!",
    "straight": "0,72! 19.6,72!",
    "halter": "0,53 5.4,49! 11,66 19.6,77!",
}
SLEEVE_EASE = {"fitted": 0.6, "loose": 3.2}
HOOD = symmetric("0,37 9,38.6 14.4,46 14,54! 0,58!")
HOOD_FRONT = pair("0,62! 3.4,55 5.6,44! 11.6,43 15,50 11,57.6")


def _between(start: Vertex, end: Vertex, share: float) -> Vertex:
    return Vertex(start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share)


def _across(outer: Shape, inner: Shape, joint: int, share: float) -> Shape:
    """Return a line round the sleeve, part of the way from the joint above to this one."""
    start, end = (_between(edge[joint - 1], edge[joint], share) for edge in (outer, inner))
    middle = _between(start, end, 0.5)
    return start, middle._replace(y=middle.y + 0.8), end


def _sleeve_head(ease: float, dropped: bool) -> str:
    """Return the points where a sleeve meets the body. A `dropped` one bares the shoulder."""
    if dropped:
        return "19,76! 19,67.4! 27,65.4!"
    return f"19,72! 19,{55.8 - ease * 0.2}! {23 + ease * 0.5},{57.8 - ease * 0.2}"


def draw_sleeve(
    canvas: Canvas,
    arm: int,
    fabric: Fabric,
    length: str,
    ease: float,
    *,
    cuffed: bool = False,
    quilted: bool = False,
    dropped: bool = False,
) -> None:
    """Draw a sleeve. It goes on before its garment's body, whose edge then makes the armhole."""
    if length == "sleeveless":
        return
    eases: tuple[float, ...] = (ease * 0.7, ease + 0.7)
    if length != "short":
        forearm, wrist = (ease * 1.25, 0.9) if cuffed else (ease, ease * 0.7 + 0.5)
        eases = (ease * 0.7, ease, ease * 1.15, forearm, wrist)
    outer, inner = arm_edges(arm, eases)
    seams = [_across(outer, inner, len(eases) - 1, 0.8 if cuffed else 0.88)]
    if quilted:
        joints = range(1, len(eases))
        seams += [_across(outer, inner, joint, share) for joint in joints for share in (0.1, 0.55)]
    light = tuple(_between(*edges, 0.35) for edges in zip(outer, inner, strict=True))[:4]
    head = on_arm(_sleeve_head(ease, dropped), arm)
    outline = head + (outer[1:] if dropped else outer) + inner[:0:-1]
    canvas.cloth(fabric, outline, seams=seams, lights=[light] if len(light) > 2 else [])


def _cut(top: GarmentSpec) -> TopCut:
    return CUTS.get(top.article, TopCut())


def _fit(top: GarmentSpec) -> str:
    return top.word("shape", _cut(top).fit)


def _is_tucked(costume: Costume) -> bool:
    top, bottom = costume.upper, costume.lower
    if top.article in ("crop top", "corset"):
        return False
    if top.article in ONE_PIECES and bottom.article in (top.article, ""):
        return True
    if bottom.article == "dungarees" or bottom.word("rise") or "belt" in costume.accessories:
        return True
    cut = _cut(top)
    is_usually_tucked = cut.tucks_in or (bottom.article == "skirt" and not cut.ribbed)
    return top.word("shape") != "loose" and is_usually_tucked


def top_hem(costume: Costume, waistline: float) -> float:
    """Return the height at which the top ends, which is at the waistline if it is tucked in."""
    if _is_tucked(costume):
        return waistline + 1.8
    hem = _cut(costume.upper).hem
    return hem + 6 if _fit(costume.upper) == "loose" else hem


def _side(fit: str, hem: float, gathered: bool) -> Shape:
    """Return the top's edge from the armpit to the centre of the hem."""
    narrowest = {"fitted": 0, "loose": 22.6}.get(fit, 18)

    def half(y: float) -> float:
        return max(value_at(TORSO, y) + (0.8 if gathered else 1.5), narrowest)

    side = tuple(Vertex(half(y), y) for y in (90, WAIST, 122) if y < hem - 12)
    if gathered:
        end = value_at(TORSO, hem - 2) + 0.9
        blousing = Vertex(min(half(hem - 9), end + 4), hem - 9)
        return (*side, blousing, Vertex(end, hem - 2, True), Vertex(0, hem))
    return (*side, Vertex(half(hem), hem, True), Vertex(0, hem + 2.4))


def _bodice(collar: str, sleeve: str, side: Shape) -> Shape:
    """Return the whole outline of the top's body, from the centre of its neckline."""
    armhole = "22,56.4! 20.4,67 20.2,79!"
    if sleeve == "sleeveless":
        armhole = "16.4,54! 16.2,68 19.8,78!"
    if collar == "asymmetric":
        covered = shape(f"-19.8,76! -4,66 9.4,51.2! {armhole}")
        return covered + side + mirrored(side)[-2::-1]
    if collar in STRAPLESS:
        return symmetric(shape(STRAPLESS[collar]) + side)
    return symmetric(shape(f"{NECKLINES.get(collar, NECKLINES['crew'])} {armhole}") + side)


def ribbing(hem: float, depth: float = 6) -> list[Shape]:
    """Return the seams of a knitted band, wider than any garment so that its edge cuts them off."""
    top = hem - depth
    ribs = [shape(f"{x},{top + 1 - abs(x) / 14} {x},{hem + 3}") for x in range(-24, 25, 3)]
    return [shape(f"-28,{top - 1.4} 0,{top + 1} 28,{top - 1.4}"), *ribs]


def draw_hood(canvas: Canvas, fabric: Fabric) -> None:
    """Draw the front of a hood, and its drawstrings."""
    canvas.cloth(fabric, *HOOD_FRONT)
    canvas.lines(mix(fabric.colour, WHITE, 0.7), *pair("3.6,60 4.4,69 4,78"), width=0.8)


def _seams(top: GarmentSpec, hem: float, tucked: bool) -> list[Shape]:
    seams = ribbing(hem) if _cut(top).ribbed and not tucked else []
    if tucked and top.article != "dress":
        seams += [*pair(f"10,{hem - 3} 11.6,{hem - 12}"), *pair(f"5.6,{hem - 3} 6,{hem - 8}")]
    details = {
        "corset": ("3,76 2.4,123", "11,83 8.4,106 10,123", "0,78 9,83.6 19,80"),
        "sweatshirt": ("7.6,53 13,66 20,77",),
        "hoodie": ("0,108 9,108! 11,116 15,120! 15,127! 0,128",),
        "blouse": ("12.6,56 11.6,70", "16,57 15,66"),
    }
    return seams + [line for half in details.get(top.article, ()) for line in pair(half)]


def _draw_front(canvas: Canvas, top: GarmentSpec, start: float, hem: float) -> None:
    """Draw any buttons or zip, from the height `start` down to the hem."""
    line, front = top.fabric.line, top.word("front", _cut(top).front)
    if top.article == "polo shirt" and front != "zipped":
        front, hem = "buttoned", start + 20
    if front == "buttoned":
        canvas.lines(line, shape(f"1.8,{start} 1.8,{(start + hem) / 2} 1.8,{hem}"))
        canvas.dots(line, tuple(Vertex(0, y) for y in range(int(start) + 6, int(hem) - 2, 10)), 1.3)
    elif front == "zipped":
        canvas.stitches(line, shape(f"0,{start} 0,88 0,{hem}"), width=1.5)


def _draw_collar(canvas: Canvas, fabric: Fabric, collar: str, sleeve: str) -> None:
    if collar == "shirt":
        canvas.trim(fabric, *pair("0,56.4! 3.6,51.4 5,46.2! 8.6,50.6! 6.4,61!"))
    elif collar == "turtleneck":
        canvas.trim(fabric, symmetric("0,45.2 5.6,43.4! 6.6,51.6! 0,54"))
    elif collar == "crew":
        canvas.lines(fabric.line, shape("-8.8,51 -5.8,56.2 0,58.2 5.8,56.2 8.8,51"))
    elif collar == "off-shoulder" and sleeve == "sleeveless":
        canvas.cloth(fabric, symmetric("0,68.4 14,67.4 27,64.4! 29.4,73.4! 15,76.6 0,77.6"))


def draw_top(canvas: Canvas, costume: Costume, waistline: float) -> None:
    """Draw the body of the top, with its fastening and collar but without its sleeves."""
    top = costume.upper
    cut, tucked, hem = _cut(top), _is_tucked(costume), top_hem(costume, waistline)
    collar, sleeve = _collar_and_sleeve(top)
    fabric = _fabric(top)
    fit = top.word("shape", "fitted") if top.article == "dress" and tucked else _fit(top)
    if costume.outer:
        # Pressed in, or it would show at the sides of a tailored jacket.
        fit = "fitted"
    bodice = _bodice(collar, sleeve, _side(fit, hem, gathered=tucked or cut.ribbed))
    lights = [shape(f"-12,78 -10.6,88 -9,{min(hem, WAIST) - 5}")]
    canvas.cloth(fabric, bodice, seams=_seams(top, hem, tucked), lights=lights)
    if not fabric.seen:
        return
    if top.fabric.pattern == "graphic" and not fabric.pattern:
        _draw_motif(canvas, fabric)
    _draw_front(canvas, top, bodice[0].y, hem)
    _draw_collar(canvas, fabric, collar, sleeve)
    if top.article == "hoodie":
        draw_hood(canvas, fabric)


def _collar_and_sleeve(top: GarmentSpec) -> tuple[str, str]:
    cut = _cut(top)
    collar = top.word("collar", cut.collar)
    usual = "sleeveless" if collar in ("sweetheart", "straight", "halter") else cut.sleeve
    return collar, top.word("sleeve", usual)


def _fabric(top: GarmentSpec) -> Fabric:
    """Return the top's fabric. A graphic top is plain, since it gets one motif instead."""
    if top.article == "dungarees":
        # The words describe the dungarees, so the top beneath them is left plain.
        return Fabric("#f3f0e9")
    if top.fabric.pattern == "graphic" and top.article not in ONE_PIECES:
        return replace(top.fabric, pattern="")
    return top.fabric


def _draw_motif(canvas: Canvas, fabric: Fabric) -> None:
    ink, second = fabric.inks
    canvas.dots(second, shape("2.6,78"), 11)
    canvas.fill(ink, shape("-10,88! -3.6,76.6! 1,84! 4,81! 10,88!"))
    canvas.lines(ink, shape("-8,91.4 8,91.4"), width=1.4)


def draw_top_sleeve(canvas: Canvas, arm: int, costume: Costume) -> None:
    """Draw the top's sleeve on one arm."""
    top = costume.upper
    collar, sleeve = _collar_and_sleeve(top)
    if collar == "asymmetric" and arm == BENT_ARM:
        return
    billows = top.article == "blouse"
    ease = SLEEVE_EASE.get(_fit(top), 2.4 if billows else 1.5)
    cuffed = billows or top.article == "shirt" or _cut(top).ribbed
    draw_sleeve(canvas, arm, _fabric(top), sleeve, ease, cuffed=cuffed, dropped=collar in STRAPLESS)


def draw_bib(canvas: Canvas, fabric: Fabric, waistline: float) -> None:
    """Draw the bib and straps of dungarees."""
    canvas.trim(fabric, *pair("9.4,51! 13,52.6! 10.4,78! 7,78!"))
    bib = symmetric(f"0,76 10.6,76! 11.6,96 15.4,{waistline + 1}! 0,{waistline + 2}")
    canvas.cloth(fabric, bib)
    canvas.stitches(fabric.stitch, shape("-6,84! 6,84! 6,93! 0,96! -6,93! -6,84!"))
    canvas.dots(GOLD, shape("-8.4,78.6 8.4,78.6"), 2.2)
