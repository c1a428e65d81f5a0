"""Short names for styles, from the words that set each one's gallery apart."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import distinction
from stylekit.core.vocabulary import Word

Flags = NDArray[np.bool_]

_JOIN = " & "
_LONGEST = 28
_TRUE_OF = 0.25  # of a gallery, for a phrase to name it
_STILL_TRUE_OF = 0.2
_SECOND_PHRASE = 0.5  # of the first one's score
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
    ("bold prints", "printed"): ("pattern", "floral, geometric, graphic, paisley, tribal, leopard"),
    ("brights", "bright"): ("colour", "red, pink, orange, yellow, green, purple"),
    ("earth tones", "earth-tone"): ("colour", "camel, brown, olive"),
    ("pale shades", "pale"): ("colour", "white, beige"),
    ("blues", "blue-toned"): ("colour", "light blue, blue, navy"),
}


@dataclass(frozen=True)
class _Phrase:
    text: str
    true_of: Flags
    about: frozenset[str]  # two phrases of one name must not be about the same thing
    weight: float = 1.0  # how good a name it makes


def name_styles(
    accepted: Flags,
    theta: NDArray[np.float32],
    words: Sequence[Word],
    previous: Mapping[int, str] | None = None,
) -> list[str]:
    """A different name for each style. A `previous` name stays while it is still true."""
    phrases = list(_phrases(accepted, words))
    table = np.array([phrase.true_of for phrase in phrases], np.float32)
    # Weighted by theta, since the most typical outfits are the ones that a name is seen beside.
    galleries = theta**2 * (theta == theta.max(1, keepdims=True))
    shares = (table @ galleries / galleries.sum(0).clip(min=1e-9)).T
    scores = distinction(shares, table.mean(1)) * [phrase.weight for phrase in phrases]
    scores *= np.where(shares >= _TRUE_OF, 1, 0.3 * shares)
    index = {phrase.text: number for number, phrase in enumerate(phrases)}

    def still_true(style: int, name: str) -> bool:
        parts = [index.get(part.lower()) for part in name.split(_JOIN)]
        return all(part is not None and shares[style, part] >= _STILL_TRUE_OF for part in parts)

    names = {style: name for style, name in (previous or {}).items() if still_true(style, name)}
    used = {part.lower() for name in names.values() for part in name.split(_JOIN)}

    def take(style: int, fits: Callable[[int], bool] = lambda _: True) -> int | None:
        """The style's best phrase that no name has yet."""
        for number in np.argsort(-scores[style], kind="stable").tolist():
            if scores[style, number] > 0 and phrases[number].text not in used and fits(number):
                used.add(phrases[number].text)
                return number
        return None

    def goes_with(style: int, lead: int, other: int) -> bool:
        return bool(
            scores[style, other] >= _SECOND_PHRASE * scores[style, lead]
            and shares[style, other] >= _TRUE_OF
            and not phrases[other].about & phrases[lead].about
            and len(phrases[lead].text + _JOIN + phrases[other].text) <= _LONGEST
        )

    clearest_first = np.argsort(-scores.max(1), kind="stable").tolist()
    leads = {style: take(style) for style in clearest_first if style not in names}
    for style, lead in leads.items():
        name = f"Style {style + 1}"
        if lead is not None:
            fits, favourite = partial(goes_with, style, lead), int(scores[style].argmax())
            # A style that lost its best phrase to another still needs it to be described truly.
            second = favourite if favourite != lead and fits(favourite) else take(style, fits)
            name = _JOIN.join(phrases[n].text for n in (lead, second) if n is not None)
        names[style] = name[0].upper() + name[1:]
    return [names[style] for style in range(theta.shape[1])]


def _plural(noun: str) -> str:
    if noun.endswith("z"):  # salwar kameez
        return noun
    if noun.endswith("ss"):
        return noun + "es"
    return noun if noun.endswith("s") else noun.replace("scarf", "scarve") + "s"


def _phrases(accepted: Flags, words: Sequence[Word]) -> Iterator[_Phrase]:
    column = dict(zip(words, accepted.T, strict=True))
    nothing = np.zeros(len(accepted), bool)

    articles = [word for word in words if word[:2] == ("lower", "article")]
    one_pieces = {_plural(w.name) for w in articles if w._replace(region="upper") in column}

    def any_of(region: str, group: str, listed: str) -> Flags:
        members = (Word(region, group, name) for name in listed.split(", "))
        return np.any([column.get(member, nothing) for member in members], axis=0)

    for region in (*_GARMENT_REGIONS, "hosiery", "shoes"):
        own = [word for word in words if word.region == region]
        nouns = {_plural(word.name): column[word] for word in own if word.group == "article"}
        if region == "outer":
            for family in ("coats", "jackets"):
                nouns[family] = np.any([nouns[n] for n in nouns if n.endswith(family)], axis=0)
        if region in _GENERIC:
            nouns[_GENERIC[region]] = ~np.any([nouns.get(n, nothing) for n in one_pieces], axis=0)
        weight = 1.0 if region in _GARMENT_REGIONS else 0.7
        for noun, worn in nouns.items():
            generic = noun in _GENERIC.values()
            about = {region, noun, *["denim"] * (noun == "jeans")} | (
                {"upper", "lower"} if noun in one_pieces else set()
            )
            if not generic:
                yield _Phrase(noun, worn, frozenset(about), 0.45 * weight)
                for (_, kind), (group, listed) in _FAMILIES.items():
                    true_of = worn & any_of(region, group, listed)
                    subject = frozenset({*about, *listed.split(", ")})
                    yield _Phrase(f"{kind} {noun}", true_of, subject, 1.15 * weight)
            for word in own:
                if (adjective := _adjective(word, noun)) and (worn & column[word]).any():
                    yield _Phrase(
                        f"{adjective} {noun}",
                        worn & column[word],
                        frozenset(about | {word.name}),
                        weight * (1.25 if word.group in _VIVID and not generic else 0.6),
                    )
    for (family, _), (group, listed) in _FAMILIES.items():
        anywhere = np.any([any_of(region, group, listed) for region in _GARMENT_REGIONS], axis=0)
        yield _Phrase(family, anywhere, frozenset(listed.split(", ")), 0.8)
    black, white = (
        np.any([any_of(region, "colour", name) for region in _GARMENT_REGIONS], axis=0)
        for name in ("black", "white")
    )
    yield _Phrase("black and white", black & white, frozenset({"black", "white"}), 1.2)
    for word in words:
        about = {word.name, *["blue"] * (word.name == "denim")}
        if word.region != "global" or word.name in _SAYS_NOTHING:
            continue
        outer, upper, lower = (
            column.get(word._replace(region=r), nothing) for r in _GARMENT_REGIONS
        )
        throughout = (outer | upper) & lower
        if word.group in ("pattern", "material"):
            yield _Phrase(_PRINTS.get(word.name, word.name), column[word], frozenset(about), 1.1)
        if word.name == "denim":
            yield _Phrase("denim on denim", throughout, frozenset({*about, "jeans"}), 1.8)
        if word.group == "colour":
            all_over = "all black" if word.name == "black" else f"{word.name} on {word.name}"
            yield _Phrase(all_over, throughout, frozenset(about))
            if word.name not in ("black", "white"):
                yield _Phrase(word.name, outer | upper | lower, frozenset(about), 0.8)
        if word.group == "accessory":
            yield _Phrase(_plural(word.name), column[word], frozenset(about), 0.3)


def _adjective(word: Word, noun: str) -> str | None:
    redundant = (word.name, noun) in {("denim", "jeans"), ("knit", "sweaters"), ("blue", "jeans")}
    if word.name in _SAYS_NOTHING or redundant:
        return None
    if word.group in ("colour", "pattern", "material", "shape", "drape"):
        return _ADJECTIVES.get(word.name, word.name)
    telling = (word.group == "length" and word.name != "short") or word.name == "sleeveless"
    return word.name if telling and noun != "vests" else None
