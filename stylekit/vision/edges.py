"""Snapping a mask's edges to the photo's, in the manner of the paper's CRF.

One mean-field step with a local bilateral kernel: a pixel takes its class from those cells
around it that are near and of a like colour.
"""

import numba
import numpy as np
from numpy.typing import NDArray

_COLOUR_SPREAD = 18.0
_DISTANCE_SPREAD = 0.9


@numba.njit(nogil=True, cache=True)
def snap_to_edges(
    belief: NDArray[np.float32], coarse: NDArray[np.uint8], pixels: NDArray[np.uint8]
) -> NDArray[np.uint8]:
    """A class per pixel. `belief` (h, w, classes) and its argmax `coarse` are at half size."""
    rows, columns, classes = belief.shape
    mask = np.empty((2 * rows, 2 * columns), np.uint8)
    colours = np.zeros((rows, columns, 3), np.float32)
    for y in range(2 * rows):
        for x in range(2 * columns):
            for channel in range(3):
                colours[y // 2, x // 2, channel] += pixels[y, x, channel] / 4
    votes = np.empty(classes, np.float32)
    for y in range(2 * rows):
        for x in range(2 * columns):
            top, bottom = max(y // 2 - 1, 0), min(y // 2 + 2, rows)
            left, right = max(x // 2 - 1, 0), min(x // 2 + 2, columns)
            mask[y, x] = own = coarse[y // 2, x // 2]
            rivals = 0
            for row in range(top, bottom):
                for column in range(left, right):
                    rivals += coarse[row, column] != own
            if not rivals:
                continue
            votes[:] = 0
            for row in range(top, bottom):
                for column in range(left, right):
                    unlike = 0.0
                    for channel in range(3):
                        unlike += (colours[row, column, channel] - pixels[y, x, channel]) ** 2
                    far = (row + 0.25 - y / 2) ** 2 + (column + 0.25 - x / 2) ** 2
                    weight = np.exp(-far / (2 * _DISTANCE_SPREAD**2))
                    weight /= 1 + unlike / (3 * _COLOUR_SPREAD**2)
                    for part in range(classes):
                        votes[part] += weight * belief[row, column, part]
            mask[y, x] = votes.argmax()
    return mask
