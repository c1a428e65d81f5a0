"""Boxes of labelled masks."""

import numpy as np
import torch
from numpy.typing import NDArray
from torchvision.ops import masks_to_boxes

from stylekit.core.analysis import Box


def box_around(mask: NDArray[np.bool_]) -> Box:
    left, top, right, bottom = masks_to_boxes(torch.tensor(mask)[None])[0].tolist()
    height, width = mask.shape
    return Box(left / width, top / height, (right + 1) / width, (bottom + 1) / height)
