"""False findings in random splits of the sample, and how often a planted difference is found.

python -m benchmarks.comparing
"""

from collections import defaultdict

import numpy as np
from scipy.stats import false_discovery_control

from benchmarks.common import show
from stylekit import Collection
from stylekit.comparing.statistics import FALSE_DISCOVERY_RATE
from stylekit.comparing.survey import Difference, Survey
from stylekit.core.ranking import Rows
from stylekit.filters.buckets import NO_GROUP

SPLITS, PLANTS, GROUP, POINTS = 200, 600, 300, 0.15
METHODS = ("Ours", "Unweighted Benjamini-Hochberg", "No correction")


def found(rows: list[Difference]) -> list[np.ndarray]:
    """For each method, a flag per row."""
    p = np.array([row.p for row in rows])
    return [
        np.array([r.is_finding for r in rows]),
        false_discovery_control(p) < FALSE_DISCOVERY_RATE,
        p < FALSE_DISCOVERY_RATE,
    ]


def main() -> None:
    book, random = Collection().lookbook(), np.random.default_rng(0)
    theta, bits, everyone = (
        book.theta[book.shown],
        book.features.word_bits[book.shown],
        len(book.shown),
    )

    def compared(first: Rows, second: Rows) -> list[Difference]:
        group_of = np.full(everyone, NO_GROUP)
        group_of[first], group_of[second] = 0, 1
        return Survey(book.styles, theta, book.words, bits, group_of, 2).differences([0], [1])

    table = []
    for sizes in (
        (everyone // 2, everyone - everyone // 2),
        (GROUP, GROUP),
        (30, everyone - 30),
        (20, 20),
    ):
        orders = (random.permutation(everyone) for _ in range(SPLITS))
        splits = (compared(order[: sizes[0]], order[-sizes[1] :]) for order in orders)
        rates = np.mean([[own.any() for own in found(rows)] for rows in splits], 0)
        table.append([f"{sizes[0]:,} and {sizes[1]:,}", *rates])
    show(f"Of {SPLITS} random splits, the share with any finding", ["groups", *METHODS], table)

    # The second group has the feature as often as the sample does, and the first 15 points more.
    # Counts are drawn, so the difference that is seen varies as a real one would.
    whole = Survey(book.styles, theta, book.words, bits, np.zeros(everyone, int), 1)
    usual = whole.counts[:, 0] / everyone
    enough = np.flatnonzero(
        (whole.counts[:, 0] >= 1.3 * GROUP * (2 * usual + POINTS)) & (usual < 0.75)
    )
    hits = defaultdict(list)
    for at in random.choice(enough, PLANTS):
        feature = whole.features[at]
        has, lacks = (
            random.permutation(np.flatnonzero(whole.has(feature) == has)) for has in (True, False)
        )
        a, b = random.binomial(GROUP, [usual[at] + POINTS, usual[at]])
        rows = compared(
            np.append(has[:a], lacks[: GROUP - a]),
            np.append(has[::-1][:b], lacks[::-1][: GROUP - b]),
        )
        place = [row.feature for row in rows].index(feature)
        band = "under 10%" if usual[at] < 0.1 else "10 to 25%" if usual[at] < 0.25 else "over 25%"
        for key in ("all", f"{feature.kind}s", f"usually {band}"):
            hits[key].append([own[place] for own in found(rows)])
    title = (
        f"Share found of {POINTS:.0%} planted on one of {len(enough)} features, groups of {GROUP}"
    )
    show(
        title,
        ["features", "trials", *METHODS],
        [[k, len(v), *np.mean(v, 0)] for k, v in sorted(hits.items())],
    )


if __name__ == "__main__":
    main()
