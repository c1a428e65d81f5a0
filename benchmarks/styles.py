"""How good the styles are: the paper's evaluation, mixing, scenery and re-encoded copies.

python -m benchmarks.styles
"""

import io
import itertools
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.common import analyse, cache, show, with_interval
from benchmarks.pictures import backgrounds, pasted
from stylekit.core.analysis import Analysis
from stylekit.core.evidence import Evidence
from stylekit.core.style import Settings
from stylekit.core.vocabulary import GLOBAL_GROUPS, load_vocabulary
from stylekit.evaluation import metrics, presentation, protocol
from stylekit.evaluation.baselines import Vectors, embed, soft_kmeans
from stylekit.evaluation.labelled import Labelled, read_labelled
from stylekit.locations import datasets
from stylekit.photos.thumbnails import jpeg_bytes
from stylekit.progress import quiet
from stylekit.sample import shipped
from stylekit.styles.fitting import fit_styles
from stylekit.styles.recipes import FittedRecipe
from training.ccp import ccp_photos

JOINED_PER_PAIR = 30
SCENERY_STYLES = 12


def intervals(data: Labelled) -> None:
    measures = metrics.average_max_precision, metrics.mutual_information
    rows = [
        [name, *(with_interval(measure, fitted, data.labels) for measure in measures)]
        for name, fitted in protocol.memberships(data, len(data.names), 0).items()
    ]
    show("First seed, with 95% bootstrap intervals", ["method", "avg. max AP", "NMI"], rows)


def joined(
    accepted: NDArray[np.bool_], tops: NDArray[np.int64], ends: NDArray[np.int64]
) -> Evidence:
    """The upper-body words of some outfits on the lower-body words of others. It has no look."""
    words = load_vocabulary().words
    regions = np.array([word.region for word in words])
    mixed = np.where(np.isin(regions, ["outer", "upper"]), accepted[tops], accepted[ends])
    mixed[:, regions == "global"] = 0
    for column, word in enumerate(words):
        if word.region != "global" and word.group in GLOBAL_GROUPS:
            mixed[:, words.index(word._replace(region="global"))] |= mixed[:, column]
    return Evidence(np.packbits(mixed, axis=1), Evidence.empty(len(tops), len(words)).looks)


def synthetic_mixing(data: Labelled) -> None:
    words, random = load_vocabulary().words, np.random.default_rng(0)
    accepted = data.evidence.indicators(len(words))
    whole = np.all(
        [accepted[:, [w.region == r for w in words]].any(1) for r in ("upper", "lower")], 0
    )
    labels = range(len(data.names))
    # Pure outfits are joined too, so that being joined is not what gives a mix away.
    pairs = np.repeat(list(itertools.product(labels, labels)), JOINED_PER_PAIR, axis=0)
    members = [np.flatnonzero(own & whole) for own in data.labels.T]
    tops, ends = np.array([[random.choice(members[label]) for label in pair] for pair in pairs]).T
    outfits, truth = joined(accepted, tops, ends), data.labels[tops] | data.labels[ends]
    scores = defaultdict(list)
    for seed in protocol.SEEDS:
        for name, method in protocol.word_methods(data, len(labels), seed).items():
            styles = metrics.precision_table(method(data.evidence), data.labels).argmax(1)
            mixes, fitted = itertools.combinations(labels, 2), method(outfits)
            scores[name].append(
                np.mean([metrics.mixing_precision(fitted, styles, truth, pair) for pair in mixes])
            )
    rows = [[name, metrics.mean_and_spread(own)] for name, own in scores.items()]
    show(f"Mixing, synthetic (chance is {2 / len(labels) ** 2:.3f})", ["method", "AP"], rows)


def evidence_of(analyses: Sequence[Analysis | None]) -> Evidence:
    found = np.flatnonzero([analysis is not None for analysis in analyses])
    evidence = Evidence.empty(len(analyses), len(load_vocabulary().words))
    evidence[found] = Evidence.of([analysis for analysis in analyses if analysis])
    return evidence


def scenery() -> None:
    photos, scenes = [photo for photo in ccp_photos("test") if photo.has_mask], backgrounds()
    files = [pasted(photo, scene) for photo in photos for scene in scenes]
    evidence, words = evidence_of(analyse(files)), load_vocabulary().words
    rows = np.flatnonzero(evidence.looks.any(1))
    images = [Image.open(io.BytesIO(file)) for file in files]
    whole = np.vstack([embed("siglip", images[i : i + 8]) for i in range(0, len(images), 8)])

    def measure(memberships: Vectors) -> list[float]:
        top = memberships.argmax(1).reshape(len(photos), len(scenes))
        scene = np.tile(np.arange(len(scenes)), len(photos))
        return [
            float((top == top[:, :1]).all(1).mean()),
            float(np.mean([np.bincount(own).max() for own in top]) / len(scenes)),
            float(normalized_mutual_info_score(scene, top.ravel())),
            float(np.bincount(top.ravel()).max() / top.size),
        ]

    runs = defaultdict(list)
    for seed in protocol.SEEDS:
        fitted = fit_styles(evidence, rows, words, Settings(SCENERY_STYLES, seed))
        runs[protocol.OURS].append(measure(fitted.theta(evidence)))
        runs["k-means, SigLIP 2"].append(measure(soft_kmeans(whole, SCENERY_STYLES, seed)(whole)))
    header = ["outfits with one top style on all 4", "photos in their outfit's usual style"]
    show(
        f"{len(photos)} outfits on {len(scenes)} backgrounds, {SCENERY_STYLES} styles, 5 seeds",
        ["method", *header, "NMI with the background", "largest style"],
        [[name, *np.mean(own, axis=0).tolist()] for name, own in runs.items()],
    )


def copies() -> None:
    photos, model = ccp_photos("test"), shipped.model()
    fitted = FittedRecipe.of(model)
    images = (photo.image() for photo in photos)
    smaller = [jpeg_bytes(i.resize((i.width * 3 // 4, i.height * 3 // 4)), 80) for i in images]
    first, second = (
        fitted.theta(evidence_of(analyse(files)))
        for files in ([photo.path for photo in photos], smaller)
    )
    kept = first.argmax(1) == second.argmax(1)
    clear = first.max(1) >= 0.5
    show(
        f"Copies at 75% size and JPEG quality 80, {len(model.styles)} sample styles",
        ["photos", "count", "keep their top style"],
        [
            ["all", len(kept), float(kept.mean())],
            ["half or more in one style", clear.sum(), float(kept[clear].mean())],
        ],
    )


def main() -> None:
    data = read_labelled(datasets() / "styles4", "cpu", quiet, cache("styles4"))
    print(presentation.tables(protocol.evaluate(data)))
    intervals(data)
    synthetic_mixing(data)
    scenery()
    copies()


if __name__ == "__main__":
    main()
