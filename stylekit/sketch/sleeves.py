"""Sleeves, for tops and outerwear alike."""

from stylekit.sketch.curves import Point, Shape, pair
from stylekit.sketch.fabrics import Fabric
from stylekit.sketch.figure import arm_edges
from stylekit.sketch.sheet import Sheet


def _between(start: Point, end: Point, share: float) -> Point:
    return Point(start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share)


def _across(outer: Shape, inner: Shape, joint: int, share: float) -> Shape:
    """A line round the sleeve, part of the way from the joint above to this one."""
    start, end = (_between(edge[joint - 1], edge[joint], share) for edge in (outer, inner))
    middle = _between(start, end, 0.5)
    return start, middle._replace(y=middle.y + 0.8), end


def _head(ease: float, dropped: bool) -> str:
    if dropped:
        return "19,76! 19,67.4! 27,65.4!"
    return f"19,72! 19,{55.8 - ease * 0.2}! {23 + ease * 0.5},{57.8 - ease * 0.2}"


def draw_sleeve(
    sheet: Sheet,
    arm: int,
    fabric: Fabric,
    length: str,
    ease: float,
    *,
    cuffed: bool = False,
    quilted: bool = False,
    dropped: bool = False,
) -> None:
    """A sleeve goes on before the body of its garment, whose edge then makes the armhole."""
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
        seams += [_across(outer, inner, joint, at) for joint in joints for at in (0.1, 0.55)]
    light = tuple(_between(*edges, 0.35) for edges in zip(outer, inner, strict=True))[:4]
    outline = pair(_head(ease, dropped))[arm] + (outer[1:] if dropped else outer) + inner[:0:-1]
    sheet.cloth(fabric, outline, seams=seams, lights=[light] if len(light) > 2 else [])
