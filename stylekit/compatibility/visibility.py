"""How well a photo shows each of its pieces, and so which of them can be judged and offered."""

import numpy as np

from stylekit.compatibility.dress_code import dress_code
from stylekit.compatibility.traits import Floats
from stylekit.compatibility.weights import shipped_weights
from stylekit.core.fit import Features
from stylekit.core.looks import unpack_looks
from stylekit.core.pieces import (
    ACCESSORY,
    BAG,
    DRESS,
    GARMENT_KINDS,
    LOWER,
    OUTER,
    SHOES,
    UPPER,
    Pieces,
)
from stylekit.core.ranking import Flags, Rows

# The pixels of each kind of worn piece from which it nearly always makes a clean cut-out.
_AMPLE_AREAS = np.array([9000, 8000, 9000, 12000, 3000, 1500, 2200, 1000, 500, 1], np.float32)
_OTHER_FAMILY, _INDOORS = 0.003, 0.01  # the leads in cosine that overrule what the nets read
_ONE_PIECES = ("dress", "jumpsuit", "dungarees")
_LONG = ("coat", "trench coat", "parka", "cape", "poncho")
_PART_OF_A_FIGURE = 0.6  # its pieces are often cut off, or are one garment read as several
_UNCOVERED = 0.6  # the least area of a top or a bottom, beside the outer layer's over it
_NO_SLIVER = 0.4  # the least area of a garment beside the largest, in a photo of part of a figure
_NO_SPECK = 0.025  # the least area of any piece, beside the largest


def in_full_view(pieces: Pieces) -> Flags:
    """Flag the pieces of which enough shows to judge them by, and to offer them.

    The edge of the jeans under a shirt is not one, nor is the strip of a top under a jacket.
    """
    areas = pieces.areas_by_kind
    largest, outer = areas.max(1)[pieces.outfits], areas[pieces.outfits, OUTER]
    is_figure = pieces.worn[:, SHOES] & pieces.worn[:, [OUTER, UPPER, DRESS]].any(1)
    least = np.where(is_figure, _NO_SPECK, _NO_SLIVER)[pieces.outfits] * largest
    is_covered = np.isin(pieces.kinds, [UPPER, DRESS]) & (pieces.areas < _UNCOVERED * outer)
    is_covered |= (pieces.kinds == LOWER) & (pieces.areas < _UNCOVERED / 2 * outer)
    return (pieces.areas >= least) & ~is_covered


def clarity(pieces: Pieces) -> Floats:
    """Return how large and uncovered each piece is, from 0 to 1. One that is alone has 1."""
    areas, kinds = pieces.areas_by_kind[pieces.outfits], pieces.kinds
    over = areas[:, BAG] + areas[:, ACCESSORY] + np.where(kinds == OUTER, 0, areas[:, OUTER])
    uncovered = np.where(np.isin(kinds, GARMENT_KINDS), pieces.areas / (pieces.areas + over), 1)
    worn = (pieces.areas * uncovered**4 / _AMPLE_AREAS[kinds]).clip(max=1)
    worn *= np.where(pieces.worn[pieces.outfits, SHOES], 1, _PART_OF_A_FIGURE)
    return np.where(pieces.are_alone, 1, worn).astype(np.float32)


def sureness(features: Features, articles: Rows) -> Floats:
    """Return how surely each piece is what was read, and is worn out of doors, from 0 to 1.

    Underwear has 0, as has a piece that looks like another kind.
    `articles` are the pieces' indices in the dress code's.
    """
    pieces, like = features.pieces, _likeness(features)
    indoors, outdoors = like.pop("indoors"), np.max(list(like.values()), axis=0)
    as_read = np.select(
        [pieces.kinds == kind for kind in (DRESS, LOWER, SHOES, BAG)],
        [np.maximum(like["dress"], like["tops"]), like["lower"], like["shoes"], like["bag"]],
        like["tops"],
    )
    is_other_kind = pieces.are_alone & (outdoors > as_read + _OTHER_FAMILY)
    # A dress of two cloths can be read as a top and a bottom.
    is_named_so = pieces.totals(1.0 * _is_any(articles, _ONE_PIECES) * (pieces.kinds == LOWER)) > 0
    looks_so = like["dress"] > np.maximum(like["tops"], like["lower"]) + _OTHER_FAMILY
    is_dress = is_named_so[pieces.outfits] | (looks_so & ~pieces.worn[pieces.outfits, SHOES])
    is_half_a_dress = is_dress & np.isin(pieces.kinds, [UPPER, LOWER])
    # With no bottom on a whole figure, a top or a jacket has the trousers in its outline.
    worn = pieces.worn[pieces.outfits]
    lacks_bottom = worn[:, SHOES] & ~worn[:, [LOWER, DRESS]].any(1)
    is_merged = lacks_bottom & np.isin(pieces.kinds, [OUTER, UPPER]) & ~_is_any(articles, _LONG)
    for_outdoors = ((outdoors - indoors) / (2 * _INDOORS) + 0.5).clip(0, 1)
    return np.where(is_other_kind | is_half_a_dress | is_merged, 0, for_outdoors)


def _is_any(articles: Rows, names: tuple[str, ...]) -> Flags:
    return np.isin(articles, [dress_code().articles.index(name) for name in names])


def _likeness(features: Features) -> dict[str, Floats]:
    """Return, by family of the dress code, how much each piece's photo looks like it."""
    families = dress_code().families
    cosines = unpack_looks(features.looks) @ shipped_weights().family_phrases.T.astype(np.float32)
    starts = np.cumsum([0, *map(len, families.values())])[:-1]
    best = np.maximum.reduceat(cosines, starts, axis=1)[features.pieces.outfits]
    return dict(zip(families, best.T, strict=True))
