"""The mannequin, nine heads tall, and the measurements that clothes are cut to."""

from functools import cache

from stylekit.sketch.canvas import Canvas
from stylekit.sketch.curves import Profile, Shape, Vertex, moved, pair, shape, symmetric, value_at

STONE, STONE_SHADOW = "#b7b4ae", "#a29f99"

WAIST, HIP, CROTCH, KNEE, ANKLE = 108, 136, 148, 204, 268
TORSO: Profile = ((78, 19), (92, 17.2), (WAIST, 14.6), (120, 17.4), (HIP, 21), (CROTCH, 21.6))
LEG_CENTRE: Profile = ((CROTCH, 11.2), (KNEE, 10), (226, 11.2), (ANKLE, 12))
LEG_RADIUS = {HIP: 9.8, 152: 10, 178: 8, KNEE: 5.3, 224: 5.9, 248: 3.9, ANKLE: 2.7}

# Shoulder, upper arm, elbow, forearm and wrist. One arm hangs, and one hand rests at the hip.
HANGING_ARM, BENT_ARM = 0, 1
ARMS = (
    (21.4 + 65j, 25 + 86j, 28.6 + 107j, 31 + 124j, 33.6 + 148j),
    (-21.4 + 65j, -29.4 + 85j, -36.4 + 105j, -32 + 120j, -21.5 + 139j),
)
ARM_RADII = (5.2, 4.6, 3.8, 3.8, 2.3)

HEAD = symmetric("0,14.5 6.9,17.9 9.7,27 7.9,36.4 3.6,42.2 0,43.8")
TRUNK = symmetric(
    "4.3,38! 4.5,47 8,51.4 20,56.4! 19,78 17.2,92 14.6,108 17.4,120 21,136! 12,150! 0,149!"
)
HAND = shape(
    "31.3,147! 35.9,147! 37.6,155 36.8,162 34.2,167 33.6,161 32.8,157.6! 31.4,161 30.8,154"
)
# Feet and shoes are measured from the ankle, and turn out so that a heel shows.
FOOT = "-2.7,-2! -3.4,7 -2.4,12 2,17 7,20 11,19.8 8.2,14.4 3.9,6.6 2.7,-2!"


def on_feet(points: str) -> tuple[Shape, Shape]:
    """Place a shape that is measured from the ankle on both feet."""
    return pair(moved(shape(points), value_at(LEG_CENTRE, ANKLE), ANKLE))


@cache
def legs(top: float, ease: float = 0) -> tuple[Shape, Shape]:
    """Return both legs' outlines, from the height `top` down to the toes, widened by `ease`."""
    rows = [(top, value_at(tuple(LEG_RADIUS.items()), top))]
    rows += [(y, radius) for y, radius in LEG_RADIUS.items() if y > top]
    inner, outer = (
        tuple(Vertex(value_at(LEG_CENTRE, y) + side * (r + ease), y, y == top) for y, r in rows)
        for side in (-1, 1)
    )
    return pair(inner + on_feet(FOOT)[0][1:-1] + outer[::-1])


@cache
def arm_edges(arm: int, eases: tuple[float, ...]) -> tuple[Shape, Shape]:
    """Return an arm's or sleeve's outer and inner edge, down as many joints as there are eases."""
    joints, outer, inner = ARMS[arm], [], []
    for index, ease in enumerate(eases):
        along = joints[min(index + 1, len(joints) - 1)] - joints[max(index - 1, 0)]
        outward = along / abs(along) * (1j if arm == BENT_ARM else -1j) * (ARM_RADII[index] + ease)
        out, within = joints[index] + outward, joints[index] - outward
        is_end = index == len(eases) - 1
        outer.append(Vertex(out.real, out.imag, is_end))
        inner.append(Vertex(within.real, within.imag, is_end))
    return tuple(outer), tuple(inner)


def on_arm(points: str, arm: int) -> Shape:
    """Place a shape that is written for the hanging arm's side on the side of `arm`."""
    hanging, bent = pair(points)
    return bent if arm == BENT_ARM else hanging


def _arm(arm: int) -> Shape:
    outer, inner = arm_edges(arm, (0,) * len(ARM_RADII))
    return on_arm("16,54.8! 23,58", arm) + outer + inner[::-1]


def draw_hanging_arm(canvas: Canvas) -> None:
    """Draw the arm that hangs, and its hand."""
    canvas.fill(STONE, _arm(HANGING_ARM), HAND)


def draw_mannequin(canvas: Canvas) -> None:
    """Draw all of the figure but the hanging arm, which goes in front of a skirt."""
    canvas.fill(STONE, TRUNK, _arm(BENT_ARM), *legs(HIP))
    canvas.fill(STONE_SHADOW, shape("-4.3,39! 4.3,39! 4.6,48! -1,46.4 -4.3,43.4!"))
    canvas.fill(STONE, HEAD)
