"""Cutting a sentence into clauses, each about one garment, and telling which are denied."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from stylekit.filters.conditions import Condition
from stylekit.filters.fields import label_of
from stylekit.searching.lexicon import Description, Garment, Meaning, Unread, listed

_DENIALS = "no not non never nothing none neither".split()
_EXCEPTIONS = (
    "without except excluding exclude minus sans avoid avoiding besides hate dislike".split()
)
_TWO_WORDS = {
    **dict.fromkeys(
        ["anything but", "everything but", "all but", "instead of", "rather than",
         "anything except", "everything except"],
        "without",
    ),
    **dict.fromkeys(["other than", "apart from", "aside from", "except for"], "except"),
    "nothing but": "all",
    "not only": ",",
    "no more": "no",
    "head to": "all",
}  # fmt: skip
_JOINERS = ", and or nor but with in over under underneath on plus for at to from by".split()
DENIALS = (*_DENIALS, *_EXCEPTIONS)
GRAMMAR = (*DENIALS, *_JOINERS)
_OF_EVERY_PIECE = ("all", "only", "entirely", "completely")
_OPTIONAL = ("optional", "optionally", "maybe", "perhaps")
_SHADES = ("dark", "pale")  # colours of their own, unless another follows
_BACKWARDS = ("", "in", "with", "but")  # after which a description is of the garment before it


@dataclass
class Clause:
    joiner: str = ""  # the word before it
    denial: str = ""  # likewise
    descriptions: list[list[Description]] = field(default_factory=list)  # one of each list
    garment: Garment | None = None
    condition: Condition | None = None
    unread: list[Unread] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)
    is_of_every_piece: bool = False
    has_article: bool = False
    names_outfit: bool = False
    is_optional: bool = False
    spared: Garment | None = None  # of which its descriptions say nothing

    @property
    def is_empty(self) -> bool:
        return not (self.descriptions or self.garment or self.condition or self.unread)

    @property
    def only_describes(self) -> bool:
        return bool(self.descriptions) and not (self.garment or self.unread or self.names_outfit)

    @property
    def kind(self) -> object:
        if self.garment:
            return self.garment.regions[0]
        return (
            self.condition.field
            if self.condition
            else self.descriptions and self.descriptions[0][0].group
        )


def clauses_of(meanings: Sequence[Meaning]) -> tuple[list[Clause], bool]:
    """And whether it spoke of a person."""
    clauses, of_person = _cut(_adjectives_first(_joined(meanings)))
    clauses = _with_lists_merged(clauses)
    _carry_denials(clauses := _with_exceptions(clauses))
    return _with_afterthoughts(clauses), of_person


def _joined(meanings: Sequence[Meaning]) -> list[Meaning]:
    joined: list[Meaning] = []
    for own in meanings:
        if joined and (pair := f"{joined[-1]} {own}") in _TWO_WORDS:
            joined[-1] = _TWO_WORDS[pair]
        elif own != "toe":
            joined.append(own)
    return joined


def _cut(meanings: Sequence[Meaning]) -> tuple[list[Clause], bool]:
    clauses, of_person = [Clause()], False
    for own in meanings:
        last = clauses[-1]
        if own in _OPTIONAL:
            last.is_optional = True
            continue
        if own in GRAMMAR:
            if not last.is_empty:
                clauses.append(last := Clause())
            if own in _JOINERS:
                last.joiner = (
                    last.joiner if last.joiner in ("or", "nor", ",") and own != "or" else str(own)
                )
            else:
                last.denial = str(own)
            continue
        if last.garment or last.condition or (isinstance(own, Condition) and not last.is_empty):
            clauses.append(last := Clause())
        if isinstance(own, Condition):
            last.typed.append(label_of(own))
        else:
            last.typed.append(own if isinstance(own, str) else own.label)
        if isinstance(own, Garment):
            last.garment = own
        elif isinstance(own, Description):
            if own.group == "colour" and last.descriptions and last.typed[-2] in _SHADES:
                last.unread.append(Unread(f"{last.descriptions.pop()[0].label} {own.label}"))
            last.descriptions.append([own])
        elif isinstance(own, Condition):
            last.condition = own
        elif isinstance(own, Unread):
            last.unread.append(own)
        elif own in listed("people"):
            of_person, last.typed = True, []
            last.descriptions.clear()  # "black" or "skinny" would be of the person
            last.unread.clear()
        elif own not in listed("ignored") and own not in _OF_EVERY_PIECE:
            last.unread.append(Unread(own))
        else:
            last.is_of_every_piece |= own in _OF_EVERY_PIECE
            last.has_article |= own in ("a", "an", "some")
            last.names_outfit |= own.removesuffix("s") in ("outfit", "look", "clothe", "clothing")
    for clause in clauses:  # "no pictures" denies something, though "pictures" asks for nothing
        if clause.denial and clause.is_empty:
            clause.unread += [Unread(word) for word in clause.typed if word in listed("deniable")]
    *earlier, last = clauses
    before = [clause for clause in earlier if not clause.is_empty][-1:]
    if before and last.is_empty and last.denial in _DENIALS and not last.joiner:  # "heels: no"
        before[0].denial = last.denial
    return [own for own in clauses if not (own.is_empty or own.is_optional)], of_person


def _adjectives_first(meanings: list[Meaning]) -> list[Meaning]:
    """ "Top red skirt black" is a red top and a black skirt."""
    found: list[Meaning] = []
    for _, group in groupby(meanings, lambda own: isinstance(own, Garment | Description)):
        run, garment = list(group), list[Meaning]()
        if not (isinstance(run[0], Garment) and isinstance(run[-1], Description)):
            found += run
            continue
        for own in run:
            if isinstance(own, Garment):
                found, garment = found + garment, [own]
            else:
                found.append(own)
        found += garment
    return found


def _with_exceptions(clauses: list[Clause]) -> list[Clause]:
    """ "No black except the shoes" says nothing of shoes."""
    kept = clauses[:1]
    for before, clause in pairwise(clauses):
        if (
            before.only_describes
            and clause.denial in ("except", "besides")
            and clause.garment
            and not clause.descriptions
        ):
            before.spared = clause.garment
        else:
            kept.append(clause)
    return kept


def _with_lists_merged(clauses: list[Clause]) -> list[Clause]:
    """ "Red, green or blue dress" is one clause. From the end, so that a comma knows its "or"."""
    merged: list[Clause] = []
    for clause in reversed(clauses):
        after = merged[0] if merged else None
        if not (
            after
            and after.descriptions
            and clause.only_describes
            and not (after.denial or after.has_article)
        ):
            merged.insert(0, clause)
            continue
        mine, theirs = clause.descriptions[-1], after.descriptions[0]
        is_choice = after.joiner in ("or", "nor") or (after.joiner == "," and len(theirs) > 1)
        if mine[0].group != theirs[0].group or not (is_choice or after.joiner == "and"):
            merged.insert(0, clause)
            continue
        if after.garment and not is_choice and mine[0].group == "colour":
            # The nets seldom give one garment two colours, so the look has to tell both.
            both = " ".join([*clause.typed, "and", *after.typed])
            after.unread, is_choice = [Unread(both, False)], True
        if is_choice or (clause.denial and not after.garment):
            after.descriptions[0] = [*clause.descriptions.pop(), *theirs]
        after.descriptions[:0] = clause.descriptions
        after.typed[:0] = [*clause.typed, after.joiner]
        after.joiner, after.denial = clause.joiner, clause.denial
        after.is_of_every_piece |= clause.is_of_every_piece
    return merged


def _carry_denials(clauses: list[Clause]) -> None:
    """ "No heels, boots or sandals" denies all three, and "no heels, black top" only the first."""
    for at, (before, clause) in enumerate(pairwise(clauses), 1):
        if not before.denial or clause.denial:
            continue
        is_bare = not (clause.garment and clause.descriptions)
        is_alike = is_bare and clause.kind == before.kind
        ending = next(
            (c.joiner for c in clauses[at:] if c.joiner != "," or c.kind != before.kind), ""
        )
        if (
            clause.joiner in ("or", "nor")
            or (clause.joiner == "and" and is_bare and before.denial in _EXCEPTIONS)
            or (clause.joiner in (",", "and") and is_alike and ending in ("or", "nor", "and"))
        ):
            clause.denial = before.denial


def _with_afterthoughts(clauses: list[Clause]) -> list[Clause]:
    """ "A dress in red" is a red dress, and "a dress that is not black" no black dress."""
    kept: list[Clause] = []
    owner: Clause | None = None
    for clause in clauses:
        if owner and owner.garment and clause.only_describes and _goes_back(clause, owner.garment):
            if not clause.denial:
                owner.descriptions += clause.descriptions
                continue
            clause.garment = owner.garment
        elif clause.garment or not clause.unread:
            owner = clause
        kept.append(clause)
    return kept


def _goes_back(clause: Clause, garment: Garment) -> bool:
    every = [own for either in clause.descriptions for own in either]
    fits = all(any(w.region in garment.regions for w in own.words) for own in every)
    if clause.denial in ("no", "nothing") or clause.is_of_every_piece:
        return False
    if any(own.group == "colour" for own in every) and (
        clause.denial in _EXCEPTIONS or clause.joiner == "with"
    ):
        return False
    return fits and (clause.joiner in _BACKWARDS or (clause.denial, clause.joiner) == ("not", ","))
