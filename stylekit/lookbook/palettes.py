"""The few colours that sum up many outfits."""

from collections.abc import Iterable

import numpy as np

from stylekit.core.analysis import Swatches

_SAME_COLOUR = 48.0  # a distance between sRGB values
_WEIGHTS = {"outer": 1.5, "upper": 1.0, "lower": 1.0, "hosiery": 0.2, "shoes": 0.2}


def common_colours(outfits: Iterable[Swatches], count: int = 5) -> list[tuple[str, float]]:
    """("#rrggbb", share), the commonest first. Each is a colour that some outfit really has."""
    swatches = [
        (colour, share * _WEIGHTS.get(region, 0))
        for outfit in outfits
        for region, own in outfit.items()
        for colour, share in own
    ]
    if not swatches:
        return []
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour, _ in swatches], np.float32)
    weights = np.array([weight for _, weight in swatches])
    near = np.linalg.norm(rgb[:, None] - rgb, axis=2) < _SAME_COLOUR
    found: list[tuple[str, float]] = []
    while len(found) < count and weights.any():
        support = (near @ weights) * (weights > 0)
        found.append((swatches[support.argmax()][0], float(support.max())))
        weights = weights * ~near[support.argmax()]
    total = sum(share for _, share in found)
    return [(colour, share / total) for colour, share in found]
