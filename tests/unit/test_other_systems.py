"""What Windows, an old SQLite and a network drive ask of the store, with stand-ins for them."""

import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

import pytest

from stylekit import Collection, StylekitError
from stylekit.core.style import Settings
from stylekit.store.layout import folder_of
from tests.support import in_store, require


@pytest.fixture
def as_on_windows(monkeypatch):
    """Fails the test if what is open or mapped is moved, replaced or deleted."""
    require(Path("/proc/self/maps").exists(), "this system does not list a process's files")

    def in_use():
        names = [
            line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines()
        ]
        for descriptor in Path("/proc/self/fd").iterdir():
            with suppress(OSError):
                names.append(str(descriptor.readlink()))
        return names

    def guard(module, name):
        real = getattr(module, name)

        def guarded(*paths, **options):
            for path in map(str, paths):
                assert not [used for used in in_use() if f"{used}/".startswith(f"{path}/")]
            return real(*paths, **options)

        monkeypatch.setattr(module, name, guarded)

    for module, name in ((os, "rename"), (os, "replace"), (shutil, "rmtree")):
        guard(module, name)


def test_nothing_is_open_when_a_collection_is_refitted_or_removed(stylist, as_on_windows):
    browsing = Collection("library")
    held = browsing.lookbook()
    held.similar(held.outfit(0))
    stylist.fit(Settings(4))
    assert len(list(folder_of("library").glob("fits/*"))) == 1
    stylist.remove()
    assert not browsing.exists
    with pytest.raises(StylekitError, match="removed or repaired"):
        held.outfit(0)


def test_nor_when_it_is_repaired_or_migrated(old, as_on_windows):
    browsing = Collection("Drawn")
    browsing.index(old / "photos")
    os.truncate(folder_of("Drawn") / "collection.sqlite", 9000)
    Collection("Drawn").repair()
    assert (browsing.exists, len(Collection("Drawn").favourites())) == (False, 2)


def test_a_file_that_another_program_holds_is_said_to_be_so(stylist, monkeypatch):
    def refuse(*paths):
        error = PermissionError(13, "The process cannot access the file")
        error.winerror = 32
        raise error

    monkeypatch.setattr(os, "rename", refuse)
    with pytest.raises(StylekitError, match="Close any other Latent Look"):
        stylist.remove()
    assert len(stylist.lookbook().shown) == 110


def test_an_old_sqlite_is_named(home, monkeypatch, stylekit):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 7, 17))
    code, _, said = stylekit("fit", "Sample")
    assert (code, "needs 3.25 or later" in said) == (1, True)


def test_no_store_keeps_a_write_ahead_log(old):
    for name in ("Drawn", "new"):
        Collection(name, create=True)
        assert in_store(name, "PRAGMA journal_mode") == [("delete",)]
