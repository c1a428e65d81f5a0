"""A sentence such as "camel coat, no black", read against a collection."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from stylekit.core.looks import unpack_looks
from stylekit.core.ranking import Bits, Flags, RowMask, Rows
from stylekit.core.vocabulary import Word
from stylekit.errors import StylekitError
from stylekit.filters.conditions import STYLE, Condition
from stylekit.filters.fields import FIELDS, field_of, outfits_meeting
from stylekit.index.nearest import Vector
from stylekit.locations import bundled
from stylekit.lookbook import Lookbook
from stylekit.searching.clauses import GRAMMAR
from stylekit.searching.departments import Departments, read_departments
from stylekit.searching.interpreting import CLOTHES, Context
from stylekit.searching.lexicon import (
    Description,
    Lexicon,
    Phrase,
    entries,
    lexicon_of,
    listed,
    phrase_of,
)
from stylekit.searching.parsing import Parsed, parse
from stylekit.searching.products import Products, is_shop, products_of
from stylekit.searching.requirements import MET, Term, Words, bits_of
from stylekit.tables.table import Column, Table
from stylekit.vision.analyser import get_analyser, nets_version, require_current_nets

PROBE_FILE = bundled("assets", "sentences.safetensors")
PROMPT = "an outfit: {}."


def is_about_clothes(vector: NDArray[np.float32]) -> bool:
    """`vector` is of the text in PROMPT."""
    probe = load_file(PROBE_FILE)
    return bool(vector @ probe["weights"] + probe["bias"][0] >= 0)


LONGEST_SENTENCE = 300

_SAMPLE = 200
_ENOUGH = 24  # outfits that meet it, to show what it looks like without the text tower
_TYPICAL, _UNLIKE = 0.3, 0.6  # beside 1 for the text
_MOST_VALUES = 5000
_BRANDS = ("brand", "label", "designer", "marke", "marque", "marca")
_OCCASIONS = ("season", "saison", "usage", "occasion")
_COLOURS = ("colour", "color", "base colour", "basecolour", "farbe", "couleur", "colore", "kleur")


class Sentence:
    """`wishes` are its conditions. `like` and `unlike` are the rest, which ranks by look."""

    def __init__(self, text: str, lookbook: Lookbook, about: Sequence[str] = CLOTHES) -> None:
        if len(text.strip()) > LONGEST_SENTENCE:
            raise StylekitError(f"Describe the outfit in up to {LONGEST_SENTENCE} characters.")
        self._lookbook, self._bits = lookbook, dict[Term, Bits]()
        self.parsed = parsed = parse(text, _context(lookbook, tuple(about))) if text else Parsed()
        self.wishes, self.notices = parsed.wishes, parsed.notices
        self.unlike = parsed.unlike + [part.denied for part in parsed.unclear if part.denied]
        rest = ", ".join(parsed.like)
        if (
            rest
            and not parsed.names_garment
            and not is_about_clothes(self._encoded(PROMPT.format(rest)))
        ):
            self.notices.append(f"“{rest}” does not seem to be about clothes.")
            parsed.like = []
        self.like = parsed.like
        if text.strip() and not (self or self.notices):
            self.notices.append("That does not describe any clothes.")

    def __bool__(self) -> bool:
        return bool(self.wishes or self.like or self.unlike)

    def meeting_all(self, among: RowMask) -> RowMask:
        bits = np.bitwise_and.reduce(self._met, initial=255) if self.wishes else None
        return among if bits is None else RowMask(self._flags(bits) & among.flags)

    @cached_property
    def preferred(self) -> Flags | None:
        """The outfits that the table files under a season or a mood in `like`, if it has one."""
        book, said = self._lookbook, f" {' '.join(phrase_of(', '.join(self.like)))} "
        conditions = [
            Condition(field_of(column), "=", value)
            for column in (_categorical(book.table) if self.like else [])
            for value in _moods(field_of(column), tuple(map(str, column.values)))
            if f" {' '.join(phrase_of(value))} " in said
        ]
        return np.any([outfits_meeting(book, c) for c in conditions], 0) if conditions else None

    def nearness(self) -> NDArray[np.uint8]:
        """Points for each outfit. 0 is for one that has nothing of what is asked for."""
        wanted, denied = np.zeros((2, len(self._lookbook.theta)), np.uint8)
        for wish, met in zip(self.wishes, self._met, strict=True):
            points = MET * self._flags(met).view(np.uint8)
            for worth, way in wish.near * wish.is_wanted:
                points = np.maximum(
                    points, worth * self._flags(bits_of(way, self._having)).view(np.uint8)
                )
            total = wanted if wish.is_wanted and not wish.conditions else denied
            total += np.minimum(points, 255 - total)
        if not any(wish.is_wanted and not wish.conditions for wish in self.wishes):
            return denied
        return (wanted + np.minimum(denied, 255 - wanted)) * (wanted > 0)

    def verdict(self, row: int) -> tuple[list[str], list[str]]:
        """The wishes that an outfit meets, and those that it does not."""
        byte, bit = divmod(row, 8)
        has = [bool(met[byte] & (128 >> bit)) for met in self._met]
        labels = [wish.label for wish in self.wishes]
        return list(compress(labels, has)), [
            own for own, is_met in zip(labels, has, strict=True) if not is_met
        ]

    def sureness(self, rows: Rows) -> NDArray[np.float32]:
        """The log of the chance that the nets are right about each outfit's wishes."""
        total = np.zeros(len(rows), np.float32)
        if not (self.wishes and len(rows)):
            return total
        snapshot = self._lookbook.snapshot
        chances = snapshot.probabilities(rows)

        def of_any(words: Iterable[Word]) -> NDArray[np.float32]:
            """A question's answers are rivals, so their chances add up."""
            questions: dict[object, list[int]] = {}
            for word in words:
                questions.setdefault(word[:2], []).append(snapshot.column_of[word])
            sums = [chances[:, columns].sum(1) for columns in questions.values()]
            return np.max([total * 0, *sums], 0).clip(max=1)

        return sum((np.log(0.05 + wish.chance(of_any)) for wish in self.wishes), total)

    @cached_property
    def same_look(self) -> Vector:
        """Its product with a look is that look's fit, in standard deviations."""
        book = self._lookbook
        usual, full = book.snapshot.some_looks, self.meeting_all(book.mask)
        parts: list[tuple[float, Vector]] = []
        wanted = [wish.subject for wish in self.wishes if wish.is_wanted and not wish.conditions]
        if self.like or (wanted and len(full) < _ENOUGH):
            parts.append((1, self._encoded(f"an outfit: {', '.join([*wanted, *self.like])}.")))
        parts += [(-_UNLIKE, self._encoded(f"an outfit: {text}.")) for text in self.unlike]
        if self.wishes and len(full):
            own = unpack_looks(book.looks[full.first(_SAMPLE)])
            parts.append((_TYPICAL, own.mean(0) - usual.mean(0)))

        def standard(vector: Vector) -> Vector:
            return vector / np.float32((usual @ vector).std() + 1e-9)

        return standard(sum((weight * standard(own) for weight, own in parts), 0 * usual[0]))

    @cached_property
    def _met(self) -> list[Bits]:
        """For each wish, the outfits that meet it.

        In a shop a wish is of the product. Another piece in the photo counts against a denial,
        and for a wish only if the product is asked for too, as the boots are in "dress and boots".
        """
        met = [w.met_by(self._having if w.is_wanted else self._wearing) for w in self.wishes]
        garments = [at for at, wish in enumerate(self.wishes) if wish.wants_a_garment]
        if self._products and len(garments) > 1:
            is_asked_for = np.bitwise_or.reduce([met[at] for at in garments])
            for at in garments:
                met[at] = met[at] | (is_asked_for & self.wishes[at].met_by(self._wearing))
        return met

    @cached_property
    def _products(self) -> Products | None:
        return products_of(self._lookbook) if is_shop(self._lookbook) else None

    def _having(self, term: Term) -> Bits:
        """Find the outfits that a term is true of. In a shop, it must be true of the product."""
        if term not in self._bits:
            book = self._lookbook
            if isinstance(term, Condition):
                self._bits[term] = np.packbits(outfits_meeting(book, term))
            elif self._products:
                self._bits[term] = self._products.sold(term)
            else:
                self._bits[term] = book.snapshot.wearing(term)
        return self._bits[term]

    def _wearing(self, term: Term) -> Bits:
        if self._products and not isinstance(term, Condition):
            return self._products.worn(term)
        return self._having(term)

    def _flags(self, bits: Bits) -> NDArray[np.bool_]:
        return np.unpackbits(bits, count=len(self._lookbook.theta)).view(bool)

    def _encoded(self, text: str) -> Vector:
        require_current_nets(self._lookbook.model)
        return encoded(nets_version(), text)


@lru_cache(maxsize=64)
def encoded(nets: str, text: str) -> Vector:
    """`nets` only keys the cache."""
    return get_analyser().encode_text([text])[0]


def _context(lookbook: Lookbook, about: tuple[str, ...]) -> Context:
    def is_unread(words: Words) -> bool:
        is_seldom_said = all(word.name in entries()["unread"] for word in words)
        return is_seldom_said and not lookbook.snapshot.wearing(words).any()

    table = lookbook.table
    fields = frozenset([*FIELDS, *map(field_of, table.columns if table else [])])
    column = table.role("price") if table else None
    price = (field_of(column), column.unit) if column else ("", "")
    lexicon = lexicon_of(tuple(lookbook.words))
    departments = _departments(table)
    # "Women" alone is left to the departments, which know that unisex is for women too.
    values = {name: c for name, c in _values(lookbook).items() if c not in departments or name[1:]}
    return Context(
        lexicon,
        fields,
        values,
        *price,
        is_unread,
        about,
        numeric=_numeric(table),
        departments=departments,
        colours=_colours(table, lexicon),
        is_shop=is_shop(lookbook),
    )


def _categorical(table: Table | None) -> list[Column]:
    columns = table.columns if table else []
    return [c for c in columns if c.kind == "category" and len(c.values) <= _MOST_VALUES]


def _departments(table: Table | None) -> Departments:
    column = table.role("department") if table else None
    if not column or len(column.values) > _MOST_VALUES:
        return {}
    return read_departments(field_of(column), tuple(map(str, column.values)))


def _numeric(table: Table | None) -> dict[str, tuple[str, ...]]:
    """Return the fields that a limit can name, each with its values if it is a category."""
    columns = [c for c in table.columns if c is not table.role("price")] if table else []
    found: dict[str, tuple[str, ...]] = {field_of(c): () for c in columns if c.kind == "number"}
    for column in _categorical(table):
        if numbers := tuple(value for value in map(str, column.values) if value.isdecimal()):
            found[field_of(column)] = numbers
    return {field: values for field, values in found.items() if field not in ("cost", "price")}


def _colours(table: Table | None, lexicon: Lexicon) -> dict[Condition, Words]:
    """Return the values of a colour column that are colours of ours, with our words for each."""
    found = {}
    for column in _categorical(table):
        for value in map(str, column.values) if field_of(column) in _COLOURS else ():
            for meaning in lexicon.read(phrase_of(value)):  # the last, as in "Dark Green"
                if isinstance(meaning, Description) and meaning.group == "colour":
                    condition = Condition(field_of(column), "=", value)
                    found[condition] = meaning.words - meaning.second_best
    return found


def _values(lookbook: Lookbook) -> dict[Phrase, Condition]:
    """The table's categories, and the styles: a found one only as in "Edgy style"."""
    found: dict[Phrase, Condition] = {}
    for column in _categorical(lookbook.table)[::-1]:
        found |= _phrases(field_of(column), tuple(map(str, column.values)))
    for style in lookbook.styles:
        is_own = style.id in lookbook.given_names
        for said in [f"{style.name} style", *[style.name] * is_own]:
            found[phrase_of(said)] = Condition(STYLE, "=", style.name)
    return found


@lru_cache(maxsize=64)
def _moods(field: str, values: tuple[str, ...]) -> frozenset[str]:
    """Return the values of a column that name a season, an occasion or the like."""
    if field in _BRANDS:
        return frozenset()
    named = (value for value in values if phrase_of(value))
    return frozenset(
        v for v in named if field in _OCCASIONS or set(phrase_of(v)) <= listed("moods")
    )


@lru_cache(maxsize=64)
def _phrases(field: str, values: tuple[str, ...]) -> dict[Phrase, Condition]:
    """Return the phrases that ask for each value of a column.

    A size such as M needs its column's name, and so does a season or a mood: a shop files a dress
    under one season, but a "summer dress" is a look. A brand goes by its last word too.
    """
    common, found = {*entries()["ignored"].split(), *GRAMMAR, "yes"}, {}
    moods = _moods(field, values)
    endings = Counter(phrase_of(value)[-1:] for value in values)
    for value in values:
        phrase, condition = phrase_of(value), Condition(field, "=", value)
        found[(*phrase_of(field), *phrase)] = condition
        if value in moods:
            found[(*phrase, *phrase_of(field))] = condition
        elif len(value) > 2 and not value.isdigit() and value.casefold() not in common:
            found[phrase] = condition
        if field in _BRANDS and endings[phrase[-1:]] == 1 and len("".join(phrase[-1:])) > 4:
            found.setdefault(phrase[-1:], condition)
    return found
