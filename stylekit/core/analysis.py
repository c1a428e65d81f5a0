"""What the nets make of a photo. Using one needs no torch."""

import io
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from stylekit.core.boxes import Box, outfit_frame
from stylekit.core.regions import PART_COLOURS

ACCEPTED = 0.5  # a word is accepted from this probability up
OUTDONE = 0.49  # keeps a word just short of that
PIECE_SIZE = 128

Swatches = dict[str, list[tuple[str, float]]]  # region -> ("#rrggbb", share), largest first


@dataclass(frozen=True)
class Analysis:
    wearer: Box
    mask_png: bytes  # a `Part` per pixel, over `outfit_frame(wearer)`
    swatches: Swatches
    probabilities: NDArray[np.float16]  # one per word; 0 where the question did not arise
    look: NDArray[np.float16]  # a unit vector for the clothes alone
    # By the keys of `swatches`: a unit vector times 127. Older nets kept none.
    pieces: dict[str, NDArray[np.int8]] = field(default_factory=dict)
    turn: int = 0  # anticlockwise quarter turns of a sideways photo, after which the boxes hold
    others: tuple[Box, ...] = ()  # the people who were not read

    def areas(self) -> list[int]:
        """The mask's pixels of each `Part`."""
        return Image.open(io.BytesIO(self.mask_png)).histogram()

    def mask(self, size: tuple[int, int]) -> Image.Image:
        """The parts over the whole upright photo at this size, as an indexed image."""
        left, top, right, bottom = map(round, outfit_frame(self.wearer).in_pixels(size))
        framed = Image.open(io.BytesIO(self.mask_png))
        inner = max(1, right - left), max(1, bottom - top)
        mask = empty_mask(size)
        mask.paste(framed.resize(inner, Image.Resampling.NEAREST).convert("P"), (left, top))
        return mask


def turned(image: Image.Image, turn: int) -> Image.Image:
    return image.rotate(90 * turn, expand=True) if turn else image


def empty_mask(size: tuple[int, int]) -> Image.Image:
    mask = Image.new("P", size)
    mask.putpalette([channel for colour in PART_COLOURS.values() for channel in colour])
    return mask
