"""Rebuild the sample collection's index in assets/sample. Run it whenever the nets change.

python -m training.sample [--keep-styles]

With --keep-styles the photos are read again under the shipped styles. That suits a change that
leaves the nets' version as it is, and it leaves the sample in users' stores alone.
"""

import sys
from contextlib import closing

from stylekit import Settings, sample
from stylekit.pipeline.discovery import discover, gather, place
from stylekit.pipeline.indexing import Indexer
from stylekit.store.database import Database
from stylekit.store.fits import Fit, current_fit
from stylekit.terminal import progress_bar
from training.fitting import CACHE


def main() -> None:
    (folder := CACHE / "sample").mkdir(parents=True, exist_ok=True)  # analyses are reused
    with closing(Database(folder)) as database, progress_bar() as progress:
        Indexer(database, sample.photo_folder(), progress).run("cpu", None, lambda done, of: None)
        photos, fit = sample.photo_folder(), None
        if "--keep-styles" in sys.argv:
            outfits = place(sample.style_set(), *gather(database, photos, None, progress), progress)
            fit = Fit(folder, sample.style_set(), outfits)
        else:
            discover(database, photos, Settings(), None, progress)
            fit = current_fit(database)
        assert fit
        sample.save(database, fit)
    print(*(style.name for style in fit.style_set.styles), sep="\n")


if __name__ == "__main__":
    main()
