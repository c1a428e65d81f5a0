"""What the user has taught. It holds on to pictures and style ids, and is replayed in order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylekit.core.looks import Looks, cosine_similarity
from stylekit.core.vocabulary import Word

FIRST_MADE_ID = 1_000_000  # of the user's styles, so that a fit in progress cannot take the same
TAUGHT = "taught"  # the group of the user's words


@dataclass(frozen=True, eq=False)
class Scorer:
    """Log odds that are linear in the look vector."""

    weights: NDArray[np.float32]
    bias: float

    def __call__(self, looks: Looks) -> NDArray[np.float32]:
        return cosine_similarity(looks, self.weights) + np.float32(self.bias)


@dataclass(frozen=True, eq=False)
class LinearProbe:
    """What was learned, with what it takes to learn on."""

    scorer: Scorer
    prior: NDArray[np.float32]  # the direction that its name, or its first gallery, points in
    threshold: float  # in standard deviations of the collection's scores


@dataclass(frozen=True)
class TaughtStyle:
    """A new style, or a new notion of one that there is."""

    style: int
    name: str
    colour: str
    probe: LinearProbe


@dataclass(frozen=True)
class TaughtWord:
    word: Word
    probe: LinearProbe | None  # None forgets it


@dataclass(frozen=True, eq=False)
class Label:
    """A photo is, or is not, in a style; or has, or has not, a word."""

    picture: str  # empty for an example from another collection
    about: int | Word
    yes: bool
    look: Looks
    reach: float | None = None  # a "yes" to a style also holds for looks within this cosine


@dataclass(frozen=True)
class Merge:
    styles: Sequence[int]  # the first takes in the rest
    name: str
    look_name: str


@dataclass(frozen=True)
class Split:
    style: int
    new: int  # which takes the outfits that `scorer` is for
    names: Sequence[str]  # of both
    look_names: Sequence[str]
    colour: str
    scorer: Scorer


@dataclass(frozen=True)
class Hide:
    style: int
    on: bool = True


Change = TaughtStyle | TaughtWord | Label | Merge | Split | Hide


@dataclass(frozen=True)
class Lesson:
    """One thing that the user did, which is undone as a whole."""

    number: int
    summary: str
    changes: Sequence[Change]


def changes_of(lessons: Sequence[Lesson]) -> Iterator[Change]:
    return (change for lesson in lessons for change in lesson.changes)


def styles_in(lessons: Sequence[Lesson]) -> set[int]:
    """The ids that they mention."""
    ids: set[int] = set()
    for change in changes_of(lessons):
        match change:
            case TaughtStyle(style) | Hide(style) | Label(about=int(style)):
                ids.add(style)
            case Merge(styles):
                ids.update(styles)
            case Split(style, new):
                ids.update((style, new))
    return ids


def taught_word(name: str) -> Word:
    return Word("global", TAUGHT, name)


def sigmoid(log_odds: NDArray[np.float32]) -> NDArray[np.float32]:
    """SciPy's expit, whose import would add a quarter of a second to the first screen."""
    return (np.tanh(log_odds / 2) / 2 + 0.5).astype(np.float32)
