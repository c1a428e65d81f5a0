"""Fitting a recipe's styles, and choosing how many there are."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylekit.core.evidence import Evidence
from stylekit.core.ranking import Theta
from stylekit.core.vocabulary import Word
from stylekit.progress import Progress
from stylekit.styles.look_words import LookWords
from stylekit.styles.pairing import pair_styles
from stylekit.styles.recipes import FittedRecipe, Recipe

Rows = NDArray[np.int64]

_CANDIDATES = (3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 25, 30, 40)
_OUTFITS_PER_STYLE = 25  # at the least, on average
_TRIAL_OUTFITS = 3000
_TRIAL_SWEEPS = 80
_SETTLING_SWEEPS = 10  # with more, styles that are found again drift from what they were
_TRIALS = 4
_STABLE = 0.7  # the mean cosine between the matching styles of two trials
_TINY = 0.3  # of an average gallery
_CLOSE_ENOUGH = 0.03  # of the best prediction's gain over having no styles
_TELLING_GAIN = 0.05
_NOISE = 0.005  # in the gain
_SMOOTHING = 20  # words per style


@dataclass(frozen=True)
class Trial:
    n_styles: int
    stability: float
    smallest: float  # gallery, as a share of the average one, in the chain that did best
    gain: float  # in predicting the bottom half from the top half, in log likelihood per word


def fit_styles(
    evidence: Evidence,
    rows: Rows,
    words: Sequence[Word],
    recipe_name: str,
    n_styles: int | None,
    seed: int,
    progress: Progress,
    start: Theta | None = None,
) -> FittedRecipe:
    """Styles of the outfits in `rows`. Without `n_styles`, the number is chosen from them.

    With `start`, their theta under earlier styles, those styles are found again in this evidence.
    """
    random = np.random.default_rng(seed)
    few = evidence[random.permutation(rows)[:_TRIAL_OUTFITS]]
    recipe = Recipe(words, LookWords.fit(few.looks, random) if recipe_name == "default" else None)
    n_styles = n_styles or choose(list(try_numbers(few, recipe, seed, progress)))
    recipe = recipe.for_styles(n_styles)
    progress("Finding styles", 0, 1)
    sampler = recipe.sampler(n_styles, seed)
    if start is not None:
        sampler.n_sweeps = _SETTLING_SWEEPS
    lda = sampler.fit(
        recipe.counts(evidence, rows), lambda done: progress("Finding styles", done, 1), start=start
    )
    return FittedRecipe(recipe, lda)


def choose(trials: Sequence[Trial]) -> int:
    """A number whose styles are stable, have no tiny gallery and predict about as well as any.

    Where tops do foretell bottoms, it is the fewest styles that capture this. In real street
    wear they hardly do, and then it is the most, since finer styles are better to browse.
    """
    sound = [trial for trial in trials if trial.stability >= _STABLE and trial.smallest >= _TINY]
    if not sound:
        return max(trials, key=lambda trial: trial.stability).n_styles
    best = max(trial.gain for trial in sound)
    good = [t.n_styles for t in sound if t.gain >= best - max(_NOISE, _CLOSE_ENOUGH * best)]
    return min(good) if best >= _TELLING_GAIN else max(good)


def try_numbers(
    outfits: Evidence, recipe: Recipe, seed: int, progress: Progress
) -> Iterator[Trial]:
    """For each number, short chains that each hold another part of the outfits back."""
    most = max(_CANDIDATES[0], len(outfits) // _OUTFITS_PER_STYLE)
    candidates = [number for number in _CANDIDATES if number <= most]
    with ThreadPoolExecutor(2) as pool:
        for done, n_styles in enumerate(candidates):
            progress("Choosing the number of styles", done, len(candidates))
            yield (trial := _try(outfits, recipe.for_styles(n_styles), n_styles, seed, pool))
            if trial.smallest < _TINY / 2:  # more styles would only be emptier
                break


def _try(
    outfits: Evidence, recipe: Recipe, n_styles: int, seed: int, pool: ThreadPoolExecutor
) -> Trial:
    everyone = np.arange(len(outfits))
    counts = recipe.counts(outfits, everyone)
    # Global and look words repeat the bottom half, and so do a dress's upper words.
    lower = [word for word in recipe.words if word.region == "lower"]
    one_piece = counts["lower"] @ np.array(
        [
            word.group == "article" and word._replace(region="upper") in recipe.words
            for word in lower
        ],
        int,
    )

    def run(part: int) -> tuple[NDArray[np.float32], float, int]:
        held = everyone % _TRIALS == part
        seen = {language: own[~held] for language, own in counts.items()}
        lda = recipe.sampler(n_styles, seed + part, 1, _TRIAL_SWEEPS).fit(seen)
        from_top = lda.transform({top: counts[top] for top in ("outer", "upper")})
        # The table is made from the same partial view that it is tested on, so it is calibrated.
        taught, tested = ~held & (one_piece == 0), held & (one_piece == 0)
        usual = counts["lower"][taught].sum(0) + 0.5
        usual /= usual.sum()
        table = from_top[taught].T @ counts["lower"][taught] + _SMOOTHING * usual
        lift = np.log(from_top[tested] @ (table / table.sum(1, keepdims=True)) / usual)
        hidden = counts["lower"][tested].toarray()
        return lda.transform(counts), float((hidden * lift).sum()), int(hidden.sum())

    thetas, gains, tokens = zip(*pool.map(run, range(_TRIALS)), strict=True)
    agreement = [pair_styles(thetas[part - 1], thetas[part])[2].mean() for part in range(_TRIALS)]
    smallest = [np.bincount(theta.argmax(1), minlength=n_styles).min() for theta in thetas]
    return Trial(
        n_styles,
        float(np.mean(agreement)),
        float(max(smallest)) * n_styles / len(outfits),
        sum(gains) / max(1, sum(tokens)),
    )
