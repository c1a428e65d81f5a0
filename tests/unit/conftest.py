"""No weights, data sets or browser: these tests read drawn photos with a fake analyser."""

import gc
import shutil
import tarfile
from functools import partial

import pytest

from stylekit import Collection
from stylekit.sample import shipped
from stylekit.sample.installing import open_sample
from stylekit.styles import fitting
from stylekit.vision import analyser
from tests.library import SETTINGS, fill_library
from tests.support import CHECKOUT, in_store
from tests.unit.fake import FakeAnalyser, draw_photo


def make_quick(patch):
    patch.setattr(analyser, "backend", FakeAnalyser)
    patch.setattr(fitting, "FULL", fitting.REPEAT)
    patch.setattr(fitting, "_REPEATS", 1)


@pytest.fixture(autouse=True)
def fake_nets(monkeypatch, tmp_path):
    make_quick(monkeypatch)
    monkeypatch.setenv("STYLEKIT_DATASETS", str(tmp_path / "no data sets"))


@pytest.fixture
def change_nets(monkeypatch):
    """Stands for an upgrade that brings other nets."""
    return lambda: monkeypatch.setattr(analyser, "backend", partial(FakeAnalyser, version="next"))


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drawn")
    for number in range(10, 2098, 10):
        draw_photo(number).save(folder / f"{number:04}.jpg", quality=90)
    return sorted(folder.iterdir())


@pytest.fixture(scope="session")
def library(tmp_path_factory, photos):
    home, folder = tmp_path_factory.mktemp("store"), tmp_path_factory.mktemp("library")
    fill_library(folder, photos)
    with pytest.MonkeyPatch.context() as patch:
        make_quick(patch)
        patch.setenv("STYLEKIT_HOME", str(home))
        Collection.from_folder(folder, "library", SETTINGS)
    gc.collect()  # which closes its database, so that it can be copied
    return home


@pytest.fixture
def old(home, monkeypatch):
    """The unpacked archive. Its sample stays of the current edition whatever ships later."""
    with tarfile.open(CHECKOUT / "tests/data/format-1.tar.xz") as archive:
        archive.extractall(home.parent, filter="data")
    ((edition,),) = in_store("Sample", "SELECT value FROM settings WHERE key = 'edition'")
    monkeypatch.setattr(shipped, "edition", lambda: edition)
    return home.parent


@pytest.fixture(scope="session")
def installed_sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "store"
    open_sample(folder).close()
    return folder


@pytest.fixture
def home(home, installed_sample, monkeypatch, request):
    """An empty store, in which the sample is copied into place. Installing it takes far longer."""

    def open_copy(folder):
        if not folder.exists():
            shutil.copytree(installed_sample, folder)
        return open_sample(folder)

    if not request.node.get_closest_marker("installs_sample"):
        monkeypatch.setattr("stylekit.collection.open_sample", open_copy)
    return home
