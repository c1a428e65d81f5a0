"""Finding styles, and keeping them from one fit to the next."""

import numpy as np
import pytest

from stylekit import Collection, collection
from stylekit.core.style import Settings
from stylekit.errors import StylekitError
from stylekit.pipeline import indexing


def test_a_refit_keeps_ids_colours_and_typed_names(home):
    street = Collection()
    old = street.lookbook()
    for style in old.styles:
        street.rename_style(style.id, f"Mine {style.id}")
    street.fit(Settings(n_styles=len(old.styles) - 3, seed=5))
    new, before = street.lookbook(), {style.id: style for style in old.styles}
    kept = [style for style in new.styles if style.id in before]
    assert len(kept) >= len(new.styles) / 2
    for style in kept:
        assert (style.name, style.colour) == (f"Mine {style.id}", before[style.id].colour)
        assert (
            np.corrcoef(new.theta[:, style.column], old.theta[:, before[style.id].column])[0, 1]
            > 0.35
        )
    assert sorted([s.name for s in kept] + new.spare_names) == sorted(f"Mine {i}" for i in before)
    assert new.spare_names[0] in new.notices[0]


def test_the_same_seed_gives_the_same_styles_and_the_papers_recipe_its_languages(stylist):
    before = stylist.lookbook().theta.copy()
    stylist.fit()
    np.testing.assert_array_equal(stylist.lookbook().theta, before)
    stylist.fit(Settings(4, recipe="paper"))
    model = stylist.lookbook().model.arrays
    assert {key[4:] for key in model if key.startswith("phi.")} == {
        "outer",
        "upper",
        "lower",
        "hosiery",
        "global",
    }
    assert len(set(model["alpha"])) == 1


def test_a_number_of_styles_that_cannot_be_met_is_never_ignored_in_silence(home, folder):
    mine = Collection.from_folder(folder, settings=Settings(5))
    assert "too small for 5 styles of its own (that takes 15" in mine.lookbook().notices[0]
    with pytest.raises(StylekitError, match="take 9 different outfits, and this collection has 4"):
        mine.fit(Settings(3))
    mine.fit(Settings())
    assert "that takes 100" in mine.lookbook().notices[0]


def test_a_large_folder_gets_provisional_styles(home, folder, monkeypatch):
    monkeypatch.setattr(collection, "_PROVISIONAL_PHOTOS", 2)
    mine, seen = Collection("mine", create=True), set()

    def watch(stage, done, total):
        if stage == indexing.ANALYSING and mine.has_styles:
            seen.add(len(mine.lookbook().shown))

    mine.index(folder, progress=watch, provisional=True)
    assert seen == {2}
    assert len(mine.lookbook().shown) == 4
