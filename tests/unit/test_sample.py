import numpy as np
import pytest

from stylekit import Collection, StylekitError
from stylekit.locations import bundled
from stylekit.photos.decoding import digest_of
from stylekit.progress import quiet
from stylekit.sample import shipped
from stylekit.sample.download import download_photos
from stylekit.store.layout import folder_of
from stylekit.store.opening import open_database
from tests.support import archive_of, free_port, hosting

pytestmark = pytest.mark.installs_sample

FILES = {"0001.jpg": b"first" * 9000, "0002.jpg": b"second" * 9000}
MANIFEST = {name: (digest_of(data), len(data)) for name, data in FILES.items()}
LAYOUT = {
    "README.md": b"",
    "photos/../../evil.jpg": b"x",
    **{f"photos/{n}": d for n, d in FILES.items()},
}


def downloaded(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.name: path.read_bytes() for path in files}


def test_the_sample_ships_small_and_is_installed_whole():
    assert sum(path.stat().st_size for path in bundled("assets", "sample").iterdir()) < 9e6
    lookbook = Collection().lookbook()
    assert Collection().tally().startswith("2,098 files")
    for row in range(0, len(lookbook.theta), 200):
        (inferred,) = lookbook.scheme.outfits({"": lookbook.outfit(row).analysis}).values()
        np.testing.assert_allclose(inferred.theta, lookbook.theta[row], atol=1e-3)


def test_a_new_edition_keeps_the_users_names(home):
    Collection().rename_style(Collection().lookbook().styles[2].id, "Mine")
    open_database(folder_of(shipped.NAME)).set_setting("edition", "an earlier one")
    assert Collection().lookbook().styles[2].name == "Mine"


def test_only_the_photos_are_kept_from_the_archive(tmp_path):
    with hosting(archive_of(LAYOUT)) as url:
        download_photos(MANIFEST, tmp_path / "ccp/photos", quiet, url)
    assert downloaded(tmp_path) == FILES


@pytest.mark.parametrize(
    ("body", "status", "message", "kept"),
    [
        (
            archive_of(LAYOUT | {"photos/0002.jpg": b"forged" * 9000}),
            200,
            "did not match",
            ["0001.jpg"],
        ),
        (archive_of({"photos/0001.jpg": FILES["0001.jpg"]}), 200, "missing", ["0001.jpg"]),
        (archive_of(LAYOUT)[:80_000], 200, "try again", ["0001.jpg"]),
        (b"<html>Log in to this network</html>", 200, "Check the connection", []),
        (b"", 404, "404", []),
    ],
    ids=["wrong hash", "missing photo", "cut off", "not an archive", "not found"],
)
def test_a_failed_download_keeps_only_checked_photos(tmp_path, body, status, message, kept):
    with hosting(body, status) as url, pytest.raises(StylekitError, match=message):
        download_photos(MANIFEST, tmp_path, quiet, url)
    assert downloaded(tmp_path) == {name: FILES[name] for name in kept}


def test_no_connection(tmp_path):
    with pytest.raises(StylekitError, match="Check the connection"):
        download_photos(MANIFEST, tmp_path, quiet, f"http://127.0.0.1:{free_port()}/")
