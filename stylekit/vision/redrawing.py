"""Corrections to a mask: merging layers, and making an outfit one piece or two."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from stylekit.core.analysis import GARMENTS, RIVAL_OF_A_DRESS, Part
from stylekit.vision.colour import distance, pixels_of
from stylekit.vision.parser import Parsing

_CONFUSED = (
    (Part.OUTER, Part.UPPER),
    (Part.OUTER, Part.DRESS),
    (Part.UPPER, Part.DRESS),
    (Part.LOWER, Part.DRESS),
    (Part.LOWER, Part.HOSIERY),
)
_IN_DOUBT, _BEYOND_DOUBT = 0.75, 0.9
_SAME_LAYER = 14.0
_SHOWS_BENEATH = 0.25  # of an outer layer's area

_SURE = 0.9
_SAME_CLOTH = 30.0
_WAIST, _WAIST_SPREAD = 0.36, 0.14  # as shares of the cloth, from the shoulders down
_A_WHOLE_TOP = 0.3  # of the area of a dress below it


def settle_layers(parsing: Parsing, bare_arms: bool) -> Parsing:
    """Merge the garments that the parser has probably split or layered by mistake."""
    areas = part_areas(parsing)
    becomes, certainty = np.arange(len(Part), dtype=np.uint8), parsing.certainty.copy()
    support = parsing.support.copy()

    def merge(part: Part, into: Part) -> None:
        becomes[becomes == part] = into
        certainty[into] = max(certainty[into], certainty[part])
        support[into] = max(support[into], support[part])
        areas[into], areas[part] = areas[into] + areas[part], 0

    # A doubtful patch in the colour of a larger garment is a piece of that garment.
    for pair in _CONFUSED:
        smaller, larger = sorted(pair, key=areas.__getitem__)
        is_doubtful = areas[smaller] and certainty[smaller] < _IN_DOUBT
        if is_doubtful and _alike(parsing, *pair, within=_SAME_LAYER):
            merge(smaller, larger)
    # A dress with a whole skirt or trousers beside it is seldom a dress.
    rivalled = areas[Part.LOWER] >= RIVAL_OF_A_DRESS * areas[Part.DRESS] > 0
    if rivalled and certainty[Part.DRESS] < _BEYOND_DOUBT:
        rows = [np.nonzero(becomes[parsing.mask] == part)[0] for part in (Part.DRESS, Part.LOWER)]
        is_above = np.median(rows[0]) < np.quantile(rows[1], 0.1)
        merge(Part.DRESS, Part.UPPER if is_above else Part.LOWER)
    # CCP calls a tank top a vest, and a vest is an outer layer.
    if bare_arms and areas[Part.UPPER] + areas[Part.DRESS] < _SHOWS_BENEATH * areas[Part.OUTER]:
        merge(Part.OUTER, Part.UPPER)
    return replace(parsing, mask=becomes[parsing.mask], certainty=certainty, support=support)


def relabel(parsing: Parsing, parts: Iterable[int], into: Part) -> Parsing:
    """Relabel `parts` as `into`, and mark that part as certain."""
    becomes, support = np.arange(len(Part), dtype=np.uint8), parsing.support.copy()
    becomes[list(parts)], support[into] = into, max(_SURE, support[into])
    return replace(parsing, mask=becomes[parsing.mask], support=support)


def as_single_item(parsing: Parsing, part: Part) -> Parsing:
    """Relabel all that stands out from the backdrop as this one part."""
    return relabel(parsing, range(Part.SKIN, len(Part)), part)


def without_an_outer_layer(parsing: Parsing) -> Parsing:
    """Redraw what was taken for an outer layer as the top, or as part of a dress of its cloth."""
    areas = part_areas(parsing)
    if not areas[Part.OUTER]:
        return parsing
    is_dress = areas[Part.DRESS] > areas[Part.UPPER] and _alike(parsing, Part.OUTER, Part.DRESS)
    return relabel(parsing, [Part.OUTER], Part.DRESS if is_dress else Part.UPPER)


def with_an_outer_layer(parsing: Parsing) -> Parsing:
    """Redraw the top as an outer layer, unless there is a larger one already."""
    areas = part_areas(parsing)
    if areas[Part.OUTER] > _SHOWS_BENEATH * areas[Part.UPPER] or not areas[Part.UPPER]:
        return parsing
    return relabel(parsing, [Part.UPPER], Part.OUTER)


def as_garment(parsing: Parsing, part: Part) -> Parsing:
    """Redraw as `part` a garment that the parser has never seen, and so has cut up anyhow."""
    areas = part_areas(parsing)
    if part == Part.DRESS:
        parts = [p for p in GARMENTS if p != Part.OUTER or _goes_with_the_dress(parsing)]
        return relabel(parsing, parts, part)
    if part == Part.LOWER:
        return in_two_pieces(parsing)
    largest = max((Part.OUTER, Part.UPPER, Part.DRESS), key=areas.__getitem__)
    return relabel(parsing, [largest], part)


def in_one_piece(parsing: Parsing) -> Parsing:
    """Redraw the outfit as a dress. A top of another cloth stays, as worn over the dress."""
    areas = part_areas(parsing)
    if areas[Part.DRESS] > areas[Part.LOWER]:
        lower_is_dress = areas[Part.LOWER] and _alike(parsing, Part.LOWER, Part.DRESS)
        return relabel(parsing, [Part.LOWER] if lower_is_dress else [], Part.DRESS)
    is_bodice = areas[Part.UPPER] and (
        areas[Part.DRESS] < areas[Part.UPPER] or _alike(parsing, Part.UPPER, Part.LOWER)
    )
    return relabel(parsing, [Part.LOWER, Part.UPPER] if is_bodice else [Part.LOWER], Part.DRESS)


def in_two_pieces(parsing: Parsing) -> Parsing:
    """Redraw a dress as a top and a bottom, cut where its colour changes most near the waist."""
    areas = part_areas(parsing)
    if not areas[Part.DRESS]:
        return parsing
    if areas[Part.UPPER] > _A_WHOLE_TOP * areas[Part.DRESS] > areas[Part.LOWER]:
        return relabel(parsing, [Part.DRESS], Part.LOWER)
    cloth = np.isin(parsing.mask, [Part.UPPER, Part.DRESS, Part.LOWER])
    above = cloth.sum(1).cumsum()[:, None]
    sums = (parsing.pixels * cloth[..., None]).sum(1, dtype=float).cumsum(0)
    mean_below = (sums[-1] - sums) / (above[-1] - above).clip(1)
    change = np.linalg.norm(sums / above.clip(1) - mean_below, axis=1)
    usual = np.exp(-(((above[:, 0] / above[-1] - _WAIST) / _WAIST_SPREAD) ** 2) / 2)
    is_top = np.arange(len(cloth)) <= ((change + 10) * usual**0.5).argmax()
    halves = np.where(is_top[:, None], Part.UPPER, Part.LOWER).astype(np.uint8)
    cut = replace(parsing, mask=np.where(parsing.mask == Part.DRESS, halves, parsing.mask))
    return relabel(relabel(cut, [], Part.UPPER), [], Part.LOWER)


def part_areas(parsing: Parsing) -> list[int]:
    """Return the number of pixels of each part, counting every other row and column."""
    return np.bincount(parsing.mask[::2, ::2].ravel(), minlength=len(Part)).tolist()


def _alike(parsing: Parsing, first: Part, second: Part, within: float = _SAME_CLOTH) -> bool:
    """Return whether two parts' mean colours are close."""
    return distance(*(pixels_of(parsing, part).mean(0) for part in (first, second))) < within


def _goes_with_the_dress(parsing: Parsing) -> bool:
    """Return whether what was read as an outer layer is the robe itself."""
    areas = part_areas(parsing)
    largest = max((Part.UPPER, Part.DRESS, Part.LOWER), key=areas.__getitem__)
    outer = areas[Part.OUTER]
    return not outer or outer > areas[largest] or _alike(parsing, Part.OUTER, largest)
