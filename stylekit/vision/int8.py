"""The transformer block with 8-bit matrix products, for x86 processors.

A few channels of a ViT are far larger than the rest and would use up the 8 bits. So each input
channel is centred and rescaled, and the weights absorb the inverse (SmoothQuant, Xiao et al.).
Then inputs and weights are turned by the same rotation, which leaves their product as it was and
evens out the peaks that remain (QuaRot, Ashkboos et al.).
"""

import torch
from torch import Tensor

from stylekit.vision import Float32s
from stylekit.vision import int8_kernels as kernels
from stylekit.vision.avx2_product import Avx2Product, numba_targets_avx2
from stylekit.vision.blocks import Affine, Attend, BlockWeights
from stylekit.vision.hardware import CPU_HAS
from stylekit.vision.onednn import Int8Product

LINEAR_LAYERS = ("qkv", "out", "expand", "contract")

_HAS_VNNI = CPU_HAS.get("avx512_vnni") or CPU_HAS.get("avx_vnni")


def round_weights(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Round weights (outputs, inputs) to int8, and return them with their scales, (outputs,).

    Without VNNI, products are summed in 16 bits, so two neighbouring weights must fit a byte
    together, and a run must be short. Every processor keeps to that, and gets the same products.
    """
    pairs = weight[:, ::2] + weight[:, 1::2]
    scales = torch.maximum(weight.abs().amax(1), pairs.abs().amax(1)).clamp(min=1e-12) / 127
    runs = weight.view(len(weight), kernels.RUN_PAIRS, -1, 2).square().sum(1).sum(2).amax(1).sqrt()
    scales = scales.maximum(runs / kernels.WEIGHT_RUN)
    return (weight / scales[:, None]).round_().to(torch.int8), scales


class Int8Linear:
    """A linear layer in 8 bits, with any layer norm before it folded in.

    `statistics` is (2, inputs): each channel's mean and its typical largest deviation.
    """

    def __init__(self, layer: Affine, statistics: Tensor, norm: Affine | None = None) -> None:
        weight, bias = layer
        mean, reach = statistics.float()
        balance = (reach.clamp(min=1e-3) / weight.abs().amax(0).clamp(min=1e-5)).sqrt()
        gain, offset = norm or (1.0, 0.0)
        self.gain = (gain / balance).numpy()
        self.offset = ((offset - mean) / balance).numpy()
        self.bias = (bias + weight @ mean).numpy()
        balanced = weight * (balance / kernels.MIXING_GAIN)
        kernels.mix(balanced.numpy())
        rounded, scales = round_weights(balanced)
        self.product = (
            Int8Product(rounded, scales, kernels.ZERO_POINT)
            if _HAS_VNNI or not numba_targets_avx2()
            else Avx2Product(rounded.numpy(), scales.numpy())
        )
        self.has_norm = norm is not None

    def quantise(self, x: Float32s) -> kernels.Quantised:
        """Round `x`, (tokens, inputs), to bytes, with a scale for each token."""
        return kernels.quantise(x, self.gain, self.offset, self.has_norm)

    def multiply(self, rounded: kernels.Quantised) -> Float32s:
        """Return the product, (tokens, outputs), without the tokens' scales or the bias."""
        return self.product(rounded[0])

    def __call__(self, rounded: kernels.Quantised, residual: Float32s | None = None) -> Float32s:
        """Return the layer's output for quantised input, (tokens, outputs), plus any residual."""
        product = self.multiply(rounded)
        kernels.finish(product, rounded[1], self.bias, residual)
        return product


class Int8Block:
    """A transformer block of 8-bit layers. `statistics` has the keys `LINEAR_LAYERS`."""

    def __init__(self, weights: BlockWeights, statistics: dict[str, Tensor]) -> None:
        self.qkv = Int8Linear(weights.qkv, statistics["qkv"], weights.attention_norm)
        self.out = Int8Linear(weights.out, statistics["out"])
        self.expand = Int8Linear(weights.expand, statistics["expand"], weights.mlp_norm)
        self.contract = Int8Linear(weights.contract, statistics["contract"])

    def __call__(self, tokens: Tensor, attend: Attend) -> Tensor:
        """Apply attention and then the MLP to `tokens`, (tokens, width)."""
        x = tokens.numpy()
        mixed = attend(torch.from_numpy(self.qkv(self.qkv.quantise(x))))
        x = self.out(self.out.quantise(mixed.numpy()), residual=x)
        rounded = self.expand.quantise(x)
        product, scales = self.expand.multiply(rounded), rounded[1]
        hidden = kernels.gelu_quantise(
            product, scales, self.expand.bias, self.contract.gain, self.contract.offset
        )
        return torch.from_numpy(self.contract(hidden, residual=x))
