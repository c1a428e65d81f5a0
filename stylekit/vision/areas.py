"""The areas of an outfit that questions look at, and SigLIP's embedding of each."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from stylekit.core.analysis import GARMENTS, Part
from stylekit.vision import Float32s
from stylekit.vision.encoders import Siglip
from stylekit.vision.garments import TOPS, Garments, cover_of
from stylekit.vision.parser import Parsing

Cover = Float32s  # (rows, columns): how much of each patch counts

POOLED = slice(Siglip.width)  # the part of an area's vector that can be compared with text

_OF_A_PRODUCT = ("figure", "outfit", "look", "neck")
_NARROW = 0.15  # of a garment's width: a strap or a hanger
_EPSILON = 1e-6  # so that no area is empty


class Area(NamedTuple):
    """The weights with which SigLIP's tokens are pooled for one place on an outfit."""

    cover: Cover
    context: float  # the weight of the tokens in which SigLIP sums up the picture


def embed_body(siglip: Siglip, parsing: Parsing, only: Collection[str] = ()) -> dict[str, Float32s]:
    """Embed the areas that do not depend on which garment a cloth was taken for, or `only` some."""
    cover = cover_of(parsing.mask)
    person, body = cover[Part.SKIN :].sum(0) + _EPSILON, cover[list(GARMENTS)].sum(0) + _EPSILON
    tops, down = cover[TOPS].sum(0), _relative_depth(body)
    skirt = cover[Part.DRESS] * (_relative_depth(cover[Part.DRESS]) > 0.35)
    bottom = cover[Part.LOWER] + skirt + _EPSILON
    rows, columns = np.indices(body.shape) + 0.5
    shoulders = np.interp(0.02, body.sum(1).cumsum() / body.sum(), rows[:, 0] + 0.5)
    near = person * (abs(rows - shoulders) < 2) + _EPSILON
    middle, reach = (near * columns).sum() / near.sum(), 0.3 * (np.sort(tops.sum(1))[-3] + 0.5)
    neck = np.exp(-((rows - shoulders - reach / 3) ** 2 + (columns - middle) ** 2) / reach**2 / 2)
    bare_arms = cover[Part.SKIN] * (rows > shoulders) * (down < 0.7)
    areas = {
        "figure": Area(np.ones_like(body), 1),
        "outfit": Area(cover[Part.OUTER :].sum(0), 1),
        "look": Area(cover[Part.OUTER :].sum(0), 1.5),
        "body": Area(body, 0.5),
        "head": Area(person * (rows < shoulders + 1), 0.1),
        "neck": Area(neck * person, 0.3),
        "chest": Area(person * (down < 0.3) * (rows > shoulders - 1.5), 0.3),
        "arms": Area(bare_arms + tops * (down < 0.4), 0.1),
        "waist": Area(person * (down > 0.25) * (down < 0.65), 0.05),
        "bottom": Area(bottom, 0.5),
        "hem": Area(person * (_relative_depth(bottom) > 0.7), 0.05),
        "accessories": Area(cover[Part.ACCESSORY] + 1e-4 * person, 0.001),
    }
    return _embed(siglip, parsing, {name: areas[name] for name in only or areas})


def embed_product(siglip: Siglip, parsing: Parsing) -> dict[str, Float32s]:
    """Embed the few areas that are read of a garment alone, and measure its proportions.

    Those are its widths at six heights, over its length, which tell a short dress from a top.
    """
    widths = np.count_nonzero(parsing.mask[::2, ::2], axis=1)
    rows = np.flatnonzero(widths >= _NARROW * widths.max())
    length = rows[-1] - rows[0] + 1
    some = np.interp(rows[0] + length * np.linspace(0.08, 0.92, 6), np.arange(len(widths)), widths)
    proportions = np.log(some / length + 0.14).astype(np.float32)
    return embed_body(siglip, parsing, _OF_A_PRODUCT) | {"proportions": proportions}


def embed_garments(siglip: Siglip, parsing: Parsing, garments: Garments) -> dict[str, Float32s]:
    """Embed each part that is worn, and return the vectors by the part's name."""
    clothes = garments.cover[Part.OUTER :].sum()
    areas = {
        part.name.lower(): Area(garments.cover[part], (garments.cover[part].sum() / clothes) ** 0.5)
        for part in sorted(set(garments.worn.values()))
    }
    return _embed(siglip, parsing, areas) if areas else {}


def _relative_depth(cover: Cover) -> Cover:
    """Return each row's place, (rows, 1), from 0 at the top of the cover to 1 at its bottom."""
    widths = cover.sum(1)
    return (widths.cumsum() - widths / 2)[:, None] / (widths.sum() + _EPSILON)


def _embed(siglip: Siglip, parsing: Parsing, areas: Mapping[str, Area]) -> dict[str, Float32s]:
    """Return a vector of 4 x 768 numbers for each area.

    It is SigLIP's pooled unit vector and then the mean token of each tap, which keeps the cut.
    """
    kept = parsing.kept.cpu().numpy()
    weights = np.empty((len(areas), len(parsing.tokens)), np.float32)
    for row, area in zip(weights, areas.values(), strict=True):
        row[:] = area.context
        row[: kept.sum()] = area.cover.ravel()[kept] / max(area.cover.max(), _EPSILON)
    pooled = siglip.pool(parsing.tokens, parsing.tokens.new_tensor(weights))
    patch_weights = parsing.tokens.new_tensor(weights[:, : kept.sum()])
    totals = patch_weights.sum(1, keepdim=True) + _EPSILON
    mean = patch_weights @ parsing.tokens[: kept.sum()] / totals
    vectors = np.hstack([pooled.cpu().numpy(), mean.cpu().numpy() / Siglip.width**0.5])
    return dict(zip(areas, vectors.astype(np.float32), strict=True))
