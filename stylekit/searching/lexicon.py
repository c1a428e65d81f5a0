"""The phrases that a sentence can hold, from assets/search.toml and the vocabulary."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

from stylekit.core.lessons import TAUGHT
from stylekit.core.vocabulary import Word
from stylekit.filters.conditions import Condition
from stylekit.locations import bundled
from stylekit.searching.requirements import Words

Phrase = tuple[str, ...]

KINDS = ("article", "accessory")  # the groups whose words say what a piece is
SUIT = "suit"

_LONGEST = 6  # words in a phrase
# Alone, these mean something else.
_TOO_PLAIN = "shirt V square boat flat full pullover crew scoop".split()
_NOT_SINGULARS = "print pattern shade flat bright doc slide combat overall kick spot sneak".split()
_SHORTHAND = {
    r"\bwith or without\b": ", optional ",
    r"\bdo(?:es)?(?:n['\u2019]?t| not) (?:mind|care)\b": ", optional ",
    r"\w+ do(?:es)?(?:n['\u2019]?t| not) matter\b": ",",
    r"\b100 ?% ?(?=[a-z])": "",
    r'(?<=\d)["\u201d]': " inch ",
    r"\bup to(?= \d)": "upto",
    r"(?<=\d) ?[-\u2013] ?(?=\d)": "-",
    r"(?<= )'?n'?(?= )": "and",
    r"\bw/o\b": " without ",
    r"\bw/": " with ",
    r"n['\u2019]t\b|(?<=\bdo)nt\b": " not ",
    r"(?<=\d)['\u2019](?=s\b)|['\u2019]s\b": "",
    r"(?<![^\s,])-(?=[^\W\d])": " no ",
    r"\b(logo|print|pattern|wrinkle|crease|leather|fur|wool) free\b": r"\1-free",
    r"\b(\w+)-free\b": r", no \1, ",
    r"[&+]": " and ",
    r"(?<!\d)/|/(?![\d-])|\|": " or ",
}
_TOKEN = re.compile(r"[a-z]*\d+(?:[.,/-]\d+)*[a-z\d%]*|[^\W\d]+|[,.!?()]")


@dataclass(frozen=True)
class GarmentNoun:
    """A noun such as "coat". An outfit has it with any of `words`, and none of `unless`.

    `second_best` are the words that count but are not the very thing, as a parka is for a coat.
    """

    label: str
    words: Words
    regions: tuple[str, ...]
    second_best: Words = frozenset()
    unless: Words = frozenset()


@dataclass(frozen=True)
class Description:
    """An adjective such as "blue" or "striped". A piece has it with any of `words`."""

    label: str
    group: str
    words: Words
    second_best: Words = frozenset()


@dataclass(frozen=True)
class FreeText:
    """Text that only the look can tell. If it `modifies`, the garment after it is of that kind."""

    label: str
    modifies: bool = True


Meaning = GarmentNoun | Description | FreeText | Condition | str  # a str is a word as it was typed


@cache
def entries() -> dict[str, Any]:
    """Return the contents of assets/search.toml."""
    return tomllib.loads(bundled("assets", "search.toml").read_text(encoding="utf-8"))


@cache
def word_list(*names: str) -> frozenset[str]:
    """Return the words of some lists in search.toml, with their plurals."""
    words = [word for name in names for word in entries()[name].split()]
    return frozenset([*words, *(word + "s" for word in words)])


@lru_cache(maxsize=1024)
def phrase_of(text: str) -> Phrase:
    """Tokenise a text: lower case, shorthand spelled out, and each stop made a comma."""
    text = text.casefold()
    for short, long in _SHORTHAND.items():
        text = re.sub(short, long, text)
    return tuple("," if token in ".!?()" else token for token in _TOKEN.findall(text))


class Lexicon:
    """Maps phrases to their meanings: garments, descriptions, synonyms and taught words.

    `offered` lists the phrases to suggest to the user.
    """

    def __init__(self, vocabulary: Sequence[Word]) -> None:
        self.vocabulary, self._file = vocabulary, entries()
        self._meanings: dict[Phrase, list[Meaning]] = {}
        named: list[GarmentNoun | Description] = [*self._descriptions(), *self._garments()]
        self._meanings |= {phrase_of(entry.label): [entry] for entry in named}
        self.offered = [entry.label for entry in named if entry.label not in self._file["unread"]]
        rewritten: dict[Phrase, list[Meaning]] = {}
        for kind in ("synonyms", "narrower"):
            for meant, variants in self._file[kind].items():
                for variant in variants:
                    by_look = [FreeText(variant, False)] if kind == "narrower" else []
                    rewritten[phrase_of(variant)] = [*by_look, *self.read(phrase_of(meant))]
        self._meanings |= rewritten
        for word in vocabulary:  # taught words come before ours
            if word.group == TAUGHT:
                self.offered.insert(0, word.name)
                self._meanings[phrase_of(word.name)] = [
                    Description(word.name, TAUGHT, frozenset([word]))
                ]

    def knows(self, token: str) -> bool:
        """Tell whether a token, or its singular, is a part of some phrase."""
        forms = (token, token.removesuffix("s"), token.removesuffix("es"))
        return not self._tokens.isdisjoint(forms)

    @cached_property
    def _tokens(self) -> set[str]:
        return {token for phrase in self._meanings for token in phrase}

    def read(self, tokens: Phrase, more: Mapping[Phrase, Condition] | None = None) -> list[Meaning]:
        """Return the meanings of tokens, matching the longest phrase first.

        `more` holds the collection's phrases, such as brands, which lose a tie to ours.
        """
        result: list[Meaning] = []
        while tokens:
            for length in range(min(_LONGEST, len(tokens)), 0, -1):
                if meanings := self._meaning(tokens[:length], more or {}):
                    break
            result, tokens = [*result, *(meanings or tokens[:1])], tokens[length:]
        return result

    def respelled(self, token: str) -> str | None:
        """Return the word of ours that a token is but for a dropped letter or two swapped."""
        for word, *rest in self._meanings if len(token) > 3 and token != "back" else ():
            dropped = (word[:i] + word[i + 1 :] for i in range(1, len(word)))
            swapped = (
                word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(1, len(word) - 1)
            )
            if not rest and token in (*dropped, *swapped):
                return word
        return None

    def in_region(self, region: str) -> GarmentNoun:
        """Return the noun for any piece in a region. A dress is neither a top nor a bottom."""
        (label,) = (name for name, place in self._file["regions"].items() if place == region)
        words = [word for word in self.vocabulary if word.region == region]
        one_piece = self._file["one_piece"]
        whole = frozenset(w for w in words if w.group == "article" and w.name in one_piece)
        telling = frozenset(w for w in words if w.group in ("article", "colour", "pattern"))
        return GarmentNoun(label, telling, (region,), unless=whole)

    def _meaning(self, phrase: Phrase, more: Mapping[Phrase, Condition]) -> list[Meaning]:
        """Look up one phrase, singular or plural. Return no meanings if it is unknown."""
        *start, last = phrase
        forms = phrase, (*start, last.removesuffix("s")), (*start, last + "s")
        in_table: list[Meaning] = next(([more[form]] for form in forms if form in more), [])
        for form in dict.fromkeys(
            [last, last.removesuffix("s"), last.removesuffix("es"), last + "s"]
        ):
            if meanings := self._meanings.get((*start, form)):
                if form == last + "s" and not start and last in _NOT_SINGULARS:
                    break
                # A shop's own "Flip Flops" or "Suits" is surer than our nearest words.
                is_rough = isinstance(meanings[0], FreeText) or form == SUIT
                return in_table if is_rough and in_table else meanings
        return in_table

    def _garments(self) -> Iterator[GarmentNoun]:
        worn = [
            word
            for word in self.vocabulary
            if word.group == "accessory" or (word.group == "article" and word.region != "global")
        ]
        heels = [word for word in self.vocabulary if word.group == "heel"]
        for label, names in ({w.name: [w.name] for w in worn} | self._file["garments"]).items():
            words = frozenset(word for word in worn + heels if word.name in names)
            lesser = frozenset(w for w in words if label in names and w.name != label)
            yield GarmentNoun(label, words, tuple(sorted({word.region for word in words})), lesser)
        yield from map(self.in_region, self._file["regions"].values())

    def _descriptions(self) -> Iterator[Description]:
        by_name: dict[str, list[str]] = {}
        for word in self.vocabulary:
            if word.group not in ("article", "accessory", TAUGHT) and word.name not in _TOO_PLAIN:
                by_name.setdefault(word.name, []).append(f"{word.group}:{word.name}")
        for label, keys in (by_name | self._file["descriptions"]).items():
            words = frozenset(w for w in self.vocabulary if f"{w.group}:{w.name}" in keys)
            is_colour = f"colour:{label}" in keys
            lesser = frozenset(word for word in words if is_colour and word.name != label)
            yield Description(label, keys[0].partition(":")[0], words, lesser)


@lru_cache(maxsize=4)
def lexicon_of(vocabulary: tuple[Word, ...]) -> Lexicon:
    """Return the lexicon for a vocabulary, which is built once."""
    return Lexicon(vocabulary)
