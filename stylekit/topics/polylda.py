"""Polylingual LDA (Mimno et al., 2009), as Hsiao and Grauman apply it to outfits."""

import json
import math
import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from stylekit.topics.chain import MOST_STYLES, Chain, Mapper
from stylekit.topics.corpus import Corpus, WordNames, check_word_names, split_languages, word_names
from stylekit.topics.inference import draw_styles, infer_theta, log_likelihood

ChainResult = tuple[float, Chain, NDArray[np.float64]]  # likelihood, chain, mean word counts
RandomStateLike = int | np.random.RandomState | np.random.Generator | None

_TRIAL_OUTFITS = 6000
_SWEEPS_PER_SAMPLE = 5
_SWEEPS_PER_PRIOR_UPDATE = 10
_OUTFITS_PER_TASK = 5000


class PolyLDA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A topic model: a style mixture per outfit, a word distribution per style and language.

    With a single language it is plain LDA, the paper's MonoLDA. `X` holds counts, sparse or
    dense: a mapping of language -> (outfits, words), or one matrix, which cross-validation needs.
    After a fit on data frames with string column names, other names or another order are refused.

    Parameters
    ----------
    n_styles : the number of styles, at most 256.
    n_sweeps : Gibbs sweeps per chain. Samples from the second half are averaged.
    n_chains : chains to try; the likeliest is kept. On more than 6,000 outfits they run on a
        subsample, and one chain then goes on from the best over all outfits, for half as many.
    n_jobs : threads. None is 1, -1 is all cores, -2 all but one. The result does not depend on it.
    random_state : an integer gives the same result each time. A RandomState or a Generator is
        drawn from at each fit, and so is NumPy's global state for None.
    alpha, beta : the Dirichlet priors of theta and phi, or their first values if learned.
    learn_priors : whether to learn an alpha per style and a beta per language.
    languages : for one matrix, language -> its number of columns, from the left.

    Attributes
    ----------
    phi_ : language -> (styles, words); each row sums to 1.
    components_ : (styles, all words), the same side by side.
    word_names_ : language -> its column names, for each language that was given with names.
    feature_names_in_ : (all words,), the same side by side, if every language has names.
    alpha_ : (styles,)
    beta_ : language -> float
    log_likelihood_ : log p(words, styles) of the kept chain, averaged over its samples.
    """

    phi_: dict[str, NDArray[np.float32]]
    alpha_: NDArray[np.float32]
    beta_: dict[str, float]
    log_likelihood_: float
    word_names_: WordNames = MappingProxyType({})

    def __init__(
        self,
        n_styles: int = 25,
        n_sweeps: int = 200,
        n_chains: int = 1,
        n_jobs: int | None = 2,
        random_state: RandomStateLike = 0,
        alpha: float = 0.1,
        beta: float = 0.01,
        learn_priors: bool = True,
        languages: Mapping[str, int] | None = None,
    ) -> None:
        self.n_styles = n_styles
        self.n_sweeps = n_sweeps
        self.n_chains = n_chains
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.alpha = alpha
        self.beta = beta
        self.learn_priors = learn_priors
        self.languages = languages

    def fit(
        self,
        X: Any,
        y: None = None,
        *,
        on_sweep: Callable[[float], None] = lambda done: None,
        start: NDArray[np.float32] | None = None,
    ) -> Self:
        """Find the styles in the counts `X`. `y` is not used.

        `on_sweep` is told the share of the work done, and may raise to stop it. With `start`, a
        theta of shape (outfits, styles), one chain sets out from it, and its styles keep their
        columns.
        """
        self._check_settings()
        corpus = Corpus.from_counts(split_languages(X, self.languages))
        if not len(corpus.words):
            raise ValueError("There are no words to find styles in.")
        names = word_names(X, corpus.sizes)
        random, threads = _generator(self.random_state), self._threads()
        trial = corpus
        n_chains = self.n_chains if start is None else 1
        if n_chains > 1 and len(corpus) > _TRIAL_OUTFITS:
            trial = corpus.subset(np.sort(random.choice(len(corpus), _TRIAL_OUTFITS, False)))
        # A chain that goes on from the best trial is warm already, so half the sweeps will do.
        last_sweeps = 0 if trial is corpus else math.ceil(self.n_sweeps / 2)
        work, swept = self.n_sweeps * n_chains * len(trial) + last_sweeps * len(corpus), 0

        def run(chain: Chain, sweeps: int = self.n_sweeps, mapper: Mapper = map) -> ChainResult:
            nonlocal swept
            word_counts, likelihoods = [], []
            for remaining in reversed(range(sweeps)):
                chain.sweep(mapper, 1 if mapper is map else threads)
                warm = remaining < 0.9 * sweeps
                if self.learn_priors and warm and remaining % _SWEEPS_PER_PRIOR_UPDATE == 0:
                    chain.learn_priors()
                if remaining < sweeps / 2 and remaining % _SWEEPS_PER_SAMPLE == 0:
                    word_counts.append(chain.word_counts.copy())
                    if remaining % (4 * _SWEEPS_PER_SAMPLE) == 0:
                        likelihoods.append(chain.log_likelihood())
                swept += len(chain.corpus)
                on_sweep(swept / work)
            return float(np.mean(likelihoods)), chain, np.mean(word_counts, 0, np.float64)

        alpha = np.full(self.n_styles, self.alpha, float)
        beta = np.full(len(corpus.sizes), self.beta, float)
        first = None if start is None else self._initial_styles(start, corpus, random)
        chains = [Chain(trial, alpha, beta, stream, first) for stream in random.spawn(n_chains)]
        with ThreadPoolExecutor(threads) as pool:
            runs = pool.map(run, chains) if n_chains > 1 else [run(chains[0], mapper=pool.map)]
            likelihood, best, word_counts = max(runs, key=lambda result: result[0])
            self._set_fit(likelihood, best, word_counts)
            self.word_names_ = names
            if trial is not corpus:
                theta, phi = self._infer(corpus), self._phi_by_word()
                styles = draw_styles(corpus.starts, corpus.words, phi, theta, random)
                del theta
                last = Chain(corpus, best.alpha, best.beta, random, styles)
                self._set_fit(*run(last, last_sweeps, pool.map))
        return self

    def transform(self, X: Any) -> NDArray[np.float32]:
        """Return theta, (outfits, styles). A row depends on that outfit's words alone.

        A language that is left out counts as unseen. An outfit with no words gets the prior.
        """
        return self._infer(self._corpus(X))

    def score(self, X: Any, y: None = None) -> float:
        """Return the log likelihood of the words, each half under the theta of the other half.

        A theta from the same words would always favour more styles.
        """
        corpus, phi = self._corpus(X), self._phi_by_word()
        first = np.random.default_rng(0).random(len(corpus.words)) < 0.5
        halves = corpus.keep_tokens(first), corpus.keep_tokens(~first)
        return sum(
            log_likelihood(held.starts, held.words, phi, self._infer(seen))
            for seen, held in (halves, halves[::-1])
        )

    def perplexity(self, X: Any) -> float:
        """Return the perplexity per word, from `score`. Lower is better."""
        return float(np.exp(-self.score(X) / max(1, len(self._corpus(X).words))))

    @property
    def components_(self) -> NDArray[np.float32]:
        """Every language's phi side by side, (styles, all words)."""
        return np.hstack(list(self.phi_.values()))

    @property
    def n_features_in_(self) -> int:
        """The number of words in all languages together."""
        return self.components_.shape[1]

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        """The column names of the fit, (all words,), if every language had names."""
        if self.word_names_.keys() != self.phi_.keys():
            raise AttributeError("feature_names_in_ needs a fit on columns that all have names.")
        return np.array([name for words in self.word_names_.values() for name in words], object)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write NumPy's .npz, with nothing pickled. A RandomState or Generator becomes None."""
        check_is_fitted(self, "phi_")
        parameters = self.get_params()
        if isinstance(self.random_state, np.random.RandomState | np.random.Generator):
            parameters["random_state"] = None
        names = json.dumps(dict(self.word_names_))
        about = [parameters, self.beta_, self.log_likelihood_]
        text = json.dumps(about, default=lambda number: number.item())
        with Path(path).open("wb") as file:
            np.savez(file, *self.phi_.values(), alpha=self.alpha_, about=text, word_names=names)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a model that `save` wrote."""
        with np.load(path) as saved:
            parameters, beta, likelihood = json.loads(saved["about"].item())
            model = cls(**parameters)
            model.phi_ = {language: saved[f"arr_{i}"] for i, language in enumerate(beta)}
            model.alpha_, model.beta_, model.log_likelihood_ = saved["alpha"], beta, likelihood
            model.word_names_ = json.loads(str(saved.get("word_names", "{}")))
        return model

    def __sklearn_tags__(self) -> Tags:
        """Tell scikit-learn that counts may be sparse and must not be negative."""
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = []
        return tags

    @property
    def _n_features_out(self) -> int:
        return len(self.alpha_)

    def _corpus(self, X: Any) -> Corpus:
        """Return `X` as a corpus, after checking it against the languages and names of the fit."""
        check_is_fitted(self, "phi_", msg="Call fit first.")
        sizes = {language: phi.shape[1] for language, phi in self.phi_.items()}
        counts = split_languages(X, sizes)
        corpus, names = Corpus.from_counts(counts, sizes), word_names(X, sizes)
        for language in counts:
            check_word_names(language, names.get(language), self.word_names_.get(language))
        return corpus

    def _threads(self) -> int:
        # Joblib would lower a positive number in a worker, where processes cannot start.
        if self.n_jobs is not None and self.n_jobs > 0:
            return self.n_jobs
        return effective_n_jobs(self.n_jobs)

    def _check_settings(self) -> None:
        if not 1 <= self.n_styles <= MOST_STYLES:
            raise ValueError(f"n_styles must be from 1 to {MOST_STYLES}.")
        if self.n_jobs == 0:
            raise ValueError("n_jobs must not be 0. Give None for one thread, or -1 for all cores.")
        for name in ("n_sweeps", "n_chains", "alpha", "beta"):
            if not getattr(self, name) > 0:
                raise ValueError(f"{name} must be above 0.")

    def _initial_styles(
        self, theta: NDArray[np.float32], corpus: Corpus, random: np.random.Generator
    ) -> NDArray[np.uint8]:
        """Draw each token's first style, (tokens,), from its outfit's theta alone."""
        if theta.shape != (len(corpus), self.n_styles):
            raise ValueError("start must have a row per outfit and a column per style.")
        uniform_phi = np.ones((sum(corpus.sizes.values()), self.n_styles), np.float32)
        theta = np.asarray(theta, np.float32)
        return draw_styles(corpus.starts, corpus.words, uniform_phi, theta, random)

    def _set_fit(self, likelihood: float, chain: Chain, word_counts: NDArray[np.float64]) -> None:
        """Set the fitted attributes from a chain and its mean word counts, (words, styles)."""
        self.log_likelihood_ = likelihood
        self.alpha_ = chain.alpha.astype(np.float32)
        self.beta_ = dict(zip(chain.corpus.sizes, chain.beta.tolist(), strict=True))
        self.phi_ = {}
        for language, table in zip(self.beta_, chain.corpus.by_language(word_counts), strict=True):
            smoothed = table.T + self.beta_[language]
            self.phi_[language] = (smoothed / smoothed.sum(1, keepdims=True)).astype(np.float32)

    def _phi_by_word(self) -> NDArray[np.float32]:
        return np.ascontiguousarray(self.components_.T)

    def _infer(self, corpus: Corpus) -> NDArray[np.float32]:
        """Return theta, (outfits, styles), working on blocks of outfits in parallel."""
        phi, alpha = self._phi_by_word(), np.array(self.alpha_)

        def infer_from(first: int) -> NDArray[np.float32]:
            starts = corpus.starts[first : first + _OUTFITS_PER_TASK + 1]
            return infer_theta(starts, corpus.words, phi, alpha)

        with ThreadPoolExecutor(self._threads()) as pool:
            firsts = range(0, max(1, len(corpus)), _OUTFITS_PER_TASK)
            return np.concatenate(list(pool.map(infer_from, firsts)))


def _generator(random_state: RandomStateLike) -> np.random.Generator:
    """Return a new generator, seeded by the integer or by a draw from the given state."""
    if random_state is None:
        random_state = check_random_state(None)
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return np.random.default_rng(int.from_bytes(random_state.bytes(16)))
    return np.random.default_rng(random_state)
