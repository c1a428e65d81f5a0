"""What can be said of a gallery in a few words, and of which outfits it is true."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from stylekit.core.lessons import TAUGHT
from stylekit.core.ranking import Flags
from stylekit.core.vocabulary import Word

WordSet = frozenset[Word]

JOIN, EITHER = " & ", " or "  # between two phrases that outfits wear both of, and one of
# Words for an occasion, which a name may have before its noun, as in "fitted party dresses".
OCCASIONS = ("party", "evening", "office", "summer", "winter", "sports")
MIXED = "Mixed"  # the name of a gallery of which nothing is true
MOSTLY, AND_MORE = "mostly ", " and more"  # around a phrase that is less true than usual
_MIXED_OFTEN = "mixed, often "  # stands for AND_MORE in the names that 0.2.0 stored
TRUE_OF, MOST, OFTEN = 0.6, 0.5, 0.3  # the shares of a gallery that a name claims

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
_DRESS_SHAPES = {"pencil": "fitted", "full": "full-skirted"}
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
_BRIGHTS = "red, pink, orange, yellow, green, purple"
# Styles often hang together by a family of words rather than by one.
# (noun, adjective) -> (group, words)
_FAMILIES = {
    ("bold prints", "printed"): ("pattern", "floral, geometric, graphic, paisley, tribal"),
    ("brights", "bright"): ("colour", _BRIGHTS),
    ("reds", "red-toned"): ("colour", "red, burgundy"),
    ("earth tones", "earth-tone"): ("colour", "camel, brown, olive"),
    ("pale shades", "pale"): ("colour", "white, beige"),
    ("blues", "blue-toned"): ("colour", "light blue, blue, navy"),
}
# These are true of so much that they make a name only where nothing more exact does.
_BROAD_FAMILIES = {
    ("dark shades", "dark"): ("colour", "black, navy, burgundy, brown"),
    ("neutrals", "neutral"): ("colour", "white, beige, camel, brown, grey"),
    ("patterns", "patterned"): (
        "pattern",
        "floral, geometric, graphic, paisley, tribal, horizontal stripe, vertical stripe, plaid, "
        "polka dot, leopard, zebra, camouflage",
    ),
}
# One white shirt does not make an outfit pale.
_AT_ODDS = {
    "pale shades": "black, navy, red, burgundy, orange, green, purple",
    "dark shades": f"white, beige, camel, light blue, {_BRIGHTS}",
    "neutrals": f"burgundy, teal, blue, {_BRIGHTS}",
}
_BROAD_WEIGHT = 0.5
_SOLD_ALONE = {"bags": "handbag, shoulder bag, clutch, backpack", "hats": "hat, cap, beanie"}
# The order of adjectives in English: "fitted black lace mini dresses".
_ORDER = ("sleeve", "shape", "drape", "colour", "pattern", "material", "length")


@dataclass(frozen=True)
class StylePhrase:
    """A few words such as "leather jackets", and what an outfit needs for them to be true."""

    text: str
    needs: tuple[WordSet, ...]  # a word of each of these, of which there are one or two
    about: frozenset[str]  # two phrases of one name must not be about the same thing
    weight: float = 1.0  # how good a name it makes
    forbids: WordSet = frozenset()
    noun: str = ""  # the garment that its text ends in, if any
    group: str = ""  # of the word that says more than the noun does, such as "colour"
    is_broad: bool = False  # too vague for a subtitle

    @property
    def adjective(self) -> str:
        """Its text without the noun."""
        return self.text.removesuffix(self.noun).strip()


class Phrases:
    """Phrases over a vocabulary, which can be checked against outfits and read back from names."""

    def __init__(self, words: Sequence[Word], phrases: Iterable[StylePhrase]) -> None:
        self.all = list({phrase.text: phrase for phrase in phrases}.values())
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
        # As (sets, outfits), since picking rows is several times faster than picking columns.
        has = self._members[:, used].T @ accepted.T > 0
        first, second, barred = where.reshape(-1, 3).T
        return (has[first] & has[second] & ~has[barred]).T

    def stated_by(self, name: str) -> list[int]:
        """Return the numbers of the phrases in a name, or [] if it is not made of phrases."""
        first, _, last = unhedged(name).partition(EITHER)
        if not last:
            parts = [self._read(part) for part in first.split(JOIN)]
            return [number for part in parts for number in part] if all(parts) else []
        if last not in self._number:
            return []
        # In "red or pink dresses", both are dresses.
        shared = f"{first} {self.all[self._number[last]].noun}"
        first = shared if shared in self._number else first
        return [self._number[first], self._number[last]] if first in self._number else []

    def holds(self, accepted: Flags, name: str) -> Flags:
        """Return whether each outfit wears what a name states, which may be nothing."""
        stated = self.stated_by(name)
        truth = self.truth(accepted, stated)
        return truth.max(1) if stated and EITHER in name.lower() else truth.min(1, initial=True)

    def fits_piece(self, words: Collection[Word], regions: Collection[str], name: str) -> bool:
        """Tell whether a piece in these regions is something that a name states, if it states any.

        `words` are its outfit's. Black jeans are part of "All black", but are not "Leather".
        """

        def fits(phrase: StylePhrase) -> bool:
            needs = ({word for word in need if word.region in regions} for need in phrase.needs)
            asked = [need for need in needs if need]
            return bool(asked) and not any(need.isdisjoint(words) for need in asked)

        stated = self.stated_by(name)
        return not stated or any(fits(self.all[number]) for number in stated)

    def is_true(self, accepted: Flags, name: str) -> bool:
        """Tell whether as many of a gallery's outfits wear what a name states as it claims."""
        return bool(self.holds(accepted, name).sum() >= share_claimed_by(name) * len(accepted))

    def _read(self, text: str) -> list[int]:
        """Return the phrases in a text such as "black party dresses" or "black mini dresses"."""
        if text in self._number:
            return [self._number[text]]
        words = [word for word in text.split() if word not in OCCASIONS]
        for cut in range(len(words)):
            if (last := self._number.get(" ".join(words[cut:]))) is None:
                continue
            if not cut:
                return [last]
            if (first := " ".join([*words[:cut], self.all[last].noun])) in self._number:
                return [self._number[first], last]
        return []


def unhedged(name: str) -> str:
    """Return a name in lower case, without "mostly" or "and more"."""
    return name.lower().removeprefix(MOSTLY).removeprefix(_MIXED_OFTEN).removesuffix(AND_MORE)


def share_claimed_by(name: str) -> float:
    """Return the share of a gallery of which a name says that it is true."""
    if name.lower().startswith(MOSTLY):
        return MOST
    return TRUE_OF if unhedged(name) == name.lower() else OFTEN


@cache
def phrases_of(words: tuple[Word, ...]) -> Phrases:
    """Return a vocabulary's phrases, which are built once."""
    return Phrases(words, _phrases(words))


def both(first: StylePhrase, second: StylePhrase) -> str | None:
    """Return a text that states two phrases at once, or None if they do not go together."""
    if first.is_broad or second.is_broad:
        return None
    if not first.about & second.about:
        return first.text + JOIN + second.text
    groups = {first.group, second.group}
    if first.noun and first.noun == second.noun and len(groups & {*_ORDER}) == 2:
        first, second = sorted((first, second), key=_place_before_noun)
        return f"{first.adjective} {second.text}"
    return None


def either(first: StylePhrase, second: StylePhrase) -> str | None:
    """Return a text such as "red or pink dresses", or None unless the two are alternatives."""
    if first.group != second.group or first.is_broad or second.is_broad:
        return None
    if first.group == "article":
        overlap = first.needs[0] & second.needs[0]
        return None if overlap else first.text + EITHER + second.text
    names = [{word.name for word in phrase.needs[-1]} for phrase in (first, second)]
    if first.group and first.noun == second.noun and len(names[0]) == len(names[1]) == 1:
        return None if names[0] == names[1] else first.adjective + EITHER + second.text
    return None


def _place_before_noun(phrase: StylePhrase) -> int:
    """Return how near to the noun a phrase's adjective stands."""
    if phrase.adjective == "long":
        return -1
    return len(_ORDER) if phrase.adjective == "pencil" else _ORDER.index(phrase.group)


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
    for (family, kind), (group, listed) in (_FAMILIES | _BROAD_FAMILIES).items():
        anywhere = _any_of(_GARMENT_REGIONS, group, listed)
        against = _any_of(_GARMENT_REGIONS, group, _AT_ODDS.get(family, ""))
        is_broad = (family, kind) in _BROAD_FAMILIES
        weight, about = _BROAD_WEIGHT if is_broad else 0.8, frozenset(listed.split(", "))
        yield StylePhrase(family, (anywhere,), about, weight, against, "", group, is_broad)
    yield from _product_phrases(words)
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
        bare = StylePhrase(noun, (worn,), about, 0.45 * weight, noun=noun, group="article")
        if noun == "tops":  # nearly every outfit has one, so this is for tops that are alone
            bottoms = frozenset(word for word in words if word[:2] == ("lower", "article"))
            yield replace(bare, forbids=bottoms, is_broad=True)
        else:
            yield replace(bare, weight=0.3, is_broad=True) if generic else bare
        for (name, kind), (group, listed) in (_FAMILIES | _BROAD_FAMILIES).items():
            is_broad = generic or (name, kind) in _BROAD_FAMILIES
            family_weight = weight * (_BROAD_WEIGHT if is_broad else 1.15)
            phrase = _qualified(bare, kind, _any_of([region], group, listed), family_weight)
            yield replace(phrase, is_broad=is_broad)
        for word in region_words:
            if adjective := _adjective(word, noun):
                vivid = 1.25 if word.group in _VIVID and not generic else 0.6
                vivid = min(vivid, 1.1) if word.name == "black" else vivid
                yield _qualified(bare, adjective, frozenset([word]), weight * vivid)
            if adjective := _broad_adjective(word, noun):
                phrase = _qualified(bare, adjective, frozenset([word]), weight * 0.3)
                yield replace(phrase, is_broad=True)
            if noun == "dresses" and word.name in _DRESS_SHAPES:
                yield _qualified(bare, _DRESS_SHAPES[word.name], frozenset([word]), 0.9)


def _qualified(bare: StylePhrase, adjective: str, words: WordSet, weight: float) -> StylePhrase:
    """Return a garment's phrase with an adjective before it, which any of `words` makes true."""
    text, about = f"{adjective} {bare.noun}", bare.about | {word.name for word in words}
    needs = bare.needs[0], words
    return StylePhrase(text, needs, about, weight, noun=bare.noun, group=min(words).group)


def _product_phrases(words: Sequence[Word]) -> Iterator[StylePhrase]:
    """Yield the phrases for things that are photographed with no garment, such as "bags"."""
    garments = frozenset(w for w in words if w.region in _GARMENT_REGIONS)
    kinds = {noun: _any_of(["global"], "accessory", listed) for noun, listed in _SOLD_ALONE.items()}
    kinds["shoes"] = frozenset(w for w in words if w.region == "shoes")
    kinds["accessories"] = frozenset(w for w in words if w.group == "accessory")
    about = frozenset({*kinds, *(word.name for word in kinds["accessories"])})
    for noun, shown in kinds.items():
        yield StylePhrase(noun, (shown,), about, 0.5, garments, noun, "article")


def _outfit_phrases(word: Word, colours: WordSet) -> Iterator[StylePhrase]:
    """Yield the phrases that one word makes about a whole outfit, such as "all black"."""
    about = frozenset({"denim", "blue"} if word.name == "denim" else {word.name})
    top, bottom = (_any_of(half, *word[1:]) for half in (("outer", "upper"), ("lower",)))
    if word.group in ("pattern", "material"):
        text = _PRINTS.get(word.name, word.name)
        yield StylePhrase(text, (top | bottom,), about, 1.1, group=word.group)
    if word.name == "denim":
        yield StylePhrase("denim on denim", (top, bottom), about | {"jeans"}, 1.8)
    if word.group == "colour":
        yield StylePhrase(f"all {word.name}", (top, bottom), about, 1.3, colours - top - bottom)
        yield StylePhrase(f"{word.name} on {word.name}", (top, bottom), about)
        if word.name not in ("black", "white"):
            yield StylePhrase(word.name, (top | bottom,), about, 0.8, group="colour")
        else:  # these are in most outfits, so they count only where no other colour is
            text, others = f"{word.name} pieces", colours - top - bottom
            yield StylePhrase(text, (top | bottom,), about, 0.7, others, is_broad=True)
    if word.group == TAUGHT:
        yield StylePhrase(word.name, (frozenset([word]),), about)
    if word.group == "accessory":
        yield StylePhrase(_plural(word.name), (frozenset([word]),), about, 0.3)


def _adjective(word: Word, noun: str) -> str | None:
    """Return a word as an adjective for `noun`, or None if it would add nothing."""
    redundant = (word.name, noun) in {("denim", "jeans"), ("knit", "sweaters"), ("blue", "jeans")}
    if word.name in _SAYS_NOTHING or word.name == "fitted" or redundant:
        return None
    if word.group in ("colour", "pattern", "material", "shape", "drape"):
        return _ADJECTIVES.get(word.name, word.name)
    telling = (word.group == "length" and word.name != "short") or word.name == "sleeveless"
    return word.name if telling and noun != "vests" else None


def _broad_adjective(word: Word, noun: str) -> str | None:
    """Return an adjective that says little, such as "plain", or None if a word makes none."""
    if word.group == "sleeve" and word.region == "upper" and word.name != "sleeveless":
        return f"{word.name}-sleeved"
    is_plain = word.name == "plain" and noun not in ("jeans", "outerwear")
    return word.name if is_plain or word.name == "fitted" else None
