"""What needs no data set, and so runs on any clone."""

import io

from PIL import Image
from skimage import data

from stylekit import Collection
from stylekit.core.vocabulary import Word
from stylekit.photos.thumbnails import TILE_SIZE
from tests.library import tag


def test_a_photo_is_read_stored_and_shown(home, tmp_path, monkeypatch):
    monkeypatch.setenv("STYLEKIT_DATASETS", str(tmp_path / "none"))
    (folder := tmp_path / "photos").mkdir()
    Image.fromarray(data.astronaut()).save(folder / "orange suit.jpg", quality=95)
    Image.fromarray(data.coffee()).save(folder / "coffee.jpg")
    mine = Collection.from_folder(folder)
    coffee, suit = mine.export()
    assert (coffee.status, suit.status) == ("no_outfit", "ok")
    assert Word("global", "colour", "orange") in suit.outfit.words
    (tile,) = mine.lookbook().tiles(mine.lookbook().shown)
    assert Image.open(io.BytesIO(tile.photo)).size == TILE_SIZE
    tag(folder / "orange suit.jpg", Rating=5)
    assert mine.index().analysed == 0
