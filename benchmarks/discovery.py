"""How well the styles that are found match the labels of three sets, beside k-means.

python -m benchmarks.discovery

`styles4` has four noisy labels of unstated origin, `dresses` seven, and the catalogue's `usage`
three.
"""

from collections import defaultdict

import numpy as np

from benchmarks.common import cache, show
from benchmarks.labelled import STYLE_SETS, LabelledCollection, Scores
from stylekit.core.style import Settings
from stylekit.core.vocabulary import load_vocabulary
from stylekit.evaluation import metrics, protocol
from stylekit.evaluation.baselines import Vectors, lensed_kmeans, soft_kmeans
from stylekit.evaluation.labelled import whole_photo_vectors
from stylekit.locations import datasets
from stylekit.photos.decoding import digest_of
from stylekit.progress import quiet
from stylekit.styles.fitting import fit_styles
from stylekit.styles.lens import directions, unit_vectors

DRAWS = 100


def memberships(name: str, data: LabelledCollection) -> dict[str, list[Vectors]]:
    """Fit every method with each seed, and with as many styles as there are labels."""
    features, rows, number = data.features, np.flatnonzero(data.found), len(data.names)
    paths = [datasets() / name / path for path in data.paths]
    files = {digest_of(path.read_bytes()): path for path in paths}
    kept, moods = directions()
    vectors: dict[str, Scores] = {
        "k-means through our lens, not evened": data.lensed,
        "k-means, the lens's moods alone": unit_vectors(
            (data.looks - data.looks[rows].mean(0)) @ kept @ moods
        ),
        "k-means, our look vector": data.looks,
        "k-means, SigLIP 2": whole_photo_vectors("siglip", files, cache(name), quiet),
    }
    runs, words = defaultdict(list), load_vocabulary().words
    for seed in protocol.SEEDS:
        fitted = fit_styles(features, rows, words, Settings(number, seed))
        runs[protocol.OURS].append(fitted.theta(features))
        runs[protocol.LENSED].append(
            lensed_kmeans(features.looks[rows], number, seed)(features.looks)
        )
        for method, points in vectors.items():
            runs[method].append(
                soft_kmeans(points[rows].astype("f4"), number, seed)(points.astype("f4"))
            )
    return runs


def main() -> None:
    """Print each set's avg. max AP, and our lead over its best baseline with an interval."""
    scores, leads, random = defaultdict(list), [], np.random.default_rng(0)
    for name in STYLE_SETS:
        data = LabelledCollection(name)
        runs, labels = memberships(name, data), data.labels[:, None] == data.names
        for method, by_seed in runs.items():
            each = [metrics.average_max_precision(run, labels) for run in by_seed]
            scores[method].append(float(np.mean(each)))
        best = max(runs.keys() - {protocol.OURS}, key=lambda method: scores[method][-1])
        draws = []
        for draw in range(DRAWS):  # of photos, and a seed in turn
            photos = random.integers(len(labels), size=len(labels))
            ours, theirs = (
                metrics.average_max_precision(by_seed[draw % len(by_seed)][photos], labels[photos])
                for by_seed in (runs[protocol.OURS], runs[best])
            )
            draws.append(ours - theirs)
        leads.append([scores[protocol.OURS][-1] - scores[best][-1], *draws])
    cells = [
        "{:+.3f} ({:+.2f} to {:+.2f})".format(lead, *np.percentile(draws, [2.5, 97.5]))
        for lead, *draws in (*leads, np.mean(leads, 0))
    ]
    rows = [[method, *each, float(np.mean(each))] for method, each in scores.items()]
    rows.append(["Our lead over each set's best", *cells])
    show("Avg. max AP, the mean of 5 seeds", ["method", *STYLE_SETS, "mean"], rows)


if __name__ == "__main__":
    main()
