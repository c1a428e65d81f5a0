"""Colour from the pixels under a garment's mask (the paper's figure 5)."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from stylekit.core.analysis import ACCEPTED, JUST_REJECTED, Part
from stylekit.vision import Float32s
from stylekit.vision.parser import Parsing

Colours = NDArray[np.uint8]  # (pixels, 3)

LEVELS = 32  # per channel, in the table of colour names

_MAX_PIXELS = 600
_SWATCHES = 3
_KMEANS_ROUNDS = 5
_SAME_COLOUR = 42.0
_MIN_SWATCH = 0.1
_NAMED_SHARE, _CLEAR = 0.25, 0.55
_NET_WEIGHT, _PIXEL_WEIGHT = 0.5, 0.45  # each under 1, since both have seen the same cloth
# Lightness counts half, since folds and shadows change it within one cloth.
_OPPONENTS = np.array([[0.15, 0.3, 0.05], [1, -1, 0], [0.5, 0.5, -1]], np.float32).T


def pixels_of(parsing: Parsing, part: Part) -> Colours:
    """Return an even sample of the part's pixels, (pixels, 3).

    Its rim is left out, being mixed with what is beside it.
    """
    mask = parsing.mask[::2, ::2] == part
    inside = mask[1:-1, 1:-1] & mask[:-2, 1:-1] & mask[2:, 1:-1] & mask[1:-1, :-2] & mask[1:-1, 2:]
    rows, columns = np.nonzero(np.pad(inside, 1) if inside.sum() > mask.sum() / 5 else mask)
    step = len(rows) // _MAX_PIXELS + 1
    return parsing.pixels[2 * rows[::step], 2 * columns[::step]]


def distance(first: Float32s, second: Float32s) -> float:
    """Return the distance between two RGB colours, (3,), in opponent colour space."""
    return float(np.linalg.norm((first - second) @ _OPPONENTS))


def _cells_of(colours: Colours) -> NDArray[np.int64]:
    """Return each colour's row in the table of colour names."""
    return (colours // (256 // LEVELS)) @ np.array([LEVELS**2, LEVELS, 1])


def name_colours(rgb: Float32s, layers: Mapping[str, Float32s]) -> Float32s:
    """Return each name's probability, (colours, names), for `rgb` (colours, 3) from 0 to 1."""
    hidden = np.tanh(colour_features(rgb) @ layers["colour.hidden"] + layers["colour.offset"])
    odds = np.exp(hidden @ layers["colour.out"])
    return odds / odds.sum(1, keepdims=True)


def colour_features(rgb: Float32s) -> Float32s:
    """Return the colour namer's inputs, (colours, 5).

    They are lightness, tint, and tint for its lightness, which is what tells navy from black.
    """
    lightness, tint = rgb.mean(1, keepdims=True), rgb @ _OPPONENTS[:, 1:]
    return np.hstack([4 * lightness - 2, 5 * tint, 2 * tint / (lightness + 0.15)])


def cell_colours() -> Float32s:
    """Return the colour in the middle of every cell of the table, (cells, 3), from 0 to 1."""
    return ((np.indices((LEVELS,) * 3).reshape(3, -1).T + 0.5) / LEVELS).astype(np.float32)


def cluster_colours(colours: Colours) -> list[Colours]:
    """Split pixels by k-means into up to three groups of like colour, the largest first."""
    points = colours @ _OPPONENTS
    centred = points - points.mean(0)
    order = np.argsort(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1], kind="stable")
    centres = points[order[(np.linspace(0.08, 0.92, _SWATCHES) * len(order)).astype(int)]]
    for _ in range(_KMEANS_ROUNDS):
        nearest = ((centres**2).sum(1) - 2 * points @ centres.T).argmin(1)
        members = nearest == np.arange(_SWATCHES)[:, None]
        centres = (members @ points + 1e-3 * centres) / (members.sum(1)[:, None] + 1e-3)
    merged: dict[int, NDArray[np.bool_]] = {}
    for cluster in np.argsort(-members.sum(1), kind="stable").tolist():
        like = (k for k in merged if np.linalg.norm(centres[k] - centres[cluster]) < _SAME_COLOUR)
        into = next(like, cluster)
        merged[into] = members[cluster] | merged.get(into, False)
    kept = sorted((mask for mask in merged.values() if mask.mean() >= _MIN_SWATCH), key=np.sum)
    return [colours[mask] for mask in reversed(kept)]


def swatches(groups: Sequence[Colours]) -> list[tuple[str, float]]:
    """Return ("#rrggbb", share) for each group of pixels."""
    total = sum(map(len, groups))
    return [
        ("#" + group.mean(0).round().astype(np.uint8).tobytes().hex(), round(len(group) / total, 2))
        for group in groups
    ]


def colour_probabilities(
    groups: Sequence[Colours], table: Float32s, logits: Float32s, plain: bool
) -> Float32s:
    """Return the probability that a garment has each named colour, (names,).

    It combines the net's `logits`, (names,), with the names that `table`, (cells, names), gives to
    the pixels. A plain garment always gets one word, even if it lies between two. A patterned one
    gets a word for each large group of pixels whose colour is clear.
    """
    shares = np.array([len(group) for group in groups]) / sum(map(len, groups))
    named = np.array([table[_cells_of(group)].mean(0) for group in groups]).clip(min=1e-5)
    probabilities = softmax(_NET_WEIGHT * logits + _PIXEL_WEIGHT * np.log(shares @ named))
    is_said = probabilities == probabilities.max()
    if not plain:
        by_group = softmax(_NET_WEIGHT * logits + np.log(named[shares >= _NAMED_SHARE]), axis=1)
        is_said = (by_group >= _CLEAR).any(0) | (probabilities >= _CLEAR)
    return np.where(
        is_said, ACCEPTED + (1 - ACCEPTED) * probabilities, JUST_REJECTED * probabilities
    )
