"""The words that the nets can say, read from assets/vocabulary.toml."""

import hashlib
import json
import tomllib
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from stylekit.core.analysis import REGIONS
from stylekit.locations import bundled

ARMS = "arms"  # stands for whichever garment covers them
BODY = "body"  # stands for the whole figure, before its garments are told apart
GLOBAL_GROUPS = ("article", "colour", "pattern", "material")  # also said of the whole outfit

_NEITHER = "neither"
_GARMENT_AREA = "own"  # in `looks_at`: the area of the garment that the question is about


class Word(NamedTuple):
    """An attribute of one region of an outfit, such as ("lower", "article", "skirt")."""

    region: str
    group: str
    name: str


@dataclass(frozen=True)
class Question:
    """Rival words for one garment. The fields are explained in the vocabulary file."""

    garment: str
    group: str
    words: dict[str, list[str]]
    neither: list[str] = field(default_factory=list)
    usual: dict[str, float] = field(default_factory=dict)
    only_on: list[str] = field(default_factory=list)
    also_as: list[str] = field(default_factory=list)
    never_on: dict[str, list[str]] = field(default_factory=dict)
    tags: dict[str, list[str]] = field(default_factory=dict)
    balanced: bool = False
    experts: float = 2.0
    half: str | None = None
    looks_at: list[str] = field(default_factory=lambda: [_GARMENT_AREA])
    worn_as: dict[str, str] = field(default_factory=dict)
    rare: float = 0
    precision: float = 0.52

    @property
    def answers(self) -> dict[str, list[str]]:
        """The phrases that describe each answer, including the answers that have no word."""
        if self.rare:  # what is not rare varies too much for one vector
            return self.words | {f"{_NEITHER} {phrase}": [phrase] for phrase in self.neither}
        return self.words | ({_NEITHER: self.neither} if self.neither else {})

    @property
    def regions(self) -> tuple[str, ...]:
        """The regions that its words may be said of."""
        if self.garment == ARMS:
            return ("outer", "upper")
        return (self.half,) if self.half and self.garment == "dress" else regions_of(self.garment)

    @property
    def areas(self) -> list[str]:
        """The areas of the photo whose features it reads."""
        return [self.garment if area == _GARMENT_AREA else area for area in self.looks_at]

    @property
    def possible_words(self) -> list[Word]:
        """Every word that it can give, in each of its regions."""
        if self.garment == BODY:
            return [
                Word(region, self.group, name)
                for name, garment in self.worn_as.items()
                for region in regions_of(garment)
            ]
        return [Word(region, self.group, name) for region in self.regions for name in self.words]


def regions_of(garment: str) -> tuple[str, ...]:
    """Return the regions that a garment covers. Accessories belong to "global"."""
    if garment == "dress":
        return ("upper", "lower")
    return (garment if garment in REGIONS else "global",)


@dataclass(frozen=True)
class Vocabulary:
    """The content of the vocabulary file, which explains the fields."""

    questions: list[Question]
    nouns: dict[str, list[str]]
    subject: dict[str, list[str]]
    unworn: dict[str, list[str]]
    digest: str  # a hash of the file's content

    @cached_property
    def words(self) -> list[Word]:
        """Every word, in the order of an analysis's probabilities."""
        local = [word for question in self.questions for word in question.possible_words]
        anywhere = [word._replace(region="global") for word in local if word.group in GLOBAL_GROUPS]
        return sorted(dict.fromkeys(local + anywhere), key=lambda word: REGIONS.index(word.region))


@cache
def load_vocabulary() -> Vocabulary:
    """Read the vocabulary file, making a `Question` for each garment of each entry."""
    file = tomllib.loads(bundled("assets", "vocabulary.toml").read_text(encoding="utf-8"))
    questions = [
        Question(garment, **{key: value for key, value in entry.items() if key != "garments"})
        for entry in file["question"]
        for garment in entry["garments"]
    ]
    digest = hashlib.sha256(json.dumps(file).encode()).hexdigest()
    return Vocabulary(questions, file["nouns"], file["subject"], file["unworn"], digest)
