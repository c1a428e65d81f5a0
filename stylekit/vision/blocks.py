"""The transformer block that both backbones are made of, in floating point.

The tokens of a batch are packed into one matrix, because photos keep different numbers of them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from stylekit.vision.hardware import Hardware
from stylekit.vision.onednn import FloatProduct

HEAD_WIDTH = 64
NORM_EPSILON = 1e-6

Affine = tuple[Tensor, Tensor]


@dataclass(frozen=True)
class BlockWeights:
    """(weight, bias) of each layer of a block, in the order in which they run."""

    attention_norm: Affine
    qkv: Affine
    out: Affine
    mlp_norm: Affine
    expand: Affine
    contract: Affine
    gelu: str  # torch's `approximate` argument


@dataclass(frozen=True)
class Packing:
    """How many tokens each photo has, and the log of how many patches each token stands for."""

    lengths: list[int]
    log_sizes: Tensor | None = None


def attend(qkv: Tensor, packing: Packing) -> Tensor:
    """Self-attention within each photo: (tokens, 3 x width) -> (tokens, width)."""
    alone = len(packing.lengths) == 1
    bias = packing.log_sizes
    if alone:
        padded, bias = qkv[None], None if bias is None else bias[None]
    else:
        padded = pad_sequence(list(qkv.split(packing.lengths)), batch_first=True)
        bias = qkv.new_zeros(len(qkv)) if bias is None else bias
        bias = pad_sequence(list(bias.split(packing.lengths)), True, padding_value=-torch.inf)
    query, key, value = padded.unflatten(2, (3, -1, HEAD_WIDTH)).permute(2, 0, 3, 1, 4)
    mask = None if bias is None else bias[:, None, None].to(qkv.dtype)
    mixed = functional.scaled_dot_product_attention(query, key, value, attn_mask=mask)
    mixed = mixed.transpose(1, 2).flatten(2)
    return mixed[0] if alone or bias is None else mixed[bias.isfinite()]


class Linear:
    """A frozen linear layer. On x86 it goes through oneDNN, which beats torch's default there."""

    def __init__(self, layer: Affine, hardware: Hardware) -> None:
        weight, bias = (part.to(hardware.device, hardware.float_dtype) for part in layer)
        self._dtype = weight.dtype
        self._product: Callable[[Tensor], Tensor] = (
            FloatProduct(weight, bias)
            if hardware.on_cpu and torch.cpu.get_capabilities().get("avx2")
            else partial(functional.linear, weight=weight, bias=bias)
        )

    def __call__(self, x: Tensor) -> Tensor:
        return self._product(x.to(self._dtype))


class FloatBlock:
    """Products run in the hardware's float format; the residual stream stays in 32 bits."""

    def __init__(self, weights: BlockWeights, hardware: Hardware) -> None:
        self.attention_norm, self.mlp_norm = (
            (gain.to(hardware.device), offset.to(hardware.device))
            for gain, offset in (weights.attention_norm, weights.mlp_norm)
        )
        self.qkv, self.out, self.expand, self.contract = (
            Linear(layer, hardware)
            for layer in (weights.qkv, weights.out, weights.expand, weights.contract)
        )
        self.gelu = weights.gelu

    def __call__(self, x: Tensor, packing: Packing) -> Tensor:
        x = x + self.out(attend(self.qkv(normalise(x, self.attention_norm)), packing))
        hidden = self.expand(normalise(x, self.mlp_norm))
        return x + self.contract(functional.gelu(hidden, approximate=self.gelu))


def normalise(x: Tensor, affine: Affine | tuple[None, None] = (None, None)) -> Tensor:
    return functional.layer_norm(x, x.shape[-1:], affine[0], affine[1], eps=NORM_EPSILON)
