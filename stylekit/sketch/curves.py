"""Smooth curves through a few points, and their SVG paths.

Shapes are written for a figure that stands square: x is the distance from its centre line and y
runs from 0 to 300. The pose is added last, so that every garment follows it.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import hypot
from typing import NamedTuple


class Vertex(NamedTuple):
    """A point that a curve passes through, turning sharply if it is a `corner`."""

    x: float
    y: float
    corner: bool = False


Shape = tuple[Vertex, ...]
Profile = Sequence[tuple[float, float]]  # (y, value) pairs, from the top down

# The weight is on one leg: that hip swings out and up, and the shoulder above it drops.
SWAY: Profile = ((10, 1.5), (55, 0), (85, 0.3), (138, 4), (205, 1.2), (290, -4.5))
TILT: Profile = ((10, 0.06), (60, 0.05), (110, -0.05), (150, -0.05), (290, -0.03))


def value_at(profile: Profile, y: float) -> float:
    """Interpolate the profile linearly at height `y`, holding its end values."""
    for (top, start), (bottom, end) in pairwise(profile):
        if y <= bottom:
            return start + (end - start) * max(0, y - top) / (bottom - top)
    return profile[-1][1]


@lru_cache(maxsize=4096)
def shape(points: str) -> Shape:
    """Parse "x,y x,y! x,y". The curve passes through each point and turns sharply at a "!"."""
    pairs = ((point.rstrip("!").split(","), point.endswith("!")) for point in points.split())
    return tuple(Vertex(float(x), float(y), corner) for (x, y), corner in pairs)


@lru_cache(maxsize=4096)
def mirrored(points: Shape) -> Shape:
    """Return the shape reflected in the figure's centre line."""
    return tuple(Vertex(-x, y, corner) for x, y, corner in points)


def moved(points: Shape, right: float, down: float) -> Shape:
    """Return the shape shifted right and down."""
    return tuple(Vertex(x + right, y + down, corner) for x, y, corner in points)


def tapered(line: Shape, width: float) -> Shape:
    """Return a brush stroke down a line of three or more points, thin at both ends."""
    first, *middle, last = line
    left, right = (moved(tuple(middle), side * width / 2, 0) for side in (-1, 1))
    return (first._replace(corner=True), *right, last._replace(corner=True), *left[::-1])


def pair(half: str | Shape) -> tuple[Shape, Shape]:
    """Return a shape and its mirror image."""
    points = shape(half) if isinstance(half, str) else half
    return points, mirrored(points)


def symmetric(half: str | Shape) -> Shape:
    """Complete a symmetric outline from its right half."""
    right, left = pair(half)
    return right + tuple(point for point in reversed(left) if point.x)


def _posed(point: Vertex) -> complex:
    """Return where a point lies on the posed figure, as x + yj."""
    x, y, _ = point
    return complex(x + value_at(SWAY, y), y + x * value_at(TILT, y))


def _coordinates(step: complex) -> str:
    return f"{step.real:.1f} {step.imag:.1f}"


def position(point: Vertex) -> str:
    """Return the posed point as SVG coordinates."""
    return _coordinates(_posed(point))


@lru_cache(maxsize=4096)
def path(points: Shape, closed: bool) -> str:
    """Return the SVG path data of the posed curve."""
    # Rounding first keeps the relative steps from drifting.
    posed = [complex(round(point.real, 1), round(point.imag, 1)) for point in map(_posed, points)]
    count = len(posed)

    def tangent(index: int) -> complex:
        if points[index].corner or (not closed and index in (0, count - 1)):
            return 0
        chord = posed[(index + 1) % count] - posed[index - 1]
        return chord / (hypot(chord.real, chord.imag) or 1)

    tangents = [tangent(index) for index in range(count)]
    data = "M" + _coordinates(posed[0])
    for start in range(count if closed else count - 1):
        end = (start + 1) % count
        step = posed[end] - posed[start]
        leave, arrive = (tangents[index] * abs(step) * 0.36 for index in (start, end))
        if leave or arrive:
            data += f"c{_coordinates(leave)} {_coordinates(step - arrive)} {_coordinates(step)}"
        else:
            data += f"l{_coordinates(step)}"
    return data.replace(".0", "").replace(" -", "-") + ("z" if closed else "")
