"""What is known to be true of each training photo, in the vocabulary's words.

The files in training/labels are model-labelled: a vision-language model read the photos on contact
sheets, and left a cell blank where it was in doubt. "a/b" means that either may be right.
"""

import csv
from collections import defaultdict
from functools import cache
from pathlib import Path

from stylekit.core.vocabulary import ARMS, BODY, Question, load_vocabulary
from training.ccp import CcpPhoto
from training.closet import ClosetPhoto
from training.fashionpedia import FashionpediaPhoto, Labels

Photo = CcpPhoto | FashionpediaPhoto | ClosetPhoto

TOP_HALF = "top half"  # stands for whichever garment covers most of it

_ONE_PIECES = {"dress", "jumpsuit", "dungarees"}
_BOTTOM_TAGS = {"dress", "romper", "skirt", "shorts", "pants", "jeans"}
# The articles that a kind of `closet` may be. Shoes and hats have no finer label there.
ARTICLES_OF_KIND = {
    "t-shirt": {"t-shirt"},
    "polo shirt": {"polo shirt"},
    "tank top": {"tank top"},
    "shirt": {"shirt", "blouse"},
    "long-sleeved top": {"sweater", "sweatshirt"},
    "hoodie": {"hoodie"},
    "blazer": {"blazer"},
    "jacket or coat": {"coat", "trench coat", "parka", "jacket", "biker jacket", "bomber jacket"}
    | {"puffer jacket"},
    "dress": {"dress"},
    "skirt": {"skirt"},
    "shorts": {"shorts"},
    "trousers": {"trousers", "jeans"},
}


def labels_of(photo: Photo) -> Labels:
    """Return a photo's labels by garment. Each is a data set's tag, or "group word"."""
    if isinstance(photo, FashionpediaPhoto):
        return photo.labels()
    return _street_labels(photo) if isinstance(photo, CcpPhoto) else _closet_labels(photo)


def allowed(question: Question, labels: Labels) -> list[bool]:
    """Return, for each answer, whether the labels allow it. None is allowed if they are silent.

    Where a tag and a word disagree, either may be right.
    """
    known = labels.get(question.garment, set())
    articles = {f"{kind}{name}" for name in question.only_on for kind in ("", "article ")}
    if articles and not articles & known:
        known = set()
    named = {answer for answer in question.answers if f"{question.group} {answer}" in known}
    tagged = {word for tag in known for word in question.tags.get(tag, [])}
    return [answer in (named & tagged or named | tagged) for answer in question.answers]


def _note(labels: Labels, garments: str, group: str, cell: str) -> None:
    for garment in garments.split(",") if cell else ():
        labels[garment] |= {f"{group} {word}" for word in cell.split("/")}


def _street_labels(photo: CcpPhoto) -> Labels:
    """Join CCP's tags, which do not say which garment they mean, with the model's labels."""
    row, questions = _table("ccp")[str(photo.number)], load_vocabulary().questions
    tags = photo.tags() if photo.has_tags else set()
    if tags:
        absences = {tag for question in questions for tag in question.tags if tag[:3] == "no "}
        tags |= {tag for tag in absences if tag[3:] not in tags}
    if row["bottom"] or "dress" in tags:  # three in ten of CCP's dresses are plainly skirts
        tags -= _BOTTOM_TAGS
    if row["scarf"]:
        tags = tags - {"scarf", "no scarf"} | {"scarf" if row["scarf"] == "yes" else "no scarf"}
    labels: Labels = defaultdict(set, {question.garment: set(tags) for question in questions})
    if row["outer"] == "none":  # CCP calls a tank top a vest, and a sweater a coat
        labels["outer"].clear()
    _note(labels, "outer", "article", row["outer"])
    _note(labels, "upper", "article", row["top"])
    _note(labels, "lower,dress,hosiery", "article", row["bottom"])
    _note(labels, "shoes", "article", row["shoes"])
    _note(labels, "shoes", "heel", row["heel"])
    _note(labels, "bag", "accessory", row["bag"])
    _note(labels, "upper,dress", "collar", row["collar"])
    _note(labels, ARMS, "sleeve", row["sleeve"])
    _note(labels, "lower,dress", "length", row["length"])
    _note(labels, "lower,dress", "shape", row["shape"])
    _note(labels, TOP_HALF, "pattern", row["pattern"])
    _note(labels, TOP_HALF, "colour", row["top_colour"])
    if row["bottom"] != "leggings":
        _note(labels, "lower,dress", "colour", row["bottom_colour"])
    if row["bottom"]:
        _note(labels, BODY, "layout", "one piece" if row["bottom"] in _ONE_PIECES else "two pieces")
    if row["outer"]:
        _note(labels, BODY, "layers", "no outer" if row["outer"] == "none" else "outer")
    return labels


def _closet_labels(photo: ClosetPhoto) -> Labels:
    """Take the article from the authors' kind, narrowed by the model's label where they agree."""
    row = _table("closet")[photo.file]
    labels: Labels = defaultdict(set)
    for group in ("collar", "length", "shape", "pattern", "colour", "material", "front"):
        _note(labels, photo.region, group, row[group])
    _note(labels, ARMS, "sleeve", row["sleeve"])
    kinds, article = ARTICLES_OF_KIND.get(photo.kind, set()), {row["article"]} - {""}
    group = "accessory" if photo.region == "hat" else "article"
    _note(labels, photo.region, group, "/".join(kinds & article or kinds | article))
    return labels


@cache
def _table(name: str) -> dict[str, dict[str, str]]:
    """Return the rows of a file of labels, by their first cell."""
    with (Path(__file__).with_name("labels") / f"{name}.csv").open(encoding="utf-8") as file:
        return {next(iter(row.values())): row for row in csv.DictReader(file)}
