"""Inference of outfits' style mixtures under fixed styles, one outfit at a time."""

import numba
import numpy as np
from numpy.typing import NDArray

_MAX_ROUNDS = 60
_TOLERANCE = 1e-3
_CHUNK = 100_000


@numba.njit(nogil=True, cache=True, error_model="numpy")
def infer_theta(
    starts: NDArray[np.int64],
    words: NDArray[np.int32],
    phi: NDArray[np.float32],
    alpha: NDArray[np.float32],
) -> NDArray[np.float32]:
    """Return each outfit's style mixture, (outfits, styles), given `phi` (words, styles).

    `words` holds all outfits' word ids in one run, and outfit i has those from `starts[i]` to
    `starts[i + 1]`.

    This is the sampler's update with expected counts in place of draws (Asuncion et al.'s CVB0), so
    it is deterministic. All tokens move together, so the order of the words does not matter.
    """
    n_styles = len(alpha)
    theta = np.empty((len(starts) - 1, n_styles), np.float32)
    weights, updated = np.empty(n_styles, np.float32), np.empty(n_styles, np.float32)
    for outfit in range(len(theta)):
        tokens = words[starts[outfit] : starts[outfit + 1]]
        shares = np.zeros((len(tokens), n_styles), np.float32)
        weights[:] = alpha + np.float32(len(tokens) / n_styles)
        for _ in range(_MAX_ROUNDS):
            updated[:] = alpha
            for token in range(len(tokens)):
                share, word, total = shares[token], phi[tokens[token]], np.float32(0)
                for k in range(n_styles):
                    share[k] = word[k] * max(weights[k] - share[k], alpha[k])
                    total += share[k]
                scale = np.float32(1) / total
                for k in range(n_styles):
                    share[k] *= scale
                    updated[k] += share[k]
            change = np.float32(0)
            for k in range(n_styles):
                change += abs(updated[k] - weights[k])
                weights[k] = updated[k]
            if change <= _TOLERANCE * len(tokens):
                break
        theta[outfit] = weights / weights.sum()
    return theta


@numba.njit(nogil=True, cache=True)
def draw_styles(
    starts: NDArray[np.int64],
    words: NDArray[np.int32],
    phi: NDArray[np.float32],
    theta: NDArray[np.float32],
    random: np.random.Generator,
) -> NDArray[np.uint8]:
    """Draw a style for each token, (tokens,), so that a chain can start from a fit.

    `phi` is (words, styles) and `theta` is (outfits, styles).
    """
    styles = np.empty(len(words), np.uint8)
    cumulative = np.empty(theta.shape[1])
    for outfit in range(len(theta)):
        for token in range(starts[outfit], starts[outfit + 1]):
            total = 0.0
            for k in range(len(cumulative)):
                total += theta[outfit, k] * phi[words[token], k]
                cumulative[k] = total
            styles[token] = np.searchsorted(cumulative, random.random() * total)
    return styles


def log_likelihood(
    starts: NDArray[np.int64],
    words: NDArray[np.int32],
    phi: NDArray[np.float32],
    theta: NDArray[np.float32],
) -> float:
    """Return log p(tokens) under `phi` (words, styles) and `theta` (outfits, styles)."""
    outfits, total = np.repeat(np.arange(len(theta)), np.diff(starts)), 0.0
    for start in range(0, len(words), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        total += float(np.log(np.vecdot(theta[outfits[chunk]], phi[words[chunk]])).sum(dtype=float))
    return total
