"""Styles, the model that they come from, and what the user asked of it."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from numpy.typing import NDArray

from stylekit.core.notebook import Pictured
from stylekit.core.vocabulary import Word
from stylekit.errors import StylekitError

Origin = Literal["fitted", "provisional", "borrowed"]
MOST_STYLES = 200
FEWEST_OUTFITS = 100  # below this, a collection borrows the sample's styles
FEWEST_PER_STYLE = 3  # where the user has asked for a number of styles

_FIRM = 0.6
_STORED = ("id", "name", "colour", "stability", "look_name")


@dataclass(frozen=True)
class Style(Pictured):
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
