"""Deciding which garments a mask really shows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import RIVAL_OF_A_DRESS, Part
from stylekit.vision.card import CARD
from stylekit.vision.parser import Parsing

TOPS = [Part.OUTER, Part.UPPER, Part.DRESS]
# The least share of the wearer that a part must take, weighed by the parser's support for it.
# That changes less than its area or its certainty does when a photo is saved again.
_MIN_SHARE = {
    Part.OUTER: 0.04,
    Part.UPPER: 0.013,
    Part.DRESS: 0.04,
    Part.LOWER: 0.014,
    Part.HOSIERY: 0.022,  # bare legs in shade look like sheer tights
    Part.SHOES: 0.003,
    Part.BAG: 0.012,
    Part.HAT: 0.005,
}
_ALONE = 0.99  # an accessory is a piece only if the photo shows nothing else
# A part is cut off if the frame ends at the photo's bottom, and the part is this wide there.
_AT_THE_BOTTOM, _WIDTH_AT_EDGE = 0.995, 0.12
_SHOWS_ITS_SHAPE = 0.4  # of all the clothes, for a garment that is cut off
# Times as tall as it is wide, for a dress that reaches the bottom of the photo.
_SHOWS_ITS_SKIRT, _FULL_LENGTH = 1.5, 3.3


@dataclass(frozen=True)
class Garments:
    """The garments that an outfit shows, and where they lie."""

    cover: NDArray[np.float32]  # (parts, rows, columns)
    worn: dict[str, Part]  # region, "bag", "hat" or "accessory" -> the part that speaks for it
    cut_off: set[Part]  # by the bottom of the photo

    def share_of_top(self, part: Part) -> float:
        """Return the part's share of the top half's clothing, or 1 if it is worn elsewhere."""
        return float(self.cover[part].sum() / self.cover[TOPS].sum()) if part in TOPS else 1.0

    @property
    def shows_legs(self) -> bool:
        """Whether anything is seen to be worn below the waist."""
        return bool({"lower", "hosiery", "shoes"} & set(self.worn))

    def shows_enough_for(self, part: Part, group: str) -> bool:
        """Return whether the photo has enough of the part to tell its length, shape or drape."""
        if part not in self.cut_off or group not in ("length", "shape", "drape"):
            return True
        clothes = self.cover[Part.OUTER :].sum()  # every part but background, skin and hair
        return group != "length" and self.cover[part].sum() > _SHOWS_ITS_SHAPE * clothes


def find_garments(parsing: Parsing, image_size: tuple[int, int]) -> Garments:
    """Return the parts that are large and certain enough to count, and the region of each."""
    cover = cover_of(parsing.mask)
    areas = cover.sum((1, 2))
    shares = areas / max(areas[Part.SKIN :].sum(), 1e-6)  # of all but the background
    supported = shares * parsing.support
    visible = [part for part, least in _MIN_SHARE.items() if supported[part] >= least]
    if shares[Part.ACCESSORY] > _ALONE:
        visible.append(Part.ACCESSORY)
    at_edge = np.bincount(parsing.mask[-3], minlength=len(Part)) / parsing.mask.shape[1]
    reaches_bottom = parsing.frame.bottom > _AT_THE_BOTTOM
    cut_off = {part for part in visible if reaches_bottom and at_edge[part] > _WIDTH_AT_EDGE}
    if Part.DRESS in cut_off and _tallness(parsing, image_size) > _FULL_LENGTH:
        cut_off.remove(Part.DRESS)
    worn: dict[str, Part] = {part.name.lower(): part for part in visible if part != Part.DRESS}
    if Part.DRESS in visible:
        halves = ["upper"]
        if Part.DRESS not in cut_off or _tallness(parsing, image_size) > _SHOWS_ITS_SKIRT:
            halves.append("lower")
        for half in halves:  # a large top or bottom over the dress keeps its region
            if half not in worn or areas[worn[half]] < RIVAL_OF_A_DRESS * areas[Part.DRESS]:
                worn[half] = Part.DRESS
    return Garments(cover, worn, cut_off)


def cover_of(mask: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Return the share of each patch that each part takes, (parts, rows, columns)."""
    rows, columns = (side // CARD.siglip.patch for side in mask.shape)
    step = 2  # every other pixel is plenty
    down, across = (np.arange(0, side, step) // CARD.siglip.patch for side in mask.shape)
    cells = mask[::step, ::step] * np.int32(rows * columns) + down[:, None] * columns + across
    counts = np.bincount(cells.ravel(), minlength=len(Part) * rows * columns)
    return counts.reshape(-1, rows, columns).astype(np.float32) * (step / CARD.siglip.patch) ** 2


def _tallness(parsing: Parsing, image_size: tuple[int, int]) -> float:
    """Return height over width of the dress and what is over it, in the photo's proportions."""
    widths = np.isin(parsing.mask, TOPS).mean(1)
    height = (widths > 0.05).mean() * parsing.frame.height * image_size[1]
    return float(height / (np.median(widths[widths > 0]) * parsing.frame.width * image_size[0]))
