import os
import shutil
import sys

import pytest

from stylekit import Collection, cli
from tests.library import stock_list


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


@pytest.fixture
def stylist(home, library):
    """A copy of the indexed library that a test may edit."""
    shutil.copytree(library, home, dirs_exist_ok=True)
    return Collection("library")


@pytest.fixture
def shop(stylist):
    """That library, with a table."""
    stylist.attach_table(("stock.csv", stock_list(stylist.folder)))
    return stylist


@pytest.fixture
def deny(monkeypatch):
    """Makes a folder unreadable. File modes would not do it for root."""

    def lock(folder, patch=monkeypatch):
        def scandir(path, real=os.scandir):
            if path == folder:
                raise PermissionError(13, "Permission denied")
            return real(path)

        patch.setattr(os, "scandir", scandir)

    return lock


@pytest.fixture
def stylekit(capfd, monkeypatch):
    """The command in this process, where the nets are loaded: (exit code, output, messages)."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["stylekit", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return stopped.value.code, *capfd.readouterr()

    return call
