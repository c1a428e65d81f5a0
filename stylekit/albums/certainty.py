"""Which of the words that were read from a photo are sure enough to say to a client."""

from typing import NamedTuple

from stylekit.core.outfit import ACCESSORIES, Outfit
from stylekit.core.pieces import KINDS
from stylekit.core.reliability import reliability_of
from stylekit.core.vocabulary import Word
from stylekit.core.wording import label
from stylekit.lookbook.items import Item

SURE = 0.8  # a probability

_LEAST_PRECISION = 0.75
_KIND_NAMES = {"outer": "outer layer", "upper": "top", "lower": "bottoms", "dress": "one-piece"}
# What a doubtful article is safely called, since it is mostly taken for another of its family.
_FAMILIES = (
    dict.fromkeys(["jacket", "biker jacket", "bomber jacket", "puffer jacket", "blazer"], "jacket")
    | dict.fromkeys(["coat", "trench coat", "parka"], "coat")
    | dict.fromkeys(["trousers", "jeans"], "trousers")
    | {"dress": "dress"}
)
_ADJECTIVES = {
    "horizontal stripe": "striped",
    "vertical stripe": "striped",
    "plaid": "checked",
    "polka dot": "polka-dot",
    "leopard": "leopard-print",
    "graphic": "graphic-print",
    "geometric": "geometric-print",
    "tribal": "printed",
}


def is_trusted(word: Word, nets: str, is_alone: bool) -> bool:
    """Tell whether a word is measured to be mostly right when it is said."""
    record = reliability_of(word, nets, is_alone) or reliability_of(word, nets, not is_alone)
    return bool(record and record.precision >= _LEAST_PRECISION)


def plain_name(word: Word) -> str:
    """Return a word as it stands in a piece's name, such as "striped" or "T-shirt"."""
    return _ADJECTIVES.get(word.name) or label(word).replace("t-shirt", "T-shirt")


class Name(NamedTuple):
    """What a piece can safely be called."""

    adjective: str  # its print or its colour, or "" if neither is sure
    noun: str

    def __str__(self) -> str:
        return f"{self.adjective} {self.noun}".strip()

    @property
    def is_known(self) -> bool:
        """Whether it says more of the article than its place in an outfit."""
        return self.noun not in {_KIND_NAMES.get(kind, kind) for kind in KINDS}

    @property
    def is_precise(self) -> bool:
        """Whether its owner could tell which piece is meant."""
        return bool(self.adjective) and self.is_known


def sure_name(item: Item) -> Name:
    """Name a piece by its sure words alone, such as "black blazer", or else "black top"."""
    outfit = item.tile.outfit
    sure = _sure_words(outfit)
    if item.region in ACCESSORIES:  # its words are the whole photo's
        words = [word for word in sure if word.region == "global" and outfit.is_alone]
        nouns = [plain_name(word) for word in sure if word.name in ACCESSORIES[item.region]]
    else:
        words = [word for word in sure if word.region == item.region]
        nouns = [plain_name(word) for word in words if word.group == "article"]
        read = (word.name for word in outfit.words if word[:2] == (item.region, "article"))
        nouns += [_FAMILIES[name] for name in read if name in _FAMILIES]
    prints = [word for word in words if word.group == "pattern" and word.name != "plain"]
    colours = [word for word in words if word.group == "colour"]
    adjective = next(map(plain_name, prints + colours), "")
    return Name(adjective, next(iter(nouns), _KIND_NAMES.get(item.kind, item.kind)))


def _sure_words(outfit: Outfit) -> list[Word]:
    """Return a photo's words that are both probable and trusted, the most probable first."""
    chances, is_alone = outfit.analysis.probabilities, outfit.is_alone
    probable = (outfit.vocabulary[i] for i in (-chances).argsort()[: (chances >= SURE).sum()])
    return [word for word in probable if is_trusted(word, outfit.nets, is_alone)]
