import numpy as np
import pytest

from stylekit.evaluation import metrics
from stylekit.evaluation.baselines import soft_kmeans, soft_spectral

LABELS = np.array([[1, 0], [1, 0], [0, 1], [0, 1], [1, 1]], bool)


def test_each_label_takes_its_best_style():
    memberships = np.array([[0.1, 0.9], [0.2, 0.8], [0.9, 0.1], [0.3, 0.7], [0.5, 0.5]])
    assert metrics.average_max_precision(memberships, LABELS) == pytest.approx(
        ((1 + 1 + 3 / 4) / 3 + 1) / 2
    )


def test_nmi_runs_from_unrelated_to_identical():
    assert metrics.mutual_information(LABELS[:4, ::-1] * 1.0, LABELS[:4]) == pytest.approx(1)
    assert metrics.mutual_information(np.eye(2)[[0, 1, 0, 1]], LABELS[:4]) == pytest.approx(0)


def test_ndcg_worked_by_formula():
    second = 1 / np.log2(3)
    assert metrics.ndcg(np.array([0]), np.array([[2, 4]]), LABELS) == pytest.approx(
        second / (1 + second)
    )


def test_diversity_is_among_results_and_novelty_from_the_query():
    descriptors = np.array([[1.0, 0], [0, 1], [0, 1]])
    assert metrics.diversity_and_novelty(np.array([0]), np.array([[1, 2]]), descriptors) == (0, 1)


def test_mixing_rewards_the_photo_with_both_labels():
    right = LABELS / LABELS.sum(1, keepdims=True)
    assert metrics.mixing_precision(right, np.array([0, 1]), LABELS, (0, 1)) == 1
    assert metrics.mixing_precision(right[::-1], np.array([0, 1]), LABELS, (0, 1)) == pytest.approx(
        0.2
    )


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
def test_the_baselines_find_plain_clusters():
    labels = np.eye(3, dtype=bool).repeat(30, axis=0)
    vectors = labels + np.random.default_rng(0).normal(0, 0.1, labels.shape)
    for memberships in (soft_kmeans(vectors, 3, 0)(vectors), soft_spectral(vectors, 3, 0)):
        assert metrics.average_max_precision(memberships, labels) > 0.99
