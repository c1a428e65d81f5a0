"""Adding one photo to a large collection, beside making its fit's rows again.

python -m benchmarks.growth

The time is that of opening, scanning, analysing one real photo and browsing, in a new process that
has loaded the nets. Nearly all that grows is the listing of the folder, so a slow or network drive
takes longer.
"""

import os
import shutil
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import in_fresh_process, seconds, show
from benchmarks.synthetic import STYLES, give_tiles, planted_collection
from stylekit import Collection, Settings
from stylekit.photos.decoding import decode
from stylekit.store.layout import folder_of
from stylekit.vision.analyser import get_analyser
from training.ccp import ccp_photos

SIZES, REPEATS = (20_000, 200_000), 5


def rescan(name: str, new_photos: int, warm_up: Path) -> float:
    """All that `stylekit index` does once the nets are loaded."""
    get_analyser().analyse([decode(warm_up.read_bytes()).image])

    def index() -> None:
        collection = Collection(name)
        assert collection.index().analysed == new_photos
        assert collection.lookbook().by_share and not collection.skipped()

    return seconds(index)


def stat_every_file(folder: Path) -> None:
    """The least that a rescan can do, if it is to notice a file that was changed in place."""
    for subfolder in folder.iterdir():
        for entry in os.scandir(subfolder):
            entry.stat()


def main(scratch: Path) -> None:
    os.environ["STYLEKIT_HOME"] = str(scratch / "home")
    warm_up, *photos = (photo.path for photo in ccp_photos("test"))
    sample = Collection().lookbook()
    tiles = [tile.photo for tile in sample.tiles(sample.shown[:200]) if tile.photo]
    rows = []
    for size in SIZES:
        name, folder, times = str(size), scratch / str(size), []
        planted_collection(name, size, folder).fit(Settings(STYLES))
        give_tiles(name, size, tiles)
        in_fresh_process(rescan, name, 0, warm_up)  # as the scan that had read them would have
        for photo in photos[:REPEATS]:
            shutil.copy(photo, folder / "0")
            times.append(
                (in_fresh_process(rescan, name, 1, warm_up), seconds(stat_every_file, folder))
            )
        shutil.rmtree(folder_of(name) / "fits")
        rows.append([size, *np.median(times, axis=0), in_fresh_process(rescan, name, 0, warm_up)])
    rows.append(["ratio", *np.divide(rows[1][1:], rows[0][1:])])
    show(
        "Seconds", ["outfits", "one new photo", "stat of every file", "every row made again"], rows
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
