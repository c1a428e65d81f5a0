"""Whole fits, from evidence to styles."""

import numpy as np
import pytest

from benchmarks.planted import plant
from stylekit import Collection
from stylekit.core.analysis import REGIONS
from stylekit.core.fit import Features
from stylekit.core.looks import pack_looks
from stylekit.core.pieces import Pieces
from stylekit.core.style import Settings
from stylekit.core.vocabulary import load_vocabulary
from stylekit.styles.fitting import fit_styles
from stylekit.styles.matching import pair_styles

WORDS = load_vocabulary().words


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.mark.parametrize("n_styles", [4, 8])
def test_the_planted_number_of_styles_is_chosen(n_styles):
    languages = {region: (sum(w.region == region for w in WORDS), 5) for region in REGIONS}
    planted, random = plant(600, np.full(n_styles, 0.05), languages), np.random.default_rng(0)
    accepted = np.hstack([counts.toarray() > 0 for counts in planted.counts.values()])
    looks = planted.theta @ random.normal(size=(n_styles, 768)) + random.normal(size=(600, 768))
    features = Features(np.packbits(accepted, axis=1), pack_looks(unit(looks)), Pieces.whole(600))
    theta = fit_styles(features, np.arange(600), WORDS, Settings()).theta(features)
    assert theta.shape[1] == n_styles
    assert pair_styles(theta, planted.theta)[2].min() > 0.9


def test_a_refit_keeps_ids_colours_and_typed_names(home):
    street = Collection()
    old = street.lookbook()
    for style in old.styles:
        street.rename_style(style.id, f"Mine {style.id}")
    street.fit(Settings(n_styles=len(old.styles) - 3, seed=5))
    new, before = street.lookbook(), {style.id: style for style in old.styles}
    kept = [style for style in new.styles if style.id in before]
    assert (
        len({s.name for s in new.styles}) == len({s.colour for s in new.styles}) == len(new.styles)
    )
    assert min(style.size for style in new.styles) >= 20
    assert len(kept) >= len(new.styles) / 2
    for style in kept:
        assert (style.name, style.colour) == (f"Mine {style.id}", before[style.id].colour)
        assert (
            np.corrcoef(new.theta[:, style.column], old.theta[:, before[style.id].column])[0, 1]
            > 0.35
        )
    assert sorted([s.name for s in kept] + new.spare_names) == sorted(f"Mine {i}" for i in before)
    assert new.spare_names[0] in new.notices[0]
