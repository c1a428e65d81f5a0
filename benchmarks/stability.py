"""Whether other seeds find the same styles, and whether the sample's names are true.

python -m benchmarks.stability
"""

import itertools
import time
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.common import show
from benchmarks.labelled import LabelledCollection
from stylekit import Collection, PolyLDA, Settings
from stylekit.core.ranking import Theta
from stylekit.evaluation.baselines import lensed_kmeans
from stylekit.lookbook import Lookbook
from stylekit.styles.fitting import fit_styles, stabilities
from stylekit.styles.matching import agreement
from stylekit.styles.phrases import phrases_of

SEEDS = range(5)


def agreed(thetas: Sequence[Theta]) -> str:
    each = [agreement(*pair) for pair in itertools.combinations(thetas, 2)]
    return f"{np.mean(each):.3f} (least {min(each):.2f})"


def rows_for(lookbook: Lookbook, asked: int | None) -> Iterator[list[object]]:
    features, words = lookbook.stored_fit.features[lookbook.shown], lookbook.model.words
    everyone, start, fits = np.arange(len(features)), time.perf_counter(), []
    for settings in (Settings(asked, seed) for seed in SEEDS):
        fits.append(fit_styles(features, everyone, words, settings))
        stabilities(fits[-1], features, everyone, settings)
    spent = (time.perf_counter() - start) / len(SEEDS)
    numbers = [len(fitted.lda.alpha_) for fitted in fits]
    name = f"{lookbook.name}, {asked or 'chosen number'}"
    yield [name, "Latent Look", numbers, agreed([fit.theta(features) for fit in fits]), spent]
    parts = (
        np.sort(np.random.default_rng(s).permutation(everyone)[len(everyone) // 10 :])
        for s in SEEDS
    )
    fewer = [
        fit_styles(features, rows, words, Settings(asked, s)).theta(features)
        for s, rows in enumerate(parts)
    ]
    yield [
        name,
        "the same, each without another tenth",
        [t.shape[1] for t in fewer],
        agreed(fewer),
        "",
    ]
    counts, start = fits[0].recipe.counts(features, everyone), time.perf_counter()
    PolyLDA(numbers[0], 200, 8).fit(counts)
    yield [name, "the sampler alone: 8 chains from chance", "", "", time.perf_counter() - start]
    clusters = [lensed_kmeans(features.looks, numbers[0], seed)(features.looks) for seed in SEEDS]
    yield [name, "k-means through our lens", "", agreed(clusters), ""]


def main() -> None:
    four, sample = LabelledCollection("styles4").collection.lookbook(), Collection().lookbook()
    rows = [
        *rows_for(four, 4),
        *rows_for(four, None),
        *rows_for(sample, None),
        *rows_for(sample, 12),
    ]
    show(
        "Top styles that two seeds agree on",
        ["photos", "method", "styles", "agreement", "seconds"],
        rows,
    )
    names = []
    for style in sample.styles:
        holds = sample.galleries.name_holds(style, sample.gallery(style))
        states = phrases_of(tuple(sample.words)).stated_by(style.name)
        truth = [float(holds.mean()), f"{holds[:12].sum()}"] if states else ["", ""]
        names.append([style.name, style.size, style.stability, *truth])
    show("The sample", ["name", "outfits", "stability", "true of", "of the first 12"], names)
    print(f"\n{len(sample.unstyled)} of {len(sample.shown):,} outfits fit no style.")


if __name__ == "__main__":
    main()
