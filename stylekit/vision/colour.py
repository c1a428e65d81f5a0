"""Colour from the pixels under a garment's mask (the paper's figure 5)."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from stylekit.core.analysis import OUTDONE, Part
from stylekit.vision.parser import Parsing

Colours = NDArray[np.uint8]  # (pixels, 3)
Floats = NDArray[np.float32]

LEVELS = 32  # per channel, in the table of colour names

_MOST_PIXELS = 600
_SWATCHES = 3
_ROUNDS = 5
_SAME_COLOUR = 42.0
_LEAST_SWATCH = 0.1
_NAMED_SHARE = 0.25
# Lightness counts half, since folds and shadows change it within one cloth.
_OPPONENTS = np.array([[0.15, 0.3, 0.05], [1, -1, 0], [0.5, 0.5, -1]], np.float32).T


def pixels_of(parsing: Parsing, part: Part) -> Colours:
    """An even sample from inside the part. Its rim is left out, being mixed with what is beside."""
    own = parsing.mask[::2, ::2] == part
    inside = own[1:-1, 1:-1] & own[:-2, 1:-1] & own[2:, 1:-1] & own[1:-1, :-2] & own[1:-1, 2:]
    rows, columns = np.nonzero(np.pad(inside, 1) if inside.sum() > own.sum() / 5 else own)
    step = len(rows) // _MOST_PIXELS + 1
    return parsing.pixels[2 * rows[::step], 2 * columns[::step]]


def distance(first: Floats, second: Floats) -> float:
    return float(np.linalg.norm((first - second) @ _OPPONENTS))


def _cells_of(colours: Colours) -> NDArray[np.int64]:
    """Each colour's row in the table."""
    return (colours // (256 // LEVELS)) @ np.array([LEVELS**2, LEVELS, 1])


def name_colours(rgb: Floats, layers: Mapping[str, Floats]) -> Floats:
    """(colours, names): how likely each name is for a pixel. `rgb` runs from 0 to 1."""
    hidden = np.tanh(describe_colours(rgb) @ layers["colour.hidden"] + layers["colour.offset"])
    odds = np.exp(hidden @ layers["colour.out"])
    return odds / odds.sum(1, keepdims=True)


def describe_colours(rgb: Floats) -> Floats:
    """Lightness, tint, and tint for its lightness, which is what tells navy from black."""
    lightness, tint = rgb.mean(1, keepdims=True), rgb @ _OPPONENTS[:, 1:]
    return np.hstack([4 * lightness - 2, 5 * tint, 2 * tint / (lightness + 0.15)])


def cell_colours() -> Floats:
    """The middle of every cell of the table."""
    return ((np.indices((LEVELS,) * 3).reshape(3, -1).T + 0.5) / LEVELS).astype(np.float32)


def split(colours: Colours) -> list[Colours]:
    """Up to three groups of like pixels, the largest first, by k-means."""
    points = colours @ _OPPONENTS
    centred = points - points.mean(0)
    order = np.argsort(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1], kind="stable")
    centres = points[order[(np.linspace(0.08, 0.92, _SWATCHES) * len(order)).astype(int)]]
    for _ in range(_ROUNDS):
        nearest = ((centres**2).sum(1) - 2 * points @ centres.T).argmin(1)
        members = nearest == np.arange(_SWATCHES)[:, None]
        centres = (members @ points + 1e-3 * centres) / (members.sum(1)[:, None] + 1e-3)
    merged: dict[int, NDArray[np.bool_]] = {}
    for cluster in np.argsort(-members.sum(1), kind="stable").tolist():
        like = (k for k in merged if np.linalg.norm(centres[k] - centres[cluster]) < _SAME_COLOUR)
        into = next(like, cluster)
        merged[into] = members[cluster] | merged.get(into, False)
    kept = sorted((own for own in merged.values() if own.mean() >= _LEAST_SWATCH), key=np.sum)
    return [colours[own] for own in reversed(kept)]


def swatches(groups: Sequence[Colours]) -> list[tuple[str, float]]:
    """("#rrggbb", share) for each group."""
    total = sum(map(len, groups))
    return [
        ("#" + own.mean(0).round().astype(np.uint8).tobytes().hex(), round(len(own) / total, 2))
        for own in groups
    ]


def colour_chances(groups: Sequence[Colours], table: Floats, logits: Floats, plain: bool) -> Floats:
    """For each name, the chance that the garment has that colour, from its pixels and the net.

    A plain garment gets one word at most, and a patterned one a word per large group of pixels.
    """
    shares = np.array([len(own) for own in groups]) / sum(map(len, groups))
    named = np.array([table[_cells_of(own)].mean(0) for own in groups]).clip(1e-5, 1 - 1e-5)
    chances = expit(logits - logits.mean() + logit(shares @ named))
    voters = (shares @ named)[None] if plain else named[shares >= _NAMED_SHARE]
    favourites = (logits + 2 * np.log(voters)).argmax(1)
    return np.where(np.isin(np.arange(len(logits)), favourites), chances, OUTDONE * chances)
