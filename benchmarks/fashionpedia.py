"""Words and pieces against Fashionpedia's annotators, on its test split.

python -m benchmarks.fashionpedia [--cross-validate]

With --cross-validate, the training split is read by the probes that `training.words` fitted without
each fold. Choose designs on that.

Cross-validation flatters us a little: designs and thresholds were chosen on that split, and the
parser has seen its boxes. Only photos with an answer count. The baseline always answers, from a
whole-photo SigLIP 2 vector, prompts and the training split's priors. A piece's kind is its category
and nicknames, and it is looked for in both splits, though the article probes learned from one.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.preprocessing import normalize

from benchmarks.attributes import baseline_vectors, prompted
from benchmarks.common import analyse, show, with_interval
from stylekit.core.analysis import ACCEPTED, Analysis
from stylekit.core.vocabulary import load_vocabulary
from training.fashionpedia import FashionpediaPhoto, fashionpedia_photos
from training.held_out import held_out_worn
from training.labelling import allowed

Found = Sequence[Analysis | None]
Photos = Sequence[FashionpediaPhoto]
Pairs = NDArray[np.str_]  # (photos, 2): the answer and what was said, either of which may be ""

QUESTIONS = {
    "lower": (("lower",), "article"),
    "pattern": (("lower",), "pattern"),
    "collar": (("upper",), "collar"),
    "sleeve": (("outer", "upper"), "sleeve"),
    "length": (("lower",), "length"),
    "shape": (("lower",), "shape"),
}
THEIR_WORD = {
    "jeans": "trousers",
    "dungarees": "jumpsuit",
    "horizontal stripe": "stripe",
    "vertical stripe": "stripe",
}
PROMPTS = {
    "lower": "{}",
    "pattern": "{} clothes",
    "collar": "a {} neckline",
    "sleeve": "{} sleeves",
    "length": "a {} skirt or dress",
    "shape": "a {} skirt or dress",
}
NEIGHBOURS = 5


def said(analysis: Analysis | None, regions: Sequence[str], group: str) -> list[str]:
    """The likeliest first."""
    chances = zip(analysis.probabilities, load_vocabulary().words, strict=True) if analysis else ()
    accepted = sorted(pair for pair in chances if pair[0] >= ACCEPTED)[::-1]
    return [word.name for _, word in accepted if word.region in regions and word.group == group]


def precision(pairs: Pairs) -> float:
    spoken = pairs[(pairs != "").all(1)]
    return float((spoken[:, 0] == spoken[:, 1]).mean())


def recall(pairs: Pairs) -> float:
    known = pairs[pairs[:, 0] != ""]
    return float((known[:, 0] == known[:, 1]).mean())


def f1(pairs: Pairs) -> float:
    return 2 / (1 / precision(pairs) + 1 / recall(pairs))


def six_questions(photos: Photos, found: Found) -> None:
    whole = baseline_vectors("fashionpedia", [photo.path for photo in photos])
    ours, theirs = {}, {}
    for question, where in QUESTIONS.items():
        truth = [photo.answers.get(question, "") for photo in photos]
        first = (next(iter(said(analysis, *where)), "") for analysis in found)
        ours[question] = np.array([truth, [THEIR_WORD.get(word, word) for word in first]]).T
        answers = np.array(sorted(set(truth) - {""}))
        logits = prompted(
            whole, [[PROMPTS[question].format(answer)] for answer in answers], rivals=False
        )
        usual = Counter(photo.answers.get(question) for photo in fashionpedia_photos("train"))
        belief = softmax(logits + np.log([usual[answer] for answer in answers]), axis=1)
        theirs[question] = np.array([truth, answers[belief.argmax(1)]]).T
    rows: list[list[Any]] = [
        [q, precision(own), recall(own), with_interval(f1, own), f1(theirs[q])]
        for q, own in ours.items()
    ]
    mean_f1 = with_interval(lambda *each: fmean(map(f1, each)), *ours.values())
    means = [fmean(row[column] for row in rows) for column in (1, 2, 4)]
    rows.append(["mean", *means[:2], mean_f1, means[2]])
    show("Six questions", ["", "precision", "recall", "F1", "F1 of SigLIP 2 prompts"], rows)
    for name in ("belt", "scarf"):
        truth = [photo.answers.get(name, "").replace("yes", name) for photo in photos]
        ours[name] = np.array(
            [truth, [name * (name in said(a, ["global"], "accessory")) for a in found]]
        ).T
    rows = [
        [
            question,
            word,
            share(pairs[pairs[:, 1] == word], word),
            share(pairs[pairs[:, 0] == word], word),
        ]
        for question, every in ours.items()
        for pairs in [every[every[:, 0] != ""]]
        for word in sorted(set(pairs.ravel().tolist()) - {"", "no"})
    ]
    show("Each word", ["question", "word", "precision", "recall"], rows)


def share(pairs: Pairs, word: str) -> str:
    right = (pairs == word).all(1).sum()
    return f"{right / len(pairs):.2f} ({right} of {len(pairs)})" if len(pairs) else ""


def other_groups(photos: Photos, found: Found) -> None:
    """Every question for which the annotators' attributes allow an answer."""
    counts: dict[str, NDArray[np.int64]] = defaultdict(lambda: np.zeros(3, int))
    for question in (
        q for q in load_vocabulary().questions if q.garment in ("outer", "upper", "lower")
    ):
        title = " ".join([question.garment, question.group, *question.only_on[:1]])
        for photo, analysis in zip(photos, found, strict=True):
            if true := set(np.compress(allowed(question, photo.labels()), list(question.answers))):
                words = [
                    w
                    for w in said(analysis, question.regions, question.group)
                    if w in question.words
                ]
                counts[title] += [
                    bool(true & set(words)),
                    bool(words),
                    bool(true & set(question.words)),
                ]
    rows = [
        [title, f"{right} of {spoken}", f"{right} of {known}"]
        for title, (right, spoken, known) in counts.items()
    ]
    show("By garment", ["question", "right, of those said", "found, of those known"], rows)


def pieces(photos: Photos, found: Found, split: str) -> None:
    """Let each garment of a split look for its kind among those of all the photos."""
    rows = []
    for region in ("outer", "lower"):
        have = [
            (p, a)
            for p, a in zip(photos, found, strict=True)
            if a and region in a.pieces and p.kind(region)
        ]
        kinds = np.array([photo.kind(region) for photo, _ in have])
        asks = np.array([photo.answers["split"] == split for photo, _ in have])
        asks &= (kinds[:, None] == kinds).sum(1) > NEIGHBOURS
        row = [region, f"{asks.sum()} among {len(have)}"]
        for vectors in ([a.pieces[region] for _, a in have], [a.look for _, a in have]):
            unit = normalize(np.array(vectors, np.float32))
            nearest = np.argsort(2 * np.eye(len(unit)) - unit @ unit.T)[:, :NEIGHBOURS]
            row.append(with_interval(np.mean, (kinds[nearest] == kinds[:, None]).mean(1)[asks]))
        rows.append(row)
    show(
        "Same-kind precision at 5",
        ["region", "queries", "the piece's vector", "the look vector"],
        rows,
    )


def main() -> None:
    if "--cross-validate" in sys.argv:
        train, held_out = fashionpedia_photos("train"), held_out_worn(FashionpediaPhoto)
        found = [held_out[photo] for photo in train]
        six_questions(train, found)
        other_groups(train, found)
        pieces(train, found, "train")
        return
    test, train = fashionpedia_photos("test"), fashionpedia_photos("train")
    found = analyse([photo.path for photo in test])
    six_questions(test, found)
    other_groups(test, found)
    train = [photo for photo in train if photo.kind("outer") or photo.kind("lower")]
    pieces([*test, *train], [*found, *analyse([photo.path for photo in train])], "test")


if __name__ == "__main__":
    main()
