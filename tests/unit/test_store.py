"""The store on disk."""

import numpy as np
import pytest

from stylekit import Collection
from stylekit.errors import StylekitError
from stylekit.store.shelf import folder_of, sole_writer
from tests.support import in_store
from tests.unit.killing import killed_by_writing


def test_a_newer_format_is_refused(stylist):
    in_store("library", "PRAGMA user_version = 3")
    with pytest.raises(StylekitError, match="newer Latent Look"):
        Collection("library")


def test_a_second_writer_is_turned_away_while_edits_go_on(stylist):
    with sole_writer(folder_of("library")):
        for write in (stylist.index, stylist.fit, stylist.remove):
            with pytest.raises(StylekitError, match="another run"):
                write()
        stylist.rename_style(stylist.lookbook().styles[0].id, "Mine")
    assert stylist.lookbook().styles[0].name == "Mine"


def test_a_damaged_search_index_and_thumbnail_are_rebuilt(stylist):
    outfit = stylist.lookbook().outfit(0)
    matches, tile = stylist.lookbook().similar(outfit), stylist.images.thumbnail(outfit)
    (index,) = folder_of("library").glob("fits/*/search.graph")
    whole = index.read_bytes()
    index.write_bytes(whole[:500])
    in_store("library", "UPDATE thumbnails SET jpeg = substr(jpeg, 1, 100)")
    np.testing.assert_array_equal(Collection("library").lookbook().similar(outfit), matches)
    assert stylist.images.thumbnail(outfit) == tile
    assert len(index.read_bytes()) == len(whole)


def test_a_kill_leaves_no_cut_off_copy_of_a_dropped_photo(home, photos, monkeypatch):
    mine = Collection("mine", create=True)
    mine.add_photos([("a.jpg", photos[0].read_bytes())])
    dropped = [("b.jpg", photos[1].read_bytes())]
    assert killed_by_writing(5000, lambda: Collection("mine").add_photos(dropped))
    assert (mine.index().files, mine.skipped()) == (1, [])
