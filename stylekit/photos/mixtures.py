"""A Gaussian mixture of colours, fitted in a millisecond or two, as a cut-out needs four."""

import numpy as np
from numpy.typing import NDArray

_COMPONENTS = 5
_SAMPLES = 1500
_ITERATIONS = 5
_SCALE = 64  # levels to a unit of the features
_NOISE = (2 / _SCALE) ** 2  # the least variance of a component
_FLOOR = 0.1  # added to every density, so that a colour that neither side has favours neither

_FIRST, _SECOND = np.triu_indices(3)  # the channels of each product in the features


def colour_features(pixels: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return 1, the channels and their products, (10, height, width), for an RGB image.

    The logarithm of a Gaussian is linear in these, and their means are its moments.
    """
    channels = (np.ascontiguousarray(pixels.transpose(2, 0, 1)) - 128) / _SCALE
    products = channels[_FIRST] * channels[_SECOND]
    return np.concatenate([np.ones_like(channels[:1]), channels, products])


def log_density(features: NDArray[np.float32], examples: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Fit a mixture to the pixels that `examples` marks, and return its log density at all."""
    flat, places = features.reshape(len(features), -1), np.flatnonzero(examples)
    weights = _fit(flat[:, places[:: 1 + len(places) // _SAMPLES]].astype(np.float64))
    densities = np.exp(np.maximum(weights.astype(np.float32) @ flat, -30))
    return np.log(densities.sum(axis=0) + _FLOOR).reshape(examples.shape)


def _fit(samples: NDArray[np.float64]) -> NDArray[np.float64]:
    """Run expectation-maximisation on (10, n) features, and return (components, 10) weights."""
    rank = samples[1:4].sum(axis=0).argsort().argsort()  # it starts from bands of brightness
    shares = (rank * _COMPONENTS // len(rank) == np.arange(_COMPONENTS)[:, None]).astype(float)
    for _ in range(_ITERATIONS):
        weights = _log_gaussians(shares @ samples.T)
        logs = weights @ samples
        shares = np.exp(logs - logs.max(axis=0))
        shares /= shares.sum(axis=0)
    return weights


def _log_gaussians(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    """Turn each component's sums of features into the weights that give its log density."""
    counts = sums[:, 0] + 1e-6
    means, products = np.hsplit(sums[:, 1:] / counts[:, None], [3])
    covariances = np.empty((len(sums), 3, 3))
    covariances[:, _FIRST, _SECOND] = covariances[:, _SECOND, _FIRST] = products
    covariances += _NOISE * np.eye(3) - means[:, :, None] * means[:, None]
    precisions = np.linalg.inv(covariances)
    linear = np.einsum("kij,kj->ki", precisions, means)
    quadratic = precisions[:, _FIRST, _SECOND] * np.where(_FIRST == _SECOND, -0.5, -1)
    spread = np.linalg.slogdet(covariances).logabsdet + (linear * means).sum(axis=1)
    return np.column_stack([np.log(counts / counts.sum()) - spread / 2, linear, quadratic])
