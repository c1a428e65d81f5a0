"""Which garments a mask really shows, and the patches to look at for each question about them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylekit.vision.backbones import SIGLIP
from stylekit.vision.parser import Parsing
from stylekit.vision.regions import Part

Cover = NDArray[np.float32]  # (rows, columns): how much of each patch an area takes

# The least share of the wearer that a part must take. Smaller scraps are the parser's slips.
_LEAST_SHARE = {
    Part.OUTER: 0.07,
    Part.UPPER: 0.025,
    Part.DRESS: 0.07,
    Part.LOWER: 0.04,
    Part.HOSIERY: 0.015,
    Part.SHOES: 0.006,
    Part.BAG: 0.012,
    Part.HAT: 0.008,
}
_LEAST_CERTAINTY = 0.6
_RIVAL_OF_A_DRESS = 0.4  # of its area, for a top or a bottom to be read in its place
_SHOWS_ITS_SKIRT = 1.5  # times as tall as it is wide, for a dress that the photo cuts off


@dataclass(frozen=True)
class Garments:
    cover: NDArray[np.float32]  # (parts, rows, columns)
    worn: dict[str, Part]  # region, "bag" or "hat" -> the part that speaks for it
    cut_off: set[Part]  # by the bottom of the photo

    def area(self, garment: str, group: str, half: str | None) -> Cover:
        """Where to look for the answer to a question of the vocabulary."""
        if garment == "outfit":
            return self.cover[Part.OUTER :].sum(0)
        own = self.cover[Part[garment.upper()]]
        # 0 at the garment's top and 1 at its hem.
        down = (own.sum(1).cumsum() - own.sum(1) / 2)[:, None] / max(own.sum(), 1e-6)
        beside = own.any(1)[:, None] * self.cover[Part.SKIN]
        if group == "sleeve":
            return own + beside
        if group == "collar":
            return (own + beside) * (down < 0.35)
        if garment == "dress" and half == "lower":
            return own * (down > 0.3)
        return own


def find_garments(parsing: Parsing, image_size: tuple[int, int]) -> Garments:
    cover = _cover(parsing.mask)
    areas = cover.sum((1, 2))
    shares = areas / max(areas[Part.SKIN :].sum(), 1e-6)
    seen = [
        part
        for part, least in _LEAST_SHARE.items()
        if shares[part] >= least
        and (parsing.certainty[part] >= _LEAST_CERTAINTY or shares[part] >= 0.25)
    ]
    last_row = np.bincount(parsing.mask[-3], minlength=len(Part)) / parsing.mask.shape[1]
    cut_off = {part for part in seen if parsing.frame.bottom > 0.995 and last_row[part] > 0.12}
    worn = {part.name.lower(): part for part in seen if part != Part.DRESS}
    if Part.DRESS in seen:
        halves = ["upper"]
        if Part.DRESS not in cut_off or _tallness(parsing, image_size) > _SHOWS_ITS_SKIRT:
            halves.append("lower")
        for half in halves:
            if half not in worn or areas[worn[half]] < _RIVAL_OF_A_DRESS * areas[Part.DRESS]:
                worn[half] = Part.DRESS
    return Garments(cover, worn, cut_off)


def _cover(mask: NDArray[np.uint8]) -> NDArray[np.float32]:
    rows, columns = (side // SIGLIP.patch for side in mask.shape)
    step = 2  # every other pixel is plenty
    down, across = (np.arange(0, side, step) // SIGLIP.patch for side in mask.shape)
    cells = mask[::step, ::step] * np.int32(rows * columns) + down[:, None] * columns + across
    counts = np.bincount(cells.ravel(), minlength=len(Part) * rows * columns)
    return counts.reshape(-1, rows, columns).astype(np.float32) * (step / SIGLIP.patch) ** 2


def _tallness(parsing: Parsing, image_size: tuple[int, int]) -> float:
    """Of the dress and what is worn over it, in the photo's own proportions."""
    widths = np.isin(parsing.mask, (Part.OUTER, Part.UPPER, Part.DRESS)).mean(1)
    height = (widths > 0.05).mean() * parsing.frame.height * image_size[1]
    return float(height / (np.median(widths[widths > 0]) * parsing.frame.width * image_size[0]))
