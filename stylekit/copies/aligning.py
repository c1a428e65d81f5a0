"""Aligning two small pictures: a coarse search over scale and place, then an exact fit."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Picture = NDArray[np.float32]  # (height, width), or (height, width, channels)

_ROWS, _COLUMNS = 10, 6  # of the cells in which a middle is searched for
_MIDDLE = 0.6  # of a picture's width and height
_SCALES = 0.92 ** np.arange(8)
_BLURS = (2.5, 1.0)
_ROUNDS = 4
_MARGIN = 10  # where padding, which only one of them has, would pull the fit askew

_kernel = numba.njit(nogil=True, cache=True, error_model="numpy")


class Alignment(NamedTuple):
    """Where one picture lies in another.

    Its point p, measured from its centre, is at `centre + scale * p`.
    """

    agreement: float  # a correlation
    mirrored: bool
    scale: float
    centre: tuple[float, float]  # down and across, in the other's pixels


def search(inner: Picture, outer: Picture) -> Alignment:
    """Find the middle of one grey picture in another of its size that shows as much or more."""
    middle = _middle(_integral(inner))
    agreement, (mirrored, scale, down, across) = _search(middle, _integral(outer))
    return Alignment(agreement, mirrored, scale, (2 * down + 0.5, 2 * across + 0.5))


def refine(inner: Picture, outer: Picture, alignment: Alignment) -> NDArray[np.float64]:
    """Return the exact warp between two grey pictures, as `warp` takes it, by Lucas-Kanade."""
    sign = -1 if alignment.mirrored else 1
    transform = np.array([alignment.scale, sign * alignment.scale, *alignment.centre])
    core = np.pad(np.ones(np.subtract(inner.shape, 2 * _MARGIN), bool), _MARGIN)
    for blur in _BLURS:
        target = ndimage.gaussian_filter(inner, blur)
        source = ndimage.gaussian_filter(outer, blur * alignment.scale)
        layers = np.stack([source, *np.gradient(source)], axis=2)
        for _ in range(_ROUNDS):
            laid_over, reached = warp(layers, transform)
            transform += _step(target, laid_over, reached & core)
    return transform


def _integral(grey: Picture) -> Picture:
    """Return the summed-area table of a picture at half size, which is enough to search in."""
    half = (grey[:-1:2, :-1:2] + grey[1::2, :-1:2] + grey[:-1:2, 1::2] + grey[1::2, 1::2]) / 4
    integral = np.zeros(np.add(half.shape, 1), np.float32)
    integral[1:, 1:] = (half - half.mean()).cumsum(0).cumsum(1)
    return integral


@_kernel
def _edges(length: float, cells: int) -> NDArray[np.int64]:
    """Return the (cells + 1,) pixel boundaries that cut a length into equal cells."""
    edges = np.empty(cells + 1, np.int64)
    for cell in range(cells + 1):
        edges[cell] = np.rint(cell * (length / cells))
    return edges


def _middle(integral: Picture) -> Picture:
    """Return the (rows, columns) cell means of a picture's middle, centred and of unit length."""
    height, width = integral.shape[0] - 1, integral.shape[1] - 1
    ys, xs = _edges(_MIDDLE * height, _ROWS), _edges(_MIDDLE * width, _COLUMNS)
    corners = integral[ys + (height - ys[-1]) // 2][:, xs + (width - xs[-1]) // 2]
    sums = corners[1:, 1:] - corners[1:, :-1] - corners[:-1, 1:] + corners[:-1, :-1]
    cells = sums / ((ys[1:] - ys[:-1])[:, None] * (xs[1:] - xs[:-1]))
    cells -= cells.mean()
    return (cells / np.sqrt((cells**2).sum() + 1)).astype(np.float32)


@_kernel
def _search(middle: Picture, outer: Picture) -> tuple[float, tuple[bool, float, float, float]]:
    """Return the best correlation of `middle` with any window of a summed-area table.

    With it comes that window's (mirrored, scale, down, across).
    """
    height, width = outer.shape[0] - 1, outer.shape[1] - 1
    highest, best = -1.0, (False, 1.0, 0.0, 0.0)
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
                weight, opposite = middle[row, column], middle[row, _COLUMNS - 1 - column]
                for i in range(windows):
                    total[i] += cells[i]
                    squares[i] += cells[i] * cells[i]
                for i in range(windows):
                    straight[i] += cells[i] * weight
                    mirrored[i] += cells[i] * opposite
        spread = np.sqrt(np.abs(squares - total * total / np.float32(middle.size)) + np.float32(1))
        agreement = np.maximum(straight, mirrored) / spread
        for top in range(tops):
            first = top * (width + 1)
            peak = first + agreement[first : first + lefts].argmax()
            if agreement[peak] > highest:
                down, across = top + (ys[-1] - 1) / 2, peak - first + (xs[-1] - 1) / 2
                highest = agreement[peak]
                best = mirrored[peak] > straight[peak], scale, down, across
    return highest, best


@_kernel
def warp(source: Picture, transform: NDArray[np.float64]) -> tuple[Picture, NDArray[np.bool_]]:
    """Resample `source`, the outer picture, in the inner one's pixels.

    Returns the (height, width, channels) picture and a (height, width) mask of where it reaches.
    `transform` holds the scales down and across, and then where the centre lands.
    """
    height, width, channels = source.shape
    out, reached = np.zeros_like(source), np.zeros((height, width), np.bool_)
    for y in range(height):
        down = transform[2] + transform[0] * (y - (height - 1) / 2)
        for x in range(width):
            across = transform[3] + transform[1] * (x - (width - 1) / 2)
            if 0 <= down < height - 1 and 0 <= across < width - 1:
                row, column = int(down), int(across)
                v, u, below = down - row, across - column, row + 1
                reached[y, x] = True
                for c in range(channels):
                    upper = (1 - u) * source[row, column, c] + u * source[row, column + 1, c]
                    lower = (1 - u) * source[below, column, c] + u * source[below, column + 1, c]
                    out[y, x, c] = (1 - v) * upper + v * lower
    return out, reached


def _step(target: Picture, layers: Picture, reached: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Return one Gauss-Newton step. A gain and an offset are fitted too, for a brightened copy."""
    (rows, columns), (height, width) = np.nonzero(reached), target.shape
    y, x = rows - (height - 1) / 2, columns - (width - 1) / 2
    grey, down, across = layers[reached].T
    slopes = np.array([down * y, across * x, down, across, grey, np.ones_like(grey)])
    normal = slopes @ slopes.T + np.eye(len(slopes))
    return np.linalg.solve(normal, slopes @ (target[reached] - grey))[:4]
