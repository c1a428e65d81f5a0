"""A sentence such as "camel coat, no black", read against a collection."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from stylekit.browse.among import Among
from stylekit.browse.conditions import BUILT_IN, STYLE, Condition, field_of
from stylekit.browse.nearest import Vector
from stylekit.core.looks import unpack_looks
from stylekit.core.ranking import Bits, Rows, Theta
from stylekit.core.vocabulary import Word
from stylekit.errors import StylekitError
from stylekit.language.clauses import GRAMMAR
from stylekit.language.describing import CLOTHES, Context
from stylekit.language.lexicon import Phrase, entries, lexicon_of, phrase_of
from stylekit.language.parsing import Parsed, parse
from stylekit.language.relevance import PROMPT, is_about_clothes
from stylekit.language.wishes import MET, Term, Words, bits_of
from stylekit.lookbook import Lookbook
from stylekit.selecting import meeting
from stylekit.vision.analyser import get_analyser, nets_version, require_current_nets

LONGEST_SENTENCE = 300

_SAMPLE, _BEST_MATCHES = 200, 12
_ENOUGH = 24  # outfits that meet it, to show what it looks like without the text tower
_TYPICAL, _UNLIKE = 0.3, 0.6  # beside 1 for the text
_MOST_VALUES = 5000
_BRANDS = ("brand", "label", "designer", "marke", "marque", "marca")


class Sentence:
    """`wishes` are its conditions. `like` and `unlike` are the rest, which ranks by look."""

    def __init__(self, text: str, lookbook: Lookbook, about: Sequence[str] = CLOTHES) -> None:
        if len(text.strip()) > LONGEST_SENTENCE:
            raise StylekitError(f"Describe the outfit in up to {LONGEST_SENTENCE} characters.")
        self._lookbook, self._bits = lookbook, dict[Term, Bits]()
        self.parsed = parsed = parse(text, _context(lookbook, tuple(about))) if text else Parsed()
        self.wishes, self.unlike, self.notices = parsed.wishes, parsed.unlike, parsed.notices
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

    def meeting_all(self, among: Among) -> Among:
        bits = np.bitwise_and.reduce(self._met, initial=255) if self.wishes else None
        return among if bits is None else Among(self._flags(bits) & among.flags)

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
        holdings = self._lookbook.holdings
        chances = holdings.probabilities(rows)

        def of_any(words: Iterable[Word]) -> NDArray[np.float32]:
            """A question's answers are rivals, so their chances add up."""
            questions: dict[object, list[int]] = {}
            for word in words:
                questions.setdefault(word[:2], []).append(holdings.column_of[word])
            sums = [chances[:, columns].sum(1) for columns in questions.values()]
            return np.max([total * 0, *sums], 0).clip(max=1)

        return sum((np.log(0.05 + wish.chance(of_any)) for wish in self.wishes), total)

    @cached_property
    def same_look(self) -> Vector:
        """Its product with a look is that look's fit, in standard deviations."""
        book = self._lookbook
        usual, full = book.holdings.some_looks, self.meeting_all(book.among)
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
    def theta(self) -> Theta:
        """Of the outfits that fit it best."""
        book = self._lookbook
        among = self.meeting_all(book.among) or book.among
        return book.theta[
            book.holdings.look_search.nearest(self.same_look, _BEST_MATCHES, among)
        ].mean(0)

    @cached_property
    def _met(self) -> list[Bits]:
        """In a shop, the jeans under a shirt are not what is for sale."""
        book, met = self._lookbook, [wish.met_by(self._having) for wish in self.wishes]
        is_shop = book.table and book.table.role("price")
        return [
            own & ~book.holdings.hem_only if is_shop and wish.wants_a_bottom else own
            for wish, own in zip(self.wishes, met, strict=True)
        ]

    def _having(self, term: Term) -> Bits:
        if term not in self._bits:
            book = self._lookbook
            self._bits[term] = (
                book.holdings.wearing(term)
                if not isinstance(term, Condition)
                else np.packbits(meeting(book, term))
            )
        return self._bits[term]

    def _flags(self, bits: Bits) -> NDArray[np.bool_]:
        return np.unpackbits(bits, count=len(self._lookbook.theta)).view(bool)

    def _encoded(self, text: str) -> Vector:
        require_current_nets(self._lookbook.model)
        return encoded(nets_version(), text)


def read_sentence(text: str, lookbook: Lookbook) -> Sentence:
    """What was understood of it. `Collection.search` finds its outfits."""
    if not text.strip():
        raise StylekitError("Describe the outfit in a few words.")
    require_current_nets(lookbook.model)
    return Sentence(text, lookbook)


@lru_cache(maxsize=64)
def encoded(nets: str, text: str) -> Vector:
    """`nets` only keys the cache."""
    return get_analyser().encode_text([text])[0]


def _context(lookbook: Lookbook, about: tuple[str, ...]) -> Context:
    def is_unread(words: Words) -> bool:
        is_seldom_said = all(word.name in entries()["unread"] for word in words)
        return is_seldom_said and not lookbook.holdings.wearing(words).any()

    table = lookbook.table
    fields = frozenset([*BUILT_IN, *map(field_of, table.columns if table else [])])
    column = table.role("price") if table else None
    price = (field_of(column), column.unit) if column else ("", "")
    return Context(
        lexicon_of(tuple(lookbook.words)), fields, _values(lookbook), *price, is_unread, about
    )


def _values(lookbook: Lookbook) -> dict[Phrase, Condition]:
    """The table's categories, and the styles: a found one only as in "Edgy style"."""
    found: dict[Phrase, Condition] = {}
    for column in lookbook.table.columns[::-1] if lookbook.table else []:
        if column.kind == "category" and len(column.values) <= _MOST_VALUES:
            found |= _phrases(field_of(column), tuple(map(str, column.values)))
    for style in lookbook.styles:
        is_own = style.origin == "taught" or style.id in lookbook.typed_names
        for said in [f"{style.name} style", *[style.name] * is_own]:
            found[phrase_of(said)] = Condition(STYLE, "=", style.name)
    return found


@lru_cache(maxsize=64)
def _phrases(field: str, values: tuple[str, ...]) -> dict[Phrase, Condition]:
    """A size such as M needs its column's name before it. A brand goes by its last word too."""
    common, found = {*entries()["ignored"].split(), *GRAMMAR, "yes"}, {}
    endings = Counter(phrase_of(value)[-1:] for value in values)
    for value in values:
        phrase, condition = phrase_of(value), Condition(field, "=", value)
        found[(*phrase_of(field), *phrase)] = condition
        if len(value) > 2 and not value.isdigit() and value.casefold() not in common:
            found[phrase] = condition
        if field in _BRANDS and endings[phrase[-1:]] == 1 and len("".join(phrase[-1:])) > 4:
            found.setdefault(phrase[-1:], condition)
    return found
