"""What the nets make of a photo: its boxes, parts and vectors. Using these needs no torch."""

import io
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

REGIONS = ("outer", "upper", "lower", "hosiery", "shoes", "global")

ACCEPTED = 0.5  # a word is accepted from this probability up
RIVAL_OF_A_DRESS = 0.4  # of its area, for a top or a bottom to be read in its place
JUST_REJECTED = 0.49  # the cap on a word that has lost to a rival, so that it is not accepted
PIECE_SIZE = 384  # the length of a piece's vector
PIECE_LOOKS = 336  # its first numbers, which say how the piece looks. The rest say its article.

Swatches = dict[str, list[tuple[str, float]]]  # region -> ("#rrggbb", share), largest first


class Box(NamedTuple):
    """A rectangle, in fractions of the upright photo's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        """The width, as a fraction of the photo's."""
        return self.right - self.left

    @property
    def height(self) -> float:
        """The height, as a fraction of the photo's."""
        return self.bottom - self.top

    def grown(self, across: float, down: float) -> "Box":
        """Return the box with a margin on every side, clipped to the photo."""
        return Box(
            max(0.0, self.left - across),
            max(0.0, self.top - down),
            min(1.0, self.right + across),
            min(1.0, self.bottom + down),
        )

    def within(self, outer: "Box") -> "Box":
        """Convert the box from fractions of `outer` to fractions of the photo."""
        return Box(
            outer.left + self.left * outer.width,
            outer.top + self.top * outer.height,
            outer.left + self.right * outer.width,
            outer.top + self.bottom * outer.height,
        )

    def in_pixels(self, size: tuple[int, int]) -> tuple[float, float, float, float]:
        """Return (left, top, right, bottom) in a photo of this (width, height)."""
        width, height = size
        return self.left * width, self.top * height, self.right * width, self.bottom * height


WHOLE_PHOTO = Box(0.0, 0.0, 1.0, 1.0)


def outfit_frame(wearer: Box) -> Box:
    """Return the wearer's box, with room for a hand, bag or shoe that it may have missed."""
    return wearer.grown(0.1 * wearer.width, 0.04 * wearer.height)


class Part(IntEnum):
    """What a pixel of a segmentation mask shows."""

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


@dataclass(frozen=True)
class Analysis:
    """All that the nets read from one photo of an outfit."""

    wearer: Box
    mask_png: bytes  # a `Part` per pixel, over `outfit_frame(wearer)`
    swatches: Swatches
    probabilities: NDArray[np.float16]  # (words,); 0 where the question was not asked
    look: NDArray[np.float16]  # (768,), a unit vector for the clothes alone
    # By the keys of `swatches`: a unit vector times 127. Older nets kept a shorter one, or none.
    pieces: dict[str, NDArray[np.int8]] = field(default_factory=dict)
    turn: int = 0  # anticlockwise quarter turns of a sideways photo, after which the boxes hold
    others: tuple[Box, ...] = ()  # the people who were not read
    # By the keys of `pieces`: the pixels of the mask that each takes, to spare counting them again.
    piece_areas: dict[str, int] = field(default_factory=dict)

    def areas(self) -> list[int]:
        """Count the mask's pixels of each kind. Index the result by `Part`."""
        return Image.open(io.BytesIO(self.mask_png)).histogram()

    def mask(self, size: tuple[int, int]) -> Image.Image:
        """Return the mask over the whole upright photo at this size, as a palette image."""
        left, top, right, bottom = map(round, outfit_frame(self.wearer).in_pixels(size))
        framed = Image.open(io.BytesIO(self.mask_png))
        inner = max(1, right - left), max(1, bottom - top)
        mask = empty_mask(size)
        mask.paste(framed.resize(inner, Image.Resampling.NEAREST).convert("P"), (left, top))
        return mask


def rotated(image: Image.Image, turn: int) -> Image.Image:
    """Return an image after `turn` anticlockwise quarter turns."""
    return image.rotate(90 * turn, expand=True) if turn else image


def empty_mask(size: tuple[int, int]) -> Image.Image:
    """Return a palette image in the colours of the parts, filled with background."""
    mask = Image.new("P", size)
    mask.putpalette([channel for colour in PART_COLOURS.values() for channel in colour])
    return mask
