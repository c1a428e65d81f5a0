"""Segmentation of the wearer's outfit into parts, with the scenery painted out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numba
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor
from torch.nn import functional

from stylekit.core.analysis import Box, outfit_frame
from stylekit.vision.card import CARD
from stylekit.vision.encoders import Dino, RgbArray, Siglip
from stylekit.vision.framing import crop_to_grid, nearest_grid
from stylekit.vision.hardware import Hardware
from stylekit.vision.heads import load_head, parser_head, silhouette_head

_MIN_COVER = 0.06

_COLOUR_SPREAD = 18.0
_DISTANCE_SPREAD = 0.9


def paint_out(pixels: Tensor, silhouette_logits: Tensor) -> tuple[RgbArray, Tensor]:
    """Return the outfit on plain grey, and a flag for each patch that shows some of it.

    `pixels` is (height, width, 3) and `silhouette_logits` is (1, height / 2, width / 2).
    """
    logits = functional.interpolate(silhouette_logits[None], scale_factor=2, mode="bilinear")[0]
    # Erring outwards: a sliver of street does less harm than a hole in a coat.
    opacity = (2 * logits + 1).sigmoid()
    painted = CARD.backdrop_grey + opacity[0, ..., None] * (pixels.float() - CARD.backdrop_grey)
    cover = functional.avg_pool2d(opacity, Siglip.backbone.patch).flatten()
    kept = cover >= cover.max().clamp(max=_MIN_COVER)
    return painted.round().to(torch.uint8).cpu().numpy(), kept


def join_tokens(dino: Tensor, siglip: Tensor, kept: Tensor) -> Tensor:
    """Return both backbones' tokens side by side, (patches, features).

    SigLIP's columns are zero for the patches that are not in `kept`.
    """
    joined = dino.new_zeros(len(dino), dino.shape[1] + siglip.shape[1])
    joined[:, : dino.shape[1]] = dino
    joined[kept, dino.shape[1] :] = siglip[: int(kept.sum())]
    return joined


@numba.njit(nogil=True, cache=True)
def snap_to_edges(
    belief: NDArray[np.float32], coarse: NDArray[np.uint8], pixels: NDArray[np.uint8]
) -> NDArray[np.uint8]:
    """Return a class for each pixel, (height, width), with borders that follow the photo's edges.

    This is one mean-field step with a local bilateral kernel: a pixel takes its class from those
    cells around it that are near and of a like colour. `belief` (rows, columns, classes) and its
    argmax `coarse` are at half the size of `pixels`.
    """
    rows, columns, classes = belief.shape
    mask = np.empty((2 * rows, 2 * columns), np.uint8)
    colours = np.zeros((rows, columns, 3), np.float32)
    for y in range(2 * rows):
        for x in range(2 * columns):
            for channel in range(3):
                colours[y // 2, x // 2, channel] += pixels[y, x, channel] / 4
    votes = np.empty(classes, np.float32)
    for y in range(2 * rows):
        for x in range(2 * columns):
            top, bottom = max(y // 2 - 1, 0), min(y // 2 + 2, rows)
            left, right = max(x // 2 - 1, 0), min(x // 2 + 2, columns)
            mask[y, x] = label = coarse[y // 2, x // 2]
            rivals = 0
            for row in range(top, bottom):
                for column in range(left, right):
                    rivals += coarse[row, column] != label
            if not rivals:
                continue
            votes[:] = 0
            for row in range(top, bottom):
                for column in range(left, right):
                    colour_gap = 0.0
                    for channel in range(3):
                        colour_gap += (colours[row, column, channel] - pixels[y, x, channel]) ** 2
                    distance = (row + 0.25 - y / 2) ** 2 + (column + 0.25 - x / 2) ** 2
                    weight = np.exp(-distance / (2 * _DISTANCE_SPREAD**2))
                    weight /= 1 + colour_gap / (3 * _COLOUR_SPREAD**2)
                    for part in range(classes):
                        votes[part] += weight * belief[row, column, part]
            mask[y, x] = votes.argmax()
    return mask


@dataclass(frozen=True)
class Parsing:
    """An outfit's mask, and the tokens that it was read from. `pixels` and `mask` cover `frame`."""

    frame: Box
    pixels: RgbArray
    mask: NDArray[np.uint8]  # (height, width): each pixel's `Part`
    certainty: NDArray[np.float32]  # (parts,): each one's mean probability where it won
    support: NDArray[np.float32]  # (parts,): its squared probabilities' sum, over the area it won
    tokens: Tensor  # SigLIP's: the patches flagged in `kept`, then a few that sum the outfit up
    kept: Tensor  # (patches,): those that show some of the outfit


class OutfitParser:
    """Both backbones, and the heads that turn their tokens into a mask."""

    def __init__(self, hardware: Hardware) -> None:
        self.dino, self.siglip = Dino(hardware), Siglip(hardware)
        self.silhouette = load_head(silhouette_head(), "silhouette", hardware.device)
        self.head = load_head(parser_head(), "parser", hardware.device)

    def __call__(self, images: Sequence[Image.Image], wearers: Sequence[Box]) -> list[Parsing]:
        """Parse the outfit in each photo's box."""
        frames = [outfit_frame(box) for box in wearers]
        views = [
            (image, frame, nearest_grid(image.size, frame, CARD.outfit_grids))
            for image, frame in zip(images, frames, strict=True)
        ]
        dino_tokens = self.dino([crop_to_grid(*view, Dino.backbone.patch) for view in views])
        crops = [crop_to_grid(*view, Siglip.backbone.patch) for view in views]
        painted, kept = zip(*map(self._paint_out, crops, dino_tokens), strict=True)
        siglip_tokens = self.siglip(painted, kept)
        return list(map(self.parse, frames, crops, dino_tokens, siglip_tokens, kept))

    def _run(self, head: torch.nn.Module, tokens: Tensor, pixels: RgbArray) -> Tensor:
        """Return a mask head's logits for one crop, (classes, height / 2, width / 2)."""
        grid = tokens.view(1, len(pixels) // Siglip.backbone.patch, -1, tokens.shape[1])
        return head(grid, torch.from_numpy(pixels).to(tokens.device)[None])[0]

    def _paint_out(self, pixels: RgbArray, dino_tokens: Tensor) -> tuple[RgbArray, Tensor]:
        logits = self._run(self.silhouette, dino_tokens, pixels)
        return paint_out(torch.from_numpy(pixels).to(logits.device), logits)

    def parse(
        self, frame: Box, pixels: RgbArray, dino_tokens: Tensor, siglip_tokens: Tensor, kept: Tensor
    ) -> Parsing:
        """Build the parsing of one crop from both backbones' tokens."""
        logits = self._run(self.head, join_tokens(dino_tokens, siglip_tokens, kept), pixels)
        belief = logits.contiguous().softmax(0).permute(1, 2, 0).contiguous().cpu().numpy()
        coarse = belief.argmax(-1).astype(np.uint8)
        winning = np.take_along_axis(belief, coarse[..., None], -1).ravel()
        areas = np.bincount(coarse.ravel(), minlength=len(logits))
        certainty = np.bincount(coarse.ravel(), winning, len(logits)) / areas.clip(min=1)
        support = np.einsum("yxp,yxp->p", belief, belief) / areas.clip(min=1)
        mask, per_part = (
            snap_to_edges(belief, coarse, pixels),
            np.array([certainty, support], np.float32),
        )
        return Parsing(frame, pixels, mask, per_part[0], per_part[1], siglip_tokens, kept)
