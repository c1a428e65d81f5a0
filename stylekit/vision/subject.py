"""Deciding what a parsed photo is of. The parser knows only people in Western street wear."""

from typing import NamedTuple

from stylekit.core.analysis import ACCEPTED, GARMENTS, Part
from stylekit.core.vocabulary import ARMS, BODY
from stylekit.vision import redrawing
from stylekit.vision.garments import find_garments
from stylekit.vision.parser import Parsing
from stylekit.vision.questions import AreaVectors, QuestionHeads

_NOBODY = 0.02  # the share of skin and hair below which clothes are taken to be unworn
_SOMEBODY, _DESPITE_SOMEBODY = 0.1, 0.95  # a tan sandal is parsed as skin
_ONE_GARMENT = 0.75
_DESPITE_A_COAT = 0.85  # under which a dress looks like a skirt to the probe


class Subject(NamedTuple):
    """What a photo is of, with its parsing redrawn to match."""

    parsing: Parsing
    is_alone: bool = False  # one piece, with nobody in it
    named: tuple[str, float] | None = None  # an article that the whole has, and its probability


def find_subject(
    questions: QuestionHeads, parsing: Parsing, vectors: AreaVectors, size: tuple[int, int]
) -> Subject | None:
    """Decide whether the photo shows an outfit or a single piece, and redraw its mask to suit.

    Return None for an object or an animal, which `WearerHead` takes for a wearer too.
    """
    areas = redrawing.part_areas(parsing)
    bare = (areas[Part.SKIN] + areas[Part.HAIR]) / max(1, sum(areas[Part.SKIN :]))
    kinds = questions.classify("subject", vectors)
    kind = max(kinds, key=kinds.__getitem__)
    if kinds["other"] >= ACCEPTED or kind == "other":
        return None
    if kind != "outfit" and kinds[kind] >= (_DESPITE_SOMEBODY if bare > _SOMEBODY else ACCEPTED):
        return Subject(redrawing.as_single_item(parsing, Part[kind.upper()]), is_alone=True)
    if kinds["outfit"] <= kinds["other"]:
        return None
    sleeves, _ = questions.likeliest(questions.find(ARMS, "sleeve"), vectors)
    parsing = redrawing.settle_layers(parsing, sleeves == "sleeveless")
    garments = find_garments(parsing, size)
    if not set(GARMENTS) & set(garments.worn.values()):
        return None
    whole = questions.find(BODY, "article")
    name, probability = questions.likeliest(whole, vectors)
    if name in whole.words and probability >= ACCEPTED:
        part = Part[whole.worn_as[name].upper()]
        return Subject(redrawing.as_garment(parsing, part), named=(name, probability))
    unworn = questions.classify("unworn", vectors)
    kind = max(unworn, key=unworn.__getitem__)
    if bare < _NOBODY and kind != "outfit" and unworn[kind] >= _ONE_GARMENT:
        return Subject(redrawing.as_single_item(parsing, Part[kind.upper()]), is_alone=True)
    if not garments.shows_legs:
        return Subject(parsing)
    pieces, probability = questions.likeliest(questions.find(BODY, "layout"), vectors)
    is_doubtful = probability < _DESPITE_A_COAT and pieces != "one piece"
    if is_doubtful and redrawing.is_a_covered_dress(parsing):
        return Subject(parsing)
    return Subject(apply_layout(parsing, pieces))


def apply_layout(parsing: Parsing, pieces: str) -> Parsing:
    """Redraw the outfit in one piece or two, by the answer to the layout question."""
    return (redrawing.in_one_piece if pieces == "one piece" else redrawing.in_two_pieces)(parsing)
