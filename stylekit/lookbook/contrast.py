"""How different styles look at a glance, and how well a pair of them shows what mixing does."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import Swatches
from stylekit.core.looks import unpack_looks
from stylekit.core.ranking import Rows
from stylekit.lookbook.blends import MixResults
from stylekit.lookbook.mixing import RESULTS
from stylekit.lookbook.snapshot import Snapshot

_LIGHTNESS_WEIGHT = 0.4  # against hue, or black against white would always win
_LEAST_COLOUR_DISTANCE = 0.02  # so that shapes still decide among black-and-white photos
_SAME_COLOUR = 48.0  # a distance between sRGB values
_REGION_WEIGHTS = {"outer": 1.5, "upper": 1.0, "lower": 1.0, "hosiery": 0.2, "shoes": 0.2}


def contrasts(snapshot: Snapshot, examples: Sequence[Rows]) -> NDArray[np.float64]:
    """Return how different each two styles look, as (styles, styles), given examples of each.

    That is the distance between their palettes, times that between their mean look vectors.
    """
    looks = np.array([unpack_looks(snapshot.fit.features.looks[rows]).mean(0) for rows in examples])
    with snapshot.database.read_transaction():
        palettes = [
            _common_colours(snapshot.outfit(row).analysis.swatches for row in rows)
            for rows in examples
        ]
    colour_distances = _palette_distances(palettes) + _LEAST_COLOUR_DISTANCE
    return colour_distances * _distances(looks)


def richness(results: MixResults) -> float:
    """Rate a page of a pair's results from 0 to 1, by the blends on it.

    A blend counts threefold if different pieces bring its two styles.
    """
    blends = [list(hit.brings.values()) for hit in results.hits if hit.is_blend]
    split = sum(bool(first and second and first[0] != second[0]) for first, second in blends)
    return (len(blends) + 2 * split) / (3 * RESULTS)


def _common_colours(outfits: Iterable[Swatches], count: int = 5) -> list[tuple[str, float]]:
    """Return ("#rrggbb", share) for the commonest measured colours, by area.

    Unlike a `Palette`'s named colours, these are as dull or as bright as the photos are.
    """
    swatches = [
        (colour, share * _REGION_WEIGHTS.get(region, 0))
        for outfit in outfits
        for region, colours in outfit.items()
        for colour, share in colours
    ]
    if not swatches:
        return []
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour, _ in swatches], np.float32)
    weights = np.array([weight for _, weight in swatches])
    near = np.linalg.norm(rgb[:, None] - rgb, axis=2) < _SAME_COLOUR
    palette: list[tuple[str, float]] = []
    while len(palette) < count and weights.any():
        support = (near @ weights) * (weights > 0)
        palette.append((swatches[support.argmax()][0], float(support.max())))
        weights = weights * ~near[support.argmax()]
    total = sum(share for _, share in palette)
    return [(colour, share / total) for colour, share in palette]


def _palette_distances(palettes: Sequence[Sequence[tuple[str, float]]]) -> NDArray[np.float64]:
    """Return the energy distance between each two palettes, as (palettes, palettes)."""
    entries = [(k, *entry) for k, palette in enumerate(palettes) for entry in palette]
    rgb = np.array([list(bytes.fromhex(colour[1:])) for _, colour, _ in entries]).reshape(-1, 3)
    shares = np.zeros((len(palettes), len(entries)))
    for column, (palette, _, share) in enumerate(entries):
        shares[palette, column] = share
    colours = (rgb - (1 - _LIGHTNESS_WEIGHT) * rgb.mean(1, keepdims=True)) / 255
    between = shares @ _distances(colours) @ shares.T
    within = between.diagonal()
    return np.sqrt((2 * between - within - within[:, None]).clip(0))


def _distances(points: NDArray[np.floating]) -> NDArray[np.float64]:
    """Return the Euclidean distance between each two rows."""
    products = points.astype(np.float64) @ points.T
    squares = products.diagonal()
    return np.sqrt((squares + squares[:, None] - 2 * products).clip(0))
