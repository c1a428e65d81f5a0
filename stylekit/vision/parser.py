"""Parsing the wearer's outfit into parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

from stylekit.core.analysis import Box, outfit_frame
from stylekit.vision.backdrop import join_tokens, paint_out
from stylekit.vision.card import CARD
from stylekit.vision.edges import snap_to_edges
from stylekit.vision.encoders import Dino, Pixels, Siglip
from stylekit.vision.framing import cut, nearest_grid
from stylekit.vision.hardware import Hardware
from stylekit.vision.heads import load_head, parser_head, silhouette_head


@dataclass(frozen=True)
class Parsing:
    """An outfit as the backbones saw it. `pixels` and `mask` cover `frame`."""

    frame: Box
    pixels: Pixels
    mask: NDArray[np.uint8]
    certainty: NDArray[np.float32]  # per part: the mean belief in it where it won
    tokens: Tensor  # SigLIP's: the patches flagged in `kept`, then a few that sum the outfit up
    kept: Tensor


class OutfitParser:
    def __init__(self, hardware: Hardware) -> None:
        self.dino, self.siglip = Dino(hardware), Siglip(hardware)
        self.silhouette = load_head(silhouette_head(), "silhouette", hardware.device)
        self.head = load_head(parser_head(), "parser", hardware.device)

    def __call__(self, images: Sequence[Image.Image], wearers: Sequence[Box]) -> list[Parsing]:
        frames = [outfit_frame(box) for box in wearers]
        views = [
            (image, frame, nearest_grid(image.size, frame, CARD.outfit_grids))
            for image, frame in zip(images, frames, strict=True)
        ]
        shapes = self.dino([cut(*view, Dino.backbone.patch) for view in views])
        crops = [cut(*view, Siglip.backbone.patch) for view in views]
        painted, kept = zip(*map(self._paint_out, crops, shapes), strict=True)
        meanings = self.siglip(painted, kept)
        return list(map(self.parse, frames, crops, shapes, meanings, kept))

    def _run(self, head: torch.nn.Module, tokens: Tensor, pixels: Pixels) -> Tensor:
        grid = tokens.view(1, len(pixels) // Siglip.backbone.patch, -1, tokens.shape[1])
        return head(grid, torch.from_numpy(pixels).to(tokens.device)[None])[0]

    def _paint_out(self, pixels: Pixels, shapes: Tensor) -> tuple[Pixels, Tensor]:
        logits = self._run(self.silhouette, shapes, pixels)
        return paint_out(torch.from_numpy(pixels).to(logits.device), logits)

    def parse(
        self, frame: Box, pixels: Pixels, shapes: Tensor, meanings: Tensor, kept: Tensor
    ) -> Parsing:
        logits = self._run(self.head, join_tokens(shapes, meanings, kept), pixels)
        belief = logits.contiguous().softmax(0).permute(1, 2, 0).contiguous().cpu().numpy()
        coarse = belief.argmax(-1).astype(np.uint8)
        winning = np.take_along_axis(belief, coarse[..., None], -1).ravel()
        areas = np.bincount(coarse.ravel(), minlength=len(logits))
        certainty = np.bincount(coarse.ravel(), winning, len(logits)) / areas.clip(min=1)
        mask = snap_to_edges(belief, coarse, pixels)
        return Parsing(frame, pixels, mask, certainty.astype(np.float32), meanings, kept)
