"""Splitting a gallery in two."""

import numpy as np

from stylekit.core.lessons import Scorer
from stylekit.core.looks import LOOK_SCALE, Looks
from stylekit.styles.lens import Lens


def halves(looks: Looks, lens: Lens) -> Scorer:
    """The border between the two groups that these outfits fall into. It is for the smaller."""
    points = (looks - lens.mean) @ lens.axes
    centred = points - points.mean(0)
    side = centred @ np.linalg.svd(centred, full_matrices=False)[2][0] > 0
    normal, middle = np.zeros(points.shape[1]), points[0]
    for _ in range(30):  # two means, from the axis along which they differ most
        if side.all() or not side.any():
            break
        first, second = points[~side].mean(0), points[side].mean(0)
        normal, middle = second - first, (first + second) / 2
        side = (points - middle) @ normal > 0
    sharpness = 20 * (-1 if side.mean() > 0.5 else 1) / max(1e-9, float(normal @ normal))
    weights = sharpness * lens.axes @ normal
    bias = -lens.mean @ weights - sharpness * middle @ normal
    return Scorer((weights * LOOK_SCALE).astype("f4"), float(bias))
