"""Fashionpedia (Jia et al., 2020): photos, splits, and its annotators' labels in our words."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import Image

from stylekit.core.analysis import Box
from stylekit.locations import datasets

Labels = dict[str, set[str]]  # garment -> "group word", any of which may be right

_GARMENT_OF = {
    **dict.fromkeys(["jacket", "coat", "cardigan", "vest", "cape"], "outer"),
    **dict.fromkeys(["top, t-shirt, sweatshirt", "shirt, blouse", "sweater"], "upper"),
    **dict.fromkeys(["dress", "jumpsuit"], "dress"),
    **dict.fromkeys(["pants", "skirt", "shorts"], "lower"),
}
_FIT = {
    "tight (fit)": "fitted",
    "regular (fit)": "neither",
    "loose (fit)": "neither",
    "oversized": "neither",
}
_LONG = (
    "mini (length)",
    "above-the-knee (length)",
    "knee (length)",
    "below the knee (length)",
    "midi",
)
_PATTERN = {
    "plain (pattern)": "plain", "floral": "floral", "check": "plaid", "dot": "polka dot",
    "stripe": "horizontal stripe/vertical stripe", "geometric": "geometric", "paisley": "paisley",
    "cartoon": "graphic", "letters, numbers": "graphic", "camouflage": "camouflage",
    "leopard": "leopard", "cheetah": "leopard", "zebra": "zebra",
}  # fmt: skip
# For a garment and a group, the first of these attributes or categories that it has gives its word.
_WORDS = {
    ("outer", "article"): {
        "blazer": "blazer", "puffer (jacket)": "puffer jacket",
        "puffer (coat)": "puffer jacket", "biker (jacket)": "biker jacket",
        "bomber (jacket)": "bomber jacket",
        "trench (coat)": "trench coat", "parka": "parka", "jacket": "jacket/puffer jacket",
        "coat": "coat/parka/puffer jacket", "cardigan": "cardigan", "vest": "vest", "cape": "cape",
    },
    ("upper", "article"): {
        "hoodie": "hoodie", "crop (top)": "crop top",
        "tank (top)": "tank top", "camisole": "tank top",
        "classic (t-shirt)": "t-shirt", "polo (shirt)": "polo shirt",
        "shirt, blouse": "shirt/blouse", "sweater": "sweater",
    },
    ("lower", "article"): {
        "jeans": "jeans", "pants": "trousers", "skirt": "skirt", "shorts": "shorts",
    },
    ("dress", "article"): {"dress": "dress", "jumpsuit": "jumpsuit/dungarees"},
    ("outer", "length"): {
        "above-the-hip (length)": "short", "hip (length)": "short", **dict.fromkeys(_LONG, "long"),
    },
    ("upper", "shape"): _FIT,
    **{(garment, "pattern"): _PATTERN for garment in ("outer", "upper", "dress", "lower")},
}  # fmt: skip
_LEGS = {"wide leg": "wide-leg", "baggy": "wide-leg", "bootcut": "flared", "bell bottom": "flared",
         "tight (fit)": "skinny", "straight": "straight"}  # fmt: skip
# For the necklines that have no answer.
_NECKS = {"straight across (neck)": "straight", "boat (neck)": "boat", "halter (neck)": "halter",
          "oval (neck)": "crew/scoop", "shirt (collar)": "shirt",
          "regular (collar)": "shirt"}  # fmt: skip


@dataclass(frozen=True)
class FashionpediaPhoto:
    file: str

    @property
    def path(self) -> Path:
        return datasets() / "fashionpedia" / "images" / self.file

    @property
    def answers(self) -> dict[str, str]:
        """As the data set's README defines them. Those with no single answer are left out."""
        return {key: value for key, value in _answers().get(self.file, {}).items() if value}

    def image(self) -> Image.Image:
        return Image.open(self.path).convert("RGB")

    def garment(self, name: str) -> set[str]:
        """The category and attributes of its one `outer`, `upper`, `dress` or `lower`."""
        found = [own for category, own in self._boxes() if _GARMENT_OF.get(category) == name]
        return found[0] if len(found) == 1 and "leggings" not in found[0] else set()

    def garment_boxes(self) -> list[tuple[str, Box]]:
        return [
            (_GARMENT_OF[row["category"]], Box(*(float(row[side]) for side in Box._fields)))
            for row in _rows()[self.file]
            if row["category"] in _GARMENT_OF
        ]

    def kind(self, name: str) -> str | None:
        """A garment's category with its nicknames, such as "pants jeans", where they are known."""
        own = self.garment(name)
        return (
            " ".join(sorted(own & (set(_GARMENT_OF) | _nicknames())))
            if own and "?" not in own
            else None
        )

    def labels(self) -> Labels:
        labels: Labels = defaultdict(set)
        answers = self.answers

        def note(garments: str, group: str, words: str | None) -> None:
            for garment in garments.split() if words else ():
                labels[garment] |= {f"{group} {word}" for word in str(words).split("/")}

        for (garment, group), table in _WORDS.items():
            note(garment, group, _first(table, self.garment(garment)))
        if "pants" in self.garment("lower"):
            note("lower", "shape", _first(_LEGS, self.garment("lower")))
        necks = {a for category, own in self._boxes() if category == "neckline" for a in own}
        if not self.garment("outer"):
            necks |= {a for category, own in self._boxes() if category == "collar" for a in own}
        note("upper dress", "collar", answers.get("collar") or _first(_NECKS, necks))
        if "shirt, blouse" in self.garment("upper") and "collar" in dict(self._boxes()):
            note("upper", "collar", "shirt")  # beside the neckline that its open collar makes
        note("lower dress", "length", answers.get("length"))
        note("lower dress", "shape", answers.get("shape"))
        note("arms", "sleeve", answers.get("sleeve"))
        if bool(self.garment("dress")) != bool(self.garment("lower")):
            note("body", "layout", "one piece" if self.garment("dress") else "two pieces")
        categories = {category for category, _ in self._boxes()}
        garments = {_GARMENT_OF.get(category) for category in categories}
        if garments & {"outer", "upper", "dress"}:
            note("body", "layers", "outer" if "outer" in garments else "no outer")
        labels["outfit"] = {"no " * (name not in categories) + name for name in ("belt", "scarf")}
        return labels

    def _boxes(self) -> list[tuple[str, set[str]]]:
        """Each one's category, and that together with its attributes."""
        rows = _rows()[self.file]
        return [(row["category"], {row["category"], *row["attributes"].split("|")}) for row in rows]


def fashionpedia_photos(*splits: str) -> list[FashionpediaPhoto]:
    """The photos of these splits: `train` or `test`."""
    return [
        FashionpediaPhoto(file)
        for file, rows in sorted(_rows().items())
        if rows[0]["split"] in splits
    ]


def _first(table: dict[str, str], attributes: set[str]) -> str | None:
    return next((word for attribute, word in table.items() if attribute in attributes), None)


def _table(name: str) -> list[dict[str, str]]:
    with (datasets() / "fashionpedia" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@cache
def _nicknames() -> set[str]:
    return {row["name"] for row in _table("attributes.csv") if row["supercategory"] == "nickname"}


@cache
def _answers() -> dict[str, dict[str, str]]:
    return {row["file"]: row for row in _table("answers.csv")}


@cache
def _rows() -> dict[str, list[dict[str, str]]]:
    by_file = defaultdict(list)
    for row in _table("garments.csv"):
        by_file[row["file"]].append(row)
    return by_file
