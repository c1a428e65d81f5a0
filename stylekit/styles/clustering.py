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

_SEEN = 0.95  # of the outfits, by each clustering
_SOFTNESS = 0.08  # of its borders, in squared distance
_EVENING_ROUNDS, _LEFT_UNEVEN = 2, 0.2


def cluster(points: Points, number: int, random: np.random.Generator, starts: int = 1) -> KMeans:
    return KMeans(number, n_init=starts, random_state=random.integers(2**31)).fit(points)


@contextmanager
def clustering() -> Iterator[None]:
    """On one thread, whose sums round the same way every time. Equal outfits are no fault."""
    with threadpool_limits(1, "openmp"), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield


def evened(
    lens: Lens, looks: Looks, number: int, random: np.random.Generator, runs: int = 8
) -> Lens:
    """An axis counts for less the more that outfits of one group differ along it."""
    points, weights = lens(looks), np.ones(lens.axes.shape[1])
    for _ in range(_EVENING_ROUNDS):
        seen = lens.scaled(weights)(looks)
        found = (cluster(seen, number, random).labels_ for _ in range(runs))
        spread = sum((points - centres(points, own, number)[own]).var(0) for own in found) + 1e-9
        weights = ((1 - _LEFT_UNEVEN) * spread / np.mean(spread) + _LEFT_UNEVEN) ** -0.5
    return lens.scaled(weights)


def consensus(points: Points, number: int, random: np.random.Generator, runs: int) -> Groups:
    if len(points) <= number:
        return np.arange(len(points))
    votes = []
    for _ in range(runs):
        some = random.permutation(points)[: max(number, round(_SEEN * len(points)))]
        distances = cluster(some, number, random).transform(points)
        votes.append(np.sqrt(softmax(-(distances**2) / _SOFTNESS, axis=1), dtype=np.float32))
    joined = np.hstack(votes)
    joined -= joined.mean(0)
    axes = randomized_svd(joined, 2 * number, n_iter=3, random_state=random.integers(2**31))[2]
    return cluster(joined @ axes.T, number, random, starts=2 + runs // 6).labels_.astype(np.int64)


def centres(points: Points, groups: Groups, number: int) -> Points:
    members = np.eye(number)[groups]
    return members.T @ points / members.sum(0).clip(min=1)[:, None]


_CANDIDATES = (*range(2, 13), 14, 16, 18, 20, 22, 25, 30, 40, 50)
_FEWEST, _MOST = 3, 40
_OUTFITS_PER_STYLE = 25  # at the least, on average
_STARTS = 4
# Gains are the share of the spread within styles that one more style takes away.
_BREAK, _NOISE = 2.5, 0.02
_LEAST_GAIN, _GAIN_OF_ONE_OUTFIT = 0.005, 0.4  # it falls with the root of their number


def choose_number(
    points: Points, outfits: int, random: np.random.Generator, progress: Progress = quiet
) -> int:
    """`points` are some of so many `outfits`.

    Where further styles suddenly gain next to nothing, that is the number. Real wardrobes seldom
    have such a break. Their gains fall smoothly, and styles are added while they are worth it.
    """
    most = int(np.clip(outfits // _OUTFITS_PER_STYLE, _FEWEST, _MOST))
    numbers = np.array([n for n in _CANDIDATES if n <= max(8, 1.25 * most) and n < len(points)])

    def spread(number: int, starts: int = _STARTS) -> float:
        with clustering():
            return float(np.log(cluster(points, number, random, starts).inertia_ + 1e-6))

    spreads = []
    for done, number in enumerate(numbers.tolist()):
        progress("Choosing the number of styles", done, len(numbers))
        spreads.append(spread(number))
    gains = -np.diff(spreads) / np.diff(numbers)
    for at, number in enumerate(numbers[1:-1].tolist()):
        if (later := gains[at + 1 :].max()) < _NOISE and gains[at] > _BREAK * later:
            # It may lie between two candidates, or at one for which k-means was unlucky.
            for fewer in range(numbers[at], number):
                if spread(fewer, 8 * _STARTS) - spreads[at + 1] < _BREAK * later * (number - fewer):
                    return min(fewer, most)
            return min(number, most)
    # One line through the whole curve, since any single gain is too noisy to go by.
    slope = -np.polyfit(np.log(numbers), spreads, 1)[0]
    worth_it = max(_LEAST_GAIN, _GAIN_OF_ONE_OUTFIT / outfits**0.5)
    return int(np.clip(round(slope / worth_it), _FEWEST, most))
