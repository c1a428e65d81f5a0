"""The transformer block that both backbones are made of, in floating point.

The tokens of a batch are packed into one matrix, because photos keep different numbers of them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from stylekit.vision.hardware import CPU_HAS, Hardware
from stylekit.vision.onednn import FloatProduct

HEAD_WIDTH = 64

NORM_EPSILON = 1e-6

Affine = tuple[Tensor, Tensor]  # weight and bias
Attend = Callable[[Tensor], Tensor]  # (tokens, 3 x width) -> (tokens, width)


def on_device(layer: Affine, hardware: Hardware) -> Affine:
    """Return a layer's weight and bias on the hardware's device."""
    return layer[0].to(hardware.device), layer[1].to(hardware.device)


def attend(
    qkv: Tensor, lengths: Sequence[int], hardware: Hardware, idle: Sequence[Tensor] = ()
) -> Tensor:
    """Run self-attention within each photo, from (tokens, 3 x width) to (tokens, width).

    `lengths` gives each photo's number of tokens. `idle` holds, for each photo, the keys and values
    of further tokens that are attended to but have no queries, as (tokens, 2 x width).
    """
    in_bfloat = hardware.dtype == torch.int8 and CPU_HAS.get("avx512_bf16")
    attention = _attend_in_bfloat if in_bfloat else functional.scaled_dot_product_attention
    outputs, width = [], qkv.shape[1] // 3
    for number, photo in enumerate(qkv.split(list(lengths))):
        keys_values = torch.cat([photo[:, width:], idle[number]]) if idle else photo[:, width:]
        heads = (
            part.unflatten(1, (-1, HEAD_WIDTH)).transpose(0, 1)[None]
            for part in (photo[:, :width], *keys_values.chunk(2, 1))
        )
        outputs.append(attention(*heads)[0].transpose(0, 1).flatten(1))
    return torch.cat(outputs)


def _attend_in_bfloat(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """Attend by plain products, which at these sizes take half the time of torch's fused kernel."""
    # A shift of all keys changes no weight, and leaves small scores that 16 bits can hold.
    key = (key - key.mean(2, keepdim=True)) * HEAD_WIDTH**-0.5
    query, key, value = (part.bfloat16().contiguous() for part in (query, key, value))
    return ((query @ key.mT).softmax(-1) @ value).float()


@dataclass(frozen=True)
class BlockWeights:
    """The (weight, bias) of each layer of a block, in the order in which they run."""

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
        """Map (tokens, inputs) to (tokens, outputs)."""
        return self._product(x.to(self._dtype))


class FloatBlock:
    """A block whose products run in the hardware's float format, with residuals in 32 bits."""

    def __init__(self, weights: BlockWeights, hardware: Hardware) -> None:
        self.attention_norm = on_device(weights.attention_norm, hardware)
        self.mlp_norm = on_device(weights.mlp_norm, hardware)
        self.qkv, self.out, self.expand, self.contract = (
            Linear(layer, hardware)
            for layer in (weights.qkv, weights.out, weights.expand, weights.contract)
        )
        self.gelu = weights.gelu

    def __call__(self, x: Tensor, attend: Attend) -> Tensor:
        """Apply attention and then the MLP to `x`, (tokens, width)."""
        x = x + self.out(attend(self.qkv(normalise(x, self.attention_norm))))
        hidden = self.expand(normalise(x, self.mlp_norm))
        return x + self.contract(functional.gelu(hidden, approximate=self.gelu))


def normalise(x: Tensor, affine: Affine | tuple[None, None] = (None, None)) -> Tensor:
    """Apply layer normalisation over the last axis, with a gain and an offset if given."""
    return functional.layer_norm(x, x.shape[-1:], affine[0], affine[1], eps=NORM_EPSILON)
