"""Every use of torch's undocumented oneDNN operators. requirements.txt bounds torch for them.

Torch has no public 8-bit product with bytes from 0 to 255, and its public float product packs the
weights anew in every call.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

_TYPICAL_TOKENS = 160


class FloatProduct:
    """The product x @ weight.T + bias, with the weights packed once."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._weight = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_TOKENS)
        self._bias = bias

    def __call__(self, x: Tensor) -> Tensor:
        """Multiply `x`, (tokens, inputs), and return (tokens, outputs)."""
        return torch.ops.mkldnn._linear_pointwise(x, self._weight, self._bias, "none", [], "")


class Int8Product:
    """The product (x - zero_point) @ weight.T * scales, for uint8 x and int8 weights."""

    def __init__(self, weight: Tensor, scales: Tensor, zero_point: int) -> None:
        self._weight = torch.ops.onednn.qlinear_prepack(weight, [_TYPICAL_TOKENS, weight.shape[1]])
        self._scales, self._zero_point = scales, zero_point
        self._weight_zeros = torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, x: NDArray[np.uint8]) -> NDArray[np.float32]:
        """Multiply `x`, (tokens, inputs), and return (tokens, outputs)."""
        return torch.ops.onednn.qlinear_pointwise(
            torch.from_numpy(x), 1.0, self._zero_point, self._weight, self._scales,
            self._weight_zeros, None, 1.0, 0, torch.float32, "none", [], "",
        ).numpy()  # fmt: skip
