import gc
import os
import shutil
import sys

import pytest
from filelock import FileLock

from stylekit import Collection, Settings
from stylekit.cli import commands


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    """No test touches the user's own collections."""
    os.environ["STYLEKIT_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty store."""
    monkeypatch.setenv("STYLEKIT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def folder(tmp_path, photos):
    """Four photos, in a folder that a test may change."""
    path = tmp_path / "my photos"
    path.mkdir()
    for photo in photos[:4]:
        shutil.copyfile(photo, path / photo.name)
    return path


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    """Gives the store in which a folder was indexed, once for all the processes of a run."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared

    def index(name, fill, settings=None):
        home, folder = shared / f"{name} store", shared / name
        with FileLock(shared / f"{name}.lock"), pytest.MonkeyPatch.context() as patch:
            if not home.exists():
                fill(folder)
                patch.setenv("STYLEKIT_HOME", str(home))
                Collection.from_folder(folder, name, settings)
                gc.collect()  # which closes its database, so that it can be copied
        return home

    return index


@pytest.fixture(scope="session")
def library(indexed, photos):
    """A stylist's library, indexed: clients, dated folders, a copy and a broken file."""
    albums = ["clients/first/2023", "clients/first/2024", "clients/second", "lookbook", "lookbook"]

    def fill(path):
        for number, photo in enumerate(photos[:110]):
            (album := path / albums[number % len(albums)]).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(photo, album / photo.name)
        shutil.copyfile(photos[0], path / "clients/first/2023/copy.jpg")
        (path / "broken.jpg").write_bytes(photos[0].read_bytes()[:3000])

    return indexed("library", fill, Settings(n_styles=5))


@pytest.fixture
def stylist(home, library):
    """A copy of the indexed library that a test may edit."""
    shutil.copytree(library, home, dirs_exist_ok=True)
    return Collection("library")


@pytest.fixture
def deny(monkeypatch):
    """Makes a folder unreadable. File modes would not do it for root."""

    def lock(folder):
        def scandir(path, real=os.scandir):
            if path == folder:
                raise PermissionError(13, "Permission denied")
            return real(path)

        monkeypatch.setattr(os, "scandir", scandir)

    return lock


@pytest.fixture
def stylekit(capfd, monkeypatch):
    """The command in this process, where the nets are loaded: (exit code, output, messages)."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["stylekit", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            commands.main()
        return stopped.value.code, *capfd.readouterr()

    return call
