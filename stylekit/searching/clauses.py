"""Cuts a sentence into clauses, each about one garment, and tells which are negated."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from stylekit.filters.conditions import Condition
from stylekit.filters.fields import label_of
from stylekit.searching.lexicon import Description, FreeText, GarmentNoun, Meaning, word_list

_NEGATIVES = "no not non never nothing none neither".split()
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
NEGATIONS = (*_NEGATIVES, *_EXCEPTIONS)
GRAMMAR = (*NEGATIONS, *_JOINERS)
_OF_EVERY_PIECE = ("all", "only", "entirely", "completely")
_OUTFIT_NOUNS = ("outfit", "look", "clothe", "clothing")
_OPTIONAL = ("optional", "optionally", "maybe", "perhaps")
_SHADES = ("dark", "pale")  # colours of their own, unless another follows
_BACKWARDS = ("", "in", "with", "but")  # after which a description is of the garment before it


@dataclass
class Clause:
    """A part of a sentence that is about one garment, one table value or the whole outfit."""

    joiner: str = ""  # the word before it
    negation: str = ""  # such as "no" or "without"
    descriptions: list[list[Description]] = field(default_factory=list)  # one of each list
    garment: GarmentNoun | None = None
    condition: Condition | None = None
    free_text: list[FreeText] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)  # its words, to quote or to rank by
    is_of_every_piece: bool = False  # as in "all black"
    has_article: bool = False  # "a", "an" or "some"
    names_outfit: bool = False  # as in "a red outfit"
    is_optional: bool = False
    spared: GarmentNoun | None = None  # of which its descriptions say nothing

    @property
    def is_empty(self) -> bool:
        """Whether it asks for nothing."""
        return not (self.descriptions or self.garment or self.condition or self.free_text)

    @property
    def only_describes(self) -> bool:
        """Whether it has descriptions, such as "red", and no noun for them."""
        return bool(self.descriptions) and not (self.garment or self.free_text or self.names_outfit)

    @property
    def kind(self) -> object:
        """What it is about: a region, a field or a group of words. A list's items share this."""
        if self.garment:
            return self.garment.regions[0]
        if self.condition:
            return self.condition.field
        return self.descriptions[0][0].group if self.descriptions else None


def clauses_of(meanings: Sequence[Meaning]) -> tuple[list[Clause], bool]:
    """Return a sentence's clauses, and whether it spoke of a person."""
    clauses, of_person = _cut(_adjectives_first(_joined(meanings)))
    clauses = _with_exceptions(_with_lists_merged(clauses))
    _carry_negations(clauses)
    return _with_afterthoughts(clauses), of_person


def _joined(meanings: Sequence[Meaning]) -> list[Meaning]:
    """Replace two-word connectives, such as "anything but", by their one-word equivalents."""
    joined: list[Meaning] = []
    for meaning in meanings:
        if joined and (pair := f"{joined[-1]} {meaning}") in _TWO_WORDS:
            joined[-1] = _TWO_WORDS[pair]
        elif meaning != "toe":
            joined.append(meaning)
    return joined


def _cut(meanings: Sequence[Meaning]) -> tuple[list[Clause], bool]:
    """Split at connectives and after each garment. Also return whether a person was named."""
    clauses, of_person = [Clause()], False
    for meaning in meanings:
        last = clauses[-1]
        if meaning in _OPTIONAL:
            last.is_optional = True
            continue
        if meaning in GRAMMAR:
            if not last.is_empty:
                last = Clause()
                clauses.append(last)
            if meaning not in _JOINERS:
                last.negation = str(meaning)
            elif meaning == "or" or last.joiner not in ("or", "nor", ","):
                last.joiner = str(meaning)
            continue
        if last.garment or last.condition or (isinstance(meaning, Condition) and not last.is_empty):
            last = Clause()
            clauses.append(last)
        if isinstance(meaning, Condition):
            last.typed.append(label_of(meaning))
        else:
            last.typed.append(meaning if isinstance(meaning, str) else meaning.label)
        if isinstance(meaning, GarmentNoun):
            last.garment = meaning
        elif isinstance(meaning, Description):
            if meaning.group == "colour" and last.descriptions and last.typed[-2] in _SHADES:
                shade = last.descriptions.pop()[0].label
                last.free_text.append(FreeText(f"{shade} {meaning.label}"))
            last.descriptions.append([meaning])
        elif isinstance(meaning, Condition):
            last.condition = meaning
        elif isinstance(meaning, FreeText):
            last.free_text.append(meaning)
        elif meaning in word_list("people"):
            of_person, last.typed = True, []
            last.descriptions.clear()  # "black" or "skinny" would be of the person
            last.free_text.clear()
        elif meaning not in word_list("ignored") and meaning not in _OF_EVERY_PIECE:
            last.free_text.append(FreeText(meaning))
        else:
            last.is_of_every_piece |= meaning in _OF_EVERY_PIECE
            last.has_article |= meaning in ("a", "an", "some")
            last.names_outfit |= meaning.removesuffix("s") in _OUTFIT_NOUNS
    for clause in clauses:  # "no pictures" denies something, though "pictures" asks for nothing
        if clause.negation and clause.is_empty:
            clause.free_text += [FreeText(w) for w in clause.typed if w in word_list("deniable")]
    *earlier, last = clauses
    before = [clause for clause in earlier if not clause.is_empty][-1:]
    if before and last.is_empty and last.negation in _NEGATIVES and not last.joiner:  # "heels: no"
        before[0].negation = last.negation
    return [c for c in clauses if not (c.is_empty or c.is_optional)], of_person


def _adjectives_first(meanings: list[Meaning]) -> list[Meaning]:
    """Move descriptions before their garment: "top red skirt black" has a red top."""
    ordered: list[Meaning] = []
    for _, group in groupby(meanings, lambda m: isinstance(m, GarmentNoun | Description)):
        run, garment = list(group), list[Meaning]()
        if not (isinstance(run[0], GarmentNoun) and isinstance(run[-1], Description)):
            ordered += run
            continue
        for meaning in run:
            if isinstance(meaning, GarmentNoun):
                ordered, garment = ordered + garment, [meaning]
            else:
                ordered.append(meaning)
        ordered += garment
    return ordered


def _with_exceptions(clauses: list[Clause]) -> list[Clause]:
    """Fold each exception into its clause: "no black except the shoes" says nothing of shoes."""
    kept = clauses[:1]
    for before, clause in pairwise(clauses):
        is_exception = clause.negation in ("except", "besides") and not clause.descriptions
        if is_exception and clause.garment and before.only_describes:
            before.spared = clause.garment
        else:
            kept.append(clause)
    return kept


def _with_lists_merged(clauses: list[Clause]) -> list[Clause]:
    """Make one clause of a list such as "red, green or blue dress".

    It works from the end, so that a comma knows whether its list ends in "or".
    """
    merged: list[Clause] = []
    for clause in reversed(clauses):
        after = merged[0] if merged else None
        if not (
            after
            and after.descriptions
            and clause.only_describes
            and not (after.negation or after.has_article)
        ):
            merged.insert(0, clause)
            continue
        left, right = clause.descriptions[-1], after.descriptions[0]
        is_choice = after.joiner in ("or", "nor") or (after.joiner == "," and len(right) > 1)
        if left[0].group != right[0].group or not (is_choice or after.joiner == "and"):
            merged.insert(0, clause)
            continue
        if after.garment and not is_choice and left[0].group == "colour":
            # The nets seldom give one garment two colours, so the look has to tell both.
            both = " ".join([*clause.typed, "and", *after.typed])
            after.free_text, is_choice = [FreeText(both, False)], True
        if is_choice or (clause.negation and not after.garment):
            after.descriptions[0] = [*clause.descriptions.pop(), *right]
        after.descriptions[:0] = clause.descriptions
        after.typed[:0] = [*clause.typed, after.joiner]
        after.joiner, after.negation = clause.joiner, clause.negation
        after.is_of_every_piece |= clause.is_of_every_piece
    return merged


def _carry_negations(clauses: list[Clause]) -> None:
    """Extend each negation over the list that it opens.

    "No heels, boots or sandals" negates all three, and "no heels, black top" only the first.
    """
    for index, (before, clause) in enumerate(pairwise(clauses), 1):
        if not before.negation or clause.negation:
            continue
        is_bare = not (clause.garment and clause.descriptions)
        is_alike = is_bare and clause.kind == before.kind
        ending = next(
            (c.joiner for c in clauses[index:] if c.joiner != "," or c.kind != before.kind), ""
        )
        if (
            clause.joiner in ("or", "nor")
            or (clause.joiner == "and" and is_bare and before.negation in _EXCEPTIONS)
            or (clause.joiner in (",", "and") and is_alike and ending in ("or", "nor", "and"))
        ):
            clause.negation = before.negation


def _with_afterthoughts(clauses: list[Clause]) -> list[Clause]:
    """Attach later descriptions to their garment.

    "A dress in red" is a red dress, and "a dress that is not black" is no black dress.
    """
    kept: list[Clause] = []
    owner: Clause | None = None
    for clause in clauses:
        garment = owner.garment if owner else None
        if owner and garment and clause.only_describes and _refers_back(clause, garment):
            if not clause.negation:
                owner.descriptions += clause.descriptions
                continue
            clause.garment = owner.garment
        elif clause.garment or not clause.free_text:
            owner = clause
        kept.append(clause)
    return kept


def _refers_back(clause: Clause, garment: GarmentNoun) -> bool:
    """Tell whether a clause of descriptions is about the garment before it."""
    descriptions = [d for either in clause.descriptions for d in either]
    fits = all(any(w.region in garment.regions for w in d.words) for d in descriptions)
    if clause.negation in ("no", "nothing") or clause.is_of_every_piece:
        return False
    has_colour = any(d.group == "colour" for d in descriptions)
    if has_colour and (clause.negation in _EXCEPTIONS or clause.joiner == "with"):
        return False
    is_aside = clause.negation == "not" and clause.joiner == ","
    return fits and (clause.joiner in _BACKWARDS or is_aside)
