"""Polylingual LDA (Mimno et al., 2009), as Hsiao and Grauman apply it to outfits."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stylekit.topics.chain import MOST_STYLES, Chain, Mapper
from stylekit.topics.corpus import Corpus, Counts
from stylekit.topics.inference import draw_styles, infer_theta

Outcome = tuple[float, Chain, NDArray[np.float64]]  # likelihood, chain, mean word counts

_TRIAL_OUTFITS = 6000
_SWEEPS_PER_SAMPLE = 5
_SWEEPS_PER_PRIOR_UPDATE = 10
_OUTFITS_PER_TASK = 5000


class PolyLDA:
    """One style mixture per outfit, and one word distribution per style and language.

    With a single language it is plain LDA, the paper's MonoLDA.

    Parameters
    ----------
    n_styles : the number of styles, at most 256.
    n_sweeps : Gibbs sweeps per chain. Samples from the second half are averaged.
    n_chains : chains to try; the likeliest is kept. On more than 6,000 outfits they run on a
        subsample, and one chain then goes on from the best over all outfits, for half as many.
    n_jobs : threads. The result does not depend on it.
    random_state : the seed. The same seed gives the same result.
    alpha, beta : the Dirichlet priors of theta and phi, or their first values if learned.
    learn_priors : whether to learn an alpha per style and a beta per language.

    Attributes
    ----------
    phi_ : language -> (styles, words); each row sums to 1.
    alpha_ : (styles,)
    beta_ : language -> float
    log_likelihood_ : log p(words, styles) of the kept chain, averaged over its samples.
    """

    phi_: dict[str, NDArray[np.float32]]
    alpha_: NDArray[np.float32]
    beta_: dict[str, float]
    log_likelihood_: float

    def __init__(
        self,
        n_styles: int = 25,
        n_sweeps: int = 200,
        n_chains: int = 1,
        n_jobs: int = 2,
        random_state: int | None = 0,
        alpha: float = 0.1,
        beta: float = 0.01,
        learn_priors: bool = True,
    ) -> None:
        self.n_styles = n_styles
        self.n_sweeps = n_sweeps
        self.n_chains = n_chains
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.alpha = alpha
        self.beta = beta
        self.learn_priors = learn_priors

    def fit(
        self,
        counts: Counts,
        on_sweep: Callable[[float], None] = lambda done: None,
        *,
        start: NDArray[np.float32] | None = None,
    ) -> Self:
        """Find styles in `counts`: language -> (outfits, words), sparse or dense.

        `on_sweep` is told the share of the work done, and may raise to stop it. With `start`, a
        theta of these outfits, one chain sets out from it, and its styles keep their columns.
        """
        self._check_settings()
        corpus = Corpus.from_counts(counts)
        if not len(corpus.words):
            raise ValueError("There are no words to find styles in.")
        random = np.random.default_rng(self.random_state)
        trial = corpus
        n_chains = self.n_chains if start is None else 1
        if n_chains > 1 and len(corpus) > _TRIAL_OUTFITS:
            trial = corpus.subset(np.sort(random.choice(len(corpus), _TRIAL_OUTFITS, False)))
        # A chain that goes on from the best trial is warm already, so half the sweeps will do.
        last_sweeps = -(-self.n_sweeps // 2) * (trial is not corpus)
        work, swept = self.n_sweeps * n_chains * len(trial) + last_sweeps * len(corpus), 0

        def run(chain: Chain, sweeps: int = self.n_sweeps, mapper: Mapper = map) -> Outcome:
            nonlocal swept
            word_counts, likelihoods = [], []
            for left in reversed(range(sweeps)):
                chain.sweep(mapper, 1 if mapper is map else self.n_jobs)
                warm = left < 0.9 * sweeps
                if self.learn_priors and warm and left % _SWEEPS_PER_PRIOR_UPDATE == 0:
                    chain.learn_priors()
                if left < sweeps / 2 and left % _SWEEPS_PER_SAMPLE == 0:
                    word_counts.append(chain.word_counts.copy())
                    if left % (4 * _SWEEPS_PER_SAMPLE) == 0:
                        likelihoods.append(chain.log_likelihood())
                swept += len(chain.corpus)
                on_sweep(swept / work)
            return float(np.mean(likelihoods)), chain, np.mean(word_counts, 0, np.float64)

        priors = np.full(self.n_styles, self.alpha, float), np.full(len(counts), self.beta, float)
        first = None if start is None else self._styles_from(start, corpus, random)
        chains = [Chain(trial, *priors, own, first) for own in random.spawn(n_chains)]
        with ThreadPoolExecutor(self.n_jobs) as pool:
            runs = pool.map(run, chains) if n_chains > 1 else [run(chains[0], mapper=pool.map)]
            likelihood, best, word_counts = max(runs, key=lambda result: result[0])
            self._keep(likelihood, best, word_counts)
            if trial is not corpus:
                theta, phi = self._infer(corpus), self._phi_by_word()
                styles = draw_styles(corpus.starts, corpus.words, phi, theta, random)
                del theta
                last = Chain(corpus, best.alpha, best.beta, random, styles)
                self._keep(*run(last, last_sweeps, pool.map))
        return self

    def transform(self, counts: Counts) -> NDArray[np.float32]:
        """Theta, (outfits, styles). A row depends on that outfit's words alone.

        A language that is left out counts as unseen. An outfit with no words gets the prior.
        """
        if not hasattr(self, "phi_"):
            raise ValueError("Call fit before transform.")
        sizes = {language: phi.shape[1] for language, phi in self.phi_.items()}
        return self._infer(Corpus.from_counts(counts, sizes))

    def fit_transform(self, counts: Counts) -> NDArray[np.float32]:
        return self.fit(counts).transform(counts)

    def _check_settings(self) -> None:
        if not 1 <= self.n_styles <= MOST_STYLES:
            raise ValueError(f"n_styles must be from 1 to {MOST_STYLES}.")
        for name in ("n_sweeps", "n_chains", "n_jobs", "alpha", "beta"):
            if not getattr(self, name) > 0:
                raise ValueError(f"{name} must be above 0.")

    def _styles_from(
        self, theta: NDArray[np.float32], corpus: Corpus, random: np.random.Generator
    ) -> NDArray[np.uint8]:
        if theta.shape != (len(corpus), self.n_styles):
            raise ValueError("start must have a row per outfit and a column per style.")
        any_word = np.ones((sum(corpus.sizes.values()), self.n_styles), np.float32)
        return draw_styles(corpus.starts, corpus.words, any_word, theta.astype(np.float32), random)

    def _keep(self, likelihood: float, chain: Chain, word_counts: NDArray[np.float64]) -> None:
        self.log_likelihood_ = likelihood
        self.alpha_ = chain.alpha.astype(np.float32)
        self.beta_ = dict(zip(chain.corpus.sizes, chain.beta.tolist(), strict=True))
        self.phi_ = {}
        for language, table in zip(self.beta_, chain.corpus.by_language(word_counts), strict=True):
            smoothed = table.T + self.beta_[language]
            self.phi_[language] = (smoothed / smoothed.sum(1, keepdims=True)).astype(np.float32)

    def _phi_by_word(self) -> NDArray[np.float32]:
        return np.ascontiguousarray(np.hstack(list(self.phi_.values())).T)

    def _infer(self, corpus: Corpus) -> NDArray[np.float32]:
        phi, alpha = self._phi_by_word(), np.array(self.alpha_)

        def infer_from(first: int) -> NDArray[np.float32]:
            starts = corpus.starts[first : first + _OUTFITS_PER_TASK + 1]
            return infer_theta(starts, corpus.words, phi, alpha)

        with ThreadPoolExecutor(self.n_jobs) as pool:
            firsts = range(0, max(1, len(corpus)), _OUTFITS_PER_TASK)
            return np.concatenate(list(pool.map(infer_from, firsts)))
