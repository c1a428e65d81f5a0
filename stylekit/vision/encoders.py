"""DINOv2 and SigLIP 2's image tower, run from their published weights on any grid of patches.

We run them ourselves so that the backdrop can be skipped, products can be 8-bit and the text tower
stays on disk. The tests compare both with transformers.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from stylekit.vision import blocks
from stylekit.vision.backbones import Backbone
from stylekit.vision.blocks import HEAD_WIDTH, Affine, BlockWeights, FloatBlock, Linear, on_device
from stylekit.vision.card import CARD
from stylekit.vision.hardware import Hardware
from stylekit.vision.int8 import LINEAR_LAYERS, Int8Block

RgbArray = NDArray[np.uint8]  # (height, width, 3)

# SigLIP sums a picture up in the patches at these places of its own grid of 14 x 14, whatever they
# show. Every outfit gets them, as backdrop, so that its summary does not depend on its pose.
_SUMMARY_PLACES = ((3, 13), (0, 1), (10, 13), (2, 0), (11, 13), (0, 13), (2, 13), (2, 7))


class _Checkpoint:
    """A backbone's weights file, read a tensor at a time."""

    def __init__(self, backbone: Backbone, prefix: str = "") -> None:
        self.path, self.prefix = backbone.fetch(), prefix

    def tensor(self, name: str) -> Tensor:
        # Mapped anew each time, so that the pages already read do not count towards our memory.
        with safe_open(self.path, "pt") as file:
            return file.get_tensor(self.prefix + name).clone()

    def layer(self, *names: str) -> Affine:
        """Return the weight and bias of one layer, or of several stacked into one."""
        weight = torch.cat([self.tensor(f"{name}.weight") for name in names])
        return weight, torch.cat([self.tensor(f"{name}.bias") for name in names])


class _Encoder:
    """A vision transformer that returns the tokens of a few of its blocks."""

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
        self.hardware, self.device = hardware, hardware.device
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
            self.blocks += [FloatBlock(block_weights(i), hardware) for i in range(self.taps[-1])]

    def embed(self, pixels: RgbArray) -> Tensor:
        """Return a picture's patch embeddings with their positions added, (patches, width)."""
        side = self.backbone.patch
        rows, columns = grid = pixels.shape[0] // side, pixels.shape[1] // side
        if grid not in self._positions:
            resized = functional.interpolate(self._position_map, grid, mode="bicubic")
            self._positions[grid] = resized[0].flatten(1).T.contiguous().to(self.device)
        patches = torch.tensor(pixels, device=self.device).view(rows, side, columns, side * 3)
        patches = patches.transpose(1, 2).reshape(rows * columns, -1)
        return self._patches(patches / 255) + self._positions[grid]

    def run(self, photos: Sequence[Tensor], idle: Sequence[Tensor] = ()) -> list[Tensor]:
        """Run the blocks on each photo's (tokens, width), and return its (tokens, taps x width).

        `idle` holds further keys and values for each photo, as (blocks, tokens, 2 x width).
        """
        x, lengths, tapped = torch.cat(list(photos)), [len(tokens) for tokens in photos], []
        within_photos = partial(blocks.attend, lengths=lengths, hardware=self.hardware)
        for number, block in enumerate(self.blocks):
            x = block(x, partial(within_photos, idle=[keys_values[number] for keys_values in idle]))
            if number + 1 in self.taps:
                tapped.append(blocks.normalise(x))
        return list(torch.cat(tapped, dim=1).split(lengths))


class Dino(_Encoder):
    """DINOv2, which sees shapes and edges, and so outlines the wearer."""

    backbone, name, taps = CARD.dino, "dino", (4, 7, 9)
    width = 384

    def __init__(self, hardware: Hardware) -> None:
        file = _Checkpoint(CARD.dino)

        def block_weights(number: int) -> BlockWeights:
            block = _Checkpoint(CARD.dino, f"encoder.layer.{number}.")

            def scaled(name: str, by: str) -> Affine:
                (weight, bias), scale = block.layer(name), block.tensor(f"{by}.lambda1")
                return weight * scale[:, None], bias * scale

            return BlockWeights(
                block.layer("norm1"),
                block.layer(*(f"attention.attention.{x}" for x in ("query", "key", "value"))),
                scaled("attention.output.dense", "layer_scale1"),
                block.layer("norm2"),
                block.layer("mlp.fc1"),
                scaled("mlp.fc2", "layer_scale2"),
                gelu="none",
            )

        positions = file.tensor("embeddings.position_embeddings")[0]
        patches = file.layer("embeddings.patch_embeddings.projection")
        super().__init__(hardware, patches, positions[1:], block_weights)
        self._class_token = (file.tensor("embeddings.cls_token")[0] + positions[0]).to(self.device)

    def __call__(self, photos: Sequence[RgbArray]) -> list[Tensor]:
        """Return each photo's tokens, (patches, taps x width)."""
        embedded = [torch.cat([self._class_token, self.embed(pixels)]) for pixels in photos]
        return [tokens[1:] for tokens in self.run(embedded)]


class ShallowDino(Dino):
    """The first blocks of DINOv2, which are enough to find the wearer."""

    taps = (3, 5, 7)


class Siglip(_Encoder):
    """SigLIP 2's image tower, whose pooled vectors can be compared with text."""

    backbone, name, taps = CARD.siglip, "siglip", (6, 9, 12)
    width = 768

    def __init__(self, hardware: Hardware) -> None:
        file = _Checkpoint(CARD.siglip, "vision_model.")

        def block_weights(number: int) -> BlockWeights:
            block = _Checkpoint(CARD.siglip, f"vision_model.encoder.layers.{number}.")
            return BlockWeights(
                block.layer("layer_norm1"),
                block.layer(*(f"self_attn.{x}_proj" for x in "qkv")),
                block.layer("self_attn.out_proj"),
                block.layer("layer_norm2"),
                block.layer("mlp.fc1"),
                block.layer("mlp.fc2"),
                gelu="tanh",
            )

        positions = file.tensor("embeddings.position_embedding.weight")
        patches = file.layer("embeddings.patch_embedding")
        super().__init__(hardware, patches, positions, block_weights)
        places = [14 * row + column for row, column in _SUMMARY_PLACES]
        self._summary = self.embed(_backdrop((224, 224, 3)))[places]
        self._empty: dict[tuple[int, ...], Tensor] = {}

        query, key, value = file.tensor("head.attention.in_proj_weight").chunk(3)
        query_bias, _, value_bias = file.tensor("head.attention.in_proj_bias").chunk(3)
        # The pooling head has one fixed query, so its keys reduce to one direction per head.
        probe = (query @ file.tensor("head.probe")[0, 0] + query_bias).view(-1, HEAD_WIDTH, 1)
        directions = (key.view(-1, HEAD_WIDTH, self.width) * probe).sum(1) / HEAD_WIDTH**0.5
        self._directions = directions.to(self.device)
        value = value.view(-1, HEAD_WIDTH, self.width).clone()
        self._value = on_device((value, value_bias), hardware)
        self._final_norm = on_device(file.layer("post_layernorm"), hardware)
        self._pool_norm = on_device(file.layer("head.layernorm"), hardware)
        self._pool_out, self._pool_expand, self._pool_contract = (
            Linear(file.layer(f"head.{name}"), hardware)
            for name in ("attention.out_proj", "mlp.fc1", "mlp.fc2")
        )

    def __call__(self, photos: Sequence[RgbArray], kept: Sequence[Tensor]) -> list[Tensor]:
        """Return each photo's (tokens, taps x width): the patches in `kept`, then a summary.

        The other patches are backdrop, and are seen as they would be in an empty picture.
        """
        pairs = list(zip(photos, kept, strict=True))
        return self.run(
            [torch.cat([self.embed(pixels)[flags], self._summary]) for pixels, flags in pairs],
            [self._empty_picture(pixels.shape)[:, ~flags] for pixels, flags in pairs],
        )

    def _empty_picture(self, shape: tuple[int, ...]) -> Tensor:
        """Return the keys and values of a plain backdrop, (blocks, patches, 2 x width)."""
        if shape not in self._empty:
            x, keys_values = self.embed(_backdrop(shape)), []

            def record(qkv: Tensor) -> Tensor:
                keys_values.append(qkv[:, self.width :])
                return blocks.attend(qkv, [len(qkv)], self.hardware)

            for block in self.blocks:
                x = block(x, record)
            self._empty[shape] = torch.stack(keys_values)
        return self._empty[shape]

    def pool(self, tokens: Tensor, cover: Tensor) -> Tensor:
        """Pool a photo's tokens into a unit vector for each area, (areas, width).

        `cover` is (areas, tokens), from 0 to 1.
        """
        x = tokens[:, -self.width :] * self._final_norm[0] + self._final_norm[1]
        scores = self._directions @ x.T + 2 * cover.clamp(min=1e-6).log()[:, None]
        attended = (scores.softmax(-1) @ x).transpose(0, 1)
        values = (attended @ self._value[0].mT).transpose(0, 1).flatten(1) + self._value[1]
        pooled = self._pool_out(values).float()
        hidden = self._pool_expand(blocks.normalise(pooled, self._pool_norm))
        pooled = pooled + self._pool_contract(functional.gelu(hidden, approximate="tanh"))
        return functional.normalize(pooled, dim=-1)


def _backdrop(shape: tuple[int, ...]) -> RgbArray:
    return np.full(shape, CARD.backdrop_grey, np.uint8)
