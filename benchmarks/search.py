"""hnswlib against exact search, on a million planted thetas of which a fifth are identical.

python -m benchmarks.search
"""

import time

import numpy as np

from benchmarks.common import show
from stylekit.browse.search import StyleSearch

OUTFITS, STYLES, WORDS, ALPHA = 1_000_000, 25, 30, 0.08
QUERIES, RESULTS = 300, 20


def main() -> None:
    random = np.random.default_rng(0)
    # As inference gives them: expected counts plus the prior, so many are all but equal.
    mixtures = random.dirichlet(np.full(STYLES, ALPHA), OUTFITS + QUERIES)
    theta = ((WORDS * mixtures + ALPHA) / (WORDS + STYLES * ALPHA)).astype(np.float32)
    theta, fresh = theta[:OUTFITS], theta[OUTFITS:]
    theta[: OUTFITS // 5] = theta[random.integers(20, size=OUTFITS // 5)]
    start = time.perf_counter()
    search = StyleSearch.build(theta)
    built, roots = time.perf_counter() - start, np.sqrt(theta)
    cases = {
        "new outfits": (fresh, None),
        "stored outfits, a fifth identical": (theta[random.integers(OUTFITS, size=QUERIES)], None),
        "filter that allows 50%": (fresh, random.random(OUTFITS) < 0.5),
        "filter that allows 1%": (fresh, random.random(OUTFITS) < 0.01),
        "filter that allows one other style": (fresh[:30], theta.argmax(1) == 0),
    }
    rows = []
    for name, (queries, allowed) in cases.items():
        found, times = [], []
        for find in (search.nearest, search.nearest_exactly):
            start = time.perf_counter()
            found.append([find(query, RESULTS, allowed) for query in queries])
            times.append((time.perf_counter() - start) / len(queries) * 1000)
        hits = [
            roots[ours] @ root >= (roots[exact] @ root).min() - 1e-6
            for root, ours, exact in zip(np.sqrt(queries), *found, strict=True)
        ]
        rows.append([name, float(np.mean(hits)), *times, f"{times[1] / times[0]:.1f}"])
    header = ["queries", f"recall@{RESULTS}", "ours, ms", "exact, ms", "times faster"]
    show(f"{OUTFITS:,} outfits; the index took {built:.0f} s to build", header, rows)


if __name__ == "__main__":
    main()
