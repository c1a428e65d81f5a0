"""How long findings take at 100,000 outfits, and how often chance alone is called distinctive.

python -m benchmarks.findings
"""

import os
import tempfile
from dataclasses import replace

import numpy as np
import scipy.stats  # noqa: F401, so that no figure includes its import

from benchmarks.common import seconds, show
from benchmarks.synthetic import lifelike_collection
from stylekit import Album, Collection, Comparison, Findings, Selection, Trends
from stylekit.comparing import pieces
from stylekit.comparing.survey import Survey
from stylekit.handover.slides import slides_of

SIZE, TRIALS = 100_000, 100


def read_all(collection: Collection, where: Selection) -> Findings:
    """Work out all that the page shows."""
    findings = Findings.of(collection, where)
    _ = findings.album.palette, findings.rankings, findings.notices, slides_of(findings)
    return findings


def show_times(collection: Collection) -> None:
    part = collection.select("taken>=2020")
    slides = slides_of(read_all(Collection(), Selection()))
    slides[0].file("png")  # which loads the fonts
    collection.lookbook(part)
    works = {
        "Findings of the whole": lambda: read_all(collection, Selection()),
        "Findings of a part, against the rest": lambda: read_all(collection, part),
        "A comparison, folded": lambda: Comparison.of(collection, "word=coat").main_findings,
        "Trends, folded": lambda: Trends.of(collection, step="year").main_findings,
        "A style's slide": lambda: slides[1].file("png"),
    }
    rows = [[title, seconds(work)] for title, work in works.items()]
    show(f"{SIZE:,} outfits", ["", "seconds"], rows)


def show_false_findings() -> None:
    """Split the sample at random, and shuffle its pieces among its outfits."""
    album, random = pieces.without_hems(Album.of(Collection())), np.random.default_rng(0)
    words, bits, counted = album.vocabulary, album.word_bits(), pieces.common_pieces(album)
    worn, rows = np.unpackbits(bits, axis=1), []

    def has_distinctive(is_chosen: np.ndarray) -> bool:
        chosen = replace(album, theta=album.theta[is_chosen], word_bits=lambda: bits[is_chosen])
        return bool(pieces.distinctive(chosen, album, ~is_chosen))

    for size in (30, 300):
        found = [has_distinctive(random.permutation(len(album)) < size) for _ in range(TRIALS)]
        rows.append([f"A piece, in {size} random outfits", np.mean(found)])
    found, one_group = [], np.zeros(len(album), int)
    for _ in range(TRIALS):
        for region in ("outer", "lower", "shoes"):
            columns = [k for k, word in enumerate(words) if word.region == region]
            worn[:, columns] = random.permutation(worn[:, columns])
        shuffled = Survey([], album.theta, words, np.packbits(worn, axis=1), one_group, 1, counted)
        found.append(bool(pieces.combinations(shuffled, words)[1]))
    rows.append(["A combination, of shuffled pieces", np.mean(found)])
    show(f"Of {TRIALS} trials, the share with anything called distinctive", ["", "share"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["STYLEKIT_HOME"] = home
        show_false_findings()
        show_times(lifelike_collection("large", SIZE))
