"""The Clothing dataset (Grigorev and contributors): garments photographed at home, with kinds."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import Image

from stylekit.locations import datasets


@dataclass(frozen=True)
class ClosetPhoto:
    """One photo of a garment, with the labels of the data set's authors."""

    file: str
    kind: str
    region: str
    owner: str

    @property
    def path(self) -> Path:
        """The photo's file."""
        return datasets() / "closet" / "images" / self.file

    def image(self) -> Image.Image:
        """Decode the photo."""
        return Image.open(self.path).convert("RGB")


@cache
def closet_photos(split: str) -> list[ClosetPhoto]:
    """Return the photos of the `train` or the `test` split."""
    with (datasets() / "closet" / "labels.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == split]
    return [ClosetPhoto(row["file"], row["kind"], row["region"], row["owner"]) for row in rows]
