"""Model-labelled masks of `closet`'s training photos, drawn by Segment Anything 2.1."""

from typing import Any

import numpy as np
import torch
from PIL import Image
from scipy import ndimage
from torch import Tensor
from torch.nn import functional
from transformers import Sam2Config, Sam2Model

from stylekit.core.analysis import WHOLE_PHOTO
from stylekit.vision.card import CARD
from stylekit.vision.encoders import Dino
from stylekit.vision.framing import crop_to_grid, nearest_grid
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.heads import load_head, silhouette_head
from training.boxes import box_around
from training.closet import ClosetPhoto, closet_photos
from training.fitting import Example, cached, on_every_core

SAM = "facebook/sam2.1-hiera-tiny"
SAM_REVISION = "de431c4043854a71d8101e17995dfe596bf101a5"

_SIDE = 512  # half of SAM's own, which is still larger than the photos
_POINTS = 5


def outlined_photos() -> list[ClosetPhoto]:
    """Return the photos that get a mask. Half of them are enough, and SAM is slow."""
    return closet_photos("train")[::2]


def sam_outlines() -> list[Example]:
    """Return a `mask` for each of `outlined_photos`, with SAM's estimate of its `quality`."""
    return cached("outlines", _draw_outlines)


def _load_sam() -> Sam2Model:
    config: Any = Sam2Config.from_pretrained(SAM, revision=SAM_REVISION)
    config.prompt_encoder_config.image_size = _SIDE
    config.vision_config.backbone_feature_sizes = [[_SIDE // by] * 2 for by in (4, 8, 16)]
    return Sam2Model.from_pretrained(SAM, revision=SAM_REVISION, config=config).eval()


def _draw_outlines() -> list[Example]:
    sam, dino = _load_sam(), Dino(choose_hardware("cpu"))
    silhouette = load_head(silhouette_head(), "silhouette", dino.device)

    def rough_mask(image: Image.Image) -> Tensor:
        grid = nearest_grid(image.size, WHOLE_PHOTO, CARD.outfit_grids)
        (tokens,) = dino([crop_to_grid(image, WHOLE_PHOTO, grid, dino.backbone.patch)])
        pixels = torch.from_numpy(crop_to_grid(image, WHOLE_PHOTO, grid, CARD.siglip.patch))
        logits = silhouette(tokens.view(1, *grid, -1), pixels[None])
        logits = functional.interpolate(logits, (_SIDE // 4, _SIDE // 4), mode="bilinear")[0, 0]
        return logits >= logits.quantile(0.92).clamp(max=0)

    def outline(photo: ClosetPhoto) -> Example:
        image = photo.image()
        rough = rough_mask(image)
        pixels = torch.tensor(np.array(image.resize((_SIDE, _SIDE)))) / 255
        pixels = (pixels - torch.tensor(CARD.dino.mean)) / torch.tensor(CARD.dino.std)
        found = sam(
            pixel_values=pixels.permute(2, 0, 1)[None],
            input_points=4 * _inner_points(rough)[None, None],
            input_labels=torch.ones(1, 1, _POINTS, dtype=torch.long),
            input_boxes=_SIDE * torch.tensor(box_around(rough.numpy()))[None, None],
        )
        masks, quality = found.pred_masks[0, 0], found.iou_scores[0, 0]
        overlap = ((masks > 0) & rough).sum((1, 2)) / ((masks > 0) | rough).sum((1, 2))
        best = (quality + overlap).argmax()
        logits = functional.interpolate(masks[best][None, None], image.size[::-1], mode="bilinear")
        return {"mask": logits[0, 0] > 0, "quality": quality[best].clone()}

    return on_every_core(outline, outlined_photos(), "Outlines")


def _inner_points(mask: Tensor) -> Tensor:
    """Return points, (points, 2) as x and y, that lie deep in a mask and far from one another."""
    free, points = np.pad(mask.numpy(), 1), []
    for _ in range(_POINTS):
        row, column = np.unravel_index(ndimage.distance_transform_edt(free).argmax(), free.shape)
        free[row, column] = False
        points.append([column - 1.0, row - 1.0])
    return torch.tensor(points, dtype=torch.float32)
