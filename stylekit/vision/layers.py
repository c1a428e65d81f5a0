"""Putting right the parser's usual slips about which layer a garment is."""

from dataclasses import replace

import numpy as np

from stylekit.core.analysis import Part
from stylekit.vision.colour import distance, pixels_of
from stylekit.vision.parser import Parsing

RIVAL_OF_A_DRESS = 0.4  # of its area, for a top or a bottom to be read in its place

_CONFUSED = (
    (Part.OUTER, Part.UPPER),
    (Part.OUTER, Part.DRESS),
    (Part.UPPER, Part.DRESS),
    (Part.LOWER, Part.DRESS),
    (Part.LOWER, Part.HOSIERY),
)
_IN_DOUBT, _BEYOND_DOUBT = 0.75, 0.9
_SAME_CLOTH = 14.0
_SHOWS_BENEATH = 0.25  # of an outer layer's area


def settle_layers(parsing: Parsing, bare_arms: bool) -> Parsing:
    areas = np.bincount(parsing.mask[::2, ::2].ravel(), minlength=len(Part))
    becomes, certainty = np.arange(len(Part), dtype=np.uint8), parsing.certainty.copy()

    def merge(part: Part, into: Part) -> None:
        becomes[becomes == part] = into
        certainty[into] = max(certainty[into], certainty[part])
        areas[into], areas[part] = areas[into] + areas[part], 0

    # A doubtful patch in the colour of a larger garment is a piece of that garment.
    for pair in _CONFUSED:
        smaller, larger = sorted(pair, key=areas.__getitem__)
        if areas[smaller] and certainty[smaller] < _IN_DOUBT:
            shades = (pixels_of(parsing, part).mean(0) for part in pair)
            if distance(*shades) < _SAME_CLOTH:
                merge(smaller, larger)
    # A dress with a whole skirt or trousers beside it is seldom a dress.
    rivalled = areas[Part.LOWER] >= RIVAL_OF_A_DRESS * areas[Part.DRESS] > 0
    if rivalled and certainty[Part.DRESS] < _BEYOND_DOUBT:
        rows = [np.nonzero(becomes[parsing.mask] == part)[0] for part in (Part.DRESS, Part.LOWER)]
        merge(
            Part.DRESS, Part.UPPER if np.median(rows[0]) < np.quantile(rows[1], 0.1) else Part.LOWER
        )
    # CCP calls a tank top a vest, and a vest is an outer layer.
    if bare_arms and areas[[Part.UPPER, Part.DRESS]].sum() < _SHOWS_BENEATH * areas[Part.OUTER]:
        merge(Part.OUTER, Part.UPPER)
    return replace(parsing, mask=becomes[parsing.mask], certainty=certainty)
