"""Turns one clause into requirements, and the free text that is left to rank by."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, zip_longest

from stylekit.core.lessons import TAUGHT
from stylekit.core.vocabulary import Word
from stylekit.filters.conditions import Condition
from stylekit.searching.clauses import Clause
from stylekit.searching.departments import Departments
from stylekit.searching.lexicon import SUIT, Description, GarmentNoun, Lexicon, Phrase
from stylekit.searching.requirements import Alternative, Requirement, Words, requirement_of

CLOTHES = ("outer", "upper", "lower")


@dataclass(frozen=True)
class Context:
    """What a collection adds to the language: its words, its table's columns and their values."""

    lexicon: Lexicon
    fields: frozenset[str] = frozenset()  # that a condition can name
    values: Mapping[Phrase, Condition] = field(default_factory=dict)  # brands, named styles
    price: str = ""  # its field
    currency: str = ""  # of that, if it says
    # Whether the nets give these words to no outfit here, so that only the look can tell them.
    is_unread: Callable[[Words], bool] = lambda words: False
    about: tuple[str, ...] = CLOTHES  # the regions that a colour with no garment is of
    # The fields with numbers, but for the price. A category, such as sizes, comes with its numbers.
    numeric: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    departments: Departments = field(default_factory=dict)
    colours: Mapping[Condition, Words] = field(default_factory=dict)  # of the table's colour column
    is_shop: bool = False


def requirements_of(clause: Clause, context: Context) -> tuple[list[Requirement], str]:
    """Return a clause's requirements, before any negation, and its remaining free text."""
    if clause.condition:
        return [requirement_of(clause.condition)], ""
    garment = clause.garment
    typed = re.sub(r"^((an?|the|some|something) )+", "", " ".join(clause.typed))
    taught = [either for either in clause.descriptions if either[0].group == TAUGHT]
    if not garment:
        if clause.free_text and not (clause.names_outfit or taught or _ends_in_description(clause)):
            return [], typed  # "red lipstick" asks for no red clothes
        described = [_for_description(either, clause, context) for either in clause.descriptions]
        left = [text.label for text in clause.free_text]
        pairs = zip(clause.descriptions, described, strict=True)
        left += [either[0].label for either, requirement in pairs if not requirement]
        return list(filter(None, described)), " ".join(left)
    built_in = [either for either in clause.descriptions if either not in taught]
    fitting = descriptions_fitting(built_in, garment)
    others = [either for either in built_in if either not in fitting]
    by_table = [] if clause.negation else [_colour_in_table(either, context) for either in others]
    unfit = [either[0].label for either, listed in zip_longest(others, by_table) if not listed]
    modifiers = [text.label for text in clause.free_text if text.modifies] + unfit
    nouns = [text.label for text in clause.free_text if not text.modifies]
    if modifiers and not nouns:
        nouns = [garment.label]
    if clause.negation and (modifiers or taught):  # "no ripped jeans" allows other jeans
        return [], typed
    more = filter(None, (_for_description(either, clause, context) for either in taught))
    worn = _for_garment(fitting, garment, context)
    if garment.label == SUIT:
        worn = _with_matching_bottom(worn, context.lexicon.vocabulary)
    left = [] if clause.negation else modifiers + nouns
    return [worn, *more, *filter(None, by_table)], " ".join(left)


def _colour_in_table(either: list[Description], context: Context) -> Requirement | None:
    """Ask the table for a colour that the nets do not read, such as a bag's."""
    words = _words_of(either)
    conditions = [condition for condition, meant in context.colours.items() if meant <= words]
    return requirement_of(*conditions) if conditions else None


def _with_matching_bottom(blazer: Requirement, vocabulary: Sequence[Word]) -> Requirement:
    """Make a suit of a blazer: it has trousers or a skirt of the same colour."""
    bottoms = frozenset(Word("lower", "article", name) for name in ("trousers", "skirt"))
    colours = [word for word in vocabulary if word[:2] == ("outer", "colour")]
    pairs = [(frozenset([word]), frozenset([word._replace(region="lower")])) for word in colours]
    with_bottom = [(*option.terms, bottoms) for option in blazer.alternatives]
    alternatives = tuple(Alternative(terms + pair) for terms in with_bottom for pair in pairs)
    unmatched = tuple((4, Alternative(terms)) for terms in with_bottom)
    alone = tuple((3, option) for option in blazer.alternatives)
    others = tuple((min(points, 2), option) for points, option in blazer.near_misses)
    return replace(blazer, alternatives=alternatives, near_misses=unmatched + alone + others)


def _ends_in_description(clause: Clause) -> bool:
    return bool(clause.descriptions) and clause.typed[-1] == clause.descriptions[-1][-1].label


def descriptions_fitting(
    descriptions: list[list[Description]], garment: GarmentNoun
) -> list[list[Description]]:
    """Return the descriptions that the nets read on this garment. A bag's colour is not one."""
    regions = set(garment.regions) - {"global"}
    return [either for either in descriptions if all(_within(d.words, regions) for d in either)]


def _within(words: Words, regions: Collection[str]) -> Words:
    return frozenset(word for word in words if word.region in regions)


def _for_garment(
    descriptions: list[list[Description]], garment: GarmentNoun, context: Context
) -> Requirement:
    """Return the requirement for a described garment, such as "black top".

    Its partial matches are the garment with fewer of the descriptions, or another with them all.
    """
    is_whole = garment.regions == ("lower", "upper")

    def option(piece: GarmentNoun, region: str, asked: Sequence[list[Description]]) -> Alternative:
        # A dress has its neckline above and its length below.
        regions = piece.regions if is_whole and piece is garment else [region]
        terms = (_within(_words_of(either), regions) for either in asked)
        return Alternative((_within(piece.words, regions), *terms), piece.unless)

    regions = garment.regions[:1] if is_whole else garment.regions
    any_piece_in = context.lexicon.in_region
    near: list[tuple[int, Alternative]] = []
    for region in regions if descriptions else ():
        near.append((1, option(garment, region, [])))
        near += [(2, option(garment, region, [either])) for either in descriptions]
        near.append((2 if is_whole else 4, option(any_piece_in(region), region, descriptions)))
        if region == "upper":  # a black jacket, for a black shirt
            near.append((3, option(any_piece_in("outer"), "outer", descriptions)))
    second_best = (d.second_best for either in descriptions for d in either)
    return Requirement(
        f"{_label_all(descriptions)} {garment.label}".strip(),
        tuple(option(garment, region, descriptions) for region in regions),
        near_misses=tuple(near),
        second_best=garment.second_best.union(*second_best),
    )


def _words_of(either: list[Description]) -> Words:
    return frozenset().union(*(description.words for description in either))


def _for_description(
    either: list[Description], clause: Clause, context: Context
) -> Requirement | None:
    """Return the requirement for a description with no garment, or None if it is too vague.

    "No black" is of all that is worn, and "in black" of the clothes.
    """
    words = _words_of(either)
    if clause.spared:  # a word of the whole would bring the spared piece back in
        words = frozenset(w for w in words if w.region not in (*clause.spared.regions, "global"))
    but = f" except {clause.spared.label}" if clause.spared else ""
    requirement = Requirement(
        _label(either) + but,
        (Alternative((words,)),),
        second_best=frozenset().union(*(d.second_best for d in either)),
    )
    group, vocabulary = either[0].group, context.lexicon.vocabulary
    if either[0].label in ("long", "short", "open", "loose", "fitted") and clause.free_text:
        return None
    if (clause.negation and not clause.is_of_every_piece) or group == TAUGHT:
        return requirement
    if context.about != CLOTHES:
        on_piece = _within(words, context.about) or words
        return replace(requirement, alternatives=(Alternative((on_piece,)),))
    if group not in ("colour", "pattern"):
        return requirement
    clothes = frozenset(w for w in vocabulary if w.region in CLOTHES and w.group == group)
    if clause.is_of_every_piece or either[0].label in ("plain", "neutral"):
        clothes -= _within(clothes, clause.spared.regions if clause.spared else ())
        allowed = frozenset().union(*map(_words_of, clause.descriptions))
        only = Alternative((words & clothes,), clothes - allowed)
        label = f"all {requirement.subject}" if clause.is_of_every_piece else requirement.subject
        near = ((2, Alternative((words & clothes,))),)
        return replace(requirement, subject=label, alternatives=(only,), near_misses=near)
    alone = Alternative((words,), clothes)  # a shoe or a bag by itself
    options, near = (Alternative((words & clothes,)), alone), ((2, Alternative((words,))),)
    return replace(requirement, alternatives=options, near_misses=near)


def _label_all(descriptions: list[list[Description]]) -> str:
    """Write descriptions as text, such as "red and white striped"."""
    groups = groupby(descriptions, lambda either: either[0].group)
    return " ".join(" and ".join(map(_label, alike)) for _, alike in groups)


def _label(either: list[Description]) -> str:
    return " or ".join(description.label for description in either)
