"""The measures of section 4 of "Learning the Latent Look" (Hsiao and Grauman, 2017).

`memberships` is (photos, styles). `labels` is (photos, labels), and a photo may have several.
`queries` is (queries,) and `results` is (queries, ranks), both of photos' rows.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score, normalized_mutual_info_score

Labels = NDArray[np.bool_]
Scores = NDArray[np.floating]


def precision_table(memberships: Scores, labels: Labels) -> Scores:
    """Return the AP of each style's membership as a score for each label, (labels, styles)."""
    return np.array([[average_precision_score(y, s) for s in memberships.T] for y in labels.T])


def average_max_precision(memberships: Scores, labels: Labels) -> float:
    """Return the mean over the labels of the average precision (AP) of each one's best style."""
    return float(precision_table(memberships, labels).max(1).mean())


def mutual_information(memberships: Scores, labels: Labels) -> float:
    """Return the NMI of top styles and labels. A photo counts once for each of its labels."""
    photos, label = np.nonzero(labels)
    return float(normalized_mutual_info_score(label, memberships.argmax(1)[photos]))


def ndcg(queries: NDArray[np.int64], results: NDArray[np.int64], labels: Labels) -> float:
    """Return the mean NDCG, where a result is relevant if it shares a label with its query."""
    discounts = 1 / np.log2(np.arange(results.shape[1]) + 2)
    ideals, scores = np.concatenate([[np.nan], discounts.cumsum()]), []
    for query, retrieved in zip(queries, results, strict=True):
        relevant = labels @ labels[query]
        ideal = ideals[min(len(retrieved), relevant.sum() - 1)]
        scores.append(relevant[retrieved] @ discounts / ideal)
    return float(np.nanmean(scores))


def diversity_and_novelty(
    queries: NDArray[np.int64], results: NDArray[np.int64], descriptors: Scores
) -> tuple[float, float]:
    """Return the mean cosine distance among a query's results, and from them to the query.

    `descriptors` is (photos, dimensions), with rows of unit length.
    """
    pairs, among, to_query = np.triu_indices(results.shape[1], 1), [], []
    for query, retrieved in zip(queries, results, strict=True):
        among.append((descriptors[retrieved] @ descriptors[retrieved].T)[pairs].mean())
        to_query.append((descriptors[retrieved] @ descriptors[query]).mean())
    return 1 - float(np.mean(among)), 1 - float(np.mean(to_query))


def mixing_precision(
    memberships: Scores, style_of_label: NDArray[np.int64], labels: Labels, pair: tuple[int, int]
) -> float:
    """Return the AP with which a mix of two styles finds the photos that have both their labels.

    Photos are ranked by the lesser of their two memberships, the paper's MixRelevance.
    `style_of_label` is (labels,), and gives the style that stands for each.
    """
    relevance = memberships[:, style_of_label[list(pair)]].min(1)
    return float(average_precision_score(labels[:, list(pair)].all(1), relevance))


def mean_and_spread(values: Any) -> dict[str, float]:
    """Return the `mean` and the sample standard deviation, `sd`."""
    return {"mean": float(np.mean(values)), "sd": float(np.std(values, ddof=1))}
