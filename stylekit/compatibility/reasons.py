"""Says why two pieces go together. Each sentence rests on what was read of both."""

import numpy as np

from stylekit.compatibility import clashes
from stylekit.compatibility.dress_code import dress_code
from stylekit.compatibility.traits import FORMALITY, UNNAMED, WARMTH, Traits
from stylekit.core.pieces import KINDS

_NOUNS = {"outer": "outer layer", "upper": "top", "lower": "bottom"}
_OCCASIONS = ("sport", "casual days", "smart casual days", "dressy occasions", "evenings")
_WEATHERS = ("hot", "mild", "cool", "cold")


def reason_for(first: Traits, second: Traits, are_liked: bool = False) -> str:
    """Return a short sentence on one piece with another, or "" if nothing true can be said."""
    if are_liked:
        return "They are together in an outfit that you saved or imported."
    if clashes.are_one_cloth(first, second)[0, 0]:
        return "Their prints match."
    colours = [_colours(piece) for piece in (first, second)]
    accents = [name for name in colours[0] if name in colours[1] and _is_accent(name)]
    if accents:
        return f"Both have {accents[0]} in them."
    for loud, quiet in ((first, second), (second, first)):
        if reason := _set_off(loud, quiet):
            return reason
    return _occasion(first, second, *colours)


def _set_off(loud: Traits, quiet: Traits) -> str:
    """Say how a plain neutral piece sets off a print or an accent, if it does."""
    shades = ["denim"] if quiet.is_denim[0] else _colours(quiet)
    if quiet.is_busy[0] or len(shades) != 1 or _is_accent(shades[0]):
        return ""
    if loud.prints[0] != UNNAMED:
        return f"The {shades[0]} of the {_noun(quiet)} calms the print of the {_noun(loud)}."
    if accents := [name for name in _colours(loud) if _is_accent(name)]:
        return f"The {shades[0]} of the {_noun(quiet)} lets the {accents[0]} stand out."
    return ""


def _occasion(first: Traits, second: Traits, colours: list[str], others: list[str]) -> str:
    """Say which occasion and weather both suit, and first that both are neutrals if they are."""
    lows = np.maximum(first.ranges[0, :, 0], second.ranges[0, :, 0])
    highs = np.minimum(first.ranges[0, :, 1], second.ranges[0, :, 1])
    if (lows > highs).any():
        return ""
    middle = np.rint((lows + highs) / 2).astype(int)
    suits = f"suit {_OCCASIONS[middle[FORMALITY]]} in {_WEATHERS[middle[WARMTH]]} weather."
    are_plain = not (first.is_busy[0] or second.is_busy[0])
    if (
        are_plain
        and len(colours) == len(others) == 1
        and not any(map(_is_accent, colours + others))
    ):
        if colours == others:
            return f"Both are {colours[0]}, and {suits}"
        return f"{colours[0].capitalize()} and {others[0]} are neutrals, and both {suits}"
    return f"Both {suits}"


def _colours(piece: Traits) -> list[str]:
    return [dress_code().colours[column] for column in np.flatnonzero(piece.colours[0])]


def _is_accent(colour: str) -> bool:
    code = dress_code()
    return colour in code.colours and bool(code.is_accent[code.colours.index(colour)])


def _noun(piece: Traits) -> str:
    article = dress_code().articles[piece.articles[0]]
    return _NOUNS.get(article, article) if article in KINDS else article
