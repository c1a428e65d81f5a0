"""What a parsed photo is of, as a whole. The parser knows only people in Western street wear."""

from typing import NamedTuple

import numpy as np

from stylekit.core.analysis import ACCEPTED, GARMENTS, Part
from stylekit.core.vocabulary import ARMS, BODY
from stylekit.vision import redrawing
from stylekit.vision.garments import find_garments
from stylekit.vision.parser import Parsing
from stylekit.vision.questions import Questions, Seen
from stylekit.vision.redrawing import settle_layers

_NOBODY = 0.02  # the share of skin and hair below which clothes are taken to be unworn
_SOMEBODY, _DESPITE_SOMEBODY = 0.1, 0.95  # a tan sandal is parsed as skin
_ONE_GARMENT = 0.75
_DESPITE_A_COAT = 0.85  # under which a dress looks like a skirt to the probe


class Subject(NamedTuple):
    parsing: Parsing
    is_alone: bool = False  # one piece, with nobody in it
    named: tuple[str, float] | None = None  # an article that the whole has, and its probability


def find_subject(
    questions: Questions, parsing: Parsing, seen: Seen, size: tuple[int, int]
) -> Subject | None:
    """None for an object or an animal, which the wearer's head takes for a wearer too."""
    areas = np.bincount(parsing.mask[::2, ::2].ravel(), minlength=len(Part))
    bare = areas[[Part.SKIN, Part.HAIR]].sum() / max(1, areas[Part.SKIN :].sum())
    kinds = questions.kind("subject", seen)
    kind = max(kinds, key=kinds.__getitem__)
    if kinds["other"] >= ACCEPTED or kind == "other":
        return None
    if kind != "outfit" and kinds[kind] >= (_DESPITE_SOMEBODY if bare > _SOMEBODY else ACCEPTED):
        return Subject(redrawing.alone(parsing, Part[kind.upper()]), is_alone=True)
    if kinds["outfit"] <= kinds["other"]:
        return None
    sleeves, _ = questions.likeliest(questions.find(ARMS, "sleeve"), seen)
    parsing = settle_layers(parsing, sleeves == "sleeveless")
    garments = find_garments(parsing, size)
    if not set(GARMENTS) & set(garments.worn.values()):
        return None
    name, chance = questions.likeliest(whole := questions.find(BODY, "article"), seen)
    if name in whole.words and chance >= ACCEPTED:
        return Subject(
            redrawing.worn_as(parsing, Part[whole.worn_as[name].upper()]), named=(name, chance)
        )
    unworn = questions.kind("unworn", seen)
    kind = max(unworn, key=unworn.__getitem__)
    if bare < _NOBODY and kind != "outfit" and unworn[kind] >= _ONE_GARMENT:
        return Subject(redrawing.alone(parsing, Part[kind.upper()]), is_alone=True)
    if not garments.shows_legs:
        return Subject(parsing)
    pieces, chance = questions.likeliest(questions.find(BODY, "layout"), seen)
    if chance < _DESPITE_A_COAT and pieces != "one piece" and redrawing.is_a_covered_dress(parsing):
        return Subject(parsing)
    return Subject(laid_out(parsing, pieces))


def laid_out(parsing: Parsing, pieces: str) -> Parsing:
    return (redrawing.in_one_piece if pieces == "one piece" else redrawing.in_two_pieces)(parsing)
