"""English for findings: what a word, a piece or a combination is called in a headline."""

from collections.abc import Sequence

from stylekit.core.lessons import TAUGHT
from stylekit.core.vocabulary import Word
from stylekit.core.wording import label

FEW = 50  # of fewer outfits, a count is given in place of a percentage

_GARMENTS = {
    "outer": "outer layers",
    "upper": "tops",
    "lower": "bottoms",
    "hosiery": "hosiery",
    "shoes": "shoes",
}
_PLURALS = {
    "scarf": "scarves",
    "t-shirt": "T-shirts",
    "salwar kameez": "salwar kameez",
    "waistcoat or gilet": "waistcoats and gilets",
}
# By group, or by group and name. {0} is the word's name, and {1} is its region's garments.
_PATTERNS = {
    "sleeve": "{0}-sleeved {1}",
    ("sleeve", "sleeveless"): "sleeveless {1}",
    "length": "{0} {1}",
    ("length", "mini"): "mini lengths",
    ("length", "midi"): "midi lengths",
    ("length", "maxi"): "maxi lengths",
    ("front", "open"): "{1} worn open",
    ("front", "pullover"): "{1} with no front opening",
    "shape": "{0} {1}",
    ("shape", "full"): "full skirts",
    ("shape", "straight"): "straight-cut {1}",
    ("shape", "pencil"): "pencil-cut {1}",
    "heel": "heeled boots and sandals",
    ("collar", "off-shoulder"): "off-the-shoulder tops",
}


def word_phrase(word: Word) -> str:
    """Return what outfits with a word wear, such as "boots", "black tops" or "plaid"."""
    if word.group == TAUGHT:
        return word.name
    garments = _GARMENTS.get(word.region, "")
    if pattern := _PATTERNS.get((word.group, word.name)) or _PATTERNS.get(word.group):
        return pattern.format(word.name, garments)
    if word.group in ("article", "accessory", "collar"):
        return _plural(label(word))
    if garments:
        return f"{_adjective(word)} {garments}"
    if word.name == "plain":
        return "plain fabrics"
    return _plural(label(word)) if word.name.endswith(("stripe", "dot")) else label(word)


def piece_phrase(words: Sequence[Word]) -> str:
    """Return an article and any words about it as a phrase, such as "polka-dot dresses"."""
    return " ".join([*map(_adjective, words[1:]), _plural(label(words[0]))])


def capitalised(text: str) -> str:
    """Return a phrase with its first letter in upper case, and the others as they are."""
    return text[:1].upper() + text[1:]


def quoted(name: str) -> str:
    """Return a style's name for a sentence, in quotation marks if it would break that up."""
    return f"“{name}”" if "," in name or " and " in name or " with " in name else name


def percent(share: float, decimal_under: float = 0.0095) -> str:
    """Return a share as a percentage, with a decimal if it is small."""
    if 0 < share < 0.0005:
        return "under 0.1%"
    return f"{share:.1%}" if 0 < share < decimal_under else f"{share:.0%}"


def _adjective(word: Word) -> str:
    return label(word).replace(" ", "-") if word.group == "pattern" else label(word)


def _plural(noun: str) -> str:
    if noun.endswith(("ss", "ch")):
        return f"{noun}es"
    return _PLURALS.get(noun, noun if noun.endswith("s") else f"{noun}s")
