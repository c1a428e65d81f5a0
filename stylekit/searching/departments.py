"""Reads words such as "ladies" against a table's department column, and never against a photo."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from stylekit.filters.conditions import Condition
from stylekit.searching.clauses import NEGATIONS
from stylekit.searching.lexicon import (
    Description,
    GarmentNoun,
    Meaning,
    entries,
    phrase_of,
    word_list,
)
from stylekit.searching.requirements import Requirement, requirement_of
from stylekit.searching.unclear import Unclear

Departments = Mapping[Condition, frozenset[str]]  # the audiences that each department serves

_ADULTS, _CHILDREN = frozenset({"women", "men"}), frozenset({"girls", "boys"})
_LETTERS = {"w": "women", "f": "women", "m": "men", "u": "unisex"}
_DETERMINERS = ("my", "a", "an", "the", "our", "any")


@lru_cache(maxsize=16)
def read_departments(field: str, values: tuple[str, ...]) -> Departments:
    """Return the values of a department column that name an audience, with whom they serve."""
    audiences = {Condition(field, "=", value): served_by(value) for value in values}
    return {condition: served for condition, served in audiences.items() if served}


def take_audience(
    meanings: Sequence[Meaning], departments: Departments
) -> tuple[list[Meaning], list[Requirement], list[Unclear]]:
    """Return the remaining meanings, the required departments, and audiences that have none.

    Without departments, a word about the person stays, to be left out with the others.
    """
    kept: list[Meaning] = []
    wanted: list[Condition] = []
    requirements: list[Requirement] = []
    unclear: list[Unclear] = []
    for index, meaning in enumerate(meanings):
        start = len(kept)
        while start and kept[start - 1] in ("for", *_DETERMINERS):
            start -= 1
        is_recipient = "for" in kept[start:]
        if not (isinstance(meaning, str) and (audience := _audience(meaning, is_recipient))):
            kept.append(meaning)
            continue
        is_of_garment = _garment_follows(meanings[index + 1 :])
        if not departments:
            if is_recipient:
                kept.append("person")
            elif is_of_garment and meaning in word_list("people"):
                kept[:0] = ["person", ","]  # apart, so that "black ladies top" stays black
            else:
                kept.append(meaning)
            continue
        if start and kept[start - 1] in NEGATIONS:
            kept[start - 1 :] = [","]
            asked = _members(audience)
            requirements += [
                requirement_of(c.opposite) for c, served in departments.items() if served <= asked
            ]
            continue
        if fitting := _serving(audience, departments):
            wanted += fitting
        else:
            typed = f"for {meaning}"
            unclear.append(Unclear(typed, f"The table has no department {typed}."))
        if kept and isinstance(kept[-1], Description) and not is_of_garment:
            kept.append("person")  # in "a black woman", the colour is not of the clothes
    if wanted:
        requirements.append(requirement_of(*dict.fromkeys(wanted)))
    return kept, requirements, unclear


def _audience(word: str, is_recipient: bool = False) -> str:
    """Return the audience that a word names, such as "women", or else "".

    "Mom" names one only as a recipient: in "for my mom", and not in "mom jeans".
    """
    for table in ("audiences", "recipients") if is_recipient else ("audiences",):
        for audience, words in entries()[table].items():
            if {word, word.removesuffix("s")} & set(words.split()):
                return str(audience)
    return ""


def _members(audience: str) -> frozenset[str]:
    """Return the basic audiences in one: girls and boys for "kids"."""
    return {"kids": _CHILDREN, "unisex": _ADULTS}.get(audience, frozenset([audience]))


def served_by(value: str) -> frozenset[str]:
    """Return the basic audiences that a department's name says it is for."""
    words = phrase_of(value)
    named = {
        _audience(word, is_recipient=word in ("baby", "babies", "her", "him")) for word in words
    }
    named = (named | {_LETTERS.get(value.casefold(), "")}) - {""}
    if "kids" in named:  # "Kids > Girls", or "Unisex kids"
        return frozenset(named & _CHILDREN) or _CHILDREN
    return frozenset().union(*map(_members, named))


def _serving(audience: str, departments: Departments) -> list[Condition]:
    """Return the departments for an audience, with those for it alone first.

    "Unisex" asks for one that serves both women and men.
    """
    asked = _members(audience)
    fitting = [
        condition
        for condition, served in departments.items()
        if (asked <= served if audience == "unisex" else asked & served)
    ]
    return sorted(fitting, key=lambda condition: len(departments[condition]))


def _garment_follows(meanings: Sequence[Meaning]) -> bool:
    """Tell whether a garment comes next, with no colour of its own and no word such as "in"."""
    for meaning in meanings:
        if isinstance(meaning, GarmentNoun | Condition):
            return True
        if isinstance(meaning, Description) and meaning.group == "colour":
            return False
        if isinstance(meaning, str) and meaning not in word_list("moods"):
            return False
    return False
