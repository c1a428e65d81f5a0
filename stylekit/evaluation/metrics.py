"""The measures of the paper's section 4. `labels` is (photos, labels); a photo may have several."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score, normalized_mutual_info_score

Flags = NDArray[np.bool_]
Scores = NDArray[np.floating]


def precision_table(memberships: Scores, labels: Flags) -> Scores:
    """(labels, styles): the AP of each style's membership as a score for each label."""
    return np.array([[average_precision_score(y, s) for s in memberships.T] for y in labels.T])


def average_max_precision(memberships: Scores, labels: Flags) -> float:
    return float(precision_table(memberships, labels).max(1).mean())


def mutual_information(memberships: Scores, labels: Flags) -> float:
    """NMI of top styles and labels. A photo counts once for each of its labels."""
    photos, label = np.nonzero(labels)
    return float(normalized_mutual_info_score(label, memberships.argmax(1)[photos]))


def ndcg(queries: NDArray[np.int64], results: NDArray[np.int64], labels: Flags) -> float:
    """A result is relevant if it shares a label with its query."""
    discounts = 1 / np.log2(np.arange(results.shape[1]) + 2)
    ideals, scores = np.concatenate([[np.nan], discounts.cumsum()]), []
    for query, found in zip(queries, results, strict=True):
        relevant = labels @ labels[query]
        scores.append(relevant[found] @ discounts / ideals[min(len(found), relevant.sum() - 1)])
    return float(np.nanmean(scores))


def diversity_and_novelty(
    queries: NDArray[np.int64], results: NDArray[np.int64], descriptors: Scores
) -> tuple[float, float]:
    """The mean cosine distance among a query's results, and from them to the query."""
    pairs, among, to_query = np.triu_indices(results.shape[1], 1), [], []
    for query, found in zip(queries, results, strict=True):
        among.append((descriptors[found] @ descriptors[found].T)[pairs].mean())
        to_query.append((descriptors[found] @ descriptors[query]).mean())
    return 1 - float(np.mean(among)), 1 - float(np.mean(to_query))


def mixing_precision(
    memberships: Scores, style_of_label: NDArray[np.int64], labels: Flags, pair: tuple[int, int]
) -> float:
    """The AP of MixRelevance for the photos that have both labels of `pair`."""
    relevance = memberships[:, style_of_label[list(pair)]].min(1)
    return float(average_precision_score(labels[:, list(pair)].all(1), relevance))


def mean_and_spread(values: Any) -> dict[str, float]:
    return {"mean": float(np.mean(values)), "sd": float(np.std(values, ddof=1))}
