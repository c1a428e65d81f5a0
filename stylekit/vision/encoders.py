"""DINOv2 and SigLIP 2's image tower, run from their published weights on any grid of patches.

We run them ourselves so that tokens can be dropped, products can be 8-bit and the text tower
stays on disk. The tests compare both with transformers.
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from stylekit.vision.backbones import Backbone
from stylekit.vision.blocks import (
    HEAD_WIDTH,
    Affine,
    BlockWeights,
    FloatBlock,
    Linear,
    Packing,
    normalise,
)
from stylekit.vision.card import CARD
from stylekit.vision.hardware import Hardware
from stylekit.vision.int8 import LINEAR_LAYERS, Int8Block

Pixels = NDArray[np.uint8]

_FULL_BLOCKS = 5
_OUTLIERS_KEPT = 10
_MERGED_TOKENS = 6


class _Checkpoint:
    def __init__(self, backbone: Backbone, prefix: str = "") -> None:
        self.path, self.prefix = backbone.fetch(), prefix

    def tensor(self, name: str) -> Tensor:
        # Mapped anew each time, so that the pages already read do not count towards our memory.
        with safe_open(self.path, "pt") as file:
            return file.get_tensor(self.prefix + name).clone()

    def layer(self, *names: str) -> Affine:
        """One layer, or several stacked into one."""
        return (
            torch.cat([self.tensor(f"{name}.weight") for name in names]),
            torch.cat([self.tensor(f"{name}.bias") for name in names]),
        )


class _Encoder:
    backbone: Backbone
    name: str
    taps: tuple[int, ...]  # the blocks, counted from 1, whose tokens our heads read

    def __init__(
        self,
        hardware: Hardware,
        patches: Affine,
        positions: Tensor,
        block_weights: Callable[[int], BlockWeights],
    ) -> None:
        self.device = hardware.device
        # Fold the pixel normalisation into the patch layer, which then reads plain bytes.
        weight, bias = patches[0].permute(0, 2, 3, 1), patches[1]
        mean, std = torch.tensor(self.backbone.mean), torch.tensor(self.backbone.std)
        bias = bias - (weight * mean / std).sum((1, 2, 3))
        self._patches = Linear(((weight / std).flatten(1), bias), hardware)
        side = round(len(positions) ** 0.5)
        self._position_map = positions.T.reshape(1, -1, side, side)
        self._positions: dict[tuple[int, int], Tensor] = {}
        self.blocks: list[FloatBlock | Int8Block] = []
        if hardware.dtype == torch.int8:
            shipped = load_file(CARD.heads / "int8.safetensors")
            for number in range(self.taps[-1]):
                ranges = {key: shipped[f"{self.name}.{number}.{key}"] for key in LINEAR_LAYERS}
                self.blocks.append(Int8Block(block_weights(number), ranges))
        else:
            self.blocks += [
                FloatBlock(block_weights(number), hardware) for number in range(self.taps[-1])
            ]

    def _embed(self, pixels: Pixels) -> Tensor:
        side = self.backbone.patch
        rows, columns = grid = pixels.shape[0] // side, pixels.shape[1] // side
        if grid not in self._positions:
            resized = functional.interpolate(self._position_map, grid, mode="bicubic")
            self._positions[grid] = resized[0].flatten(1).T.contiguous().to(self.device)
        patches = torch.tensor(pixels, device=self.device).view(rows, side, columns, side * 3)
        patches = patches.transpose(1, 2).reshape(rows * columns, -1)
        return self._patches(patches / 255) + self._positions[grid]

    def _run(self, x: Tensor, packing: Packing, first_block: int = 0) -> tuple[Tensor, ...]:
        tapped = []
        for number, block in enumerate(self.blocks[first_block:], start=first_block + 1):
            x = block(x, packing)
            if number in self.taps:
                tapped.append(normalise(x))
        return torch.cat(tapped, dim=1).split(packing.lengths)


class Dino(_Encoder):
    """Sees shapes and edges: it finds the wearer and outlines them."""

    backbone, name, taps = CARD.dino, "dino", (4, 7, 10)
    width = 384

    def __init__(self, hardware: Hardware) -> None:
        file = _Checkpoint(CARD.dino)

        def block_weights(number: int) -> BlockWeights:
            at = f"encoder.layer.{number}."

            def scaled(name: str, by: str) -> Affine:
                (weight, bias), scale = file.layer(at + name), file.tensor(f"{at}{by}.lambda1")
                return weight * scale[:, None], bias * scale

            return BlockWeights(
                file.layer(at + "norm1"),
                file.layer(*(f"{at}attention.attention.{x}" for x in ("query", "key", "value"))),
                scaled("attention.output.dense", "layer_scale1"),
                file.layer(at + "norm2"),
                file.layer(at + "mlp.fc1"),
                scaled("mlp.fc2", "layer_scale2"),
                gelu="none",
            )

        positions = file.tensor("embeddings.position_embeddings")[0]
        patches = file.layer("embeddings.patch_embeddings.projection")
        super().__init__(hardware, patches, positions[1:], block_weights)
        self._class_token = (file.tensor("embeddings.cls_token")[0] + positions[0]).to(self.device)

    def __call__(self, photos: Sequence[Pixels]) -> list[Tensor]:
        """For each photo, (patches, taps x width)."""
        embedded = [torch.cat([self._class_token, self._embed(pixels)]) for pixels in photos]
        packing = Packing([len(tokens) for tokens in embedded])
        return [tokens[1:] for tokens in self._run(torch.cat(embedded), packing)]


class Siglip(_Encoder):
    """Knows what things are called: its pooled vectors can be compared with text."""

    backbone, name, taps = CARD.siglip, "siglip", (6, 9, 12)
    width = 768

    def __init__(self, hardware: Hardware) -> None:
        file = _Checkpoint(CARD.siglip, "vision_model.")

        def block_weights(number: int) -> BlockWeights:
            at = f"encoder.layers.{number}."
            return BlockWeights(
                file.layer(at + "layer_norm1"),
                file.layer(*(f"{at}self_attn.{x}_proj" for x in "qkv")),
                file.layer(at + "self_attn.out_proj"),
                file.layer(at + "layer_norm2"),
                file.layer(at + "mlp.fc1"),
                file.layer(at + "mlp.fc2"),
                gelu="tanh",
            )

        positions = file.tensor("embeddings.position_embedding.weight")
        patches = file.layer("embeddings.patch_embedding")
        super().__init__(hardware, patches, positions, block_weights)

        def on_device(layer: Affine) -> Affine:
            return layer[0].to(self.device), layer[1].to(self.device)

        query, key, value = file.tensor("head.attention.in_proj_weight").chunk(3)
        query_bias, _, value_bias = file.tensor("head.attention.in_proj_bias").chunk(3)
        # The pooling head has one fixed query, so its keys reduce to one direction per head.
        probe = (query @ file.tensor("head.probe")[0, 0] + query_bias).view(-1, HEAD_WIDTH, 1)
        directions = (key.view(-1, HEAD_WIDTH, self.width) * probe).sum(1) / HEAD_WIDTH**0.5
        self._directions = directions.to(self.device)
        self._value = on_device((value.view(-1, HEAD_WIDTH, self.width).clone(), value_bias))
        self._final_norm = on_device(file.layer("post_layernorm"))
        self._pool_norm = on_device(file.layer("head.layernorm"))
        self._pool_out, self._pool_expand, self._pool_contract = (
            Linear(file.layer(f"head.{name}"), hardware)
            for name in ("attention.out_proj", "mlp.fc1", "mlp.fc2")
        )

    def __call__(self, photos: Sequence[Pixels], kept: Sequence[Tensor]) -> list[Tensor]:
        """For each photo, (tokens, taps x width): the patches flagged in `kept`, then the rest."""
        x = torch.cat([self._embed(pixels) for pixels in photos])
        packing = Packing([len(flags) for flags in kept])
        for block in self.blocks[:_FULL_BLOCKS]:
            x = block(x, packing)
        tokens, sizes = zip(*map(_condense, x.split(packing.lengths), kept), strict=True)
        packing = Packing([len(photo) for photo in tokens], torch.cat(sizes).log())
        return list(self._run(torch.cat(tokens), packing, _FULL_BLOCKS))

    def pool(self, tokens: Tensor, cover: Tensor) -> Tensor:
        """A unit vector for each of several areas. `cover` is (areas, tokens), from 0 to 1."""
        x = tokens[:, -self.width :] * self._final_norm[0] + self._final_norm[1]
        scores = self._directions @ x.T + 2 * cover.clamp(min=1e-6).log()[:, None]
        attended = (scores.softmax(-1) @ x).transpose(0, 1)
        values = (attended @ self._value[0].mT).transpose(0, 1).flatten(1) + self._value[1]
        pooled = self._pool_out(values).float()
        hidden = self._pool_expand(normalise(pooled, self._pool_norm))
        pooled = pooled + self._pool_contract(functional.gelu(hidden, approximate="tanh"))
        return functional.normalize(pooled, dim=-1)


def _condense(x: Tensor, kept: Tensor) -> tuple[Tensor, Tensor]:
    """The kept tokens, then a few that stand for the rest; and the patches each stands for.

    SigLIP parks what it knows of the whole picture in a few large background tokens, so plain
    dropping spoils the words. Those stay, and the others are averaged with their like.
    """
    background = x[~kept]
    if len(background) <= _OUTLIERS_KEPT + _MERGED_TOKENS:
        return torch.cat([x[kept], background]), x.new_ones(len(x))
    by_size = background.norm(dim=1).argsort(descending=True)
    outliers, rest = background[by_size[:_OUTLIERS_KEPT]], by_size[_OUTLIERS_KEPT:]
    plain = background[rest.sort().values]
    unit = functional.normalize(plain - plain.mean(0), dim=1)
    seeds = unit[torch.linspace(0, len(plain) - 1, _MERGED_TOKENS).long()]
    members = functional.one_hot((unit @ seeds.T).argmax(1), _MERGED_TOKENS).T.float()
    sizes = members.sum(1).clamp(min=1e-6)
    tokens = torch.cat([x[kept], outliers, members @ plain / sizes[:, None]])
    return tokens, torch.cat([x.new_ones(len(tokens) - _MERGED_TOKENS), sizes])
