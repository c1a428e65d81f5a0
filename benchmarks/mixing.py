"""The paper's section 4.3, on photos that join the top of one outfit to the bottom of another.

python -m benchmarks.mixing

The paper's 177 web photos of mixed looks cannot be had. Styles are fitted on one set, and
MixRelevance ranks the joined photos for each pair of labels. Clusters get soft memberships in place
of distances.
"""

import io
import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from PIL import Image

from benchmarks.common import analyse, cache, show
from benchmarks.labelled import LabelledCollection
from stylekit.core.analysis import Part
from stylekit.core.fit import Features
from stylekit.evaluation import metrics, protocol
from stylekit.evaluation.baselines import embed, lensed_kmeans, soft_kmeans
from stylekit.evaluation.labelled import read_labelled
from stylekit.locations import datasets
from stylekit.photos.thumbnails import jpeg_bytes
from stylekit.progress import quiet

Halves = tuple[Image.Image, Image.Image]

PAPERS_STYLES, PER_PAIR = 25, 15
WAIST = 90  # pixels, to which every outfit is scaled


def halves_by_label() -> Iterator[list[Halves]]:
    """Of the outfits that have a top, a bottom and shoes, cut where the bottom begins."""
    data = LabelledCollection("styles4")
    for name in data.names:
        found = []
        for outfit in data.outfits(np.flatnonzero((data.labels == name) & data.found)):
            if not (image := data.collection.images.original(outfit)):
                continue
            mask = np.asarray(outfit.analysis.mask(image.size))
            if not all((mask == part).any() for part in (Part.UPPER, Part.LOWER, Part.SHOES)):
                continue
            waist = int(np.quantile(np.nonzero(mask == Part.LOWER)[0], 0.05))
            left, right = np.flatnonzero(mask[waist] >= Part.OUTER)[[0, -1]]
            middle, width = (left + right) / 2, max(10, right - left)
            parts = (
                image.crop((middle - 1.5 * width, top, middle + 1.5 * width, bottom))
                for top, bottom in ((0, waist), (waist, image.height))
            )
            upper, lower = (p.resize((3 * WAIST, 1 + p.height * WAIST // width)) for p in parts)
            found.append((upper, lower))
        yield found


def joined(top: Image.Image, bottom: Image.Image) -> bytes:
    whole = Image.new("RGB", (top.width, top.height + bottom.height))
    whole.paste(top)
    whole.paste(bottom, (0, top.height))
    return jpeg_bytes(whole, 90)


def main() -> None:
    data, random = (
        read_labelled(datasets() / "styles4", "cpu", quiet, cache("styles4")),
        np.random.default_rng(0),
    )
    halves, labels = list(halves_by_label()), range(len(data.names))
    # Pure outfits are joined too, so that being joined is not what gives a mix away.
    pairs = np.repeat(list(itertools.product(labels, labels)), PER_PAIR, axis=0)
    files = [
        joined(
            *(
                halves[label][random.integers(len(halves[label]))][half]
                for half, label in enumerate(pair)
            )
        )
        for pair in pairs
    ]
    truth, mixed = np.eye(len(labels), dtype=bool)[pairs].any(1), Features.of(analyse(files))
    whole = np.vstack([embed("siglip", [Image.open(io.BytesIO(file))]) for file in files])
    scores: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for number, seed in itertools.product((PAPERS_STYLES, len(labels)), protocol.SEEDS):
        runs = {
            name: (method(data.features), method(mixed))
            for name, method in protocol.word_methods(data, number, seed).items()
        }
        plain = soft_kmeans(data.siglip, number, seed)
        lensed = lensed_kmeans(data.features.looks[data.has_outfit], number, seed)
        runs["k-means, SigLIP 2"] = plain(data.siglip), plain(whole)
        runs[protocol.LENSED] = lensed(data.features.looks), lensed(mixed.looks)
        for name, (known, tested) in runs.items():
            styles = metrics.precision_table(known, data.labels).argmax(1)
            each = [
                metrics.mixing_precision(tested, styles, truth, pair)
                for pair in itertools.combinations(labels, 2)
            ]
            scores[name][number].append(float(np.mean(each)))
    show(
        f"Mixing AP on {len(files)} joined photos (chance is {2 / len(labels) ** 2:.3f})",
        ["method", f"{PAPERS_STYLES} styles", f"{len(labels)} styles"],
        [[name, *map(metrics.mean_and_spread, own.values())] for name, own in scores.items()],
    )


if __name__ == "__main__":
    main()
