"""Fitting styles with a recipe, and measuring how stable each one is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from stylekit.core.fit import Features
from stylekit.core.looks import Looks
from stylekit.core.ranking import Rows, Theta
from stylekit.core.style import Settings
from stylekit.core.vocabulary import Word
from stylekit.progress import Progress, quiet
from stylekit.styles.clustering import (
    Groups,
    centres,
    choose_k,
    consensus,
    deterministic_kmeans,
    reweight_axes,
)
from stylekit.styles.lens import Lens
from stylekit.styles.matching import overlaps
from stylekit.styles.piece_styles import PieceStyles
from stylekit.styles.recipes import LOOK, FittedRecipe, LookWords, Recipe
from stylekit.topics.polylda import PolyLDA

FREE = -1  # an outfit that may join any new style

_GROUPED_OUTFITS = 4000
_SMOOTHING = np.float32(1e-3)  # so that no style starts at exactly 0
_REPEATS, _SEEN_IN_A_REPEAT = 3, 0.8


@dataclass(frozen=True)
class Effort:
    """How many runs and sweeps a fit spends on each of its steps."""

    evenings: int  # k-means runs in each round of evening out the lens
    clusterings: int  # k-means runs for the consensus
    sweeps: int  # of the sampler, from that consensus
    paper_chains: int  # from a random start
    paper_sweeps: int


FULL, REPEAT = Effort(8, 128, 30, 8, 200), Effort(2, 20, 10, 2, 100)


@dataclass(frozen=True)
class KeptStyles:
    """Earlier styles that are to be found again, in the first columns."""

    count: int
    columns: Groups  # of each outfit, or FREE


def fit_styles(
    features: Features,
    rows: Rows,
    words: Sequence[Word],
    settings: Settings,
    progress: Progress = quiet,
    kept: KeptStyles | None = None,
    effort: Effort | None = None,
) -> FittedRecipe:
    """Fit the recipe that `settings` name to the outfits in `rows`."""
    random, effort = np.random.default_rng(settings.seed), effort or FULL
    kept = kept or KeptStyles(0, np.full(len(rows), FREE))
    one_of_each = np.unique(kept.columns, return_index=True)[1]
    sample = random.permutation(np.union1d(_even_sample(len(rows)), one_of_each))
    looks = features.looks[rows[sample]]
    lens = Lens.fit(looks)
    n_styles = settings.n_styles or choose_k(lens(looks), len(rows), random, progress)
    if settings.n_styles != kept.count:
        n_styles = max(n_styles, kept.count + 1)
    progress("Finding styles", 0, 1)
    if settings.recipe == "paper":
        recipe, lda = Recipe(words, None), paper_sampler(n_styles, settings.seed, effort)
        counts, start = recipe.counts(features, rows), None
        if kept.count:
            lda.n_sweeps, start = REPEAT.sweeps, _start_from(kept, n_styles)  # more would drift
    else:
        kept_in_sample = KeptStyles(kept.count, kept.columns[sample])
        look_words, columns = _look_words(lens, looks, kept_in_sample, n_styles, random, effort)
        recipe = Recipe(words, look_words)
        lda = PolyLDA(n_styles, effort.sweeps, 1, 2, settings.seed)
        counts = recipe.counts(features, rows)
        start = counts[LOOK] @ np.eye(n_styles, dtype=np.float32)[columns] + _SMOOTHING
    lda.fit(counts, on_sweep=lambda done: progress("Finding styles", done, 1), start=start)
    if not recipe.look_words:
        return FittedRecipe(recipe, lda)
    leading = lda.transform({language: of[sample] for language, of in counts.items()}).argmax(1)
    mean_words = lda.phi_[LOOK] @ recipe.look_words.anchors.astype(float)
    return FittedRecipe(
        recipe, lda, PieceStyles.fit(mean_words, features[rows[sample]], leading, words)
    )


def _look_words(
    lens: Lens, looks: Looks, kept: KeptStyles, k: int, random: np.random.Generator, effort: Effort
) -> tuple[LookWords, Groups]:
    """Cluster the looks into `k` styles. Return look words, and the style that each starts in."""
    groups, free = kept.columns.copy(), kept.columns == FREE
    with deterministic_kmeans():
        lens = reweight_axes(lens, looks, k, random, effort.evenings)
        points = lens(looks)
        if k > kept.count:
            new = consensus(points[free], k - kept.count, random, effort.clusterings)
            groups[free] = kept.count + new
    points, groups = points[groups != FREE], groups[groups != FREE]
    look_words = LookWords.around(lens, points, centres(points, groups, k)[groups], k)
    return look_words.calibrated(looks), groups[: len(look_words.anchors)]


def paper_sampler(n_styles: int, seed: int, effort: Effort = FULL) -> PolyLDA:
    """Return an unfitted PolyLDA for the paper's recipe.

    The paper does not give its priors. These did best for it among those that we compared.
    """
    return PolyLDA(
        n_styles,
        effort.paper_sweeps,
        effort.paper_chains,
        random_state=seed,
        alpha=0.3,
        beta=0.5,
        learn_priors=False,
    )


def stabilities(
    fitted: FittedRecipe,
    features: Features,
    rows: Rows,
    settings: Settings,
    progress: Progress = quiet,
) -> list[float]:
    """Return the share of each gallery that refits find again.

    A refit has another seed, and goes without a fifth of the outfits.
    """
    random, scores = np.random.default_rng(settings.seed), []
    sample = features[rows[_even_sample(len(rows))]]
    theta = fitted.theta(sample)
    size = max(theta.shape[1], round(_SEEN_IN_A_REPEAT * len(sample)))
    for done in range(_REPEATS):
        progress("Checking that the styles hold", done, _REPEATS)
        other = replace(settings, n_styles=theta.shape[1], seed=int(random.integers(2**31)))
        subsample = random.permutation(len(sample))[:size]
        again = fit_styles(sample, subsample, fitted.recipe.words, other, effort=REPEAT)
        scores.append(overlaps(theta, again.theta(sample)))
    return np.mean(scores, axis=0).round(2).tolist()


def _even_sample(count: int) -> Rows:
    """Return evenly spaced rows: enough to go by, and the same ones for every seed."""
    return np.linspace(0, count - 1, min(count, _GROUPED_OUTFITS)).round().astype(np.int64)


def _start_from(kept: KeptStyles, n_styles: int) -> Theta:
    """Return an (outfits, styles) start: an outfit's kept style, or else all the new ones."""
    assigned, columns = kept.columns[:, None], np.arange(n_styles)
    allowed = np.where(assigned == FREE, columns >= kept.count, columns == assigned)
    return allowed.astype("f4") + _SMOOTHING
