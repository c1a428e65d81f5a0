"""How different styles look at a glance, and how well a pair of them shows what mixing does."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stylekit.core.looks import unpack_looks
from stylekit.core.ranking import Rows
from stylekit.lookbook.blends import MixResults
from stylekit.lookbook.mixing import RESULTS
from stylekit.lookbook.snapshot import Snapshot
from stylekit.lookbook.summary import common_colours

_LIGHTNESS_WEIGHT = 0.4  # against hue, or black against white would always win
_LEAST_COLOUR_DISTANCE = 0.02  # so that shapes still decide among black-and-white photos


def contrasts(snapshot: Snapshot, examples: Sequence[Rows]) -> NDArray[np.float64]:
    """Return how different each two styles look, as (styles, styles), given examples of each.

    That is the distance between their palettes, times that between their mean look vectors.
    """
    looks = np.array([unpack_looks(snapshot.fit.features.looks[rows]).mean(0) for rows in examples])
    with snapshot.database.read_transaction():
        palettes = [
            common_colours(snapshot.outfit(row).analysis.swatches for row in rows)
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
