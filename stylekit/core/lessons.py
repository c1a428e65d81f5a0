"""What the user has taught: changes that refer to photos and style ids, replayed in order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylekit.core.looks import Looks, cosine_similarity
from stylekit.core.vocabulary import Word

# The ids of the user's styles start here, so that a fit in progress cannot take the same.
FIRST_MADE_ID = 1_000_000
TAUGHT = "taught"  # the group of the user's words


@dataclass(frozen=True, eq=False)
class Scorer:
    """A linear classifier of look vectors."""

    weights: NDArray[np.float32]  # (768,)
    bias: float

    def __call__(self, looks: Looks) -> NDArray[np.float32]:
        """Return the log odds, as (outfits,), of packed looks of shape (outfits, 768)."""
        return cosine_similarity(looks, self.weights) + np.float32(self.bias)


@dataclass(frozen=True, eq=False)
class LinearProbe:
    """The classifier of a taught style or word, with what is needed to train it further."""

    scorer: Scorer
    prior: NDArray[np.float32]  # the direction that its name, or its first gallery, points in
    threshold: float  # in standard deviations of the collection's scores


@dataclass(frozen=True)
class TaughtStyle:
    """A new style, or a new probe for an existing one."""

    style: int
    name: str
    colour: str
    probe: LinearProbe


@dataclass(frozen=True)
class TaughtWord:
    """A word of the user's, with the probe that detects it."""

    word: Word
    probe: LinearProbe | None  # None forgets it


@dataclass(frozen=True, eq=False)
class Label:
    """The user's answer to whether a photo is in a style, or has a word."""

    picture: str  # its digest; empty for an example from another collection
    about: int | Word  # a style's id, or a word
    yes: bool
    look: Looks
    reach: float | None = None  # a "yes" to a style also holds for looks within this cosine


@dataclass(frozen=True)
class Merge:
    """Several styles made into one."""

    styles: Sequence[int]  # the first takes in the rest
    name: str
    look_name: str


@dataclass(frozen=True)
class Split:
    """One style divided into two."""

    style: int
    new: int  # the id of the style that takes the outfits that `scorer` favours
    names: Sequence[str]  # of both
    look_names: Sequence[str]
    colour: str
    scorer: Scorer


@dataclass(frozen=True)
class Hide:
    """A style hidden, or shown again if `on` is false."""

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
    """Yield the changes of all these lessons, in order."""
    return (change for lesson in lessons for change in lesson.changes)


def styles_in(lessons: Sequence[Lesson]) -> set[int]:
    """Return the ids of the styles that these lessons mention."""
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
    """Return the `Word` for a name that the user teaches."""
    return Word("global", TAUGHT, name)


def sigmoid(log_odds: NDArray[np.float32]) -> NDArray[np.float32]:
    """Turn log odds into probabilities.

    This is SciPy's expit, whose import would add a quarter of a second to the first screen.
    """
    return (np.tanh(log_odds / 2) / 2 + 0.5).astype(np.float32)
