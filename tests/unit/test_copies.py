"""Near copies."""

import numpy as np

from stylekit.copies.neighbours import earlier_neighbours


def test_the_nearest_earlier_points_are_found_exactly():
    points = np.random.default_rng(0).normal(size=(8900, 16)).astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    points = (127 * points).round().astype(np.int8)
    found = dict(earlier_neighbours(points, 8300))
    assert list(found) == list(range(8300, 8900))
    for place, near in found.items():
        products = points[:place].astype(int) @ points[place]
        np.testing.assert_array_equal(products[near], np.sort(products)[:-7:-1])
