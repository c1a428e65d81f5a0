"""Garments with nobody in them, beside one whole-photo SigLIP 2 vector with plain prompts.

python -m benchmarks.garments [--every N] [--split train|test]

The split is that of `closet`, whose training photos the nets have learned from. The shops' sets
have none: their even rows count as `train`, to choose designs on, and their odd rows as `test`.

The baseline is scored with and without each prompt's mean removed, and keeps the higher. It chooses
only among the labels that occur, and we among all our words. Many colours that count as wrong are
the shop's own usage: its "light orange" is a peach that we call pink.
"""

import argparse
import csv
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from benchmarks.attributes import baseline_vectors, share
from benchmarks.common import analyse, show, with_interval
from benchmarks.fashionpedia import said
from stylekit.core.analysis import REGIONS, Analysis
from stylekit.core.outfit import Outfit, pieces_of
from stylekit.core.vocabulary import load_vocabulary
from stylekit.locations import datasets
from stylekit.vision.text import encode_text
from training.labelling import ARTICLES_OF_KIND

Row = dict[str, str]
Flags = NDArray[np.bool_]

PIECE_PROMPTS = {
    "upper": ["a top", "a shirt", "a t-shirt", "a sweater"],
    "outer": ["a jacket", "a coat", "a blazer", "a cardigan"],
    "lower": ["trousers", "jeans", "shorts", "a skirt"],
    "dress": ["a dress"],
    "shoes": ["shoes"],
    "bag": ["a bag"],
    "hat": ["a hat"],
}
LENGTHS = {
    "extra short": "mini",
    "short": "mini",
    "thigh-length": "mini",
    "calf-length": "midi",
    "long": "maxi",
}
NECKLINES = {
    "v-neck": "V",
    "low-cut v-neck": "V",
    "crew neck": "crew",
    "scoop neck": "scoop",
    "square neck": "square",
    "boat neck": "boat",  # which we have no word for
    "off-the-shoulder": "off-shoulder",
}
# Our words that are right for a type of `outfits`, and for a pattern of `dresses`.
TYPES = {name: {name} for name in ("blazer", "boots", "cardigan", "jeans", "jumpsuit", "sandals")}
TYPES |= {name: {name} for name in ("shorts", "skirt", "sweater", "sweatshirt", "t-shirt", "dress")}
TYPES |= {
    "ankle boots": {"boots"},
    "trainers": {"sneakers"},
    "trousers": {"trousers"},
    "trenchcoat": {"trench coat"},
    "puffer coat": {"puffer jacket"},
    "coat": {"coat", "parka", "trench coat"},
    "jacket": {"jacket", "bomber jacket", "biker jacket"},
    "shirt": {"shirt", "blouse"},
    "blouse": {"shirt", "blouse"},
}
PATTERNS = {name: {name} for name in ("plain", "floral", "paisley", "polka dot")}
PATTERNS |= {"checked": {"plaid"}, "striped": {"horizontal stripe", "vertical stripe"}}
# Our colours that are right for the last word of a shop's label.
COLOURS = {
    "black": {"black"},
    "white": {"white"},
    "grey": {"grey"},
    "beige": {"beige", "camel"},
    "brown": {"brown", "camel"},
    "red": {"red", "burgundy"},
    "pink": {"pink"},
    "orange": {"orange"},
    "yellow": {"yellow"},
    "green": {"green", "olive"},
    "khaki": {"olive"},
    "turquoise": {"teal", "light blue"},
    "blue": {"blue", "light blue", "navy"},
    "purple": {"purple"},
}


@dataclass
class Products:
    """Some photos of one data set, with their labels, our analyses and the baseline's vectors."""

    name: str
    rows: list[Row]

    @classmethod
    def read(cls, name: str, split: str, every: int) -> "Products":
        """Take every so many photos of a data set, and of its split if it has splits."""
        with (datasets() / name / "labels.csv").open(encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file) if row.get("split", split) == split]
        if "split" not in rows[0]:
            rows = rows[1::2] if split == "test" else rows[::2]
        return cls(name, rows[::every])

    @cached_property
    def analyses(self) -> list[Analysis | None]:
        """What our nets make of each photo."""
        return analyse([datasets() / self.name / "images" / row["file"] for row in self.rows])

    def all_words(self, group: str) -> list[list[str]]:
        """Return all our words of a group for each photo, the likeliest first."""
        return [said(analysis, REGIONS, group) for analysis in self.analyses]

    def words(self, group: str) -> list[str]:
        """Return our likeliest word of a group for each photo, or "" where we say none."""
        return [next(iter(words), "") for words in self.all_words(group)]

    def prompted(self, prompts: Mapping[str, Sequence[str]]) -> list[list[str]]:
        """Return the baseline's answers, as they come and with each prompt's mean removed."""
        paths = [datasets() / self.name / "images" / row["file"] for row in self.rows]
        texts = [encode_text([f"a photo of {p}." for p in some]) for some in prompts.values()]
        weights = normalize([vectors.mean(0) for vectors in texts])
        logits = baseline_vectors(self.name, paths) @ weights.T
        answers = np.array(list(prompts))
        return [answers[scores.argmax(1)].tolist() for scores in (logits, logits - logits.mean(0))]


def single_piece(analysis: Analysis | None) -> str:
    """Return the one piece that a photo is read as, or "" for none or several."""
    if not analysis:
        return ""
    outfit = Outfit("", analysis, np.ones(1, np.float32), load_vocabulary().words)
    parts = set(pieces_of(outfit).values())
    return parts.pop().name.lower() if len(parts) == 1 else ""


def accuracy(right: Flags, _answered: Flags) -> float:
    """Return the share of photos that got the right answer. No answer is a wrong one."""
    return float(right.mean())


def f1(right: Flags, answered: Flags) -> float:
    """Return the F1 of answers to photos that all have a label."""
    return float(2 * right.sum() / (len(right) + answered.sum()))


def compared(
    title: str,
    measure: Callable[[Flags, Flags], float],
    allowed: Sequence[set[str] | None],
    ours: Sequence[str],
    baselines: Sequence[Sequence[str]],
) -> list[object]:
    """Score us and the best form of the baseline, on the photos that have `allowed` answers."""

    def marks(answers: Sequence[str]) -> tuple[Flags, Flags]:
        pairs = [(answer, right) for answer, right in zip(answers, allowed, strict=True) if right]
        return np.array([a in right for a, right in pairs]), np.array([bool(a) for a, _ in pairs])

    best = max(map(marks, baselines), key=lambda pair: measure(*pair))
    return [title, len(best[0]), *(with_interval(measure, *pair) for pair in (marks(ours), best))]


def piece_row(products: Products) -> list[object]:
    """Score which single piece each photo is read as."""
    allowed = [{row.get("region", "dress")} for row in products.rows]
    ours = list(map(single_piece, products.analyses))
    title = f"The right single piece, in {products.name}"
    return compared(title, accuracy, allowed, ours, products.prompted(PIECE_PROMPTS))


def article_row(closet: Products) -> list[object]:
    """Score the article of each garment."""
    prompts = {name: [name] for name in sorted(set().union(*ARTICLES_OF_KIND.values()))}
    allowed = [ARTICLES_OF_KIND.get(row["kind"]) for row in closet.rows]
    ours, baselines = closet.words("article"), closet.prompted(prompts)
    return compared("The right article, in closet", accuracy, allowed, ours, baselines)


def dress_row(dresses: Products, column: str, group: str, words: Mapping[str, str]) -> list[object]:
    """Score one word of a dress. `words` gives ours for each of the shop's labels."""
    prompt = "a {} dress" if column == "length" else "a dress with a {} neckline"
    prompts = {word: [prompt.format(word)] for word in words.values()}
    allowed = [{words[row[column]]} if row[column] in words else None for row in dresses.rows]
    ours, baselines = dresses.words(group), dresses.prompted(prompts)
    return compared(f"A dress's {column}, F1", f1, allowed, ours, baselines)


def colour_rows(products: Products) -> list[list[object]]:
    """Score the colour of each solid product, and how often we give one."""
    prompts = {name: [f"{name} clothes"] for name in sorted(set().union(*COLOURS.values()))}
    allowed = [
        COLOURS.get(row["colour"].split()[-1]) if row["pattern"] == "solid" else None
        for row in products.rows
    ]
    ours = products.words("colour")
    given = [colour for colour, right in zip(ours, allowed, strict=True) if right]
    return [
        compared("A solid product's colour, F1", f1, allowed, ours, products.prompted(prompts)),
        ["Solid products that get a colour", len(given), share(given), "All"],
    ]


def word_rows(
    products: Products, column: str, group: str, ours: Mapping[str, set[str]]
) -> list[list[object]]:
    """Score each of our words that is the one right answer for a label. `ours` gives those."""
    labels = (ours.get(row[column]) for row in products.rows)
    pairs = [pair for pair in zip(labels, products.words(group), strict=True) if pair[0]]
    rows: list[list[object]] = []
    for word in sorted({word for words in ours.values() if len(words) == 1 for word in words}):
        right = [word in (allowed or ()) for allowed, answer in pairs if answer == word]
        if found := [answer == word for allowed, answer in pairs if allowed == {word}]:
            rows.append([products.name, word, share(right) if right else "", share(found)])
    return rows


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="read one photo in so many")
    parser.add_argument("--split", choices=["train", "test"], default="test")
    options = parser.parse_args()
    closet, outfits, products, dresses = (
        Products.read(name, options.split, options.every)
        for name in ("closet", "outfits", "products", "dresses")
    )
    rows = [
        *map(piece_row, (closet, outfits, products, dresses)),
        article_row(closet),
        dress_row(dresses, "length", "length", LENGTHS),
        dress_row(dresses, "neckline", "collar", NECKLINES),
        *colour_rows(products),
    ]
    show("Garments alone", ["measure", "photos", "Latent Look", "plain prompts"], rows)
    rows = [
        *word_rows(closet, "kind", "article", ARTICLES_OF_KIND),
        *word_rows(outfits, "type", "article", TYPES),
        *word_rows(dresses, "neckline", "collar", {k: {v} for k, v in NECKLINES.items()}),
        *word_rows(dresses, "pattern", "pattern", PATTERNS),
    ]
    show("Each word", ["set", "word", "right, of those said", "found"], rows)


if __name__ == "__main__":
    main()
