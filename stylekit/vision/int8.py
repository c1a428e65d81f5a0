"""The transformer block with 8-bit matrix products, for processors with VNNI.

A few channels of a ViT are far larger than the rest and would use up the 8 bits. So each input
channel is centred and rescaled, and the weights absorb the inverse (SmoothQuant, Xiao et al.).
"""

import torch
from torch import Tensor

from stylekit.vision import int8_kernels as kernels
from stylekit.vision.blocks import TYPICAL_TOKENS, Affine, BlockWeights, Packing, attend

LINEAR_LAYERS = ("qkv", "out", "expand", "contract")


class Int8Linear:
    """`statistics` is (2, inputs): each channel's mean and its typical largest deviation."""

    def __init__(self, layer: Affine, statistics: Tensor, norm: Affine | None = None) -> None:
        weight, bias = layer
        mean, reach = statistics.float()
        balance = (reach.clamp(min=1e-3) / weight.abs().amax(0).clamp(min=1e-5)).sqrt()
        gain, offset = norm or (1.0, 0.0)
        self.gain = (gain / balance).numpy()
        self.offset = ((offset - mean) / balance).numpy()
        self.bias = (bias + weight @ mean).numpy()
        balanced = weight * balance
        self.scales = balanced.abs().amax(1).clamp(min=1e-12) / 127
        self.zero_points = torch.zeros(len(weight), dtype=torch.long)
        rounded = balanced.div_(self.scales[:, None]).round_().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, [TYPICAL_TOKENS, len(mean)])
        self.has_norm = norm is not None

    def quantise(self, x: kernels.Floats) -> kernels.Quantised:
        return kernels.quantise(x, self.gain, self.offset, self.has_norm)

    def multiply(self, rounded: kernels.Quantised) -> kernels.Floats:
        return torch.ops.onednn.qlinear_pointwise(
            torch.from_numpy(rounded[0]), 1.0, kernels.ZERO_POINT,
            self.packed, self.scales, self.zero_points,
            None, 1.0, 0, torch.float32, "none", [], "",
        ).numpy()  # fmt: skip

    def __call__(
        self, rounded: kernels.Quantised, residual: kernels.Floats | None = None
    ) -> kernels.Floats:
        product = self.multiply(rounded)
        kernels.finish(product, rounded[1], self.bias, residual)
        return product


class Int8Block:
    def __init__(self, weights: BlockWeights, statistics: dict[str, Tensor]) -> None:
        self.qkv = Int8Linear(weights.qkv, statistics["qkv"], weights.attention_norm)
        self.out = Int8Linear(weights.out, statistics["out"])
        self.expand = Int8Linear(weights.expand, statistics["expand"], weights.mlp_norm)
        self.contract = Int8Linear(weights.contract, statistics["contract"])

    def __call__(self, tokens: Tensor, packing: Packing) -> Tensor:
        x = tokens.numpy()
        mixed = attend(torch.from_numpy(self.qkv(self.qkv.quantise(x))), packing)
        x = self.out(self.out.quantise(mixed.contiguous().numpy()), residual=x)
        rounded = self.expand.quantise(x)
        hidden = kernels.gelu_quantise(
            self.expand.multiply(rounded),
            rounded[1],
            self.expand.bias,
            self.contract.gain,
            self.contract.offset,
        )
        return torch.from_numpy(self.contract(hidden, residual=x))
