"""Real kills and real failed writes."""

import random
import shutil
import signal
import subprocess
import sys
import time

import pytest

from stylekit import Collection
from stylekit.store.shelf import folder_of
from tests.support import COMMAND, exported, run, wait_until

# Refits over and over, so that a kill can land anywhere in fitting or publishing.
KEEP_FITTING = """
import itertools, stylekit
library = stylekit.Collection("library")
for n_styles in itertools.cycle([3, 4]):
    library.fit(stylekit.Settings(n_styles, recipe="paper"))
    print(flush=True)
"""


def test_indexing_resumes_after_kills(home, folder, photos):
    mine, moments = Collection.from_folder(folder, "mine"), random.Random(0)
    before = exported(mine)
    for photo in photos[4:32]:
        shutil.copyfile(photo, folder / photo.name)
    for _ in range(2):
        stored = len(exported(mine))
        with subprocess.Popen([*COMMAND, "index", folder, "--name", "mine"]) as process:
            wait_until(lambda stored=stored: len(exported(mine)) > stored)
            time.sleep(moments.uniform(0, 0.3))
            process.kill()
        assert before.items() <= exported(Collection("mine")).items()
        assert len(Collection("mine").lookbook().shown) == 4
    left = 32 - len(exported(mine))
    assert 0 < mine.index().analysed == left
    assert exported(mine) == exported(Collection.from_folder(folder, "undisturbed"))


def test_a_killed_fit_leaves_a_whole_fit(stylist):
    stylist.set_favourite(loved := stylist.lookbook().outfit(0).digest)
    moments = random.Random(0)
    for _ in range(5):
        with subprocess.Popen(
            [sys.executable, "-c", KEEP_FITTING], stdout=subprocess.PIPE
        ) as process:
            assert process.stdout.readline()
            time.sleep(moments.uniform(0, 0.5))
            process.kill()
        lookbook = stylist.lookbook()  # of a reader that was open all along
        assert lookbook.theta.shape == (110, len(lookbook.styles))
        assert len(lookbook.styles) in (3, 4)
        assert len(lookbook.similar(lookbook.outfit(0))) == 12
    stylist.fit()
    assert stylist.favourites() == [loved]
    assert len(list((folder_of("library") / "fits").iterdir())) == 1


@pytest.mark.parametrize("command", ["fit", "index"])
def test_a_disk_that_takes_no_more_loses_nothing(stylist, photos, tmp_path, command):
    resource = pytest.importorskip("resource")
    before, moved = exported(stylist), shutil.copytree(stylist.folder, tmp_path / "moved")
    for photo in photos[120:124]:
        shutil.copyfile(photo, moved / photo.name)

    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    arguments = {"fit": ["library", "--styles", "3"], "index": [moved, "--name", "library"]}[
        command
    ]
    result = run(command, *arguments, preexec_fn=limit_files)
    assert result.returncode == 1
    assert "If the disk is full" in result.stderr
    assert "Traceback" not in result.stderr
    assert before.items() <= exported(Collection("library")).items()
    stylist.index(moved)
    assert len(stylist.lookbook().shown) == 114
