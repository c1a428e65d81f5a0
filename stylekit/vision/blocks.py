"""The transformer block that both backbones are made of, in floating point.

The tokens of a batch are packed into one matrix, because photos keep different numbers of them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from torch import Tensor
from torch.nn import functional

from stylekit.vision.hardware import CPU_HAS, Hardware
from stylekit.vision.onednn import FloatProduct

NORM_EPSILON = 1e-6

Affine = tuple[Tensor, Tensor]
Attend = Callable[[Tensor], Tensor]  # (tokens, 3 x width) -> (tokens, width)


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


class Linear:
    """A frozen linear layer. On x86 it goes through oneDNN, which beats torch's default there."""

    def __init__(self, layer: Affine, hardware: Hardware) -> None:
        weight, bias = (part.to(hardware.device, hardware.float_dtype) for part in layer)
        self._dtype = weight.dtype
        self._product: Callable[[Tensor], Tensor] = (
            FloatProduct(weight, bias)
            if hardware.on_cpu and CPU_HAS.get("avx2")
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

    def __call__(self, x: Tensor, attend: Attend) -> Tensor:
        x = x + self.out(attend(self.qkv(normalise(x, self.attention_norm))))
        hidden = self.expand(normalise(x, self.mlp_norm))
        return x + self.contract(functional.gelu(hidden, approximate=self.gelu))


def normalise(x: Tensor, affine: Affine | tuple[None, None] = (None, None)) -> Tensor:
    return functional.layer_norm(x, x.shape[-1:], affine[0], affine[1], eps=NORM_EPSILON)
