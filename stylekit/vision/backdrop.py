"""Painting the scenery out, so that no word and no style can come from it."""

import torch
from torch import Tensor
from torch.nn import functional

from stylekit.vision.card import CARD
from stylekit.vision.encoders import Pixels, Siglip

_LEAST_COVER = 0.06


def paint_out(pixels: Tensor, silhouette_logits: Tensor) -> tuple[Pixels, Tensor]:
    """The outfit on plain grey, and a flag for each patch that shows some of it.

    `pixels` is (height, width, 3) and `silhouette_logits` is (1, height / 2, width / 2).
    """
    logits = functional.interpolate(silhouette_logits[None], scale_factor=2, mode="bilinear")[0]
    # Erring outwards: a sliver of street does less harm than a hole in a coat.
    opacity = (2 * logits + 1).sigmoid()
    painted = CARD.backdrop_grey + opacity[0, ..., None] * (pixels.float() - CARD.backdrop_grey)
    cover = functional.avg_pool2d(opacity, Siglip.backbone.patch).flatten()
    kept = cover >= cover.max().clamp(max=_LEAST_COVER)
    return painted.round().to(torch.uint8).cpu().numpy(), kept


def join_tokens(dino: Tensor, siglip: Tensor, kept: Tensor) -> Tensor:
    """Both backbones' tokens side by side, with zeros where SigLIP kept none."""
    joined = dino.new_zeros(len(dino), dino.shape[1] + siglip.shape[1])
    joined[:, : dino.shape[1]] = dino
    joined[kept, dino.shape[1] :] = siglip[: int(kept.sum())]
    return joined
