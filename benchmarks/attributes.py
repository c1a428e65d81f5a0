"""The attribute nets' accuracy, beside prompts on a whole-photo SigLIP 2 vector.

python -m benchmarks.attributes [DEVICE]

The labels of `attributes` have no pink, orange or beige, and teal counts as their cyan. A photo
that we reject counts as an error. Articles, masks, shoes and crops are on CCP's test split, where
DETR picks the crops with no passer-by.
"""

import csv
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.metrics import average_precision_score, balanced_accuracy_score
from sklearn.preprocessing import normalize

from benchmarks.common import analyse, cache, show, with_interval
from benchmarks.pictures import person_free_pictures, top_of
from stylekit.core.analysis import ACCEPTED, Analysis, Part
from stylekit.core.vocabulary import load_vocabulary
from stylekit.evaluation.labelled import whole_photo_vectors
from stylekit.locations import datasets
from stylekit.progress import quiet
from stylekit.vision.text import encode_text
from training.ccp import ccp_photos

Scores = NDArray[np.floating]
Found = Sequence[Analysis | None]
Classes = Mapping[str, Sequence[str]]  # the data set's class -> our words for it

PATTERNS = {
    "pattern_solid": ["plain"],
    "pattern_floral": ["floral"],
    "pattern_graphics": ["graphic"],
    "pattern_plaid": ["plaid"],
    "pattern_spot": ["polka dot"],
    "pattern_stripe": ["horizontal stripe", "vertical stripe"],
}
COLOURS = {
    **{name: [name] for name in ("black", "white", "purple", "yellow")},
    "gray": ["grey"],
    "cyan": ["light blue", "teal"],
    "blue": ["blue", "navy"],
    "brown": ["brown", "camel"],
    "green": ["green", "olive"],
    "red": ["red", "burgundy"],
}
# The set has no pink and no orange, and its workers mostly filed them under these.
WIDER_COLOURS = COLOURS | {"purple": ["purple", "pink"], "yellow": ["yellow", "orange"]}
SLEEVES = {"1": ["sleeveless"], "2": ["short"], "3": ["long"]}
FEWEST_TAGGED = 10
SIGLIP_SCALE = 112.0


def chances(found: Found, regions: Sequence[str], group: str, classes: Classes) -> Scores:
    """(photos, classes): the highest over the regions. A rejected photo has 0 for everything."""
    words = load_vocabulary().words
    table = np.array([a.probabilities if a else np.zeros(len(words)) for a in found], np.float32)
    members = [
        [
            [w[:2] == (region, group) and w.name in names for w in words]
            for names in classes.values()
        ]
        for region in regions
    ]
    return (table @ np.array(members, np.float32).mT).max(0)


def prompted(vectors: Scores, phrases: Sequence[Sequence[str]], rivals: bool = True) -> Scores:
    """The baseline. Like ours, it has each class's bias removed, using CCP's training photos."""
    texts = [encode_text([f"a photo of a person wearing {p}." for p in own]) for own in phrases]
    weights = SIGLIP_SCALE * normalize([own.mean(0) for own in texts])
    usual = baseline_vectors("ccp", [photo.path for photo in ccp_photos("train")[::8]]).mean(0)
    logits = (vectors - usual) @ weights.T
    return softmax(logits, axis=1) if rivals else logits


def phrases_for(group: str, classes: Classes) -> list[list[str]]:
    """The vocabulary's own prompts."""
    questions = (q for q in load_vocabulary().questions if q.group == group)
    words = next(questions).words
    return [[p.format("top") for name in own for p in words[name]] for own in classes.values()]


def baseline_vectors(name: str, paths: Sequence[Path]) -> Scores:
    return whole_photo_vectors("siglip", {path.name: path for path in paths}, cache(name), quiet)


def mean_ap(truth: Scores, scores: Scores) -> float:
    """`truth` is 1, 0, or NaN where the workers disagreed."""
    columns = ((y[y >= 0], s[y >= 0]) for y, s in zip(truth.T, scores.T, strict=True))
    return float(np.mean([average_precision_score(*column) for column in columns]))


def balanced_accuracy(truth: Scores, scores: Scores) -> float:
    known = truth[:, 0] >= 0
    right = truth[known].argmax(1)
    guesses = np.where(scores[known].any(1), scores[known].argmax(1), (right + 1) % 3)
    return float(balanced_accuracy_score(right, guesses))


def precision(truth: Scores, scores: Scores) -> float:
    return float(np.nanmean(truth[scores >= ACCEPTED]))


def recall(truth: Scores, scores: Scores) -> float:
    return float((scores[truth == 1] >= ACCEPTED).mean())


def upper_body_rows(found: Found, labels: list[dict[str, str]], whole: Scores) -> list[list[str]]:
    def yes_or_no(classes: Classes) -> Scores:
        return np.array([[float(row[name] or "nan") - 1 for name in classes] for row in labels])

    def methods(group: str, classes: Classes) -> tuple[Scores, Scores]:
        ours = chances(found, ("outer", "upper"), group, classes)
        return ours, prompted(whole, phrases_for(group, classes))

    lengths = [row["sleevelength"] for row in labels]
    sleeves = np.array([[own == name if own else np.nan for name in SLEEVES] for own in lengths])
    patterns, colours = yes_or_no(PATTERNS), yes_or_no(COLOURS)
    by_pattern, by_sleeve = methods("pattern", PATTERNS), methods("sleeve", SLEEVES)
    among_six = normalize(by_pattern[0], "l1"), by_pattern[1]
    measures = [
        ("pattern mAP", mean_ap, patterns, by_pattern),
        ("pattern mAP, the 6 classes as the only rivals", mean_ap, patterns, among_six),
        ("colour mAP", mean_ap, colours, methods("colour", COLOURS)),
        (
            "colour mAP, pink as purple, orange as yellow",
            mean_ap,
            colours,
            methods("colour", WIDER_COLOURS),
        ),
        ("sleeve length, balanced accuracy", balanced_accuracy, sleeves, by_sleeve),
        ("pattern words shown: precision", precision, patterns, by_pattern),
        ("pattern words shown: recall", recall, patterns, by_pattern),
        ("sleeve words shown: precision", precision, sleeves, by_sleeve),
        ("sleeve words shown: recall", recall, sleeves, by_sleeve),
    ]
    return [
        [name, *(with_interval(measure, truth, scores) for scores in both)]
        for name, measure, truth, both in measures
    ]


def article_row(found: Found, tags: list[set[str]], whole: Scores) -> list[str]:
    classes = {
        tag: words
        for question in load_vocabulary().questions
        for tag, words in question.tags.items()
        if question.group == "article" and sum(tag in own for own in tags) >= FEWEST_TAGGED
    }
    truth = np.array([[tag in own for tag in classes] for own in tags], float)
    ours = chances(found, ("outer", "upper", "lower", "hosiery", "shoes"), "article", classes)
    phrases = [[tag, f"a {tag}"] for tag in classes]
    forms = [prompted(whole, phrases, rivals) for rivals in (True, False)]
    theirs = max(forms, key=lambda scores: mean_ap(truth, scores))
    figures = (with_interval(mean_ap, truth, scores) for scores in (ours, theirs))
    return [f"article mAP, {len(classes)} tags", *figures]


def mean_iou(confusions: Scores) -> float:
    total = confusions.sum(0)
    return float((total.diagonal() / (total.sum(0) + total.sum(1) - total.diagonal())).mean())


def confusion(truth: NDArray[np.uint8], analysis: Analysis | None) -> Scores:
    size = truth.shape[1], truth.shape[0]
    pairs = truth * np.int32(len(Part)) + (np.asarray(analysis.mask(size)) if analysis else 0)
    return np.bincount(pairs.ravel(), minlength=len(Part) ** 2).reshape(len(Part), -1) / 1.0


def share(flags: Sequence[object]) -> str:
    count = sum(map(bool, flags))
    return f"{count / len(flags):.3f} ({count} of {len(flags)})"


def with_shoes(found: Found) -> str:
    shoes = [word.region == "shoes" for word in load_vocabulary().words]
    return share([a and (a.probabilities[shoes] >= ACCEPTED).any() for a in found])


def main(device: str = "cpu") -> None:
    with (datasets() / "attributes" / "labels.csv").open() as file:
        labels = list(csv.DictReader(file))
    paths = [datasets() / "attributes" / "images" / row["file"] for row in labels]
    rows = upper_body_rows(analyse(paths, device), labels, baseline_vectors("attributes", paths))
    photos = [photo for photo in ccp_photos("test") if photo.has_tags]
    paths = [photo.path for photo in photos]
    found, whole = analyse(paths, device), baseline_vectors("ccp", paths)
    rows.append(article_row(found, [photo.tags() for photo in photos], whole))
    show("Words, with 95% bootstrap intervals", ["measure", "Latent Look", "baseline"], rows)

    masked = {photo: own for photo, own in zip(photos, found, strict=True) if photo.has_mask}
    confusions = np.array([confusion(photo.mask(), own) for photo, own in masked.items()])
    crops, samples = person_free_pictures(list(masked))
    wild = sorted((datasets() / "wild" / "images").iterdir())
    rows = [
        ["mIoU, 12 classes, whole photo", with_interval(mean_iou, confusions)],
        ["shoe words, top 40% of a person", with_shoes(analyse(list(map(top_of, masked)), device))],
        ["shoe words, whole photo", with_shoes(found)],
        ["outfits found in wild", share(analyse(wild, device))],
        ["accepted: person-free crops", share(analyse(crops, device))],
        ["accepted: sample images with no person", share(analyse(samples, device))],
    ]
    show("Masks and visibility", ["measure", "Latent Look"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
