"""The Clothing Co-Parsing data set (Yang, Luo and Lin, 2014): photos, splits and labels."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.io import loadmat

from stylekit.core.analysis import Part
from stylekit.errors import StylekitError
from stylekit.locations import datasets

_TAGS_OF_PART = {
    Part.BACKGROUND: "null",
    Part.SKIN: "skin",
    Part.HAIR: "hair",
    Part.OUTER: "blazer cape cardigan coat hoodie jacket suit vest",
    Part.UPPER: "blouse bodysuit bra intimate jumper shirt sweater sweatshirt swimwear t-shirt top",
    Part.DRESS: "dress romper",
    Part.LOWER: "jeans panties pants shorts skirt",
    Part.HOSIERY: "leggings socks stockings tights",
    Part.SHOES: "boots clogs flats heels loafers pumps sandals shoes sneakers wedges",
    Part.BAG: "bag purse wallet",
    Part.HAT: "hat",
}
# These repeat a photo of the test split, so nothing may learn from them.
_COPIES_OF_TEST_PHOTOS = {1707, 183, 907, 1671}
_EMPTY_MASK = 536


def part_of(tag: str) -> Part:
    found = (part for part, tags in _TAGS_OF_PART.items() if tag in tags.split())
    return next(found, Part.ACCESSORY)


@cache
def tag_names() -> list[str]:
    return [str(cell[0]) for cell in loadmat(datasets() / "ccp/label_list.mat")["label_list"][0]]


@dataclass(frozen=True)
class CcpPhoto:
    number: int

    @property
    def path(self) -> Path:
        return datasets() / "ccp" / "photos" / f"{self.number:04}.jpg"

    @property
    def split(self) -> str:
        if self.number % 5 == 0:
            return "test"
        if self.number in _COPIES_OF_TEST_PHOTOS:
            return "unused"
        return "validation" if self.number % 10 == 1 else "train"

    @property
    def has_mask(self) -> bool:
        return self.number != _EMPTY_MASK and self._annotation("pixel").exists()

    @property
    def has_tags(self) -> bool:
        return self.has_mask or self._annotation("image").exists()

    def image(self) -> Image.Image:
        return Image.open(self.path).convert("RGB")

    def mask(self) -> NDArray[np.uint8]:
        """A `Part` for every pixel."""
        parts = np.array([part_of(tag) for tag in tag_names()], np.uint8)
        return np.ascontiguousarray(parts[loadmat(self._annotation("pixel"))["groundtruth"]])

    def tags(self) -> set[str]:
        if self.has_mask:
            pixels = loadmat(self._annotation("pixel"))["groundtruth"]
            numbers = np.flatnonzero(np.bincount(pixels.ravel()))
        else:
            numbers = loadmat(self._annotation("image"))["tags"][0]
        return {tag_names()[number] for number in numbers}

    def _annotation(self, level: str) -> Path:
        return datasets() / "ccp" / "annotations" / f"{level}-level" / f"{self.number:04}.mat"


def ccp_photos(*splits: str) -> list[CcpPhoto]:
    """The photos of these splits: `train`, `validation` or `test`."""
    files = sorted((datasets() / "ccp" / "photos").glob("*.jpg"))
    if not files:
        raise StylekitError(f"CCP is not in {datasets()}. Set STYLEKIT_DATASETS to its parent.")
    return [photo for file in files if (photo := CcpPhoto(int(file.stem))).split in splits]
