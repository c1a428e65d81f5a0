"""Style mixtures of outfits under fixed styles. Deterministic, and one outfit at a time."""

import numba
import numpy as np
from numpy.typing import NDArray

_MOST_ROUNDS = 60
_SETTLED = 1e-3
_CHUNK = 100_000


@numba.njit(nogil=True, cache=True, error_model="numpy")
def infer_theta(
    starts: NDArray[np.int64],
    words: NDArray[np.int32],
    phi: NDArray[np.float32],
    alpha: NDArray[np.float32],
) -> NDArray[np.float32]:
    """(outfits, styles), from `phi` (words, styles).

    The sampler's own update with expected counts in place of draws (Asuncion et al.'s CVB0).
    All tokens move together, so the order of the words does not matter.
    """
    n_styles = len(alpha)
    theta = np.empty((len(starts) - 1, n_styles), np.float32)
    weights, updated = np.empty(n_styles, np.float32), np.empty(n_styles, np.float32)
    for outfit in range(len(theta)):
        own = words[starts[outfit] : starts[outfit + 1]]
        shares = np.zeros((len(own), n_styles), np.float32)
        weights[:] = alpha + np.float32(len(own) / n_styles)
        for _ in range(_MOST_ROUNDS):
            updated[:] = alpha
            for token in range(len(own)):
                share, word, total = shares[token], phi[own[token]], np.float32(0)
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
            if change <= _SETTLED * len(own):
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
    """A style for each token, drawn under known mixtures. It lets a chain start from a fit."""
    styles = np.empty(len(words), np.uint8)
    running = np.empty(theta.shape[1])
    for outfit in range(len(theta)):
        for token in range(starts[outfit], starts[outfit + 1]):
            total = 0.0
            for k in range(len(running)):
                total += theta[outfit, k] * phi[words[token], k]
                running[k] = total
            styles[token] = np.searchsorted(running, random.random() * total)
    return styles


def log_likelihood(
    starts: NDArray[np.int64],
    words: NDArray[np.int32],
    phi: NDArray[np.float32],
    theta: NDArray[np.float32],
) -> float:
    """Of the tokens, under known mixtures."""
    outfits, total = np.repeat(np.arange(len(theta)), np.diff(starts)), 0.0
    for at in range(0, len(words), _CHUNK):
        own = slice(at, at + _CHUNK)
        total += float(np.log(np.vecdot(theta[outfits[own]], phi[words[own]])).sum(dtype=float))
    return total
