"""Clustering the looks, to choose the number of styles and a start for the sampler.

One clustering, like one chain, ends in any of many optima. Their consensus hardly varies.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from stylekit.core.looks import Looks
from stylekit.progress import Progress, quiet
from stylekit.styles.lens import Lens, Points

Groups = NDArray[np.int64]  # a number per outfit

_SUBSAMPLE = 0.95  # of the outfits, by each clustering
_TEMPERATURE = 0.08  # of its borders, in squared distance
_EVENING_ROUNDS, _LEFT_UNEVEN = 2, 0.6

_CANDIDATES = (*range(2, 13), 14, 16, 18, 20, 22, 25, 30, 40, 50)  # numbers of styles
_MIN_STYLES, _MAX_STYLES = 3, 40
_OUTFITS_PER_STYLE = 25  # at the least, on average
_STARTS = 4
# Gains are the share of the spread within styles that one more style takes away.
_BREAK, _NOISE = 2.5, 0.02
_MIN_GAIN, _GAIN_OF_ONE_OUTFIT = 0.004, 0.32  # it falls with the root of their number


def _kmeans(points: Points, k: int, random: np.random.Generator, starts: int = 1) -> KMeans:
    """Fit k-means to (outfits, dimensions) points."""
    return KMeans(k, n_init=starts, random_state=random.integers(2**31)).fit(points)


@contextmanager
def deterministic_kmeans() -> Iterator[None]:
    """Cluster on one thread, whose sums always round alike, with no warning of equal outfits."""
    with threadpool_limits(1, "openmp"), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield


def reweight_axes(
    lens: Lens, looks: Looks, k: int, random: np.random.Generator, runs: int = 8
) -> Lens:
    """Rescale a lens, so that an axis counts less the more that one cluster varies along it."""
    points, weights = lens(looks), np.ones(lens.axes.shape[1])
    for _ in range(_EVENING_ROUNDS):
        scaled = lens.scaled(weights)(looks)
        labelings = (_kmeans(scaled, k, random).labels_ for _ in range(runs))
        residuals = (points - centres(points, labels, k)[labels] for labels in labelings)
        spread = sum(residual.var(0) for residual in residuals) + 1e-9
        weights = ((1 - _LEFT_UNEVEN) * spread / np.mean(spread) + _LEFT_UNEVEN) ** -0.5
    return lens.scaled(weights)


def consensus(points: Points, k: int, random: np.random.Generator, runs: int) -> Groups:
    """Return each point's cluster, (outfits,), by the consensus of `runs` runs of k-means."""
    if len(points) <= k:
        return np.arange(len(points))
    votes = []
    for _ in range(runs):
        subsample = random.permutation(points)[: max(k, round(_SUBSAMPLE * len(points)))]
        distances = _kmeans(subsample, k, random).transform(points)
        votes.append(np.sqrt(softmax(-(distances**2) / _TEMPERATURE, axis=1), dtype=np.float32))
    joined = np.hstack(votes)
    joined -= joined.mean(0)
    axes = randomized_svd(joined, 2 * k, n_iter=3, random_state=random.integers(2**31))[2]
    return _kmeans(joined @ axes.T, k, random, starts=2 + runs // 6).labels_.astype(np.int64)


def centres(points: Points, groups: Groups, k: int) -> Points:
    """Return the mean of each group's points, (k, dimensions)."""
    members = np.eye(k)[groups]
    return members.T @ points / members.sum(0).clip(min=1)[:, None]


def choose_k(
    points: Points, outfits: int, random: np.random.Generator, progress: Progress = quiet
) -> int:
    """Choose the number of styles for so many `outfits`, of which `points` are a sample.

    Where further styles suddenly gain next to nothing, that is the number. Real wardrobes seldom
    have such a break. Their gains fall smoothly, and styles are added while they are worth it.
    """
    most = int(np.clip(outfits // _OUTFITS_PER_STYLE, _MIN_STYLES, _MAX_STYLES))
    ks = np.array([n for n in _CANDIDATES if n <= max(8, 1.25 * most) and n < len(points)])

    def spread(k: int, starts: int = _STARTS) -> float:
        with deterministic_kmeans():
            return float(np.log(_kmeans(points, k, random, starts).inertia_ + 1e-6))

    spreads = []
    for done, k in enumerate(ks.tolist()):
        progress("Choosing the number of styles", done, len(ks))
        spreads.append(spread(k))
    gains = -np.diff(spreads) / np.diff(ks)
    for index, k in enumerate(ks[1:-1].tolist()):
        if (later := gains[index + 1 :].max()) < _NOISE and gains[index] > _BREAK * later:
            # It may lie between two candidates, or at one for which k-means was unlucky.
            for fewer in range(ks[index], k):
                if spread(fewer, 8 * _STARTS) - spreads[index + 1] < _BREAK * later * (k - fewer):
                    return min(fewer, most)
            return min(k, most)
    # One line through the whole curve, since any single gain is too noisy to go by.
    slope = -np.polyfit(np.log(ks), spreads, 1)[0]
    worth_it = max(_MIN_GAIN, _GAIN_OF_ONE_OUTFIT / outfits**0.5)
    return int(np.clip(round(slope / worth_it), _MIN_STYLES, most))
