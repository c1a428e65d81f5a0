"""Rebuild the sample collection's index in assets/sample. Run it whenever the nets change.

python -m training.sample
"""

from contextlib import closing

from stylekit import sample
from stylekit.discovery import discover
from stylekit.indexing import Indexer
from stylekit.store.database import Database
from stylekit.store.fits import Settings, current_fit
from stylekit.terminal import progress_bar
from training.fitting import CACHE


def main() -> None:
    (folder := CACHE / "sample").mkdir(parents=True, exist_ok=True)  # analyses are reused
    with closing(Database(folder)) as database, progress_bar() as progress:
        Indexer(database, sample.photo_folder(), progress).run("cpu", None, lambda done, of: None)
        discover(database, sample.photo_folder(), Settings(), None, progress)
        fit = current_fit(database)
        assert fit
        sample.save(database, fit)
    print(*(style.name for style in fit.style_set.styles), sep="\n")


if __name__ == "__main__":
    main()
