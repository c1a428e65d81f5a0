"""Laying one small picture over another, at the scale and place at which they agree best."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Floats = NDArray[np.float32]

_ROWS, _COLUMNS = 10, 6  # of the cells in which a middle is searched for
_MIDDLE = 0.6  # of a picture's width and height
_SCALES = 0.92 ** np.arange(8)
_BLURS = (2.5, 1.0)
_ROUNDS = 4
_MARGIN = 10  # where padding, which only one of them has, would pull the fit askew

_kernel = numba.njit(nogil=True, cache=True, error_model="numpy")


class Placing(NamedTuple):
    """The point p of one picture, measured from its centre, is at `centre + scale * p`."""

    agreement: float  # a correlation
    mirrored: bool
    scale: float
    centre: tuple[float, float]  # down and across, in the other's pixels


def search(inner: Floats, outer: Floats) -> Placing:
    """Where the middle of one grey picture is in another of its size that shows as much or more."""
    middle = _middle(_integral(inner))
    agreement, (mirrored, scale, down, across) = _search(middle, _integral(outer))
    return Placing(agreement, mirrored, scale, (2 * down + 0.5, 2 * across + 0.5))


def refine(inner: Floats, outer: Floats, placing: Placing) -> NDArray[np.float64]:
    """The exact warp between two grey pictures, by Lucas and Kanade's method."""
    sign = -1 if placing.mirrored else 1
    found = np.array([placing.scale, sign * placing.scale, *placing.centre])
    core = np.pad(np.ones(np.subtract(inner.shape, 2 * _MARGIN), bool), _MARGIN)
    for blur in _BLURS:
        target = ndimage.gaussian_filter(inner, blur)
        source = ndimage.gaussian_filter(outer, blur * placing.scale)
        layers = np.stack([source, *np.gradient(source)], axis=2)
        for _ in range(_ROUNDS):
            laid_over, reached = warp(layers, found)
            found += _step(target, laid_over, reached & core)
    return found


def _integral(grey: Floats) -> Floats:
    """At half size, which is enough to search in."""
    half = (grey[:-1:2, :-1:2] + grey[1::2, :-1:2] + grey[:-1:2, 1::2] + grey[1::2, 1::2]) / 4
    integral = np.zeros(np.add(half.shape, 1), np.float32)
    integral[1:, 1:] = (half - half.mean()).cumsum(0).cumsum(1)
    return integral


@_kernel
def _edges(length: float, cells: int) -> NDArray[np.int64]:
    edges = np.empty(cells + 1, np.int64)
    for cell in range(cells + 1):
        edges[cell] = np.rint(cell * (length / cells))
    return edges


def _middle(integral: Floats) -> Floats:
    """The mean of each cell in the middle of a picture, centred and of unit length."""
    height, width = integral.shape[0] - 1, integral.shape[1] - 1
    ys, xs = _edges(_MIDDLE * height, _ROWS), _edges(_MIDDLE * width, _COLUMNS)
    corners = integral[ys + (height - ys[-1]) // 2][:, xs + (width - xs[-1]) // 2]
    sums = corners[1:, 1:] - corners[1:, :-1] - corners[:-1, 1:] + corners[:-1, :-1]
    cells = sums / ((ys[1:] - ys[:-1])[:, None] * (xs[1:] - xs[:-1]))
    cells -= cells.mean()
    return (cells / np.sqrt((cells**2).sum() + 1)).astype(np.float32)


@_kernel
def _search(middle: Floats, outer: Floats) -> tuple[float, tuple[bool, float, float, float]]:
    height, width = outer.shape[0] - 1, outer.shape[1] - 1
    highest, found = -1.0, (False, 1.0, 0.0, 0.0)
    for scale in _SCALES:
        ys, xs = _edges(scale * _MIDDLE * height, _ROWS), _edges(scale * _MIDDLE * width, _COLUMNS)
        tops, lefts = height - ys[-1] + 1, width - xs[-1] + 1
        # A window is known by its first pixel in the flattened picture, so all go in one long loop.
        windows, tall, wide = (tops - 1) * (width + 1) + lefts, ys[-1] - ys[-2], xs[-1] - xs[-2]
        flat, below = outer.ravel(), tall * (width + 1)
        sums = flat[below:] - flat[:-below]
        means = (sums[wide:] - sums[:-wide]) * np.float32(1 / (tall * wide))
        total, squares = np.zeros(windows, np.float32), np.zeros(windows, np.float32)
        straight, mirrored = np.zeros(windows, np.float32), np.zeros(windows, np.float32)
        for row in range(_ROWS):
            for column in range(_COLUMNS):
                cells = means[ys[row] * (width + 1) + xs[column] :]
                own, opposite = middle[row, column], middle[row, _COLUMNS - 1 - column]
                for i in range(windows):
                    total[i] += cells[i]
                    squares[i] += cells[i] * cells[i]
                for i in range(windows):
                    straight[i] += cells[i] * own
                    mirrored[i] += cells[i] * opposite
        spread = np.sqrt(np.abs(squares - total * total / np.float32(middle.size)) + np.float32(1))
        agreement = np.maximum(straight, mirrored) / spread
        for top in range(tops):
            first = top * (width + 1)
            at = first + agreement[first : first + lefts].argmax()
            if agreement[at] > highest:
                down, across = top + (ys[-1] - 1) / 2, at - first + (xs[-1] - 1) / 2
                highest, found = agreement[at], (mirrored[at] > straight[at], scale, down, across)
    return highest, found


@_kernel
def warp(source: Floats, by: NDArray[np.float64]) -> tuple[Floats, NDArray[np.bool_]]:
    """The outer picture in the inner one's pixels, and where it reaches.

    `by` holds the scales down and across, and then where the centre lands.
    """
    height, width, channels = source.shape
    out, reached = np.zeros_like(source), np.zeros((height, width), np.bool_)
    for y in range(height):
        down = by[2] + by[0] * (y - (height - 1) / 2)
        for x in range(width):
            across = by[3] + by[1] * (x - (width - 1) / 2)
            if 0 <= down < height - 1 and 0 <= across < width - 1:
                row, column = int(down), int(across)
                v, u, reached[y, x] = down - row, across - column, True
                for c in range(channels):
                    upper = (1 - u) * source[row, column, c] + u * source[row, column + 1, c]
                    lower = (1 - u) * source[row + 1, column, c] + u * source[
                        row + 1, column + 1, c
                    ]
                    out[y, x, c] = (1 - v) * upper + v * lower
    return out, reached


def _step(target: Floats, layers: Floats, reached: NDArray[np.bool_]) -> NDArray[np.float64]:
    """One Gauss-Newton step. A gain and an offset are fitted too, for a brightened copy."""
    y, x = (at - (side - 1) / 2 for at, side in zip(np.nonzero(reached), target.shape, strict=True))
    grey, down, across = layers[reached].T
    slopes = np.array([down * y, across * x, down, across, grey, np.ones_like(grey)])
    normal = slopes @ slopes.T + np.eye(len(slopes))
    return np.linalg.solve(normal, slopes @ (target[reached] - grey))[:4]
