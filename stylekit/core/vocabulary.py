"""The words that the nets can say, read from assets/vocabulary.toml."""

import hashlib
import json
import tomllib
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from stylekit.core.regions import REGIONS
from stylekit.locations import bundled

NEITHER = "neither"
ARMS = "arms"  # stands for whichever garment covers them
GLOBAL_GROUPS = ("article", "colour", "pattern", "material")


class Word(NamedTuple):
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
    half: str | None = None

    @property
    def answers(self) -> dict[str, list[str]]:
        return self.words | ({NEITHER: self.neither} if self.neither else {})

    @property
    def regions(self) -> tuple[str, ...]:
        if self.garment == ARMS:
            return ("outer", "upper")
        if self.garment == "dress":
            return (self.half,) if self.half else ("upper", "lower")
        return (self.garment if self.garment in REGIONS else "global",)


@dataclass(frozen=True)
class Vocabulary:
    questions: list[Question]
    nouns: dict[str, list[str]]
    subject: dict[str, list[str]]
    digest: str

    @cached_property
    def words(self) -> list[Word]:
        """Every word, in the order of an analysis's probabilities."""
        local = [
            Word(region, question.group, name)
            for question in self.questions
            for region in question.regions
            for name in question.words
        ]
        anywhere = [word._replace(region="global") for word in local if word.group in GLOBAL_GROUPS]
        return sorted(dict.fromkeys(local + anywhere), key=lambda word: REGIONS.index(word.region))

    @cached_property
    def answer_slices(self) -> list[slice]:
        """Where each question's answers lie in the shipped text vectors."""
        slices, start = [], 0
        for question in self.questions:
            slices.append(slice(start, start := start + len(question.answers)))
        return slices


@cache
def load_vocabulary() -> Vocabulary:
    file = tomllib.loads(bundled("assets", "vocabulary.toml").read_text(encoding="utf-8"))
    questions = [
        Question(garment, **{key: value for key, value in entry.items() if key != "garments"})
        for entry in file["question"]
        for garment in entry["garments"]
    ]
    digest = hashlib.sha256(json.dumps(file).encode()).hexdigest()
    return Vocabulary(questions, file["nouns"], file["subject"], digest)
