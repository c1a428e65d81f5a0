"""The index of looks and pieces, against exact search."""

import numpy as np
import pytest

from stylekit.core.looks import pack_looks, unpack_looks
from stylekit.core.ranking import RowMask, top_k
from stylekit.index import ivf, nearest
from stylekit.index.nearest import LookSearch, PieceSearch
from stylekit.sample import shipped

COUNT = 12_000


@pytest.fixture(autouse=True)
def small_index(monkeypatch):
    for module in (ivf, nearest):
        monkeypatch.setattr(module, "FEWEST_INDEXED", 3000)
    for name in ("_FEWEST_LOOKS", "_FEWEST_PIECES"):
        monkeypatch.setattr(nearest, name, 3000)
    monkeypatch.setattr(nearest, "_SHORTLIST", 400)
    monkeypatch.setattr(nearest, "_SHARE_OF_LOOKS", 0.4)  # a few cells are coarser than many
    monkeypatch.setattr(ivf, "_PER_CELL", 120)


@pytest.fixture(scope="module")
def looks():
    real, random = unpack_looks(shipped.looks()), np.random.default_rng(0)
    base, one, other = real[random.integers(len(real), size=(3, COUNT))]
    return pack_looks(base + 0.3 * (one - other))


@pytest.mark.parametrize("share", [1, 0.2, 0.01])
def test_looks_are_found_as_by_exact_search_in_an_index_that_has_grown(looks, tmp_path, share):
    LookSearch(looks[:9000], tmp_path)
    search, exact = LookSearch(looks, tmp_path), LookSearch(looks)
    among, hits = RowMask(np.random.default_rng(1).random(COUNT) < share), []
    for query in unpack_looks(shipped.looks()[:40]):
        found = search.nearest(query, 20, among)
        assert among.flags[found].all()
        hits += list(np.isin(exact.nearest(query, 20, among), found))
    assert np.mean(hits) >= 0.95


def test_a_piece_index_is_kept_extended_and_made_again_if_damaged(looks, tmp_path):
    def search(outfits):
        def read(first):
            asked.append(first)
            return (rows := np.arange(first, outfits, 2)), vectors[rows]

        return PieceSearch(outfits, read, tmp_path / "shoes")

    vectors, asked = np.ascontiguousarray(looks[:, :128]), []
    search(10_000), search(10_000), search(COUNT)
    (tmp_path / "shoes").write_bytes((tmp_path / "shoes").read_bytes()[:-1] + b"!")
    query = vectors[-2].astype("f4") - vectors.mean(0, dtype="f4")
    found = search(COUNT).nearest(query, 5, RowMask(np.ones(COUNT, bool)))
    assert asked == [0, 10_000, 0]
    assert found.tolist() == (2 * top_k(vectors[::2] @ query, 5)).tolist()
