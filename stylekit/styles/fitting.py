"""Finding styles with a recipe, and seeing how firmly each is found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from stylekit.core.fit import Features
from stylekit.core.looks import Looks
from stylekit.core.ranking import Rows, Theta
from stylekit.core.style import Settings
from stylekit.core.vocabulary import Word
from stylekit.progress import Progress, quiet
from stylekit.styles.clustering import Groups, centres, choose_number, clustering, consensus, evened
from stylekit.styles.lens import Lens
from stylekit.styles.matching import overlaps
from stylekit.styles.recipes import LOOK, FittedRecipe, LookWords, Recipe
from stylekit.topics.polylda import PolyLDA

FREE = -1  # an outfit that may join any new style

_GROUPED_OUTFITS = 4000
_TRACE = np.float32(1e-3)
_REPEATS, _SEEN_IN_A_REPEAT = 3, 0.8


@dataclass(frozen=True)
class Effort:
    evenings: int
    clusterings: int
    sweeps: int  # from their consensus
    paper_chains: int  # from chance
    paper_sweeps: int


FULL, REPEAT = Effort(8, 128, 30, 8, 200), Effort(2, 20, 10, 2, 100)


@dataclass(frozen=True)
class Kept:
    """Earlier styles that are to be found again, in the first columns."""

    count: int
    columns: Groups  # of each outfit, or FREE


def fit_styles(
    features: Features,
    rows: Rows,
    words: Sequence[Word],
    settings: Settings,
    progress: Progress = quiet,
    kept: Kept | None = None,
    effort: Effort | None = None,
) -> FittedRecipe:
    """Styles of the outfits in `rows`."""
    random, effort = np.random.default_rng(settings.seed), effort or FULL
    kept = kept or Kept(0, np.full(len(rows), FREE))
    one_of_each = np.unique(kept.columns, return_index=True)[1]
    few = random.permutation(np.union1d(_spread_over(len(rows)), one_of_each))
    lens = Lens.fit(looks := features.looks[rows[few]])
    n_styles = settings.n_styles or choose_number(lens(looks), len(rows), random, progress)
    n_styles = max(n_styles, kept.count + (settings.n_styles != kept.count))
    progress("Finding styles", 0, 1)
    if settings.recipe == "paper":
        recipe, lda = Recipe(words, None), paper_sampler(n_styles, settings.seed, effort)
        counts, start = recipe.counts(features, rows), None
        if kept.count:
            lda.n_sweeps, start = REPEAT.sweeps, _start_from(kept, n_styles)  # more would drift
    else:
        few_kept = Kept(kept.count, kept.columns[few])
        look_words, columns = _look_words(lens, looks, few_kept, n_styles, random, effort)
        recipe, lda = (
            Recipe(words, look_words),
            PolyLDA(n_styles, effort.sweeps, 1, 2, settings.seed),
        )
        counts = recipe.counts(features, rows)
        start = counts[LOOK] @ np.eye(n_styles, dtype=np.float32)[columns] + _TRACE
    lda.fit(counts, on_sweep=lambda done: progress("Finding styles", done, 1), start=start)
    return FittedRecipe(recipe, lda)


def _look_words(
    lens: Lens, looks: Looks, kept: Kept, n_styles: int, random: np.random.Generator, effort: Effort
) -> tuple[LookWords, Groups]:
    """They come with the style that each word starts in."""
    groups, free = kept.columns.copy(), kept.columns == FREE
    with clustering():
        points = (lens := evened(lens, looks, n_styles, random, effort.evenings))(looks)
        if n_styles > kept.count:
            new = consensus(points[free], n_styles - kept.count, random, effort.clusterings)
            groups[free] = kept.count + new
    points, groups = points[groups != FREE], groups[groups != FREE]
    look_words = LookWords.around(lens, points, centres(points, groups, n_styles)[groups], n_styles)
    return look_words.knowing(looks), groups[: len(look_words.anchors)]


def paper_sampler(n_styles: int, seed: int, effort: Effort = FULL) -> PolyLDA:
    """The paper does not give its priors. These did best for it among those that we compared."""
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
    """How much of each gallery comes back, with other seeds and without a fifth of the outfits."""
    random, found = np.random.default_rng(settings.seed), []
    few = features[rows[_spread_over(len(rows))]]
    theta = fitted.theta(few)
    seen = max(theta.shape[1], round(_SEEN_IN_A_REPEAT * len(few)))
    for done in range(_REPEATS):
        progress("Checking that the styles hold", done, _REPEATS)
        other = replace(settings, n_styles=theta.shape[1], seed=int(random.integers(2**31)))
        some = random.permutation(len(few))[:seen]
        again = fit_styles(few, some, fitted.recipe.words, other, effort=REPEAT)
        found.append(overlaps(theta, again.theta(few)))
    return np.mean(found, axis=0).round(2).tolist()


def _spread_over(count: int) -> Rows:
    """Enough outfits to go by, and the same ones for every seed."""
    return np.linspace(0, count - 1, min(count, _GROUPED_OUTFITS)).round().astype(np.int64)


def _start_from(kept: Kept, n_styles: int) -> Theta:
    own, columns = kept.columns[:, None], np.arange(n_styles)
    return np.where(own == FREE, columns >= kept.count, columns == own).astype("f4") + _TRACE
