"""Parses a sentence into requirements, and free text that only ranks by look."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from stylekit.core.vocabulary import Word
from stylekit.core.wording import term
from stylekit.errors import StylekitError
from stylekit.filters.conditions import Condition
from stylekit.searching.clauses import Clause, clauses_of
from stylekit.searching.departments import take_audience
from stylekit.searching.interpreting import Context, descriptions_fitting, requirements_of
from stylekit.searching.lexicon import (
    Description,
    FreeText,
    GarmentNoun,
    Lexicon,
    Meaning,
    entries,
    phrase_of,
)
from stylekit.searching.limits import Limit, currency_in, take_limits
from stylekit.searching.requirements import Alternative, Requirement, requirement_of
from stylekit.searching.unclear import (
    Unclear,
    take_companions,
    take_foreign_negations,
    take_numbers,
)

_OF_CLOTHES = "Search goes by the clothes alone, so the words about the person were left out."
_PARTS = re.compile(r";|,(?= *[a-z][\w .]*[<>=!])", re.IGNORECASE)
_MATTER_OF_DEGREE = re.compile(r"(too|very|so|overly)\b", re.IGNORECASE)  # "not too formal"
_QUOTED = re.compile(
    r'\b(no|not|without) +["\u201c]([^"\u201d]*)["\u201d]|["\u201c]([^"\u201d]*)["\u201d]',
    re.IGNORECASE,
)


@dataclass
class Parsed:
    """What a sentence asks for. `like` and `unlike` are free text to rank toward and away from."""

    requirements: list[Requirement] = field(default_factory=list)
    like: list[str] = field(default_factory=list)
    unlike: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    names_garment: bool = False
    unclear: list[Unclear] = field(default_factory=list)

    @property
    def unchecked(self) -> list[str]:
        """The numbers and negations that no result is checked against, so none fully matches."""
        negations = [f"no {text}" for text in self.negated_by_look]
        return [part.typed for part in self.unclear] + negations

    @property
    def negated_by_look(self) -> list[str]:
        """The firm negations, such as "no pockets", of things that the nets have no word for."""
        return [text for text in self.unlike if not _MATTER_OF_DEGREE.match(text)]

    @property
    def parts(self) -> list[str]:
        """All its parts as text. Joined by semicolons, they parse to the same again."""
        return self.understood + [part.typed for part in self.unclear]

    @property
    def understood(self) -> list[str]:
        """The parts that became conditions, or that rank by look."""
        rest = [f'"{text}"' for text in self.like] + [f'not "{text}"' for text in self.unlike]
        return [requirement.text for requirement in self.requirements] + rest


def parse(text: str, context: Context) -> Parsed:
    """Parse a sentence: its quoted text, its typed conditions such as price<50, and its prose."""
    parsed = Parsed()
    for negation, negated, liked in _QUOTED.findall(text):
        if kept := _without_people(negated or liked, parsed):
            (parsed.unlike if negation else parsed.like).append(kept)
    for part in _PARTS.split(_QUOTED.sub(";", text)):
        if requirement := _typed_condition(part.strip(), context):
            parsed.requirements.append(requirement)
        else:
            _add_prose(part, context, parsed)
    by_text = {r.text: r for r in _with_any_layer(parsed.requirements, context)}
    parsed.requirements = list(by_text.values())
    parsed.unclear = list(dict.fromkeys(parsed.unclear))
    parsed.notices += [part.notice for part in parsed.unclear]
    for text in parsed.negated_by_look:
        parsed.notices.append(f"“no {text}” cannot be checked, and only changes the order.")
    parsed.like, parsed.unlike, parsed.notices = (
        list(dict.fromkeys(texts)) for texts in (parsed.like, parsed.unlike, parsed.notices)
    )
    return parsed


def _add_prose(text: str, context: Context, parsed: Parsed) -> None:
    """Read a part that is neither in quotes nor a typed condition."""
    names = {word for name in context.values for word in name}
    text, negations = take_foreign_negations(text, names)
    text, limits = take_limits(text, context.numeric)
    text, companions = take_companions(text) if context.is_shop else (text, [])
    meanings = _readable(context.lexicon.read(phrase_of(text), context.values), context)
    meanings, numbers = take_numbers(meanings)
    meanings, departments, audiences = take_audience(meanings, context.departments)
    _add_clauses(meanings, context, parsed)
    parsed.requirements += departments
    parsed.unclear += [*negations, *companions, *numbers, *audiences]
    for limit in limits:
        _add_limit(limit, context, parsed)


def _add_limit(limit: Limit, context: Context, parsed: Parsed) -> None:
    """Add a limit's conditions, or else a notice of why it cannot be checked."""
    typed_currency, currency = currency_in(limit.typed), currency_in(context.currency)
    if not (column := limit.field or context.price):
        reason = "there is no table with a price"
    elif typed_currency and currency and typed_currency != currency:
        reason = f"prices are in {context.currency}"
    elif values := context.numeric.get(column):  # a category has no order, so each is asked for
        if within := [Condition(column, "=", v) for v in values if limit.allows(int(v))]:
            parsed.requirements.append(requirement_of(*within))
            return
        reason = f"no row has such a {column}"
    else:
        conditions = (Condition(column, operator, str(value)) for operator, value in limit.bounds)
        parsed.requirements += map(requirement_of, conditions)
        return
    parsed.unclear.append(Unclear(limit.typed, f"“{limit.typed}” was left out: {reason}."))


def _without_people(text: str, parsed: Parsed) -> str:
    """Return quoted text tidied, or "" with a notice if it describes a person."""
    _, of_person = clauses_of(phrase_of(text))
    if of_person and " ".join(phrase_of(text)) not in entries()["narrower"][""]:
        parsed.notices.append(_OF_CLOTHES)
        return ""
    return " ".join(text.replace(";", " ").split())


def _typed_condition(text: str, context: Context) -> Requirement | None:
    """Parse such as "brand=Nike | brand=Puma". Return None if the text is prose."""
    try:
        either = [Condition.parse(part) for part in text.split(" | ")]
    except StylekitError:
        return None
    for condition in either:
        has_more_words = condition.is_limit and re.search(r"[, ]\D", condition.value)
        if condition.field not in context.fields or has_more_words:
            return None
    return requirement_of(*either)


def _readable(meanings: Sequence[Meaning], context: Context) -> list[Meaning]:
    """Turn into free text the words that the nets give to no outfit here."""
    return [
        FreeText(meaning.label)
        if isinstance(meaning, GarmentNoun | Description) and context.is_unread(meaning.words)
        else meaning
        for meaning in meanings
    ]


def _add_clauses(meanings: Sequence[Meaning], context: Context, parsed: Parsed) -> None:
    """Add each clause's requirements and free text, joining the clauses that are a choice."""
    clauses, of_person = clauses_of(meanings)
    if of_person:
        parsed.notices.append(_OF_CLOTHES)
    for label in (text.label for clause in clauses for text in clause.free_text):
        if (meant := context.lexicon.respelled(label)) and meant != label:
            parsed.notices.append(f"By “{label}”, did you mean “{meant}”?")
    before: Clause | None = None  # if it made the last requirement
    prose: list[str] | None = None  # the list that the last clause went to whole
    for clause in clauses:
        rest = parsed.unlike if clause.negation else parsed.like
        # An outfit has one brand, so "Nike and Puma" means either.
        is_same_field = before and clause.condition and clause.kind == before.kind
        is_negated = clause.negation or (before and before.negation)
        is_choice = before and (clause.joiner == "or" or is_same_field) and not is_negated
        is_bare = not (clause.descriptions or clause.has_article)
        if is_choice and is_bare and before and before.garment and clause.garment:
            clause.descriptions = descriptions_fitting(before.descriptions, clause.garment)
        requirements, left = requirements_of(clause, context)
        if left and not requirements and prose is rest and clause.joiner != ",":
            rest[-1] = " ".join(filter(None, [rest[-1], clause.joiner, *clause.typed]))
        elif left:
            rest.append(left)
        parsed.names_garment |= bool(clause.garment)
        if (
            is_choice
            and len(requirements) == 1
            and bool(requirements[0].conditions) == bool(parsed.requirements[-1].conditions)
        ):
            parsed.requirements[-1] = _either(parsed.requirements[-1], requirements[0])
        else:
            for requirement in requirements:
                parsed.requirements += requirement.flipped() if clause.negation else [requirement]
        before, prose = clause if requirements else None, None if requirements else rest


def _either(first: Requirement, second: Requirement) -> Requirement:
    """Return a requirement that is met by meeting either of two."""
    if first.conditions:
        return requirement_of(*first.conditions, *second.conditions)
    # With "some", the second does not take on the first's colour when this is read again.
    is_bare = len(second.alternatives[0].terms) == 1 < len(first.alternatives[-1].terms)
    joiner = "or some" if is_bare else "or"
    return Requirement(
        f"{first.subject} {joiner} {second.subject}",
        first.alternatives + second.alternatives,
        near_misses=first.near_misses + second.near_misses,
        second_best=first.second_best | second.second_best,
    )


def _with_any_layer(requirements: list[Requirement], context: Context) -> list[Requirement]:
    """Make "no jacket" mean no coat either, unless an outer layer is asked for."""
    layer = context.lexicon.in_region("outer")
    asked = (option.terms[0] for r in requirements if r.is_wanted for option in r.alternatives)
    if any(not isinstance(term, Condition) and term <= layer.words for term in asked):
        return requirements
    options = (Alternative((layer.words,)),)
    return [replace(r, alternatives=options) if r.text == "no jacket" else r for r in requirements]


def phrase_asking_for(word: Word, outfit_words: Sequence[Word], lexicon: Lexicon) -> str | None:
    """Return the phrase, such as "black top", that asks for a photo's word, if there is one."""
    phrase = term(word)
    if word.region != "global" and word.group != "article":
        noun = lexicon.in_region(word.region)
        phrase += " " + next((w.name for w in outfit_words if w in noun.unless), noun.label)
    parsed = parse(phrase, Context(lexicon))
    return parsed.understood[0] if len(parsed.requirements) == 1 and not parsed.like else None
