"""The store on disk."""

import shutil
import time
from dataclasses import replace

import numpy as np
import pytest

from stylekit import Collection
from stylekit.core.analysis import Box
from stylekit.core.looks import pack_looks
from stylekit.errors import StylekitError
from stylekit.photos.decoding import digest_of
from stylekit.sample import shipped
from stylekit.store.analyses import Analyses
from stylekit.store.layout import folder_of, writer_lock
from stylekit.store.opening import open_database
from stylekit.store.purging import GRACE_DAYS
from stylekit.store.schema import FORMAT_VERSION
from tests.support import contents, exported, in_store
from tests.unit.killing import killed_by_writing


def test_a_newer_format_is_refused(stylist):
    in_store("library", f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(StylekitError, match="newer Latent Look"):
        Collection("library")


def test_a_second_writer_is_turned_away_while_edits_go_on(stylist):
    with writer_lock(folder_of("library")):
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


def test_a_deleted_photo_is_purged_after_its_days_of_grace(home, folder, photos, monkeypatch):
    mine, now = Collection.from_folder(folder, "mine"), time.time()
    tile = mine.lookbook().tiles(mine.lookbook().rows_of([digest_of(photos[0].read_bytes())]))[0]
    mine.set_favourite(tile.outfit.digest)
    look = tile.outfit.analysis.look
    traces = [tile.photo[700:760], look.tobytes()[:60], pack_looks(look).tobytes()[:60]]
    for photo in photos[:2]:
        (folder / photo.name).unlink()
    mine.index()
    rest = exported(mine)

    def traces_after(days):
        monkeypatch.setattr(time, "time", lambda: now + days * 24 * 3600)
        assert exported(Collection("mine")) == rest
        assert len(mine.lookbook().similar(mine.lookbook().outfit(mine.lookbook().shown[0]))) == 1
        stored = b"".join(contents(home).values())
        return [trace in stored for trace in traces]

    assert traces_after(GRACE_DAYS - 1) == [True] * 3
    assert traces_after(GRACE_DAYS + 1) == [False] * 3
    assert in_store("mine", "SELECT count(*) FROM pictures") == [(3,)]
    shutil.copy(photos[0], folder)
    assert (mine.index().analysed, mine.favourites()) == (1, [tile.outfit.digest])
    assert len(mine.lookbook().shown) == 3


def test_pieces_a_turn_and_other_people_are_kept(home):
    (analysis, *_) = shipped.analyses(shipped.outfits()).values()
    analysis = replace(analysis, turn=3, others=(Box(0.1, 0.2, 0.3, 0.4),))
    store = Analyses(open_database(folder_of("mine")), "nets")
    store.put({"a": analysis})
    back = store.get("a")
    assert (back.turn, back.others, list(back.pieces)) == (
        3,
        analysis.others,
        list(analysis.swatches),
    )
    for region, vector in analysis.pieces.items():
        assert back.pieces[region].tolist() == vector.tolist()
        assert vector.nbytes == 384
