"""Moving a rough mask's edge onto the photo's own edge, by colour and contrast.

The method is GrabCut's (Rother, Kolmogorov and Blake, 2004): a colour model for each side, a
cut that prefers strong edges, then a soft border. The cut minimises weighted total variation,
which needs only NumPy and has none of a graph cut's stair steps.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from stylekit.photos.mixtures import colour_features, log_density

Mask = NDArray[np.bool_]
Floats = NDArray[np.float32]

_ROUNDS = 2  # of fitting the colours and cutting
_STEPS = 40  # of the solver in each round
_MAX_EVIDENCE = 4.0  # the log odds that one pixel's colour may give
_CLEAR_EVIDENCE = 2.5  # from this mean along the edge, colours tell the two sides apart
_EDGE_COST = 8.0  # per pixel of outline through flat colour, in the same units
_STRONG_EDGE = 0.1  # the share of that cost which is left on the strongest edge
_MIN_ISLAND = 0.1  # of the largest island; the far shoe of a pair is larger
_MIN_HOLE = 0.01  # of the mask's area
_SAME_COLOUR = 12  # levels of 255
_MAX_GAPS = 3  # one between the legs, or one under each arm; more are stripes


def snap(photo: Image.Image, rough: Mask, reach: float) -> Floats:
    """Return the opacity (height, width) of what a rough mask marks in an RGB photo.

    The mask covers the photo at a lower resolution. Its edge may be off by `reach` of its pixels.
    """
    if rough.all():
        return np.ones(photo.size[::-1], np.float32)
    small = np.asarray(photo.resize(rough.shape[::-1], Image.Resampling.HAMMING), np.float32)
    gaps, stripes = _gaps_and_stripes(small, rough)
    rough = rough & ~gaps
    level = _cut(small, rough, stripes.astype(np.float32) - gaps, reach)
    found = level > 0.5
    # A print in the colours of the surroundings is no hole.
    kept = tidy(~_connected_to(~found, ~rough))
    if kept.sum() < rough.sum() / 2:  # the mask is too thin or small to learn its colours from
        level = rough.astype(np.float32)
    else:
        level = np.where(kept == found, level, kept)
    opacity = _soft_edge(photo, small, level)
    shape = tidy(opacity > 0.5)  # softening can pinch off a speck
    return np.where(ndimage.minimum_filter(shape, 5), 1, opacity * ndimage.maximum_filter(shape, 5))


def tidy(mask: Mask) -> Mask:
    """Return a mask without its specks and pin-holes."""
    islands, _ = ndimage.label(mask, np.ones((3, 3)))
    areas = np.bincount(islands.ravel())
    areas[0] = 0
    mask = mask & (areas >= _MIN_ISLAND * areas.max())[islands]
    holes, _ = ndimage.label(np.pad(~mask, 1, constant_values=True))
    is_pinhole = np.bincount(holes.ravel()) < _MIN_HOLE * mask.sum()
    is_pinhole[holes[0, 0]] = False  # the outside
    return mask | is_pinhole[holes[1:-1, 1:-1]]


def without_halo(photo: Image.Image, opacity: Floats) -> Image.Image:
    """Return the photo in RGBA. Its rim, which is mixed with the backdrop, takes inner colours."""
    pixels = np.array(photo)
    alpha = np.rint(255 * opacity).astype(np.uint8)
    solid = ndimage.minimum_filter(opacity, 3) > 0.9
    rim = np.nonzero((alpha > 0) & ~solid)
    sums = np.zeros((len(rim[0]), 4), np.float32)
    padded = np.pad(np.dstack([pixels, np.ones_like(solid)]) * solid[..., None], [[3], [3], [0]])
    for down, across in np.ndindex(7, 7):
        weight = 1 / (1 + (down - 3) ** 2 + (across - 3) ** 2) ** 2
        sums += np.float32(weight) * padded[rim[0] + down, rim[1] + across]
    # A thin strap has no inner colour, and keeps its own.
    pixels[rim] = np.rint((sums[:, :3] + 1e-4 * pixels[rim]) / (sums[:, 3:] + 1e-4))
    pixels[alpha == 0] = 0  # so that the file does not carry the rest of the photo
    return Image.fromarray(np.dstack([pixels, alpha]))


def _connected_to(mask: Mask, seeds: Mask) -> Mask:
    """Return those islands of a mask that hold a seed."""
    islands, _ = ndimage.label(mask)
    return mask & np.isin(islands, np.unique(islands[seeds]))


def _gaps_and_stripes(pixels: Floats, rough: Mask) -> tuple[Mask, Mask]:
    """Find where a plain backdrop's colour runs into a mask, and return it as gaps or as stripes.

    A gap between legs runs deep, and would teach the piece's colour model the backdrop's colour.
    """
    nothing, outside = np.zeros_like(rough), pixels[~rough][::5]
    colour = np.median(outside, axis=0)
    if np.quantile(np.abs(outside - colour).max(axis=1), 0.6) > _SAME_COLOUR:  # not plain
        return nothing, nothing
    light = np.clip(pixels @ colour / (colour @ colour + 1), 0.6, 1.02)  # gaps lie in shadow
    similar = np.linalg.norm(pixels - light[..., None] * colour, axis=2) < _SAME_COLOUR
    if similar[rough].mean() > 0.35:  # white on white
        return nothing, nothing
    # A white sole is not between two parts of its shoe, so it is not taken for a shadow.
    flanked = ndimage.grey_closing(np.pad(rough & ~similar, 20), 25)[20:-20, 20:-20]
    gaps = rough & flanked & _connected_to(similar | ~rough, ~rough)
    deep, _ = ndimage.label(gaps & ndimage.minimum_filter(rough, 9))
    is_striped = (np.bincount(deep.ravel())[1:] > 8).sum() > _MAX_GAPS
    return (nothing, gaps) if is_striped else (gaps, nothing)


def _cut(pixels: Floats, rough: Mask, known: Floats, reach: float) -> Floats:
    """Return a level from 0 to 1 for each pixel, which is above a half in the piece.

    `known` is 1 where a pixel is known to be of the piece, -1 where it is not, and else 0.
    """
    inward, outward = ndimage.distance_transform_edt(rough), ndimage.distance_transform_edt(~rough)
    depth = (np.where(rough, inward - 0.5, 0.5 - outward) / reach).astype(np.float32)
    # The mask's vote, as log odds. It outweighs any colour from 1.7 times the reach.
    prior = depth + depth**3 / 2 + _MAX_EVIDENCE * known
    near, band = depth > -3, np.abs(depth) < 1
    contrast = np.zeros_like(depth)
    contrast[:, :-1] += np.square(np.diff(pixels, axis=1)).sum(axis=2)
    contrast[:-1] += np.square(np.diff(pixels, axis=0)).sum(axis=2)
    flatness = np.exp(-contrast / (contrast[band].mean() + 10))
    cost = _STRONG_EDGE + (1 - _STRONG_EDGE) * flatness

    features, level = colour_features(pixels), rough.astype(np.float32)
    piece = depth >= min(0.5, depth.max() / 2)
    around = near & (depth <= max(-0.5, depth.min() / 2))
    for _ in range(_ROUNDS):
        if not (piece.any() and around.any()):
            break
        odds = log_density(features, piece) - log_density(features, around)
        evidence = np.clip(odds, -_MAX_EVIDENCE, _MAX_EVIDENCE)
        # Where colours say little, a costly outline would only round corners and drop sleeves.
        weight = _EDGE_COST * np.clip(np.abs(evidence[band]).mean() / _CLEAR_EVIDENCE, 0.1, 1)
        level = _minimise_variation(level, (prior + evidence) / weight, cost)
        piece = ndimage.minimum_filter(level, 3) > 0.5
        around = near & (ndimage.maximum_filter(level, 3) < 0.5)
    return level


def _minimise_variation(level: Floats, gain: NDArray[np.floating], cost: Floats) -> Floats:
    """Lower the sum of cost * |gradient of level| - gain * level (Chambolle and Pock, 2011)."""
    step, dual_step = 0.25, 0.5  # it converges if their product is at most 1/8
    gain = gain.astype(np.float32)
    across, down, ahead = np.zeros_like(level), np.zeros_like(level), level
    for _ in range(_STEPS):
        across[:, :-1] += dual_step * (ahead[:, 1:] - ahead[:, :-1])
        down[:-1] += dual_step * (ahead[1:] - ahead[:-1])
        shrink = cost / np.maximum(cost, np.sqrt(across * across + down * down))
        across *= shrink
        down *= shrink
        push = gain + across + down
        push[:, 1:] -= across[:, :-1]
        push[1:] -= down[:-1]
        moved = np.clip(level + step * push, 0, 1, dtype=np.float32)
        level, ahead = moved, moved + (moved - level)
    return level


def _soft_edge(photo: Image.Image, small: Floats, level: Floats) -> Floats:
    """Enlarge a cut to the photo's size, as an opacity with an anti-aliased edge.

    A border pixel is read as a mix of the colours on its two sides, as far as those differ.
    """
    smooth = Image.fromarray(ndimage.gaussian_filter(level, 1))
    opacity = np.array(smooth.resize(photo.size, Image.Resampling.BILINEAR))
    border = np.nonzero((opacity > 0.03) & (opacity < 0.97))
    rows, columns = (
        ((places + 0.5) * level.shape[axis] / opacity.shape[axis]).astype(int)
        for axis, places in enumerate(border)
    )
    inner, inner_variance = _local_colour(small, level > 0.5, rows, columns)
    outer, outer_variance = _local_colour(small, level <= 0.5, rows, columns)
    distance = np.square(inner - outer).sum(axis=1)
    mix = ((np.asarray(photo)[border] - outer) * (inner - outer)).sum(axis=1) / (distance + 1e-3)
    trust = distance / (distance + 4 * (inner_variance + outer_variance) + 100)
    opacity[border] += trust * (np.clip(mix, 0, 1) - opacity[border])
    return np.clip(2.5 * (ndimage.gaussian_filter(opacity, 1) - 0.5) + 0.5, 0, 1)


def _local_colour(
    pixels: Floats, side: Mask, rows: NDArray[np.intp], columns: NDArray[np.intp]
) -> tuple[Floats, Floats]:
    """Return the mean colour (n, 3) and variance (n,) of one side of a cut, near n places."""
    weights = np.where(ndimage.minimum_filter(side, 3), 1, 0.02 * side).astype(np.float32)
    moments = np.stack([np.ones_like(weights), *pixels.transpose(2, 0, 1), (pixels**2).sum(2)])
    sums = ndimage.uniform_filter(moments * weights, (1, 7, 7))[:, rows, columns].T
    means = sums / np.maximum(sums[:, :1], 1e-4)
    return means[:, 1:4], np.maximum(0, means[:, 4] - np.square(means[:, 1:4]).sum(axis=1))
