"""Corpora drawn from known styles, for tests and benchmarks of the sampler."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


@dataclass(frozen=True)
class Planted:
    counts: dict[str, sparse.csr_array]
    phi: dict[str, NDArray[np.float64]]
    theta: NDArray[np.float64]


def plant(
    n_outfits: int,
    alpha: NDArray[np.float64],
    languages: Mapping[str, tuple[int, int]],
    beta: float = 0.05,
    seed: int = 0,
) -> Planted:
    """`languages` gives each language's number of words, and its tokens per outfit."""
    random = np.random.default_rng(seed)
    theta = random.dirichlet(alpha, n_outfits)
    counts, phis = {}, {}
    for language, (size, length) in languages.items():
        phi = phis[language] = random.dirichlet(np.full(size, beta), len(alpha))
        tokens = random.multinomial(length, theta)
        outfits = [np.repeat(np.arange(n_outfits, dtype=np.int32), own) for own in tokens.T]
        words = [random.choice(size, len(own), p=p) for own, p in zip(outfits, phi, strict=True)]
        cells = np.concatenate(outfits), np.concatenate(words).astype(np.int32)
        ones = np.ones(n_outfits * length, np.int32)
        counts[language] = sparse.csr_array((ones, cells), shape=(n_outfits, size))
    return Planted(counts, phis, theta)
