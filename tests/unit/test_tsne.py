"""The map's t-SNE."""

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist
from sklearn.manifold import trustworthiness

from stylekit import Collection
from stylekit.maps import Map, tsne


def test_the_grid_gives_the_repulsion_of_all_pairs():
    places = (np.random.default_rng(0).normal(0, 6, (400, 2)) @ [1, 1j]).astype(np.complex64)
    gaps = places[:, None] - places
    kernel = 1 / (1 + np.abs(gaps) ** 2)
    exact = (gaps * kernel**2).sum(1) / kernel.sum()
    assert np.linalg.norm(tsne._repulsion(places) - exact) < 0.1 * np.linalg.norm(exact)


@pytest.mark.parametrize("count", [12, 60, 400])
def test_neighbours_stay_near_and_no_point_hides_another(count):
    random = np.random.default_rng(count)
    centres = random.normal(0, 2, (4, 20))
    points = (centres[np.arange(count) % 4] + random.normal(size=(count, 20))).astype(np.float32)
    places = tsne.embed(points)
    assert trustworthiness(points, places, n_neighbors=max(1, count // 20)) > 0.9
    closest = np.sort(pdist(places))[count // 5]
    assert closest > 0.002 * np.ptp(places)


def test_the_fewest_points_lie_apart():
    places = tsne.embed(np.random.default_rng(0).normal(size=(5, 20)).astype(np.float32))
    assert pdist(places).min() > 0.05 * np.ptp(places)


def test_the_sample_comes_with_its_map(home, monkeypatch):
    monkeypatch.setattr(tsne, "embed", None)
    drawn = Map(Collection().lookbook())
    nearest = KDTree(drawn.places).query(drawn.places, 2)[1][:, 1]
    assert (drawn.columns[nearest] == drawn.columns).mean() > 0.9


def test_equal_points_have_places():
    assert np.isfinite(tsne.embed(np.eye(2, dtype=np.float32).repeat(30, axis=0))).all()
