"""How many styles there are."""

import numpy as np

from stylekit.progress import Progress, quiet
from stylekit.styles.clustering import cluster, clustering
from stylekit.styles.lens import Points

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
