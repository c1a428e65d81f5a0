"""The names that people give to looks, from assets/aesthetics.toml, and the evidence for each."""

import json
import tomllib
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from stylekit.core.looks import Looks
from stylekit.core.vocabulary import Word
from stylekit.locations import bundled
from stylekit.styles.phrases import Phrases, StylePhrase, WordSet

FILE = bundled("assets", "aesthetics.safetensors")

_STREET_OUTFITS = 100  # that join a collection, which may be too small to tell what is usual
_MAX_COLLECTION_WEIGHT = 0.4  # or the least plain of some plain outfits would be maximalist
_NEAREST_NAMES = 5  # that each outfit votes for


@dataclass(frozen=True)
class Aesthetics:
    """Names such as "boho", each with a text vector that looks are scored against."""

    names: list[str]
    vectors: NDArray[np.float32]  # (names, look): text vectors, less what they have in common
    handicaps: NDArray[np.float32]  # the further evidence that each name needs
    common: NDArray[np.float32]  # what all names' text vectors have
    street_mean: NDArray[np.float32]  # of the sample's packed looks; see `within`
    street_spreads: NDArray[np.float32]  # of their scores for each name

    def within(self, looks: Looks) -> Self:
        """Return these names with what is usual moved toward a collection's (outfits, look)."""
        weight = min(_MAX_COLLECTION_WEIGHT, len(looks) / (len(looks) + _STREET_OUTFITS))
        mean = weight * looks.mean(0, np.float32) + (1 - weight) * self.street_mean
        spreads = weight * (looks @ self.vectors.T).std(0) + (1 - weight) * self.street_spreads
        return replace(self, street_mean=mean, street_spreads=spreads)

    def evidence(self, looks: Looks) -> NDArray[np.float32]:
        """Score a gallery's looks for each name: (names,), in standard deviations from usual."""
        scores = (looks.mean(0, np.float32) - self.street_mean) @ self.vectors.T
        return scores / self.street_spreads - self.handicaps

    def votes(self, looks: Looks) -> NDArray[np.float64]:
        """Return the share of a gallery's looks that have each name among their nearest, (names,).

        Unlike `evidence`, this does not depend on what else the collection holds.
        """
        scores = looks @ self.vectors.T
        return (scores >= np.sort(scores)[:, -_NEAREST_NAMES, None]).mean(0)

    def vector_of(self, name: str) -> NDArray[np.float32] | None:
        """Return the text vector of a name, in any case, or None if it is not listed."""
        folded = [listed.casefold() for listed in self.names]
        return self.vectors[folded.index(name.casefold())] if name.casefold() in folded else None


def prompts(name: str) -> list[str]:
    """Return the sentences that the text encoder reads to make a name's vector."""
    return [f"{name} aesthetic outfit", f"a photo of an outfit in {name} style."]


@cache
def load_aesthetics() -> Aesthetics:
    """Load the shipped names and their vectors."""
    with safe_open(FILE, "numpy") as file:
        arrays = {key: file.get_tensor(key).astype(np.float32) for key in file.keys()}  # noqa: SIM118
        return Aesthetics(json.loads(file.metadata()["names"]), **arrays)


@cache
def signs_of(words: tuple[Word, ...]) -> Phrases:
    """Return what an outfit must wear to bear out each look, as a phrase of its name."""
    file, called = _read_signs(), defaultdict(list)
    for word in words:
        # Black shoes make no outfit black.
        if word.group != "colour" or word.region in ("outer", "upper", "lower"):
            called[word.name].append(word)
            called[f"{word.group}:{word.name}"].append(word)

    def any_of(listed: str) -> WordSet:
        names = ", ".join(file["sets"].get(name, name) for name in listed.split(", ")).split(", ")
        return frozenset(word for name in names for word in called[name])

    def phrase(name: str, signs: dict[str, str]) -> StylePhrase:
        needs = tuple(any_of(signs[key]) for key in ("with", "and") if key in signs)
        return StylePhrase(name, needs, frozenset(), forbids=any_of(signs.get("without", "")))

    return Phrases(words, (phrase(name, signs) for name, signs in file["looks"].items()))


@cache
def least_evidence() -> dict[str, float]:
    """Return the evidence that it takes to give a name which claims much, such as "Bridal"."""
    return {name: signs.get("evidence", 0) for name, signs in _read_signs()["looks"].items()}


@cache
def occasions() -> dict[str, dict[str, list[str]]]:
    """Return, for each word such as "party", the `looks` that show it and the `nouns` it suits."""
    return _read_signs()["occasions"]


@cache
def _read_signs() -> dict[str, Any]:
    return tomllib.loads(bundled("assets", "signs.toml").read_text(encoding="utf-8"))
