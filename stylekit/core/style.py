"""Styles, their colours and mixtures, and the model that they come from."""

import colorsys
import itertools
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from stylekit.core.notebook import NotebookDisplay
from stylekit.core.ranking import Rows, Theta
from stylekit.core.vocabulary import Word
from stylekit.errors import StylekitError

Origin = Literal["fitted", "provisional", "borrowed"]

NO_STYLE = -1
MOST_STYLES = 200
FEWEST_OUTFITS = 100  # below this, a collection borrows the sample's styles

_MIN_PER_STYLE = 3  # outfits, where the user has asked for a number of styles
_MIN_STABILITY = 0.6
_TRACE = 0.02  # how much of its mixture an outfit keeps when it fits no style
_STORED_FIELDS = ("id", "name", "colour", "stability", "look_name")
_COLOURS = (
    "#c8553d", "#2f6f8f", "#d9a441", "#5b8c5a", "#8e5ea2", "#d77a9b", "#3aa6a0", "#9c6b3f",
    "#5c6bc0", "#a3a93c", "#e08a4c", "#a23b5a", "#6fa8d6", "#2e7d62", "#b494d6", "#c9a98a",
)  # fmt: skip


def free_colours(taken: Iterable[str]) -> Iterator[str]:
    """Yield "#rrggbb" colours for new styles without end, skipping those that are taken."""
    used = set(taken)
    return (colour for colour in map(_colour, itertools.count()) if colour not in used)


def _colour(number: int) -> str:
    """Return a colour of the palette, or past its end one of hues a golden angle apart."""
    if number < len(_COLOURS):
        return _COLOURS[number]
    golden_turns = number * 0.618034 % 1
    shade = colorsys.hls_to_rgb(golden_turns, (0.38, 0.52, 0.66)[number % 3], 0.42)
    return "#" + bytes(round(255 * channel) for channel in shade).hex()


def leading_style(theta: Theta) -> Rows:
    """Return the column of each mixture's leading style, or NO_STYLE where none stands out."""
    if not theta.size:
        return np.zeros(len(theta), np.int64)
    styles = theta.shape[-1]
    threshold = max(1 / styles + _TRACE, min(0.25, 4 / styles))
    return np.where(theta.max(-1) >= threshold, theta.argmax(-1), NO_STYLE)


def flattened(theta: Theta) -> Theta:
    """Return nearly uniform mixtures, in which no style leads but their order is kept."""
    return _TRACE * theta + (1 - _TRACE) / theta.shape[-1]


def flattened_part(theta: Theta) -> Theta:
    """Return, as (outfits,), the share that `flattened` gave every style, or 0 if not flattened."""
    lowest = theta.min(1)
    is_flattened = lowest * theta.shape[1] > 1 - 1.001 * _TRACE
    return lowest * is_flattened


@dataclass(frozen=True)
class Style(NotebookDisplay):
    """One style of a collection.

    A fit stores the fields up to `look_name`. A lookbook measures the rest on what it shows.
    """

    id: int  # stays with the style through refits
    name: str
    colour: str
    stability: float | None = None  # how much of its gallery other fits find again
    look_name: str = ""  # used once its outfits no longer wear what `name` states
    origin: Literal["found", "taught", "merged", "split"] = "found"
    column: int = 0  # of theta
    share: float = 0.0  # its mean in theta, over the outfits that have a style
    size: int = 0  # of its gallery
    percent: int = 0  # the share, rounded so that those of all styles sum to 100

    @property
    def is_shaky(self) -> bool:
        """Whether other fits find too little of this style again. One that the user made stays."""
        return (
            self.origin == "found"
            and self.stability is not None
            and self.stability < _MIN_STABILITY
        )


@dataclass(frozen=True)
class Settings:
    """The user's options for a fit. Without `n_styles`, the number is chosen from the photos."""

    n_styles: int | None = None
    seed: int = 0
    recipe: str = "default"

    def __post_init__(self) -> None:
        if self.n_styles is not None and not 2 <= self.n_styles <= MOST_STYLES:
            raise StylekitError(f"The number of styles must be from 2 to {MOST_STYLES}.")
        if self.seed < 0:
            raise StylekitError("The seed must not be negative.")
        if self.recipe not in ("default", "paper"):
            raise StylekitError(f"There is no recipe {self.recipe!r}. Use default or paper.")

    @property
    def fewest_outfits(self) -> int:
        """How many outfits a collection needs to be fitted, and not to borrow styles."""
        return _MIN_PER_STYLE * self.n_styles if self.n_styles else FEWEST_OUTFITS

    @property
    def request_phrase(self) -> str:
        """What was asked for, as a phrase that follows "too small for"."""
        styles = f"{self.n_styles} styles" if self.n_styles else "styles"
        return f"{styles} of its own (that takes {self.fewest_outfits} different photos)"

    def require_enough(self, outfits: int) -> None:
        """Raise if there are too few outfits for the number of styles that was asked for."""
        if self.n_styles and outfits < self.fewest_outfits:
            raise StylekitError(
                f"{self.n_styles} styles take {self.fewest_outfits} different photos, and this "
                f"collection has {outfits}. Ask for fewer styles, or add photos."
            )


@dataclass(frozen=True)
class StyleModel:
    """A set of styles, with all that is needed to infer theta for an analysis by the same nets."""

    nets: str
    words: list[Word]
    styles: list[Style]  # in the order of theta
    next_id: int
    origin: Origin
    settings: Settings
    arrays: dict[str, NDArray[Any]]
    record: dict[str, Any] = field(default_factory=dict)  # what else it takes to repeat the fit

    @property
    def reads_pieces(self) -> bool:
        """Whether each piece gets a mixture. The paper's recipe, like 0.2.0, has one per outfit."""
        return "piece.centres" in self.arrays

    def arrays_under(self, prefix: str) -> dict[str, NDArray[Any]]:
        """Return the arrays whose names begin with a prefix, by the rest of their names."""
        named = ((name, array) for name, array in self.arrays.items() if name.startswith(prefix))
        return {name.removeprefix(prefix): array for name, array in named}

    def to_json(self) -> dict[str, Any]:
        """Return all but the arrays, ready to be written as JSON."""
        styles = [{name: getattr(s, name) for name in _STORED_FIELDS} for s in self.styles]
        described = vars(self) | {"styles": styles, "settings": asdict(self.settings)}
        return {key: value for key, value in described.items() if key != "arrays"}

    @classmethod
    def from_parts(cls, description: str, arrays: dict[str, NDArray[Any]]) -> "StyleModel":
        """Rebuild a model from the JSON text of what `describe` gave, and its arrays."""
        saved = json.loads(description)
        return cls(
            saved["nets"],
            [Word(*word) for word in saved["words"]],
            [Style(**style) for style in saved["styles"]],
            saved["next_id"],
            saved["origin"],
            Settings(**saved["settings"]),
            arrays,
            saved.get("record", {}),
        )
