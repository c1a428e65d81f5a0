"""One Markov chain of the Gibbs sampler, over the styles of all tokens."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma, gammaln

from stylekit.topics import gibbs
from stylekit.topics.corpus import Corpus

Mapper = Callable[[Callable[[int], None], Iterable[int]], Iterable[None]]

MOST_STYLES = 256

# A large corpus is swept in shards, each against its own copy of the counts (Newman et al.'s
# AD-LDA). Their number depends on the corpus alone, so the result is the same on any machine.
_TOKENS_PER_SHARD = 40_000
_MAX_SHARDS = 8
_MAX_SHARDS_PER_THREAD = 4
_PRIOR_STEPS = 5
_MIN_PRIOR = 1e-3
_CACHE_LINE = 64


def _aligned_zeros(*shape: int, dtype: type = np.int32) -> NDArray[Any]:
    """Return zeros that start on a cache line. `dtype` must be 4 bytes wide."""
    size = int(np.prod(shape))
    buffer: NDArray[Any] = np.zeros(size + _CACHE_LINE // 4, dtype)
    skip = -buffer.ctypes.data % _CACHE_LINE // 4
    return buffer[skip : skip + size].reshape(shape)


class Chain:
    """The sampler's state: a style for each token, the counts that follow, and the priors.

    `alpha` is (styles,) and `beta` is (languages,). `styles` is (tokens,), and random by default.
    """

    def __init__(
        self,
        corpus: Corpus,
        alpha: NDArray[np.float64],
        beta: NDArray[np.float64],
        random: np.random.Generator,
        styles: NDArray[np.uint8] | None = None,
    ) -> None:
        self.corpus, self.alpha, self.beta, self.random = corpus, alpha, beta, random
        self.n_styles = len(alpha)
        tokens = len(corpus.words)
        if styles is None:
            styles = random.integers(self.n_styles, size=tokens, dtype=np.uint8)
        self.styles = styles
        self._lanes = (0,) * max(16, 1 << (self.n_styles - 1).bit_length())
        self._language_of_word = corpus.language_of_word
        self._sizes = np.array(list(corpus.sizes.values()))
        self._outfits_of_length = np.bincount(np.diff(corpus.starts))
        n_words = len(self._language_of_word)
        self._counts = _aligned_zeros(n_words + len(beta) + 1, len(self._lanes))
        gibbs.count_words(corpus.words, self.styles, self._counts)
        for language, counts in enumerate(corpus.by_language(self._counts[:n_words])):
            self._counts[n_words + language] = counts.sum(0)  # a row of totals for each language
        shards = min(_MAX_SHARDS, 1 << (max(1, tokens // _TOKENS_PER_SHARD).bit_length() - 1))
        self._edges = np.linspace(0, len(corpus), shards + 1).astype(int)
        self._copies = _aligned_zeros(shards, *self._counts.shape)

    @property
    def word_counts(self) -> gibbs.CountTable:
        """The number of tokens of each word in each style, (words, styles)."""
        return self._counts[: len(self._language_of_word), : self.n_styles]

    def sweep(self, mapper: Mapper = map, threads: int = 1) -> None:
        """Redraw every token's style once. `mapper` may run shards on so many `threads`."""
        alpha = _aligned_zeros(len(self._lanes), dtype=np.float32)
        alpha[: self.n_styles] = self.alpha
        beta, mass = self.beta.astype(np.float32), (self.beta * self._sizes).astype(np.float32)
        seeds = self.random.integers(2**64, size=len(self._copies), dtype=np.uint64)

        shards_per_task = int(np.clip(len(seeds) // threads, 1, _MAX_SHARDS_PER_THREAD))

        def sweep_from(first: int) -> None:
            shards = slice(first, first + shards_per_task)
            counts, edges = self._copies[shards], self._edges[first : first + shards_per_task + 1]
            counts[:] = self._counts
            gibbs.sweep(
                self._lanes, edges, self.corpus.starts, self.corpus.words, self._language_of_word,
                self.styles, counts, alpha, beta, mass, self.n_styles, seeds[shards],
            )  # fmt: skip
            counts -= self._counts

        list(mapper(sweep_from, range(0, len(seeds), shards_per_task)))
        for change in self._copies:
            self._counts[:-1] += change[:-1]  # the last row is scratch

    def learn_priors(self) -> None:
        """Move alpha and beta towards their most likely values, by Minka's fixed point."""
        histogram, lengths = self._histogram(), self._outfits_of_length
        sizes = np.arange(len(lengths))
        languages = self._language_counts()
        alpha, beta = self.alpha, self.beta.copy()
        for _ in range(_PRIOR_STEPS):
            used = (histogram * _rise(digamma, alpha[:, None], sizes)).sum(1)
            alpha = alpha * used / (lengths @ _rise(digamma, alpha.sum(), sizes))
            alpha = alpha.clip(min=_MIN_PRIOR)
            for language, (cells, totals) in enumerate(languages):
                if len(cells):
                    size, old = self._sizes[language], beta[language]
                    ratio = _rise(digamma, old, cells).sum()
                    ratio /= _rise(digamma, size * old, totals).sum()
                    beta[language] = max(_MIN_PRIOR, old * ratio / size)
        self.alpha, self.beta = alpha, beta

    def log_likelihood(self) -> float:
        """Return log p(words, styles | alpha, beta)."""
        sizes = np.arange(len(self._outfits_of_length))
        total = (self._histogram() * _rise(gammaln, self.alpha[:, None], sizes)).sum()
        total -= self._outfits_of_length @ _rise(gammaln, self.alpha.sum(), sizes)
        languages = zip(self._language_counts(), self.beta, self._sizes, strict=True)
        for (cells, totals), beta, size in languages:
            total += _rise(gammaln, beta, cells).sum() - _rise(gammaln, size * beta, totals).sum()
        return float(total)

    def _histogram(self) -> NDArray[np.int64]:
        longest = len(self._outfits_of_length) - 1
        return gibbs.count_histogram(self.corpus.starts, self.styles, self.n_styles, longest)

    def _language_counts(self) -> list[tuple[NDArray[np.float64], NDArray[np.float64]]]:
        """Return, for each language, its counts that are not zero and its total per style."""
        tables = self.corpus.by_language(self.word_counts.astype(np.float64))
        return [(table[table > 0], table.sum(0)) for table in tables]


def _rise(function: np.ufunc, prior: Any, counts: NDArray[Any]) -> NDArray[np.float64]:
    """Return how much `function` grows when `counts` are added to the prior."""
    return function(prior + counts) - function(prior)
