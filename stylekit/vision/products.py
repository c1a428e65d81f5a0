"""Outlining a garment that has nobody in it, as a shop or its owner photographs it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from torch import Tensor

from stylekit.core.analysis import WHOLE_PHOTO, Box, Part, outfit_frame
from stylekit.vision.card import CARD
from stylekit.vision.encoders import Siglip
from stylekit.vision.framing import crop_to_grid
from stylekit.vision.heads import NobodyHead, load_head, product_head
from stylekit.vision.parser import Parsing, paint_out
from stylekit.vision.wearer import WearerFinder

_SMALL_AREA = 0.12  # of the photo: its few tokens cannot place the edges of so small a thing
_SCRAP = 0.15  # of the largest blob. A pair of shoes is two blobs of a size.
_SURELY_OUT = -9.0  # a logit
_KEYED_PATCH = 22  # pixels to a token, in which a strap still shows
_PLAIN, _NO_SHADOW = 20, 55  # levels of 255: how far a plain backdrop varies, and a soft shadow
_OUTLINE_SIDE = 256  # of the mask that is stored
# SigLIP learned garments from shops' upright photos, squeezed into its square. It reads a length
# far better in that form than from a close crop in true proportions.
_SIDE, _SHOP_ASPECT, _HEADROOM = 224, 0.72, 1.06


class Outline(NamedTuple):
    """Where a garment lies in its photo."""

    box: Box
    logits: Image.Image  # of mode F, over `outfit_frame(box)`

    @property
    def mask(self) -> NDArray[np.bool_]:
        """The garment's pixels, over the same frame as the logits."""
        return np.asarray(self.logits) > 0


class ProductFinder:
    """The heads that notice a garment alone, and tell it from what it lies on."""

    def __init__(self, finder: WearerFinder) -> None:
        self._finder, device = finder, finder.dino.device
        self._nobody = load_head(NobodyHead(), "nobody", device)
        self._head = load_head(product_head(), "product", device)

    def chance_of_nobody(self, glance: Tensor) -> float:
        """Return the probability that a photo shows one piece and no person, from its glance."""
        return float(self._nobody(self._nobody.summary(glance)).sigmoid())

    def outline(self, image: Image.Image, glance: Tensor) -> Outline:
        """Outline what stands out in a photo, with a closer look if it is small."""
        window, logits = WHOLE_PHOTO, self._logits(image, WHOLE_PHOTO, glance)
        box = _box_around(logits > 0)
        if box.width * box.height < _SMALL_AREA:
            window = box.grown(0.05 + box.width / 4, 0.05 + box.height / 4)
            logits = self._logits(image, window, self._finder.glance([image], [window])[0])
            box = _box_around(logits > 0).within(window)
        frame = outfit_frame(box)
        size = np.multiply(image.size, (frame.width, frame.height))
        edges = (np.reshape(frame, (2, 2)) - window[:2]) / (window.width, window.height)
        framed = Image.fromarray(logits).transform(
            tuple(np.ceil(size * _OUTLINE_SIDE / size.max()).astype(int).tolist()),
            Image.Transform.EXTENT,
            (edges * logits.shape[::-1]).ravel().tolist(),
            Image.Resampling.BILINEAR,
            fillcolor=_SURELY_OUT,
        )
        return Outline(box, framed)

    def _logits(self, image: Image.Image, window: Box, glance: Tensor) -> NDArray[np.float32]:
        """Return the garment's logits over a window, with stray blobs taken out."""
        grid = glance.shape[1], glance.shape[2]
        pixels = torch.from_numpy(crop_to_grid(image, window, grid, CARD.siglip.patch))
        logits = self._head(glance, pixels.to(glance.device)[None])[0, 0].cpu().numpy()
        logits = _with_straps(logits, crop_to_grid(image, window, grid, _KEYED_PATCH))
        blobs, _ = ndimage.label(logits > 0, np.ones((3, 3)))
        areas = np.bincount(blobs.ravel())
        is_scrap = areas < _SCRAP * areas[1:].max(initial=0)
        return np.where(is_scrap[blobs] & (blobs > 0), np.float32(_SURELY_OUT), logits)


def parse_products(
    siglip: Siglip, images: Sequence[Image.Image], outlines: Sequence[Outline]
) -> list[Parsing]:
    """Lay each garment on plain grey, as a shop would frame it, and run SigLIP on that.

    Which part it is has yet to be told, so each mask calls it a dress.
    """
    staged = list(map(_staged, images, outlines))
    painted = [
        paint_out(*(torch.tensor(array, device=siglip.device) for array in (pixels, logits[None])))
        for pixels, logits in staged
    ]
    tokens = siglip([pixels for pixels, _ in painted], [kept for _, kept in painted])
    masks = [(logits > 0).repeat(2, 0).repeat(2, 1) * np.uint8(Part.DRESS) for _, logits in staged]
    sure = np.ones(len(Part), np.float32)
    return [
        Parsing(WHOLE_PHOTO, pixels, mask, sure, sure, seen, kept)
        for (pixels, kept), mask, seen in zip(painted, masks, tokens, strict=True)
    ]


def _staged(image: Image.Image, outline: Outline) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Return SigLIP's square with the garment in its middle, and the logits at half that size."""
    width, height = outline.logits.size
    tall = max(height * _HEADROOM, width / _SHOP_ASPECT)
    half = np.array([width / (tall * _SHOP_ASPECT), height / tall]) * _SIDE / 2
    half = half.round().clip(1).astype(int)
    corner, window = (_SIDE // 2 - half) // 2, outfit_frame(outline.box).in_pixels(image.size)
    pixels = Image.new("RGB", (_SIDE, _SIDE), (CARD.backdrop_grey,) * 3)
    garment = image.resize((2 * half).tolist(), Image.Resampling.BILINEAR, window, reducing_gap=2.0)
    pixels.paste(garment, (2 * corner).tolist())
    logits = Image.new("F", (_SIDE // 2, _SIDE // 2), _SURELY_OUT)
    logits.paste(outline.logits.resize(half.tolist(), Image.Resampling.BILINEAR), corner.tolist())
    return np.array(pixels), np.array(logits)


def _with_straps(logits: NDArray[np.float32], pixels: NDArray[np.uint8]) -> NDArray[np.float32]:
    """On a plain backdrop, add to the garment all that clearly differs from it.

    The head misses straps and handles, and a top without its straps passes for a skirt.
    """
    border = np.vstack([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    backdrop = np.median(border, axis=0).astype(np.int16)
    if np.quantile(abs(border - backdrop).max(1), 0.9) > _PLAIN:
        return logits
    finer = Image.fromarray(logits).resize(pixels.shape[1::-1], Image.Resampling.BILINEAR)
    differences = np.maximum.reduce(np.moveaxis(abs(pixels - backdrop), 2, 0))
    return np.maximum(np.asarray(finer), (differences - np.float32(_NO_SHADOW)) / 4)


def _box_around(mask: np.ndarray) -> Box:
    """Return the box of a mask's pixels, or the whole photo if it has none."""
    edges = Image.fromarray(mask).getbbox()
    return Box(*np.divide(edges, 2 * mask.shape[::-1]).tolist()) if edges else WHOLE_PHOTO
