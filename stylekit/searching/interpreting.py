"""From one clause to its wishes."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, zip_longest

from stylekit.core.lessons import TAUGHT
from stylekit.core.vocabulary import Word
from stylekit.filters.conditions import Condition
from stylekit.searching.clauses import Clause
from stylekit.searching.departments import Departments
from stylekit.searching.lexicon import SUIT, Description, Garment, Lexicon, Phrase
from stylekit.searching.requirements import Way, Wish, Words, wish_of

CLOTHES = ("outer", "upper", "lower")


@dataclass(frozen=True)
class Context:
    """What a collection adds to the language."""

    lexicon: Lexicon
    fields: frozenset[str] = frozenset()  # that a condition can name
    values: Mapping[Phrase, Condition] = field(default_factory=dict)  # brands, own styles
    price: str = ""  # its field
    currency: str = ""  # of that, if it says
    is_unread: Callable[[Words], bool] = lambda words: False
    about: tuple[str, ...] = CLOTHES  # the regions that a colour with no garment is of
    # The fields with numbers, but for the price. A category, such as sizes, comes with its numbers.
    numeric: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    departments: Departments = field(default_factory=dict)
    colours: Mapping[Condition, Words] = field(default_factory=dict)  # of the table's colour column
    is_shop: bool = False


def wishes_of(clause: Clause, context: Context) -> tuple[list[Wish], str]:
    """And what is left for the look."""
    if clause.condition:
        return [wish_of(clause.condition)], ""
    garment, typed = (
        clause.garment,
        re.sub(r"^((an?|the|some|something) )+", "", " ".join(clause.typed)),
    )
    taught = [own for own in clause.descriptions if own[0].group == TAUGHT]
    if not garment:
        if clause.unread and not (clause.names_outfit or taught or _ends_in_description(clause)):
            return [], typed  # "red lipstick" asks for no red clothes
        wishes = [_described(either, clause, context) for either in clause.descriptions]
        left = [own.label for own in clause.unread]
        left += [
            either[0].label
            for either, wish in zip(clause.descriptions, wishes, strict=True)
            if not wish
        ]
        return [wish for wish in wishes if wish], " ".join(left)
    fitting = that_fit([own for own in clause.descriptions if own not in taught], garment)
    others = [either for either in clause.descriptions if either not in (*fitting, *taught)]
    by_table = [] if clause.denial else [_colour_in_table(either, context) for either in others]
    unfit = [either[0].label for either, wish in zip_longest(others, by_table) if not wish]
    kinds = [own.label for own in clause.unread if own.modifies] + unfit
    left = [
        *kinds,
        *(
            [own.label for own in clause.unread if not own.modifies]
            or [garment.label] * bool(kinds)
        ),
    ]
    if clause.denial and (kinds or taught):  # "no ripped jeans" allows other jeans
        return [], typed
    more = filter(None, (_described(either, clause, context) for either in taught))
    worn = _worn(fitting, garment, context)
    if garment.label == SUIT:
        worn = _with_matching_bottom(worn, context.lexicon.vocabulary)
    return [worn, *more, *filter(None, by_table)], "" if clause.denial else " ".join(left)


def _colour_in_table(either: list[Description], context: Context) -> Wish | None:
    """Ask the table for a colour that the nets do not read, such as a bag's."""
    words = frozenset().union(*(description.words for description in either))
    conditions = [condition for condition, meant in context.colours.items() if meant <= words]
    return wish_of(*conditions) if conditions else None


def _with_matching_bottom(blazer: Wish, vocabulary: Sequence[Word]) -> Wish:
    """Make a suit of a blazer: it has trousers or a skirt of the same colour."""
    bottoms = frozenset(Word("lower", "article", name) for name in ("trousers", "skirt"))
    colours = [word for word in vocabulary if word[:2] == ("outer", "colour")]
    ways = tuple(
        Way(
            (*way.terms, bottoms, frozenset([colour]), frozenset([colour._replace(region="lower")]))
        )
        for way in blazer.ways
        for colour in colours
    )
    unmatched = tuple((4, Way((*way.terms, bottoms))) for way in blazer.ways)
    alone = tuple((3, way) for way in blazer.ways)
    others = tuple((min(points, 2), way) for points, way in blazer.near)
    return replace(blazer, ways=ways, near=unmatched + alone + others)


def _ends_in_description(clause: Clause) -> bool:
    return bool(clause.descriptions) and clause.typed[-1] == clause.descriptions[-1][-1].label


def that_fit(descriptions: list[list[Description]], garment: Garment) -> list[list[Description]]:
    """We have no words for a bag's or a hat's own colour."""
    regions = set(garment.regions) - {"global"}
    return [either for either in descriptions if all(_within(own.words, regions) for own in either)]


def _within(words: Words, regions: Collection[str]) -> Words:
    return frozenset(word for word in words if word.region in regions)


def _worn(descriptions: list[list[Description]], garment: Garment, context: Context) -> Wish:
    def way(own: Garment, region: str, some: Sequence[list[Description]]) -> Way:
        # A dress has its neckline above and its length below.
        regions = own.regions if is_whole and own is garment else [region]
        terms = (_within(frozenset().union(*(d.words for d in either)), regions) for either in some)
        return Way((_within(own.words, regions), *terms), own.unless)

    is_whole = garment.regions == ("lower", "upper")
    regions = garment.regions[:1] if is_whole else garment.regions
    near: list[tuple[int, Way]] = []
    for region in regions if descriptions else ():
        near += [
            (1, way(garment, region, [])),
            *((2, way(garment, region, [own])) for own in descriptions),
        ]
        near.append(
            (2 if is_whole else 4, way(context.lexicon.in_region(region), region, descriptions))
        )
        if region == "upper":  # a black jacket, for a black shirt
            near.append((3, way(context.lexicon.in_region("outer"), "outer", descriptions)))
    every = [own for either in descriptions for own in either]
    return Wish(
        f"{_listed(descriptions)} {garment.label}".strip(),
        tuple(way(garment, region, descriptions) for region in regions),
        near=tuple(near),
        second_best=garment.second_best.union(*(own.second_best for own in every)),
    )


def _described(either: list[Description], clause: Clause, context: Context) -> Wish | None:
    """With no garment. "No black" is of all that is worn, and "in black" of the clothes."""
    words = frozenset().union(*(own.words for own in either))
    if clause.spared:  # a word of the whole would bring the spared piece back in
        words = frozenset(w for w in words if w.region not in (*clause.spared.regions, "global"))
    but = f" except {clause.spared.label}" if clause.spared else ""
    wish = Wish(
        _label(either) + but,
        (Way((words,)),),
        second_best=frozenset().union(*(own.second_best for own in either)),
    )
    group, vocabulary = either[0].group, context.lexicon.vocabulary
    if either[0].label in ("long", "short", "open", "loose", "fitted") and clause.unread:
        return None
    if (clause.denial and not clause.is_of_every_piece) or group == TAUGHT:
        return wish
    if context.about != CLOTHES:
        own = _within(words, context.about)
        return replace(wish, ways=(Way((own,)),)) if own else wish
    if group not in ("colour", "pattern"):
        return wish
    clothes = frozenset(w for w in vocabulary if w.region in CLOTHES and w.group == group)
    if clause.is_of_every_piece or either[0].label in ("plain", "neutral"):
        clothes -= _within(clothes, clause.spared.regions if clause.spared else ())
        allowed = frozenset().union(*(d.words for own in clause.descriptions for d in own))
        only = Way((words & clothes,), clothes - allowed)
        label = "all " * clause.is_of_every_piece + wish.subject
        return replace(wish, subject=label, ways=(only,), near=((2, Way((words & clothes,))),))
    alone = Way((words,), clothes)  # a shoe or a bag by itself
    return replace(wish, ways=(Way((words & clothes,)), alone), near=((2, Way((words,))),))


def _listed(descriptions: list[list[Description]]) -> str:
    groups = groupby(descriptions, lambda either: either[0].group)
    return " ".join(" and ".join(map(_label, alike)) for _, alike in groups)


def _label(either: list[Description]) -> str:
    return " or ".join(own.label for own in either)
