"""Finding styles, and keeping them from one fit to the next."""

import shutil

import numpy as np
import pytest

from stylekit import Collection
from stylekit.albums.sources import sources_for
from stylekit.core.style import Settings
from stylekit.errors import StylekitError
from stylekit.pipeline import indexing
from stylekit.sample import shipped
from stylekit.store.layout import folder_of
from tests.support import contents, exported, in_store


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
    with pytest.raises(StylekitError, match="take 9 different photos, and this collection has 4"):
        mine.fit(Settings(3))
    mine.fit(Settings())
    assert "that takes 100" in mine.lookbook().notices[0]


@pytest.mark.parametrize("provisional", [True, False])
def test_a_large_folder_gets_provisional_styles_and_then_its_final_ones(
    home, folder, photos, monkeypatch, provisional
):
    monkeypatch.setattr("stylekit.pipeline.rescanning._FIRST_PHOTOS", 5)
    monkeypatch.setattr(indexing, "_PHOTOS_PER_COMMIT", 5)
    for photo in photos[4:20]:
        shutil.copy(photo, folder)
    mine, seen = Collection("mine", create=True), set()

    def watch(stage, done, total):
        if stage == indexing.ANALYSING and mine.has_styles:
            lookbook = mine.lookbook()
            seen.add((len(lookbook.shown), len(lookbook.styles), lookbook.origin_notice[:28]))

    mine.index(folder, Settings(2), watch, provisional=provisional)
    stages = [(5, len(shipped.model().styles)), (10, 2)]
    assert seen == {(*sizes, "These styles are provisional") for sizes in stages * provisional}
    assert (len(mine.lookbook().shown), mine.lookbook().notices) == (20, [])
    undisturbed = Collection.from_folder(folder, "undisturbed", Settings(2))
    assert exported(mine) == exported(undisturbed)


def test_a_new_photo_is_appended_and_gets_the_theta_of_a_whole_fit(stylist, photos, tmp_path):
    moved, old = shutil.copytree(stylist.folder, tmp_path / "moved"), stylist.lookbook()
    (fit,) = folder_of("library").glob("fits/*")
    before = contents(fit)
    shutil.copy(photos[150], moved)
    stylist.index(moved)
    grown = {path.name for path, data in contents(fit).items() if data != before[path]}
    assert grown == {"digests", "theta", "words", "looks", "points", "worn"} | {
        "piece_theta",
        "piece_vectors",
        "piece_areas",
    }
    assert all(data.startswith(before[path]) for path, data in contents(fit).items())
    (new,), lookbook = stylist.describe(photos[150:151]), stylist.lookbook()
    np.testing.assert_array_equal(lookbook.theta[-1], new.outfit.theta)
    assert 110 in lookbook.matches(new.outfit.theta, new.analysis.look, 1, 1)
    assert len(old.similar(old.outfit(0), 200)) == 109  # a reader from before is undisturbed


def test_a_collection_that_borrows_styles_finds_its_own_once_it_has_grown(home, folder, photos):
    mine = Collection.from_folder(folder, settings=Settings(3))
    origins = []
    for photo in photos[4:9]:
        shutil.copy(photo, folder)
        mine.index()
        origins.append(mine.lookbook().model.origin)
    assert origins == ["borrowed"] * 4 + ["fitted"]
    assert (len(mine.lookbook().styles), mine.lookbook().notices) == (3, [])


def test_after_the_nets_change_it_browses_as_before_and_is_read_again_with_every_edit(
    stylist, photos, change_nets
):
    old = stylist.lookbook()
    for style in old.styles:
        stylist.rename_style(style.id, f"Mine {style.id}")
    stylist.set_favourite(loved := old.outfit(0).digest)
    stylist.set_left_out(unwanted := old.outfit(1).digest)
    before, names = exported(stylist), [style.name for style in stylist.lookbook().styles]
    change_nets()
    mine, reported = Collection("library"), []

    def stop_halfway(stage, done, total):
        if stage == indexing.ANALYSING:
            reported.append(done / total)
            if done > total / 2:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mine.index(progress=stop_halfway)
    assert reported == sorted(reported) and len(set(reported)) > 50
    lookbook = mine.lookbook()
    assert exported(mine) == before
    assert len(lookbook.tiles(lookbook.similar(lookbook.outfit(0)))) == 12
    assert "read again" in lookbook.notices[0]
    for needs_the_new_nets in (
        mine.fit,
        lambda: list(mine.describe(photos[:1])),
        lambda: mine.search("something for a wedding"),
    ):
        with pytest.raises(StylekitError, match="Rescan"):
            needs_the_new_nets()

    assert 40 < mine.index().analysed < 60
    new = mine.lookbook()
    assert ([style.name for style in new.styles], new.notices) == (names, [])
    assert (mine.favourites(), mine.left_out()) == ([loved], [unwanted])
    assert np.mean(new.theta.argmax(1) == old.theta.argmax(1)) > 0.8
    assert in_store("library", "SELECT DISTINCT nets FROM outfits") == [("next",)]

    assert sources_for(mine, None) == []  # the sample still has the old ones


def test_a_slow_machine_gets_its_first_styles_by_the_clock_and_keeps_a_name(
    home, folder, photos, monkeypatch
):
    monkeypatch.setattr("stylekit.pipeline.rescanning._FIRST_SECONDS", -1)
    for photo in photos[4:60]:
        shutil.copy(photo, folder)
    mine, sizes = Collection("mine", create=True), set()

    def watch(stage, done, total):
        if stage == indexing.ANALYSING and mine.has_styles:
            if not sizes:
                mine.rename_style(mine.lookbook().by_share[0].id, "Early")
            sizes.add(len(mine.lookbook().shown))

    mine.index(folder, Settings(2), watch, provisional=True)
    final = mine.lookbook()
    assert (sizes, final.model.origin) == ({16, 32}, "fitted")
    assert "Early" in [style.name for style in final.styles] + final.spare_names
