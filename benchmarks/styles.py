"""How good the styles are: the paper's evaluation, an ablation, half bodies, scenery and copies.

python -m benchmarks.styles
"""

import io
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from unittest import mock

import numpy as np
from PIL import Image
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.common import analyse, cache, show, with_interval
from benchmarks.pictures import backgrounds, pasted, top_of
from stylekit.core.fit import Features
from stylekit.core.looks import pack_looks
from stylekit.core.pieces import Pieces
from stylekit.core.style import Settings
from stylekit.core.vocabulary import load_vocabulary
from stylekit.evaluation import metrics, presentation, protocol
from stylekit.evaluation.baselines import Vectors, embed, lensed_kmeans, soft_kmeans
from stylekit.evaluation.labelled import LabelledSet, read_labelled
from stylekit.locations import datasets
from stylekit.photos.thumbnails import jpeg_bytes
from stylekit.progress import quiet
from stylekit.sample import shipped
from stylekit.styles.fitting import fit_styles
from stylekit.styles.lens import Lens
from stylekit.styles.recipes import FittedRecipe, Recipe
from stylekit.topics.polylda import PolyLDA
from training.ccp import ccp_photos

SCENERY_STYLES = 12


def intervals(data: LabelledSet) -> None:
    measures = metrics.average_max_precision, metrics.mutual_information
    rows = [
        [name, *(with_interval(measure, fitted, data.labels) for measure in measures)]
        for name, fitted in protocol.memberships(data, len(data.names), 0).items()
    ]
    show("First seed, with 95% bootstrap intervals", ["method", "avg. max AP", "NMI"], rows)


def ablation(data: LabelledSet) -> None:
    words, number = load_vocabulary().words, len(data.names)
    rows, whole = np.unique(data.original[data.has_outfit]).astype(np.int64), data.features
    unmasked = Features(whole.word_bits, pack_looks(data.siglip), Pieces.whole(len(whole)))

    def ours(features: Features, seed: int) -> Vectors:
        return fit_styles(features, rows, words, Settings(number, seed)).theta(features)

    def with_other(name: str, stand_in: object, seed: int) -> Vectors:
        with mock.patch(f"stylekit.styles.fitting.{name}", stand_in):
            return ours(whole, seed)

    def attributes_alone(seed: int) -> Vectors:
        counts = Recipe(words, None).counts(whole, np.arange(len(whole)))
        seen = {language: own[rows] for language, own in counts.items()}
        return PolyLDA(number, n_chains=8, random_state=seed).fit(seen).transform(counts)

    methods: dict[str, Callable[[int], Vectors]] = {
        protocol.OURS: partial(ours, whole),
        "without the mask: looks of whole photos": partial(ours, unmasked),
        "without the lens": partial(with_other, "Lens.fit", Lens.plain),
        "without evening its axes": partial(with_other, "reweight_axes", lambda lens, *_: lens),
        "without look words": attributes_alone,
        "without attribute words": partial(ours, replace(whole, word_bits=0 * whole.word_bits)),
        "without pieces": partial(ours, replace(whole, pieces=Pieces.whole(len(whole)))),
        "k-means, whole photos through our lens": lambda seed: lensed_kmeans(
            unmasked.looks, number, seed
        )(unmasked.looks),
    }
    table = []
    for name, method in methods.items():
        runs = [method(seed) for seed in protocol.SEEDS]
        measures = metrics.average_max_precision, metrics.mutual_information
        table.append(
            [
                name,
                *(metrics.mean_and_spread([m(run, data.labels) for run in runs]) for m in measures),
            ]
        )
    show("Ablation", ["method", "avg. max AP", "NMI"], table)


def half_body() -> None:
    photos, model = [photo for photo in ccp_photos("test") if photo.has_mask], shipped.model()
    whole, tops = (
        Features.of(analyse(files))
        for files in ([p.path for p in photos], list(map(top_of, photos)))
    )
    kmeans = lensed_kmeans(shipped.looks(), len(model.styles), 0)
    methods = {
        protocol.OURS: FittedRecipe.of(model).theta,
        protocol.LENSED: lambda own: kmeans(own.looks),
    }
    rows = [
        [name, with_interval(np.mean, method(whole).argmax(1) == method(tops).argmax(1))]
        for name, method in methods.items()
    ]
    show(f"The top 40% of {len(photos)} people", ["method", "has the whole outfit's style"], rows)


def scenery() -> None:
    photos, scenes = [photo for photo in ccp_photos("test") if photo.has_mask], backgrounds()
    files = [pasted(photo, scene) for photo in photos for scene in scenes]
    features, words = Features.of(analyse(files)), load_vocabulary().words
    rows = np.flatnonzero(features.looks.any(1))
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
        fitted = fit_styles(features, rows, words, Settings(SCENERY_STYLES, seed))
        runs[protocol.OURS].append(measure(fitted.theta(features)))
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
        fitted.theta(Features.of(analyse(files)))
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
    print(presentation.format_results(protocol.evaluate(data)))
    intervals(data)
    ablation(data)
    half_body()
    scenery()
    copies()


if __name__ == "__main__":
    main()
