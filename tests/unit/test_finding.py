import pytest

from stylekit.errors import StylekitError
from stylekit.photos.finding import find_photos, typed_folder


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
    assert typed_folder(typed.format(tmp_path)) == tmp_path / "my photos"


@pytest.mark.parametrize(
    "typed", ["", "''", "no/such/folder", "~nobody-at-all/x", "x" * 5000, __file__]
)
def test_a_path_that_is_no_folder(typed):
    with pytest.raises(StylekitError, match="folder"):
        typed_folder(typed)
