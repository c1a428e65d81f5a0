"""Fits: styles and each outfit's share in them. A fit never changes once it is published."""

import json
import os
import shutil
import uuid
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from stylekit.copies.groups import Copies
from stylekit.core.vocabulary import Word
from stylekit.errors import StylekitError
from stylekit.store.database import Database

Origin = Literal["fitted", "provisional", "borrowed"]

SEARCH_FILE = "search.hnsw"
MOST_STYLES = 200
FEWEST_OUTFITS = 100  # below this, a collection borrows the sample's styles
FEWEST_PER_STYLE = 3  # where the user has asked for a number of styles


@dataclass(frozen=True)
class Style:
    id: int  # stays with the style through refits
    name: str
    colour: str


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
class StyleSet:
    """All that is needed to read any analysis of the same nets under these styles."""

    nets: str
    words: list[Word]
    styles: list[Style]  # in the order of theta
    next_id: int
    origin: Origin
    settings: Settings
    model: dict[str, NDArray[Any]]

    def save(self, folder: Path) -> None:
        save_file(self.model, folder / "model.safetensors")
        description = {key: value for key, value in asdict(self).items() if key != "model"}
        (folder / "styles.json").write_text(json.dumps(description), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "StyleSet":
        saved = json.loads((folder / "styles.json").read_text(encoding="utf-8"))
        return cls(
            saved["nets"],
            [Word(*word) for word in saved["words"]],
            [Style(**style) for style in saved["styles"]],
            saved["next_id"],
            saved["origin"],
            Settings(**saved["settings"]),
            load_file(folder / "model.safetensors"),
        )


@dataclass(frozen=True)
class Outfits:
    """A row per outfit, sorted by digest."""

    digests: NDArray[np.bytes_]
    theta: NDArray[np.float32]
    said: NDArray[np.uint8]  # a bit per word, packed
    looks: NDArray[np.int8]
    original: NDArray[np.int32]  # these two are those of `Copies`
    rank: NDArray[np.int32]

    @property
    def copies(self) -> Copies:
        return Copies(self.original, self.rank)


@dataclass(frozen=True)
class Fit:
    folder: Path
    style_set: StyleSet
    outfits: Outfits


def _fits(database: Database) -> Path:
    return database.path.parent / "fits"


def current_fit(database: Database) -> Fit | None:
    if not (name := database.setting("fit")):
        return None
    folder = _fits(database) / name
    paths = {field.name: folder / f"{field.name}.npy" for field in fields(Outfits)}
    if not paths["rank"].exists():  # 0.1.0 wrote none, so its copies are yet to be compared
        del paths["rank"]
    arrays = {name: np.asarray(np.load(path, mmap_mode="r")) for name, path in paths.items()}
    arrays.setdefault("rank", Copies.unknown(len(arrays["digests"])).rank)
    return Fit(folder, StyleSet.load(folder), Outfits(**arrays))


def publish(database: Database, style_set: StyleSet, outfits: Outfits, search: bytes) -> None:
    """Write a fit in full, and only then make it the current one, in one step."""
    folder, previous = _fits(database) / uuid.uuid4().hex, database.setting("fit")
    try:
        folder.mkdir(parents=True)
        style_set.save(folder)
        for field in fields(Outfits):
            np.save(folder / f"{field.name}.npy", getattr(outfits, field.name))
        (folder / SEARCH_FILE).write_bytes(search)
        for path in folder.iterdir():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
    except Exception as error:  # safetensors has its own type for a failed write
        shutil.rmtree(folder, ignore_errors=True)
        raise StylekitError(
            f"Could not save the styles: {error}. If the disk is full, free some space and try "
            "again; what was saved before is kept."
        ) from error
    with database.transaction():
        database.set_setting("fit", folder.name)
    # The previous fit stays for a reader that is opening it at this moment.
    for other in folder.parent.iterdir():
        if other.name not in (folder.name, previous):
            shutil.rmtree(other, ignore_errors=True)
