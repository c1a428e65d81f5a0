"""One Markov chain over the styles of all tokens."""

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
_MOST_SHARDS = 8
_MOST_SHARDS_PER_THREAD = 4
_PRIOR_STEPS = 5
_LEAST_PRIOR = 1e-3
_CACHE_LINE = 64


def _aligned_zeros(*shape: int, dtype: type = np.int32) -> NDArray[Any]:
    size = int(np.prod(shape))
    spare: NDArray[Any] = np.zeros(size + _CACHE_LINE // 4, dtype)
    skip = -spare.ctypes.data % _CACHE_LINE // 4
    return spare[skip : skip + size].reshape(shape)


class Chain:
    """`alpha` has an entry per style and `beta` one per language."""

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
        self.styles = (
            random.integers(self.n_styles, size=tokens, dtype=np.uint8)
            if styles is None
            else styles
        )
        self._lanes = (0,) * max(16, 1 << (self.n_styles - 1).bit_length())
        self._language_of_word = corpus.language_of_word
        self._sizes = np.array(list(corpus.sizes.values()))
        self._outfits_of_length = np.bincount(np.diff(corpus.starts))
        n_words = len(self._language_of_word)
        self._counts = _aligned_zeros(n_words + len(beta) + 1, len(self._lanes))
        gibbs.count_words(corpus.words, self.styles, self._counts)
        self._total_languages()
        shards = min(_MOST_SHARDS, 1 << (max(1, tokens // _TOKENS_PER_SHARD).bit_length() - 1))
        self._edges = np.linspace(0, len(corpus), shards + 1).astype(int)
        self._copies = _aligned_zeros(shards, *self._counts.shape)

    @property
    def word_counts(self) -> gibbs.Tallies:
        """(words, styles)."""
        return self._counts[: len(self._language_of_word), : self.n_styles]

    def sweep(self, mapper: Mapper = map, threads: int = 1) -> None:
        """Redraw every token's style once. `mapper` may run shards on so many `threads`."""
        alpha = _aligned_zeros(len(self._lanes), dtype=np.float32)
        alpha[: self.n_styles] = self.alpha
        beta, mass = self.beta.astype(np.float32), (self.beta * self._sizes).astype(np.float32)
        seeds = self.random.integers(2**64, size=len(self._copies), dtype=np.uint64)

        together = int(np.clip(len(seeds) // threads, 1, _MOST_SHARDS_PER_THREAD))

        def sweep_from(first: int) -> None:
            shards = slice(first, first + together)
            counts, edges = self._copies[shards], self._edges[first : first + together + 1]
            counts[:] = self._counts
            gibbs.sweep(
                self._lanes, edges, self.corpus.starts, self.corpus.words, self._language_of_word,
                self.styles, counts, alpha, beta, mass, self.n_styles, seeds[shards],
            )  # fmt: skip
            counts -= self._counts

        list(mapper(sweep_from, range(0, len(seeds), together)))
        for change in self._copies:
            self._counts[:-1] += change[:-1]  # the last row is scratch

    def learn_priors(self) -> None:
        """Move alpha and beta towards their most likely values, by Minka's fixed point."""
        histogram, lengths = self._histogram(), self._outfits_of_length
        sizes = np.arange(len(lengths))
        languages = self._languages()
        alpha, beta = self.alpha, self.beta.copy()
        for _ in range(_PRIOR_STEPS):
            used = (histogram * _rise(digamma, alpha[:, None], sizes)).sum(1)
            alpha = alpha * used / (lengths @ _rise(digamma, alpha.sum(), sizes))
            alpha = alpha.clip(min=_LEAST_PRIOR)
            for language, (cells, totals) in enumerate(languages):
                if len(cells):
                    size, old = self._sizes[language], beta[language]
                    ratio = (
                        _rise(digamma, old, cells).sum() / _rise(digamma, size * old, totals).sum()
                    )
                    beta[language] = max(_LEAST_PRIOR, old * ratio / size)
        self.alpha, self.beta = alpha, beta

    def log_likelihood(self) -> float:
        """log p(words, styles | alpha, beta)."""
        sizes = np.arange(len(self._outfits_of_length))
        total = (self._histogram() * _rise(gammaln, self.alpha[:, None], sizes)).sum()
        total -= self._outfits_of_length @ _rise(gammaln, self.alpha.sum(), sizes)
        for (cells, totals), beta, size in zip(
            self._languages(), self.beta, self._sizes, strict=True
        ):
            total += _rise(gammaln, beta, cells).sum() - _rise(gammaln, size * beta, totals).sum()
        return float(total)

    def _total_languages(self) -> None:
        n_words = len(self._language_of_word)
        for language, counts in enumerate(self.corpus.by_language(self._counts[:n_words])):
            self._counts[n_words + language] = counts.sum(0)

    def _histogram(self) -> NDArray[np.int64]:
        longest = len(self._outfits_of_length) - 1
        return gibbs.count_histogram(self.corpus.starts, self.styles, self.n_styles, longest)

    def _languages(self) -> list[tuple[NDArray[np.float64], NDArray[np.float64]]]:
        """For each language, its counts that are not zero, and its total per style."""
        tables = self.corpus.by_language(self.word_counts.astype(np.float64))
        return [(table[table > 0], table.sum(0)) for table in tables]


def _rise(function: np.ufunc, prior: Any, counts: NDArray[Any]) -> NDArray[np.float64]:
    return function(prior + counts) - function(prior)
