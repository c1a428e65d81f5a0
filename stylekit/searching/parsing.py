"""From a sentence to its wishes, and the rest of it, which only the look can tell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from stylekit.core.vocabulary import Word
from stylekit.core.wording import term
from stylekit.errors import StylekitError
from stylekit.filters.conditions import Condition
from stylekit.searching.clauses import Clause, clauses_of
from stylekit.searching.departments import take_audience
from stylekit.searching.interpreting import Context, that_fit, wishes_of
from stylekit.searching.lexicon import (
    Description,
    Garment,
    Lexicon,
    Meaning,
    Unread,
    entries,
    phrase_of,
)
from stylekit.searching.limits import Limit, currency_in, take_limits
from stylekit.searching.requirements import Way, Wish, wish_of
from stylekit.searching.unclear import Unclear, take_companions, take_foreign_denials, take_numbers

_OF_CLOTHES = "Search goes by the clothes alone, so the words about the person were left out."
_PARTS = re.compile(r";|,(?= *[a-z][\w .]*[<>=!])", re.IGNORECASE)
_MATTER_OF_DEGREE = re.compile(r"(too|very|so|overly)\b", re.IGNORECASE)  # "not too formal"
_QUOTED = re.compile(
    r'\b(no|not|without) +["\u201c]([^"\u201d]*)["\u201d]|["\u201c]([^"\u201d]*)["\u201d]',
    re.IGNORECASE,
)


@dataclass
class Parsed:
    wishes: list[Wish] = field(default_factory=list)
    like: list[str] = field(default_factory=list)
    unlike: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    names_garment: bool = False
    unclear: list[Unclear] = field(default_factory=list)

    @property
    def unchecked(self) -> list[str]:
        """The numbers and denials that no result is checked against, so that none fully matches."""
        return [part.typed for part in self.unclear] + [
            f"no {text}" for text in self.denied_by_look
        ]

    @property
    def denied_by_look(self) -> list[str]:
        """The firm denials, such as "no pockets", of things that the nets have no word for."""
        return [text for text in self.unlike if not _MATTER_OF_DEGREE.match(text)]

    @property
    def parts(self) -> list[str]:
        """Joined by semicolons, they read as the same."""
        return self.understood + [part.typed for part in self.unclear]

    @property
    def understood(self) -> list[str]:
        """The parts that became conditions, or that rank by look."""
        rest = [f'"{text}"' for text in self.like] + [f'not "{text}"' for text in self.unlike]
        return [wish.text for wish in self.wishes] + rest


def parse(text: str, context: Context) -> Parsed:
    parsed = Parsed()
    for denial, denied, liked in _QUOTED.findall(text):
        if kept := _without_people(denied or liked, parsed):
            (parsed.unlike if denial else parsed.like).append(kept)
    for part in _PARTS.split(_QUOTED.sub(";", text)):
        if wish := _typed_condition(part.strip(), context):
            parsed.wishes.append(wish)
        else:
            _add_prose(part, context, parsed)
    parsed.wishes = list(
        {wish.text: wish for wish in _with_any_layer(parsed.wishes, context)}.values()
    )
    parsed.unclear = list(dict.fromkeys(parsed.unclear))
    parsed.notices += [part.notice for part in parsed.unclear]
    parsed.notices += [
        f"“no {text}” cannot be checked, and only changes the order."
        for text in parsed.denied_by_look
    ]
    parsed.like, parsed.unlike, parsed.notices = (
        list(dict.fromkeys(own)) for own in (parsed.like, parsed.unlike, parsed.notices)
    )
    return parsed


def _add_prose(text: str, context: Context, parsed: Parsed) -> None:
    """Read a part that is neither in quotes nor a typed condition."""
    text, denials = take_foreign_denials(text, {word for name in context.values for word in name})
    text, limits = take_limits(text, context.numeric)
    text, companions = take_companions(text) if context.is_shop else (text, [])
    meanings = _readable(context.lexicon.read(phrase_of(text), context.values), context)
    meanings, numbers = take_numbers(meanings)
    meanings, departments, audiences = take_audience(meanings, context.departments)
    _add(meanings, context, parsed)
    parsed.wishes += departments
    parsed.unclear += [*denials, *companions, *numbers, *audiences]
    for limit in limits:
        _add_limit(limit, context, parsed)


def _add_limit(limit: Limit, context: Context, parsed: Parsed) -> None:
    typed_currency, currency = currency_in(limit.typed), currency_in(context.currency)
    if not (column := limit.field or context.price):
        reason = "there is no table with a price"
    elif typed_currency and currency and typed_currency != currency:
        reason = f"prices are in {context.currency}"
    elif values := context.numeric.get(column):  # a category has no order, so each is asked for
        if within := [Condition(column, "=", v) for v in values if limit.allows(int(v))]:
            parsed.wishes.append(wish_of(*within))
            return
        reason = f"no row has such a {column}"
    else:
        conditions = (Condition(column, operator, str(value)) for operator, value in limit.bounds)
        parsed.wishes += map(wish_of, conditions)
        return
    parsed.unclear.append(Unclear(limit.typed, f"“{limit.typed}” was left out: {reason}."))


def _without_people(text: str, parsed: Parsed) -> str:
    if (
        clauses_of(phrase_of(text))[1]
        and " ".join(phrase_of(text)) not in entries()["narrower"][""]
    ):
        parsed.notices.append(_OF_CLOTHES)
        return ""
    return " ".join(text.replace(";", " ").split())


def _typed_condition(text: str, context: Context) -> Wish | None:
    try:
        either = [Condition.parse(own) for own in text.split(" | ")]
    except StylekitError:
        return None
    if any(
        own.field not in context.fields or (own.is_limit and re.search(r"[, ]\D", own.value))
        for own in either
    ):
        return None
    return wish_of(*either)


def _readable(meanings: Sequence[Meaning], context: Context) -> list[Meaning]:
    return [
        Unread(own.label)
        if isinstance(own, Garment | Description) and context.is_unread(own.words)
        else own
        for own in meanings
    ]


def _add(meanings: Sequence[Meaning], context: Context, parsed: Parsed) -> None:
    clauses, of_person = clauses_of(meanings)
    parsed.notices += [_OF_CLOTHES] * of_person
    for unread in (own.label for clause in clauses for own in clause.unread):
        if (meant := context.lexicon.respelled(unread)) and meant != unread:
            parsed.notices.append(f"By “{unread}”, did you mean “{meant}”?")
    before: Clause | None = None  # if it made the last wish
    prose: list[str] | None = None  # the list that the last clause went to whole
    for clause in clauses:
        rest = parsed.unlike if clause.denial else parsed.like
        # An outfit has one brand, so "Nike and Puma" means either.
        is_same_field = before and clause.condition and clause.kind == before.kind
        is_choice = (
            before
            and (clause.joiner == "or" or is_same_field)
            and not (clause.denial or before.denial)
        )
        if (
            is_choice
            and before
            and before.garment
            and clause.garment
            and not (clause.descriptions or clause.has_article)
        ):
            clause.descriptions = that_fit(before.descriptions, clause.garment)
        wishes, left = wishes_of(clause, context)
        if left and not wishes and prose is rest and clause.joiner != ",":
            rest[-1] = " ".join(filter(None, [rest[-1], clause.joiner, *clause.typed]))
        elif left:
            rest.append(left)
        parsed.names_garment |= bool(clause.garment)
        if (
            is_choice
            and len(wishes) == 1
            and bool(wishes[0].conditions) == bool(parsed.wishes[-1].conditions)
        ):
            parsed.wishes[-1] = _either(parsed.wishes[-1], wishes[0])
        else:
            parsed.wishes += [
                w for wish in wishes for w in (wish.flipped() if clause.denial else [wish])
            ]
        before, prose = clause if wishes else None, None if wishes else rest


def _either(first: Wish, second: Wish) -> Wish:
    if first.conditions:
        return wish_of(*first.conditions, *second.conditions)
    # With "some", the second does not take on the first's colour when this is read again.
    is_bare = len(second.ways[0].terms) == 1 < len(first.ways[-1].terms)
    return Wish(
        f"{first.subject} or {'some ' * is_bare}{second.subject}",
        first.ways + second.ways,
        near=first.near + second.near,
        second_best=first.second_best | second.second_best,
    )


def _with_any_layer(wishes: list[Wish], context: Context) -> list[Wish]:
    """ "No jacket" means no coat either, unless a coat is asked for."""
    layer = context.lexicon.in_region("outer")
    asked = (
        term for wish in wishes if wish.is_wanted for way in wish.ways for term in way.terms[:1]
    )
    if any(not isinstance(term, Condition) and term <= layer.words for term in asked):
        return wishes
    any_layer = (Way((layer.words,)),)
    return [replace(wish, ways=any_layer) if wish.text == "no jacket" else wish for wish in wishes]


def phrase_asking_for(word: Word, outfit_words: Sequence[Word], lexicon: Lexicon) -> str | None:
    """Such as "black top", for a word of a photo. None if a sentence cannot say it."""
    phrase = term(word)
    if word.region != "global" and word.group != "article":
        noun = lexicon.in_region(word.region)
        phrase += " " + next((own.name for own in outfit_words if own in noun.unless), noun.label)
    parsed = parse(phrase, Context(lexicon))
    return parsed.wishes[0].text if len(parsed.wishes) == 1 and not parsed.like else None
