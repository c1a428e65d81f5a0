"""What the nets make of a photo. Using one needs no torch."""

import hashlib
import io
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from stylekit.locations import bundled
from stylekit.vision.backbones import DINO, SIGLIP
from stylekit.vision.framing import Box, outfit_frame
from stylekit.vision.regions import PART_COLOURS

ACCEPTED = 0.5  # a word is said from this probability up
LOOK_SIZE = 768

_PIPELINE = 1  # raise it when a change to the code changes what an analysis holds

Swatches = dict[str, list[tuple[str, float]]]  # region -> ("#rrggbb", share), largest first


@dataclass(frozen=True)
class Analysis:
    wearer: Box
    mask_png: bytes  # a `Part` per pixel, over `outfit_frame(wearer)`
    swatches: Swatches
    probabilities: NDArray[np.float16]  # one per word; 0 where the question did not arise
    look: NDArray[np.float16]  # a unit vector for the clothes alone

    def mask(self, size: tuple[int, int]) -> Image.Image:
        """The parts over the whole upright photo at this size, as an indexed image."""
        left, top, right, bottom = map(round, outfit_frame(self.wearer).in_pixels(size))
        framed = Image.open(io.BytesIO(self.mask_png))
        inner = max(1, right - left), max(1, bottom - top)
        mask = empty_mask(size)
        mask.paste(framed.resize(inner, Image.Resampling.NEAREST).convert("P"), (left, top))
        return mask


def empty_mask(size: tuple[int, int]) -> Image.Image:
    mask = Image.new("P", size)
    mask.putpalette([channel for colour in PART_COLOURS.values() for channel in colour])
    return mask


@cache
def nets_version() -> str:
    """Changes with the heads, the vocabulary or the backbones. Versions are never mixed."""
    digest = hashlib.sha256(f"{_PIPELINE} {DINO.revision} {SIGLIP.revision}".encode())
    for file in sorted(bundled("assets", "nets").glob("*.safetensors")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:12]
