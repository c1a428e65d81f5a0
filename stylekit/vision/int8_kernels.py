"""The steps between two 8-bit matrix products, fused so that each row is read once.

Every token gets its own scale, so no token's rounding depends on another's.
"""

import numba
import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from stylekit.vision import Float32s

Quantised = tuple[NDArray[np.uint8], Float32s]  # bytes (tokens, width) and scales (tokens,)

ZERO_POINT = 128
MIXING_GAIN = 64  # of mixing both sides of a product

# A run is a pair of neighbouring channels from each eighth of a row. Rounding keeps its length
# within these, so that the product of a token's run and a weight's fits 16 bits (Cauchy-Schwarz).
RUN_PAIRS = 8
TOKEN_RUN, WEIGHT_RUN = 208, 154  # rounding can add 2 to each

_LANES = 64  # every width is a multiple of it

# No fastmath: with it, freshly compiled code rounds differently from code loaded from the cache.
_kernel = numba.njit(nogil=True, cache=True, error_model="numpy")


@_kernel
def _mean_and_variance(row: Float32s, lanes: Float32s) -> tuple[np.float32, np.float32]:
    """Return a row's mean and variance. Summing in lanes vectorises, in a fixed order."""
    sums, squares = lanes[0], lanes[1]
    lanes[:] = 0
    for start in range(0, len(row), _LANES):
        part = row[start : start + _LANES]
        for i in range(len(part)):
            sums[i] += part[i]
            squares[i] += part[i] * part[i]
    total = total_squares = 0.0
    for i in range(_LANES):
        total += sums[i]
        total_squares += squares[i]
    mean = total / len(row)
    return f32(mean), f32(max(0.0, total_squares / len(row) - mean * mean))


@_kernel
def _butterflies(source: Float32s, target: Float32s) -> None:
    """Write one stage of the fast Hadamard transform of `source` into `target`."""
    half = len(source) // 2
    first, second = source[:half], source[half:]
    for i in range(half):
        target[2 * i] = first[i] + second[i]
        target[2 * i + 1] = first[i] - second[i]


@_kernel
def _mix_row(row: Float32s, spare: Float32s) -> None:
    for _ in range(3):
        _butterflies(row, spare)
        _butterflies(spare, row)


@_kernel
def mix(rows: Float32s) -> None:
    """Spread each channel of (rows, width) over 64, in place, by a Hadamard transform."""
    spare = np.empty(rows.shape[1], f32)
    for row in rows:
        _mix_row(row, spare)


@_kernel
def _longest_run(row: Float32s, spare: Float32s) -> np.float32:
    """Return the greatest Euclidean length of any run in the row."""
    squares = spare[: len(row) // RUN_PAIRS]
    squares[:] = 0
    for start in range(0, len(row), len(squares)):
        part = row[start : start + len(squares)]
        for i in range(len(part)):
            squares[i] += part[i] * part[i]
    longest = f32(0)
    for i in range(0, len(squares), 2):
        longest = max(longest, squares[i] + squares[i + 1])
    return np.sqrt(longest)


@_kernel
def _round_row(row: Float32s, spare: Float32s, out: NDArray[np.uint8]) -> np.float32:
    """Mix a row, round it into `out`, and return its scale."""
    _mix_row(row, spare)
    # Float32s of one sign order like their bits, and an integer maximum vectorises.
    bits = row.view(np.int32)
    top = np.int32(0x30000000)
    for i in range(len(row)):
        top = max(top, np.int32(bits[i] & 0x7FFFFFFF))
    scale = max(np.int32(top).view(f32) / f32(127), _longest_run(row, spare) / f32(TOKEN_RUN))
    inverse = f32(1) / scale
    for i in range(len(row)):
        out[i] = np.uint8(np.int32(row[i] * inverse + f32(ZERO_POINT + 0.5)))
    return scale


@_kernel
def quantise(x: Float32s, gain: Float32s, offset: Float32s, layer_norm: bool) -> Quantised:
    """Mix and round `x * gain + offset`, (tokens, width), standardising rows if `layer_norm`."""
    tokens, width = x.shape
    out, scales = np.empty((tokens, width), np.uint8), np.empty(tokens, f32)
    row, spare, lanes = np.empty(width, f32), np.empty(width, f32), np.empty((2, _LANES), f32)
    for token in range(tokens):
        source = x[token]
        mean, spread = f32(0), f32(1)
        if layer_norm:
            mean, variance = _mean_and_variance(source, lanes)
            spread = f32(1) / np.sqrt(variance + f32(1e-6))
        for i in range(width):
            row[i] = (source[i] - mean) * spread * gain[i] + offset[i]
        scales[token] = _round_row(row, spare, out[token])
    return out, scales


@_kernel
def gelu_quantise(
    product: Float32s,
    scales: Float32s,
    bias: Float32s,
    gain: Float32s,
    offset: Float32s,
) -> Quantised:
    """Finish a product, apply GELU, and mix and round the result for the next product."""
    tokens, width = product.shape
    out, new_scales = np.empty((tokens, width), np.uint8), np.empty(tokens, f32)
    row, spare = np.empty(width, f32), np.empty(width, f32)
    for token in range(tokens):
        source, scale = product[token], scales[token]
        for i in range(width):
            x = source[i] * scale + bias[i]
            u = x * (f32(0.7978846) + f32(0.0356774) * x * x)
            u = min(max(u, f32(-4.97)), f32(4.97))
            # Lambert's continued fraction for tanh: within 1e-4, and it vectorises.
            s = u * u
            tanh = u * (f32(135135) + s * (f32(17325) + s * (f32(378) + s)))
            tanh /= f32(135135) + s * (f32(62370) + s * (f32(3150) + s * f32(28)))
            row[i] = f32(0.5) * x * (f32(1) + tanh) * gain[i] + offset[i]
        new_scales[token] = _round_row(row, spare, out[token])
    return out, new_scales


@_kernel
def finish(product: Float32s, scales: Float32s, bias: Float32s, residual: Float32s | None) -> None:
    """Undo the tokens' scales and add the bias and the residual, in place."""
    for token in range(product.shape[0]):
        row, scale = product[token], scales[token]
        for i in range(len(row)):
            row[i] = row[i] * scale + bias[i]
        if residual is not None:
            added = residual[token]
            for i in range(len(row)):
                row[i] += added[i]
