"""The sampler beside tomotopy and MALLET at the paper's scale, and whole fits up to a million.

python -m benchmarks.sampler PATH/TO/mallet
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import tomotopy
from scipy import sparse

from benchmarks.common import peak_gigabytes, seconds, show
from benchmarks.synthetic import ALPHA, BETA, STYLES, planted_collection, planted_outfits
from stylekit import Collection, PolyLDA
from stylekit.topics.corpus import Corpus, CountMatrices

OUTFITS, HELD_OUT, SWEEPS = 108_145, 10_000, 200


def documents(counts: CountMatrices) -> list[list[str]]:
    corpus = Corpus.from_counts(counts)
    return [words.astype(str).tolist() for words in np.split(corpus.words, corpus.starts[1:-1])]


def held_out_likelihood(model: PolyLDA, counts: CountMatrices) -> float:
    """Per token: half of each outfit's words give theta, which predicts the other half."""
    random, dense = np.random.default_rng(0), {key: own.toarray() for key, own in counts.items()}
    seen = {language: random.binomial(own, 0.5) for language, own in dense.items()}
    unseen = np.hstack([dense[language] - seen[language] for language in dense])
    predicted = model.transform(seen) @ np.hstack(list(model.phi_.values()))
    return float((unseen * np.log(predicted)).sum() / unseen.sum())


def run_tomotopy(counts: CountMatrices, threads: int) -> float:
    model = tomotopy.LDAModel(k=STYLES, alpha=ALPHA, eta=BETA, seed=0)
    for words in documents(counts):
        model.add_doc(words)
    model.train(0, workers=threads)
    return seconds(lambda: model.train(SWEEPS, workers=threads))


def run_mallet(mallet: str, counts: CountMatrices, folder: Path) -> tuple[float, PolyLDA]:
    """It is given the true priors. Loading and saving are not counted in its time."""

    def call(*arguments: object) -> None:
        subprocess.run([mallet, *map(str, arguments)], check=True, capture_output=True)

    for language, own in counts.items():
        lines = (f"{i} x {' '.join(words)}\n" for i, words in enumerate(documents({language: own})))
        (text := folder / f"{language}.txt").write_text("".join(lines))
        call(
            "import-file",
            "--input",
            text,
            "--output",
            folder / language,
            "--keep-sequence",
            "--token-regex",
            r"\S+",
        )

    def train(sweeps: int) -> None:
        call(
            "run", "cc.mallet.topics.PolylingualTopicModel",
            "--language-inputs", *(folder / language for language in counts),
            "--num-topics", STYLES, "--num-iterations", sweeps, "--random-seed", 1,
            "--alpha", STYLES * ALPHA, "--beta", BETA, "--show-topics-interval", 0,
            "--output-state", folder / "state.gz",
        )  # fmt: skip

    overhead = seconds(train, 0)
    spent = seconds(train, SWEEPS) - overhead
    languages, words, styles = np.loadtxt(folder / "state.gz", int, usecols=(1, 4, 5), unpack=True)
    model = PolyLDA(STYLES)
    model.alpha_, model.phi_ = np.full(STYLES, ALPHA, np.float32), {}
    for number, (language, own) in enumerate(counts.items()):
        cells = styles[languages == number], words[languages == number]
        table = (
            sparse.coo_array((np.ones(len(cells[0])), cells), (STYLES, own.shape[1])).toarray()
            + BETA
        )
        model.phi_[language] = (table / table.sum(1, keepdims=True)).astype(np.float32)
    return spent, model


def whole_fit(name: str) -> tuple[float, float, int]:
    collection = Collection(name)
    return seconds(collection.fit), peak_gigabytes(), len(collection.lookbook().styles)


def main(mallet: str, folder: Path) -> None:
    planted = planted_outfits(OUTFITS + HELD_OUT).counts
    counts = {language: own[:OUTFITS] for language, own in planted.items()}
    held_out = {language: own[OUTFITS:] for language, own in planted.items()}
    millions = SWEEPS * sum(own.sum() for own in counts.values()) / 1e6
    PolyLDA(STYLES, 2).fit_transform(held_out)  # compiles, which happens once per machine
    rows = []

    def record(name: str, threads: int, spent: float, model: PolyLDA | None) -> None:
        likelihood = f"{held_out_likelihood(model, held_out):.4f}" if model else "not comparable"
        rows.append([name, threads, f"{spent:.1f}", f"{millions / spent:.1f}", likelihood])

    for threads in (1, 2):
        model = PolyLDA(STYLES, SWEEPS, n_jobs=threads)
        record("PolyLDA, one chain", threads, seconds(model.fit, counts), model)
        record("tomotopy LDA", threads, run_tomotopy(counts, threads), None)
    model = PolyLDA(STYLES, SWEEPS, n_chains=8)
    record("PolyLDA, best of 8 on a subsample first", 2, seconds(model.fit, counts), model)
    record("MALLET PolylingualTopicModel", 1, *run_mallet(mallet, counts, folder))
    header = ["sampler", "threads", "seconds", "million tokens/s", "held-out log likelihood"]
    show(f"{OUTFITS:,} outfits, 30 words each, {STYLES} styles, {SWEEPS} sweeps", header, rows)

    os.environ["STYLEKIT_HOME"] = str(folder)
    fits = []
    for size in (OUTFITS, 1_000_000):
        planted_collection(str(size), size)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            spent, peak, styles = fresh.submit(whole_fit, str(size)).result()
        fits.append([f"{size:,}", f"{spent:.0f}", f"{peak:.2f}", styles])
    title = "`stylekit fit` with defaults, from reading the store to publishing the search index"
    show(title, ["outfits", "seconds", "peak GB", "styles chosen"], fits)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
