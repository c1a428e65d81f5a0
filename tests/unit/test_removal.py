import time

from stylekit import Collection
from stylekit.store import removed
from tests.support import exported


def stored_files(home):
    return [path for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"]


def test_a_removal_is_undone_whole(stylist):
    stylist.set_favourite(loved := stylist.lookbook().outfit(0).digest)
    before = exported(stylist)
    stylist.set_aside()
    assert Collection.names() == ["Sample"]
    removed.delete_due()
    (library,) = removed.restorable()
    back = Collection(library.restore())
    assert (back.name, back.favourites(), exported(back)) == ("library", [loved], before)
    assert not removed.restorable()


def test_a_new_collection_of_the_same_name_is_another_one(home):
    (first := Collection("mine", create=True)).remove()
    assert not stored_files(home)
    second = Collection("mine", create=True)
    assert not first.exists
    aside = second.set_aside()
    third = Collection("mine", create=True)
    assert aside.restore() == "mine (2)"
    assert (third.exists, Collection.names()) == (True, ["mine", "mine (2)", "Sample"])


def test_a_removed_collection_is_deleted_when_its_days_are_over(home, monkeypatch):
    Collection("mine", create=True).set_aside()
    later = time.time() + removed.KEPT_DAYS * 24 * 3600 + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert not removed.restorable()
    removed.delete_due()
    assert not stored_files(home)
