"""Deciding what a parsed photo is of. The parser knows only people in Western street wear."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from stylekit.core.analysis import ACCEPTED, GARMENTS, Part
from stylekit.core.vocabulary import ARMS, BODY
from stylekit.vision import redrawing
from stylekit.vision.garments import find_garments
from stylekit.vision.parser import Parsing
from stylekit.vision.questions import AreaVectors, QuestionHeads

_NAMED_ALONE = 0.85  # a tunic dress on a hanger looks much like a kurta
_SOMEBODY, _DESPITE_SOMEBODY = 0.03, 0.95  # a tan sandal is parsed as skin
_ONE_PIECE = 0.62  # above a half, or a top and a skirt that match are too often a dress


class Subject(NamedTuple):
    """What a photo is of, with its parsing redrawn to match."""

    parsing: Parsing
    named: tuple[str, float] | None = None  # an article that the whole has, and its probability


def doubt_of_a_piece(
    questions: QuestionHeads, vectors: AreaVectors, chance_of_nobody: float
) -> float:
    """Return the log odds that an outlined thing is an outfit, and not one piece alone.

    They are the sum of three opinions, since a headless outfit can fool any one of them.
    """
    kinds = questions.subjects(vectors)
    by_prompts, by_probe = kinds["person"] + kinds["outfit"], questions.pieces(vectors)["outfit"]
    return float(logit(np.clip([by_prompts, by_probe, 1 - chance_of_nobody], 1e-6, 1 - 1e-6)).sum())


def find_piece(questions: QuestionHeads, parsing: Parsing, vectors: AreaVectors) -> Subject | None:
    """Decide which piece an outlined thing is. Return None if it is nothing to wear."""
    kinds, pieces = questions.subjects(vectors), questions.pieces(vectors)
    if kinds["other"] >= ACCEPTED:
        return None
    del pieces["outfit"]
    if named := _named_garment(questions, vectors, _NAMED_ALONE):
        return Subject(redrawing.as_single_item(parsing, named[0]), named[1:])
    # The probe has had no such things to learn from.
    unlearned = (kind for kind in ("accessory", "hosiery") if kinds[kind] >= ACCEPTED)
    piece = next(unlearned, max(pieces, key=pieces.__getitem__))
    return Subject(redrawing.as_single_item(parsing, Part[piece.upper()]))


def find_outfit(
    questions: QuestionHeads, parsing: Parsing, vectors: AreaVectors, size: tuple[int, int]
) -> Subject | None:
    """Decide which layers and halves an outfit has, and redraw its mask to suit.

    Return None for an object, an animal or a shoe, which `WearerHead` takes for a wearer too.
    """
    kinds = questions.subjects(vectors)
    clothes = sum(kinds.pop(kind) for kind in ("person", "outfit", "garment"))
    shows_somebody = bare_share(redrawing.part_areas(parsing)) > _SOMEBODY
    if kinds.pop("other") >= clothes:
        return None
    if max(kinds.values()) >= (_DESPITE_SOMEBODY if shows_somebody else ACCEPTED):
        return None
    sleeves, _ = questions.likeliest(questions.find(ARMS, "sleeve"), vectors)
    parsing = redrawing.settle_layers(parsing, sleeves == "sleeveless")
    garments = find_garments(parsing, size)
    if not set(GARMENTS) & set(garments.worn.values()):
        return None
    if named := _named_garment(questions, vectors, ACCEPTED):
        return Subject(redrawing.as_garment(parsing, named[0]), named[1:])
    parsing = apply_layers(parsing, questions.likeliest(questions.find(BODY, "layers"), vectors)[0])
    if not garments.shows_legs:
        return Subject(parsing)
    layout, probability = questions.likeliest(questions.find(BODY, "layout"), vectors)
    return Subject(apply_layout(parsing, layout if probability >= _ONE_PIECE else "two pieces"))


def bare_share(areas: Sequence[int]) -> float:
    """Return the share of a figure that is skin or hair, from the area of each part."""
    return (areas[Part.SKIN] + areas[Part.HAIR]) / max(1, sum(areas[Part.SKIN :]))


def _named_garment(
    questions: QuestionHeads, vectors: AreaVectors, least: float
) -> tuple[Part, str, float] | None:
    """Return the part, name and probability of a garment such as a sari, if the whole is one."""
    whole = questions.find(BODY, "article")
    name, probability = questions.likeliest(whole, vectors)
    if name in whole.words and probability >= least:
        return Part[whole.worn_as[name].upper()], name, probability
    return None


def apply_layout(parsing: Parsing, pieces: str) -> Parsing:
    """Redraw the outfit in one piece or two, by the answer to the layout question."""
    return (redrawing.in_one_piece if pieces == "one piece" else redrawing.in_two_pieces)(parsing)


def apply_layers(parsing: Parsing, layers: str) -> Parsing:
    """Redraw the outfit with an outer layer or without, by the answer to the layers question."""
    if layers == "outer":
        return redrawing.with_an_outer_layer(parsing)
    return redrawing.without_an_outer_layer(parsing)
