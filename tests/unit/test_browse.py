import numpy as np
import pytest

from stylekit.core.ranking import RowMask, top_k
from stylekit.filters.listing import Folders
from stylekit.index.hnsw import StyleSearch
from stylekit.index.reranking import rank_matches
from stylekit.lookbook.mixing import blend_counts, mix_relevance, walk
from stylekit.lookbook.summary import summarise
from tests.support import contents


def thetas(count, styles=6, seed=0, alpha=0.3):
    return np.random.default_rng(seed).dirichlet(np.full(styles, alpha), count).astype(np.float32)


@pytest.mark.parametrize("seed", range(5))
def test_equal_weights_rank_as_the_paper_does(seed):
    theta = thetas(200, seed=seed)
    relevance = mix_relevance(theta, {0: 2, 3: 2, 4: 2})
    np.testing.assert_allclose(relevance, 3 * theta[:, [0, 3, 4]].min(1), rtol=1e-6)


def test_weights_pick_the_outfit_with_those_proportions_and_zero_drops_a_style():
    theta = np.array([[0.8, 0.2, 0], [0.5, 0.5, 0], [1, 0, 0]], np.float32)
    assert mix_relevance(theta, {0: 80, 1: 20}).tolist() == pytest.approx([1, 0.625, 0])
    assert mix_relevance(theta, {0: 1, 1: 0}).tolist() == pytest.approx([0.8, 0.5, 1])
    with pytest.raises(ValueError, match="at least one"):
        mix_relevance(theta, {0: 0, 1: 0})


def test_blends_are_counted_per_pair():
    theta = np.array([[0.5, 0.5, 0], [0.7, 0.3, 0], [0.9, 0, 0.1]], np.float32)
    assert blend_counts(theta).tolist() == [[0, 2, 0], [2, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize("count", [3, 500])
def test_a_walk_goes_one_way_and_repeats_nothing(count):
    theta = thetas(count)
    rows = walk(theta, 1, 4, 8)
    towards = theta[rows, 4] / theta[rows][:, [1, 4]].sum(1)
    assert len(set(rows)) == len(rows) == min(8, count)
    assert (np.diff(towards) >= 0).all()
    assert count < 8 or (towards[0] < 0.05 and towards[-1] > 0.95 and np.diff(towards).max() < 0.3)


def test_slices_are_influence_with_the_minor_styles_together():
    theta = np.array([[0.9, 0.06, 0.02, 0.02], [0.7, 0.26, 0.02, 0.02], [0.2, 0.76, 0.02, 0.02]])
    slices = summarise(theta)
    assert [part.style for part in slices] == [0, 1, None]
    assert [part.share for part in slices] == pytest.approx([0.6, 0.36, 0.04])
    assert [part.members.tolist() for part in slices] == [[0, 1], [2, 1], [0, 1, 2]]
    assert [part.leads for part in slices] == [2, 1, 0]


def test_pies_add_up_and_every_slice_shows_what_gives_it_its_size():
    random = np.random.default_rng(0)
    for seed in range(300):
        count, styles = random.integers((1, 2), (60, 41))
        theta = thetas(count, styles, seed, alpha=random.choice([0.02, 0.1, 1]))
        slices = summarise(theta)
        assert sum(part.percent for part in slices) == 100
        assert sum(part.leads for part in slices) == count
        named = [part.style for part in slices if part.style is not None]
        for part in slices:
            columns = np.setdiff1d(range(styles), named) if part.style is None else [part.style]
            leaders = np.flatnonzero(np.isin(theta.argmax(1), columns))
            assert part.share == pytest.approx(theta[:, columns].sum() / count, abs=1e-5)
            assert abs(part.percent - 100 * part.share) <= 1
            assert part.percent > 0
            assert part.leads == len(leaders)
            assert set(leaders) <= set(part.members)
            assert theta[part.members][:, columns].sum() >= 0.799 * theta[:, columns].sum() > 0


def test_best_breaks_ties_by_place():
    assert top_k(np.array([1, 3, 3, 3, 2]), 2).tolist() == [1, 2]


def every(rows):
    return RowMask(np.ones(len(rows), bool))


@pytest.fixture(scope="module")
def crowded():
    """A fifth of the thetas are identical, and another fifth nearly so."""
    theta = thetas(30_000, 12, alpha=0.1)
    theta[:6000] = theta[0]
    theta[6000:12_000] = theta[6000] * np.random.default_rng(0).normal(1, 1e-4, (6000, 12))
    return theta, StyleSearch.build(theta)


@pytest.mark.parametrize("share_allowed", [1, 0.5, 0.01, 0.0003])
def test_search_agrees_with_exact_search_among_duplicates_and_under_filters(crowded, share_allowed):
    theta, search = crowded
    allowed, hits = np.random.default_rng(1).random(len(theta)) < share_allowed, []
    for query in theta[::300]:
        found, closeness = (
            search.nearest(query, 20, RowMask(allowed)),
            np.sqrt(theta) @ np.sqrt(query),
        )
        assert allowed[found].all()
        assert len(set(found)) == min(20, allowed.sum())
        hits += list(closeness[found] >= np.sort(closeness[allowed])[-len(found)] - 1e-6)
    assert np.mean(hits) >= 0.98


@pytest.mark.parametrize("count", [29_999, 30_000, 40_000])
def test_search_can_return_the_whole_collection(crowded, count):
    theta, search = crowded
    assert len(set(search.nearest(theta[-1], count, every(theta)))) == min(count, len(theta))


def test_a_saved_search_gives_the_same_and_a_damaged_one_is_noticed(crowded, tmp_path):
    theta, search = crowded
    (folder := tmp_path / "Zoë").mkdir()
    search.save(folder)
    loaded = StyleSearch.load(theta, folder)
    np.testing.assert_array_equal(
        loaded.nearest(theta[-1], 20, every(theta)), search.nearest(theta[-1], 20, every(theta))
    )
    for file, saved in contents(folder).items():
        for damaged in (b"", saved[:-8], saved[:5000] + b"rot" + saved[5003:]):
            file.write_bytes(damaged)
            assert StyleSearch.load(theta, folder) is None
        file.write_bytes(saved)


def test_a_saved_search_finds_the_rows_that_came_after_it(crowded, tmp_path):
    theta, search = crowded
    search.save(tmp_path)
    later = thetas(50, 12, seed=1)
    grown = StyleSearch.load(np.vstack([theta, later]), tmp_path)
    assert [grown.nearest(query, 5, every(range(30_050)))[0] for query in later] == list(
        range(30_000, 30_050)
    )
    assert grown.nearest(later[0], 5, RowMask(np.arange(30_050) != 30_000))[0] != 30_000


def test_varied_matches_avoid_repeats_and_alike_ones_ignore_style():
    looks = np.array([[1, 0], [1, 0], [0, 1]], np.float32)
    same_style, same_look = np.float32([0.99, 0.98, 0.95]), np.float32([0.5, 0.9, 0.1])
    assert rank_matches(same_style, same_look, looks, 0, 2).tolist() == [0, 2]
    assert rank_matches(same_style, same_look, looks, 1, 2).tolist() == [1, 0]


def test_a_folders_title_is_as_short_as_tells_it_apart():
    paths = ["clients/Ben", "clients/Ben/2024", "clients/Ben/spring", "clients/Zoe/spring", "2020"]
    folders = Folders(f"{path}/a.jpg" for path in paths)
    titles = ["Ben", "Ben / 2024", "Ben / spring", "Zoe / spring", "2020"]
    assert list(map(folders.title, paths)) == titles
