"""Finding the most prominent outfit in a photo."""

from collections.abc import Sequence

import torch
from PIL import Image
from torch import Tensor

from stylekit.core.boxes import WHOLE_PHOTO, Box
from stylekit.vision.card import CARD
from stylekit.vision.encoders import Dino
from stylekit.vision.framing import cut, nearest_grid
from stylekit.vision.heads import WearerHead, load_head

_SURE = 0.5
_WORTH_A_CLOSER_LOOK = 0.03
_SMALL_AREA = 0.07
_SAME_PERSON_OVERLAP = 0.6


def _box_iou(boxes: Tensor) -> Tensor:
    """Of every pair. Importing torchvision's would cost every run 2 seconds and 165 MB."""
    corner = torch.maximum(boxes[:, None, :2], boxes[:, :2])
    shared = (torch.minimum(boxes[:, None, 2:], boxes[:, 2:]) - corner).clamp(min=0).prod(-1)
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(-1)
    return shared / (areas[:, None] + areas - shared + 1e-9)


def elect(logits: Tensor, boxes: Tensor) -> tuple[Box, float]:
    """The box with the most votes, a central one being favoured, and the surest vote for it."""
    belief = logits.sigmoid()
    votes = belief**2 * (belief >= belief.max() / 2)
    agrees = _box_iou(boxes) > _SAME_PERSON_OVERLAP
    off_centre = ((boxes[:, 0] + boxes[:, 2]) / 2 - 0.5).abs()
    winner = ((agrees * votes).sum(1) * (votes > 0) * (1 - off_centre)).argmax()
    weights = votes * agrees[winner]
    box = (weights @ boxes / weights.sum()).clamp(0, 1)
    return Box(*box.tolist()), float(belief[agrees[winner]].max())


class WearerFinder:
    def __init__(self, dino: Dino) -> None:
        self.dino = dino
        self.head = load_head(WearerHead(), "wearer", dino.device)

    def __call__(self, images: Sequence[Image.Image]) -> list[Box | None]:
        """The box of each photo's wearer, or None where there is nobody."""
        found = self._look(images, [WHOLE_PHOTO] * len(images))
        for number, (box, belief) in enumerate(found):
            small = box.width * box.height < _SMALL_AREA
            if belief > _WORTH_A_CLOSER_LOOK and small:
                # A distant figure covers a token or two, which is too few to place its edges.
                margin = max(box.width, box.height, 0.2) / 2
                found[number] = self._look([images[number]], [box.grown(margin, margin)])[0]
        return [box if belief >= _SURE else None for box, belief in found]

    def _look(
        self, images: Sequence[Image.Image], windows: Sequence[Box]
    ) -> list[tuple[Box, float]]:
        grids, cuts = [], []
        for image, window in zip(images, windows, strict=True):
            grids.append(nearest_grid(image.size, window, CARD.photo_grids))
            cuts.append(cut(image, window, grids[-1], self.dino.backbone.patch))
        found = []
        for tokens, grid, window in zip(self.dino(cuts), grids, windows, strict=True):
            logits, boxes = self.head(tokens.view(1, *grid, -1))
            box, belief = elect(logits[0], boxes[0])
            found.append((box.within(window), belief))
        return found
