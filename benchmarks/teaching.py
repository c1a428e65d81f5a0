"""How well styles and words are learned from a name and five photos, and how soon.

python -m benchmarks.teaching
"""

import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score

from benchmarks.common import seconds, show
from benchmarks.labelled import STYLE_SETS, LabelledCollection, Scores
from stylekit import Collection, Teacher
from stylekit.core.looks import unpack_looks
from stylekit.core.vocabulary import Word
from stylekit.evaluation.metrics import mean_and_spread

EXAMPLES, DRAWS = 5, 10
NEW_WORDS = ("deel", "shuka")
# Words that we have, taught again under other names.
DETAILS = {
    ("pattern", "polka dot"): "spots",
    ("pattern", "lace"): "lacework",
    ("material", "fur"): "furry",
    ("material", "sequin"): "sequinned",
    ("article", "shorts"): "short trousers",
    ("accessory", "tie"): "neckwear",
    ("accessory", "backpack"): "rucksack",
    ("accessory", "beanie"): "woolly hat",
}


def styles(set_name: str) -> None:
    data, runs, overlaps = LabelledCollection(set_name), defaultdict(list), []
    teacher = Teacher(data.collection)

    def theta_of(name: str) -> Scores:
        lookbook = data.collection.lookbook()
        style = lookbook.style_called(name)
        assert style
        return lookbook.theta[data.rows, style.column]

    data.collection.fit()
    found = [name for name in data.names if data.collection.lookbook().style_called(name)]
    print(f"\nFound styles have these names, so teaching refines them: {found}")
    for seed in range(DRAWS):
        drawn, scores = data.draw(seed, EXAMPLES), defaultdict(list)
        for name, photos in drawn.items():
            teacher.teach_style(name, data.outfits(photos))
            scores["Latent Look, each style taught alone"].append(theta_of(name))
            data.forget()
        counts = {"Latent Look, names alone": 0} if set_name == "styles4" else {}
        for method, count in (counts | {"Latent Look": EXAMPLES}).items():
            data.forget()
            taught = [teacher.teach_style(n, data.outfits(own[:count])) for n, own in drawn.items()]
            scores[method] = [theta_of(name) for name in drawn]
        for name, style in zip(drawn, taught, strict=True):
            inside = np.isin(data.rows, data.collection.lookbook().gallery(style)) & data.found
            overlaps.append(f1_score(data.labels == name, inside))
        data.forget()
        seen = np.concatenate(list(drawn.values()))
        for kind, vectors in (("", data.looks), (", through our lens", data.lensed)):
            centred = vectors - vectors[data.found].mean(0)
            scores[f"Mean of the examples{kind}"] = [
                centred @ centred[own].mean(0) for own in drawn.values()
            ]
            probe = LogisticRegression().fit(centred[seen], data.labels[seen])
            scores[f"Linear probe{kind}"] = list(probe.predict_proba(centred).T)
        for method, own in scores.items():
            each = (data.precision(name, s, [seen]) for name, s in zip(drawn, own, strict=True))
            runs[method].append(np.mean(list(each)))
    rows = [[method, mean_and_spread(own)] for method, own in runs.items()]
    show(f"{set_name}, {DRAWS} draws of {EXAMPLES} examples each", ["method", "mean AP"], rows)
    print(f"\nF1 of the taught galleries: {np.mean(overlaps):.3f}")


def words() -> None:
    data, rows = LabelledCollection("world"), []
    centred = data.looks - data.looks[data.found].mean(0)
    for name in NEW_WORDS:
        runs = []
        for photos in (data.draw(seed, EXAMPLES)[name] for seed in range(DRAWS)):
            word = Teacher(data.collection).teach_word(name, data.outfits(photos))
            lookbook, rest = (
                data.collection.lookbook(),
                np.delete(np.arange(len(data.rows)), photos),
            )
            column = lookbook.words.index(word)
            ours = np.array([lookbook.outfit(r).analysis.probabilities[column] for r in data.rows])
            said, truth = (
                (lookbook.has_word(word)[data.rows] & data.found)[rest],
                data.labels[rest] == name,
            )
            both = (
                data.precision(name, s, [photos]) for s in (ours, centred @ centred[photos].mean(0))
            )
            runs.append([*both, truth[said].mean(), said[truth].mean()])
            data.forget()
        rows.append([name, *map(mean_and_spread, np.transpose(runs))])
    header = ["word", "AP", "AP of the examples' mean", "precision", "recall"]
    show(f"world, {DRAWS} draws of {EXAMPLES} examples", header, rows)


def details() -> None:
    street, means = Collection(), {}
    lookbook, random = street.lookbook(), np.random.default_rng(0)
    centred = unpack_looks(lookbook.looks) - unpack_looks(lookbook.looks).mean(0)
    for ours, name in DETAILS.items():
        truth, runs = lookbook.has_word(Word("global", *ours)), []
        for _ in range(3):
            shown = random.choice(np.flatnonzero(truth), EXAMPLES, False)
            word = Teacher(street).teach_word(name, list(map(lookbook.outfit, shown)))
            taught, rest = street.lookbook(), np.delete(np.arange(len(truth)), shown)
            scores = (
                taught.scheme.word_edits.probes[word].scorer(lookbook.looks),
                centred @ centred[shown].mean(0),
            )
            said = taught.has_word(word)[rest]
            right = (said & truth[rest]).sum()
            both = (average_precision_score(truth[rest], own[rest]) for own in scores)
            runs.append([*both, right / max(1, said.sum()), right / truth[rest].sum()])
            Teacher(street).undo()
        means[name] = np.mean(runs, 0)
    means["mean"] = np.mean(list(means.values()), 0)
    rows = [[name, *own.tolist()] for name, own in means.items()]
    header = ["word", "AP", "AP of the examples' mean", "precision", "recall"]
    show("Details in the sample, against the nets' own words", header, rows)


def speed(home: Path) -> None:
    os.environ["STYLEKIT_HOME"] = str(home)
    street = Collection()
    lookbook = street.lookbook()
    paths = [lookbook.paths(row)[0] for row in lookbook.gallery(lookbook.by_share[0])[:EXAMPLES]]
    options = [word for path in paths for word in ("--example", path)]

    def in_the_app(name: str) -> None:
        style = Teacher(street).teach_style(name, paths)
        street.lookbook().tiles(street.lookbook().gallery(style)[:24])

    def command(name: str) -> None:
        line = [sys.executable, "-m", "stylekit", "teach", street.name, name, *options]
        subprocess.run(line, check=True, capture_output=True)

    rows = [
        ["in Python, a listed name, the first time", seconds(in_the_app, "Techwear")],
        ["in Python, another name, the first time", seconds(in_the_app, "Gallery opening")],
        ["in Python, another name, later", seconds(in_the_app, "Sunday lunch")],
        ["the command, a listed name", seconds(command, "Preppy")],
        ["the command, another name", seconds(command, "Art school")],
    ]
    show("From teaching to the gallery, on the sample", ["", "seconds"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        speed(Path(scratch))
        details()
    for labelled in STYLE_SETS:
        styles(labelled)
    words()
