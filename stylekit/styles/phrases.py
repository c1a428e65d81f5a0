"""What can be said of a gallery in a few words, and of which outfits it is true."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from stylekit.core.lessons import TAUGHT
from stylekit.core.ranking import Flags
from stylekit.core.vocabulary import Word

WordSet = frozenset[Word]

JOIN = " & "

_GARMENT_REGIONS = ("outer", "upper", "lower")
_VIVID = ("colour", "pattern", "material")  # these make better names than a cut does
_GENERIC = {"outer": "outerwear", "upper": "tops"}
_SAYS_NOTHING = {"plain", "cotton", "flat", "pullover", "crew", "open", "straight", "buttoned"}
_ADJECTIVES = {
    "horizontal stripe": "striped",
    "vertical stripe": "pinstriped",
    "translucent": "sheer",
    "polka dot": "polka-dot",
    "camouflage": "camo",
}
_PRINTS = {
    "floral": "florals",
    "horizontal stripe": "stripes",
    "vertical stripe": "pinstripes",
    "polka dot": "polka dots",
    "geometric": "geometric prints",
    "graphic": "graphic prints",
    "tribal": "tribal prints",
    "knit": "knitwear",
    "sequin": "sequins",
    "translucent": "sheer fabrics",
}
# Styles often hang together by a family of words rather than by one.
# (noun, adjective) -> (group, words)
_FAMILIES = {
    ("bold prints", "printed"): ("pattern", "floral, geometric, graphic, paisley, tribal"),
    ("brights", "bright"): ("colour", "red, pink, orange, yellow, green, purple"),
    ("reds", "red-toned"): ("colour", "red, burgundy"),
    ("earth tones", "earth-tone"): ("colour", "camel, brown, olive"),
    ("pale shades", "pale"): ("colour", "white, beige"),
    ("blues", "blue-toned"): ("colour", "light blue, blue, navy"),
}
# One white shirt does not make an outfit pale.
_AT_ODDS = {"pale shades": "black, navy, red, burgundy, orange, green, purple"}


@dataclass(frozen=True)
class StylePhrase:
    """A few words such as "leather jackets", and what an outfit needs for them to be true."""

    text: str
    needs: tuple[WordSet, ...]  # a word of each of these, of which there are one or two
    about: frozenset[str]  # two phrases of one name must not be about the same thing
    weight: float = 1.0  # how good a name it makes
    forbids: WordSet = frozenset()


class Phrases:
    """All the phrases that can be made from a vocabulary."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.all = list({phrase.text: phrase for phrase in _phrases(words)}.values())
        self.weights = np.array([phrase.weight for phrase in self.all])
        self._number = {phrase.text.lower(): n for n, phrase in enumerate(self.all)}
        sets: dict[WordSet, int] = {}
        triples = [(phrase.needs[0], phrase.needs[-1], phrase.forbids) for phrase in self.all]
        self._sets_of = np.array(
            [[sets.setdefault(word_set, len(sets)) for word_set in triple] for triple in triples]
        )
        self._members = np.zeros((len(words), len(sets)), np.float32)
        column = {word: number for number, word in enumerate(words)}
        for word_set, number in sets.items():
            self._members[[column[word] for word in word_set if word in column], number] = 1

    def truth(self, accepted: Flags, numbers: Sequence[int] | None = None) -> Flags:
        """Return which phrases are true of which outfits, (outfits, phrases).

        `accepted` is (outfits, words). `numbers` picks some of the phrases.
        """
        sets = self._sets_of if numbers is None else self._sets_of[np.array(numbers, int)]
        used, where = np.unique(sets, return_inverse=True)
        has, (first, second, barred) = accepted @ self._members[:, used] > 0, where.reshape(-1, 3).T
        return has[:, first] & has[:, second] & ~has[:, barred]

    def stated_by(self, name: str) -> list[int]:
        """Return the numbers of the phrases in a name, or [] if it is not made of phrases."""
        numbers = [self._number.get(part, -1) for part in name.lower().split(JOIN)]
        return numbers if min(numbers) >= 0 else []


@cache
def phrases_of(words: tuple[Word, ...]) -> Phrases:
    """Return a vocabulary's phrases, which are built once."""
    return Phrases(words)


def _plural(noun: str) -> str:
    if noun.endswith("z"):  # salwar kameez
        return noun
    if noun.endswith(("ss", "ch")):
        return noun + "es"
    return noun if noun.endswith("s") else noun.replace("scarf", "scarve") + "s"


def _any_of(regions: Sequence[str], group: str, listed: str) -> WordSet:
    """Return the comma-separated words of a group, in each of the regions."""
    return frozenset(Word(r, group, name) for r in regions for name in listed.split(", "))


def _phrases(words: Sequence[Word]) -> Iterator[StylePhrase]:
    for region in (*_GARMENT_REGIONS, "hosiery", "shoes"):
        yield from _garment_phrases(words, region)
    for (family, _), (group, listed) in _FAMILIES.items():
        anywhere = _any_of(_GARMENT_REGIONS, group, listed)
        against = _any_of(_GARMENT_REGIONS, group, _AT_ODDS.get(family, ""))
        yield StylePhrase(family, (anywhere,), frozenset(listed.split(", ")), 0.8, against)
    colours = frozenset(w for w in words if w.group == "colour" and w.region in _GARMENT_REGIONS)
    black, white = (_any_of(_GARMENT_REGIONS, "colour", name) for name in ("black", "white"))
    about = frozenset({"black", "white"})
    yield StylePhrase("black and white", (black, white), about, 1.2, colours - black - white)
    for word in words:
        if word.region == "global" and word.name not in _SAYS_NOTHING:
            yield from _outfit_phrases(word, colours)


def _garment_phrases(words: Sequence[Word], region: str) -> Iterator[StylePhrase]:
    """Yield the phrases about one region's garments, such as "boots" and "striped tops"."""
    region_words = [word for word in words if word.region == region]
    upper = {_plural(word.name) for word in words if word[:2] == ("upper", "article")}
    lower = {_plural(word.name) for word in words if word[:2] == ("lower", "article")}
    nouns = {
        _plural(word.name): frozenset([word]) for word in region_words if word.group == "article"
    }
    if region == "outer":
        for family in ("coats", "jackets"):
            nouns[family] = frozenset(w for n in nouns if n.endswith(family) for w in nouns[n])
    if region in _GENERIC:
        nouns[_GENERIC[region]] = frozenset(w for n in nouns.keys() - lower for w in nouns[n])
    weight = 1.0 if region in _GARMENT_REGIONS else 0.6
    for noun, worn in nouns.items():
        generic = noun in _GENERIC.values()
        about = frozenset({region, noun, "denim"} if noun == "jeans" else {region, noun})
        if noun in upper & lower:
            about |= {"upper", "lower"}
        if not generic:
            yield StylePhrase(noun, (worn,), about, 0.45 * weight)
            for (_, kind), (group, listed) in _FAMILIES.items():
                needs, subject = (worn, _any_of([region], group, listed)), {*listed.split(", ")}
                yield StylePhrase(f"{kind} {noun}", needs, about | subject, 1.15 * weight)
        for word in region_words:
            if adjective := _adjective(word, noun):
                vivid = 1.25 if word.group in _VIVID and not generic else 0.6
                needs = worn, frozenset([word])
                yield StylePhrase(f"{adjective} {noun}", needs, about | {word.name}, weight * vivid)


def _outfit_phrases(word: Word, colours: WordSet) -> Iterator[StylePhrase]:
    """Yield the phrases that one word makes about a whole outfit, such as "all black"."""
    about = frozenset({"denim", "blue"} if word.name == "denim" else {word.name})
    top, bottom = (_any_of(half, *word[1:]) for half in (("outer", "upper"), ("lower",)))
    if word.group in ("pattern", "material"):
        yield StylePhrase(_PRINTS.get(word.name, word.name), (top | bottom,), about, 1.1)
    if word.name == "denim":
        yield StylePhrase("denim on denim", (top, bottom), about | {"jeans"}, 1.8)
    if word.group == "colour":
        yield StylePhrase(f"all {word.name}", (top, bottom), about, 1.3, colours - top - bottom)
        yield StylePhrase(f"{word.name} on {word.name}", (top, bottom), about)
        if word.name not in ("black", "white"):
            yield StylePhrase(word.name, (top | bottom,), about, 0.8)
    if word.group == TAUGHT:
        yield StylePhrase(word.name, (frozenset([word]),), about)
    if word.group == "accessory":
        yield StylePhrase(_plural(word.name), (frozenset([word]),), about, 0.3)


def _adjective(word: Word, noun: str) -> str | None:
    """Return a word as an adjective for `noun`, or None if it would add nothing."""
    redundant = (word.name, noun) in {("denim", "jeans"), ("knit", "sweaters"), ("blue", "jeans")}
    if word.name in _SAYS_NOTHING or redundant:
        return None
    if word.group in ("colour", "pattern", "material", "shape", "drape"):
        return _ADJECTIVES.get(word.name, word.name)
    telling = (word.group == "length" and word.name != "short") or word.name == "sleeveless"
    return word.name if telling and noun != "vests" else None
