"""Section 4 of the paper: discovery (tables 1 and 2), retrieval (figure 8) and mixing (table 3)."""

import itertools
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from stylekit.core.fit import Features
from stylekit.core.looks import unpack_looks
from stylekit.core.ranking import top_k
from stylekit.core.style import MOST_STYLES, Settings
from stylekit.core.vocabulary import load_vocabulary
from stylekit.errors import StylekitError
from stylekit.evaluation import metrics
from stylekit.evaluation.baselines import Vectors, lensed_kmeans, soft_kmeans, soft_spectral
from stylekit.evaluation.labelled import LabelledSet
from stylekit.index.reranking import DEFAULT_ALIKE, rank_matches
from stylekit.lookbook.topics import Phi, fitted_phi
from stylekit.progress import Progress, quiet
from stylekit.styles.fitting import fit_styles, paper_sampler
from stylekit.styles.recipes import Recipe

OURS, PAPER, MONO = "Latent Look", "PolyLDA, paper's recipe", "MonoLDA"
LENSED = "k-means, our look vector through our lens"
SEEDS = range(5)
DISSIMILARITY = (
    "the mean of two cosine distances, between ResNet-50 vectors and between attribute "
    "indicators; the paper learned its own over such descriptors, from human triplets"
)

_RESULTS = 10
_MAX_QUERIES = 2000
_POOL = 100
_MIN_MIXED = 3


def indicators(features: Features) -> Vectors:
    """Return each outfit's accepted words as a unit vector, (outfits, words)."""
    return normalize(features.indicators(len(load_vocabulary().words)).astype(np.float32))


@dataclass(frozen=True)
class TopicModel:
    """A fitted topic model: its mixtures for any features, and each topic's words."""

    theta: Callable[[Features], Vectors]
    topics: list[Phi]


def topic_models(data: LabelledSet, n_styles: int, seed: int) -> dict[str, TopicModel]:
    """Fit our recipe, the paper's and MonoLDA, and return them by name."""
    words, rows = load_vocabulary().words, data.distinct
    paper = Recipe(words, None)

    def polylingual(recipe: str) -> TopicModel:
        fitted = fit_styles(data.features, rows, words, Settings(n_styles, seed, recipe))
        topics = [fitted_phi(fitted.lda.phi_, words, k) for k in range(n_styles)]
        return TopicModel(fitted.theta, topics)

    def one_language(features: Features) -> dict[str, Any]:
        counts = paper.counts(features, np.arange(len(features)))
        return {"all": sparse.hstack(list(counts.values()))}

    mono = paper_sampler(n_styles, seed).fit(one_language(data.features[rows]))
    read = [word for region in paper.languages for word in words if word.region == region]
    return {
        OURS: polylingual("default"),
        PAPER: polylingual("paper"),
        MONO: TopicModel(
            lambda features: mono.transform(one_language(features)),
            [dict(zip(read, topic, strict=True)) for topic in mono.phi_["all"].tolist()],
        ),
    }


def word_methods(
    data: LabelledSet, n_styles: int, seed: int
) -> dict[str, Callable[[Features], Vectors]]:
    """Fit the methods that read words, and return each as a function to memberships."""
    kmeans = soft_kmeans(indicators(data.features), n_styles, seed)
    return {name: model.theta for name, model in topic_models(data, n_styles, seed).items()} | {
        "k-means, attribute indicators": lambda features: kmeans(indicators(features)),
    }


def memberships(data: LabelledSet, n_styles: int, seed: int) -> dict[str, Vectors]:
    """Fit every method, and return its memberships, (photos, styles), by its name."""
    packed = data.features.looks
    methods, looks = word_methods(data, n_styles, seed), unpack_looks(packed)
    return {name: method(data.features) for name, method in methods.items()} | {
        "k-means, ResNet-50": soft_kmeans(data.resnet, n_styles, seed)(data.resnet),
        "k-means, SigLIP 2": soft_kmeans(data.siglip, n_styles, seed)(data.siglip),
        "spectral, SigLIP 2": soft_spectral(data.siglip, n_styles, seed),
        "k-means, our look vector": soft_kmeans(looks, n_styles, seed)(looks),
        LENSED: lensed_kmeans(packed[data.has_outfit], n_styles, seed)(packed),
    }


def evaluate(
    data: LabelledSet, n_styles: int | None = None, progress: Progress = quiet
) -> dict[str, Any]:
    """Score every method on discovery, retrieval and mixing, and return results fit for JSON.

    By default there are as many styles as labels.
    """
    n_styles = n_styles or len(data.names)
    most = min(MOST_STYLES, int(data.has_outfit.sum()) // 3)
    if n_styles > most:
        raise StylekitError(f"These photos are enough for {most} styles at most. Pass --styles.")
    runs = defaultdict(list)
    for seed in SEEDS:
        progress("Fitting every method", seed, len(SEEDS))
        for name, membership in memberships(data, n_styles, seed).items():
            runs[name].append(membership)

    def over_seeds(measure: Callable[..., float], name: str) -> dict[str, float]:
        return metrics.mean_and_spread([measure(run, data.labels) for run in runs[name]])

    progress("Scoring", 0, 1)
    return {
        "photos": len(data.labels),
        "no_outfit": int((~data.has_outfit).sum()),
        "unreadable": dict(data.unreadable),
        "labels": data.names,
        "styles": n_styles,
        "seeds": len(SEEDS),
        "discovery": {
            name: {
                "avg_max_ap": over_seeds(metrics.average_max_precision, name),
                "nmi": over_seeds(metrics.mutual_information, name),
            }
            for name in runs
        },
        "dissimilarity": DISSIMILARITY,
        "retrieval": _retrieval(data, {name: by_seed[0] for name, by_seed in runs.items()}),
        "mixing": _mixing(data, runs),
    }


def _retrieval(data: LabelledSet, fitted: dict[str, Vectors]) -> dict[str, dict[str, float]]:
    """Return each ranking method's NDCG, diversity and novelty, given fitted memberships."""
    queries = np.random.default_rng(0).permutation(len(data.labels))[:_MAX_QUERIES]
    accepted, looks = indicators(data.features), unpack_looks(data.features.looks)
    descriptors, roots = np.hstack([data.resnet, accepted]) / np.sqrt(2), np.sqrt(fitted[OURS])

    def nearest(vectors: Vectors, query: int, count: int = _RESULTS) -> NDArray[np.int64]:
        others = np.flatnonzero(data.original != data.original[query])
        return others[top_k((vectors @ vectors[query])[others], count)]

    def reranked(alike: float, query: int) -> NDArray[np.int64]:
        pool = np.union1d(nearest(roots, query, _POOL), nearest(looks, query, _POOL))
        same_style, same_look = roots[pool] @ roots[query], looks[pool] @ looks[query]
        return pool[rank_matches(same_style, same_look, looks[pool], alike, _RESULTS)]

    rankers = {
        OURS: partial(reranked, DEFAULT_ALIKE),
        f"{OURS}, most varied": partial(reranked, 0.0),
        f"{OURS}, most alike": partial(reranked, 1.0),
        **{name: partial(nearest, np.sqrt(fitted[name])) for name in fitted if "LDA" in name},
        "attribute indicators": partial(nearest, accepted),
        "ResNet-50": partial(nearest, data.resnet),
        "SigLIP 2": partial(nearest, data.siglip),
    }
    scores = {}
    for name, rank in rankers.items():
        results = np.array([rank(query) for query in queries])
        diversity, novelty = metrics.diversity_and_novelty(queries, results, descriptors)
        ndcg = metrics.ndcg(queries, results, data.labels)
        scores[name] = {"ndcg": ndcg, "diversity": diversity, "novelty": novelty}
    return scores


def _mixing(data: LabelledSet, runs: dict[str, list[Vectors]]) -> dict[str, dict[str, Any]]:
    """Return each method's mixing AP for each pair of labels that enough photos share.

    A label's style is its best by AP.
    """
    pairs = itertools.combinations(range(len(data.names)), 2)
    mixed = [pair for pair in pairs if data.labels[:, list(pair)].all(1).sum() >= _MIN_MIXED]
    if not mixed:
        return {}
    table: dict[str, dict[str, Any]] = defaultdict(dict)
    for name, by_seed in runs.items():
        fits = [(run, metrics.precision_table(run, data.labels).argmax(1)) for run in by_seed]
        for pair in mixed:
            scores = [metrics.mixing_precision(*fit, data.labels, pair) for fit in fits]
            table[name][" + ".join(data.names[i] for i in pair)] = metrics.mean_and_spread(scores)
    return dict(table)
