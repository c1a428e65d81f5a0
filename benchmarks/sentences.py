"""Search by sentence against whole-photo SigLIP 2, judged by Fashionpedia's and CCP's labels.

python -m benchmarks.sentences [test|train]

Neither set labels colours, so no sentence has one. The baselines get the best of five prompts for
each column, and the intervals are over sentences.
"""

import csv
import os
import sys
import tomllib
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.common import cache, show, with_interval
from stylekit import Collection
from stylekit.core.looks import unpack_looks
from stylekit.core.ranking import top_k
from stylekit.evaluation.baselines import embed
from stylekit.locations import datasets
from stylekit.photos.decoding import decode
from stylekit.vision.analyser import get_analyser
from training.ccp import ccp_photos

AT = 10
PROMPTS = ("{}", "a photo of {}.", "a photo of a person wearing {}.", "an outfit: {}.")

Labels = dict[str, set[str]]  # by path. "length=" says that the length is known.


def fashionpedia_labels(split: str) -> Labels:
    labels: Labels = {}
    with (datasets() / "fashionpedia/answers.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row.pop("split") == split:
                name = row.pop("file")
                labels[name] = {f"{q}={end}" for q, a in row.items() if a for end in (a, "")}
    with (datasets() / "fashionpedia/garments.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            labels.get(row["file"], set()).add(row["category"].partition(",")[0])
    return labels


def ccp_labels(split: str) -> Labels:
    return {photo.path.name: photo.tags() for photo in ccp_photos(split) if photo.has_tags}


def truth(asked: str, labels: set[str]) -> bool | None:
    """None where the answer turns on a question that the labels leave open."""
    verdicts = []
    for clause in asked.split():
        either = clause.lstrip("-").split("|")
        is_known = all(own[: own.find("=") + 1] in {"", *labels} for own in either)
        has = bool(labels & set(either))
        verdicts.append(has != clause.startswith("-") if has or is_known else None)
    return False if False in verdicts else None if None in verdicts else True


def whole_photos(name: str, files: list[Path]) -> NDArray[np.float32]:
    if not (path := cache("sentences") / f"{name} {len(files)}.npy").exists():
        np.save(path, np.vstack([embed("siglip", [decode(file).image]) for file in files]))
    return np.load(path)


def precisions(
    name: str, collection: Collection, labels: Labels, sentences: dict[str, str]
) -> list[dict[str, float]]:
    """For each sentence that at least ten photos meet. A photo with no outfit is never ours."""
    book = collection.lookbook()
    assert collection.folder
    paths = [file.path for file in collection.export() if Path(file.path).name in labels]
    rows = book.snapshot.fit.index.find([book.picture_at(path) or "" for path in paths])
    vectors = {
        "Whole-photo SigLIP 2": whole_photos(name, [collection.folder / path for path in paths]),
        "SigLIP 2 on the clothes alone": unpack_looks(book.looks[rows]) * (rows >= 0)[:, None],
    }
    found = []
    for text, asked in sentences.items():
        verdicts = [truth(asked, labels[Path(path).name]) for path in paths]
        judged, right = np.array([v is not None for v in verdicts]), np.array(verdicts, bool)
        if right.sum() < AT:
            continue
        # Every method ranks only the photos that can be judged.
        listed = "".join(f"{path},yes\n" for path, own in zip(paths, judged, strict=True) if own)
        collection.attach_table(("judged", f"photo,judged\n{listed}".encode()))
        hits = collection.search(text, where="judged=yes")[:AT]
        own = {
            "denies": float("-" in asked),
            "Ours": sum(right[paths.index(h.path)] for h in hits) / AT,
        }
        texts = get_analyser().encode_text([prompt.format(text) for prompt in PROMPTS])
        for method, seen in vectors.items():
            for prompt, vector in zip((*PROMPTS, "mean"), (*texts, texts.mean(0)), strict=True):
                own[f"{method}: {prompt}"] = right[judged][top_k(seen[judged] @ vector, AT)].mean()
        found.append(own)
    collection.detach_table()
    return found


def main(split: str = "test") -> None:
    os.environ["STYLEKIT_HOME"] = str(cache("collections"))
    sentences = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    runway = Collection.from_folder(datasets() / "fashionpedia")
    found = precisions(
        "fashionpedia", runway, fashionpedia_labels(split), sentences["fashionpedia"]
    )
    found += precisions("ccp", Collection(), ccp_labels(split), sentences["ccp"])
    scores = {key: np.array([own[key] for own in found]) for key in found[0]}
    denies = scores.pop("denies") > 0
    groups = {"all": denies | True, "with a negation": denies, "without": ~denies}
    methods = defaultdict(list)
    for key, own in scores.items():
        methods[key.partition(":")[0]].append(own)
    # Each column has the baseline's best prompt for it.
    tops = {
        m: [max((own[g] for own in each), key=np.mean) for g in groups.values()]
        for m, each in methods.items()
    }
    tops["Our lead over whole photos"] = list(
        map(np.subtract, tops["Ours"], tops["Whole-photo SigLIP 2"])
    )
    show(
        f"Precision at {AT}, on the {split} splits",
        ["method", *(f"{name} ({group.sum()})" for name, group in groups.items())],
        [[method, *(with_interval(np.mean, own) for own in each)] for method, each in tops.items()],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
