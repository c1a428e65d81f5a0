"""What boxes and tag lists say of a mask: where each garment may be, and how far it reaches."""

import torch
from torch import Tensor
from torch.nn import functional

from stylekit.core.analysis import GARMENTS, WHOLE_PHOTO, Box, Part
from stylekit.vision.heads import load_head, silhouette_head
from training.ccp import CcpPhoto, part_of
from training.crops import View, views
from training.fashionpedia import fashionpedia_photos
from training.fitting import Example, on_every_core

REACH_WEIGHT = 0.1

_SURE_LOGIT = 1.5
_IN_FRAME = 0.7  # of the largest garment's box; with less, someone else was annotated
_INSET = 0.04  # of a box, whose very edge may hold only a thread


def hinted(crops: list[Example]) -> list[Example]:
    """The views that have hints, as `boxes`: rows of a part and a box within the crop."""
    held_out = fashionpedia_photos("train")[::6]  # to try designs on
    found = []
    for view, crop in zip(views(), crops, strict=True):
        if crop and view.photo not in held_out and (boxes := _boxes(view, crop["frame"])):
            tight = torch.tensor(not isinstance(view.photo, CcpPhoto))
            found.append(crop | {"boxes": torch.tensor(boxes), "tight": tight})
    return found


def _boxes(view: View, frame: Tensor) -> list[list[float]]:
    if isinstance(photo := view.photo, CcpPhoto):
        if photo.has_mask or not photo.has_tags:
            return []
        parts = set(map(part_of, photo.tags())) & set(GARMENTS)
        if Part.DRESS not in parts:  # a top under a coat often goes untagged
            parts.add(Part.UPPER)
        return [[part, *WHOLE_PHOTO] for part in sorted(parts)] * bool(
            parts & {Part.DRESS, Part.LOWER}
        )
    rows, largest = [], (0.0, 0.0)
    for garment, box in photo.garment_boxes():
        if view.is_mirrored:
            box = Box(1 - box.right, box.top, 1 - box.left, box.bottom)
        corners = (torch.tensor(box).view(2, 2) - frame[:2]) / (frame[2:] - frame[:2])
        area, shown = (float((own[1] - own[0]).prod()) for own in (corners, corners.clamp(0, 1)))
        largest = max(largest, (area, shown))
        rows.append([Part[garment.upper()], *corners.clamp(0, 1).flatten().tolist()])
    return rows * (largest[1] > _IN_FRAME * largest[0])


def _window(box: Tensor, shape: torch.Size, inset: float) -> tuple[slice, slice]:
    corners = box.view(2, 2).lerp(box.view(2, 2).flip(0), inset) * torch.tensor(shape[:-3:-1])
    left, top, right, bottom = corners.clamp(min=0).round().int().flatten().tolist()
    return slice(top, bottom), slice(left, right)


def with_silhouettes(examples: list[Example]) -> list[Example]:
    head = load_head(silhouette_head(), "silhouette", torch.device("cpu"))

    def example(crop: Example) -> Example:
        return crop | {"silhouette": head(crop["dino"][None].float(), crop["pixels"][None])[0, 0]}

    return on_every_core(example, examples, "Silhouettes")


def reach_loss(log_belief: Tensor, example: Example) -> Tensor:
    """Every row and column of a garment's box holds some of it (as in BoxInst)."""
    peaks = [
        window.amax(side)
        for row in example["boxes"]
        if (window := log_belief[int(row[0])][_window(row[1:], log_belief.shape, _INSET)]).numel()
        for side in (0, 1)
    ]
    return -torch.cat(peaks).mean()


def garment_loss(log_belief: Tensor, example: Example) -> Tensor:
    """Within boxes, cloth is of one of their garments; elsewhere, of any that is worn."""
    allowed, parts = torch.zeros_like(log_belief, dtype=torch.bool), example["boxes"][:, 0].long()
    for part, row in zip(parts, example["boxes"], strict=True):
        allowed[part][_window(row[1:], log_belief.shape, -_INSET)] = True
    allowed[parts] |= ~allowed.any(0)
    allowed[[part for part in Part if part not in GARMENTS]] = True
    # Or else the parser learns to call a doubtful garment background.
    silhouette = functional.interpolate(
        example["silhouette"][None, None], allowed.shape[1:], mode="area"
    )[0, 0]
    allowed[Part.BACKGROUND] = silhouette < _SURE_LOGIT
    allowed[Part.SKIN :] &= silhouette > -_SURE_LOGIT
    loss = -log_belief.masked_fill(~allowed, -1e4).logsumexp(0).mean()
    return loss + REACH_WEIGHT * reach_loss(log_belief, example) if example["tight"] else loss
