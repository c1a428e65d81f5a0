"""How far each word of the nets can be trusted, as measured on photos that they did not learn."""

import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from stylekit.core.vocabulary import Word
from stylekit.locations import bundled

RELIABILITY_FILE = bundled("assets", "nets", "reliability.toml")


class Reliability(NamedTuple):
    """A word's record. Each share has one right and one wrong case added, as by Laplace."""

    precision: float  # how often it is true, when it is said
    recall: float  # how often it is said, when it is true
    true_of: int  # the number of garments that it was true of


def reliability_of(word: Word, nets: str, is_alone: bool = False) -> Reliability | None:
    """Return a word's record on worn garments or on garments alone, or None if it has none."""
    measured = _measured()
    if measured["nets"] != nets:
        return None
    record = measured["alone" if is_alone else "worn"].get(word.group, {}).get(word.name)
    return Reliability(**record) if record else None


def is_mostly_missed(words: Iterable[Word], nets: str, is_alone: bool = False) -> bool:
    """Tell whether the nets are measured to miss some words more often than they say them."""
    records = {record for word in words if (record := reliability_of(word, nets, is_alone))}
    return sum((record.recall - 0.5) * record.true_of for record in records) < 0


@cache
def _measured() -> dict[str, Any]:
    return tomllib.loads(RELIABILITY_FILE.read_text(encoding="utf-8"))
