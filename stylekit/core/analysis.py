"""What the nets make of a photo: its boxes, parts and vectors. Using these needs no torch."""

import io
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image


class Box(NamedTuple):
    """A rectangle, in fractions of the upright photo's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def grown(self, across: float, down: float) -> "Box":
        """With a margin on every side, as far as the photo goes."""
        return Box(
            max(0.0, self.left - across),
            max(0.0, self.top - down),
            min(1.0, self.right + across),
            min(1.0, self.bottom + down),
        )

    def within(self, outer: "Box") -> "Box":
        """From fractions of `outer` to fractions of the photo."""
        return Box(
            outer.left + self.left * outer.width,
            outer.top + self.top * outer.height,
            outer.left + self.right * outer.width,
            outer.top + self.bottom * outer.height,
        )

    def in_pixels(self, size: tuple[int, int]) -> tuple[float, float, float, float]:
        width, height = size
        return self.left * width, self.top * height, self.right * width, self.bottom * height


WHOLE_PHOTO = Box(0.0, 0.0, 1.0, 1.0)


def outfit_frame(wearer: Box) -> Box:
    """The wearer's box, with room for the hand, bag or shoe that it may have missed."""
    return wearer.grown(0.1 * wearer.width, 0.04 * wearer.height)


class Part(IntEnum):
    """The value of a pixel in a mask."""

    BACKGROUND = 0
    SKIN = 1
    HAIR = 2
    OUTER = 3
    UPPER = 4
    DRESS = 5
    LOWER = 6
    HOSIERY = 7
    SHOES = 8
    BAG = 9
    HAT = 10
    ACCESSORY = 11


REGIONS = ("outer", "upper", "lower", "hosiery", "shoes", "global")

GARMENTS = (Part.OUTER, Part.UPPER, Part.DRESS, Part.LOWER)

PART_COLOURS = {
    Part.BACKGROUND: (0, 0, 0),
    Part.SKIN: (250, 215, 185),
    Part.HAIR: (110, 80, 60),
    Part.OUTER: (230, 90, 50),
    Part.UPPER: (250, 200, 40),
    Part.DRESS: (225, 80, 170),
    Part.LOWER: (50, 120, 230),
    Part.HOSIERY: (140, 90, 220),
    Part.SHOES: (40, 190, 120),
    Part.BAG: (30, 200, 215),
    Part.HAT: (160, 210, 50),
    Part.ACCESSORY: (255, 130, 140),
}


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


def rotated(image: Image.Image, turn: int) -> Image.Image:
    return image.rotate(90 * turn, expand=True) if turn else image


def empty_mask(size: tuple[int, int]) -> Image.Image:
    mask = Image.new("P", size)
    mask.putpalette([channel for colour in PART_COLOURS.values() for channel in colour])
    return mask
