"""Redrawing a mask once it is known what the whole is: one piece or two, a sari, a shoe alone."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from stylekit.core.analysis import GARMENTS, Part
from stylekit.vision.colour import distance, pixels_of
from stylekit.vision.parser import Parsing

_SURE, _FAIRLY_SURE = 0.9, 0.8
_SAME_CLOTH = 30.0
_WAIST, _WAIST_SPREAD = 0.36, 0.14  # as shares of the cloth, from the shoulders down
_A_WHOLE_TOP, _COVERED = 0.3, 0.5  # of the area of a dress below it


def joined(parsing: Parsing, parts: Iterable[int], into: Part) -> Parsing:
    becomes, certainty = np.arange(len(Part), dtype=np.uint8), parsing.certainty.copy()
    becomes[list(parts)], certainty[into] = into, max(_SURE, certainty[into])
    return replace(parsing, mask=becomes[parsing.mask], certainty=certainty)


def alone(parsing: Parsing, part: Part) -> Parsing:
    """All that stands out from the backdrop is this one piece."""
    return joined(parsing, range(Part.SKIN, len(Part)), part)


def worn_as(parsing: Parsing, part: Part) -> Parsing:
    """For a garment that the parser has never seen, and so has cut up as it saw fit."""
    areas = _areas(parsing)
    if part == Part.DRESS:
        return joined(
            parsing, [p for p in GARMENTS if p != Part.OUTER or _goes_with_the_dress(parsing)], part
        )
    if part == Part.LOWER:
        return in_two_pieces(parsing)
    return joined(parsing, [max((Part.OUTER, Part.UPPER, Part.DRESS), key=areas.__getitem__)], part)


def in_one_piece(parsing: Parsing) -> Parsing:
    """A top of another cloth stays: it is worn over the dress."""
    areas = _areas(parsing)
    if areas[Part.DRESS] > areas[Part.LOWER]:
        lower_is_dress = areas[Part.LOWER] and _alike(parsing, Part.LOWER, Part.DRESS)
        return joined(parsing, [Part.LOWER] if lower_is_dress else [], Part.DRESS)
    is_bodice = areas[Part.UPPER] and (
        areas[Part.DRESS] < areas[Part.UPPER] or _alike(parsing, Part.UPPER, Part.LOWER)
    )
    return joined(parsing, [Part.LOWER, *[Part.UPPER] * bool(is_bodice)], Part.DRESS)


def is_a_covered_dress(parsing: Parsing) -> bool:
    areas = _areas(parsing)
    is_covered = areas[Part.OUTER] + areas[Part.UPPER] > _COVERED * areas[Part.DRESS]
    return is_covered and parsing.certainty[Part.DRESS] >= _FAIRLY_SURE


def in_two_pieces(parsing: Parsing) -> Parsing:
    """A dress is cut where its colour changes most, near where a waist usually is."""
    areas = _areas(parsing)
    if not areas[Part.DRESS]:
        return parsing
    if areas[Part.UPPER] > _A_WHOLE_TOP * areas[Part.DRESS] > areas[Part.LOWER]:
        return joined(parsing, [Part.DRESS], Part.LOWER)
    cloth = np.isin(parsing.mask, [Part.UPPER, Part.DRESS, Part.LOWER])
    above = cloth.sum(1).cumsum()[:, None]
    sums = (parsing.pixels * cloth[..., None]).sum(1, dtype=float).cumsum(0)
    change = np.linalg.norm(
        sums / above.clip(1) - (sums[-1] - sums) / (above[-1] - above).clip(1), axis=1
    )
    usual = np.exp(-(((above[:, 0] / above[-1] - _WAIST) / _WAIST_SPREAD) ** 2) / 2)
    is_top = np.arange(len(cloth)) <= ((change + 10) * usual**0.5).argmax()
    halves = np.where(is_top[:, None], Part.UPPER, Part.LOWER).astype(np.uint8)
    cut = replace(parsing, mask=np.where(parsing.mask == Part.DRESS, halves, parsing.mask))
    return joined(joined(cut, [], Part.UPPER), [], Part.LOWER)


def _areas(parsing: Parsing) -> list[int]:
    return np.bincount(parsing.mask[::2, ::2].ravel(), minlength=len(Part)).tolist()


def _alike(parsing: Parsing, first: Part, second: Part) -> bool:
    return distance(*(pixels_of(parsing, part).mean(0) for part in (first, second))) < _SAME_CLOTH


def _goes_with_the_dress(parsing: Parsing) -> bool:
    """Whether what was read as an outer layer is the robe itself."""
    areas = _areas(parsing)
    largest = max((Part.UPPER, Part.DRESS, Part.LOWER), key=areas.__getitem__)
    return (
        not areas[Part.OUTER]
        or areas[Part.OUTER] > areas[largest]
        or _alike(parsing, Part.OUTER, largest)
    )
