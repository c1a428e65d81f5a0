"""Photos that iCloud or OneDrive has evicted, with stand-ins for what macOS and Windows list."""

import json
import os
import plistlib
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from stylekit import Collection
from stylekit.errors import StylekitError
from tests.support import in_store

STATUSES = {
    "macOS": {"st_flags": 0x4000_0060},
    "OneDrive": {"st_file_attributes": 0x50_0020},
    "offline": {"st_file_attributes": 0x1020},
}


class Overlaid:
    """An object with some attributes added or replaced."""

    def __init__(self, real, **attributes):
        self.__dict__.update(attributes, real=real)

    def __getattr__(self, name):
        return getattr(self.real, name)


class Cloud:
    """Evicts files, as a stub or by their status, and records those that are opened meanwhile."""

    def __init__(self, kind, patch):
        self.kind, self.status = kind, STATUSES.get(kind)
        self.inodes, self.contents, self.downloads = set(), {}, []
        real_stat, real_scandir, real_open = Path.stat, os.scandir, Path.open

        def marked(status):
            return Overlaid(status, **self.status) if status.st_ino in self.inodes else status

        @contextmanager
        def scandir(folder):
            with real_scandir(folder) as entries:
                yield [Overlaid(e, stat=lambda e=e, **how: marked(e.stat(**how))) for e in entries]

        def open_file(path, *arguments, **options):
            if path.exists() and real_stat(path).st_ino in self.inodes:
                self.downloads.append(path.name)
            return real_open(path, *arguments, **options)

        patch.setattr(Path, "stat", lambda path, **how: marked(real_stat(path, **how)))
        patch.setattr(Path, "open", open_file)
        patch.setattr("stylekit.photos.walk.os", Overlaid(os, scandir=scandir))

    def evict(self, *paths):
        for path in paths:
            if self.status:
                self.inodes.add(path.stat().st_ino)
                continue
            self.contents[path.name] = content = path.read_bytes()
            about = {"NSURLNameKey": path.name, "NSURLFileSizeKey": len(content)}
            self.stub(path).write_bytes(plistlib.dumps(about, fmt=plistlib.FMT_BINARY))
            path.unlink()

    def bring_back(self, *paths):
        for path in paths:
            if self.status:
                self.inodes.remove(path.stat().st_ino)
                continue
            path.write_bytes(self.contents[path.name])
            self.stub(path).unlink()

    def stub(self, path):
        name = f".{path.name[1:]}" if path.name.startswith("_") else path.name
        return path.with_name(f".{name}.icloud")


@pytest.fixture
def cloud(request, monkeypatch, home):
    cloud = Cloud(getattr(request, "param", "macOS"), monkeypatch)
    yield cloud
    assert cloud.downloads == []


def kinds(*names):
    return pytest.mark.parametrize("cloud", names, indirect=True)


def paths_read(collection):
    return [photo.path for photo in collection.export() if photo.outfit]


@kinds("stub", *STATUSES)
def test_an_evicted_photo_is_kept_and_one_never_read_waits(cloud, folder, photos, stylekit):
    first, second, *_ = sorted(folder.iterdir())
    first, second = first.rename(folder / "_DSC1.jpg"), second.rename(folder / "no extension")
    mine = Collection.from_folder(folder, "mine")
    before = paths_read(mine)
    new = shutil.copyfile(photos[5], folder / "new.jpg")
    (folder / "LICENCE").write_text("Not a photo")
    cloud.evict(first, second, new, folder / "LICENCE")

    code, _, messages = stylekit("index", folder, "--name=mine")
    assert not code
    assert "Kept 2 photos from before, now only in the cloud." in messages
    assert "Did not read 1 photo whose content is only in the cloud." in messages
    assert "5 files, 0 newly analysed, 0 with no clothes, 0 unreadable" in messages
    assert mine.index().in_cloud == (2, 1)
    assert paths_read(mine) == before
    assert mine.tally().endswith("; 3 files only in the cloud")
    assert [photo.path for photo in mine.export() if "cloud" in (photo.reason or "")] == ["new.jpg"]

    cloud.bring_back(first, second, new)
    report = mine.index()
    assert (report.analysed, report.notices, mine.tally()) == (1, [], "5 outfits")


def test_showing_photos_downloads_none(cloud, folder):
    mine = Collection.from_folder(folder, "mine")
    cloud.evict(*folder.iterdir())
    in_store("mine", "DELETE FROM thumbnails")
    tiles = mine.lookbook().tiles(mine.lookbook().shown)
    assert [tile.photo or mine.images.original(tile.outfit) for tile in tiles] == [None] * 4


@kinds("stub", "OneDrive")
def test_a_folder_that_is_renamed_in_the_cloud_keeps_its_photos_and_marks(cloud, folder):
    (old := folder / "old").mkdir()
    names = [path.rename(old / path.name).name for path in sorted(folder.glob("*.jpg"))]
    mine = Collection.from_folder(folder)
    mine.set_sources(["old"])
    cloud.evict(*old.iterdir())
    new = old.rename(folder / "new")
    assert mine.index().in_cloud == (4, 0)
    assert paths_read(mine) == [f"new/{name}" for name in names]
    assert list(mine.sources()) == ["new"]
    cloud.bring_back(*(new / name for name in names))
    assert mine.index().analysed == 0


def test_another_photo_of_the_same_name_and_size_is_read_when_it_is_back(cloud, folder, photos):
    gone = min(folder.iterdir())
    gone.write_bytes(gone.read_bytes().ljust(500_000, b"\0"))
    mine = Collection.from_folder(folder)
    (other := folder / "other" / gone.name).parent.mkdir()
    other.write_bytes(photos[5].read_bytes().ljust(500_000, b"\0"))
    gone.unlink()
    cloud.evict(other)
    mine.index()
    cloud.bring_back(other)
    assert mine.index().analysed == 1


def test_new_nets_read_an_evicted_photo_when_it_is_back(cloud, folder, change_nets):
    mine = Collection.from_folder(folder)
    cloud.evict(photo := min(folder.iterdir()))
    change_nets()
    report = mine.index()
    assert (report.analysed, report.in_cloud) == (3, (0, 1))
    cloud.bring_back(photo)
    assert mine.index().analysed == 1


@kinds("stub", "macOS")
def test_an_evicted_sidecar_keeps_its_date_or_gives_it_when_it_is_back(cloud, folder):
    early, late = (path.with_suffix(".jpg.json") for path in sorted(folder.iterdir())[:2])
    for sidecar in early, late:
        sidecar.write_text(json.dumps({"photoTakenTime": {"timestamp": "1563105600"}}))
    cloud.evict(late)
    mine = Collection.from_folder(folder)
    cloud.evict(early)
    mine.index()
    assert [bool(photo.taken) for photo in mine.export()] == [True, False, False, False]
    cloud.bring_back(late)
    mine.index()
    assert [bool(photo.taken) for photo in mine.export()] == [True, True, False, False]


def test_a_folder_that_is_all_in_the_cloud_says_so(home, tmp_path):
    (folder := tmp_path / "iCloud").mkdir()
    (folder / ".IMG_1.jpg.icloud").write_bytes(b"bplist00 cut off")
    with pytest.raises(StylekitError, match="Did not read 1 photo whose content is only in the"):
        Collection.from_folder(folder)
