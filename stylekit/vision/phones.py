"""Taking a phone out of a mirror selfie. The parser calls it a bag, sunglasses or a top."""

from dataclasses import replace

import numpy as np
import torch
from PIL import Image

from stylekit.core.analysis import Part
from stylekit.vision.areas import POOLED
from stylekit.vision.encoders import Siglip
from stylekit.vision.parser import Parsing
from stylekit.vision.questions import AreaVectors, QuestionHeads

_HELD_AT = ("head", "chest", "accessories")
_WORTH_A_SEARCH, _SURE = 0.15, 0.9
_OVER_CLOTHES, _OVER_ACCESSORIES = 0.75, 0.35  # the chances from which a pixel is the phone's


def without_phone(
    siglip: Siglip, questions: QuestionHeads, parsing: Parsing, vectors: AreaVectors
) -> Parsing | None:
    """Return the parsing with a phone redrawn as background, or None if there is no phone.

    Asking each patch is slow, so that is done only if the areas' vectors suggest one.
    """
    areas = np.array([vectors[area][POOLED] for area in _HELD_AT])
    if questions.chances_of_a_phone(areas).max() < _WORTH_A_SEARCH:
        return None
    kept, side = parsing.kept.cpu().numpy(), siglip.backbone.patch
    one_each = torch.eye(int(kept.sum()), len(parsing.tokens), device=siglip.device)
    chances = np.zeros(len(kept), np.float32)
    chances[kept] = questions.chances_of_a_phone(
        siglip.pool(parsing.tokens, one_each).cpu().numpy()
    )
    if (chances >= _SURE).sum() < 2:
        return None
    by_patch = Image.fromarray(chances.reshape(len(parsing.mask) // side, -1))
    chances = np.asarray(by_patch.resize(parsing.mask.shape[::-1], Image.Resampling.BICUBIC))
    is_phone = (chances >= _OVER_CLOTHES) & (parsing.mask >= Part.OUTER)
    is_phone |= (chances >= _OVER_ACCESSORIES) & (
        parsing.mask >= Part.BAG
    )  # or a hat or an accessory
    return replace(parsing, mask=np.where(is_phone, np.uint8(Part.BACKGROUND), parsing.mask))
