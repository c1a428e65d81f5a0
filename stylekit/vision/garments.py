"""Which garments a mask really shows, and the patches to look at for each question about them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.regions import Part
from stylekit.core.vocabulary import ARMS, Question
from stylekit.vision.card import CARD
from stylekit.vision.encoders import Siglip
from stylekit.vision.layers import RIVAL_OF_A_DRESS
from stylekit.vision.parser import Parsing

Vector = NDArray[np.float32]

TOPS = [Part.OUTER, Part.UPPER, Part.DRESS]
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
_LEAST_CERTAINTY = {Part.HOSIERY: 0.72}  # bare legs in shade look like sheer tights
_TOO_LARGE_TO_DOUBT = 0.12
_SHOWS_ITS_SKIRT = 1.5  # times as tall as it is wide, for a dress that the photo cuts off


class Area(NamedTuple):
    cover: NDArray[np.float32]  # (rows, columns): how much of each patch it takes
    context: float  # the weight of the background tokens, in which SigLIP sums up the picture


@dataclass(frozen=True)
class Garments:
    cover: NDArray[np.float32]  # (parts, rows, columns)
    worn: dict[str, Part]  # region, "bag" or "hat" -> the part that speaks for it
    cut_off: set[Part]  # by the bottom of the photo

    def share_of_top(self, part: Part) -> float:
        """How much of the top half's clothing is this part; 1 for a part worn elsewhere."""
        return float(self.cover[part].sum() / self.cover[TOPS].sum()) if part in TOPS else 1.0

    def shows_its_cut(self, part: Part, group: str) -> bool:
        """Whether enough of the part is in the photo to tell its length, shape or drape."""
        if part not in self.cut_off or group not in ("length", "shape", "drape"):
            return True
        return group != "length" and self.cover[part].sum() > 0.4 * self.cover[Part.OUTER :].sum()

    def areas(self) -> dict[str, Area]:
        """Every place that a question of the vocabulary can be asked about, by name."""
        clothes = self.cover[Part.OUTER :].sum(0)
        areas = {"figure": Area(np.ones_like(clothes), 1.0), "outfit": Area(clothes, 1.0)}
        for part in sorted(set(self.worn.values())):
            name, own = part.name.lower(), self.cover[part]
            context = float(own.sum() / clothes.sum()) ** 0.5
            areas[name] = Area(own, context)
            # 0 at the garment's top and 1 at its hem.
            down = (own.sum(1).cumsum() - own.sum(1) / 2)[:, None] / own.sum()
            if part in TOPS:
                neck = own + own.any(1)[:, None] * self.cover[Part.SKIN]
                areas[f"{name} collar"] = Area(neck * (down < 0.35), context)
            if part == Part.DRESS:
                areas["dress skirt"] = Area(own * (down > 0.3), context)
        return areas


def area_name(question: Question) -> str:
    """Where to look for the answer."""
    garment = question.garment
    if garment == ARMS:
        return "figure"
    if garment == "dress" and question.half == "lower":
        return "dress skirt"
    return f"{garment} collar" if question.group == "collar" else garment


def pool_areas(siglip: Siglip, parsing: Parsing, garments: Garments) -> dict[str, Vector]:
    """A unit vector for each area, comparable with text."""
    areas, kept = garments.areas(), parsing.kept.cpu().numpy()
    weights = np.empty((len(areas), len(parsing.tokens)), np.float32)
    for row, area in zip(weights, areas.values(), strict=True):
        row[:] = area.context
        row[: kept.sum()] = area.cover.ravel()[kept]
    vectors = siglip.pool(parsing.tokens, parsing.tokens.new_tensor(weights))
    return dict(zip(areas, vectors.cpu().numpy(), strict=True))


def find_garments(parsing: Parsing, image_size: tuple[int, int]) -> Garments:
    cover = _cover(parsing.mask)
    areas = cover.sum((1, 2))
    shares = areas / max(areas[Part.SKIN :].sum(), 1e-6)
    seen = [
        part
        for part, least in _LEAST_SHARE.items()
        if shares[part] >= least
        and (
            parsing.certainty[part] >= _LEAST_CERTAINTY.get(part, 0.6)
            or shares[part] >= _TOO_LARGE_TO_DOUBT
        )
    ]
    last_row = np.bincount(parsing.mask[-3], minlength=len(Part)) / parsing.mask.shape[1]
    cut_off = {part for part in seen if parsing.frame.bottom > 0.995 and last_row[part] > 0.12}
    worn: dict[str, Part] = {part.name.lower(): part for part in seen if part != Part.DRESS}
    if Part.DRESS in seen:
        halves = ["upper"]
        if Part.DRESS not in cut_off or _tallness(parsing, image_size) > _SHOWS_ITS_SKIRT:
            halves.append("lower")
        for half in halves:
            if half not in worn or areas[worn[half]] < RIVAL_OF_A_DRESS * areas[Part.DRESS]:
                worn[half] = Part.DRESS
    return Garments(cover, worn, cut_off)


def _cover(mask: NDArray[np.uint8]) -> NDArray[np.float32]:
    rows, columns = (side // CARD.siglip.patch for side in mask.shape)
    step = 2  # every other pixel is plenty
    down, across = (np.arange(0, side, step) // CARD.siglip.patch for side in mask.shape)
    cells = mask[::step, ::step] * np.int32(rows * columns) + down[:, None] * columns + across
    counts = np.bincount(cells.ravel(), minlength=len(Part) * rows * columns)
    return counts.reshape(-1, rows, columns).astype(np.float32) * (step / CARD.siglip.patch) ** 2


def _tallness(parsing: Parsing, image_size: tuple[int, int]) -> float:
    """Of the dress and what is worn over it, in the photo's own proportions."""
    widths = np.isin(parsing.mask, TOPS).mean(1)
    height = (widths > 0.05).mean() * parsing.frame.height * image_size[1]
    return float(height / (np.median(widths[widths > 0]) * parsing.frame.width * image_size[0]))
