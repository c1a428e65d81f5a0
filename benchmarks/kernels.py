"""Our 8-bit kernels beside ONNX Runtime, on the same rotated 8-bit weights of SigLIP 2.

python -m benchmarks.kernels

Times are of one core, for the tokens of a usual outfit.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest import mock

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper

from benchmarks.common import show
from stylekit.vision import blocks, int8, int8_kernels
from stylekit.vision.encoders import Siglip
from stylekit.vision.hardware import choose_hardware

TOKENS, ROUNDS, BLOCK = 144, 40, 5

Rounded = tuple[torch.Tensor, torch.Tensor]  # a layer's int8 weights and their scales


class Graph:
    """An ONNX graph with the input `x`, which is built a node at a time."""

    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def add(self, operator: str, *inputs: object, **attributes: Any) -> str:
        """Add a node and return its output's name. An input that is no name is a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"node {len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def compiled(self, output: str, x: np.ndarray) -> Callable[[], np.ndarray]:
        """Return a function that runs the graph on `x`, with every optimisation on."""
        kind = helper.np_dtype_to_tensor_dtype(x.dtype)
        inputs = [helper.make_tensor_value_info("x", kind, x.shape)]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "block", inputs, outputs, self._constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(model.SerializeToString(), options)
        return lambda: session.run(None, {"x": x})[0]

    def _constant(self, value: object) -> str:
        name = f"constant {len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def product(graph: Graph, x: str, rounded: Rounded) -> str:
    """Add the product of bytes and a layer's weights."""
    sums = graph.add("MatMulInteger", x, rounded[0].numpy().T, np.uint8(int8_kernels.ZERO_POINT))
    return graph.add("Mul", graph.add("Cast", sums, to=TensorProto.FLOAT), rounded[1].numpy())


def linear(graph: Graph, x: str, layer: int8.Int8Linear, rounded: Rounded) -> str:
    """Add what an `Int8Linear` does: normalise, rotate, round each token, and multiply."""
    if layer.has_norm:
        x = graph.add("LayerNormalization", x, layer.gain, layer.offset, epsilon=1e-6)
    else:
        x = graph.add("Add", graph.add("Mul", x, layer.gain), layer.offset)
    hadamard = np.eye(64, dtype=np.float32)
    int8_kernels.mix(hadamard)
    x = graph.add("Transpose", graph.add("Reshape", x, [TOKENS, 64, -1]), perm=[0, 2, 1])
    x = graph.add("Reshape", graph.add("MatMul", x, hadamard), [TOKENS, -1])
    scale = graph.add("Div", graph.add("ReduceMax", graph.add("Abs", x), [1]), np.float32(127))
    x = graph.add("QuantizeLinear", graph.add("Div", x, scale), np.float32(1), np.uint8(128))
    return graph.add("Add", graph.add("Mul", product(graph, x, rounded), scale), layer.bias)


def block(graph: Graph, ours: int8.Int8Block, rounded: list[Rounded]) -> str:
    """Add a whole transformer block."""
    qkv = graph.add("Reshape", linear(graph, "x", ours.qkv, rounded[0]), [TOKENS, 3, -1, 64])
    query, key, value = (
        graph.add("Transpose", graph.add("Gather", qkv, np.int64(number), axis=1), perm=order)
        for number, order in enumerate(([1, 0, 2], [1, 2, 0], [1, 0, 2]))
    )
    scores = graph.add("Mul", graph.add("MatMul", query, key), np.float32(64**-0.5))
    mixed = graph.add("MatMul", graph.add("Softmax", scores), value)
    mixed = graph.add("Reshape", graph.add("Transpose", mixed, perm=[1, 0, 2]), [TOKENS, -1])
    x = graph.add("Add", "x", linear(graph, mixed, ours.out, rounded[1]))
    hidden = graph.add("Gelu", linear(graph, x, ours.expand, rounded[2]), approximate="tanh")
    return graph.add("Add", x, linear(graph, hidden, ours.contract, rounded[3]))


def compared(title: str, ours: Callable[[], Any], theirs: Callable[[], Any]) -> list[object]:
    """Check that both give the same, and time them in turns."""
    first, second = np.asarray(ours()), np.asarray(theirs())
    assert np.linalg.norm(first - second) < 0.05 * np.linalg.norm(first), title
    times = np.empty((ROUNDS, 2))
    for turn, way in np.ndindex(times.shape):
        start = time.perf_counter()
        (ours, theirs)[way]()
        times[turn, way] = 1000 * (time.perf_counter() - start)
    mine, peer = np.median(times, axis=0)
    return [title, f"{mine:.2f}", f"{peer:.2f}", f"{peer / mine:.2f}"]


@torch.inference_mode()
def main() -> None:
    """Print the table."""
    torch.set_num_threads(1)
    hardware, every, round_weights = choose_hardware("cpu"), list[Rounded](), int8.round_weights

    def recorded(weight: torch.Tensor) -> Rounded:
        every.append(round_weights(weight))
        return every[-1]

    with mock.patch.object(int8, "round_weights", recorded):
        siglip = Siglip(hardware)
    ours, rounded = siglip.blocks[BLOCK], every[4 * BLOCK :][:4]
    assert isinstance(ours, int8.Int8Block)
    attend = partial(blocks.attend, lengths=[TOKENS], hardware=hardware)
    x = siglip.embed(np.random.default_rng(0).integers(256, size=(192, 192, 3), dtype=np.uint8))
    for earlier in siglip.blocks[:BLOCK]:
        x = earlier(x, attend)
    tokens, one, whole = ours.expand.quantise(x.numpy()), Graph(), Graph()
    their_product = one.compiled(product(one, "x", rounded[2]), tokens[0])
    their_block = whole.compiled(block(whole, ours, rounded), x.numpy())
    rows = [
        compared("The largest product", partial(ours.expand.multiply, tokens), their_product),
        compared("A whole block", partial(ours, x, attend), their_block),
    ]
    show("Milliseconds", ["", "Latent Look", "ONNX Runtime", "its time over ours"], rows)


if __name__ == "__main__":
    main()
