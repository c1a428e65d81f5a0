"""Real kills and real failed writes."""

import itertools
import os
import random
import shutil
import signal
import time
from functools import partial

import pytest

from stylekit import Collection
from stylekit.core.style import Settings
from stylekit.errors import StylekitError
from stylekit.pipeline import indexing
from stylekit.store.layout import folder_of
from tests.support import exported
from tests.unit.killing import dies, killed_by_writing

pytestmark = pytest.mark.installs_sample


def kill_after(seconds):
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, seconds)


def test_indexing_resumes_after_kills(home, folder, photos, monkeypatch):
    monkeypatch.setattr(indexing, "_PHOTOS_PER_COMMIT", 2)
    before, moments = exported(Collection.from_folder(folder, "mine")), random.Random(0)
    for photo in photos[4:32]:
        shutil.copy(photo, folder)

    def index_until_killed(delay):
        def progress(stage, done, total):
            if stage == indexing.ANALYSING and done == 4:
                kill_after(delay)
            if done > 7:
                time.sleep(1)

        Collection("mine").index(progress=progress)

    for _ in range(3):
        assert dies(partial(index_until_killed, moments.uniform(0.001, 0.02)))
        assert before.items() < exported(Collection("mine")).items()
        assert len(Collection("mine").lookbook().shown) == 4
    left = 32 - len(exported(mine := Collection("mine")))
    assert 0 < mine.index().analysed == left
    assert exported(mine) == exported(Collection.from_folder(folder, "undisturbed"))


@pytest.mark.parametrize("job", ["fit", "index"])
def test_a_kill_at_any_write_leaves_a_whole_fit(stylist, photos, tmp_path, job):
    stylist.set_favourite(loved := stylist.lookbook().outfit(0).digest)
    moved = shutil.copytree(stylist.folder, tmp_path / "moved")
    shutil.copy(photos[150], moved)

    def work(writes):
        def write_and_count(descriptor, fsync=os.fsync):
            fsync(descriptor)
            if not next(writes, 0):
                os.kill(os.getpid(), signal.SIGKILL)

        os.fsync, mine = write_and_count, Collection("library")
        mine.fit(Settings(3, recipe="paper")) if job == "fit" else mine.index(moved)

    for kills in itertools.count():
        killed = dies(partial(work, iter(range(kills, 0, -1))))
        lookbook = stylist.lookbook()  # of a reader that was open all along
        assert len(lookbook.shown) in (110, 111)
        assert len(lookbook.tiles(lookbook.similar(lookbook.outfit(0)))) == 12
        if not killed:
            break
    assert kills >= 4
    assert (len(lookbook.shown), len(lookbook.styles)) == ((110, 3) if job == "fit" else (111, 5))
    assert stylist.favourites() == [loved]
    assert len(list((folder_of("library") / "fits").iterdir())) == 1


@pytest.mark.parametrize("job", ["fit", "index"])
def test_a_disk_that_takes_no_more_loses_nothing(stylist, photos, tmp_path, job):
    before, moved = exported(stylist), shutil.copytree(stylist.folder, tmp_path / "moved")
    shutil.copy(photos[150], moved)

    def work():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        mine = Collection("library")
        with pytest.raises(StylekitError, match="If the disk is full"):
            mine.fit(Settings(2, recipe="paper")) if job == "fit" else mine.index(moved)
        assert exported(Collection("library")) == before

    assert not killed_by_writing(0, work)
    stylist.index(moved)
    assert len(stylist.lookbook().shown) == 111
