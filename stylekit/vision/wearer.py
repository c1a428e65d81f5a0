"""Finding the people in a photo, the most prominent of them, and which way is up."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from PIL import Image
from torch import Tensor

from stylekit.core.analysis import WHOLE_PHOTO, Box, rotated
from stylekit.vision.card import CARD
from stylekit.vision.encoders import ShallowDino
from stylekit.vision.framing import cut, nearest_grid
from stylekit.vision.hardware import Hardware
from stylekit.vision.heads import UprightHead, WearerHead, load_head

_SURE = 0.5
_WORTH_A_CLOSER_LOOK = 0.03
_SMALL_AREA = 0.07
_SAME_PERSON_OVERLAP = 0.6
_SURE_OF_A_TURN, _SURE_OF_ANOTHER = 0.8, 0.7
_LEAST_OTHER = 0.15  # of the wearer's area
_APART = 0.5  # the most that two people's boxes share, of the smaller
_MOST_PEOPLE = 6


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


def elect_others(logits: Tensor, boxes: Tensor, first: Box) -> list[Box]:
    """Whoever else is large enough to be read, the most prominent first."""
    found, areas = [first], (boxes[:, 2:] - boxes[:, :2]).prod(-1)
    free = areas >= _LEAST_OTHER * first.width * first.height
    while len(found) < _MOST_PEOPLE:
        last = boxes.new_tensor(found[-1])
        shared = (boxes[:, 2:].minimum(last[2:]) - boxes[:, :2].maximum(last[:2])).clamp(min=0)
        free &= shared.prod(-1) < _APART * areas.clamp(max=found[-1].width * found[-1].height)
        if (logits[free].sigmoid() >= _SURE_OF_ANOTHER).sum() < 2:
            break
        found.append(elect(logits[free], boxes[free])[0])
    return found[1:]


class Sighting(NamedTuple):
    """The boxes are of the photo once it has been turned."""

    wearer: Box
    others: tuple[Box, ...] = ()
    turn: int = 0  # anticlockwise quarter turns


class _Look(NamedTuple):
    sighting: Sighting
    belief: float
    turns: Tensor  # the chance of each


class WearerFinder:
    def __init__(self, hardware: Hardware) -> None:
        # Never in 8 bits: a box that moves by a pixel changes every patch that is cut from it.
        self.dino = dino = ShallowDino(replace(hardware, dtype=hardware.float_dtype))
        self.head = load_head(WearerHead(), "wearer", dino.device)
        self.upright = load_head(UprightHead(), "upright", dino.device)

    def __call__(
        self, images: Sequence[Image.Image], may_turn: bool = True
    ) -> list[Sighting | None]:
        """None where there is nobody."""
        looks = self._look(images, [WHOLE_PHOTO] * len(images))
        return [
            self._settle(image, look, may_turn) for image, look in zip(images, looks, strict=True)
        ]

    def _settle(self, image: Image.Image, look: _Look, may_turn: bool) -> Sighting | None:
        if may_turn and (turn := int(look.turns.argmax())) and look.turns[turn] > _SURE_OF_A_TURN:
            (again,) = self._look([upright := rotated(image, turn)], [WHOLE_PHOTO])
            if again.turns[0] > _SURE_OF_A_TURN and (found := self._settle(upright, again, False)):
                return found._replace(turn=turn)
        box = look.sighting.wearer
        if look.belief > _WORTH_A_CLOSER_LOOK and box.width * box.height < _SMALL_AREA:
            # A distant figure covers a token or two, which is too few to place its edges.
            margin = max(box.width, box.height, 0.2) / 2
            (look,) = self._look([image], [box.grown(margin, margin)])
        return look.sighting if look.belief >= _SURE else None

    def _look(self, images: Sequence[Image.Image], windows: Sequence[Box]) -> list[_Look]:
        grids, cuts = [], []
        for image, window in zip(images, windows, strict=True):
            grids.append(nearest_grid(image.size, window, CARD.photo_grids))
            cuts.append(cut(image, window, grids[-1], self.dino.backbone.patch))
        found = []
        for tokens, grid, window in zip(self.dino(cuts), grids, windows, strict=True):
            (logits,), (boxes,) = self.head(tokens := tokens.view(1, *grid, -1))
            box, belief = elect(logits, boxes)
            others = tuple(other.within(window) for other in elect_others(logits, boxes, box))
            turns = self.upright(self.upright.summary(tokens))[0].softmax(0)
            found.append(_Look(Sighting(box.within(window), others), belief, turns))
        return found
