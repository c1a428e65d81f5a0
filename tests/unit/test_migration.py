"""A store that release 0.1.0 wrote opens whole. tests/data/README.md says what it holds."""

import itertools
import json
import os
import shutil
import signal
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from stylekit import Collection
from stylekit.albums import Album
from stylekit.comparing import Comparison
from stylekit.core.dates import PhotoDate
from stylekit.errors import StylekitError
from stylekit.photos import decoding
from stylekit.store import migrations
from stylekit.store.layout import folder_of, writer_lock
from stylekit.store.schema import FORMAT_VERSION
from tests.library import tag
from tests.support import exported, in_store
from tests.unit.killing import dies


def assert_as_written(old, name):
    expected, mine = json.loads((old / "expected.json").read_text())[name], Collection(name)
    lookbook, outfit = mine.lookbook(), mine.lookbook().outfit(0)
    assert [[s.id, s.name, s.colour, s.size] for s in lookbook.styles] == expected["styles"]
    assert lookbook.digests[lookbook.shown].astype(str).tolist() == expected["shown"]
    assert mine.favourites() == expected["favourites"][:2]
    assert mine.left_out() == expected["left_out"]
    assert json.dumps(outfit.analysis.swatches) == json.dumps(expected["swatches"])
    for photo, line in zip(mine.export(), expected["export"], strict=True):
        assert photo.to_json() == line | (
            {"theta": pytest.approx(line["theta"], abs=1e-3), "pieces": []} if photo.outfit else {}
        )


@pytest.mark.parametrize("name", ["Drawn", "Sample"])
def test_analyses_styles_names_and_marks_are_kept(old, name):
    assert_as_written(old, name)
    Collection("new", create=True)
    tables = "SELECT name, type FROM sqlite_master ORDER BY name"
    assert in_store(name, tables) == in_store("new", tables)
    assert in_store(name, "PRAGMA user_version") == [(FORMAT_VERSION,)]
    assert len(list(folder_of(name).glob("fits/*"))) == 1


def test_a_rescan_reads_it_again_and_a_heart_waits_for_its_photo(old):
    drawn = Collection("Drawn")
    before = exported(drawn)
    assert not drawn.lookbook().copies.are_compared
    assert all(tile.photo for tile in drawn.lookbook().tiles(drawn.lookbook().shown))
    assert ("2021-05-03", "original") in Album.of(drawn).dates()
    (old / "away.jpg").rename(old / "photos/back.jpg")
    assert drawn.index(old / "photos").analysed == 17
    assert before.keys() < exported(drawn).keys()
    assert (len(drawn.favourites()), not drawn.lookbook().copies.are_compared) == (3, False)
    copies = sorted(sorted([p.path, p.copy_of]) for p in drawn.export() if p.copy_of)
    assert copies == [["2023/02.jpg", "copy.jpg"], ["2024/01.jpg", "smaller.jpg"]]


def test_what_was_added_to_format_1_is_kept_too(old):
    fit = folder_of("Drawn") / "fits" / dict(in_store("Drawn", "SELECT * FROM settings"))["fit"]
    digests = np.load(fit / "digests.npy").astype(str)
    np.save(fit / "original.npy", np.zeros(len(digests), np.int32))
    np.save(fit / "rank.npy", np.arange(len(digests), dtype=np.int32)[::-1])
    in_store("Drawn", "DELETE FROM marks")
    in_store("Drawn", f"INSERT INTO marks VALUES ('not_copy', '{digests[0]}')")
    in_store("Drawn", """INSERT INTO settings VALUES ('sources', '["2024"]')""")
    drawn = Collection("Drawn")
    assert (drawn.sources(), drawn.lookbook().shown.tolist()) == (["2024"], [0, len(digests) - 1])


def test_a_kill_at_any_step_loses_nothing(old):
    home, pristine = folder_of("Drawn"), shutil.copytree(folder_of("Drawn"), old / "pristine")

    def open_until(steps):
        def trace(frame, event, _):
            """Counts the migration's lines, and the files that it writes and deletes."""
            own = frame.f_code.co_filename == migrations.__file__
            if own or frame.f_code.co_name in ("write_at", "rmtree"):
                if frame.f_code.co_name[0] != "<" and not next(steps, 0):
                    os.kill(os.getpid(), signal.SIGKILL)
                return trace if own else None

        sys.settrace(trace)
        Collection("Drawn")

    for last in itertools.count(1, 9):
        shutil.rmtree(home)
        shutil.copytree(pristine, home)
        if not dies(lambda last=last: open_until(iter(range(last, 0, -1)))):
            break
        assert_as_written(old, "Drawn")
    assert last > 60


@pytest.mark.parametrize("file", ["theta.npy", "styles.json"])
def test_a_fit_that_was_damaged_before_is_made_again(old, file):
    for path in folder_of("Drawn").glob(f"fits/*/{file}"):
        path.write_bytes(path.read_bytes()[:150])
    (drawn := Collection("Drawn")).index(old / "photos")
    lookbook = drawn.lookbook()
    kept = lookbook.spare_names + [style.name for style in lookbook.styles]
    assert ("Zoë's own" in kept, len(drawn.favourites())) == (True, 2)


def test_edits_follow_a_picture_that_is_tagged_before_its_first_rescan(old):
    drawn = Collection("Drawn")
    loved = drawn.favourites()
    for path in old.glob("photos/2024/*.jpg"):
        tag(path, Rating=4)
    drawn.index(old / "photos")
    assert (drawn.favourites(), len(drawn.left_out())) == (loved, 1)
    tag(old / "photos/2023/10.jpg", Orientation=3)
    assert (drawn.index().analysed, len(drawn.favourites())) == (1, 2)


def test_programs_that_open_it_at_once_wait_for_one_migration(old):
    with ThreadPoolExecutor(3) as pool:
        with writer_lock(folder_of("Drawn")):
            opened = [pool.submit(Collection, "Drawn") for _ in range(3)]
            time.sleep(0.3)
        assert [len(drawn.result().favourites()) for drawn in opened] == [2] * 3


def test_an_older_release_that_has_it_open_is_named(old):
    with closing(sqlite3.connect(folder_of("Drawn") / "collection.sqlite")) as older:
        older.execute("SELECT * FROM marks").fetchall()
        with pytest.raises(StylekitError, match="in use by another program"):
            Collection("Drawn")
    assert_as_written(old, "Drawn")


def test_a_database_that_was_cut_off_before_gives_up_its_edits_and_styles(old):
    os.truncate(folder_of("Drawn") / "collection.sqlite", 100_000)
    drawn = Collection("Drawn")
    assert drawn.index(old / "photos").lost == []
    assert "Zoë's own" in drawn.lookbook().spare_names + [s.name for s in drawn.lookbook().styles]
    assert (len(drawn.favourites()), len(drawn.left_out())) == (2, 1)


def test_dates_that_format_1_missed_are_read_at_the_next_rescan(old, monkeypatch):
    monkeypatch.setattr(decoding, "embedded_date", lambda image: PhotoDate("2022-02-03", "saved"))
    (drawn := Collection("Drawn")).index(old / "photos")
    assert {taken.when for taken in drawn.lookbook().files.dates} == {"2022-02-03"}


def test_it_can_be_searched_by_words_compared_and_reported_before_a_rescan(old, stylekit, tmp_path):
    drawn = Collection("drawn")
    without = drawn.search("no black")
    assert 0 < without.full < len(drawn.lookbook().shown)
    assert len(drawn.to_dataframe("word!=black")) == without.full
    compared = Comparison.of(drawn, "word=black")
    assert compared.sizes[1] == without.full and any(row.feature.word for row in compared.rows)
    assert stylekit("report", "drawn", "--out", tmp_path / "r.html")[0] == 0
