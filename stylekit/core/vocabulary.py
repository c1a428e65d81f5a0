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
    """A multiple-choice question about one garment, such as its pattern.

    The header of assets/vocabulary.toml explains each field in full.
    """

    garment: str
    group: str
    words: dict[str, list[str]]  # each answer, with the phrases that describe it
    neither: list[str] = field(default_factory=list)  # phrases for answers that have no word
    usual: dict[str, float] = field(default_factory=dict)  # each word's prior probability
    only_on: list[str] = field(default_factory=list)  # the articles that it is asked of
    also_as: list[str] = field(default_factory=list)  # more nouns to fill the phrases with
    never_on: dict[str, list[str]] = field(default_factory=dict)  # by article, impossible words
    tags: dict[str, list[str]] = field(default_factory=dict)  # by training label, its words
    balanced: bool = False  # whether every label weighs the same in training
    experts: float = 2.0  # the training weight of a Fashionpedia label
    half: str | None = None  # the one region that a dress's answer goes to
    looks_at: list[str] = field(default_factory=lambda: [_GARMENT_AREA])
    worn_as: dict[str, str] = field(default_factory=dict)  # by word, the garment that it is
    rare: float = 0  # if set, the largest share of street photos that may get one of its words
    precision: float = 0.52  # which a word must reach in training, or it is never said

    @property
    def answers(self) -> dict[str, list[str]]:
        """The phrases that describe each answer, including the answers that have no word."""
        # The alternative to a rare garment is all other clothes. One prompt vector cannot stand
        # for them all, so each phrase is an answer by itself.
        if self.rare > 0:
            return self.words | {f"{_NEITHER} {phrase}": [phrase] for phrase in self.neither}
        return self.words | ({_NEITHER: self.neither} if self.neither else {})

    @property
    def regions(self) -> tuple[str, ...]:
        """The regions that its words may be said of."""
        if self.garment == ARMS:
            return ("outer", "upper")
        return (self.half,) if self.half and self.garment == "dress" else regions_of(self.garment)

    def areas(self, is_alone: bool) -> list[str]:
        """Return the areas whose features it reads, of an outfit or of a garment alone."""
        if is_alone:
            return ["neck", "figure"] if "neck" in self.looks_at else ["figure"]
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
    nouns: dict[str, list[str]]  # by garment, what its phrases call it
    subject: dict[str, list[str]]  # prompts for what a photo is of: an outfit, a bag, no clothes
    piece: dict[str, list[str]]  # prompts for each part, when nobody is in it
    held: dict[str, list[str]]  # prompts for a phone, and for all else that a patch may show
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
    return Vocabulary(
        questions, file["nouns"], file["subject"], file["piece"], file["held"], digest
    )
