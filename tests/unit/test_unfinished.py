"""A scan that was cancelled or killed says so until it has been carried on."""

import os
import shlex
import shutil
import signal

import pytest

from stylekit import Collection, Settings
from stylekit.pipeline import indexing
from tests.support import exported, in_store, run
from tests.unit.killing import dies


@pytest.fixture(autouse=True)
def early_styles(monkeypatch):
    monkeypatch.setattr("stylekit.pipeline.rescanning._FIRST_PHOTOS", 5)
    monkeypatch.setattr(indexing, "_PHOTOS_PER_COMMIT", 5)


def cancel():
    raise KeyboardInterrupt


def scan_until(stop, folder, photos):
    """Add 20 photos to the folder, and call `stop` when the scan has read 12 files."""
    for photo in photos[4:24]:
        shutil.copy(photo, folder)

    def watch(stage, done, total):
        if stage == indexing.ANALYSING and done == 12:
            stop()

    Collection("my shop", create=True).index(folder, Settings(2), watch, provisional=True)


@pytest.fixture
def cancelled(home, folder, photos):
    with pytest.raises(KeyboardInterrupt):
        scan_until(cancel, folder, photos)
    return Collection("my shop")


def test_commands_say_so_and_the_command_that_they_give_finishes_it(cancelled, stylekit):
    assert (cancelled.has_styles, cancelled.scan_state) == (True, "stopped")
    for command in (["list"], ["export", "my shop"]):
        done = run(*command)
        assert done.stderr.count("The scan of 'my shop' is not finished") == 1
        assert "not finished" not in done.stdout
    assert stylekit(*shlex.split(done.stderr.partition("run: stylekit")[2]))[0] == 0
    assert (cancelled.scan_state, len(cancelled.lookbook().shown)) == ("finished", 24)
    assert run("styles", "my shop").stderr == ""


def test_a_killed_scan_is_stopped(home, folder, photos):
    assert dies(lambda: scan_until(lambda: os.kill(os.getpid(), signal.SIGKILL), folder, photos))
    assert Collection("my shop").scan_state == "stopped"


def test_a_running_scan_is_not_called_stopped(home, folder, photos, caplog):
    states = []
    scan_until(lambda: states.append(Collection("my shop").scan_state), folder, photos)
    assert states == ["running"]
    assert "still being scanned" in caplog.text
    assert "To carry on" not in caplog.text


def test_a_cancelled_rescan_of_a_finished_collection_is_stopped_too(home, folder, photos):
    mine = Collection.from_folder(folder, "my shop")
    with pytest.raises(KeyboardInterrupt):
        mine.index(progress=lambda *_: cancel())  # before it has found anything to do
    assert mine.scan_state == "finished"
    mine.index()
    for photo in photos[4:8]:
        shutil.copy(photo, folder)
    with pytest.raises(KeyboardInterrupt):
        mine.index(progress=lambda stage, done, total: done == total == 4 and cancel())
    assert (mine.scan_state, len(mine.lookbook().shown)) == ("stopped", 4)
    mine.index()
    assert (mine.scan_state, len(mine.lookbook().shown)) == ("finished", 8)


def test_provisional_styles_from_an_earlier_release_count_as_stopped(cancelled):
    in_store("my shop", "DELETE FROM settings WHERE key = 'unfinished'")
    assert Collection("my shop").scan_state == "stopped"


def test_a_fit_meanwhile_does_not_pass_for_the_final_one(cancelled, folder):
    cancelled.fit(Settings(3))
    assert "provisional" in cancelled.lookbook().origin_notice
    cancelled.index()
    undisturbed = Collection.from_folder(folder, "undisturbed", Settings(3))
    assert cancelled.lookbook().model.record == undisturbed.lookbook().model.record
    assert exported(cancelled).keys() == exported(undisturbed).keys()
