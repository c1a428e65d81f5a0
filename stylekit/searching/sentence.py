"""Checks a sentence such as "camel coat, no black" against a lookbook's outfits."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from stylekit.core.looks import unpack_looks
from stylekit.core.ranking import Bits, Flags, RowMask, Rows
from stylekit.core.reliability import is_mostly_missed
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
    phrase_of,
    word_list,
)
from stylekit.searching.parsing import Parsed, parse
from stylekit.searching.products import Products, is_shop, products_of
from stylekit.searching.requirements import FULL_POINTS, Requirement, Term, Words, bits_of
from stylekit.searching.titles import Titles
from stylekit.searching.variants import Variants, is_cell
from stylekit.tables.table import Column, Table
from stylekit.vision.analyser import get_analyser, nets_version, require_current_nets

PROBE_FILE = bundled("assets", "sentences.safetensors")
PROMPT = "an outfit: {}."
LONGEST_SENTENCE = 300

_SAMPLE = 200
_ENOUGH = 24  # outfits that meet it, to show what it looks like without the text tower
_TYPICAL, _UNLIKE = 0.3, 0.6  # beside 1 for the text
_MOST_VALUES = 5000
_BRANDS = ("brand", "label", "designer", "marke", "marque", "marca")
_OCCASIONS = ("season", "saison", "usage", "occasion")
_COLOURS = ("colour", "color", "base colour", "basecolour", "farbe", "couleur", "colore", "kleur")


def is_about_clothes(vector: NDArray[np.float32]) -> bool:
    """Tell whether a text is about clothes, given its embedding inside `PROMPT`."""
    probe = load_file(PROBE_FILE)
    return bool(vector @ probe["weights"] + probe["bias"][0] >= 0)


class Sentence:
    """A parsed sentence, with the outfits that meet each of its `requirements`.

    `like` and `unlike` are its free text, which only ranks by look. A colour with no garment is of
    the regions in `about`.
    """

    def __init__(self, text: str, lookbook: Lookbook, about: Sequence[str] = CLOTHES) -> None:
        if len(text.strip()) > LONGEST_SENTENCE:
            raise StylekitError(f"Describe the clothes in up to {LONGEST_SENTENCE} characters.")
        self._lookbook, self._bits = lookbook, dict[Term, Bits]()
        self.parsed = parsed = parse(text, _context(lookbook, tuple(about))) if text else Parsed()
        self.requirements, self.notices = parsed.requirements, parsed.notices
        self.notices += [
            f"“{requirement.label}” is unsure: the photos are often read without that word, so "
            "some of these may have it."
            for requirement in self.requirements
            if _rules_out_a_missed_word(requirement, lookbook)
        ]
        self.unlike = parsed.unlike + [part.negated for part in parsed.unclear if part.negated]
        rest = ", ".join(parsed.like)
        may_be_off_topic = rest and not parsed.names_garment
        if may_be_off_topic and not is_about_clothes(self._encoded(PROMPT.format(rest))):
            self.notices.append(f"“{rest}” does not seem to be about clothes.")
            parsed.like = []
        self.like = parsed.like
        if text.strip() and not (self or self.notices):
            self.notices.append("That does not describe any clothes.")

    def __bool__(self) -> bool:
        return bool(self.requirements or self.like or self.unlike)

    @property
    def rules_out_words(self) -> bool:
        """Whether it asks for something not to be worn."""
        return any(not (r.is_wanted or r.conditions) for r in self.requirements)

    def meeting_all(self, among: RowMask) -> RowMask:
        """Return those of `among` that meet every requirement."""
        bits = np.bitwise_and.reduce(self._met, initial=255) if self.requirements else None
        return among if bits is None else RowMask(self._flags(bits) & among.flags)

    @cached_property
    def variants(self) -> Variants:
        """The row of the table that each outfit is judged by."""
        return Variants(self._lookbook, self.requirements)

    @cached_property
    def records(self) -> Rows | None:
        """Those rows, to caption tiles by. None if the sentence asks nothing of the table."""
        points = self.variants.points
        return None if points is None else self._lookbook.files.best_records(points)

    @cached_property
    def preferred(self) -> Flags | None:
        """The outfits that the table files under a season or a mood in `like`, if it has one."""
        book, text = self._lookbook, f" {' '.join(phrase_of(', '.join(self.like)))} "
        conditions = [
            Condition(field_of(column), "=", value)
            for column in (_categorical(book.table) if self.like else [])
            for value in _moods(field_of(column), tuple(map(str, column.values)))
            if f" {' '.join(phrase_of(value))} " in text
        ]
        return np.any([outfits_meeting(book, c) for c in conditions], 0) if conditions else None

    def partial_scores(self) -> NDArray[np.uint8]:
        """Return each outfit's points as a partial match, of shape (outfits,).

        An outfit that has none of the garments and words that are asked for gets 0.
        """
        wanted, others = np.zeros((2, len(self._lookbook.theta)), np.uint8)
        for requirement, met in zip(self.requirements, self._met, strict=True):
            points = FULL_POINTS * self._flags(met).view(np.uint8)
            for worth, option in requirement.near_misses if requirement.is_wanted else ():
                is_near = self._flags(bits_of(option, self._having))
                points = np.maximum(points, worth * is_near.view(np.uint8))
            total = wanted if requirement.wants_words else others
            total += np.minimum(points, 255 - total)
        if not any(requirement.wants_words for requirement in self.requirements):
            return others
        return (wanted + np.minimum(others, 255 - wanted)) * (wanted > 0)

    def met_and_unmet(self, row: int) -> tuple[list[str], list[str]]:
        """Return the labels of the requirements that an outfit meets, and of those it does not."""
        byte, bit = divmod(row, 8)
        met, unmet = list[str](), list[str]()
        for requirement, bits in zip(self.requirements, self._met, strict=True):
            (met if bits[byte] & (128 >> bit) else unmet).append(requirement.label)
        return met, unmet

    def log_confidence(self, rows: Rows) -> NDArray[np.float32]:
        """Return, for each of `rows`, the nets' log probability that it meets the requirements."""
        total = np.zeros(len(rows), np.float32)
        if not (self.requirements and len(rows)):
            return total
        snapshot = self._lookbook.snapshot
        probabilities = snapshot.probabilities(rows)

        def of_any(words: Iterable[Word]) -> NDArray[np.float32]:
            """Return the probability of any of some words. Those of one question add up."""
            questions: dict[object, list[int]] = {}
            for word in words:
                questions.setdefault(word[:2], []).append(snapshot.column_of[word])
            sums = [probabilities[:, columns].sum(1) for columns in questions.values()]
            return np.max([total * 0, *sums], 0).clip(max=1)

        return sum((np.log(0.05 + r.probability(of_any)) for r in self.requirements), total)

    @cached_property
    def query_vector(self) -> Vector:
        """A vector whose dot product with a look is its score, in standard deviations.

        It mixes the text's embedding with the mean look of the outfits that meet every requirement.
        """
        book = self._lookbook
        usual, full = book.snapshot.look_sample, self.meeting_all(book.photo_mask)
        parts: list[tuple[float, Vector]] = []
        wanted = [r.subject for r in self.requirements if r.wants_words]
        if self.like or (wanted and len(full) < _ENOUGH):
            parts.append((1, self._encoded(f"an outfit: {', '.join([*wanted, *self.like])}.")))
        parts += [(-_UNLIKE, self._encoded(f"an outfit: {text}.")) for text in self.unlike]
        if self.requirements and len(full):
            matching = unpack_looks(book.looks[full.first(_SAMPLE)])
            parts.append((_TYPICAL, matching.mean(0) - usual.mean(0)))

        def standard(vector: Vector) -> Vector:
            return vector / np.float32((usual @ vector).std() + 1e-9)

        return standard(sum((weight * standard(part) for weight, part in parts), 0 * usual[0]))

    @cached_property
    def _met(self) -> list[Bits]:
        """For each requirement, the outfits that meet it.

        In a shop a requirement is of the product. Another piece in the photo counts against a
        negation. It counts for a requirement only if the product is asked for too, as the boots are
        in "dress and boots".
        """
        met = [
            self._meeting(requirement, self._having if requirement.is_wanted else self._wearing)
            for requirement in self.requirements
        ]
        garments = {i: r for i, r in enumerate(self.requirements) if r.wants_a_garment}
        if self._products and len(garments) > 1:
            is_asked_for = np.bitwise_or.reduce([met[index] for index in garments])
            for index, requirement in garments.items():
                met[index] = met[index] | (is_asked_for & self._meeting(requirement, self._wearing))
        return met

    def _meeting(self, requirement: Requirement, having: Callable[[Term], Bits]) -> Bits:
        """Find the outfits that meet a requirement, by `having` or by what their titles state."""
        met: Bits = np.bitwise_or.reduce([bits_of(o, having) for o in requirement.alternatives])
        if not requirement.conditions and self._titles:
            met |= self._titles.meeting(requirement, having)
        return met if requirement.is_wanted else ~met

    @cached_property
    def _titles(self) -> Titles | None:
        book = self._lookbook
        if not (book.table and (column := book.table.role("title"))):
            return None
        brands = [
            str(v) for c in _categorical(book.table) if field_of(c) in _BRANDS for v in c.values
        ]
        return Titles(column, book.files.records, brands, lexicon_of(tuple(book.words)))

    @cached_property
    def _products(self) -> Products | None:
        return products_of(self._lookbook) if is_shop(self._lookbook) else None

    def _having(self, term: Term) -> Bits:
        """Find the outfits that a term is true of. In a shop, it must be true of the product."""
        if term not in self._bits:
            book = self._lookbook
            if isinstance(term, Condition):
                met = self.variants.meeting(term) if is_cell(term) else outfits_meeting(book, term)
                self._bits[term] = np.packbits(met)
            elif self._products:
                self._bits[term] = self._products.sold(term)
            else:
                self._bits[term] = book.snapshot.has_any_word(term)
        return self._bits[term]

    def _wearing(self, term: Term) -> Bits:
        """Find the outfits that a term is true of. In a shop, any piece in full view counts."""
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
    """Return a text's embedding. `nets` is their version, which only keys the cache."""
    return get_analyser().encode_text([text])[0]


def _rules_out_a_missed_word(requirement: Requirement, lookbook: Lookbook) -> bool:
    """Tell whether a requirement is met by the silence of a word that the nets mostly miss."""
    if requirement.is_wanted or requirement.conditions:
        return False
    terms = {term for option in requirement.alternatives for term in option.terms}
    nets, is_alone = lookbook.model.nets, lookbook.noun == "piece"
    return any(is_mostly_missed(t, nets, is_alone) for t in terms if isinstance(t, frozenset))


def _context(lookbook: Lookbook, about: tuple[str, ...]) -> Context:
    """Return what a lookbook's words, styles and table add to the language."""

    def is_unread(words: Words) -> bool:
        is_rare = all(word.name in entries()["unread"] for word in words)
        is_rare |= is_mostly_missed(words, lookbook.model.nets)
        return is_rare and not lookbook.snapshot.has_any_word(words).any()

    table = lookbook.table
    fields = frozenset([*FIELDS, *map(field_of, table.columns if table else [])])
    price = currency = ""
    if table and (column := table.role("price")):
        # Chips and captions show the field, so it is "price" unless that names another column.
        price = "price" if table.column("price") is column else field_of(column)
        fields, currency = fields | {price}, column.unit
    lexicon = lexicon_of(tuple(lookbook.words))
    departments = _departments(table)
    # "Women" alone is left to the departments, which know that unisex is for women too.
    values = {name: c for name, c in _values(lookbook).items() if c not in departments or name[1:]}
    return Context(
        lexicon,
        fields,
        values,
        price,
        currency,
        is_unread,
        about,
        numeric=_numeric(table),
        departments=departments,
        colours=_colours(table, lexicon),
        is_shop=is_shop(lookbook),
    )


def _categorical(table: Table | None) -> list[Column]:
    """Return the table's category columns that have few enough values to match by name."""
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
    fields: dict[str, tuple[str, ...]] = {field_of(c): () for c in columns if c.kind == "number"}
    for column in _categorical(table):
        if numbers := tuple(value for value in map(str, column.values) if value.isdecimal()):
            fields[field_of(column)] = numbers
    return {field: values for field, values in fields.items() if field not in ("cost", "price")}


def _colours(table: Table | None, lexicon: Lexicon) -> dict[Condition, Words]:
    """Return the values of a colour column that are colours of ours, with our words for each."""
    colours = {}
    for column in _categorical(table):
        for value in map(str, column.values) if field_of(column) in _COLOURS else ():
            for meaning in lexicon.read(phrase_of(value)):  # the last, as in "Dark Green"
                if isinstance(meaning, Description) and meaning.group == "colour":
                    condition = Condition(field_of(column), "=", value)
                    colours[condition] = meaning.words - meaning.second_best
    return colours


def _values(lookbook: Lookbook) -> dict[Phrase, Condition]:
    """Return the phrases that ask for a table's value or a style.

    A style that the user did not name needs the word "style", as in "Edgy style".
    """
    phrases: dict[Phrase, Condition] = {}
    for column in _categorical(lookbook.table)[::-1]:
        of_column = _phrases(field_of(column), tuple(map(str, column.values)))
        if lookbook.table and column is lookbook.table.role("title"):
            # "Red shirt" asks for every red shirt, even if that is one product's whole title.
            lexicon = lexicon_of(tuple(lookbook.words))
            of_column = {p: c for p, c in of_column.items() if not all(map(lexicon.knows, p))}
        phrases |= of_column
    for style in lookbook.styles:
        condition = Condition(STYLE, "=", style.name)
        phrases[phrase_of(f"{style.name} style")] = condition
        if style.id in lookbook.given_names:
            phrases[phrase_of(style.name)] = condition
    return phrases


@lru_cache(maxsize=64)
def _moods(field: str, values: tuple[str, ...]) -> frozenset[str]:
    """Return the values of a column that name a season, an occasion or the like."""
    if field in _BRANDS:
        return frozenset()
    named = (value for value in values if phrase_of(value))
    return frozenset(
        v for v in named if field in _OCCASIONS or set(phrase_of(v)) <= word_list("moods")
    )


@lru_cache(maxsize=64)
def _phrases(field: str, values: tuple[str, ...]) -> dict[Phrase, Condition]:
    """Return the phrases that ask for each value of a column.

    A size such as M needs its column's name, and so does a season or a mood: a shop files a dress
    under one season, but a "summer dress" is a look. A brand goes by its last word too.
    """
    common, phrases = {*entries()["ignored"].split(), *GRAMMAR, "yes"}, {}
    moods = _moods(field, values)
    endings = Counter(phrase_of(value)[-1:] for value in values)
    for value in values:
        phrase, condition = phrase_of(value), Condition(field, "=", value)
        phrases[(*phrase_of(field), *phrase)] = condition
        if value in moods:
            phrases[(*phrase, *phrase_of(field))] = condition
        elif len(value) > 2 and not value.isdigit() and value.casefold() not in common:
            phrases[phrase] = condition
        if field in _BRANDS and endings[phrase[-1:]] == 1 and len("".join(phrase[-1:])) > 4:
            phrases.setdefault(phrase[-1:], condition)
    return phrases
