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
from stylekit.vision.framing import crop_to_grid, nearest_grid
from stylekit.vision.hardware import Hardware
from stylekit.vision.heads import UprightHead, WearerHead, load_head

_SURE = 0.5
_WORTH_A_CLOSER_LOOK = 0.03
_SMALL_AREA = 0.07
_SAME_PERSON_OVERLAP = 0.6
_SURE_OF_A_TURN, _SURE_OF_ANOTHER = 0.8, 0.7
_MIN_OTHER = 0.15  # of the wearer's area
_APART = 0.5  # the most that two people's boxes share, of the smaller
_MAX_PEOPLE = 6


def _box_iou(boxes: Tensor) -> Tensor:
    """Return the intersection over union of every pair of `boxes` (n, 4), as (n, n).

    Importing torchvision's would cost every run 2 seconds and 165 MB.
    """
    corner = torch.maximum(boxes[:, None, :2], boxes[:, :2])
    shared = (torch.minimum(boxes[:, None, 2:], boxes[:, 2:]) - corner).clamp(min=0).prod(-1)
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(-1)
    return shared / (areas[:, None] + areas - shared + 1e-9)


def vote_for_box(logits: Tensor, boxes: Tensor) -> tuple[Box, float]:
    """Return the box with the most votes, favouring a central one, and its surest vote.

    `logits` is (cells,) and `boxes` is (cells, 4).
    """
    belief = logits.sigmoid()
    votes = belief**2 * (belief >= belief.max() / 2)
    agrees = _box_iou(boxes) > _SAME_PERSON_OVERLAP
    off_centre = ((boxes[:, 0] + boxes[:, 2]) / 2 - 0.5).abs()
    winner = ((agrees * votes).sum(1) * (votes > 0) * (1 - off_centre)).argmax()
    weights = votes * agrees[winner]
    box = (weights @ boxes / weights.sum()).clamp(0, 1)
    return Box(*box.tolist()), float(belief[agrees[winner]].max())


def _other_people(logits: Tensor, boxes: Tensor, first: Box) -> list[Box]:
    """Return the boxes of whoever else is large enough to be read, the most prominent first."""
    people, areas = [first], (boxes[:, 2:] - boxes[:, :2]).prod(-1)
    free = areas >= _MIN_OTHER * first.width * first.height
    while len(people) < _MAX_PEOPLE:
        last = boxes.new_tensor(people[-1])
        shared = (boxes[:, 2:].minimum(last[2:]) - boxes[:, :2].maximum(last[:2])).clamp(min=0)
        free &= shared.prod(-1) < _APART * areas.clamp(max=people[-1].width * people[-1].height)
        if (logits[free].sigmoid() >= _SURE_OF_ANOTHER).sum() < 2:
            break
        people.append(vote_for_box(logits[free], boxes[free])[0])
    return people[1:]


class Sighting(NamedTuple):
    """Where the people in a photo are. The boxes are of the photo once it has been turned."""

    wearer: Box
    others: tuple[Box, ...] = ()
    turn: int = 0  # anticlockwise quarter turns


class _Detection(NamedTuple):
    """The result of one pass of the detector."""

    sighting: Sighting
    confidence: float
    turns: Tensor  # (4,): the probability of each number of quarter turns


class WearerFinder:
    """The detector of the people in a photo, and of which way is up."""

    def __init__(self, hardware: Hardware) -> None:
        # Never in 8 bits: a box that moves by a pixel changes every patch that is cut from it.
        self.dino = dino = ShallowDino(replace(hardware, dtype=hardware.float_dtype))
        self.head = load_head(WearerHead(), "wearer", dino.device)
        self.upright = load_head(UprightHead(), "upright", dino.device)

    def __call__(
        self, images: Sequence[Image.Image], may_turn: bool = True
    ) -> list[Sighting | None]:
        """Return a sighting for each photo, or None where there is nobody."""
        glances = self.glance(images, [WHOLE_PHOTO] * len(images))
        return [self.find(*pair, may_turn) for pair in zip(images, glances, strict=True)]

    def glance(self, images: Sequence[Image.Image], windows: Sequence[Box]) -> list[Tensor]:
        """Return the few tokens of a window of each photo, (1, rows, columns, features)."""
        grids, crops = [], []
        for image, window in zip(images, windows, strict=True):
            grids.append(nearest_grid(image.size, window, CARD.photo_grids))
            crops.append(crop_to_grid(image, window, grids[-1], self.dino.backbone.patch))
        pairs = zip(self.dino(crops), grids, strict=True)
        return [tokens.view(1, *grid, -1) for tokens, grid in pairs]

    def find(self, image: Image.Image, glance: Tensor, may_turn: bool = True) -> Sighting | None:
        """Return who is in a photo, from a glance at all of it, or None if that is unsure."""
        return self._refine(image, self._detect(glance, WHOLE_PHOTO), may_turn)

    def _refine(self, image: Image.Image, detection: _Detection, may_turn: bool) -> Sighting | None:
        """Detect again if the photo seems turned or the figure small. Return None if unsure."""
        turn = int(detection.turns.argmax())
        if may_turn and turn and detection.turns[turn] > _SURE_OF_A_TURN:
            upright = rotated(image, turn)
            again = self._detect(self.glance([upright], [WHOLE_PHOTO])[0], WHOLE_PHOTO)
            if again.turns[0] > _SURE_OF_A_TURN and (seen := self._refine(upright, again, False)):
                return seen._replace(turn=turn)
        box = detection.sighting.wearer
        if detection.confidence > _WORTH_A_CLOSER_LOOK and box.width * box.height < _SMALL_AREA:
            # A distant figure covers a token or two, which is too few to place its edges.
            margin = max(box.width, box.height, 0.2) / 2
            window = box.grown(margin, margin)
            detection = self._detect(self.glance([image], [window])[0], window)
        return detection.sighting if detection.confidence >= _SURE else None

    def _detect(self, glance: Tensor, window: Box) -> _Detection:
        """Run the heads on a glance at a window. The boxes returned are of the whole photo."""
        (logits,), (boxes,) = self.head(glance)
        box, confidence = vote_for_box(logits, boxes)
        others = tuple(other.within(window) for other in _other_people(logits, boxes, box))
        turns = self.upright(self.upright.summary(glance))[0].softmax(0)
        return _Detection(Sighting(box.within(window), others), confidence, turns)
