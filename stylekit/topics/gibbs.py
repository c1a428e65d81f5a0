"""The compiled kernels of collapsed Gibbs sampling.

A token of word w in outfit d and language l takes style k with probability proportional to

    (n[d, k] + alpha[k]) * (n[w, k] + beta[l]) / (n[l, k] + V[l] * beta[l])

where the counts leave that token out. The running sum and the search over k are what a compiler
cannot vectorise, so the draw is written in LLVM's vector types, which suit any processor.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic
from numpy.typing import NDArray

CountTable = NDArray[np.int32]  # a float32 would stop counting at 2**24

_INT, _FLOAT = ir.IntType(32), ir.FloatType()


@intrinsic
def _redraw(
    _: Any, lanes: Any, rows: Any, beta: Any, mass: Any, old: Any, last: Any, uniform: Any
) -> Any:
    """Move one token from style `old` to a newly drawn one, which is returned.

    `rows` holds the addresses of four vectors of len(lanes): the outfit's, the word's and the
    language's counts, and alpha. The styles after `last` are padding, with alpha 0.
    """
    width = lanes.count
    floats, ints = ir.VectorType(_FLOAT, width), ir.VectorType(_INT, width)
    zeros = ir.Constant(floats, [0.0] * width)

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        _, rows, beta, mass, old, last, uniform = arguments

        def shuffle(first: Any, second: Any, order: list[int]) -> Any:
            return builder.shuffle_vector(first, second, ir.Constant(ints, order))

        def broadcast(value: Any) -> Any:
            blank = ir.Constant(ir.VectorType(value.type, width), ir.Undefined)
            return shuffle(builder.insert_element(blank, value, _INT(0)), blank, [0] * width)

        def minus_one_at(style: Any) -> Any:
            indices = ir.Constant(ints, list(range(width)))
            return builder.sext(builder.icmp_signed("==", indices, broadcast(style)), ints)

        *pointers, alpha_pointer = (
            builder.inttoptr(builder.extract_value(rows, i), kind.as_pointer())
            for i, kind in enumerate((ints, ints, ints, floats))
        )
        leaving = minus_one_at(old)
        counts = [builder.add(builder.load(pointer, align=4), leaving) for pointer in pointers]
        outfit, word, language = (builder.sitofp(count, floats) for count in counts)
        outfit = builder.fadd(outfit, builder.load(alpha_pointer, align=4))
        word = builder.fadd(word, broadcast(beta))
        language = builder.fadd(language, broadcast(mass))
        weights = builder.fmul(outfit, builder.fdiv(word, language))
        step = 1
        while step < width:
            order = [lane - step if lane >= step else width for lane in range(width)]
            weights = builder.fadd(weights, shuffle(weights, zeros, order))
            step *= 2
        target = builder.fmul(shuffle(weights, zeros, [width - 1] * width), broadcast(uniform))
        passed = builder.bitcast(builder.fcmp_ordered("<=", weights, target), ir.IntType(width))
        new = (builder.trunc if width > 32 else builder.zext)(builder.ctpop(passed), _INT)
        new = builder.select(builder.icmp_signed("<", new, last), new, last)
        arriving = minus_one_at(new)
        for pointer, count in zip(pointers, counts, strict=True):
            builder.store(builder.sub(count, arriving), pointer, align=4)
        return new

    f32, i32 = numba.float32, numba.int32
    return i32(lanes, rows, f32, f32, i32, i32, f32), generate


@numba.njit(nogil=True, cache=True)
def sweep(
    lanes: tuple[int, ...],
    edges: NDArray[np.int64],
    starts: NDArray[np.int64],
    words: NDArray[np.int32],
    language_of_word: NDArray[np.int32],
    styles: NDArray[np.uint8],
    counts: CountTable,
    alpha: NDArray[np.float32],
    beta: NDArray[np.float32],
    mass: NDArray[np.float32],
    n_styles: int,
    seeds: NDArray[np.uint64],
) -> None:
    """Redraw `styles` in several shards. Shard s has the outfits edges[s]:edges[s + 1].

    `counts` is (shards, rows, lanes), and is kept up to date. Its rows are the words, then the
    languages' totals, then one for the outfit at hand. `mass` is V * beta. Only the length of
    `lanes` matters: it fixes the vector width.

    Each draw waits for the one before it in its shard. So the shards take turns, token by token,
    and the processor works on several draws at once.
    """
    first_row, stride = np.int64(counts.ctypes.data), counts.strides[1]
    totals_offset, outfit_offset = len(language_of_word) * stride, (counts.shape[1] - 1) * stride
    alpha_address, states = np.int64(alpha.ctypes.data), seeds.copy()
    next_outfits, tokens, ends = edges[:-1].copy(), starts[edges[:-1]], starts[edges[:-1]]
    remaining = starts[edges[-1]] - starts[edges[0]]
    while remaining:
        for shard in range(len(seeds)):
            token = np.uint64(tokens[shard])
            if tokens[shard] == ends[shard]:
                if next_outfits[shard] < edges[shard + 1]:
                    next_outfits[shard] += 1
                    ends[shard] = starts[next_outfits[shard]]
                    for style in range(len(lanes)):
                        counts[shard, -1, style] = 0
                    for other in range(token, np.uint64(ends[shard])):
                        counts[shard, -1, styles[other]] += 1
                continue
            tokens[shard] += 1
            remaining -= 1
            # Knuth's 64-bit generator, of which only the 24 best bits are used.
            state = states[shard] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            states[shard] = state
            uniform = np.float32(np.int32(state >> np.uint64(40))) * np.float32(2.0**-24)
            word = np.uint32(words[token])
            language = np.uint32(language_of_word[word])
            base = first_row + shard * counts.strides[0]
            language_row = base + totals_offset + language * stride
            rows = base + outfit_offset, base + word * stride, language_row, alpha_address
            styles[token] = _redraw(  # type: ignore[call-arg]
                lanes, rows, beta[language], mass[language], styles[token], n_styles - 1, uniform
            )


@numba.njit(nogil=True, cache=True)
def count_words(words: NDArray[np.int32], styles: NDArray[np.uint8], counts: CountTable) -> None:
    """Add each token to `counts`, (words, styles), in place."""
    for token in range(len(words)):
        counts[words[token], styles[token]] += 1


@numba.njit(nogil=True, cache=True)
def count_histogram(
    starts: NDArray[np.int64], styles: NDArray[np.uint8], n_styles: int, longest: int
) -> NDArray[np.int64]:
    """Count the outfits with exactly so many tokens of each style, as (styles, longest + 1)."""
    histogram = np.zeros((n_styles, longest + 1), np.int64)
    counts = np.zeros(n_styles, np.int64)
    for outfit in range(len(starts) - 1):
        for token in range(starts[outfit], starts[outfit + 1]):
            counts[styles[token]] += 1
        for style in range(n_styles):
            histogram[style, counts[style]] += 1
            counts[style] = 0
    return histogram
