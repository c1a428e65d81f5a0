"""The rules of assets/dress_code.toml, as tables that many pieces can be looked up in at once."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from stylekit.core.ranking import Flags
from stylekit.core.vocabulary import load_vocabulary
from stylekit.locations import bundled


class DressCode:
    """The names of articles, colours and patterns, and which of them do not go together."""

    def __init__(self) -> None:
        rules = tomllib.loads(bundled("assets", "dress_code.toml").read_text(encoding="utf-8"))
        overall = [word for word in load_vocabulary().words if word.region == "global"]
        self.axes: dict[str, dict[str, list[str]]] = rules["axes"]
        self.families: dict[str, list[str]] = rules["families"]

        self.articles: list[str] = list(rules["ranges"])
        # (articles, 2, 2): formality and warmth, each from and to
        self.ranges = np.array(list(rules["ranges"].values()), np.float32).reshape(-1, 2, 2)
        never = ((first, second) for first, others in rules["never"].items() for second in others)
        self.never = _symmetric(self.articles, never)

        self.colours = [word.name for word in overall if word.group == "colour"]
        self.is_accent: Flags = ~np.isin(self.colours, rules["neutrals"])
        accents = [name for name in self.colours if name not in rules["neutrals"]]
        fighting = _symmetric(self.colours, [*combinations(accents, 2), *rules["discords"]])
        fighting &= ~_symmetric(self.colours, rules["harmonies"])
        self.discords: NDArray[np.float32] = fighting.astype(np.float32)

        self.textures: list[str] = rules["textures"]
        patterns = [word.name for word in overall if word.group == "pattern"]
        self.prints = [name for name in patterns if name not in self.textures]


@cache
def dress_code() -> DressCode:
    """Load the shipped rules."""
    return DressCode()


def _symmetric(names: list[str], pairs: Iterable[Sequence[str]]) -> Flags:
    """Return (names, names) flags that are set for each pair, both ways round."""
    flags = np.zeros((len(names), len(names)), bool)
    for first, second in pairs:
        flags[names.index(first), names.index(second)] = True
    return flags | flags.T
