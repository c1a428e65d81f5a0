"""A store that cannot be written can be browsed."""

import ctypes
import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from stylekit import Collection
from stylekit.errors import StylekitError
from stylekit.store.layout import folder_of
from tests.support import contents, exported, require

pytestmark = pytest.mark.installs_sample


def obey_file_modes(on):
    """Root on Linux does so only without CAP_DAC_OVERRIDE."""
    if os.geteuid() == 0:
        libc, header, sets = ctypes.CDLL(None), (ctypes.c_int * 2)(0x20080522), (ctypes.c_int * 6)()
        libc.capget(header, sets)
        sets[0] = sets[1] & ~2 if on else sets[1]
        assert libc.capset(header, sets) == 0


@contextmanager
def locked_up(folder):
    require(hasattr(os, "geteuid"), "this system has no file modes")
    paths = [folder, *folder.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    obey_file_modes(True)
    try:
        yield
    finally:
        obey_file_modes(False)
        for path in filter(Path.exists, paths):
            path.chmod(0o755)


def assert_browses_and_refuses_changes(name):
    mine = Collection(name)
    lookbook = mine.lookbook()
    assert len(lookbook.tiles(lookbook.similar(lookbook.outfit(0), 5))) == 5
    loved = lookbook.outfit(lookbook.shown[0]).digest
    refit = [] if lookbook.nets_notice else [mine.fit]
    for change in (lambda: mine.set_not_a_copy(loved), mine.repair, *refit):
        with pytest.raises(StylekitError, match=r"read-only\. It can be browsed"):
            change()


def test_a_collection_and_a_sample_that_was_never_installed(stylist, home):
    before, stored = exported(stylist), contents(home)
    assert not folder_of("Sample").exists()
    with locked_up(home):
        assert_browses_and_refuses_changes("library")
        assert_browses_and_refuses_changes("Sample")
        assert exported(Collection("library")) == before
        for change in (stylist.remove, lambda: Collection("new", create=True).index(home)):
            with pytest.raises(StylekitError, match="read-only"):
                change()
    assert contents(home) == stored


def test_a_store_of_format_1(old, home):
    stored = contents(home)
    with locked_up(home):
        assert_browses_and_refuses_changes("Drawn")
        assert len(Collection("Drawn").favourites()) == 2
    assert contents(home) == stored


def test_one_read_only_collection_can_be_removed(stylist, home):
    with locked_up(folder_of("library")):
        Collection("library").remove()
    assert not any(contents(home).values())
