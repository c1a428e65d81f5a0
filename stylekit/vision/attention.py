"""Attention within each photo of a batch."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from stylekit.vision.hardware import CPU_HAS, Hardware

HEAD_WIDTH = 64


def attend(
    qkv: Tensor, lengths: Sequence[int], hardware: Hardware, idle: Sequence[Tensor] = ()
) -> Tensor:
    """`idle` holds, for each photo, the keys and values of tokens that are seen but do not look."""
    in_bfloat = hardware.dtype == torch.int8 and CPU_HAS.get("avx512_bf16")
    mix = _mix_in_bfloat if in_bfloat else functional.scaled_dot_product_attention
    mixed, width = [], qkv.shape[1] // 3
    for number, own in enumerate(qkv.split(list(lengths))):
        seen = torch.cat([own[:, width:], idle[number]]) if idle else own[:, width:]
        heads = (
            part.unflatten(1, (-1, HEAD_WIDTH)).transpose(0, 1)[None]
            for part in (own[:, :width], *seen.chunk(2, 1))
        )
        mixed.append(mix(*heads)[0].transpose(0, 1).flatten(1))
    return torch.cat(mixed)


def _mix_in_bfloat(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """At these sizes, plain products take half the time of torch's fused kernel."""
    # A shift of all keys changes no weight, and leaves small scores that 16 bits can hold.
    key = (key - key.mean(2, keepdim=True)) * HEAD_WIDTH**-0.5
    query, key, value = (part.bfloat16().contiguous() for part in (query, key, value))
    return ((query @ key.mT).softmax(-1) @ value).float()
