"""Picking the hidden piece of a stylist's outfit from four of its region, on data/outfits.

python -m benchmarks.fill_blank [--dev]

The wrong pieces are drawn by how often they are used, so that popularity tells nothing. The test
fifth is the outfits whose number divides by 5. `--dev` leaves those out, and tests on the next.
"""

import argparse
import itertools
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from benchmarks.common import cache, show, with_interval
from benchmarks.wardrobes import indexed
from stylekit import Collection
from stylekit.compatibility.photos import in_full_view
from stylekit.compatibility.stored import scorer_of, traits_at
from stylekit.completing import Saved, Stylist
from stylekit.core.ranking import Flags, Rows
from stylekit.evaluation.labelled import whole_photo_vectors
from stylekit.locations import datasets
from stylekit.progress import quiet

CHOICES, CHECKED = 4, 100
RIDGES, POWERS = (3, 10, 30, 100), (0.5, 1, 2)  # from which CCA's are chosen

Scores = NDArray[np.floating]
Method = Callable[[Rows], Scores]  # from the rest of an outfit to a score for every product


class Shop:
    """The products with their labelled regions, and the different outfits by number."""

    def __init__(self, is_dev: bool) -> None:
        labels = pd.read_csv(datasets() / "outfits" / "labels.csv")
        self.files, self.regions = labels["file"].tolist(), labels["region"].to_numpy(str)
        table = pd.read_csv(datasets() / "outfits" / "outfits.csv")
        products = table["file"].map({file: n for n, file in enumerate(self.files)})
        distinct = products.groupby(table["outfit"]).agg(frozenset).drop_duplicates()
        self.outfits = {
            number: np.array(sorted(outfit))
            for number, outfit in zip(distinct.index, distinct, strict=True)
            if len(outfit) > 1 and (number % 5 or not is_dev)
        }
        self.uses = np.bincount(np.hstack(list(self.outfits.values())), minlength=len(self.files))

    def wrong_ones(self, outfit: Rows, hidden: int, among: Flags | bool = True) -> Scores:
        """Return each product's weight as a wrong answer."""
        weights = self.uses * ((self.regions == self.regions[hidden]) & among)
        weights[outfit] = 0
        return weights

    def accuracy(
        self,
        method: Method,
        outfits: Sequence[Rows],
        asked: Flags | None = None,
        among: Flags | bool = True,
    ) -> tuple[Scores, Scores]:
        """Return each outfit's expected right answers, and its number of questions.

        Only the products that are `asked` are hidden, and wrong ones come from `among`.
        """
        right, questions = np.zeros((2, len(outfits)))
        for number, outfit in enumerate(outfits):
            for hidden in outfit if asked is None else outfit[asked[outfit]]:
                if not (weights := self.wrong_ones(outfit, hidden, among)).any():
                    continue
                scores = method(outfit[outfit != hidden])
                below = np.average(scores < scores[hidden], weights=weights)
                not_above = np.average(scores <= scores[hidden], weights=weights)
                # The chance of beating three draws, with ties broken at random.
                ties = np.arange(CHOICES)
                right[number] += np.mean(below ** (CHOICES - 1 - ties) * not_above**ties)
                questions[number] += 1
        return right[questions > 0], questions[questions > 0]


def ours(collection: Collection, shop: Shop, outfits: Sequence[Rows]) -> Method:
    """Return `Collection.compatibility`'s order from one matrix, after checking that they agree.

    A photo in which no piece was read comes last.
    """
    book = collection.lookbook()
    pieces, places = book.features.pieces, np.flatnonzero(in_full_view(book.features.pieces))
    rows = book.snapshot.fit.index.find([book.picture_at(file) or "" for file in shop.files])
    shows = (rows[:, None] == pieces.outfits[places]).astype(np.float32)  # (products, pieces)
    traits = traits_at(book, places)
    values = scorer_of(book).pairs(traits, traits).values
    np.fill_diagonal(values, 0)
    totals, counts = shows @ values @ shows.T, shows.sum(1)

    def method(rest: Rows) -> Scores:
        total = totals[np.ix_(rest, rest)].sum() + 2 * totals[rest].sum(0) + totals.diagonal()
        size = counts[rest].sum() + counts
        return np.where(counts > 0, total / (size * (size - 1)).clip(min=1), -np.inf)

    random = np.random.default_rng(0)
    for outfit in [outfit for outfit in outfits if counts[outfit].all()][:CHECKED]:
        hidden, *rest = random.permutation(outfit)
        weights = shop.wrong_ones(outfit, hidden, counts > 0)
        offered = [hidden, *random.choice(len(weights), CHOICES - 1, p=weights / weights.sum())]
        ranked = sorted(offered, key=method(np.array(rest)).__getitem__)
        public = [collection.compatibility([shop.files[n] for n in (*rest, p)]) for p in ranked]
        if np.diff(public).min() < -1e-5:
            raise AssertionError(f"Collection.compatibility ranks {ranked} otherwise: {public}.")
    return method


def summed(pairs: Scores, rest: Rows) -> Scores:
    """Score every product by the sum of its (products, products) values with the rest."""
    return pairs[rest].sum(0)


def centred_vectors(shop: Shop) -> Scores:
    """Return each product's plain SigLIP 2 vector, less its region's mean, at unit length."""
    files = {file: datasets() / "outfits" / "images" / file for file in shop.files}
    vectors = whole_photo_vectors("siglip", files, cache("outfits"), quiet)
    for region in set(shop.regions):
        vectors[shop.regions == region] -= vectors[shop.regions == region].mean(0)
    return normalize(vectors)


def ridge_cca(
    shop: Shop, vectors: Scores, outfits: Sequence[Rows], ridge: float
) -> dict[float, Method]:
    """Fit CCA for each pair of regions. Return a method for each power of the correlations."""
    pairs = np.array([pair for outfit in outfits for pair in itertools.permutations(outfit, 2)])
    cosines = {power: np.zeros((len(vectors), len(vectors)), np.float32) for power in POWERS}
    for regions in itertools.combinations_with_replacement(sorted(set(shop.regions)), 2):
        seen = pairs[(shop.regions[pairs] == regions).all(1)].T
        if seen.shape[1] < 2:
            continue
        first, second = (_whitened(vectors, rows, ridge) for rows in seen)
        covariance = first[seen[0]].T @ second[seen[1]] / seen.shape[1]
        left, correlations, right = np.linalg.svd(covariance, full_matrices=False)
        these, those = (np.flatnonzero(shop.regions == region) for region in regions)
        for power, matrix in cosines.items():
            weights = correlations ** (power / 2)
            block = normalize(first[these] @ left * weights)
            block = block @ normalize(second[those] @ right.T * weights).T
            matrix[np.ix_(these, those)], matrix[np.ix_(those, these)] = block, block.T
    return {power: partial(summed, matrix) for power, matrix in cosines.items()}


def _whitened(vectors: Scores, rows: Rows, ridge: float) -> Scores:
    """Whiten all vectors by the covariance of some rows, plus `ridge` times its mean variance."""
    distinct, uses = np.unique(rows, return_counts=True)
    centred = vectors - vectors[rows].mean(0)
    weighted = centred[distinct] * np.sqrt(uses / len(rows), dtype=np.float32)[:, None]
    _, spreads, axes = np.linalg.svd(weighted, full_matrices=False)
    return centred @ axes.T / np.sqrt(spreads**2 + ridge / vectors.shape[1])


def tuned_cca(shop: Shop, vectors: Scores, outfits: Sequence[Rows]) -> tuple[str, Method]:
    """Choose CCA's ridge and power on a fifth of the outfits, and then fit it on them all."""
    inner = [outfit for number, outfit in enumerate(outfits) if number % 5]
    right = {
        (ridge, power): shop.accuracy(method, outfits[::5])[0].sum()
        for ridge in RIDGES
        for power, method in ridge_cca(shop, vectors, inner, ridge).items()
    }
    ridge, power = max(right, key=right.__getitem__)
    name = f"CCA per pair of regions, learned (ridge {ridge}, power {power})"
    return name, ridge_cca(shop, vectors, outfits, ridge)[power]


def main(is_dev: bool) -> None:
    shop, collection = Shop(is_dev), indexed("outfits")
    every = list(shop.outfits.values())
    tested = [outfit for n, outfit in shop.outfits.items() if n % 5 == int(is_dev)]
    learned = [outfit for n, outfit in shop.outfits.items() if n % 5 != int(is_dev)]
    is_new = ~np.isin(np.arange(len(shop.files)), np.hstack(learned))

    saved, vectors = Saved(Stylist(collection.lookbook())), centred_vectors(shop)
    saved.forget("imported")
    untaught: dict[str, Method] = {
        "Ours, with none of the shop's outfits seen": ours(collection, shop, tested),
        "Cosine of SigLIP 2, each region's mean removed": partial(summed, vectors @ vectors.T),
        "Chance": lambda _: np.zeros(len(shop.files)),
    }
    lines = (f"{n},{shop.files[product]}" for n, o in enumerate(learned) for product in o)
    saved.learn(("outfits.csv", "\n".join(["outfit,file", *lines]).encode()))
    try:
        taught = {f"Ours, after learning {len(learned)}": ours(collection, shop, tested)}
    finally:
        saved.forget("imported")  # other benchmarks use this collection
    taught |= [tuned_cca(shop, vectors, learned)]

    def figure(right: Scores, questions: Scores) -> str:
        return with_interval(lambda r, q: r.sum() / q.sum(), right, questions)

    table = [
        [
            name,
            figure(*shop.accuracy(method, every)) if name in untaught else "",
            figure(*shop.accuracy(method, tested)),
            figure(*shop.accuracy(method, tested, is_new)),
            figure(*shop.accuracy(method, tested, is_new, is_new)),
        ]
        for name, method in (taught | untaught).items()
    ]
    header = [
        "method",
        f"all {len(every)} outfits",
        f"the {len(tested)} held out",
        f"their {is_new[np.hstack(tested)].sum()} blanks of unseen products",
        "the same, among unseen products only",
    ]
    show("Share of blanks filled rightly, with intervals over outfits", header, table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--dev", action="store_true")
    main(parser.parse_args().dev)
