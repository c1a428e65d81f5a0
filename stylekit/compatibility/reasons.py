"""Says why two pieces go together. Each sentence rests on what was read of both."""

import numpy as np

from stylekit.compatibility import clashes
from stylekit.compatibility.dress_code import dress_code
from stylekit.compatibility.traits import FORMALITY, UNNAMED, WARMTH, Traits

_NOUNS = {"outer": "outer layer", "upper": "top", "lower": "bottom", "vest": "waistcoat"}
_OCCASIONS = ("easy days", "casual days", "smart casual days", "dressy occasions", "evenings")
_WEATHERS = ("hot", "mild", "cool", "cold")


def reason_for(first: Traits, second: Traits, are_liked: bool = False) -> str:
    """Return a short sentence on one piece with another, or "" if nothing true can be said."""
    both = f"The {_noun(first)} and the {_noun(second)}"
    if clashes.are_one_cloth(first, second)[0, 0]:
        return f"{both} have matching prints."
    shared = [name for name in _colours(first) if name in _colours(second)]
    if accents := list(filter(_is_accent, shared)):
        return f"{both} both have {accents[0]} in them."
    for loud, quiet in ((first, second), (second, first)):
        if reason := _set_off(loud, quiet):
            return reason
    if not (days := _days_for(first, second)):
        return f"{both} are together in an outfit that you saved or imported." if are_liked else ""
    if _neutral(first) and _neutral(second):
        return f"The {_neutral(first)} and the {_neutral(second)} are neutrals for {days}."
    return f"{both} both suit {days}."


def _set_off(loud: Traits, quiet: Traits) -> str:
    """Say how a print or an accent stands out against a plain neutral piece, if it does."""
    if not (ground := _neutral(quiet)):
        return ""
    accents = list(filter(_is_accent, _colours(loud)))
    feature = "print" if loud.prints[0] != UNNAMED else next(iter(accents), "")
    return feature and f"The {feature} of the {_noun(loud)} stands out against the {ground}."


def _days_for(first: Traits, second: Traits) -> str:
    """Name the occasion and the weather that both suit best, if they share any."""
    lows = np.maximum(first.ranges[0, :, 0], second.ranges[0, :, 0])
    highs = np.minimum(first.ranges[0, :, 1], second.ranges[0, :, 1])
    if (lows > highs).any():
        return ""
    middle = np.rint((lows + highs) / 2).astype(int)
    return f"{_OCCASIONS[middle[FORMALITY]]} in {_WEATHERS[middle[WARMTH]]} weather"


def _neutral(piece: Traits) -> str:
    """Name a plain piece of one neutral colour, such as "grey skirt". Any other gives ""."""
    colours, noun = _colours(piece), _noun(piece)
    if piece.is_busy[0] or len(colours) > 1 or any(map(_is_accent, colours)):
        return ""
    if colours:
        return f"{colours[0]} {noun}"
    return "" if not piece.is_denim[0] else noun if noun == "jeans" else f"denim {noun}"


def _colours(piece: Traits) -> list[str]:
    return [dress_code().colours[column] for column in np.flatnonzero(piece.colours[0])]


def _is_accent(colour: str) -> bool:
    return bool(dress_code().is_accent[dress_code().colours.index(colour)])


def _noun(piece: Traits) -> str:
    article = dress_code().articles[piece.articles[0]]
    return _NOUNS.get(article, article)
