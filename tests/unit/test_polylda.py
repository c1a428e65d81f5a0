import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.special import gammaln
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

from benchmarks.planted import plant
from stylekit import PolyLDA
from stylekit.topics import chain, polylda
from stylekit.topics.chain import Chain
from stylekit.topics.corpus import Corpus

LANGUAGES = {"upper": (40, 12), "lower": (30, 8), "shoes": (10, 2)}


@pytest.fixture(scope="module")
def planted():
    return plant(1500, np.array([0.3, 0.15, 0.1, 0.1, 0.05]), LANGUAGES, beta=0.1)


@pytest.fixture(scope="module")
def model(planted):
    return PolyLDA(5, n_chains=3).fit(planted.counts)


def matched(model, planted):
    """The found style for each planted one, and their total variation distances."""
    apart = np.abs(planted.phi["upper"][:, None] - model.phi_["upper"]).sum(2) / 2
    order = linear_sum_assignment(apart)[1]
    return order, [np.abs(model.phi_[k][order] - phi).sum(1) / 2 for k, phi in planted.phi.items()]


def log_joint(tokens, styles, alpha, beta, sizes):
    """log p(words, styles), straight from the model's definition."""

    def dirichlet_multinomial(counts, prior):
        whole = gammaln(prior.sum()) - gammaln(prior.sum() + counts.sum())
        return whole + (gammaln(prior + counts) - gammaln(prior)).sum()

    by_outfit = np.zeros((2, len(alpha)))
    by_word = [np.zeros((len(alpha), size)) for size in sizes]
    for (outfit, language, word), style in zip(tokens, styles, strict=True):
        by_outfit[outfit, style] += 1
        by_word[language][style, word] += 1
    return sum(dirichlet_multinomial(row, alpha) for row in by_outfit) + sum(
        dirichlet_multinomial(row, np.full(len(row), prior))
        for table, prior in zip(by_word, beta, strict=True)
        for row in table
    )


@pytest.mark.parametrize("alpha", [[0.4, 1.1], [0.3, 0.9, 0.5]])
def test_samples_follow_the_enumerated_posterior(alpha):
    alpha, beta = np.array(alpha), np.array([0.3, 0.8])
    corpus = Corpus.from_counts({"upper": [[2, 0], [0, 1]], "lower": [[0, 0, 1], [0, 0, 1]]})
    tokens = [(0, 0, 0), (0, 0, 0), (0, 1, 2), (1, 0, 1), (1, 1, 2)]
    states = list(itertools.product(range(len(alpha)), repeat=len(tokens)))
    exact = np.exp([log_joint(tokens, state, alpha, beta, (2, 3)) for state in states])
    sampler, seen = Chain(corpus, alpha, beta, np.random.default_rng(0)), Counter()
    for _ in range(12_000):
        sampler.sweep()
        seen[tuple(sampler.styles.tolist())] += 1
    sampled = np.array([seen[state] for state in states]) / seen.total()
    assert np.abs(sampled - exact / exact.sum()).sum() / 2 < 0.0041 * len(states) ** 0.5 + 0.004
    assert sampler.log_likelihood() == pytest.approx(
        log_joint(tokens, sampler.styles, alpha, beta, (2, 3))
    )


def test_recovers_planted_styles_mixtures_and_priors(model, planted):
    order, distances = matched(model, planted)
    assert np.max(distances) < 0.12
    assert (
        np.corrcoef(model.transform(planted.counts)[:, order].ravel(), planted.theta.ravel())[0, 1]
        > 0.95
    )
    assert model.alpha_[order] == pytest.approx([0.3, 0.15, 0.1, 0.1, 0.05], rel=0.25)
    assert model.beta_["upper"] == pytest.approx(0.1, rel=0.6)


def test_one_language_is_plain_lda(planted):
    mono = PolyLDA(5, n_chains=3).fit({"upper": planted.counts["upper"]})
    apart = np.abs(planted.phi["upper"][:, None] - mono.phi_["upper"]).sum(2) / 2
    assert apart.min(1).max() < 0.12


def test_shards_and_subsampled_chains_recover_them_on_any_number_of_threads(planted, monkeypatch):
    monkeypatch.setattr(chain, "_TOKENS_PER_SHARD", 4000)
    monkeypatch.setattr(polylda, "_TRIAL_OUTFITS", 500)
    one, three = (PolyLDA(5, n_chains=4, n_jobs=jobs).fit(planted.counts) for jobs in (1, 3))
    assert np.max(matched(one, planted)[1]) < 0.12
    np.testing.assert_array_equal(one.phi_["lower"], three.phi_["lower"])


def test_the_seed_decides_and_the_matrix_format_does_not(planted):
    dense = {
        language: counts.toarray().astype(float) for language, counts in planted.counts.items()
    }
    first, again, other = (
        PolyLDA(5, 20, random_state=seed).fit(counts).phi_["upper"]
        for seed, counts in ((1, planted.counts), (1, dense), (2, planted.counts))
    )
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


@pytest.mark.parametrize("n_styles", [1, 16, 17, 40])
def test_counts_stay_true_at_every_vector_width(planted, n_styles):
    corpus = Corpus.from_counts(planted.counts)
    sampler = Chain(corpus, np.full(n_styles, 0.1), np.full(3, 0.1), np.random.default_rng(0))
    for _ in range(3):
        sampler.sweep()
    recount = np.zeros((80, n_styles))
    np.add.at(recount, (corpus.words, sampler.styles), 1)
    np.testing.assert_array_equal(sampler.word_counts, recount)
    assert recount.sum(0).min() > 0


def test_an_outfits_theta_does_not_depend_on_the_others(model, planted):
    together = model.transform(planted.counts)
    alone = model.transform({language: counts[[7]] for language, counts in planted.counts.items()})
    np.testing.assert_array_equal(alone[0], together[7])
    np.testing.assert_allclose(together.sum(1), 1, rtol=1e-5)


def test_no_words_give_the_prior(model):
    theta = model.transform({"upper": sparse.csr_array((1, 40))})
    np.testing.assert_allclose(theta[0], model.alpha_ / model.alpha_.sum(), rtol=1e-5)


def test_fixed_priors_stay_fixed(planted):
    fixed = PolyLDA(5, 30, alpha=0.5, learn_priors=False).fit(planted.counts)
    assert set(fixed.alpha_) == {0.5}
    assert set(fixed.beta_.values()) == {0.01}


@pytest.mark.parametrize(
    "counts",
    [
        {},
        {"a": [[1, -1]]},
        {"a": [[0.5]]},
        {"a": [[np.nan]]},
        {"a": [[0]]},
        {"a": [[1]], "b": [[1], [1]]},
    ],
)
def test_bad_counts_are_refused(counts):
    with pytest.raises(ValueError, match=r"language|counts|no words"):
        PolyLDA(2).fit(counts)


def test_transform_refuses_another_vocabulary(model):
    with pytest.raises(ValueError, match="Expected the languages"):
        model.transform({"upper": np.ones((1, 41))})


def test_counts_stay_exact_past_what_a_float_can_count():
    corpus = Corpus.from_counts({"upper": np.tile([[41, 1]], (420_000, 1))})
    styles = np.zeros(len(corpus.words), np.uint8)
    sampler = Chain(corpus, np.array([50, 0.5]), np.ones(1), np.random.default_rng(0), styles)
    for _ in range(2):
        sampler.sweep()
    recount = np.bincount(2 * corpus.words + sampler.styles).reshape(2, 2)
    assert recount[0, 0] > 2**24
    np.testing.assert_array_equal(sampler.word_counts, recount)


def test_a_grid_search_over_a_sparse_matrix_finds_the_planted_number(planted):
    sizes = {language: counts.shape[1] for language, counts in planted.counts.items()}
    matrix = sparse.hstack(list(planted.counts.values()), "csr")[:900]
    model = PolyLDA(n_sweeps=60, n_chains=2, languages=sizes)
    search = GridSearchCV(model, {"n_styles": [1, 2, 5, 40]}, cv=2).fit(matrix)
    assert search.best_params_ == {"n_styles": 5}
    assert clone(search.best_estimator_).get_params() == model.get_params() | {"n_styles": 5}
    assert 1 < search.best_estimator_.perplexity(matrix) < max(sizes.values())
    by_language = {language: counts[:900] for language, counts in planted.counts.items()}
    np.testing.assert_array_equal(search.transform(matrix), search.transform(by_language))


def test_a_saved_model_loads_without_pickle_and_gives_the_same(planted, tmp_path):
    model = PolyLDA(np.int64(3), 20).fit(planted.counts)
    model.save(tmp_path / "model")
    loaded = PolyLDA.load(tmp_path / "model")
    assert (loaded.get_params(), loaded.beta_) == (model.get_params(), model.beta_)
    assert loaded.score(planted.counts) == model.score(planted.counts)
    with pytest.raises(NotFittedError):
        clone(loaded).transform(planted.counts)


@pytest.fixture(scope="module")
def frames(planted):
    return {
        language: pd.DataFrame(counts[:200].toarray()).add_prefix(language)
        for language, counts in planted.counts.items()
    }


def quick_phi(counts, **settings):
    return PolyLDA(3, 10, **settings).fit(counts).components_


@pytest.mark.parametrize(
    ("n_jobs", "threads"),
    [(None, 1), (-1, joblib.cpu_count()), (-2, max(1, joblib.cpu_count() - 1)), (-9999, 1)],
)
def test_n_jobs_counts_as_in_scikit_learn(frames, n_jobs, threads, monkeypatch):
    expected, pools = PolyLDA(3, 10).fit_transform(frames), []
    monkeypatch.setattr(
        polylda, "ThreadPoolExecutor", lambda size: pools.append(size) or ThreadPoolExecutor(size)
    )
    np.testing.assert_array_equal(PolyLDA(3, 10, n_jobs=n_jobs).fit_transform(frames), expected)
    assert set(pools) == {threads}
    with pytest.raises(ValueError, match="n_jobs"):
        quick_phi(frames, n_jobs=0)


@pytest.mark.parametrize("make", [np.random.RandomState, np.random.default_rng])
def test_a_random_state_is_drawn_from_and_does_not_stop_a_save(frames, make, tmp_path):
    model = PolyLDA(3, 10, n_chains=2, random_state=make(1))
    first = model.fit(frames).components_
    np.testing.assert_array_equal(first, quick_phi(frames, n_chains=2, random_state=make(1)))
    assert not np.allclose(first, model.fit(frames).components_)
    model.save(tmp_path / "model")
    assert PolyLDA.load(tmp_path / "model").score(frames) == model.score(frames)


def test_no_seed_follows_numpys_global_state(frames):
    np.random.seed(1)
    first, second = (quick_phi(frames, random_state=None) for _ in range(2))
    np.random.seed(1)
    np.testing.assert_array_equal(quick_phi(frames, random_state=None), first)
    assert not np.allclose(first, second)


@pytest.mark.parametrize("fit_on_one_frame", [False, True])
def test_columns_must_be_those_of_the_fit_even_after_loading(frames, fit_on_one_frame, tmp_path):
    whole = pd.concat(frames.values(), axis=1)
    fitted = PolyLDA(3, 10, languages={name: frame.shape[1] for name, frame in frames.items()})
    fitted.fit(whole if fit_on_one_frame else frames).save(tmp_path / "model")
    for model in fitted, PolyLDA.load(tmp_path / "model"):
        assert model.feature_names_in_.tolist() == whole.columns.tolist()
        np.testing.assert_array_equal(model.transform(whole), model.transform(frames))
        reordered = frames["lower"].iloc[:, ::-1]
        for counts in whole.iloc[:, ::-1], frames | {"lower": reordered}, {"lower": reordered}:
            for method in model.transform, model.score, model.perplexity:
                with pytest.raises(ValueError, match="feature names of"):
                    method(counts)
        with pytest.raises(ValueError, match=r"'shoes'.*\['clogs'\].*\['shoes3'\]"):
            model.transform({"shoes": frames["shoes"].rename(columns={"shoes3": "clogs"})})
        np.testing.assert_array_equal(
            model.transform({"lower": reordered[model.word_names_["lower"]]}),
            model.transform({"lower": frames["lower"]}),
        )


def test_names_on_one_side_only_warn_and_a_new_fit_forgets_them(frames):
    model = PolyLDA(3, 10).fit(frame := frames["upper"])
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        model.transform(frame.to_numpy())
    assert not hasattr(model.fit(frame.to_numpy()), "feature_names_in_")
    with pytest.warns(UserWarning, match="fitted without feature names"):
        model.transform(frame)


def test_frames_whose_rows_differ_in_order_are_refused(frames):
    with pytest.raises(ValueError, match="same index"):
        quick_phi(frames | {"lower": frames["lower"].iloc[::-1]})


@pytest.mark.parametrize("dtype", ["Int64", "int64[pyarrow]", pd.SparseDtype(int, 0)])
def test_a_frames_number_type_does_not_matter(frames, dtype):
    frame = frames["upper"]
    np.testing.assert_array_equal(quick_phi(frame.astype(dtype)), quick_phi(frame.to_numpy()))
