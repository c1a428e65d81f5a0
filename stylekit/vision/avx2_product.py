"""An exact 8-bit matrix product for processors without VNNI.

oneDNN widens every pair of products to 32 bits, which takes a second multiplication. Here a run of
16 products is summed in 16 bits first. Those sums may wrap round on the way, but the rounding in
`int8_kernels` makes sure that each whole run fits.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, codegen, config
from numba.extending import intrinsic
from numpy.typing import NDArray

from stylekit.vision import Float32s
from stylekit.vision.int8_kernels import RUN_PAIRS, ZERO_POINT

# A tile of the result is held in registers: 4 tokens by 2 vectors of 8 outputs.
_TOKENS, _VECTORS, _OUTPUTS = 4, 2, 8
_WIDTH = _VECTORS * _OUTPUTS
_BYTES, _SHORTS, _INTS = (ir.VectorType(ir.IntType(bits), 256 // bits) for bits in (8, 16, 32))


def numba_targets_avx2() -> bool:
    """Return whether Numba may emit AVX2. If not, compiling this kernel aborts the process.

    It can differ from what the processor has. Numba turns `ENABLE_AVX` off for one that it takes
    for a `nocona`, as on some virtual machines, and the NUMBA_CPU_* variables override its choice.
    """
    features = config.CPU_FEATURES  # type: ignore[attr-defined]
    if features is None:
        features = codegen.get_host_cpu_features()  # without AVX, unless `ENABLE_AVX`
    flags = features.split(",")
    return "+avx2" in flags and not {"-avx", "-avx2"}.intersection(flags)


class Avx2Product:
    """The product (x - ZERO_POINT) @ weight.T * scales, for uint8 x and int8 weights."""

    def __init__(self, weight: NDArray[np.int8], scales: Float32s) -> None:
        # Four bytes at a time, in the order in which they are read: tile, run, step, output.
        fours = weight.view(np.int32).reshape(len(weight) // _WIDTH, _WIDTH, RUN_PAIRS, -1)
        steps = np.ascontiguousarray(fours.transpose(0, 3, 2, 1))
        sums = steps.view(np.int8).sum(2, np.int16, keepdims=True)
        # Each run starts from what the zero point will add to it, negated.
        start = (sums[..., ::2] + sums[..., 1::2]) * np.int16(-ZERO_POINT)
        self._weights, self._scales = np.concatenate([start.view(np.int32), steps], 2), scales

    def __call__(self, x: NDArray[np.uint8]) -> Float32s:
        """Multiply `x`, (tokens, inputs), and return (tokens, outputs)."""
        return _multiply(x.view(np.int32), self._weights, self._scales)


@intrinsic
def _add_tile(_: Any, tokens: Any, weights: Any, sums: Any) -> Any:
    """Add the products of a tile of tokens and a tile of weights to `sums`, run by run."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        x, w, out = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        with cgutils.for_range(builder, builder.extract_value(x.shape, 0)) as run:
            fours, vectors = (
                builder.gep(array.data, [builder.mul(run.index, run.index.type(stride))])
                for array, stride in ((x, RUN_PAIRS * _TOKENS), (w, (1 + RUN_PAIRS) * _WIDTH))
            )
            _emit_run(builder, fours, vectors, out.data)

    return numba.void(tokens, weights, sums), generate


def _emit_run(builder: Any, tokens: Any, weights: Any, sums: Any) -> None:
    """Emit the LLVM instructions for one run. Numba has no other way to ask for them."""

    def pointer(array: Any, index: int, kind: Any) -> Any:
        return builder.gep(builder.bitcast(array, kind.as_pointer()), [_INTS.element(index)])

    def row(step: int, kind: Any) -> list[Any]:
        pointers = (pointer(weights, step * _VECTORS + v, kind) for v in range(_VECTORS))
        return [builder.load(vector, align=4) for vector in pointers]

    def avx2(name: str, result: Any, *operands: Any) -> Any:
        kind = ir.FunctionType(result, [operand.type for operand in operands])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.avx2.{name}")
        return builder.call(function, operands)

    def in_order(total: Any) -> Any:
        """Emit an empty instruction, or LLVM reorders the sums and runs out of registers."""
        return builder.asm(ir.FunctionType(_SHORTS, [_SHORTS]), "", "=x,0", [total], True)

    totals = row(0, _SHORTS) * _TOKENS
    for step in range(RUN_PAIRS):
        vectors = row(1 + step, _BYTES)
        for token in range(_TOKENS):
            four = builder.load(pointer(tokens, step * _TOKENS + token, _INTS.element))
            four = builder.insert_element(_INTS(None), four, four.type(0))
            spread = builder.bitcast(builder.shuffle_vector(four, four, _INTS(None)), _BYTES)
            for cell, vector in enumerate(vectors, token * _VECTORS):
                pairs = avx2("pmadd.ub.sw", _SHORTS, spread, vector)
                totals[cell] = in_order(builder.add(totals[cell], pairs))
    for cell, total in enumerate(totals):
        wide, target = avx2("pmadd.wd", _INTS, total, _SHORTS([1] * 16)), pointer(sums, cell, _INTS)
        builder.store(builder.add(builder.load(target, align=4), wide), target, align=4)


@numba.njit(nogil=True, cache=True)
def _multiply(x: NDArray[np.int32], weights: NDArray[np.int32], scales: Float32s) -> Float32s:
    """Return the scaled product, (tokens, outputs). `x` holds four bytes in each int32."""
    tiles, runs = -(-len(x) // _TOKENS), weights.shape[1]
    packed = np.zeros((tiles, runs, RUN_PAIRS, _TOKENS), np.int32)
    for token in range(len(x)):
        tile, source = packed[token // _TOKENS], x[token]
        for step in range(RUN_PAIRS):
            for run in range(runs):
                tile[run, step, token % _TOKENS] = source[step * runs + run]
    out = np.empty((tiles * _TOKENS, len(scales)), np.float32)
    sums = np.empty((_TOKENS, _WIDTH), np.int32)
    for column in range(len(weights)):
        weight_tile, scale = weights[column], scales[column * _WIDTH :]
        for row in range(tiles):
            for token in range(_TOKENS):
                for i in range(_WIDTH):
                    sums[token, i] = 0
            _add_tile(packed[row], weight_tile, sums)  # type: ignore[call-arg]
            for token in range(_TOKENS):
                target = out[row * _TOKENS + token, column * _WIDTH :]
                for i in range(_WIDTH):
                    target[i] = np.float32(sums[token, i]) * scale[i]
    return out[: len(x)]
