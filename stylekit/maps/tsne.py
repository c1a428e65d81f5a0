"""t-SNE for a few thousand points, quick enough to run while a page loads.

Each point is drawn to its nearest neighbours, and repelled by all others. The repulsion is summed
on a grid, as a convolution by FFT. Places are complex numbers, x + iy.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Complex = NDArray[np.complex64]

_MOST_NEIGHBOURS = 90
_EDGES = 90_000  # the most neighbours of all points together, which bounds the time of a step
_LONGEST_STEP, _NOISE = 2.0, 0.02
# The grid's spacing. A coarser one lines small clusters up along its axes.
_CELL = 0.3
_CELLS_STEP = 16  # a grid's side is a multiple of this, which suits the FFT


def embed(points: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return (points, 2) places for (points, dimensions) vectors, which are not all the same."""
    sources, targets, weights = _affinities(points)
    starts, places = np.searchsorted(sources, np.arange(len(points))), _first_places(points)
    random = np.random.default_rng(0)
    # Clusters form under a strong attraction, and then spread. Few points have room to spread far.
    phases = (60, 12, 0.5), (140, min(1, len(points) / 1200) ** 0.25, 0.8)
    for steps, exaggeration, momentum in phases:
        # Nothing else would part equal places, to which the first phase can shrink a cluster.
        places += random.normal(0, _NOISE, (len(places), 2)) @ [1, 1j]
        velocity = np.zeros_like(places)
        for _ in range(steps):
            gaps = places[targets] - places[sources]
            pulls = np.add.reduceat(gaps * (weights / (1 + gaps.real**2 + gaps.imag**2)), starts)
            force = exaggeration * pulls + _repulsion(places)
            velocity = momentum * velocity + len(points) / exaggeration * force
            velocity /= np.maximum(1, np.abs(velocity) / _LONGEST_STEP)
            places += velocity
    return np.column_stack([places.real, places.imag])


def _affinities(
    points: NDArray[np.float32],
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float32]]:
    """Return the sources, in order, targets and weights of the symmetric neighbour graph."""
    count = len(points)
    neighbours = min(count - 1, _MOST_NEIGHBOURS, _EDGES // count)
    distances = (points**2).sum(1) / 2 - points @ points.T  # less a constant for each row
    np.fill_diagonal(distances, np.inf)
    rows = np.arange(count)[:, None]
    nearest = np.argpartition(distances, neighbours)[:, :neighbours]
    shares = _gaussians(distances[rows, nearest], perplexity=neighbours / 3)
    edges, codes = np.unique([rows * count + nearest, nearest * count + rows], return_inverse=True)
    weights = np.bincount(codes.ravel(), np.tile(shares.ravel(), 2)) / (2 * count)
    return edges // count, edges % count, weights.astype(np.float32)


def _gaussians(distances: NDArray[np.float32], perplexity: float) -> NDArray[np.float32]:
    """Turn each row of squared distances into probabilities of this perplexity, by bisection."""
    distances = distances - distances.min(1, keepdims=True)
    precisions = 1 / distances.mean(1, keepdims=True).clip(min=1e-6)
    for halving in range(10):
        shares = np.exp(-precisions * distances)
        totals = shares.sum(1, keepdims=True)
        shares /= totals
        entropies = np.log(totals) + precisions * (shares * distances).sum(1, keepdims=True)
        precisions *= np.exp(np.sign(entropies - np.log(perplexity)) * 4 / 2**halving)
    return shares


def _first_places(points: NDArray[np.float32]) -> Complex:
    """Return the first two principal components, shrunk."""
    centred = points - points.mean(0)
    flat = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -2:]
    return (0.1 / flat.std() * flat @ [1j, 1]).astype(np.complex64)


def _repulsion(places: Complex) -> Complex:
    """Return the repulsive part of t-SNE's gradient, for each place."""
    x, y = (places.real - places.real.min()) / _CELL, (places.imag - places.imag.min()) / _CELL
    # Twice the extent, so that the convolution does not wrap round.
    side = _CELLS_STEP * (1 + int(2 * (max(x.max(), y.max()) + 2)) // _CELLS_STEP)
    (across, left), (down, top) = np.modf(x), np.modf(y)
    # Each point is shared among the four corners of its cell.
    corners = (left * side + top).astype(int) + np.array([[0], [1], [side], [side + 1]])
    shares = np.array([a * b for a in (1 - across, across) for b in (1 - down, down)])
    density = np.bincount(corners.ravel(), shares.ravel(), side * side).astype(np.float32)
    spectrum = np.fft.fft2(density.reshape(side, side), norm="ortho")
    similarity, force = _kernels(side)
    total = (similarity * (spectrum.real**2 + spectrum.imag**2)).sum()  # by Parseval's theorem
    field = np.fft.ifft2(force * spectrum, norm="ortho").ravel()
    return (shares * field[corners]).sum(0) / total


@lru_cache(maxsize=2)
def _kernels(side: int) -> tuple[NDArray[np.float32], Complex]:
    """Return the spectra of Student's kernel and of its force, on a square grid."""
    offsets = np.fft.fftfreq(side, 1 / (side * _CELL))
    gaps = offsets[:, None] + 1j * offsets
    kernel = 1 / (1 + np.abs(gaps) ** 2)
    force = np.fft.fft2(gaps * kernel**2)
    return np.fft.fft2(kernel).real.astype(np.float32), force.astype(np.complex64)
