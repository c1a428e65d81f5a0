"""Finding outfits from a sentence such as "camel coat with black boots"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from stylekit.core.lessons import TAUGHT
from stylekit.core.looks import likeness
from stylekit.core.ranking import Rows, Theta, best
from stylekit.core.vocabulary import Word
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.vision.analyser import get_analyser, nets_version, require_current_nets

LONGEST_SENTENCE = 200

_SPELLINGS = {"gray": "grey", "pants": "trousers", "jumper": "sweater", "trainers": "sneakers",
              "tee": "t-shirt", "sheer": "translucent", "camo": "camouflage", "tan": "camel",
              "striped": "horizontal stripe", "stripes": "horizontal stripe", "tartan": "plaid",
              "checked": "plaid", "knitted": "knit", "silk": "satin"}  # fmt: skip
_PER_SPREAD = 0.05  # puts a sentence's scores on the scale of a photo's cosines
_PER_WORDS = 0.3
_BEST_MATCHES = 12
_LEAST_ALIKE = 0.1


@dataclass(frozen=True)
class Sentence:
    words: list[Word]  # those of the vocabulary that it uses
    theta: Theta  # of the outfits that fit it best
    same_look: NDArray[np.float32]  # for every outfit

    def matches(self, lookbook: Lookbook, count: int, alike: float) -> Rows:
        """`alike` runs from 0 to 1, as for a photo, but even at 0 what was asked for counts."""
        weight = _LEAST_ALIKE + (1 - _LEAST_ALIKE) * alike
        return lookbook.matches(self.theta, self.same_look, count, weight)


def read_sentence(text: str, lookbook: Lookbook) -> Sentence:
    """Pass the result's `theta` and `same_look` to `Lookbook.matches`."""
    if not 0 < len(text.strip()) <= LONGEST_SENTENCE:
        raise StylekitError(f"Describe the outfit in up to {LONGEST_SENTENCE} characters.")
    if not len(lookbook.shown):
        raise StylekitError("This collection has no outfits to search.")
    require_current_nets(lookbook.model)
    scores = likeness(lookbook.looks, _vector(nets_version(), text.strip()))
    scores = _PER_SPREAD * (scores - scores.mean()) / (scores.std() + 1e-9)
    # One vector blurs which colour goes with which garment. The words do not.
    words = words_in(text, lookbook.words)
    for word in words:
        scores += np.float32(_PER_WORDS / len(words)) * lookbook.has_word(word)
    fitting = lookbook.shown[best(scores[lookbook.shown], _BEST_MATCHES)]
    return Sentence(words, lookbook.theta[fitting].mean(0), scores)


@lru_cache(maxsize=16)
def _vector(nets: str, text: str) -> NDArray[np.float32]:
    """`nets` only keys the cache."""
    return get_analyser().encode_text([f"an outfit: {text}."])[0]


def words_in(text: str, vocabulary: Sequence[Word]) -> list[Word]:
    """Each describing word goes to the region of the garment that follows it."""
    plain = _plain(text)
    names = sorted({_plain(word.name) for word in vocabulary} - {""}, key=len, reverse=True)
    pattern = rf"(?<![\w-])({'|'.join(map(re.escape, names))})(?:e?s)?(?![\w-])"
    taught = {_plain(word.name): word for word in vocabulary if word.group == TAUGHT}
    found: list[Word] = []
    for clause in re.split(r",| with | and | over | under ", plain):
        if re.search(r"\b(no|not|without)\b", clause):
            continue
        waiting: list[str] = []
        for name in re.findall(pattern, clause):
            found += [taught[name]] if name in taught else []
            waiting.append(name)
            if garments := [w for w in vocabulary if w.group == "article" and w.name == name]:
                found += _in_region(waiting, garments[0].region, vocabulary)
                waiting = []
        found += _in_region(waiting, "global", vocabulary)
    return list(dict.fromkeys(found))


def _plain(text: str) -> str:
    return " ".join(_SPELLINGS.get(token, token) for token in re.findall(r"[\w-]+|,", text.lower()))


def _in_region(names: list[str], region: str, vocabulary: Sequence[Word]) -> list[Word]:
    own = {w.name.lower(): w for w in reversed(vocabulary) if w.region == region}
    return [own[name] for name in names if name in own]
