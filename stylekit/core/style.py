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

_COLOURS = (
    "#c8553d", "#2f6f8f", "#d9a441", "#5b8c5a", "#8e5ea2", "#d77a9b", "#3aa6a0", "#9c6b3f",
    "#5c6bc0", "#a3a93c", "#e08a4c", "#a23b5a", "#6fa8d6", "#2e7d62", "#b494d6", "#c9a98a",
)  # fmt: skip


def free_colours(taken: Iterable[str]) -> Iterator[str]:
    used = set(taken)
    return (colour for colour in map(_colour, itertools.count()) if colour not in used)


def _colour(number: int) -> str:
    if number < len(_COLOURS):
        return _COLOURS[number]
    golden_turns = number * 0.618034 % 1
    shade = colorsys.hls_to_rgb(golden_turns, (0.38, 0.52, 0.66)[number % 3], 0.42)
    return "#" + bytes(round(255 * channel) for channel in shade).hex()


NO_STYLE = -1

_TRACE = 0.02  # of its mixture, which an outfit that fits no style keeps


def leading_style(theta: Theta) -> Rows:
    """The column of each outfit's style, or NO_STYLE where none stands out."""
    if not theta.size:
        return np.zeros(len(theta), np.int64)
    number = theta.shape[-1]
    least = max(1 / number + _TRACE, min(0.25, 4 / number))
    return np.where(theta.max(-1) >= least, theta.argmax(-1), NO_STYLE)


def flattened(theta: Theta) -> Theta:
    """So that no style leads, while the nearest can still be told."""
    return _TRACE * theta + (1 - _TRACE) / theta.shape[-1]


def flattened_part(theta: Theta) -> Theta:
    """For each outfit, what `flattened` gave to every style, or 0."""
    least = theta.min(1)
    return least * (least * theta.shape[1] > 1 - 1.001 * _TRACE)


Origin = Literal["fitted", "provisional", "borrowed"]
MOST_STYLES = 200
FEWEST_OUTFITS = 100  # below this, a collection borrows the sample's styles
FEWEST_PER_STYLE = 3  # where the user has asked for a number of styles

_FIRM = 0.6
_STORED = ("id", "name", "colour", "stability", "look_name")


@dataclass(frozen=True)
class Style(NotebookDisplay):
    """A fit stores the fields up to `look_name`. A lookbook measures the rest on what it shows."""

    id: int  # stays with the style through refits
    name: str
    colour: str
    stability: float | None = None  # how much of its gallery other fits find again
    look_name: str = ""  # for when its name, which states what it wears, is no longer true
    origin: Literal["found", "taught", "merged", "split"] = "found"
    column: int = 0  # of theta
    share: float = 0.0  # of the influence
    size: int = 0  # of its gallery
    percent: int = 0  # the share, rounded so that those of all styles sum to 100

    @property
    def is_shaky(self) -> bool:
        return self.stability is not None and self.stability < _FIRM


@dataclass(frozen=True)
class Settings:
    """What the user asked for. Without `n_styles`, the number is chosen from the photos."""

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
        """That a collection needs to find styles of its own."""
        return FEWEST_PER_STYLE * self.n_styles if self.n_styles else FEWEST_OUTFITS

    @property
    def wish(self) -> str:
        styles = f"{self.n_styles} styles" if self.n_styles else "styles"
        return f"{styles} of its own (that takes {self.fewest_outfits} different outfits)"

    def require_enough(self, outfits: int) -> None:
        if self.n_styles and outfits < self.fewest_outfits:
            raise StylekitError(
                f"{self.n_styles} styles take {self.fewest_outfits} different outfits, and this "
                f"collection has {outfits}. Ask for fewer styles, or add photos."
            )


@dataclass(frozen=True)
class StyleModel:
    """All that is needed to read any analysis of the same nets under these styles."""

    nets: str
    words: list[Word]
    styles: list[Style]  # in the order of theta
    next_id: int
    origin: Origin
    settings: Settings
    arrays: dict[str, NDArray[Any]]
    record: dict[str, Any] = field(default_factory=dict)  # what else it takes to repeat the fit

    def describe(self) -> dict[str, Any]:
        """All but the arrays, as JSON takes it."""
        styles = [{name: getattr(s, name) for name in _STORED} for s in self.styles]
        described = vars(self) | {"styles": styles, "settings": asdict(self.settings)}
        return {key: value for key, value in described.items() if key != "arrays"}

    @classmethod
    def from_parts(cls, description: str, arrays: dict[str, NDArray[Any]]) -> "StyleModel":
        """`description` is the JSON of what `describe` gave."""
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
