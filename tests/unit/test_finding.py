import shutil

import pytest

from stylekit import Collection
from stylekit.albums import Album
from stylekit.errors import StylekitError
from stylekit.photos.walk import find_photos, resolve_folder


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"\xff\xd8\xff")


def found(folder, **options):
    return sorted(file.path for file in find_photos(folder, **options))


def test_photos_are_found_and_clutter_is_not(tmp_path):
    photos = ["A.JPG", "b.heic", "no extension", "été 2019/🙂 a.jpeg", "web.jpg_large"]
    clutter = [
        "._A.JPG",
        "A.MOV",
        "A.AAE",
        "A.xmp",
        "notes.txt",
        "Thumbs.db",
        ".hidden/a.jpg",
        "@eaDir/A.JPG/s.jpg",
    ]
    make(tmp_path, *photos, *clutter, "store/kept.jpg")
    assert found(tmp_path, skip=tmp_path / "store") == sorted(photos)


def test_links_are_followed_but_not_in_circles_or_upwards(tmp_path):
    make(tmp_path, "photos/a/1.jpg", "elsewhere/2.jpg", "private/3.jpg")
    folder = tmp_path / "photos"
    links = {
        "a/loop": folder,
        "up": tmp_path,
        "gone.jpg": "nothing",
        "self.jpg": "self.jpg",
        "more": tmp_path / "elsewhere",
    }
    for name, target in links.items():
        (folder / name).symlink_to(target)
    assert found(folder) == ["a/1.jpg", "more/2.jpg"]


def test_an_unreadable_subfolder_is_named_and_passed_over(tmp_path, deny):
    make(tmp_path, "1.jpg", "locked/2.jpg")
    deny(tmp_path / "locked")
    problems = {file.path: file.problem for file in find_photos(tmp_path)}
    assert problems == {"1.jpg": None, "locked/": "cannot read this folder: Permission denied"}


@pytest.mark.parametrize(
    "typed", ["~/my photos", "'~/my photos/'", ' "{}/my photos" ', r"{}/my\ photos"]
)
def test_a_typed_path(tmp_path, monkeypatch, typed):
    (tmp_path / "my photos").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    assert resolve_folder(typed.format(tmp_path)) == tmp_path / "my photos"


@pytest.mark.parametrize(
    "typed", ["", "''", "no/such/folder", "~nobody-at-all/x", "x" * 5000, __file__]
)
def test_a_path_that_is_no_folder(typed):
    with pytest.raises(StylekitError, match="folder"):
        resolve_folder(typed)


def test_only_the_originals_of_a_photo_managers_library_are_taken(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    originals = [
        "Lightroom Library.lrlibrary/4f2a/originals/2020/c.jpg",
        "Old.photolibrary/Masters/2014/b.jpg",
        "Photos Library.photoslibrary/originals/A/a.heic",
    ]
    previews = [
        "Lightroom Library.lrlibrary/4f2a/previews/c",
        "Old.photolibrary/Thumbnails/b.jpg",
        "Photos Library.photoslibrary/resources/derivatives/masters/A/a_4_5005_c.jpeg",
        "Catalog Previews.lrdata/0/0A1B/c_2048",
        "Library/Caches/icon.png",
    ]
    make(tmp_path, *originals, *previews)
    assert found(tmp_path) == originals
    assert found(tmp_path / "Photos Library.photoslibrary") == ["originals/A/a.heic"]
    assert found(tmp_path / "Library") == ["Caches/icon.png"]


def test_a_library_whose_originals_are_in_the_cloud_says_how_to_export(home, tmp_path):
    make(library := tmp_path / "a.photoslibrary", "resources/derivatives/a.jpeg")
    (library / "originals/0").mkdir(parents=True)
    for folder in (library, tmp_path):
        with pytest.raises(StylekitError, match="export the photos to a folder"):
            Collection.from_folder(folder)


def test_documents_and_logs_are_not_failed_photos(home, folder):
    for name in ("cv.docx", "app.log.1", "README", "x.unheard-of", "logo.svg", "BMW", "broken.jpg"):
        (folder / name).write_text("BMW notes, and other text")
    assert [path for path, _ in Collection.from_folder(folder).skipped()] == ["broken.jpg"]


def test_links_that_rejoin_are_followed_once_and_a_real_path_comes_first(tmp_path):
    make(tmp_path, "z/40/a.jpg")
    for level in reversed(range(40)):
        (here := tmp_path / f"z/{level}").mkdir()
        for name in "xy":
            (here / name).symlink_to(f"../{level + 1}")
    (tmp_path / "first").symlink_to("z/40")
    assert found(tmp_path) == ["z/40/a.jpg"]
    assert found(tmp_path / "z/0") == ["x/" * 40 + "a.jpg"]


def test_1200_nested_folders(home, tmp_path, photos):
    nest = [tmp_path / ("a/" * depth) for depth in range(1, 1201)]
    for each in nest:
        each.mkdir()
    shutil.copyfile(photos[0], deepest := nest[-1] / "b.jpg")
    try:
        mine = Collection.from_folder(nest[0])
        assert len(Album.of_folder(mine, mine.lookbook().folders.names[-1])) == 1
    finally:  # `rmtree` is recursive
        deepest.unlink()
        for each in reversed(nest):
            each.rmdir()
