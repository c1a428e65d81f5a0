"""The places on an outfit that questions look at, and what SigLIP sees in each."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import GARMENTS, Part
from stylekit.vision.encoders import Siglip
from stylekit.vision.garments import TOPS, Garments, cover_of
from stylekit.vision.parser import Parsing

Vector = NDArray[np.float32]
Cover = NDArray[np.float32]  # (rows, columns): how much of each patch counts

POOLED = slice(Siglip.width)  # the part of an area's vector that can be compared with text

_TRACE = 1e-6  # so that no area is empty


class Area(NamedTuple):
    cover: Cover
    context: float  # the weight of the tokens in which SigLIP sums up the picture


def see_body(siglip: Siglip, parsing: Parsing) -> dict[str, Vector]:
    """Places that do not depend on which garment the parser took a cloth for."""
    cover = cover_of(parsing.mask)
    person, body = cover[Part.SKIN :].sum(0) + _TRACE, cover[list(GARMENTS)].sum(0) + _TRACE
    tops, down = cover[TOPS].sum(0), _depth(body)
    bottom = cover[Part.LOWER] + cover[Part.DRESS] * (_depth(cover[Part.DRESS]) > 0.35) + _TRACE
    rows, columns = np.indices(body.shape) + 0.5
    shoulders = np.interp(0.02, body.sum(1).cumsum() / body.sum(), rows[:, 0] + 0.5)
    near = person * (abs(rows - shoulders) < 2) + _TRACE
    middle, reach = (near * columns).sum() / near.sum(), 0.3 * (np.sort(tops.sum(1))[-3] + 0.5)
    neck = np.exp(-((rows - shoulders - reach / 3) ** 2 + (columns - middle) ** 2) / reach**2 / 2)
    areas = {
        "figure": Area(np.ones_like(body), 1),
        "outfit": Area(cover[Part.OUTER :].sum(0), 1),
        "look": Area(cover[Part.OUTER :].sum(0), 1.5),
        "body": Area(body, 0.5),
        "head": Area(person * (rows < shoulders + 1), 0.1),
        "neck": Area(neck * person, 0.3),
        "chest": Area(person * (down < 0.3) * (rows > shoulders - 1.5), 0.3),
        "arms": Area(
            cover[Part.SKIN] * (rows > shoulders) * (down < 0.7) + tops * (down < 0.4), 0.1
        ),
        "waist": Area(person * (down > 0.25) * (down < 0.65), 0.05),
        "bottom": Area(bottom, 0.5),
        "hem": Area(person * (_depth(bottom) > 0.7), 0.05),
        "accessories": Area(cover[Part.ACCESSORY] + 1e-4 * person, 0.001),
    }
    return _see(siglip, parsing, areas)


def see_garments(siglip: Siglip, parsing: Parsing, garments: Garments) -> dict[str, Vector]:
    """By the name of each part that is worn."""
    clothes = garments.cover[Part.OUTER :].sum()
    areas = {
        part.name.lower(): Area(garments.cover[part], (garments.cover[part].sum() / clothes) ** 0.5)
        for part in sorted(set(garments.worn.values()))
    }
    return _see(siglip, parsing, areas) if areas else {}


def _depth(cover: Cover) -> Cover:
    """For each row, from 0 at the top of what is covered to 1 at its bottom."""
    widths = cover.sum(1)
    return (widths.cumsum() - widths / 2)[:, None] / (widths.sum() + _TRACE)


def _see(siglip: Siglip, parsing: Parsing, areas: Mapping[str, Area]) -> dict[str, Vector]:
    """SigLIP's pooled unit vector, and then the mean token of each tap, which keeps the cut."""
    kept = parsing.kept.cpu().numpy()
    weights = np.empty((len(areas), len(parsing.tokens)), np.float32)
    for row, area in zip(weights, areas.values(), strict=True):
        row[:] = area.context
        row[: kept.sum()] = area.cover.ravel()[kept] / max(area.cover.max(), _TRACE)
    pooled = siglip.pool(parsing.tokens, parsing.tokens.new_tensor(weights))
    own = parsing.tokens.new_tensor(weights[:, : kept.sum()])
    mean = own @ parsing.tokens[: kept.sum()] / (own.sum(1, keepdim=True) + _TRACE)
    vectors = np.hstack([pooled.cpu().numpy(), mean.cpu().numpy() / Siglip.width**0.5])
    return dict(zip(areas, vectors.astype(np.float32), strict=True))
